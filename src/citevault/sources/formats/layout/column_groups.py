"""Put the name of a group of columns, such as a year, into the name of each of them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product, takewhile

from citevault.sources.formats.layout.headers import YEAR, is_amount
from citevault.sources.formats.layout.runs import Line, Run, joined
from citevault.sources.formats.layout.wrapping import unwrap

_COUNT = re.compile(r"\d+[a-z]*")
_MOST_LINES = 6
_MOST_CENTRED_NAMES = 30


def with_group_names(lines: list[Line]) -> list[Line]:
    """Put each name that stands above several columns before the names beneath it."""
    for height in _heights(lines):
        names = _full_names(lines[:height])
        if names and not _has_stray_name(names, lines[0], lines[height:]):
            return [names, *lines[height:]]
    return lines


def _has_stray_name(names: Line, top: Line, body: list[Line]) -> bool:
    """Whether a group's name was taken for that of a column, though nothing stands beneath it."""
    alone = {(run.text, run.left) for run in top}
    return any(
        not any(
            run.left < name.right + name.size and name.left - name.size < run.right
            for line in body
            for run in line
        )
        for name in names[1:-1]
        if (name.text, name.left) in alone
    )


def with_whole_first_names(lines: list[Line]) -> list[Line]:
    """Give a header's first name its upper lines, which would read as a title above the table."""
    found: list[Line] = []
    for line, below in zip(lines, [*lines[1:], []], strict=False):
        name, *others = line
        if others and name.bold and below and below[0].right < name.left:
            top = name
            while found and _is_upper_line(found[-1], top, line):
                (top,) = found.pop()
                name = replace(name, text=unwrap([top.text, name.text]))
        found.append([name, *others])
    return found


def _is_upper_line(line: Line, top: Run, names: Line) -> bool:
    """Whether the line goes on in `top`, which is the highest line so far of the first name."""
    run = line[0]
    return (
        len(line) == 1
        and run.bold
        and run.order == top.order - 1
        and 0 < top.baseline - run.baseline < 1.3 * top.size
        and _is_in_line(run, names)
        and _overlap(run, names[0])
    )


def _heights(lines: list[Line]) -> Iterator[int]:
    """Yield how many lines the header may have, from the most."""
    top = list(takewhile(lambda line: not _has_amounts([line]), lines[:_MOST_LINES]))
    if len(top) > 2 and _has_amounts(lines[len(top) :]):
        for height in range(len(top), 2, -1):
            *above, names = top[:height]
            # A row of words beneath the header has about as many cells as that, and is not bold.
            is_fullest = len(names) > max(map(len, above)) + 1
            are_years = all(YEAR.fullmatch(run.text) for run in names)
            if len(names) > 1 and (is_fullest or are_years or all(run.bold for run in names)):
                yield height
    # The name of the first column may be centred beside the two lines, and so lie between them.
    height = 3 if len(lines) > 1 and len(lines[1]) == 1 else 2
    if height <= len(top) and height < len(lines):
        is_set_off = joined(lines[height - 1]).bold and not joined(lines[-1]).bold
        if is_set_off or _has_amounts(lines[height:]):
            yield height


def _full_names(header: list[Line]) -> Line:
    """Merge the lines from the bottom up. Returns none unless one of them names a group."""
    *above, names = header
    extents: dict[Run, Run] = {}  # of the groups so far, by the runs that name them
    for line in reversed(above):
        beneath = _names_beneath(line, names, list(extents.values()))
        # The name of a group may wrap.
        for run, (group, extent) in product(line, extents.items()):
            if run not in beneath and _wraps_into(run, group, extent):
                beneath[run] = [name for name in names if _overlap(name, extent)]
        extents |= {group: joined(own) for group, own in beneath.items()}
        names = _merged(line, names, beneath)
        if not names:
            return []
    return names if extents else []


def _wraps_into(run: Run, group: Run, extent: Run) -> bool:
    """Whether the run is the line above a group's name. `extent` covers the group's columns."""
    shared = min(run.right, group.right) - max(run.left, group.left)
    is_above = shared > 0.8 * min(run.right - run.left, group.right - group.left)
    is_within = extent.left - 2 * run.size < run.left and run.right < extent.right + run.size
    return _is_in_line(run, [group]) or (is_above and is_within)


def _merged(upper: Line, names: Line, beneath: dict[Run, Line]) -> Line:
    """Merge a line into the names beneath it. Returns none if a run's place is unclear."""
    group_of = {name: group for group, own in beneath.items() for name in own}
    if len(group_of) < sum(map(len, beneath.values())):  # a name is in two groups
        return []
    full_names = [
        replace(name, text=f"{group_of[name].text} {name.text}") if name in group_of else name
        for name in names
    ]
    for run in [run for run in upper if run not in beneath]:
        # It is the name of one column, or the first line of that.
        own = [name for name in full_names if _overlap(run, name)]
        if any(_overlap(run, name) for name in group_of) or (own and not _is_in_line(run, own)):
            return []
        name = replace(
            joined([run, *own]),
            text=unwrap(each.text for each in (run, *own)),
            baseline=names[0].baseline,
            depth=names[0].depth,
        )
        full_names = [name, *(other for other in full_names if other not in own)]
    return sorted(full_names, key=lambda name: name.left)


def _has_amounts(lines: list[Line]) -> bool:
    return any(is_amount(run.text.replace(" ", "")) for line in lines for run in line)


def _names_beneath(upper: Line, names: Line, inner_groups: list[Run]) -> dict[Run, Line]:
    """Return the names beneath each run of the upper line that clearly stands for several."""
    if ruled := _in_ruled_cells(upper, names):
        return ruled
    # The runs at either end may be names of single columns.
    for start, end in product((0, 1, 2), (None, -1)):
        groups = upper[start:end]
        are_distinct = len({group.text for group in groups}) > 1
        if are_distinct and (parts := _equal(groups, names) or _repeating(groups, names)):
            return dict(zip(groups, parts, strict=True))
    return _centred(upper, names, inner_groups)


def _in_ruled_cells(upper: Line, names: Line) -> dict[Run, Line]:
    found = {}
    for group in upper:
        if group.cell and sum(other.cell == group.cell for other in upper) == 1:
            left, right = group.cell
            own = [name for name in names if left <= name.left and name.right <= right]
            if len({name.cell for name in own}) > 1:
                found[group] = own
    return found


def _equal(groups: Line, names: Line) -> list[Line]:
    """Return the names beneath each group, if each clearly has equally many."""
    width, start = divmod(len(names), len(groups))
    if width < 2 or start > 1:
        return []
    parts = [names[at : at + width] for at in range(start, len(names), width)]
    do_repeat = len({tuple(name.text for name in part) for part in parts}) == 1
    is_clear = all(
        _is_above(group, part) and (do_repeat or _is_near_middle(group, part))
        for group, part in zip(groups, parts, strict=True)
    )
    return parts if is_clear else []


def _repeating(groups: Line, names: Line) -> list[Line]:
    """Return the names beneath each group, if every group starts with the same two."""
    texts = [name.text for name in names]
    pairs = list(pairwise(texts))
    counts = Counter(pairs)
    first = next((pair for pair in pairs if counts[pair] == len(groups)), None)
    if first is None or first[0] == first[1]:
        return []
    starts = [at for at, pair in enumerate(pairs) if pair == first]
    # A column after the last group, such as a total, is no part of it.
    earlier = set(texts[starts[0] : starts[-1]])
    end = next((at for at in range(starts[-1], len(names)) if texts[at] not in earlier), len(names))
    if _is_centred(groups[-1], names[starts[-1] :]):
        end = len(names)
    parts = [names[start:stop] for start, stop in pairwise([*starts, end])]
    return parts if all(map(_is_above, groups, parts)) else []


def _centred(upper: Line, names: Line, inner_groups: list[Run]) -> dict[Run, Line]:
    """Return the names that each run is centred over, where that cannot be chance."""
    if not len(upper) < len(names) <= _MOST_CENTRED_NAMES:
        return {}
    spans = {group: _centred_spans(group, names, inner_groups) for group in upper}
    # A run that is in line with one name may be the first line of that name.
    clear = [group for group in upper if spans[group] and not _is_in_line(group, names)]
    found = {group: _likeliest(spans[group], names) for group in clear}
    # Two groups may meet. Only if they are equally wide does that show more than the narrowest.
    for one, other in pairwise(upper):
        meeting = [
            (left, right)
            for left in spans[one]
            for right in spans[other]
            if left.stop == right.start
            and (len(left) == len(right) or (left, right) == (spans[one][0], spans[other][0]))
        ]
        if meeting and (one in clear or other in clear):
            found[one], found[other] = meeting[0]
    return {group: names[span.start : span.stop] for group, span in found.items()}


def _centred_spans(group: Run, names: Line, inner_groups: list[Run]) -> list[range]:
    """Return each stretch of several names that the run is centred over, from the narrowest."""
    return [
        range(start, start + width)
        for width in range(2, len(names) + 1)
        for start in range(len(names) - width + 1)
        if _is_centred(group, names[start : start + width])
        and not any(_cuts(names[start : start + width], inner) for inner in inner_groups)
    ]


def _cuts(names: Line, group: Run) -> bool:
    """Whether the names are only some of those in a group that stands beneath."""
    return group.left < names[0].left < group.right or group.left < names[-1].right < group.right


def _likeliest(spans: list[range], names: Line) -> range:
    """Return the narrowest span, or a wider one that goes on with a series such as of years."""
    forms = [_COUNT.sub("0", name.text) for name in names]
    narrowest = spans[0]
    series = {forms[at] for at in narrowest}
    return max((span for span in spans if forms[span.start] in series), key=len)


def _is_in_line(run: Run, names: Line) -> bool:
    """Whether it is above only one name, and starts, ends or is centred where that does."""
    beneath = [name for name in names if _overlap(run, name)]
    if len(beneath) != 1:
        return False
    # "Years ended June 30," is said of the years beside it too, whereas "June 30," starts a date.
    if YEAR.fullmatch(beneath[0].text) and run.text.endswith(",") and run.text.count(" ") > 2:
        return False
    left, right = run.left - beneath[0].left, run.right - beneath[0].right
    return min(abs(left), abs(right), abs(left + right) / 2) < run.size / 2


def _overlap(one: Run, other: Run) -> bool:
    return one.left < other.right and other.left < one.right


def _is_above(group: Run, names: Line) -> bool:
    return names[0].left - group.size < (group.left + group.right) / 2 < names[-1].right


def _is_near_middle(group: Run, names: Line) -> bool:
    """Where one name is much longer than the others, their middle is not that of their cells."""
    left, right = names[0].left, names[-1].right
    offset = abs(group.left + group.right - left - right) / 2
    return offset < max(group.size, (right - left) / 10)


def _is_centred(group: Run, names: Line) -> bool:
    return abs(group.left + group.right - names[0].left - names[-1].right) < 2 * group.size

"""Find the names of a table's columns."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from citevault.sources.formats.layout.runs import NUMBER, Line, Run, joined
from citevault.sources.formats.layout.wrapping import unwrap

_YEAR = re.compile(r"(?:19|20)\d\d")
_DIGITS = re.compile(r"\d+")
_MOST_LINES = 6
_MOST_CENTRED_NAMES = 30


def with_group_names(lines: list[Line]) -> list[Line]:
    """Put each name that stands above several columns before the names beneath it."""
    for height in _heights(lines):
        if names := _full_names(lines[:height]):
            return [names, *lines[height:]]
    return lines


def _heights(lines: list[Line]) -> Iterator[int]:
    """Yield how many lines the header may have, from the most."""
    top = list(takewhile(lambda line: not _has_amounts([line]), lines[: _MOST_LINES + 1]))
    if len(top) <= _MOST_LINES and len(top) < len(lines):
        for height in range(len(top), 2, -1):
            *above, names = top[:height]
            # A row of words beneath the header has about as many cells as that, and is not bold.
            is_fullest = len(names) > max(map(len, above)) + 1
            if len(names) > 1 and (is_fullest or all(run.bold for run in names)):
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
    inner_groups: list[Run] = []
    for line in reversed(above):
        beneath = _names_beneath(line, names, inner_groups)
        inner_groups += map(joined, beneath.values())
        names = _merged(line, names, beneath)
        if not names:
            return []
    return names if inner_groups else []


def _merged(upper: Line, names: Line, beneath: dict[Run, Line]) -> Line:
    """Merge a line into the names beneath it. Returns none if a run's place is unclear."""
    group_of = {name: group for group, own in beneath.items() for name in own}
    full_names = [
        replace(name, text=f"{group_of[name].text} {name.text}") if name in group_of else name
        for name in names
    ]
    for run in [run for run in upper if run not in beneath]:
        # It is the name of one column, or the first line of that.
        own = [name for name in full_names if _overlap(run, name)]
        if len(own) > 1 or any(_overlap(run, name) for name in group_of):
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
    return any(_is_amount(run.text.replace(" ", "")) for line in lines for run in line)


def _names_beneath(upper: Line, names: Line, inner_groups: list[Run]) -> dict[Run, Line]:
    """Return the names beneath each run of the upper line that clearly stands for several."""
    if ruled := _in_ruled_cells(upper, names):
        return ruled
    # The first and the last run may be names of single columns.
    for groups in (upper, upper[1:], upper[:-1], upper[1:-1]):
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
        _is_above(group, part) and (do_repeat or _is_centred(group, part))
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
    # Groups leave no column out between them, which shows how wide each is.
    for one, other in pairwise(upper):
        meeting = [
            (left, right)
            for left in spans[one]
            for right in spans[other]
            if left.stop == right.start
        ]
        if meeting and (one in clear or other in clear):
            most_even = min(meeting, key=lambda pair: abs(len(pair[0]) - len(pair[1])))
            found[one], found[other] = most_even
    taken = [at for span in found.values() for at in span]
    if len(taken) > len(set(taken)):
        return {}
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
    forms = [_DIGITS.sub("0", name.text) for name in names]
    narrowest = spans[0]
    series = {forms[at] for at in narrowest}
    return max((span for span in spans if forms[span.start] in series), key=len)


def _is_in_line(run: Run, names: Line) -> bool:
    """Whether it is above only one name, and starts, ends or is centred where that does."""
    beneath = [name for name in names if _overlap(run, name)]
    if len(beneath) != 1:
        return False
    # "Years ended June 30," is said of the years beside it too, whereas "June 30," starts a date.
    if _YEAR.fullmatch(beneath[0].text) and run.text.endswith(",") and run.text.count(" ") > 2:
        return False
    left, right = run.left - beneath[0].left, run.right - beneath[0].right
    return min(abs(left), abs(right), abs(left + right) / 2) < run.size / 2


def _overlap(one: Run, other: Run) -> bool:
    return one.left < other.right and other.left < one.right


def _is_above(group: Run, names: Line) -> bool:
    return names[0].left - group.size < (group.left + group.right) / 2 < names[-1].right


def _is_centred(group: Run, names: Line) -> bool:
    return abs(group.left + group.right - names[0].left - names[-1].right) < 2 * group.size


def spread_group_names(header: dict[int, list[str]]) -> None:
    """Give a name that is centred over several columns to each of them.

    The names beneath repeat for each group, which tells how wide a group is.
    """
    columns = sorted(header)
    named = [column for column in columns if len(header[column]) > 1]
    if len(named) < 2:
        return
    for width in range(len(columns) // len(named), 1, -1):
        last = columns[-width * len(named) :]
        groups = [last[start : start + width] for start in range(0, len(last), width)]
        beneath = {tuple(header[column][-1] for column in group) for group in groups}
        pairs = list(zip(named, groups, strict=True))
        if len(beneath) == 1 and all(column in group for column, group in pairs):
            for column, group in pairs:
                name = header[column][:-1]
                header.update({each: [*name, header[each][-1]] for each in group})
            return


def is_header(rows: list[dict[int, str]], lines: list[Line], width: int) -> bool:
    header = rows[0]
    if not header.keys() >= set(range(1, width)):
        return False
    if joined(lines[0]).bold and not joined(lines[-1]).bold:
        return True
    if width > 2 and _heads_amounts(rows):
        return True
    numbers = [any(map(NUMBER.fullmatch, row.values())) for row in rows]
    labelled = any(text.endswith(":") for text in header.values())
    return width > 2 and not labelled and not numbers[0] and all(numbers[1:2])


def _heads_amounts(rows: list[dict[int, str]]) -> bool:
    """Whether the first row has years or names above amounts, and no label but perhaps a unit."""
    header, *body = rows
    label = header.get(0, "()")
    values = [texts for row in body if (texts := [text for at, text in row.items() if at])]
    is_unit = label.startswith("(") and label.endswith(")")
    if not (is_unit and values) or any(map(_is_amount, header.values())):
        return False
    # Beneath another row of years, these names would be wrong.
    has_second_header = any(len(row) > 1 and all(map(_YEAR.search, row)) for row in values)
    return any(map(_is_amount, values[0])) and not has_second_header


def _is_amount(text: str) -> bool:
    return NUMBER.fullmatch(text) is not None and not _YEAR.fullmatch(text)

"""Find the names of a table's columns."""

import re
from dataclasses import replace

from citevault.sources.formats.layout.runs import NUMBER, Line, Run, joined

_YEAR = re.compile(r"(?:19|20)\d\d")


def with_group_names(lines: list[Line]) -> list[Line]:
    """Put each name that stands above several columns before the names beneath it."""
    # The name of the first column may be centred beside the two lines, and so lie between them.
    height = 3 if len(lines) > 1 and len(lines[1]) == 1 else 2
    header, body = lines[:height], lines[height:]
    if _has_amounts(header) or not _has_amounts(body):
        return lines
    upper, names = header[0], header[-1]
    for groups in (upper, upper[1:]):
        beneath = _names_beneath(groups, names)
        if not beneath:
            continue
        full_names = [
            replace(name, text=f"{group.text} {name.text}")
            for group, own in zip(groups, beneath, strict=True)
            for name in own
        ]
        used = [*groups, *names[-len(full_names) :]]
        label = [run for line in header for run in line if run not in used]
        if not label:
            return [full_names, *body]
        if all(run.right < full_names[0].left for run in label):
            first = replace(joined(label), baseline=names[0].baseline, depth=names[0].depth)
            return [[first, *full_names], *body]
    return lines


def _has_amounts(lines: list[Line]) -> bool:
    return any(_is_amount(run.text) for line in lines for run in line)


def _names_beneath(groups: Line, names: Line) -> list[Line]:
    """Return the names beneath each group, if each clearly has equally many."""
    if len(groups) < 2:
        return []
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

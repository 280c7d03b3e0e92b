"""Find the tables on a page: lines whose runs stand in columns."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from citevault.sources.formats import writer
from citevault.sources.formats.layout import sheets
from citevault.sources.formats.layout.runs import (
    BULLET,
    NUMBER,
    NUMBERING,
    TICKS,
    Line,
    Page,
    Run,
    joined,
)
from citevault.sources.formats.layout.wrapping import unwrap

_CLAUSE = re.compile(r"\d+(?:\.\d+)+")
_UNIT = re.compile(r"[$€£¥%)]+")


@dataclass(frozen=True)
class Table:
    rows: list[dict[int, str]]
    has_header: bool
    """The first row clearly names each column. A guess would put values under wrong names."""
    start: Run


def separate(lines: list[Line], page: Page) -> Iterator[Table | Run]:
    """Yield the tables, and every other line as one run."""
    group: list[Line] = []
    for runs in lines:
        # Beneath a row of two cells, a number like 7.2 is a cell too.
        is_cell = group and _CLAUSE.fullmatch(runs[0].text) and _belongs(runs, group)
        line = runs if is_cell else _join_marker(runs)
        if group and not (_belongs(line, group) or (page.is_slide and _is_far_row(line, group))):
            yield from _tables(group, is_sheet=page.is_sheet)
            group = []
        if group or len(line) > 1:
            group.append(line)
        else:
            yield line[0]
    yield from _tables(group, is_sheet=page.is_sheet)


def plain_rows(rows: list[dict[int, str]]) -> list[str]:
    """Write a table that has no header. Beneath a full row, an empty cell keeps its place."""
    values = [[at for at, text in row.items() if not _UNIT.fullmatch(text)] for row in rows]
    width = max(map(len, values))
    # Indents and currency signs shift a value, so each place in a full row spans some columns.
    full = [columns for columns in values if len(columns) == width]
    spans = [range(min(columns), max(columns) + 1) for columns in zip(*full, strict=True)]
    written = []
    is_beneath_full_row = False
    for row, columns in zip(rows, values, strict=True):
        empty = [span for span in spans if not any(at in span for at in columns)]
        is_clear = len(columns) > 1 and len(columns) + len(empty) == width
        gaps = [span.start for span in empty if is_clear and span.start < columns[-1]]
        if gaps and is_beneath_full_row:
            cells = sorted([*((at, "") for at in gaps), *row.items()])
            written.append(writer.paragraph(" | ".join(text for _, text in cells)))
        else:
            written.append(writer.headerless_row(row.values()))
        is_beneath_full_row = is_beneath_full_row or len(columns) == width
    return written


def _join_marker(line: Line) -> Line:
    """Join a bullet or an item's number to its text, so that it is not taken for a column."""
    marker = f"{line[0].text} "
    if len(line) != 2 or line[1].text in TICKS:
        return line
    number = NUMBERING.match(marker + line[1].text)
    is_sign = BULLET.fullmatch(marker) or line[0].text in (*TICKS, "□", "✓", "✗")
    return [joined(line)] if is_sign or (number and number[0] == marker) else line


def _belongs(line: Line, group: list[Line]) -> bool:
    """Whether the line continues the table that `group` has begun."""
    drop = (line[0].baseline - group[-1][0].baseline) / line[0].size
    if len(line) > 1:
        is_first_row = len(group) < 4 and all(len(each) == 1 for each in group[1:])
        if is_first_row and _is_sentence_with_gap(group[0], line):
            return False
        return 0 < drop < 3.5 or (len(group) == 1 and _is_far_row(line, group))
    # A lone run is the rest of a wrapped cell if it stays within that cell's column.
    above = max(group[-8:], key=len)
    run = line[0]
    if run.cell is None and all(cell.cell for cell in above):  # it is outside the rules
        return False
    touched = [cell for cell in above if cell.left < run.right and run.left < cell.right]
    return 0 < drop < 1.6 and len(above) > 1 and len(touched) <= 1


def _is_sentence_with_gap(above: Line, row: Line) -> bool:
    """Whether the line above a row is prose with a gap, as where words were struck out."""
    start = above[0]
    return start.text[0].islower() and start.text.count(" ") > 3 and start.right > row[1].left


def _is_far_row(line: Line, group: list[Line]) -> bool:
    drop = (line[0].baseline - group[-1][0].baseline) / line[0].size
    return 0 < drop < 8 and _align(line, max(group, key=len))


def _align(line: Line, above: Line) -> bool:
    """Whether the runs stand beneath each other, as the text boxes of a slide are."""
    return len(line) == len(above) and all(
        abs(run.left + run.right - other.left - other.right) < run.size
        or abs(run.left - other.left) < 1
        for run, other in zip(line, above, strict=True)
    )


def _tables(lines: list[Line], *, is_sheet: bool) -> Iterator[Table | Run]:
    for part in sheets.side_by_side(lines, _columns(lines), is_sheet=is_sheet):
        yield from _table(part)


def _table(lines: list[Line]) -> Iterator[Table | Run]:
    columns = _columns(lines)
    if sum(len(line) > 1 for line in lines) < 2 or len(columns) < 2:
        yield from map(joined, lines)  # the gaps were only wide spaces
        return
    lefts, rights = zip(*columns, strict=True)
    drops = [below[0].baseline - above[0].baseline for above, below in pairwise(lines)]
    row_drop = sorted(drops)[len(drops) * 3 // 4]
    rows: list[dict[int, list[str]]] = []
    regular = True
    row_is_open = False
    for at, (line, drop) in enumerate(zip(lines, [0, *drops], strict=True)):
        cells: dict[int, str] = {}
        may_span = bool(rows) and len(line) < len(columns)
        for run in line:
            first = bisect_right(rights, run.left)
            last = bisect_left(lefts, run.right) - 1
            # Below the header, a cell may span columns, and is put in the first of them.
            regular = regular and first not in cells and (first == last or may_span)
            column = min(first, len(columns) - 1)
            cells[column] = f"{cells.get(column, '')} {run.text}".strip()
            if rows and len(line) > 1:
                cells |= dict.fromkeys(_merged_columns(run, line, lines[0], columns), run.text)
        starts_next_row = _starts_next_row(lines, at)
        wraps = not starts_next_row and _wraps(line, cells, drop, row_drop, len(columns))
        if not rows or not (wraps or row_is_open):
            rows.append({})
        row_is_open = starts_next_row
        for column, text in cells.items():
            rows[-1].setdefault(column, []).append(text)
    _spread_group_names(rows[0])
    texts = [{column: unwrap(row[column]) for column in sorted(row)} for row in rows]
    yield Table(
        rows=texts,
        has_header=regular and _is_header(texts, lines, len(columns)),
        start=joined(lines[0]),
    )


def _spread_group_names(header: dict[int, list[str]]) -> None:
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


def _merged_columns(
    run: Run, line: Line, header: Line, columns: list[tuple[float, float]]
) -> list[int]:
    """Return the columns of a ruled cell that the run has to itself, beneath several headings."""
    if run.cell is None or sum(other.cell == run.cell for other in line) > 1:
        return []
    left, right = run.cell
    if len({name.cell for name in header if left <= name.left and name.right <= right}) < 2:
        return []
    return [at for at, (start, end) in enumerate(columns) if left <= start and end <= right]


def _starts_next_row(lines: list[Line], at: int) -> bool:
    """Whether a lone line is the top of a tall cell: it is drawn amid the row beneath it."""
    if not 0 < at < len(lines) - 1 or len(lines[at]) > 1:
        return False
    below = next((line for line in lines[at + 1 : at + 8] if len(line) > 1), None)
    if below is None:
        return False
    order = lines[at][0].order
    is_drawn_by_rows = lines[0][-1].order < below[0].order
    return is_drawn_by_rows and below[0].order < order < below[-1].order


def _columns(lines: list[Line]) -> list[tuple[float, float]]:
    """Return each column's edges. Lines with few cells are ignored, as those may span columns."""
    counts = Counter(len(line) for line in lines if len(line) > 1)
    typical = max(counts, key=lambda count: (counts[count], count), default=0)
    spans = sorted((run.left, run.right) for line in lines if len(line) >= typical for run in line)
    columns: list[tuple[float, float]] = []
    for left, right in spans:
        if columns and left < columns[-1][1]:
            columns[-1] = (columns[-1][0], max(right, columns[-1][1]))
        else:
            columns.append((left, right))
    return columns


def _wraps(line: Line, cells: dict[int, str], drop: float, row_drop: float, width: int) -> bool:
    """Whether the line only holds the rest of the cells above it."""
    if all(run.starts_cell for run in line):
        return False
    if drop > 1.5 * line[0].size or any(map(NUMBER.fullmatch, cells.values())):
        return False
    lower_case = all(text[0].islower() for text in cells.values())
    return drop < 0.85 * row_drop or (len(cells) < width and lower_case)


def _is_header(rows: list[dict[int, str]], lines: list[Line], width: int) -> bool:
    header = rows[0]
    if not header.keys() >= set(range(1, width)):
        return False
    if joined(lines[0]).bold and not joined(lines[-1]).bold:
        return True
    numbers = [any(map(NUMBER.fullmatch, row.values())) for row in rows]
    labelled = any(text.endswith(":") for text in header.values())
    return width > 2 and not labelled and not numbers[0] and all(numbers[1:2])

"""Find the tables on a page: lines whose runs stand in columns."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from citevault.sources.formats.layout.runs import BULLET, NUMBER, NUMBERING, Line, Run, joined
from citevault.sources.formats.layout.wrapping import unwrap


@dataclass(frozen=True)
class Table:
    rows: list[dict[int, str]]
    has_header: bool
    """The first row clearly names each column. A guess would put values under wrong names."""


def separate(lines: list[Line]) -> Iterator[Table | Run]:
    """Yield the tables, and every other line as one run."""
    group: list[Line] = []
    for line in map(_join_marker, lines):
        if group and not _belongs(line, group):
            yield from _table(group)
            group = []
        if group or len(line) > 1:
            group.append(line)
        else:
            yield line[0]
    yield from _table(group)


def _join_marker(line: Line) -> Line:
    """Join a bullet or an item's number to its text, so that it is not taken for a column."""
    marker = f"{line[0].text} "
    if len(line) == 2 and (BULLET.fullmatch(marker) or NUMBERING.fullmatch(marker)):
        return [joined(line)]
    return line


def _belongs(line: Line, group: list[Line]) -> bool:
    """Whether the line continues the table that `group` has begun."""
    drop = (line[0].baseline - group[-1][0].baseline) / line[0].size
    if len(line) > 1:
        return 0 < drop < 3.5
    # A lone run is the rest of a wrapped cell if it stays within that cell's column.
    above = max(group[-8:], key=len)
    run = line[0]
    touched = [cell for cell in above if cell.left < run.right and run.left < cell.right]
    return 0 < drop < 1.6 and len(above) > 1 and len(touched) <= 1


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
    for line, drop in zip(lines, [0, *drops], strict=True):
        cells: dict[int, str] = {}
        may_span = bool(rows) and len(line) < len(columns)
        for run in line:
            first = bisect_right(rights, run.left)
            last = bisect_left(lefts, run.right) - 1
            # Below the header, a cell may span columns, and is put in the first of them.
            regular = regular and first not in cells and (first == last or may_span)
            column = min(first, len(columns) - 1)
            cells[column] = f"{cells.get(column, '')} {run.text}".strip()
        if not rows or not _wraps(line, cells, drop, row_drop, len(columns)):
            rows.append({})
        for column, text in cells.items():
            rows[-1].setdefault(column, []).append(text)
    texts = [{column: unwrap(row[column]) for column in sorted(row)} for row in rows]
    yield Table(rows=texts, has_header=regular and _is_header(texts, lines, len(columns)))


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

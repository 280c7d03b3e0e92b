"""Join the lines of each cell of a table, by the order in which they were drawn.

Nearly all programs draw a table cell by cell. So where the text goes back up, to the right of
what was just drawn, a new cell of the same row begins, however its lines are aligned.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from citevault.sources.formats.layout.runs import BULLET, NUMBER, Run, joined
from citevault.sources.formats.layout.wrapping import goes_on, unwrap

Cell = list[Run]
Row = list[Cell]

_TALLEST_SHORT_CELL = 8
"""In lines. If no cell is this short, they are the columns of the page."""
_TALLEST_LABEL = 3


def join_lines(runs: list[Run], *, open_columns: Sequence[tuple[float, float]] = ()) -> list[Run]:
    """Return the runs, with one for each cell in the rows that have tall cells.

    `open_columns` are the edges of the columns of a table that ended the page before.
    """
    if not any(_goes_up(last, run) for last, run in pairwise(runs)):
        return runs
    rows = [part for row in _rows(runs) for part in _without_lead_in(row)]
    found: list[Run] = []
    goes_on_table = True
    for at, row in enumerate(rows):
        before, after = rows[at - 1] if at else [], rows[at + 1] if at + 1 < len(rows) else []
        goes_on_table = goes_on_table and _stands_in(row, open_columns)
        is_open_row = goes_on_table and len(row) > 1 and _are_side_by_side(row)
        is_tall_row = _has_tall_cell(row) and _is_in_table(row, before, after)
        if is_open_row or is_tall_row or _is_field(row, before):
            found += _joined(row)
        else:
            found += [run for cell in row for run in cell]
    return found


def _goes_up(last: Run, run: Run) -> bool:
    return run.baseline < last.baseline - last.size / 4 and run.left > last.left


def _rows(runs: list[Run]) -> Iterator[Row]:
    row: Row = []
    for run in runs:
        if row and _is_in_cell(run, row):
            row[-1].append(run)
        elif row and _is_next_cell(run, row):
            row.append([run])
        else:
            if row:
                yield row
            row = [[run]]
    if row:
        yield row


def _is_in_cell(run: Run, row: Row) -> bool:
    last = row[-1][-1]
    drop = (run.baseline - last.baseline) / run.size
    if abs(drop) < 0.45:
        return run.left > last.left and bool(BULLET.fullmatch(f"{last.text} "))
    if not 0 < drop < 2.5 or run.left > last.right or run.right < last.left - 2 * run.size:
        return False
    if run.right < last.left and run.left < last.left - 4 * run.size:
        return False  # it is further left than any indent explains
    return len(row) == 1 or (run.left > _right(row[-2]) and not run.starts_cell)


def _is_next_cell(run: Run, row: Row) -> bool:
    if run.left < row[-1][-1].right or run.baseline > _bottom(row) + run.size / 2:
        return False
    # The last cell of a row may be taller than all those before it, but not a page's next column.
    return run.baseline > _top(row) - 2 * _TALLEST_SHORT_CELL * run.size


def _without_lead_in(row: Row) -> list[Row]:
    """Take from the first cell the lines above the row, such as a title or the row before."""
    first, *others = row
    if not others or len(first) == 1:
        return [row]
    slack = first[-1].size / 2
    start = sum(run.baseline < _top(others) - slack for run in first[:-1])
    # In a row whose cells are centred, the tallest reaches as far above the others as below.
    highest = _top(others) - (first[-1].baseline - _bottom(others)) - slack
    while start and first[start - 1].baseline > highest:
        if not goes_on(first[start - 1], first[start], right=_right(first[start - 1 :])):
            break
        start -= 1
    return [[first[:start]], [first[start:], *others]] if start else [row]


def _has_tall_cell(row: Row) -> bool:
    heights = list(map(len, row))
    if len(row) < 2 or max(heights) < 2 or min(heights) > _TALLEST_SHORT_CELL:
        return False
    if len(set(heights)) == 1 and not any(cell[-1].text[0].islower() for cell in row):
        return False
    return _are_side_by_side(row)


def _are_side_by_side(row: Row) -> bool:
    if not _are_whole_cells(row):
        return False
    goes_up = any(_goes_up(cell[-1], other[0]) for cell, other in pairwise(row))
    return goes_up and all(_bottom([cell]) > _top(row[:1]) - cell[0].size / 2 for cell in row)


def _are_whole_cells(row: Row) -> bool:
    if any(_right(cell) > min(run.left for run in other) for cell, other in pairwise(row)):
        return False
    # Figures beneath each other belong to several rows, which were drawn column by column.
    return all(sum(bool(NUMBER.fullmatch(run.text)) for run in cell) < 2 for cell in row)


def _is_in_table(row: Row, before: Row, after: Row) -> bool:
    """Whether it has a row next to it, and none of them lies partly beside its cells."""
    size = row[0][0].size
    if any(_overlap(row, other, margin=size / 2) for other in (before, after) if other):
        return False
    return any(
        len(upper) > 1 and len(lower) > 1 and 0 < _top(lower) - _bottom(upper) < 3.5 * size
        for upper, lower in ((before, row), (row, after))
    )


def _is_field(row: Row, before: Row) -> bool:
    """Whether it is a label beside the middle or the foot of a box whose text starts at the top."""
    if len(row) < 2:
        return False
    label, value = row[0][0], row[1][0]
    if label.baseline - value.baseline < 0.45 * label.size or label.size > 1.5 * value.size:
        return False
    if before and _bottom(before) > _top(row) - value.size / 2:  # they are columns of the page
        return False
    # Further labels in the line are level with the first, unlike the cells of a table's upper row.
    are_labels = all(
        len(cell) <= _TALLEST_LABEL and abs(cell[-1].baseline - row[0][-1].baseline) < 1
        for cell in row[::2]
    )
    # Without a box, what lies wholly above the label may be the upper line of a table's header,
    # unless it starts just where a question ends.
    is_answer = label.text.endswith(("?", ":")) and value.left - label.right < label.size
    is_in_box = value.starts_box or is_answer
    return are_labels and (_are_whole_cells(row) if is_in_box else _are_side_by_side(row))


def _stands_in(row: Row, columns: Sequence[tuple[float, float]]) -> bool:
    """Whether each cell starts at the left of a column, and ends before the next."""
    spans = list(pairwise([*(left for left, _ in columns), math.inf]))
    return all(
        any(abs(cell[0].left - left) < 1 and _right(cell) < end for left, end in spans)
        for cell in row
    )


def _overlap(row: Row, other: Row, *, margin: float) -> bool:
    is_level = _top(row) < _bottom(other) + margin and _top(other) < _bottom(row) + margin
    return is_level and row[0][0].left < _right(other[-1]) and other[0][0].left < _right(row[-1])


def _joined(row: Row) -> list[Run]:
    top = _top(row)
    return [
        replace(
            joined(cell),
            text=unwrap(run.text for run in cell),
            baseline=top,
            depth=_bottom(row) - top,
            order=cell[0].order,
            cell=cell[0].cell,
            starts_cell=True,
        )
        for cell in row
    ]


def _top(row: Row) -> float:
    return min(cell[0].baseline for cell in row)


def _bottom(row: Row) -> float:
    return max(cell[-1].baseline for cell in row)


def _right(cell: Cell) -> float:
    return max(run.right for run in cell)

"""Separate tables that stand side by side, so that no row joins facts from two of them."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from citevault.sources.formats.sheets.tables import Row


def split(rows: list[Row]) -> Iterator[list[Row]]:
    """Yield the parts of a sheet in reading order. Most sheets have only one."""
    part: list[Row] = []
    cuts: list[int] = []
    for band in _bands(rows):
        if cuts and _continues(band, cuts):
            part += band
            continue
        band_cuts = _cuts(band)
        if cuts or band_cuts:
            yield from _cut(part, cuts)
            part = []
        part += band
        cuts = band_cuts
    yield from _cut(part, cuts)


def _bands(rows: list[Row]) -> Iterator[list[Row]]:
    """Yield the groups of rows between empty rows."""
    starts = [at for at, row in enumerate(rows) if row.after_gap or at == 0]
    for start, end in pairwise([*starts, len(rows)]):
        yield rows[start:end]


def _covered(rows: list[Row]) -> set[int]:
    """Return the columns in use. A title that is alone in its row may run over any of them."""
    spans = {
        (at, cell.width) for row in rows if len(row.cells) > 1 for at, cell in row.cells.items()
    }
    return {column for at, width in spans for column in range(at, at + width)}


def _continues(band: list[Row], cuts: list[int]) -> bool:
    covered = _covered(band)
    return all(cut - 1 not in covered for cut in cuts) and _cuts(band) in ([], cuts)


def _cuts(band: list[Row]) -> list[int]:
    """Return the first column of each table that has another on its left."""
    covered = _covered(band)
    starts = sorted(column for column in covered if column - 1 not in covered)
    if len(starts) < 2:
        return []
    rows_by_column: dict[int, list[int]] = {}
    for number, row in enumerate(band):
        for column in row.cells:
            rows_by_column.setdefault(column, []).append(number)
    cuts = []
    left = starts[0]
    for before, start in pairwise(starts):
        has_table_on_left = left < before or before + 1 in covered
        left_rows = [rows_by_column[at] for at in range(left, start) if at in rows_by_column]
        if has_table_on_left and start + 1 in covered and start in rows_by_column:
            labels = [band[number].cells[start] for number in rows_by_column[start]]
            first_on_left = band[rows_by_column[left][0]].cells[left]
            # An empty column also parts groups of figures in one table. Those have no labels of
            # their own, and end where the labels on the left end.
            words = sum(
                not cell.is_value and any(map(str.isalpha, cell.text)) for cell in labels[1:]
            )
            has_labels = 2 * words > len(labels) - 1 and len({cell.text for cell in labels}) > 1
            repeats_header = len(labels) > 1 and labels[0].text == first_on_left.text
            is_longer = rows_by_column[start][-1] > max(numbers[-1] for numbers in left_rows)
            if has_labels or repeats_header or (is_longer and len(band) > 2):
                cuts.append(start)
                left = start
    return cuts


def _cut(rows: list[Row], cuts: list[int]) -> Iterator[list[Row]]:
    if not cuts:
        yield rows
        return
    parts: list[list[Row]] = [[] for _ in range(len(cuts) + 1)]
    last_rows = [-2] * len(parts)
    for number, row in enumerate(rows):
        for column, cell in row.cells.items():
            index = bisect_right(cuts, column)
            if last_rows[index] != number:
                after_gap = row.after_gap or last_rows[index] != number - 1
                parts[index].append(Row({}, after_gap=after_gap))
                last_rows[index] = number
            parts[index][-1].cells[column] = cell
    yield from parts

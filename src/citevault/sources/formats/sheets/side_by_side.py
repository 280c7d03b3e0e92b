"""Separate tables that stand side by side, so that no row joins facts from two of them."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from citevault.sources.formats.sheets.tables import Cell, Row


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
        if not (has_table_on_left and start + 1 in covered and start in rows_by_column):
            continue
        # An empty column also parts groups of figures in one table. Those have no labels of
        # their own, and end where the labels on the left end.
        header = _header_rows(band, first=rows_by_column[start][0], start=start)
        body = [
            band[number].cells[start] for number in rows_by_column[start] if number not in header
        ]
        ends_on_left = [rows_by_column[at][-1] for at in range(left, start) if at in rows_by_column]
        is_longer = len(band) > 2 and rows_by_column[start][-1] > max(ends_on_left, default=0)
        top = band[header[0]].cells[start]
        top_left = band[rows_by_column[left][0]].cells[left]
        repeats_header = bool(body) and (
            top.text == top_left.text
            or any(_has_same_text(band[number], left, start) for number in header)
        )
        if _are_labels(body, top) or repeats_header or is_longer:
            cuts.append(start)
            left = start
    return cuts


def _header_rows(band: list[Row], *, first: int, start: int) -> range:
    """Return the rows of the header over a group of columns. It has two if the upper has gaps."""
    if first + 2 >= len(band):
        return range(first, first + 1)
    upper, lower = band[first].cells, band[first + 1].cells
    is_merged_down = start in lower and lower[start].text == upper[start].text
    names_group = start + 1 not in upper and start + 1 in lower and not lower[start + 1].is_value
    return range(first, first + (2 if is_merged_down or names_group else 1))


def _has_same_text(row: Row, first: int, second: int) -> bool:
    texts = row.texts
    return first in texts and texts[first] == texts.get(second)


def _are_labels(cells: list[Cell], heading: Cell) -> bool:
    """Whether a column names its rows: with words, or with running numbers such as years."""
    texts = [cell.text for cell in cells]
    words = sum(not cell.is_value and any(map(str.isalpha, cell.text)) for cell in cells)
    if 2 * words > len(cells) and set(texts) != {heading.text}:
        return True
    if not all(text.isdecimal() and len(text) < 20 for text in texts):
        return False
    numbers = list(map(int, texts))
    steps = {after - before for before, after in pairwise(numbers)}
    # Two small figures often follow each other by chance.
    return steps in ({1}, {-1}) and (len(numbers) > 2 or numbers[0] >= 1000)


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

"""Put the cells of a word processor's table into columns, and write it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from lxml import etree

from citevault.errors import TooLarge
from citevault.sources import limits
from citevault.sources.formats import writer
from citevault.sources.formats.markup import tables
from citevault.sources.formats.word.content import Block, Cell, Row, Table

_DEEPEST = 32


def write(table: Table, text_of: Callable[[Cell], str]) -> list[str] | None:
    """Write a table as blocks. Returns None if it has only one row or one column."""
    rows = [replace(row, cells=_joined_across(row.cells)) for row in table.rows if row.cells]
    middles = _columns(rows)
    if len(rows) < 2 or len(middles) < 2:
        return None
    header_rows = _header_rows(rows)
    element = etree.Element("table", role="table")
    above: dict[int, str] = {}
    size = 0
    for number, row in enumerate(rows):
        line = etree.SubElement(element, "tr")
        tag = "th" if number < header_rows else "td"
        reached = 0
        for cell in row.cells:
            start, end = bisect_left(middles, cell.left), bisect_left(middles, cell.right)
            if start > reached:
                etree.SubElement(line, tag, colspan=str(start - reached))
            if not cell.joins_above:
                above[start] = writer.clean(text_of(cell))
            size += len(above.get(start, "")) * (end - start)
            if size > limits.TEXT_BYTES:  # a merged cell is repeated wherever it reaches
                raise TooLarge(
                    f"A table's text is over the limit of {limits.TEXT_BYTES:,} bytes.", "Split it."
                )
            etree.SubElement(line, tag, colspan=str(end - start)).text = above.get(start, "")
            reached = end
    return tables.data_blocks(element)


def _joined_across(cells: Sequence[Cell]) -> list[Cell]:
    joined: list[Cell] = []
    for cell in cells:
        if cell.joins_left and joined:
            joined[-1].right = cell.right
            joined[-1].blocks += cell.blocks
        else:
            joined.append(replace(cell, blocks=list(cell.blocks)))
    return joined


def _columns(rows: Sequence[Row]) -> list[float]:
    """Return a position in each column. Cells whose edges only nearly line up share a column."""
    middles: list[float] = []
    cells = [cell for row in rows for cell in row.cells]
    for cell in sorted(cells, key=lambda cell: (cell.right, -cell.left)):
        if not middles or middles[-1] < cell.left:
            middles.append((cell.left + cell.right) / 2)
    return middles


def _header_rows(rows: Sequence[Row]) -> int:
    """Count the rows that are marked as the header, or that subdivide the first row's cells."""
    marked = next((at for at, row in enumerate(rows) if not row.is_header), 0)
    count = 1
    while count < len(rows) - 1 and len(rows[count].cells) > len(rows[count - 1].cells):
        if not any(cell.joins_above for cell in rows[count].cells):
            break
        count += 1
    return max(marked, count if count > 1 else 0)


@dataclass
class _OpenTable:
    rows: list[Row] = field(default_factory=list)
    cells: list[list[Block]] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


class Nesting:
    """Builds the tables of DOC and RTF, in which each paragraph only says how deep it stands."""

    def __init__(self) -> None:
        self._open = [_OpenTable()]  # the first holds what is outside any table

    def add(self, blocks: list[Block], depth: int) -> None:
        self._at(depth).blocks += blocks

    def end_cell(self, depth: int) -> None:
        table = self._at(max(depth, 1))
        table.cells.append(table.blocks)
        table.blocks = []

    def end_row(self, depth: int, shape: Row) -> None:
        """End a row. `shape` has its cells' edges and merges, without their content."""
        table = self._at(max(depth, 1))
        cells: list[Cell] = []
        for at, blocks in enumerate(table.cells):
            edge = cells[-1].right if cells else 0
            cell = shape.cells[at] if at < len(shape.cells) else Cell([], edge, edge + 1)
            left = edge if cells else cell.left
            cells.append(replace(cell, blocks=blocks, left=left, right=max(cell.right, left + 1)))
        table.rows.append(Row(cells, is_header=shape.is_header))
        table.cells = []

    def finish(self) -> list[Block]:
        return self._at(0).blocks

    def _at(self, depth: int) -> _OpenTable:
        if not 0 <= depth <= _DEEPEST:
            raise ValueError("its tables are nested too deeply")
        while len(self._open) > depth + 1:
            ended = self._open.pop()
            in_no_row = [block for cell in (*ended.cells, ended.blocks) for block in cell]
            self._open[-1].blocks += [Table(ended.rows), *in_no_row]
        while len(self._open) <= depth:
            self._open.append(_OpenTable())
        return self._open[-1]

"""Convert the HTML tables that hold data, and find their headers."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from citevault.errors import TooLarge
from citevault.sources import limits
from citevault.sources.formats import writer
from citevault.sources.formats.markup.tree import HEADINGS, Element, flat_text, walk

_WIDEST_SPAN = 1000  # as in browsers
_LONGEST_CELL = 1500
# An amount or an item's number, but no year: a first row that holds one is data, not a header.
_FIGURE = re.compile(r"(?!(19|20)\d\d$)[-$€£]?\d[\d.,]*%?|\(?([a-z]|[ivx]+)\)")


@dataclass(frozen=True)
class _Cell:
    text: str
    is_header: bool
    in_head: bool


def data_blocks(table: Element) -> list[str] | None:
    """Write a table as blocks. Returns None for one that only lays out a page."""
    rows = [list(row.iterchildren("td", "th")) for row in _rows(table)]
    if _is_layout(table, rows):
        return None
    blocks = [writer.paragraph(flat_text(caption)) for caption in table.iterchildren("caption")]
    grid = [row for row in _grid(rows) if row]
    start = next((at for at, row in enumerate(grid) if not _is_title(row)), len(grid))
    blocks += [writer.headerless_row(_texts(row).values()) for row in grid[:start]]
    return blocks + _body(grid[start:])


def _rows(table: Element) -> list[Element]:
    """Return the rows, or none if text stands outside the cells, where a grid would lose it."""
    rows = []
    events = walk(table)
    for event, element in events:
        if event == "end":
            if element is not table and (element.tail or "").strip():
                return []
        elif element.tag in ("td", "th", "caption"):
            if element.tag != "caption" and element.getparent().tag != "tr":
                return []
            events.skip_subtree()
        elif (element.text or "").strip():
            return []
        elif element.tag == "tr":
            rows.append(element)
    # The foot is shown last, wherever it is written.
    return sorted(rows, key=lambda row: row.getparent().tag == "tfoot")


def _is_layout(table: Element, rows: list[list[Element]]) -> bool:
    if table.get("role") in ("presentation", "none") or len(rows) < 2 or max(map(len, rows)) < 2:
        return True
    cells = [cell for row in rows for cell in row]
    if table.get("role") == "table" or any(cell.tag == "th" for cell in cells):
        return False
    if next(table.iterdescendants("table", "pre", *HEADINGS), None) is not None:
        return True
    return any(sum(map(len, cell.itertext())) > _LONGEST_CELL for cell in cells)


def _grid(rows: list[list[Element]]) -> list[dict[int, _Cell]]:
    """Place the cells by column, repeating each one wherever it spans. Drops empty cells."""
    grid: list[dict[int, _Cell]] = [{} for _ in rows]
    starts = set()
    repeats = size = 0
    for number, (row, rows_left) in enumerate(zip(rows, _rows_left(rows), strict=True)):
        column = 0
        for element in row:
            while column in grid[number]:
                column += 1
            in_head = element.getparent().getparent().tag == "thead"
            cell = _Cell(_text(element), is_header=in_head or element.tag == "th", in_head=in_head)
            width = _span(element, "colspan", _WIDEST_SPAN) or 1
            height = _span(element, "rowspan", rows_left) or rows_left
            repeats += width * height - 1
            size += width * height * len(cell.text)
            if repeats > limits.REPEATED_CELLS or size > limits.TEXT_BYTES:
                most = f"{limits.REPEATED_CELLS:,} cells, or {limits.TEXT_BYTES:,} bytes"
                raise TooLarge(f"A table's merged cells repeat more than {most}.", "Split it.")
            for covered in grid[number : number + height]:
                covered.update(dict.fromkeys(range(column, column + width), cell))
            starts.add(column)
            column += width
    # A column in which no cell starts has no width: `colspan="100"` only means "to the edge".
    return [{at: row[at] for at in sorted(row) if at in starts and row[at].text} for row in grid]


def _rows_left(rows: list[list[Element]]) -> Iterator[int]:
    """For each row, how many rows a cell of it can span: those to the end of its group."""
    groups: list[Element] = []
    for row in rows:
        groups.append(row[0].getparent().getparent() if row else next(reversed(groups), None))
    for _, members in groupby(groups):
        yield from range(len(list(members)), 0, -1)


def _text(cell: Element) -> str:
    """Return a cell's text or, if it has only icons such as a tick, their descriptions."""
    icons = (image.get("alt", "") for image in cell.iter("img"))
    return writer.clean(flat_text(cell)) or writer.clean(" ".join(icons))


def _span(cell: Element, name: str, most: int) -> int:
    value = cell.get(name, "").strip()[:6]
    return min(int(value), most) if value.isdecimal() else 1


def _is_title(row: dict[int, _Cell]) -> bool:
    """Whether the row is one cell at the left edge. One further in would head some columns."""
    first = next(iter(row.values()))
    return 0 in row and all(cell is first for cell in row.values())


def _texts(row: dict[int, _Cell]) -> dict[int, str]:
    """Return the texts by column. A title that spans the row is given only once."""
    return {0: row[0].text} if _is_title(row) else {at: cell.text for at, cell in row.items()}


def _body(grid: list[dict[int, _Cell]]) -> list[str]:
    header_rows = 0
    while header_rows < len(grid) - 1 and _is_header(grid[header_rows]):
        header_rows += 1
    if 0 < header_rows < len(grid) - 1 and _names_first_column(grid[header_rows], grid[0]):
        header_rows += 1
    rows = [_texts(row) for row in grid]
    if not header_rows and grid and _is_field(grid[0]) and max(map(len, rows)) == 2:
        fields = [writer.paragraph(_field(list(row.values()))) for row in rows]
        # Without a rule, a lone last cell would pass for the label of the text after the table.
        return [*fields, "---"] if len(rows[-1]) == 1 else fields
    if not header_rows and rows and any(map(_FIGURE.fullmatch, rows[0].values())):
        columns = sorted({column for row in rows for column in row})
        return [_in_place(row, columns) for row in rows]
    return writer.table([writer.merge_headers(rows[:header_rows]), *rows[header_rows:]])


def _in_place(row: dict[int, str], columns: list[int]) -> str:
    """Write a row that has no header. Its empty cells stay, so that no value changes column."""
    cells = [row.get(column, "") for column in columns[: bisect_right(columns, max(row))]]
    return writer.headerless_row(cells) if all(cells) else writer.paragraph(" | ".join(cells))


def _is_header(row: dict[int, _Cell]) -> bool:
    return all(cell.is_header for cell in row.values()) and not _is_title(row)


def _names_first_column(row: dict[int, _Cell], header: dict[int, _Cell]) -> bool:
    """Whether the row only has the name that the header lacks, as pandas writes its index's."""
    return row.keys() == {0} and row[0].in_head and 0 not in header


def _is_field(row: dict[int, _Cell]) -> bool:
    """Whether the row is a name beside its value, as in a fact box with no header row."""
    name = next(iter(row.values()))
    return name.is_header or name.text.endswith(":")


def _field(texts: list[str]) -> str:
    return f"{texts[0].rstrip(':')}: {texts[1]}" if len(texts) == 2 else texts[0]

"""The rows and cells of a table that is written in HTML, inside Markdown."""

import re
from typing import NamedTuple

from citevault.evidence import struck
from citevault.evidence.blocks import Block, Span
from citevault.regexes import lazy_regex

_MOST_COLUMNS = 1000
# One that holds another table lays out a page, as does one with headings or code in its cells.
_TABLE = lazy_regex(
    r"[ \t]*(?:<(?!table)[^<>]*>[ \t]*)*+"
    r"(?P<table><table\b(?:(?!</?table\b|```|\n#{1,6} |<(?:h\d|pre)\b).)*+</table\s*>)",
    re.IGNORECASE | re.DOTALL,
)
_ROW = lazy_regex(
    r"<tr\b(?:(?!</?(?:tr|thead|tbody|tfoot|table)\b).)*+(?:</tr\s*>)?", re.IGNORECASE | re.DOTALL
)
_CELL = lazy_regex(
    r"<(?P<name>t[dh])\b(?P<attributes>[^<>]*)>(?P<content>(?:(?!</?t[dhr]\b).)*+)(?:</t[dh]\s*>)?",
    re.IGNORECASE | re.DOTALL,
)
_CAPTION = lazy_regex(r"<caption\b[^<>]*>\s*(.+?)\s*</caption", re.IGNORECASE | re.DOTALL)
_COMMENT = lazy_regex(r"<!--(?:(?!<!--|-->).)*+-->", re.DOTALL)
_BOLD = lazy_regex(r"\s*(?:<(?:b|strong)>.*</(?:b|strong)>|\*\*.*\*\*)?\s*", re.I | re.DOTALL)


class Cell(NamedTuple):
    span: Span
    """With its tags."""
    content: Span
    is_header: bool
    width: int
    height: int


class Row(NamedTuple):
    span: Span
    cells: list[Cell]


class Table(NamedTuple):
    span: Span
    rows: list[Row]


def at(text: str, line_start: int) -> Table | None:
    """The table of data that begins on this line, if one does."""
    match = _TABLE.match(text, line_start)
    rows = _rows(match["table"], match.start("table")) if match else []
    if not match or not any(len(row.cells) > 1 for row in rows):
        return None
    return Table(match.span("table"), rows)


def blocks(table: Table, text: str) -> list[Block]:
    """Its caption, its header and its rows.

    There are none if a row lacks a cell that reaches into it from above, since its own cells would
    get the wrong columns. The reader of Markdown files repeats such cells.
    """
    rows = table.rows
    if any(cell.height > 1 for row in rows for cell in row.cells):
        return []
    found = []
    if caption := _CAPTION.search(text, table.span[0], rows[0].span[0]):
        found.append(Block("paragraph", *caption.span(1)))
    count = _header_rows(table, text)
    header = (rows[0].span[0], rows[count - 1].span[1]) if count else None
    if header:
        found.append(Block("unspoken", *header))
    return found + [Block("row", *row.span, header) for row in rows[count:]]


def is_row(text: str) -> bool:
    return text[:3].lower() == "<tr"


def cells_of(rows: str) -> list[str]:
    """What each column holds. The rows of a header are joined, such as years above quarters."""
    current = struck.blanked(rows, "markdown")  # a whole row or cell may be hidden by its tag
    columns: dict[int, dict[str, None]] = {}
    for row in _rows(rows, 0):
        covering = [cell for cell in row.cells for _ in range(cell.width)]
        for column, cell in enumerate(covering):
            content = slice(*cell.content)
            words = rows[content].strip() if current[content].strip() else ""
            columns.setdefault(column, {})[words] = None
    return [" ".join(words).strip() for words in columns.values()]


def _rows(markup: str, offset: int) -> list[Row]:
    markup = _COMMENT.sub(lambda comment: " " * len(comment[0]), markup)

    def placed(span: Span) -> Span:
        return offset + span[0], offset + span[1]

    rows = []
    for row in _ROW.finditer(markup):
        cells = [
            Cell(
                span=placed(cell.span()),
                content=placed(cell.span("content")),
                is_header=cell["name"].lower() == "th",
                width=min(_number("colspan", cell["attributes"]), _MOST_COLUMNS),
                height=_number("rowspan", cell["attributes"]),
            )
            for cell in _CELL.finditer(markup, row.start(), row.end())
        ]
        rows.append(Row(placed((row.start(), row.start() + len(row[0].rstrip()))), cells))
    return rows


def _number(name: str, attributes: str) -> int:
    found = re.search(rf"""\s{name}\s*=\s*["']?(\d{{1,6}})""", attributes, re.IGNORECASE)
    return max(int(found[1]), 1) if found else 1


def _header_rows(table: Table, text: str) -> int:
    """How many rows head it: those in `thead`, or else those with only header cells or bold."""
    start, end = table.span
    head_end = start + text[start:end].lower().find("</thead")
    for count, row in enumerate(table.rows):
        is_marked = all(
            cell.is_header or _BOLD.fullmatch(text, *cell.content) for cell in row.cells
        )
        is_in_head = row.span[0] < head_end
        if not (is_in_head if head_end > start else is_marked):
            return count or _unmarked_header(table, text)
    return 1 if len(table.rows) > 1 else 0


def _unmarked_header(table: Table, text: str) -> int:
    """Two columns may be names with their values. More have a header, unless it has figures."""
    first = table.rows[0]
    if len(table.rows) < 2 or len(first.cells) < 3 or first.cells[0].is_header:
        return 0
    words = (text[slice(*cell.content)].strip() for cell in first.cells)
    return 0 if any(re.fullmatch(r"(?![12]\d{3}$)\W*\d[\d\W]*", each) for each in words) else 1

"""Write into the HTML of a Markdown file what only the whole file shows. Its lines stay the same.

A sentence or a row is later read alone, far from the style sheet that hides some of its words, and
from the merged cell that reaches into it.
"""

import re
from collections.abc import Iterator

from citevault.errors import TooLarge, UnreadableFile
from citevault.evidence.syntax import html_tables, markdown
from citevault.sources import limits
from citevault.sources.formats.types import ReadLinked

TOO_DEEP = "Its style sheets were not applied, since its tags or rules are nested too deeply."
_SHEET = re.compile(r"<(?:style|link)\b", re.IGNORECASE)
_TABLE = re.compile(r"<table\b", re.IGNORECASE)
_OPENING_TAG = re.compile(r"<[A-Za-z][A-Za-z\d]*+(?=[\s>])")
_PLACE = "data-citevault-at"
_ROWSPAN = re.compile(r"""[ ]?\browspan\s*=\s*["']?\d+["']?""", re.IGNORECASE)
_Edit = tuple[int, int, str]
"""The start and end of what is replaced, and what replaces it."""


def resolved(text: str, read_linked: ReadLinked | None) -> tuple[str, list[str]]:
    """Returns the text, and warnings."""
    warnings: list[str] = []
    if _SHEET.search(text):
        try:
            text, warnings = _with_styles(text, read_linked)
        except (UnreadableFile, RecursionError):  # the note is still worth having
            warnings = [TOO_DEEP]
    if _TABLE.search(text) and _ROWSPAN.search(text):  # the first is far quicker
        text = _with_repeated_cells(text)
    return text, warnings


def _with_styles(text: str, read_linked: ReadLinked | None) -> tuple[str, list[str]]:
    """Give each tag that a sheet hides or strikes a `style` that says so."""
    from markdown_it import MarkdownIt

    from citevault.sources.formats.markup import collapsed, css, hidden, linked, tree

    # A tag in a piece of code is escaped when it is rendered, and so gives no element.
    numbered = _OPENING_TAG.sub(lambda tag: f'{tag[0]} {_PLACE}="{tag.end()}"', text)
    numbered = numbered.replace("\xa0", " ")  # pasting leaves these, and CSS takes them for letters
    root = tree.parse(MarkdownIt("commonmark").enable("table").render(numbered))
    sheets = linked.sheets_of(root, read_linked)
    if not sheets.texts:
        return text, sheets.warnings()
    styles = css.apply(root, sheets.texts, is_complete=True)
    collapsed.expand(root, styles)
    edits = []
    for element in root.iterfind(f".//*[@{_PLACE}]"):
        place = element.get(_PLACE)
        if place.isdecimal() and (style := hidden.as_style(element, styles)):
            edits.append((int(place), int(place), f' style="{style}"'))
    return _edited(text, edits), sheets.warnings()


def _with_repeated_cells(text: str) -> str:
    """Repeat each cell that spans rows in all of them, as the other readers do."""
    edits: list[_Edit] = []
    room = limits.TEXT_BYTES
    for table in markdown.tables_in_html(text):
        for edit in _repeats(table, text):
            edits.append(edit)
            room -= len(edit[2])
            if room < 0 or len(edits) > limits.REPEATED_CELLS:
                raise TooLarge("Its merged cells would repeat too much text.", "Split it.")
    return _edited(text, edits)


def _repeats(table: html_tables.Table, text: str) -> Iterator[_Edit]:
    above: dict[
        int, tuple[html_tables.Cell, int]
    ] = {}  # by column, with the row that it ends before
    for number, row in enumerate(table.rows):
        above = {column: each for column, each in above.items() if each[1] > number}
        waiting = {column: cell for column, (cell, _) in above.items()}
        column = 0
        place = text.index(">", row.span[0]) + 1
        for cell in row.cells:
            while copy := waiting.pop(column, None):
                yield cell.span[0], cell.span[0], _copy(copy, text)
                column += copy.width
            if rowspan := _ROWSPAN.search(text, cell.span[0], cell.content[0]):
                above[column] = (cell, number + cell.height)
                yield *rowspan.span(), "\n" * rowspan[0].count("\n")
            column += cell.width
            place = cell.span[1]
        for start, copy in sorted(waiting.items()):
            yield place, place, "<td></td>" * (start - column) + _copy(copy, text)
            column = start + copy.width


def _copy(cell: html_tables.Cell, text: str) -> str:
    return " ".join(_ROWSPAN.sub("", text[slice(*cell.span)], count=1).split())


def _edited(text: str, edits: list[_Edit]) -> str:
    pieces = []
    done = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[0]):
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])

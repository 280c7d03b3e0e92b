"""The sheets that each spreadsheet reader fills in, and the one way from them to text."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from citevault.errors import TooLarge
from citevault.sources import limits
from citevault.sources.formats import rich_text, writer
from citevault.sources.formats.cell_ranges import Area
from citevault.sources.formats.colours import NONE
from citevault.sources.formats.number_formats import values
from citevault.sources.formats.rich_text import Paragraph, Run, Style
from citevault.sources.formats.sheets import side_by_side, tables
from citevault.sources.formats.sheets.tables import Cell
from citevault.sources.formats.types import Extraction

_Cells = dict[int, dict[int, Cell]]
"""By row, then by column. Both count from 0."""

_TYPED_NUMBER = re.compile(r"[-+(]?[$€£]?\d[\d.,' ]*[%)]?")
_UNCALCULATED = writer.not_read("formula with no saved result")
_CALCULATE = "To read its formulas, open the workbook in a spreadsheet program and save it."
_LONGEST_ANCHOR = 60
_PAGE_NUMBER = re.compile(r"(?:\bpage|\bp\.)? *\ufffc(?: *(?:\w+|/) *\ufffc)?", re.IGNORECASE)
_CONDITIONAL = writer.not_read("rules that strike out or reformat cells")
# A number format that names a colour overrides that of the font.
_NAMED_COLOUR = re.compile(r"\[(black|blue|cyan|green|magenta|red|yellow|color)", re.IGNORECASE)
_MOST_AREAS = 500
EVERYWHERE = Area(top=0, left=0, bottom=sys.maxsize, right=sys.maxsize)
PAGE_FIELD = "\ufffc"
"""Stands for the page number or page count in the text of a header or footer."""


class Comment(NamedTuple):
    row: int
    column: int
    author: str
    text: str


class Control(NamedTuple):
    """A check box, option button or list that lies over a cell."""

    row: int
    column: int
    text: str


@dataclass
class Sheet:
    name: str
    hidden: bool = False
    from_1904: bool = False
    cells: _Cells = field(default_factory=dict)
    merged: list[Area] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    """Not those that are only filtered out or in a collapsed group: their data is current."""
    hidden_columns: set[int] = field(default_factory=set)
    controls: list[Control] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    drawings: list[str] = field(default_factory=list)
    """The blocks of its text boxes, charts and pictures."""
    margins: list[str] = field(default_factory=list)
    """The blocks of its headers and footers."""
    has_conditional_formats: bool = False
    """Only those that strike cells out, hide them or set their number format."""
    has_pictures: bool = False
    left_out: bool = False
    """Some struck-out or hidden text is not among the above."""
    unseen: _Cells = field(default_factory=dict)
    """What is left of the cells that have text of their background's colour."""
    recoloured: set[Area] = field(default_factory=set)
    """Where a rule, a table's style or a picture may give cells other colours than their own."""
    doubtful: set[tuple[int, int]] = field(default_factory=set)
    """The row and column of each cell that is kept though its text might be invisible."""
    doubtful_drawings: list[str] = field(default_factory=list)

    def put_number(self, row: int, column: int, value: float, code: str, style: Style) -> None:
        text = values.number_text(value, code, from_1904=self.from_1904)
        if value and not text:  # a format such as `;;;` hides it
            self.left_out = True
        if _NAMED_COLOUR.search(code):
            style = replace(style, colour=NONE)
        self.put_value(row, column, text, style)

    def put_value(self, row: int, column: int, text: str, style: Style) -> None:
        """Set a cell to a number, date or truth value that is already written as text."""
        if style.is_tiny and text:
            self.left_out = True
            return
        if style.struck and text:
            self.left_out = True
            text = rich_text.STRUCK_OUT
        self._put(row, column, Cell(writer.clean(text), is_value=True, bold=style.bold))
        if style.is_in_doubt:
            self.doubtful.add((row, column))
        if style.is_unseen:
            self.unseen.setdefault(row, {})[column] = Cell("", is_value=True, bold=False)

    def put_text(self, row: int, column: int, runs: Sequence[Run], code: str, bold: bool) -> None:
        """Set a cell to text. Whether its colours hide it is known once the sheet is read."""
        if any(run.style.is_in_doubt for run in runs):
            self.doubtful.add((row, column))
        if any(run.style.is_unseen for run in runs):
            if not _NAMED_COLOUR.search(code):
                self.unseen.setdefault(row, {})[column] = _text_cell(runs, code, bold)
            runs = [Run(run.text, replace(run.style, colour=NONE)) for run in runs]
        cell = _text_cell(runs, code, bold)
        if any(run.is_left_out or (run.text.strip() and not cell.text) for run in runs):
            self.left_out = True
        self._put(row, column, cell)

    def put_uncalculated(self, row: int, column: int) -> None:
        self._put(row, column, Cell(_UNCALCULATED, is_value=True, bold=False))

    def _put(self, row: int, column: int, cell: Cell) -> None:
        if cell.text:
            self.cells.setdefault(row, {})[column] = cell

    def drop_unseen(self) -> None:
        """Call this last, since a chart shows the values of such cells too."""
        # Where areas are too many to go through, each cell could be in one.
        areas = self.recoloured if len(self.recoloured) <= _MOST_AREAS else {EVERYWHERE}
        for area in areas:
            for row in _rows_within(self.unseen, area):
                for column in [at for at in self.unseen[row] if area.left <= at <= area.right]:
                    del self.unseen[row][column]
                    self.doubtful.add((row, column))
        for row, cells in self.unseen.items():
            for column, rest in cells.items():
                whole = self.cells.get(row, {}).pop(column, None)
                if whole and whole.text != rest.text:
                    self.left_out = True
                self._put(row, column, rest)

    def doubtful_texts(self) -> list[str]:
        cells = (
            self.cells.get(row, {}).get(at) for row, at in self.doubtful if self.shows(row, at)
        )
        return [*(cell.text for cell in cells if cell), *self.doubtful_drawings]

    def add_text_box(self, paragraphs: Sequence[Paragraph]) -> None:
        self.drawings += rich_text.blocks(paragraphs)
        self.left_out |= rich_text.leaves_out(paragraphs)
        for paragraph in paragraphs:
            self.doubtful_drawings += rich_text.doubtful(paragraph.runs)

    def add_comment(self, row: int, column: int, author: str, runs: Sequence[Run]) -> None:
        self.comments.append(Comment(row, column, author, rich_text.line(runs)))
        self.left_out |= any(run.is_left_out for run in runs)

    def add_margin(self, label: str, parts: Iterable[str]) -> None:
        """Add a "Header" or "Footer" from its left, centre and right parts."""
        texts = [writer.clean(_PAGE_NUMBER.sub(" ", part)).strip("-–|, ") for part in parts]
        if text := " | ".join(filter(None, texts)):
            self.margins.append(f"{label}: {text}")

    def texts(self, area: Area) -> dict[int, str]:
        """Return the texts of a range, by their index along it, as a chart or a list takes them."""
        is_one_row = area.top == area.bottom
        texts: dict[int, str] = {}
        for row in _rows_within(self.cells, area):
            for column, cell in sorted(self.cells[row].items()):
                if area.left <= column <= area.right and self.shows(row, column):
                    at = column - area.left if is_one_row else row - area.top
                    texts[at] = f"{texts.get(at, '')} {cell.text}".lstrip()
        return texts

    def show_filtered_rows(self, area: Area) -> None:
        """Count the rows that a filter hides as shown. The area's first row has its buttons."""
        self.hidden_rows = {row for row in self.hidden_rows if not area.top < row <= area.bottom}

    def shows(self, row: int, column: int) -> bool:
        return row not in self.hidden_rows and column not in self.hidden_columns


def _text_cell(runs: Sequence[Run], code: str, bold: bool) -> Cell:
    typed = rich_text.cell_line(runs)
    text = writer.clean(values.string_text(typed, code)) if typed else ""
    return Cell(text, is_value=bool(_TYPED_NUMBER.fullmatch(text)), bold=bold)


def write(sheets: Sequence[Sheet], *, title: str | None = None) -> Extraction:
    parts = []
    warnings = []
    margins_written: set[str] = set()
    doubtful = []
    size = 0
    for sheet in sheets:
        if sheet.hidden:
            if sheet.cells or sheet.drawings:
                warnings.append(writer.NOT_CURRENT)
            continue
        sheet.drop_unseen()
        doubtful += sheet.doubtful_texts()
        rows = _rows(sheet)
        # One long text may be shared by any number of cells, so a small file can be huge as text.
        size += sum(len(cell.text) for row in rows for cell in row.cells.values())
        if size > limits.TEXT_BYTES:
            raise TooLarge(
                f"Its text is over the limit of {limits.TEXT_BYTES:,} bytes.", "Split it."
            )
        blocks = [block for part in side_by_side.split(rows) for block in tables.blocks(part)]
        blocks = [block for block in (*blocks, *sheet.drawings, *_comments(sheet)) if block]
        if sheet.left_out or _has_hidden_cells(sheet):
            warnings.append(writer.NOT_CURRENT)
        if sheet.has_pictures:
            warnings.append(writer.PICTURES_NOT_READ)
        if any(_UNCALCULATED in block for block in blocks):
            warnings.append(_CALCULATE)
        if blocks and sheet.has_conditional_formats:
            blocks.append(_CONDITIONAL)
        if blocks:
            margins = [each for each in dict.fromkeys(sheet.margins) if each not in margins_written]
            margins_written.update(margins)
            name = writer.clean(sheet.name)
            parts.append((f"sheet {name}", [writer.heading(1, name), *blocks, *margins]))
    return writer.assemble(
        parts, title=writer.stated_title(title), warnings=warnings, doubtful=doubtful
    )


def _has_hidden_cells(sheet: Sheet) -> bool:
    return any(
        row in sheet.hidden_rows or not sheet.hidden_columns.isdisjoint(cells)
        for row, cells in sheet.cells.items()
    )


def _rows(sheet: Sheet) -> list[tables.Row]:
    """Return the rows as they are seen: hidden rows and columns leave no gap."""
    hidden_rows = sorted(sheet.hidden_rows)
    hidden_columns = sorted(sheet.hidden_columns)

    def seen(area: Area) -> Area:
        return Area(
            top=area.top - bisect_left(hidden_rows, area.top),
            left=area.left - bisect_left(hidden_columns, area.left),
            bottom=area.bottom - bisect_right(hidden_rows, area.bottom),
            right=area.right - bisect_right(hidden_columns, area.right),
        )

    cells: _Cells = {}
    for row, line in sheet.cells.items():
        shown = {
            column - bisect_left(hidden_columns, column): cell
            for column, cell in line.items()
            if column not in sheet.hidden_columns
        }
        if shown and row not in sheet.hidden_rows:
            cells[row - bisect_left(hidden_rows, row)] = shown
    merged = []
    for area in sheet.merged:
        cell = sheet.cells.get(area.top, {}).get(area.left)
        top, left, bottom, right = place = seen(area)
        if cell and top <= bottom and left <= right:
            merged.append((place, cell))
    _merge(cells, merged)
    for row, column, text in sheet.controls:
        if sheet.shows(row, column):
            top, left, _, _ = seen(Area(row, column, row, column))
            under = cells.setdefault(top, {}).get(left)
            label = f"{text} {under.text}" if under else text
            cells[top][left] = Cell(label, is_value=False, bold=False)
    return [
        tables.Row(dict(sorted(cells[row].items())), after_gap=row - 1 not in cells)
        for row in sorted(cells)
    ]


def _merge(cells: _Cells, merged: Sequence[tuple[Area, Cell]]) -> None:
    """Repeat each merged cell down its rows, so that each row can be quoted alone."""
    for area, _ in merged:
        cells.setdefault(area.top, {})
    numbers = sorted(cells)
    for area, cell in merged:
        wide = replace(cell, width=area.right - area.left + 1)
        for number in numbers[bisect_left(numbers, area.top) : bisect_right(numbers, area.bottom)]:
            row = cells[number]
            if wide.width > 1:  # covered cells may keep values that nobody sees
                for column in [at for at in row if area.left < at <= area.right]:
                    del row[column]
            row[area.left] = wide


def _rows_within(cells: _Cells, area: Area) -> list[int]:
    if area.bottom - area.top < len(cells):
        return [row for row in range(area.top, area.bottom + 1) if row in cells]
    return sorted(row for row in cells if area.top <= row <= area.bottom)


def _comments(sheet: Sheet) -> Iterator[str]:
    for row, column, author, text in sorted(sheet.comments, key=lambda comment: comment[:2]):
        if not sheet.shows(row, column):
            continue
        cells = {at: cell for at, cell in sheet.cells.get(row, {}).items() if sheet.shows(row, at)}
        places = []
        if column in cells:
            places.append(f'on "{_shortened(cells[column].text)}"')
        if cells and min(cells) < column:
            places.append(f'in the row "{_shortened(cells[min(cells)].text)}"')
        yield rich_text.comment(author, text, " ".join(places))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_ANCHOR else f"{text[:_LONGEST_ANCHOR]}…"

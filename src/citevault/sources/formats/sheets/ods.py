"""Read the cells of an OpenDocument spreadsheet, and what lies over them."""

import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any
from zipfile import ZipFile

from citevault.errors import TooLarge
from citevault.sources import limits
from citevault.sources.formats import archive, cell_ranges, drawingml, rich_text
from citevault.sources.formats.cell_ranges import Area
from citevault.sources.formats.colours import UNKNOWN, WHITE
from citevault.sources.formats.number_formats import dates
from citevault.sources.formats.opendocument import number_styles, paragraphs, shapes
from citevault.sources.formats.opendocument.package import CONTENT, Package, attributes
from citevault.sources.formats.rich_text import Run, Style
from citevault.sources.formats.shapes.content import have_pictures, shape_blocks, shapes_leave_out
from citevault.sources.formats.sheets import excel, grid
from citevault.sources.formats.sheets.grid import Comment, Control, Sheet
from citevault.sources.formats.types import Extraction

_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
# The date of printing and the names of the file and sheet are not what the author wrote.
_MARGIN_FIELDS = {
    **dict.fromkeys(["page-number", "page-count"], grid.PAGE_FIELD),
    **dict.fromkeys(["date", "time", "sheet-name", "title", "file-name"], ""),
}
_SHEET_NAME = re.compile(r"(?:(?:'[^']*')+|[^ :.']*)\.")
_LOCAL_CURRENCY = "[$]"  # only the text that the cell last showed has its sign
_PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"
_LONGEST_HIDDEN_GAP = 1000  # people hide the million empty rows below their data too


def extract(members: ZipFile) -> Extraction:
    book = _Book(Package(members))
    readers = []
    reader = None
    for element in archive.elements(members, CONTENT, "table-column", "table-row", "table"):
        is_table = element.tag.endswith("table")
        table = element if is_table else next(element.iterancestors("{*}table"))
        if not table.getparent().tag.endswith("spreadsheet"):  # such as a copy of linked data
            continue
        reader = reader or _SheetReader(book, table)
        if is_table:
            reader.read_conditional_formats(table)
            readers.append(reader)
            reader = None
        elif element.tag.endswith("row"):
            reader.read_row(element)
        else:
            reader.read_column(element)
    if not readers:
        raise ValueError("it has no sheets")
    sheets = [each.sheet for each in readers]
    by_name = {sheet.name: sheet for sheet in sheets}
    for each in readers:
        each.read_shapes(by_name)
    return grid.write(sheets, title=book.package.title)


class _Book:
    def __init__(self, package: Package) -> None:
        self.package = package
        self._codes = number_styles.codes(package.style_roots)
        self._looks: dict[str, tuple[str | None, Style]] = {}
        self._copies = 0

    def look(self, name: str) -> tuple[str | None, Style]:
        """Return the number format of a cell style, if it has one, and the style of its text."""
        if name not in self._looks:
            styles = self.package.styles
            data_style = styles.properties("table-cell", name).get("data-style-name", "")
            style = styles.text_style("table-cell", name, Style(background=WHITE))
            if "condition" in styles.properties("table-cell", name):  # a rule may recolour it
                style = replace(style, background=UNKNOWN)
            self._looks[name] = (self._codes.get(data_style), style)
        return self._looks[name]

    def count_copies(self, count: int) -> None:
        """A few bytes can ask for one cell to be repeated over the whole sheet."""
        self._copies += count
        if self._copies > limits.REPEATED_CELLS:
            raise TooLarge(
                f"It repeats values in more cells than the limit of {limits.REPEATED_CELLS:,}.",
                "Clear the cells that were filled by accident, or split it.",
            )


class _SheetReader:
    def __init__(self, book: _Book, table: Any) -> None:
        self.book = book
        package = book.package
        settings = attributes(table)
        look = package.styles.properties("table", settings.get("style-name", ""))
        self.sheet = Sheet(name=settings.get("name", ""), hidden=look.get("display") == "false")
        self.shapes = shapes.Reader(package, package.styles, shapes.control_texts(table))
        self.row = 0
        self.column_styles: list[str] = []
        # These are read last, since a chart may refer to the cells of any sheet.
        self.holders_of_shapes = [deepcopy(group) for group in table.iterfind("{*}shapes")]
        master = package.master_pages.get(look.get("master-page-name"))
        for margin in () if master is None else master.iterchildren("{*}*"):
            self._add_margin(margin)

    def _add_margin(self, margin: Any) -> None:
        label = drawingml.name(margin).partition("-")[0].capitalize()
        if label in ("Header", "Footer") and attributes(margin).get("display") != "false":
            reader = paragraphs.Reader(self.book.package.master_styles, fields=_MARGIN_FIELDS)
            parts = []
            for region in (margin, *margin.iterchildren("{*}*")):
                texts = reader.read(region)
                self.sheet.left_out |= rich_text.leaves_out(texts)
                parts.append(rich_text.line(rich_text.joined(texts)))
            self.sheet.add_margin(label, parts)

    def read_shapes(self, sheets: Mapping[str, Sheet]) -> None:
        reader = replace(
            self.shapes, lookup=partial(excel.texts, sheets=sheets, default=self.sheet)
        )
        found = [shape for holder in self.holders_of_shapes for shape in reader.read(holder)]
        self.sheet.drawings += [block for shape in found for block in shape_blocks([shape])]
        self.sheet.left_out |= shapes_leave_out(found)
        self.sheet.has_pictures |= have_pictures(found)

    def read_conditional_formats(self, table: Any) -> None:
        for each in table.iterfind("{*}conditional-formats/{*}*"):
            addresses = attributes(each).get("target-range-address", "")
            for reference in _SHEET_NAME.sub("", addresses).split():
                self.sheet.recoloured.add(cell_ranges.area(reference) or grid.EVERYWHERE)
        for rule in table.iterfind("{*}conditional-formats/*/{*}condition"):
            name = self.book.package.styles.name_of(attributes(rule).get("apply-style-name", ""))
            code, style = self.book.look(name)
            if (
                style.struck
                or style.is_unseen
                or style.is_in_doubt
                or code not in (None, "General", "@")
            ):
                self.sheet.has_conditional_formats = True

    def read_column(self, element: Any) -> None:
        settings = attributes(element)
        first = len(self.column_styles)
        count = min(int(settings.get("number-columns-repeated", 1)), excel.MOST_COLUMNS - first)
        self.column_styles += [settings.get("default-cell-style-name", "Default")] * count
        if _is_hidden(element, settings):
            self.sheet.hidden_columns.update(range(first, first + count))

    def read_row(self, element: Any) -> None:
        settings = attributes(element)
        count = int(settings.get("number-rows-repeated", 1))
        column = 0
        for cell in element.iterchildren("{*}table-cell", "{*}covered-table-cell"):
            cell_settings = attributes(cell)
            repeats = int(cell_settings.get("number-columns-repeated", 1))
            if _is_filled(cell, cell_settings):
                self.book.count_copies(max(count * repeats - 1, 0))
                for at in range(column, column + repeats):
                    self._cell(cell, cell_settings, at, settings.get("default-cell-style-name"))
                self._over_cell(cell, column)
            column += repeats
        rows = range(self.row, self.row + count)
        cells = self.sheet.cells.get(self.row)
        if cells:
            self.sheet.cells.update((row, dict(cells)) for row in rows[1:])
        if unseen := self.sheet.unseen.get(self.row):
            self.sheet.unseen.update((row, dict(unseen)) for row in rows[1:])
        if _is_hidden(element, settings):
            self.sheet.hidden_rows.update(rows if cells else rows[:_LONGEST_HIDDEN_GAP])
        self.row += count

    def _cell(
        self, cell: Any, settings: Mapping[str, str], column: int, row_style: str | None
    ) -> None:
        sheet, row = self.sheet, self.row
        column_style = self.column_styles[column] if column < len(self.column_styles) else ""
        code, style = self.book.look(settings.get("style-name") or row_style or column_style)
        height = int(settings.get("number-rows-spanned", 1))
        width = int(settings.get("number-columns-spanned", 1))
        if height > 1 or width > 1:
            sheet.merged.append(Area(row, column, row + height - 1, column + width - 1))
        kind = settings.get("value-type")
        number = _number(settings) if kind not in ("error", "string") else None
        if number is not None and code and _LOCAL_CURRENCY not in code:
            sheet.put_number(row, column, number, code, style)
            return
        runs = rich_text.joined(paragraphs.Reader(self.book.package.styles, style).read(cell))
        shown = rich_text.line(runs)
        if number is not None and kind == "date":
            code = "yyyy-mm-dd h:mm:ss" if number % 1 else "yyyy-mm-dd"
            sheet.put_number(row, column, number, code, style)
        elif number is not None and (not runs or (kind == "float" and not shown.isalpha())):
            sheet.put_number(row, column, number, "General", style)
        elif number is not None or kind == "boolean":
            text = shown or settings.get("boolean-value", "").upper() or cell.findtext("{*}p", "")
            sheet.put_value(row, column, text, style)
        elif runs or "string-value" in settings:
            # The paragraphs already have any words that the number format adds, but may also
            # have text that it hides by an empty last section.
            code = code if code and code.endswith(";") else "General"
            runs = runs or [Run(settings["string-value"], style)]
            sheet.put_text(row, column, runs, code, style.bold)
        elif "formula" in settings and kind is None:
            sheet.put_uncalculated(row, column)

    def _over_cell(self, cell: Any, column: int) -> None:
        if len(cell) == 1 and cell[0].tag == _PARAGRAPH:  # as nearly all are
            return
        for annotation in cell.iterfind("{*}annotation"):
            author, text = paragraphs.comment(annotation, self.book.package.styles)
            self.sheet.comments.append(Comment(self.row, column, author, text))
        for control in cell.findall("{*}control"):
            if text := " ".join(shape_blocks([self.shapes.shape(control)])):
                self.sheet.controls.append(Control(self.row, column, text))
            cell.remove(control)
        if any(child.tag != _PARAGRAPH for child in cell):
            self.holders_of_shapes.append(deepcopy(cell))


def _is_filled(cell: Any, settings: Mapping[str, str]) -> bool:
    has_content = any(child.tag != _PARAGRAPH or child.text or len(child) for child in cell)
    return has_content or "value-type" in settings or "formula" in settings


def _is_hidden(element: Any, settings: Mapping[str, str]) -> bool:
    groups = element.iterancestors("{*}table-row-group", "{*}table-column-group")
    return settings.get("visibility") == "collapse" and next(groups, None) is None


def _number(settings: Mapping[str, str]) -> float | None:
    """Return a cell's number. That of a date or a time counts days."""
    if "value" in settings:
        return float(settings["value"])
    if "date-value" in settings:
        return dates.days(settings["date-value"])
    if duration := _DURATION.fullmatch(settings.get("time-value", "")):
        days, hours, minutes, seconds = (float(part or 0) for part in duration.groups()[1:])
        total = days + hours / 24 + minutes / 1440 + seconds / 86400
        return -total if duration[1] else total
    return None

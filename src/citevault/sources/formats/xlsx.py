"""Extract Excel workbooks: the values that were last calculated, never the formulas."""

import io
import re
import warnings
from bisect import bisect_right
from dataclasses import replace
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import WorkSheetParser

from citevault.sources.formats import archive, writer
from citevault.sources.formats.sheets import tables
from citevault.sources.formats.sheets.values import cell_text
from citevault.sources.formats.types import Document, Extraction

_Cells = dict[int, dict[int, tables.Cell]]
"""By row, then by column."""

_TYPED_NUMBER = re.compile(r"[-+(]?[$€£]?\d[\d.,' ]*[%)]?")


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """Reads only the cells that the file holds. The public reader pads rows to any size claimed."""

    def __init__(self, source: Any, sheet: Any) -> None:
        book = sheet.parent
        super().__init__(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        self.uncalculated = 0

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        # A formula whose result is the empty string has the type "str".
        has_no_result = cell["value"] is None and element.get("t") != "str"
        if has_no_result and element.find("{*}f") is not None:
            self.uncalculated += 1
        return cell


def extract(document: Document) -> Extraction:
    parts = []
    sheet_warnings = []
    # openpyxl warns of features that it could not save again, and nothing is saved here.
    warnings.filterwarnings("ignore", module=r"openpyxl\.")
    with archive.opened(document.data, "XLSX") as members:
        title = writer.stated_title(archive.office_title(members))
        book = openpyxl.load_workbook(io.BytesIO(document.data), read_only=True, keep_links=False)
        for sheet in book.worksheets:
            name = writer.clean(sheet.title)
            cells, uncalculated = _read(sheet)
            if cells:
                rows = [
                    tables.Row(cells[number], after_gap=number - 1 not in cells)
                    for number in sorted(cells)
                ]
                parts.append((f"sheet {name}", [writer.heading(1, name), *tables.blocks(rows)]))
            if uncalculated:
                sheet_warnings.append(
                    f"Sheet {name} has formulas with no saved result ({uncalculated}), which were"
                    " left out. Open the workbook in a spreadsheet program and save it."
                )
    return writer.assemble(parts, title=title, warnings=sheet_warnings)


def _read(sheet: Any) -> tuple[_Cells, int]:
    """Return the cells that have text, and the number of formulas with no saved result."""
    cells: _Cells = {}
    with sheet._get_source() as source:
        parser = _Parser(source, sheet)
        for number, row in parser.parse():
            for fields in row:
                if fields["value"] is None:
                    continue
                if cell := _cell(ReadOnlyCell(sheet, **fields)):
                    cells.setdefault(number, {})[fields["column"]] = cell
    if parser.merged_cells:
        _merge(cells, parser.merged_cells.mergeCell)
    return cells, parser.uncalculated


def _cell(cell: Any) -> tables.Cell | None:
    text = writer.clean(cell_text(cell.value, cell.number_format or "General"))
    is_value = not isinstance(cell.value, str) or bool(_TYPED_NUMBER.fullmatch(text))
    return tables.Cell(text, is_value=is_value, bold=bool(cell.font.b)) if text else None


def _merge(cells: _Cells, areas: list[Any]) -> None:
    """Repeat each merged cell down its rows, so that each row can be quoted alone."""
    numbers = sorted(cells)
    for area in areas:
        cell = cells.get(area.min_row, {}).get(area.min_col)
        if cell is None:
            continue
        cell = replace(cell, width=area.max_col - area.min_col + 1)
        first = bisect_right(numbers, area.min_row - 1)
        last = bisect_right(numbers, area.max_row)
        for number in numbers[first:last]:
            cells[number][area.min_col] = cell

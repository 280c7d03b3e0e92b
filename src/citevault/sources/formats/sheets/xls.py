"""Read the cells of a workbook of Excel 2003 or earlier."""

import io
from typing import Any

import xlrd

from citevault.sources.formats import ole
from citevault.sources.formats.cell_ranges import Area
from citevault.sources.formats.colours import UNKNOWN, WHITE
from citevault.sources.formats.rich_text import Run, Style
from citevault.sources.formats.sheets import excel, grid, xls_drawings, xls_strings
from citevault.sources.formats.sheets.grid import Sheet
from citevault.sources.formats.types import Extraction

_NO_FILL, _SOLID = 0, 1


def extract(streams: Any) -> Extraction:
    return grid.write(read(streams), title=ole.title(streams))


def read(streams: Any) -> list[Sheet]:
    data = streams.openstream("Book" if not streams.exists("Workbook") else "Workbook").read()
    if xls_drawings.is_encrypted(data):
        raise ole.encrypted()
    try:
        book = xlrd.open_workbook_xls(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except (xlrd.XLRDError, AssertionError) as error:
        raise ValueError(str(error) or "a record is malformed") from error
    formats = [(_code(book, each.format_key), _style(book, each)) for each in book.xf_list]
    sheets = [_sheet(source, formats) for source in book.sheets()]
    return xls_drawings.read(data, book, sheets)


def _style(book: Any, cell_format: Any) -> Style:
    fill = cell_format.background
    by_pattern = {_NO_FILL: WHITE, _SOLID: xls_strings.colour(fill.pattern_colour_index, book)}
    background = by_pattern.get(fill.fill_pattern, UNKNOWN)
    return xls_strings.style(cell_format.font_index, book, background)


def _code(book: Any, key: int) -> str:
    code = book.format_map[key].format_str if key in book.format_map else None
    # For an id that the file does not define, xlrd supplies the format of the United States.
    if code and code != xlrd.formatting.std_format_strings.get(key):
        return str(code)
    return excel.BUILT_IN_FORMATS.get(key, "General").replace("$", "")  # it depends on the locale


def _sheet(source: Any, formats: list[tuple[str, Style]]) -> Sheet:
    sheet = Sheet(
        name=source.name,
        hidden=bool(source.visibility),
        from_1904=bool(source.book.datemode),
        merged=[
            Area(top=top, left=left, bottom=below - 1, right=beyond - 1)
            for top, below, left, beyond in source.merged_cells
        ],
        hidden_rows=_hidden(source.rowinfo_map),
        hidden_columns=_hidden(source.colinfo_map),
    )
    for (row, column), note in source.cell_note_map.items():
        runs = xls_strings.runs(note.text, Style(), note.rich_text_runlist or [], source.book)
        sheet.add_comment(row, column, note.author, runs)
    for row in range(source.nrows):
        for column, kind in enumerate(source.row_types(row)):
            if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                continue
            value = source.cell_value(row, column)
            code, style = formats[source.cell_xf_index(row, column)]
            if kind == xlrd.XL_CELL_TEXT:
                changes = source.rich_text_runlist_map.get((row, column), [])
                runs = xls_strings.runs(value, style, changes, source.book)
                sheet.put_text(row, column, runs, code, style.bold)
            elif kind == xlrd.XL_CELL_BOOLEAN:
                sheet.put_value(row, column, str(bool(value)).upper(), style)
            elif kind == xlrd.XL_CELL_ERROR:
                error = xlrd.error_text_from_code.get(value, "#N/A")
                sheet.put_text(row, column, [Run(error, style)], "General", style.bold)
            else:
                sheet.put_number(row, column, value, code, style)
    return sheet


def _hidden(rows_or_columns: dict[int, Any]) -> set[int]:
    return {at for at, each in rows_or_columns.items() if each.hidden and not each.outline_level}

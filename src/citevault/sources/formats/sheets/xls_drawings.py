"""Read what xlrd passes over in an XLS workbook: headers, text boxes, check boxes and charts.

The records are those of Microsoft's [MS-XLS] specification.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from citevault.sources.formats import charts, rich_text, writer
from citevault.sources.formats.cell_ranges import Area
from citevault.sources.formats.rich_text import Paragraph, Run, Style
from citevault.sources.formats.sheets import excel, xls_strings
from citevault.sources.formats.sheets.grid import EVERYWHERE, Control, Sheet

_BOF, _EOF, _CONTINUE = 0x0809, 0x000A, 0x003C
_FILE_PASS, _BOUND_SHEET, _FILTER_MODE = 0x002F, 0x0085, 0x009B
_MARGINS = {0x0014: "Header", 0x0015: "Footer"}
_OBJECT, _OBJECT_TEXT = 0x005D, 0x01B6
_SERIES, _SERIES_TEXT, _TEXT, _TEXT_LINK, _CELL_LINK = 0x1003, 0x100D, 0x1025, 0x1027, 0x1051
_CONDITIONAL_FORMAT, _HAS_NUMBER_FORMAT, _HAS_FONT, _STRUCK = 0x01B1, 1 << 25, 1 << 26, 0x80
_HAS_FILL = 0x20000000
_WHITES = (1, 9)  # in the standard palette
_CONDITIONAL_AREA = 0x01B0
# A background picture, a pivot table, a styled table, and the conditional formats of Excel 2007.
_RECOLOURING = (0x00E9, 0x00B0, 0x0872, 0x0878, 0x0879)
_CHART_SHEET = 2
# The kinds of object.
_PICTURE, _BUTTON, _CHECK_BOX, _OPTION, _LIST, _DROP_DOWN, _NOTE = 8, 7, 11, 12, 18, 20, 25
# The parts of an object's record.
_EMBEDDING, _OLD_CHECKED, _CHECKED, _CHOICES = 0x09, 0x0A, 0x12, 0x13
_IS_FILTER_BUTTON = 0x100
_ANCHOR = bytes.fromhex("10f012000000")  # the header of a shape's place among the cells


class _Record(NamedTuple):
    kind: int
    data: bytes
    continued: list[bytes]


def is_encrypted(stream: bytes) -> bool:
    return any(record.kind == _FILE_PASS for record in _records(stream, 0))


def read(stream: bytes, book: Any, sheets: list[Sheet]) -> list[Sheet]:
    """Add to the sheets, and return them with those that hold only a chart."""
    if book.biff_version < 80:  # Excel 95 and earlier lay these records out differently
        return sheets
    by_name = {sheet.name: sheet for sheet in sheets}
    entries = [record.data for record in _records(stream, 0) if record.kind == _BOUND_SHEET]
    names = [_string(entry[7:], entry[6]) for entry in entries]
    all_sheets = [
        by_name.get(name) or Sheet(name, hidden=bool(entry[4] & 3))
        for name, entry in zip(names, entries, strict=True)
    ]
    reader = _Reader(book, all_sheets)
    for index, (sheet, entry) in enumerate(zip(all_sheets, entries, strict=True)):
        records = list(_records(stream, int.from_bytes(entry[:4], "little")))
        if entry[5] == _CHART_SHEET:
            sheet.drawings += reader.chart(iter(records))
        else:
            reader.read_sheet(index, records[1:])
    return all_sheets


def _records(stream: bytes, at: int) -> Iterator[_Record]:
    """Yield the records of one part of the workbook, with those of any charts inside it."""
    depth = 0
    record = None
    while True:
        kind, size = struct.unpack_from("<HH", stream, at)
        data = stream[at + 4 : at + 4 + size]
        at += 4 + size
        if kind == _CONTINUE and record:
            record.continued.append(data)
            continue
        if record:
            yield record
        record = _Record(kind, data, [])
        depth += (kind == _BOF) - (kind == _EOF)
        if depth <= 0:
            return


def _string(data: bytes, length: int) -> str:
    """Decode text whose first byte says whether a character takes one byte or two."""
    if data[:1] and data[0] & 1:
        return data[1 : 1 + 2 * length].decode("utf-16-le", "replace")
    return data[1 : 1 + length].decode("latin-1")


def _object_runs(record: _Record, book: Any) -> list[Run]:
    """Read the text of an object. Its characters come first, and then its changes of font."""
    (length,) = struct.unpack_from("<H", record.data, 10)
    text = ""
    fonts = b""
    for piece in record.continued:
        remaining = length - len(text.encode("utf-16-le")) // 2
        if remaining > 0:
            text += _string(piece, remaining)
        else:
            fonts += piece
    (size,) = struct.unpack_from("<H", record.data, 12)  # a drawing's data may follow them
    changes = list(struct.iter_unpack("<HH4x", fonts[:size]))
    return xls_strings.runs(text, Style(), changes, book)


def _lines(runs: list[Run]) -> list[Paragraph]:
    lines = [Paragraph()]
    for run in runs:
        first, *others = run.text.split("\n")
        lines[-1].runs.append(Run(first, run.style))
        lines += [Paragraph([Run(text, run.style)]) for text in others]
    return lines


def _rewords(rule: bytes) -> bool:
    """Whether a conditional format strikes cells out, makes them white or reformats them."""
    (flags,) = struct.unpack_from("<I", rule, 6)
    if flags & _HAS_NUMBER_FORMAT:
        return True
    if flags & _HAS_FONT and not flags & _HAS_FILL and rule[92] in _WHITES:
        return True
    # One field of the font has its effects, and another those that the rule leaves as they are.
    return bool(flags & _HAS_FONT and rule[80] & _STRUCK and not rule[100] & _STRUCK)


def _object_parts(data: bytes) -> dict[int, bytes]:
    parts: dict[int, bytes] = {}
    at = 0
    while at + 4 <= len(data) and _CHOICES not in parts:  # whose size is not stated
        kind, size = struct.unpack_from("<HH", data, at)
        parts[kind] = data[at + 4 :] if kind == _CHOICES else data[at + 4 : at + 4 + size]
        at += 4 + size
    return parts


@dataclass(frozen=True)
class _Reader:
    book: Any
    sheets: list[Sheet]

    def read_sheet(self, index: int, records: list[_Record]) -> None:
        sheet = self.sheets[index]
        starts = [at for at, record in enumerate(records) if record.kind == _OBJECT]
        for start, end in pairwise([*starts, len(records)]):
            before = records[start - 1]
            drawing = b"".join([before.data, *before.continued])
            self._object(sheet, drawing, records[start:end])
        for record in records:
            if record.kind in _MARGINS and record.data:
                code = _string(record.data[2:], int.from_bytes(record.data[:2], "little"))
                excel.add_margin(sheet, _MARGINS[record.kind], code)
            elif record.kind == _CONDITIONAL_FORMAT and _rewords(record.data):
                sheet.has_conditional_formats = True
            elif record.kind == _CONDITIONAL_AREA:
                top, bottom, left, right = struct.unpack_from("<4H", record.data, 4)
                sheet.recoloured.add(Area(top=top, left=left, bottom=bottom, right=right))
            elif record.kind in _RECOLOURING:
                sheet.recoloured.add(EVERYWHERE)
            elif record.kind == _FILTER_MODE:
                self._show_filtered_rows(index)

    def _show_filtered_rows(self, index: int) -> None:
        for name in self.book.name_map.get("_filterdatabase", []):
            if name.excel_sheet_index == index + 1 and (area := _area(name.raw_formula)):
                self.sheets[index].show_filtered_rows(area)

    def _object(self, sheet: Sheet, drawing: bytes, records: list[_Record]) -> None:
        kind, _, flags = struct.unpack_from("<HHH", records[0].data, 4)
        parts = _object_parts(records[0].data)
        texts = [each for each in records if each.kind == _OBJECT_TEXT]
        runs = [run for each in texts for run in _object_runs(each, self.book)]
        if any(record.kind == _BOF for record in records[1:2]):
            sheet.drawings += self.chart(iter(records))
        elif kind == _PICTURE and _EMBEDDING in parts:
            sheet.drawings.append(writer.not_read("embedded object"))
        elif kind == _PICTURE:
            sheet.has_pictures = True
        elif kind in (_CHECK_BOX, _OPTION):
            state = parts.get(_CHECKED) or parts.get(_OLD_CHECKED, b"")  # as LibreOffice saves it
            is_ticked = state[:1] == b"\1"
            _place(sheet, drawing, rich_text.tick(is_ticked, rich_text.line(runs)))
        elif kind in (_LIST, _DROP_DOWN) and not flags & _IS_FILTER_BUTTON:
            if choice := self._choice(sheet, parts.get(_CHOICES, b"")):
                _place(sheet, drawing, choice)
        elif kind not in (_NOTE, _BUTTON):
            sheet.add_text_box(_lines(runs))

    def _choice(self, sheet: Sheet, data: bytes) -> str:
        size = int.from_bytes(data[:2], "little")
        chosen = int.from_bytes(data[size + 4 : size + 6], "little")
        if not chosen:
            return ""
        choices = self._cells(data[8 : size + 2], sheet)
        return choices.get(chosen - 1) or writer.not_read("choice in a list")

    def chart(self, records: Iterator[_Record]) -> list[str]:
        chart = charts.Chart()
        is_in_series = False
        text = ""
        for kind, data, _ in records:
            if kind == _SERIES:
                chart.series.append(charts.Series())
                is_in_series = True
            elif kind == _TEXT:
                is_in_series = False
                text = ""
            elif kind == _SERIES_TEXT:
                text = _string(data[3:], data[2])
                if is_in_series:
                    chart.series[-1].name = text
            elif kind == _CELL_LINK and is_in_series:
                _fill(chart.series[-1], part=data[0], cells=self._cells(data[8:], None))
            elif kind == _TEXT_LINK and data[0] == 1:
                chart.title = text
            elif kind == _TEXT_LINK and data[0] in (2, 3, 7):
                chart.axis_titles.append(text)
            elif kind == _EOF:
                break
        return charts.write(chart)

    def _cells(self, formula: bytes, sheet: Sheet | None) -> dict[int, str]:
        """Return the texts of the range that a formula names, by default in the given sheet."""
        area = _area(formula)
        if area and _names_sheet(formula):
            link = int.from_bytes(formula[1:3], "little")
            # xlrd keeps its table of the sheets that formulas refer to under a private name.
            book, index, _ = self.book._externsheet_info[link]
            is_local = book == self.book._supbook_locals_inx and index < len(self.sheets)
            sheet = self.sheets[index] if is_local else None
        return sheet.texts(area) if sheet and area else {}


def _fill(series: charts.Series, *, part: int, cells: dict[int, str]) -> None:
    if part == 0:
        series.name = " ".join(cells.values())
    elif part == 1:
        series.values = cells
    elif part == 2:
        series.categories = cells


def _names_sheet(formula: bytes) -> bool:
    return formula[0] & 0x1F in (0x1A, 0x1B)


def _area(formula: bytes) -> Area | None:
    """Decode a formula that is one cell or one range."""
    if not formula:
        return None
    place = formula[3:] if _names_sheet(formula) else formula[1:]
    if formula[0] & 0x1F in (0x05, 0x1B) and len(place) in (8, 9):  # it may be padded by a byte
        top, bottom, left, right = struct.unpack_from("<4H", place)
        return Area(top=top, left=left & 0xFF, bottom=bottom, right=right & 0xFF)
    if formula[0] & 0x1F in (0x04, 0x1A) and len(place) in (4, 5):
        row, column = struct.unpack_from("<2H", place)
        return Area(top=row, left=column & 0xFF, bottom=row, right=column & 0xFF)
    return None


def _place(sheet: Sheet, drawing: bytes, text: str) -> None:
    _, found, anchor = drawing.rpartition(_ANCHOR)
    if found:
        _, left, _, top, _, _, _, bottom, _ = struct.unpack_from("<9H", anchor)
        sheet.controls.append(Control((top + bottom) // 2, left, text))
    else:
        sheet.drawings.append(writer.paragraph(text))

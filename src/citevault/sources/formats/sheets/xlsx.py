"""Read the cells of an XLSX workbook: the values that were last calculated, never the formulas."""

from dataclasses import dataclass, field, replace
from typing import Any
from zipfile import ZipFile

from citevault.sources.formats import archive, cell_ranges, colours, drawingml, rich_text, writer
from citevault.sources.formats.colours import UNKNOWN
from citevault.sources.formats.number_formats import dates
from citevault.sources.formats.rich_text import Style
from citevault.sources.formats.sheets import excel, grid, xlsx_drawings, xlsx_strings, xlsx_tables
from citevault.sources.formats.sheets.grid import Sheet
from citevault.sources.formats.sheets.xlsx_colours import Palette
from citevault.sources.formats.sheets.xlsx_strings import String
from citevault.sources.formats.types import Extraction

_TRUE = ("1", "true")
_MARGINS = [f"{pages}{kind}" for kind in ("Header", "Footer") for pages in ("odd", "even", "first")]


@dataclass(frozen=True)
class _Format:
    code: str = "General"
    style: Style = field(default_factory=Style)
    is_check_box: bool = False


@dataclass(frozen=True)
class _Book:
    members: ZipFile
    strings: list[String]
    formats: list[_Format]
    rewording_looks: set[str]
    """The ids of the conditional formats that strike cells out, hide or reformat them."""
    recolouring_looks: set[str]
    awaits_calculation: bool
    palette: Palette
    striking_table_parts: dict[str, set[str]]


def extract(members: ZipFile) -> Extraction:
    part = archive.main_part(members)
    root = archive.xml(members, part)
    links = archive.relationships(members, part)
    parts = {link.kind: link.target for link in links.values()}
    styles = archive.xml(members, parts["styles"]) if "styles" in parts else None
    theme = None
    if parts.get("theme") in members.namelist():
        theme = archive.xml(members, parts["theme"])
    palette = Palette(theme=theme, styles=styles)
    book = _Book(
        members=members,
        strings=_strings(members, parts.get("sharedStrings"), palette),
        formats=[] if styles is None else _formats(styles, palette),
        rewording_looks=set() if styles is None else _rewording_looks(styles, palette),
        recolouring_looks=set() if styles is None else _recolouring_looks(styles),
        awaits_calculation=_is_set(root.find("{*}calcPr"), "fullCalcOnLoad"),
        palette=palette,
        striking_table_parts={} if styles is None else xlsx_tables.striking_parts(styles),
    )
    from_1904 = _is_set(root.find("{*}workbookPr"), "date1904")
    sheets = {}
    for entry in root.iterfind("{*}sheets/{*}sheet"):
        if link := links.get(archive.link_id(entry)):  # a module of macros has none
            sheet = Sheet(
                name=drawingml.unescape(entry.get("name", "")),
                hidden=entry.get("state", "visible") != "visible",
                from_1904=from_1904,
            )
            _SheetReader(book, sheet).read(link.target)
            sheets[link.target] = sheet
    xlsx_drawings.read(members, sheets, people=parts.get("person"), palette=palette.named)
    return grid.write(list(sheets.values()), title=archive.office_title(members))


def _is_set(element: Any, attribute: str) -> bool:
    return element is not None and element.get(attribute) in _TRUE


def _strings(members: ZipFile, part: str | None, palette: Palette) -> list[String]:
    items = archive.elements(members, part, "si") if part else ()
    return [xlsx_strings.string(item, palette) for item in items]


def _formats(root: Any, palette: Palette) -> list[_Format]:
    codes = excel.BUILT_IN_FORMATS | {
        int(each.get("numFmtId")): each.get("formatCode", "")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    fonts = [
        xlsx_strings.style(font, palette)
        for group in root.iterfind("{*}fonts")
        for font in drawingml.children(group)
    ]
    styles = dict(enumerate(fonts))
    fills = dict(enumerate(map(palette.fill, root.iterfind("{*}fills/{*}fill"))))
    return [
        _Format(
            code=codes.get(int(each.get("numFmtId", 0)), "General"),
            style=replace(
                styles.get(int(each.get("fontId", 0)), Style()),
                background=fills.get(int(each.get("fillId", 0)), UNKNOWN),
            ),
            is_check_box=each.find(".//{*}xfComplement") is not None,
        )
        for group in root.iterfind("{*}cellXfs")
        for each in drawingml.children(group)
    ]


def _rewording_looks(root: Any, palette: Palette) -> set[str]:
    looks = enumerate(root.iterfind("{*}dxfs/{*}dxf"))
    return {str(at) for at, look in looks if _rewords(look, palette)}


def _rewords(look: Any, palette: Palette) -> bool:
    codes = {each.get("formatCode") for each in look.iter("{*}numFmt")}
    fill = look.find(".//{*}bgColor")
    hides = colours.look_alike(
        palette.colour(look.find(".//{*}font/{*}color")),
        colours.WHITE if fill is None else palette.colour(fill),
    )
    return hides or xlsx_strings.strikes(look) or bool(codes - {"General", "@"})


def _recolouring_looks(root: Any) -> set[str]:
    looks = enumerate(root.iterfind("{*}dxfs/{*}dxf"))
    return {str(at) for at, look in looks if _recolours(look)}


def _recolours(look: Any) -> bool:
    """A rule that only adds borders, bold type or icons leaves white text unseen."""
    paths = (".//{*}font/{*}color", ".//{*}fill", "{*}colorScale", "{*}dataBar")
    return any(look.find(path) is not None for path in paths)


class _SheetReader:
    """Reads only the cells that the file holds, whatever size the sheet claims to have."""

    def __init__(self, book: _Book, sheet: Sheet) -> None:
        self.book = book
        self.sheet = sheet
        self.row = -1
        self.zero_results: list[tuple[int, int]] = []
        self.has_other_results = False
        self.has_recolouring_rule = False
        self.striking_tables: list[xlsx_tables.StyledTable] = []

    def read(self, part: str) -> None:
        sheet = self.sheet
        self._read_table_styles(part)
        names = (
            *("row", "col", "mergeCell", "autoFilter", "cfRule", "conditionalFormatting"),
            *("picture", *_MARGINS),
        )
        for element in archive.elements(self.book.members, part, *names):
            match drawingml.name(element):
                case "row":
                    self._row(element)
                case "col" if _is_hidden(element):
                    last = min(int(element.get("max")), excel.MOST_COLUMNS)
                    sheet.hidden_columns.update(range(max(int(element.get("min")) - 1, 0), last))
                case "mergeCell" if area := cell_ranges.area(element.get("ref", "")):
                    sheet.merged.append(area)
                case "cfRule":
                    self._rule(element)
                case "conditionalFormatting":
                    self._end_rules(element)
                case "picture":
                    sheet.recoloured.add(grid.EVERYWHERE)
                case "autoFilter":
                    xlsx_drawings.show_filtered_rows(sheet, element)
                case name if name in _MARGINS:
                    excel.add_margin(sheet, name[-6:], drawingml.unescape(element.text or ""))
        # Some libraries save 0 for every formula, and ask for the workbook to be calculated.
        if self.book.awaits_calculation and not self.has_other_results:
            for row, column in self.zero_results:
                sheet.put_uncalculated(row, column)

    def _rule(self, rule: Any) -> None:
        look = rule.get("dxfId")
        if look in self.book.rewording_looks or _rewords(rule, self.book.palette):
            self.sheet.has_conditional_formats = True
        if look in self.book.recolouring_looks or _recolours(rule):
            self.has_recolouring_rule = True

    def _end_rules(self, rules: Any) -> None:
        references = rules.get("sqref") or rules.findtext("{*}sqref", "")
        for reference in references.split() if self.has_recolouring_rule else ():
            self.sheet.recoloured.add(cell_ranges.area(reference) or grid.EVERYWHERE)
        self.has_recolouring_rule = False

    def _read_table_styles(self, part: str) -> None:
        members = self.book.members
        for kind, target in archive.relationships(members, part).values():
            if kind == "pivotTable":
                self.sheet.recoloured.add(grid.EVERYWHERE)
            elif kind == "table":
                root = archive.xml(members, target)
                if table := xlsx_tables.styled(root, self.book.striking_table_parts):
                    self.sheet.recoloured.add(table.area)
                    if table.striking_parts:
                        self.striking_tables.append(table)

    def _row(self, element: Any) -> None:
        self.row = int(float(element.get("r", self.row + 2))) - 1
        if _is_hidden(element):
            self.sheet.hidden_rows.add(self.row)
        column = -1
        for cell in element.iterchildren("{*}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = cell_ranges.column_index(letters[:3].upper()) if letters else column + 1
            if len(cell):
                self._cell(cell, column)

    def _cell(self, cell: Any, column: int) -> None:
        sheet, row = self.sheet, self.row
        index = int(cell.get("s") or 0)
        look = self.book.formats[index] if index < len(self.book.formats) else _Format()
        if any(table.strikes(row, column) for table in self.striking_tables):
            look = replace(look, style=replace(look.style, struck=True))
        kind = cell.get("t", "n")
        parts = {child.tag.rpartition("}")[2]: child for child in cell.iterchildren("{*}*")}
        value = (parts["v"].text or "") if "v" in parts else ""
        if "f" in parts:
            if value == "0" and kind == "n":
                self.zero_results.append((row, column))
            elif value:
                self.has_other_results = True
            elif "is" not in parts and (kind != "str" or "v" not in parts):  # "" is a result
                sheet.put_uncalculated(row, column)
        if "is" in parts:
            self._text(column, xlsx_strings.string(parts["is"], self.book.palette), look)
        elif not value:
            return
        elif kind == "n":
            sheet.put_number(row, column, float(value), look.code, look.style)
        elif kind == "s":
            self._text(column, self.book.strings[int(value)], look)
        elif kind == "b" and look.is_check_box:
            sheet.put_value(row, column, rich_text.tick(value in _TRUE), look.style)
        elif kind == "b":
            sheet.put_value(row, column, str(value in _TRUE).upper(), look.style)
        elif kind == "d":
            days = dates.days(value, from_1904=sheet.from_1904)
            code = "yyyy-mm-dd" if look.code == "General" else look.code
            sheet.put_number(row, column, days, code, look.style)
        elif kind == "e" and cell.get("vm"):  # the error is only there for older programs
            self._text(column, [(writer.not_read("picture or linked data in a cell"), None)], look)
        else:
            self._text(column, [(drawingml.unescape(value), None)], look)

    def _text(self, column: int, string: String, look: _Format) -> None:
        runs = xlsx_strings.runs(string, look.style)
        self.sheet.put_text(self.row, column, runs, look.code, look.style.bold)


def _is_hidden(row_or_column: Any) -> bool:
    is_grouped = row_or_column.get("outlineLevel", "0") != "0"
    has_no_size = float(row_or_column.get("ht") or row_or_column.get("width") or 1) == 0
    return (row_or_column.get("hidden") in _TRUE or has_no_size) and not is_grouped

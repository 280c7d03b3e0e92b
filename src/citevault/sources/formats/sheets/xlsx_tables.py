"""Read the styles of the tables on an XLSX sheet, which format cells without changing them."""

from dataclasses import dataclass
from typing import Any

from citevault.sources.formats import cell_ranges, table_styles
from citevault.sources.formats.cell_ranges import Area
from citevault.sources.formats.sheets import xlsx_strings

_PARTS = {
    "headerRow": "firstRow",
    "totalRow": "lastRow",
    "firstColumn": "firstCol",
    "lastColumn": "lastCol",
    "firstRowStripe": "band1Horz",
    "secondRowStripe": "band2Horz",
    "firstColumnStripe": "band1Vert",
    "secondColumnStripe": "band2Vert",
    "firstHeaderCell": "nwCell",
    "lastHeaderCell": "neCell",
    "firstTotalCell": "swCell",
    "lastTotalCell": "seCell",
}
_OPTIONS = {
    "headerRowCount": "firstRow",
    "totalsRowCount": "lastRow",
    "showFirstColumn": "firstCol",
    "showLastColumn": "lastCol",
    "showRowStripes": "rowBands",
    "showColumnStripes": "columnBands",
}


@dataclass(frozen=True)
class StyledTable:
    area: Area
    options: set[str]
    striking_parts: set[str]

    def strikes(self, row: int, column: int) -> bool:
        top, left, bottom, right = self.area
        if not (top <= row <= bottom and left <= column <= right):
            return False
        parts = table_styles.parts(
            row=row - top,
            column=column - left,
            height=bottom - top + 1,
            width=right - left + 1,
            options=self.options,
        )
        return not self.striking_parts.isdisjoint(parts)


def striking_parts(styles: Any) -> dict[str, set[str]]:
    """Return the parts that strike text out, for each table style that the workbook defines."""
    looks = enumerate(styles.iterfind("{*}dxfs/{*}dxf"))
    striking = {str(at) for at, look in looks if xlsx_strings.strikes(look)}
    return {
        style.get("name"): {
            _PARTS.get(part.get("type"), part.get("type"))
            for part in style.iterfind("{*}tableStyleElement")
            if part.get("dxfId") in striking
        }
        for style in styles.iterfind("{*}tableStyles/{*}tableStyle")
    }


def styled(table: Any, parts_by_style: dict[str, set[str]]) -> StyledTable | None:
    """Read a table's part of the file. Returns None if the table has no style."""
    area = cell_ranges.area(table.get("ref", ""))
    style = table.find("{*}tableStyleInfo")
    if not area or style is None:
        return None
    settings = {"headerRowCount": "1", **table.attrib, **style.attrib}
    return StyledTable(
        area=area,
        options={option for key, option in _OPTIONS.items() if settings.get(key) in ("1", "true")},
        striking_parts=parts_by_style.get(style.get("name"), set()),
    )

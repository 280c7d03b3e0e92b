"""What Excel's old and new formats have in common."""

import re
from collections.abc import Mapping

from citevault.sources.formats import cell_ranges
from citevault.sources.formats.sheets.grid import PAGE_FIELD, Sheet

MOST_COLUMNS = 16_384
_MARGIN_CODE = re.compile(r'(&"[^"]*"|&K[0-9A-Fa-f+-]{6}|&\d+|&.)')

# The number formats that a file refers to by their id alone. Excel spells out a file's own
# currency, so only libraries use the ids of those, and they mean dollars.
BUILT_IN_FORMATS = {
    **dict.fromkeys([1, 3, 37, 38], "0"),
    **dict.fromkeys([5, 6], "$0"),
    **dict.fromkeys([7, 8], "$0.00"),
    **dict.fromkeys([2, 4, 39, 40], "0.00"),
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    **dict.fromkeys([14, 15, *range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd"),
    16: "d-mmm",
    17: "mmm-yy",
    **dict.fromkeys([18, 20, 32, 34], "h:mm"),
    **dict.fromkeys([19, 21, 33, 35], "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
    41: '0;-0;"-"',
    42: '$0;-$0;"-"',
    43: '0.00;-0.00;"-"',
    44: '$0.00;-$0.00;"-"',
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
}


def texts(reference: str, sheets: Mapping[str, Sheet], default: Sheet) -> dict[int, str]:
    """Return the texts of a range such as `'Q1 sales'!B2:B9`. Sheets are given by their names."""
    name, _, cells = reference.rpartition("!")
    sheet = sheets.get(name.strip("'").replace("''", "'")) if name else default
    found = cell_ranges.area(cells)
    return sheet.texts(found) if sheet and found else {}


def add_margin(sheet: Sheet, label: str, code: str) -> None:
    """Add a header or footer from its code, such as `&LDraft&RPage &P`."""
    parts = [""]
    is_struck = False
    for at, piece in enumerate(_MARGIN_CODE.split(code)):
        if piece in ("&L", "&C", "&R"):
            parts.append("")
            is_struck = False
        elif piece == "&S":
            is_struck = not is_struck
        elif is_struck:
            sheet.left_out = True
            parts[-1] += " "
        elif piece in ("&P", "&N"):
            parts[-1] += PAGE_FIELD
        elif piece == "&&":
            parts[-1] += "&"
        elif at % 2 == 0:  # other codes set the font, or print the date or the sheet's name
            parts[-1] += piece
    sheet.add_margin(label, parts)

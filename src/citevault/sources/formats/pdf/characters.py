"""Find the character that a font draws for a code, where the file states it wrongly."""

import re
import sys
from functools import cache

from citevault.sources.formats import symbols

UNKNOWN = "\ufffd"
_UNKNOWN_SYMBOL = "\ue000"
"""Like any private character, it is a bullet at the start of a line, and else is marked."""
_LINE_END_HYPHENS = (2, 0xAD, 0xFFFE)
_REPLACED = {
    "☑": "☒",
    "ﬀ": "ff",
    "ﬁ": "fi",
    "ﬂ": "fl",
    "ﬃ": "ffi",
    "ﬄ": "ffl",
    "ﬅ": "st",
    "ﬆ": "st",
}
_TEX_SIGNS = {
    "CMEX": {
        start + at: sign
        for start, signs in {
            0x00: "()[]⌊⌋⌈⌉{}⟨⟩|‖",
            0x10: "()()[]⌊⌋⌈⌉{}⟨⟩",
            0x20: "()[]⌊⌋⌈⌉{}⟨⟩",
            0x30: "⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪",
            0x40: "⎝⎠⎜⎟⟨⟩",
            0x50: "∑∏∫⋃⋂⊎⋀⋁∑∏∫⋃⋂⊎⋀⋁",
            0x68: "[]⌊⌋⌈⌉{}√√√√",
        }.items()
        for at, sign in enumerate(signs)
    },
    "CMSY": {0x68: "⟨", 0x69: "⟩"},
}
"""By font and code, the signs of formulas for which TeX states no character."""
_OPEN_SYMBOL = "opensymbol"
_NAME = re.compile(r"(?:[A-Z]{6}\+)?([A-Za-z]+) ?(\d?)")


@cache
def character(code: int) -> str:
    if code in _LINE_END_HYPHENS:
        return "-"
    if code > sys.maxunicode:
        return UNKNOWN
    text = chr(code)
    is_control = code < 0x20 or 0x7F <= code < 0xA0
    if is_control and text not in "\t\r\n":
        return UNKNOWN
    return _REPLACED.get(text, text)


def unstated(code: int, font: str) -> str:
    """Return the character for a bare code. `font` is a name like ABCDEF+CMEX10."""
    found = _NAME.match(font)
    return _TEX_SIGNS.get(found[1] if found else "", {}).get(code, UNKNOWN)


def symbol_font(name: str) -> str:
    """Return the name that `symbols` has for a font like ABCDEF+Wingdings2-Regular, or ""."""
    found = _NAME.match(name)
    family = " ".join(found.groups()).strip().lower() if found else ""
    return family if family == _OPEN_SYMBOL or symbols.is_symbol_font(family) else ""


def symbol(code: int, font: str, *, width: float) -> str:
    """Return what a symbol font draws. `width` is the glyph's, in font sizes."""
    if code in _LINE_END_HYPHENS or not (code <= 0xFF or 0xF020 <= code <= 0xF0FF):
        return character(code)
    if font == _OPEN_SYMBOL:
        font = _replaced_font(chr(code & 0xFF), width)
    if font.startswith("symbol") and chr(code) in "µ×÷¬®©·":  # these were stated rightly
        return chr(code)
    drawn = symbols.decode(chr(code), font)
    return character(ord(drawn)) if len(drawn) == 1 else _UNKNOWN_SYMBOL


def _replaced_font(letter: str, width: float) -> str:
    """LibreOffice draws every symbol font with OpenSymbol, and states the first font's codes.

    Where the fonts share a code, the boxes and bullets are wider than the Greek letters.
    """
    if letter in "§¨Øàèðûüýþ\x9f" or (letter in "JLlmnopqruvx" and width > 0.72):
        return "wingdings"
    if letter in "PQRST£" and width > 0.8:
        return "wingdings 2"
    return "symbol"

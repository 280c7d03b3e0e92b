"""Read a PDF page's characters, with position and style. The caller holds the PDFium lock."""

import ctypes
import math
import re
import sys
import unicodedata
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium

_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx|sfbx", re.IGNORECASE)
_LINE_END_HYPHENS = (2, 0xAD, 0xFFFE)
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_ACCENTS = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", _COMBINING, strict=True))
_LONGEST_LINE = 150


@dataclass(frozen=True, slots=True)
class Style:
    size: float
    bold: bool
    turns: int
    """Quarter turns of the writing direction."""
    baseline: float
    invisible: bool
    """As in the text layer that OCR software lays over a scan."""


@dataclass(slots=True)
class Glyph:
    text: str
    left: float
    right: float
    style: Style
    after_space: bool


def read(text_page: Any) -> list[Glyph]:
    box = pdfium.FS_RECTF()
    glyphs: list[Glyph] = []
    style = None
    extent = None
    spaced = False
    for index in range(pdfium.FPDFText_CountChars(text_page)):
        code = pdfium.FPDFText_GetUnicode(text_page, index)
        text = _character(code)
        if text.isspace() or not code:
            spaced = spaced or text in " \t\xa0"
            continue
        pdfium.FPDFText_GetLooseCharBox(text_page, index, box)
        # Asking for the style is slow, and within a word it only changes along with the height.
        if style is None or spaced or extent != (box.top, box.bottom):
            style = _style(text_page, index)
            extent = (box.top, box.bottom)
        left, right = _along(box, style.turns)
        glyphs.append(Glyph(text=text, left=left, right=right, style=style, after_space=spaced))
        spaced = False
    for at, glyph in enumerate(glyphs):
        if glyph.text in _ACCENTS:
            _place_accent(glyphs, at)
    return [glyph for glyph in glyphs if glyph.text]


def _character(code: int) -> str:
    if code in _LINE_END_HYPHENS:
        return "-"
    return chr(code) if code <= sys.maxunicode else "\ufffd"


def _place_accent(glyphs: list[Glyph], at: int) -> None:
    """Join an accent to its letter. TeX draws it separately, sometimes several words later."""
    accent = glyphs[at]
    middle = (accent.left + accent.right) / 2
    following = glyphs[at + 1 : at + 2]
    for letter in [*following, *reversed(glyphs[max(0, at - _LONGEST_LINE) : at])]:
        level = abs(letter.style.baseline - accent.style.baseline) < letter.style.size / 2
        if level and letter.left < middle < letter.right and letter.text.isalpha():
            marked = letter.text.replace("ı", "i") + _ACCENTS[accent.text]
            letter.text = unicodedata.normalize("NFC", marked)
            accent.text = ""
            for glyph in following:  # PDFium took the leap for a space; a real one shows as a gap
                glyph.after_space = glyph.left - glyphs[at - 1].right > glyph.style.size / 7
            return


def _style(text_page: Any, index: int) -> Style:
    matrix = pdfium.FS_MATRIX()
    name = ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
    size = abs(pdfium.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.c, matrix.d)
    turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
    mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(text_page, index))
    baseline_by_turns = (-y.value, x.value, y.value, -x.value)
    return Style(
        size=max(size, 1),
        bold=bool(_BOLD_NAME.search(name.value)),
        turns=turns,
        baseline=round(baseline_by_turns[turns], 1),
        invisible=mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE,
    )


def _along(box: Any, turns: int) -> tuple[float, float]:
    """Return where a character starts and ends in the direction of writing."""
    low, high = (box.bottom, box.top) if turns % 2 else (box.left, box.right)
    return (low, high) if turns < 2 else (-high, -low)

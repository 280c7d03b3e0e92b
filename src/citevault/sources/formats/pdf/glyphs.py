"""Read a page's characters, with their position and style."""

import ctypes
import math
import re
import unicodedata
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from citevault.sources.formats.pdf import calls, characters, drawings
from citevault.sources.formats.pdf.boxes import Box
from citevault.sources.formats.pdf.drawings import Colour, Drawings

_BOLD_NAME = re.compile(r"bold|black|heavy|demi|-medi\b|cmbx|sfbx", re.IGNORECASE)
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_ACCENTS = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", _COMBINING, strict=True))
_LONGEST_LINE = 150
_DIGITS = frozenset("0123456789")
_WIDEST_SMALL_FIGURE = 0.44
"""In font sizes."""
_MOST_SKEW = 0.1
"""In quarter turns. The text layer of a crooked scan slopes less than this."""
_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)


class Font(NamedTuple):
    name: str
    bold: bool
    symbols: str
    """Its name as a symbol font, or ""."""


class Style(NamedTuple):
    size: float
    font: Font
    turns: int
    """Quarter turns of the writing direction. Positions are as seen from that direction."""
    baseline: float
    slanted: bool = False
    colour: Colour = (0, 0, 0, 255)
    invisible: bool = False
    """As in the text layer that OCR software lays over a scan."""
    clipped: bool = False
    role: str = ""
    """One of "Header", "Footer", "Watermark" and `drawings.LAYER`, if the file says so."""


@dataclass(slots=True)
class Glyph:
    text: str
    left: float
    right: float
    style: Style
    after_space: bool
    index: int
    """Its number on PDFium's text page."""
    handle: int
    """That of the text object which draws it."""
    state: str = ""
    """Either "struck" or "hidden" if it is not current text."""
    is_set_apart: bool = False
    """It starts a text object, and the space before it is only a gap, with no character."""

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def read(text_page: Any, drawn: Drawings) -> list[Glyph]:
    page = calls.pointer(calls.address(text_page.raw))
    styles = _Styles(page, drawn)
    box = calls.Numbers(ctypes.c_float, 4)
    box_pointer = box.pointers[0]
    glyphs: list[Glyph] = []
    style = None
    last_handle = object_start = 0
    last_top = last_bottom = 0.0
    spaced = False
    # This loop runs for every character, so what it needs is looked up before it.
    read_box, box_values, read_object = calls.char_box, box.values, calls.char_object
    is_plain = True
    codes = list(map(calls.char_code, repeat(page), range(text_page.count_chars())))
    for index, text in enumerate(map(characters.character, codes)):
        if text.isspace():
            spaced = spaced or text in " \t\xa0"
            continue
        read_box(page, index, box_pointer)
        left, top, right, bottom = box_values()
        handle = read_object(page, index)
        is_new = top != last_top or bottom != last_bottom
        is_set_apart = False
        if handle != last_handle:
            if not handle:
                continue
            # Asking for the style is slow, and some programs make an object of every letter.
            is_new = is_new or index - object_start > 2 or styles.paint_differs(handle)
            last_handle, object_start = handle, index
            is_set_apart = spaced and calls.char_is_generated(page, index - 1) == 1
        if is_new or style is None:
            style = styles.read(index, handle)
            last_top, last_bottom = top, bottom
            is_plain = not (style.turns or style.font.symbols)
        if is_plain and text not in _DIGITS:
            glyphs.append(Glyph(text, left, right, style, spaced, index, handle, "", is_set_apart))
            spaced = False
            continue
        if style.turns:
            left, right = ((bottom, top), (-right, -left), (-top, -bottom))[style.turns - 1]
            # PDFium misses the spaces in turned text whose letters are separate objects.
            if glyphs and glyphs[-1].style == style:
                spaced = spaced or left - glyphs[-1].right > style.size / 5
        if style.font.symbols:
            width = (right - left) / style.size
            text = characters.symbol(codes[index], style.font.symbols, width=width)
        glyph = Glyph(text, left, right, style, spaced, index, handle, "", is_set_apart)
        if text in _DIGITS and right - left < _WIDEST_SMALL_FIGURE * style.size:
            glyph.style = styles.of_figure(index, style)
        glyphs.append(glyph)
        spaced = False
    _forget_arbitrary_codes(page, glyphs, codes)
    return _with_accents(glyphs)


def _forget_arbitrary_codes(page: Any, glyphs: list[Glyph], codes: list[int]) -> None:
    """PDFium gives the bare code of a glyph that has no stated character, and it may be anything.

    It is ASCII in a font that has its space at 32, and in TeX's bitmap fonts, which have no name.
    """
    is_bare = list(map(calls.char_is_unmapped, repeat(page), range(len(codes))))
    if not any(is_bare):
        return
    bare = [glyph for glyph in glyphs if is_bare[glyph.index] or not codes[glyph.index]]
    ascii_fonts = {
        glyph.style.font
        for glyph in bare
        if glyph.index and codes[glyph.index - 1] == ord(" ") and is_bare[glyph.index - 1]
    }
    for glyph in bare:
        font = glyph.style.font
        if font.name and not font.symbols and font not in ascii_fonts:
            glyph.text = characters.unstated(codes[glyph.index], font.name)


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    if _ACCENTS.keys().isdisjoint([glyph.text for glyph in glyphs]):
        return glyphs
    for at, glyph in enumerate(glyphs):
        if glyph.text in _ACCENTS:
            _place_accent(glyphs, at)
    return [glyph for glyph in glyphs if glyph.text]


def _place_accent(glyphs: list[Glyph], at: int) -> None:
    """Join an accent to its letter. TeX draws it separately, sometimes several words later."""
    accent = glyphs[at]
    following = glyphs[at + 1 : at + 2]
    for letter in [*following, *reversed(glyphs[max(0, at - _LONGEST_LINE) : at])]:
        level = abs(letter.style.baseline - accent.style.baseline) < letter.style.size / 2
        if level and letter.left < accent.middle < letter.right and letter.text.isalpha():
            marked = letter.text.replace("ı", "i") + _ACCENTS[accent.text]
            letter.text = unicodedata.normalize("NFC", marked)
            accent.text = ""
            for glyph in following:  # PDFium took the leap for a space; a real one shows as a gap
                glyph.after_space = glyph.left - glyphs[at - 1].right > glyph.style.size / 7
            return


def _furniture(baseline: float, page: Box) -> str:
    depth = (baseline - page.top) / max(page.height, 1)
    if depth < 0.25:
        return "Header"
    return "Footer" if depth > 0.75 else "Watermark"


class _Styles:
    def __init__(self, text_page: Any, drawn: Drawings) -> None:
        self._page = text_page
        self._drawn = drawn
        self._fonts: dict[int, Font] = {}
        self._matrix = calls.Numbers(ctypes.c_float, 6)
        self._origin = calls.Numbers(ctypes.c_double, 2)
        self._ink = calls.Numbers(ctypes.c_double, 4)
        self._colour = calls.Numbers(ctypes.c_uint, 4)
        self._last_paint: tuple[int, int, Colour] | None = None

    def paint_differs(self, handle: int) -> bool:
        """Whether the object has another font or colour than the style that was read last."""
        return self._paint(handle) != self._last_paint

    def read(self, index: int, handle: int) -> Style:
        font, mode, colour = self._last_paint = self._paint(handle)
        calls.char_matrix(self._page, index, self._matrix.pointers[0])
        calls.char_origin(self._page, index, *self._origin.pointers)
        a, b, c, d = self._matrix.values()[:4]
        x, y = self._origin.values()
        angle = math.atan2(b, a) / (math.pi / 2)
        turns = round(angle) % 4
        baseline = round((-y, x, y, -x)[turns], 1)
        slanted = abs(angle - round(angle)) > _MOST_SKEW
        role = self._drawn.grouped.get(handle) or drawings.role(handle)
        if role == drawings.FURNITURE:
            role = "Watermark" if slanted else _furniture(baseline, self._drawn.page.turned(turns))
        return Style(
            size=max(abs(calls.char_size(self._page, index)) * math.hypot(c, d), 1),
            font=self._fonts.get(font) or self._read_font(font),
            turns=turns,
            baseline=baseline,
            slanted=slanted,
            colour=colour,
            invisible=mode in _UNPAINTED or colour[3] == 0,
            clipped=drawings.is_clipped_away(handle),
            role=role,
        )

    def of_figure(self, index: int, style: Style) -> Style:
        """A font may have raised and lowered figures of its own, which only their ink shows."""
        if style.turns or style.slanted or style.invisible:
            return style
        calls.char_ink(self._page, index, *self._ink.pointers)
        bottom, top = ((y + style.baseline) / style.size for y in self._ink.values()[2:])
        is_raised = 0.2 < bottom < 0.6
        is_lowered = bottom < -0.05 and top < 0.38
        if not (0.25 < top - bottom < 0.55 and (is_raised or is_lowered)):
            return style
        shift = -0.35 if is_raised else 0.15
        baseline = round(style.baseline + shift * style.size, 1)
        return style._replace(size=0.65 * style.size, baseline=baseline)

    def _paint(self, handle: int) -> tuple[int, int, Colour]:
        colour = self._colour.read(calls.fill_colour, handle)
        return calls.font(handle), calls.render_mode(handle), colour

    def _read_font(self, handle: int) -> Font:
        buffer = ctypes.create_string_buffer(128)
        pdfium.FPDFFont_GetBaseFontName(ctypes.cast(handle, pdfium.FPDF_FONT), buffer, len(buffer))
        name = buffer.value.decode("latin-1")
        font = Font(name, bold=bool(_BOLD_NAME.search(name)), symbols=characters.symbol_font(name))
        self._fonts[handle] = font
        return font

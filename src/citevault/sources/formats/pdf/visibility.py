"""Find the text that nobody sees: invisible, in its background's colour, covered or off the page.

Positions and colours only raise a doubt. The page is then drawn with and without the doubtful
text, and a glyph is hidden if that makes no difference.
"""

import math
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from citevault.sources.formats import writer
from citevault.sources.formats.pdf import boxes, calls
from citevault.sources.formats.pdf.boxes import Box
from citevault.sources.formats.pdf.drawings import LAYER, WHITE, Drawings, Shape, are_alike
from citevault.sources.formats.pdf.glyphs import Glyph
from citevault.sources.formats.pdf.lines import Line, Lines

# In points.
_SMALLEST_SEEN = 1.5
_THINNEST_COVER = 2

_FAINTEST_SEEN = 12
"""Of the 255 steps of a colour."""
_DARK = 80
_MOST_PIXELS = 3000
_FEWEST_LETTER_SEGMENTS = 8


def mark_hidden(page: Any, text_page: Any, lines: Lines, drawn: Drawings) -> None:
    """Set the state of hidden glyphs. Where they were blacked out, one becomes a marker."""
    transcript = _transcript(lines, drawn)
    fills = [
        path
        for path in drawn.paths
        if path.fill and path.fill[3] and min(path.box.width, path.box.height) > _THINNEST_COVER
    ]
    doubtful = {glyph.index: glyph for glyph in _camouflaged(lines, fills)}
    for line in lines.all:
        doubtful |= {glyph.index: glyph for glyph in _doubtful(line, drawn)}
    # The text layer of a scan is never seen itself, so it counts unless its words are covered.
    doubtful = {index: glyph for index, glyph in doubtful.items() if index not in transcript}
    for shape in fills:
        doubtful |= {glyph.index: glyph for glyph in _beneath(shape, lines, drawn)}
    for shape in [*drawn.pictures, *drawn.shadings]:
        beneath = _beneath(shape, lines, drawn)
        doubtful |= {glyph.index: glyph for glyph in beneath if glyph.index not in transcript}
    places = {index: boxes.from_pdf(*text_page.get_charbox(index)) for index in doubtful}
    on_page = [box for box in places.values() if box.overlaps(drawn.page)]
    if on_page:
        view = _View(page, drawn.page, on_page, {glyph.handle for glyph in doubtful.values()})
    unseen = set()
    for index, glyph in doubtful.items():
        box = places[index]
        if not box.overlaps(drawn.page) or _is_speck(glyph, box):
            glyph.state = "hidden"
        elif not (view.has_ink(box) if index in transcript else view.differs(box)):
            unseen.add(index)
    # The tail of a letter may stick out from under the box that covers its word.
    tails = {
        near
        for index in unseen
        for near in (index - 1, index + 1)
        if near in doubtful and doubtful[near].handle == doubtful[index].handle
    }
    blacked_out = {index for index in unseen if view.is_dark(places[index])}
    last_blacked_out = -math.inf
    for index in sorted(unseen | tails):
        glyph = doubtful[index]
        glyph.state = "hidden"
        if index in blacked_out:
            if index - last_blacked_out > 3:  # further than across a space or a line's end
                glyph.text, glyph.state = f" {writer.not_read('blacked-out text')}", ""
            last_blacked_out = index


def is_whole_page(pictures: list[Shape], page: Box) -> bool:
    covered = sum(picture.box.width * picture.box.height for picture in pictures)
    return covered > 0.8 * page.width * page.height


def _is_speck(glyph: Glyph, box: Box) -> bool:
    # The stated size of a bitmap font can be anything, and such a font has no name.
    return glyph.style.size < _SMALLEST_SEEN and bool(glyph.style.font.name) and box.height < 2


def _transcript(lines: Lines, drawn: Drawings) -> set[int]:
    """Return the indexes of glyphs that spell out a scan, or letters drawn as outlines."""
    found: set[int] = set()
    is_scan = is_whole_page(drawn.pictures, drawn.page)
    if is_scan:
        for picture in drawn.pictures:
            if picture.order < drawn.annotations_from:
                found.update(glyph.index for glyph in _beneath(picture, lines, drawn))
    if any(line.style.invisible for line in lines.all):
        outlines = [path for path in drawn.paths if path.segments >= _FEWEST_LETTER_SEGMENTS]
        for shapes, reach in ((drawn.pictures, 0), (outlines, 12)):
            for shape in shapes:
                for line, box in lines.crossing(shape.box):
                    if line.style.invisible:
                        near = line.between(box.left - reach, box.right + reach)
                        found.update(glyph.index for glyph in near)
    return found


def _doubtful(line: Line, drawn: Drawings) -> list[Glyph]:
    """Return the glyphs that may be unseen whatever else is on the page."""
    style = line.style
    is_faint = style.invisible or style.colour[3] < 30 or are_alike(style.colour, WHITE)
    if is_faint or style.clipped or style.role == LAYER or style.size < _SMALLEST_SEEN:
        return line.glyphs
    if not all(drawn.page.holds(*line.place(line.glyphs[end])) for end in (0, -1)):
        return [glyph for glyph in line.glyphs if not drawn.page.holds(*line.place(glyph))]
    # A group, such as a figure, may be cropped or switched off as a whole. PDFium does not tell.
    if 0 < len(drawn.grouped) < len(drawn.order):
        return [glyph for glyph in line.glyphs if glyph.handle in drawn.grouped]
    return []


def _camouflaged(lines: Lines, fills: list[Shape]) -> Iterator[Glyph]:
    for shape in fills:
        if shape.fill:
            for line, box in lines.crossing(shape.box):
                if box.height > line.style.size / 2 and are_alike(line.style.colour, shape.fill):
                    yield from line.between(box.left, box.right)


def _beneath(shape: Shape, lines: Lines, drawn: Drawings) -> Iterator[Glyph]:
    for line, box in lines.crossing(shape.box):
        if box.height > line.style.size / 2:
            for glyph in line.between(box.left, box.right):
                if drawn.order.get(glyph.handle, 0) < shape.order:
                    yield glyph


class _View:
    """The part of a page that holds some boxes, drawn with and without some text objects."""

    def __init__(self, page: Any, whole: Box, wanted: list[Box], handles: set[int]) -> None:
        self._area = Box(
            left=max(whole.left, min(box.left for box in wanted) - 2),
            top=max(whole.top, min(box.top for box in wanted) - 2),
            right=min(whole.right, max(box.right for box in wanted) + 2),
            bottom=min(whole.bottom, max(box.bottom for box in wanted) + 2),
        )
        self._scale = min(3, _MOST_PIXELS / max(self._area.width, self._area.height))
        self._with_text = self._draw(page, whole)
        for handle in handles:
            pdfium.FPDFPageObj_SetIsActive(calls.typed(handle), False)
        self._without_text = self._draw(page, whole)
        for handle in handles:
            pdfium.FPDFPageObj_SetIsActive(calls.typed(handle), True)

    def differs(self, box: Box) -> bool:
        change = self._cut(self._with_text, box) - self._cut(self._without_text, box)
        return bool(np.abs(change).max() >= _FAINTEST_SEEN)

    def has_ink(self, box: Box) -> bool:
        return bool(np.ptp(self._cut(self._with_text, box), axis=(0, 1)).max() >= _FAINTEST_SEEN)

    def is_dark(self, box: Box) -> bool:
        return bool(self._cut(self._with_text, box).max() < _DARK)

    def _cut(self, pixels: Any, box: Box) -> Any:
        rows = self._span(box.top - self._area.top, box.height, pixels.shape[0])
        columns = self._span(box.left - self._area.left, box.width, pixels.shape[1])
        return pixels[rows, columns, :3].astype(int)

    def _span(self, start: float, length: float, limit: int) -> slice:
        first = min(max(round(start * self._scale), 0), limit - 1)
        return slice(first, max(round((start + length) * self._scale), first + 1))

    def _draw(self, page: Any, whole: Box) -> Any:
        area, scale = self._area, self._scale
        width, height = math.ceil(area.width * scale), math.ceil(area.height * scale)
        with closing(
            pypdfium2.PdfBitmap.new_native(width, height, pdfium.FPDFBitmap_BGRx)
        ) as image:
            image.fill_rect(WHITE, 0, 0, width, height)
            pdfium.FPDF_RenderPageBitmap(
                image,
                page,
                round((whole.left - area.left) * scale),
                round((whole.top - area.top) * scale),
                round(whole.width * scale),
                round(whole.height * scale),
                -pdfium.FPDFPage_GetRotation(page) % 4,  # positions ignore the page's rotation
                0,
            )
            return image.to_numpy().copy()

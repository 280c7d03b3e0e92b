"""Cover the parts of a printed page that were never read, and so never checked for credentials."""

import ctypes
from collections.abc import Iterable, Sequence
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image, ImageDraw, ImageStat

Rectangle = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""

# Both black and white letters can be read on it.
GREY = (190, 190, 190)
# More than PDFium itself follows.
_DEEPEST_GROUP = 100
# In pixels. OCR's boxes can cut off the tails of letters.
_MARGIN = 4


def replace_pictures(page: Any) -> bool:
    """Turn each picture of a PDF page grey, and return whether there was any. Only memory changes.

    Replacing one, unlike removing it, keeps hidden what lies under it.
    """
    while pdfium.FPDFPage_RemoveAnnot(page, 0):  # those that were read are in the page by now
        pass
    grey = pypdfium2.PdfBitmap.from_pil(Image.new("RGB", (1, 1), GREY))
    has_pictures = False
    for part in page.get_objects(max_depth=_DEEPEST_GROUP):
        if part.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            part.set_bitmap(grey)
            has_pictures = True
        elif part.type == pdfium.FPDF_PAGEOBJ_PATH:
            _fill_plainly(part)
    return has_pictures


def _fill_plainly(path: Any) -> None:
    """A shape can be filled with a picture. Setting its colour again takes that away."""
    colour = [ctypes.c_uint() for _ in range(4)]
    if pdfium.FPDFPageObj_GetFillColor(path, *colour):
        pdfium.FPDFPageObj_SetFillColor(path, *colour)


def cover_shapes(page: Image.Image, shapes: Sequence[Rectangle], text: Iterable[Rectangle]) -> bool:
    """Paint over the shapes that are no background to text. Returns whether there were any."""
    centres = Image.new("1", page.size)
    ImageDraw.Draw(centres).point(
        [((left + right) / 2, (top + bottom) / 2) for left, top, right, bottom in text], fill=1
    )
    alone = [shape for shape in shapes if not centres.crop(_within(page, shape)).getbbox()]
    pen = ImageDraw.Draw(page)
    for shape in alone:
        pen.rectangle(shape, fill=GREY)
    return bool(alone)


def is_blank(page: Image.Image, area: Rectangle) -> bool:
    return page.crop(_within(page, area)).getcolors(maxcolors=1) is not None


def only(scan: Image.Image, outlines: Iterable[Sequence[tuple[float, float]]]) -> Image.Image:
    """Copy these parts of a scan, each given by its corners, onto blank paper of its colour."""
    shown = Image.new("1", scan.size)
    pen = ImageDraw.Draw(shown)
    for corners in outlines:
        pen.polygon(corners, fill=1)
        pen.line([*corners, corners[0]], fill=1, width=2 * _MARGIN)
    paper = Image.new("RGB", scan.size, tuple(ImageStat.Stat(scan).median))
    return Image.composite(scan, paper, shown)


def _within(page: Image.Image, area: Rectangle) -> Rectangle:
    left, right = (min(max(x, 0), page.width) for x in (area[0], area[2]))
    top, bottom = (min(max(y, 0), page.height) for y in (area[1], area[3]))
    return left, top, right, bottom

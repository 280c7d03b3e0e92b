"""Draw one page of a PDF or a scan, and say where each of its letters is."""

import io
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import compress, islice
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
from PIL.Image import Image

from citevault.errors import UnreadableFile
from citevault.evidence.blocks import Span
from citevault.evidence.letters import letters_of
from citevault.sources.formats import image, ocr, page_covering, pdf
from citevault.sources.formats.ocr import engine
from citevault.sources.formats.pdf import drawings
from citevault.sources.formats.pdf import page as pdf_page

_JPEG_QUALITY = 80
_RECTANGLE_SEGMENTS = 5
# In a line that OCR is less sure of, a credential may have been misread as something harmless.
_SURELY_READ = 0.8


class Area(NamedTuple):
    """In pixels from the picture's top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def corners(self) -> list[tuple[float, float]]:
        left, top, right, bottom = self
        return [(left, top), (right, top), (right, bottom), (left, bottom)]


Character = tuple[str, Area]


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    width: int
    height: int
    text: str
    """All that could be read on it, with the headers and struck words that extraction drops."""
    letters: str
    areas: list[Area]
    """One for each of the letters."""
    is_covered: bool
    """Whether parts that were not read are left out of it."""

    def areas_of(self, spans: Iterable[Span]) -> list[Area]:
        """Cover these stretches of its letters, with one area for each printed line."""
        covered: list[Area] = []
        for start, end in spans:
            line = self.areas[start]
            for area in self.areas[start + 1 : end]:
                if _continues(line, area):
                    line = _around([line, area])
                else:
                    covered.append(line)
                    line = area
            covered.append(line)
        return covered


def of_pdf(data: bytes, number: int, *, cover_unread: bool) -> Picture:
    """Draw a page, counted from one."""
    try:
        with pdf.opened(data) as document:
            # Reading also merges the annotations and the fields' values into the page.
            is_scan = pdf_page.read(document, number - 1).needs_ocr
            with closing(document[number - 1]) as page, closing(pdf.draw(page)) as bitmap:
                drawn = bitmap.to_pil().convert("RGB")
                characters = list(_text_layer(page, bitmap))
                if cover_unread and not is_scan:
                    if covered := _covered(page, drawn, characters):
                        return covered
                    is_scan = True
    except pypdfium2.PdfiumError as error:
        raise UnreadableFile("The page is damaged.") from error
    if is_scan:
        text_layer = "".join(text for text, _ in characters)
        return _of_scan(drawn, text_layer=text_layer, cover_unread=cover_unread)
    return _picture(drawn, characters, is_covered=False)


def of_image(data: bytes, number: int, *, cover_unread: bool) -> Picture:
    """Draw a picture, or one page of a TIFF file."""
    frame = next(islice(image.frames(data), number - 1, None), None)
    if frame is None:
        raise UnreadableFile("There is no such page.")
    frame.thumbnail((ocr.LONGEST_SIDE, ocr.LONGEST_SIDE))
    return _of_scan(frame, text_layer="", cover_unread=cover_unread)


def _covered(page: Any, whole: Image, characters: list[Character]) -> Picture | None:
    """Draw a page without its pictures. None if its words go with them, and OCR must find them."""
    recognised = [area for _, area in compress(characters, _are_invisible(page))]
    if len(recognised) > len(characters) / 2:  # a scanner has laid what it read over the scan
        drawn = page_covering.only(whole, [area.corners for area in recognised])
        return _picture(drawn, characters, is_covered=True)

    letters = [area for text, area in characters if text.isalnum()]
    has_pictures = page_covering.replace_pictures(page)
    with closing(pdf.draw(page)) as bitmap:
        drawn = bitmap.to_pil().convert("RGB")
        outlines = list(_outlines(page, bitmap))
    has_outlines = page_covering.cover_shapes(drawn, outlines, letters)
    if has_pictures:
        unseen = sum(page_covering.is_blank(drawn, area) for area in letters)
        if unseen > len(letters) / 2:
            return None
    return _picture(drawn, characters, is_covered=has_pictures or has_outlines)


def _are_invisible(page: Any) -> list[bool]:
    """Say of each character of the text layer whether it is set to leave no ink."""
    with closing(page.get_textpage()) as text_page:
        return [
            pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(text_page, index))
            == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
            for index in range(text_page.count_chars())
        ]


def _outlines(page: Any, bitmap: Any) -> Iterator[Area]:
    """Yield the filled shapes that are intricate enough to be letters, which no font drew."""
    to_pixels = bitmap.get_posconv(page).to_bitmap
    own_objects = pdfium.FPDFPage_CountObjects(page)
    for path in drawings.read(page, own_objects=own_objects).paths:
        if path.fill and path.segments > _RECTANGLE_SEGMENTS:
            box = path.box  # which counts downwards, unlike PDF
            corners = [to_pixels(box.left, -box.top), to_pixels(box.right, -box.bottom)]
            yield _around([Area(x, y, x, y) for x, y in corners])


def _text_layer(page: Any, bitmap: Any) -> Iterator[Character]:
    to_pixels = bitmap.get_posconv(page).to_bitmap  # which heeds the page's rotation and cropping
    with closing(page.get_textpage()) as text_page:
        for index in range(text_page.count_chars()):
            left, bottom, right, top = text_page.get_charbox(index, loose=True)
            corners = [to_pixels(left, top), to_pixels(right, bottom)]
            code = pdfium.FPDFText_GetUnicode(text_page, index)
            yield chr(min(code, 0x10FFFF)), _around([Area(x, y, x, y) for x, y in corners])


def _of_scan(scan: Image, *, text_layer: str, cover_unread: bool) -> Picture:
    if not ocr.available():
        raise UnreadableFile("Without OCR, a scan cannot be checked for credentials.")
    upright, found = engine.upright(scan)
    characters: list[Character] = []
    for text, corners in zip(found.texts, found.boxes, strict=True):
        line = _around([Area(x, y, x, y) for x, y in corners.tolist()])
        # OCR places whole lines, so their characters are taken to be equally wide.
        step = (line.right - line.left) / max(len(text), 1)
        for at, character in enumerate(text):
            left = line.left + at * step
            characters.append((character, line._replace(left=left, right=left + step)))
        characters.append(("\n", line))
    if cover_unread:
        scored = zip(found.boxes, found.scores, strict=True)
        legible = [corners.tolist() for corners, score in scored if score >= _SURELY_READ]
        upright = page_covering.only(upright, legible)
    return _picture(upright, characters, more_text=text_layer, is_covered=cover_unread)


def _picture(
    drawn: Image, characters: list[Character], *, is_covered: bool, more_text: str = ""
) -> Picture:
    jpeg = io.BytesIO()
    drawn.save(jpeg, "JPEG", quality=_JPEG_QUALITY)
    letters = list(_letters(characters))
    return Picture(
        jpeg=jpeg.getvalue(),
        width=drawn.width,
        height=drawn.height,
        text="".join(text for text, _ in characters) + more_text,
        letters="".join(letter for letter, _ in letters),
        areas=[area for _, area in letters],
        is_covered=is_covered,
    )


def _letters(characters: list[Character]) -> Iterator[Character]:
    """Yield the letters. Each takes in a sign next to it, so that a mark covers all of "85%"."""
    for at, (text, area) in enumerate(characters):
        for other, beside in characters[max(at - 1, 0) : at + 2]:
            if not (other.isalnum() or other.isspace()) and _continues(area, beside):
                area = _around([area, beside])
        for letter in letters_of(text):
            yield letter, area


def _continues(line: Area, area: Area) -> bool:
    """Whether a letter is on this line, which may run across or down a turned page."""
    letter_size = max(_sides(area))
    return min(_sides(_around([line, area]))) <= 1.5 * max(letter_size, min(_sides(line)))


def _sides(area: Area) -> tuple[float, float]:
    return area.right - area.left, area.bottom - area.top


def _around(areas: list[Area]) -> Area:
    return Area(
        left=min(area.left for area in areas),
        top=min(area.top for area in areas),
        right=max(area.right for area in areas),
        bottom=max(area.bottom for area in areas),
    )

"""Extract PDF files: from the text layer, or by OCR for pages that are only pictures.

`page.read` reads one page, and lists its stages. The other modules here are called by it, under
the lock below.
"""

import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from citevault.errors import UnreadableFile
from citevault.sources.formats import ocr, writer
from citevault.sources.formats.layout import pages
from citevault.sources.formats.layout.runs import Aside, Page, Run
from citevault.sources.formats.pdf import characters, page
from citevault.sources.formats.types import Document, Extraction

_RESAVE = "Check that it opens in a PDF viewer, and save or print it to a new file."
_ORIGIN_KEYS = ("Creator", "Producer", "Title")
_SPREADSHEET = re.compile(r"^(?:Calc|Numbers) |\bExcel\b|Google Sheets|\.(?:xlsx?|ods)\b")
"""The program that made the file, or the name of the file that was printed."""

_lock = threading.Lock()
"""PDFium is not thread-safe, even across documents. All its objects are closed under the lock."""


def extract(document: Document) -> Extraction:
    found: list[Page] = []
    warnings: list[str] = []
    scanned: list[int] = []
    illegible: list[int] = []
    damaged: list[int] = []
    with opened(document.data) as pdf:
        title = writer.stated_title(_stated(pdf, "Title"))
        is_sheet = bool(_SPREADSHEET.search(" ".join(_stated(pdf, key) for key in _ORIGIN_KEYS)))
        for number in range(1, len(pdf) + 1):
            try:
                reading = _read(pdf, number - 1, is_sheet=is_sheet)
            except pypdfium2.PdfiumError:
                found.append(_marked(Page(), "damaged page"))
                damaged.append(number)
                continue
            warnings += reading.warnings
            found.append(_marked(reading.page, "page") if reading.needs_ocr else reading.page)
            if reading.needs_ocr:
                (illegible if ocr.available() else scanned).append(number)
        if found:
            found[-1] = _marked(found[-1], *_unread_parts(pdf))
    has_text = any(_letters(each.runs) for each in found)
    if scanned and not has_text:
        raise UnreadableFile("It is a scan with no text layer.", ocr.REMEDY)
    if damaged and not has_text:
        raise UnreadableFile("Its pages are damaged.", _RESAVE)
    if scanned:
        warnings.append(f"Scanned text on {_page_ranges(scanned)} was left out. {ocr.REMEDY}")
    if illegible:
        warnings.append(f"OCR found no text on {_page_ranges(illegible)}.")
    if damaged:
        warnings.append(f"Damage kept {_page_ranges(damaged)} from being read. {_RESAVE}")
    written = pages.write(found)
    return writer.assemble(
        ((f"p. {number}", blocks) for number, blocks in enumerate(written.pages, 1)),
        title=title or written.title,
        warnings=warnings,
    )


@contextmanager
def opened(data: bytes) -> Iterator[Any]:
    """Open a file with its form, and hold the lock until it is closed."""
    with _lock, closing(_open(data)) as pdf:
        _load_form(pdf)
        yield pdf


def draw(page: Any) -> Any:
    """Return a page's bitmap, at the size that OCR reads."""
    return page.render(scale=_scale(page))


def _scale(page: Any) -> float:
    return float(min(ocr.LONGEST_SIDE / max(*page.get_size(), 1), 4))


def _open(data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise UnreadableFile(
                "It is encrypted with a password or a certificate.",
                "Save a copy without the protection and add that.",
            ) from error
        raise UnreadableFile("It is damaged or is no PDF file.", _RESAVE) from error


def _stated(pdf: Any, key: str) -> str:
    try:
        return str(pdf.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _load_form(pdf: Any) -> None:
    """Make the values of fields readable. With no script engine given, no script is run."""
    if pdf.get_formtype() != pdfium.FORMTYPE_NONE:
        pdf.init_forms()


def _unread_parts(pdf: Any) -> list[str]:
    parts = []
    if pdf.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
        parts.append("XFA form")
    if pdf.count_attachments():
        parts.append("attached file")
    return parts


def _marked(found: Page, *kinds: str) -> Page:
    markers = [Aside(writer.not_read(kind), left=0, right=0, level=math.inf) for kind in kinds]
    return replace(found, asides=[*found.asides, *markers])


def _read(pdf: Any, index: int, *, is_sheet: bool) -> page.Reading:
    """Read a page. If the result still needs OCR, that is missing or found nothing."""
    reading = page.read(pdf, index, is_sheet=is_sheet)
    if not (reading.needs_ocr and ocr.available()):
        return reading
    with closing(pdf[index]) as drawn, closing(draw(drawn)) as bitmap:
        recognised = ocr.read(bitmap.to_pil().convert("RGB"), scale=_scale(drawn))
    # The text layer is exact, so OCR replaces it only by finding much more.
    if _letters(recognised.runs) <= 1.5 * _letters(reading.page.runs):
        return replace(reading, needs_ocr=not recognised.runs)
    # OCR measures from the top of the picture, so the asides go to the end.
    asides = [replace(aside, level=math.inf) for aside in reading.page.asides]
    asides += recognised.asides
    return page.Reading(
        page=replace(
            reading.page,
            runs=recognised.runs,
            asides=asides,
            is_slide=recognised.is_slide,
            foot=recognised.foot,
        ),
        needs_ocr=False,
        warnings=[*reading.warnings, *recognised.warnings],
    )


def _letters(runs: list[Run]) -> int:
    return sum(len(run.text.replace(characters.UNKNOWN, "").strip()) for run in runs)


def _page_ranges(numbers: list[int]) -> str:
    """Write ascending page numbers as "pages 2-4, 7"."""
    spans: list[list[int]] = []
    for number in numbers:
        if spans and number == spans[-1][-1] + 1:
            spans[-1].append(number)
        else:
            spans.append([number])
    names = (f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)
    noun = "pages" if len(numbers) > 1 else "page"
    return f"{noun} {', '.join(names)}"

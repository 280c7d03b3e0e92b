"""Extract PDF files: from the text layer, or by OCR for pages that are only pictures."""

import threading
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from citevault.errors import UnreadableFile
from citevault.sources.formats import ocr, writer
from citevault.sources.formats.layout import pages, text_layer
from citevault.sources.formats.layout.runs import Run
from citevault.sources.formats.types import Document, Extraction

# A page with at most this many characters of text may be a scan with a stamp on it.
_LONGEST_STAMP = 80
# A page with no text and this many shapes probably has its letters drawn as outlines.
_FEWEST_OUTLINES = 200
_RESAVE = "Check that it opens in a PDF viewer, and save or print it to a new file."

_lock = threading.Lock()
"""PDFium is not thread-safe, even across documents. All its objects are closed under the lock."""


def extract(document: Document) -> Extraction:
    page_runs: list[list[Run]] = []
    scanned: list[int] = []
    illegible: list[int] = []
    damaged: list[int] = []
    with _lock, closing(_open(document.data)) as pdf:
        title = writer.stated_title(_stated_title(pdf))
        for number in range(1, len(pdf) + 1):
            try:
                runs, is_scan = _read(pdf, number - 1)
            except pypdfium2.PdfiumError:
                runs, is_scan = [], False
                damaged.append(number)
            page_runs.append(runs)
            if is_scan and not ocr.available():
                scanned.append(number)
            elif is_scan and not runs:
                illegible.append(number)
    if scanned and not any(page_runs):
        raise UnreadableFile("It is a scan with no text layer.", ocr.REMEDY)
    if damaged and not any(page_runs):
        raise UnreadableFile("Its pages are damaged.", _RESAVE)
    warnings = []
    if scanned:
        warnings.append(f"Scanned text on {_page_ranges(scanned)} was left out. {ocr.REMEDY}")
    if illegible:
        warnings.append(f"OCR found no text on {_page_ranges(illegible)}.")
    if damaged:
        warnings.append(f"Damage kept {_page_ranges(damaged)} from being read. {_RESAVE}")
    written = pages.write(page_runs)
    return writer.assemble(
        ((f"p. {number}", blocks) for number, blocks in enumerate(written.pages, 1)),
        title=title or written.title,
        warnings=warnings,
    )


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


def _stated_title(pdf: Any) -> str | None:
    try:
        return str(pdf.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return None


def _read(pdf: Any, index: int) -> tuple[list[Run], bool]:
    """Return the text of a page, and whether the page is a scan."""
    if pdf.get_formtype() != pdfium.FORMTYPE_NONE:
        # What was typed into a form is not page text until it is merged in. Only memory changes.
        with closing(pdf[index]) as page:
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    with closing(pdf[index]) as page:
        runs = text_layer.read(page)
        is_scan = _letters(runs) <= _LONGEST_STAMP and _is_scan(page, has_text=bool(runs))
        if is_scan and ocr.available():
            scale = min(ocr.LONGEST_SIDE / max(*page.get_size(), 1), 4)
            with closing(page.render(scale=scale)) as bitmap:
                recognised = ocr.read(bitmap.to_pil().convert("RGB"), scale=scale)
            # The text layer is exact, so OCR replaces it only by finding much more.
            if _letters(recognised) > 1.5 * _letters(runs):
                runs = recognised
    return runs, is_scan


def _letters(runs: list[Run]) -> int:
    return sum(len(run.text) for run in runs)


def _is_scan(page: Any, *, has_text: bool) -> bool:
    objects = list(page.get_objects())
    images = [item for item in objects if item.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    if not has_text:  # letters may also have been turned into outlines
        return bool(images) or len(objects) >= _FEWEST_OUTLINES
    # A scanner or a court may have stamped a line of real text on the picture.
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in images)
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > 0.8 * width * height)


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

"""Extract the text in pictures, by OCR."""

import io
from collections.abc import Iterator

from PIL import Image, ImageOps, ImageSequence

from citevault.errors import NotADocument, TooLarge, UnreadableFile
from citevault.sources.formats import ocr, writer
from citevault.sources.formats.layout import pages
from citevault.sources.formats.layout.runs import Page
from citevault.sources.formats.types import Document, Extraction

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF")


def extract(document: Document) -> Extraction:
    if not ocr.available():
        raise NotADocument("It is a picture, and OCR is not installed.", ocr.REMEDY)
    readings = [_read(frame) for frame in frames(document.data)]
    if not any(reading.runs for reading in readings):
        raise NotADocument("OCR found no text in the picture.")
    written = pages.write(
        [
            Page(runs=each.runs, asides=each.asides, is_slide=each.is_slide, foot=each.foot)
            for each in readings
        ]
    )
    return writer.assemble(
        (
            (f"p. {number}" if len(readings) > 1 else None, blocks or [writer.not_read("page")])
            for number, blocks in enumerate(written.pages, 1)
        ),
        warnings=[warning for reading in readings for warning in reading.warnings],
    )


def frames(data: bytes) -> Iterator[Image.Image]:
    """Yield the pages. Only TIFF has several: other files' frames are animation or previews."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            found = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
            for frame in found:
                yield _on_white(ImageOps.exif_transpose(frame))
    except Image.DecompressionBombError as error:
        raise TooLarge(f"{str(error).partition(',')[0]}.", "Scale it down.") from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise UnreadableFile(
            f"It is damaged or is in none of the formats {', '.join(_FORMATS)}.",
            "Check that it opens in a picture viewer, and save it again as PNG.",
        ) from error


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # a plain conversion would clip it to white
        image = image.point(lambda value: value / 256)
    layer = image.convert("RGBA")
    page = Image.new("RGB", image.size, "white")
    page.paste(layer, mask=layer)
    return page


def _read(image: Image.Image) -> ocr.Reading:
    # A sliver has no room for letters, and OCR would enlarge it beyond any memory.
    is_sliver = min(image.size) < max(8, max(image.size) / 100)
    return ocr.Reading() if is_sliver else ocr.read(image)

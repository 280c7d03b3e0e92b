"""Read a picture of text as a person sees it, with RapidOCR, which the `ocr` extra installs."""

from dataclasses import dataclass, field
from importlib.util import find_spec

from PIL.Image import Image

from citevault.sources.formats import writer
from citevault.sources.formats.layout import slides
from citevault.sources.formats.layout.runs import FOOT, Aside, Run
from citevault.sources.formats.ocr import engine
from citevault.sources.formats.ocr.engine import LONGEST_SIDE

__all__ = ["LONGEST_SIDE", "REMEDY", "Reading", "available", "read"]

REMEDY = "To read it, install citevault with its `ocr` extra."


@dataclass(frozen=True)
class Reading:
    runs: list[Run] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_slide: bool = False
    foot: float = 0
    """As that of a `Page`."""


def available() -> bool:
    return find_spec("rapidocr") is not None


def read(image: Image, *, scale: float = 1) -> Reading:
    """Return the lines of text from top to bottom. Positions are pixels divided by `scale`."""
    # These need OpenCV, which comes with the extra.
    from citevault.sources.formats.ocr import formulas, rows, strikes, ticks, unread
    from citevault.sources.formats.ocr.scan import Scan

    if (shrink := LONGEST_SIDE / max(image.size)) < 1:
        image = image.resize((round(shrink * image.width), round(shrink * image.height)))
        scale *= shrink
    image, found = engine.upright(image)
    if not found.is_legible:
        return Reading()

    scan = Scan(image, found, slope=found.slope)
    marks = [*ticks.find(scan), *unread.bars(scan)]
    for mark in (*formulas.find(scan), *unread.scribbles(scan)):
        if not any(mark.blot.overlaps(other.blot) for other in marks):
            marks.append(mark)
    struck = [
        mark
        for mark in strikes.find(scan, image, found.boxes)
        if not any(mark.blot.overlaps(other.blot) for other in marks)
    ]
    warnings = [writer.NOT_CURRENT] if any(not mark.text for mark in struck) else []
    marks += struck
    if marks:
        # OCR takes such ink for letters, and misreads those beside it, so it reads again without.
        image = scan.erase([mark.blot for mark in marks], image)
        found = engine.recognise(image)
        if not found.is_legible:
            return Reading(warnings=warnings)
        scan = Scan(image, found, slope=scan.slope)
    marks += [*unread.ink(scan), *unread.circles(scan), *unread.bullets(scan)]
    return Reading(
        runs=rows.runs(scan, marks, scale=scale),
        asides=list(unread.pictures(scan, marks, scale=scale)),
        warnings=warnings,
        is_slide=slides.is_slide(width=image.width, height=image.height, size=scan.size),
        foot=FOOT * image.height / scale,
    )

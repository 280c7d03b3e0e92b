"""Extract PowerPoint presentations."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture
from pptx.slide import Slide

from citevault.sources.formats import archive, writer
from citevault.sources.formats.sheets import charts
from citevault.sources.formats.types import Document, Extraction

_FOOTER_PARTS = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)
_DIAGRAM_DATA = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"


def extract(document: Document) -> Extraction:
    with archive.opened(document.data, "PPTX") as members:
        slides = list(Presentation(io.BytesIO(document.data)).slides)
        parts = [(f"slide {at}", list(_slide(slide, at))) for at, slide in enumerate(slides, 1)]
        stated = writer.stated_title(archive.office_title(members))
    # Decks are copied from other decks, so the title in the file's properties is often outdated.
    first_title = _title(slides[0]) if slides else None
    return writer.assemble(parts, title=first_title or stated)


def _title(slide: Slide) -> str:
    shape = slide.shapes.title
    return writer.clean(shape.text) if shape is not None and shape.has_text_frame else ""


def _slide(slide: Slide, number: int) -> Iterator[str]:
    title = _title(slide)
    title_shape = slide.shapes.title
    shapes = (shape for shape in slide.shapes if not title or shape != title_shape)
    blocks = [block for block in _shapes(shapes) if block]
    if notes := _speaker_notes(slide):
        blocks += [writer.heading(2, "Speaker notes"), *map(writer.paragraph, notes)]
    if title or blocks:
        # Without a heading of its own, a slide would be filed under the one before it.
        yield writer.heading(1, title or f"Slide {number}")
        yield from blocks


def _speaker_notes(slide: Slide) -> list[str]:
    frame = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if frame is None:
        return []
    return [line for line in frame.text.split("\n") if line.strip()]


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    """Yield the blocks of these shapes, in reading order."""
    for shape in sorted(shapes, key=_position):
        role = shape.placeholder_format.type if shape.is_placeholder else None
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif isinstance(shape, GraphicFrame):
            yield from _graphic(shape)
        elif isinstance(shape, Picture):
            yield writer.picture("".join(shape.element.xpath("./*/p:cNvPr/@descr")))
        elif shape.has_text_frame and role not in _FOOTER_PARTS:
            yield from _text(shape.element, bulleted=role in _BULLETED)


def _position(shape: Any) -> tuple[int, int, int]:
    """Placeholders go first, in their own order, which keeps each column under its caption."""
    return (0, 0, 0) if shape.is_placeholder else (1, shape.top or 0, shape.left or 0)


def _text(element: Any, *, bulleted: bool) -> Iterator[str]:
    """Yield a shape's paragraphs and lists. `bulleted` says that its layout gives it bullets."""
    paragraphs = []
    for paragraph in element.iter("{*}p"):
        if text := writer.paragraph(_paragraph_text(paragraph)):
            paragraphs.append((paragraph, text))
    items: list[str] = []
    depth = -1
    for paragraph, text in paragraphs:
        marks = {etree.QName(mark).localname for mark in paragraph.iterfind("{*}pPr/*")}
        inherited = bulleted and len(paragraphs) > 1 and "buNone" not in marks
        if inherited or marks & {"buChar", "buAutoNum"}:
            style = paragraph.find("{*}pPr")
            level = 0 if style is None else int(style.get("lvl", 0))
            depth = min(depth + 1, level)
            items.append(f"{'  ' * depth}- {text}")
        else:
            yield "\n".join(items)
            yield text
            items = []
            depth = -1
    yield "\n".join(items)


def _paragraph_text(paragraph: Any) -> str:
    parts = []
    for run in paragraph.iterchildren("{*}r", "{*}fld", "{*}br"):
        text = run.findtext("{*}t", " ")
        style = run.find("{*}rPr")
        raised = style is not None and re.match("[1-9]", style.get("baseline", ""))
        parts.append(writer.superscript(text) if raised else text)
    return "".join(parts)


def _graphic(frame: GraphicFrame) -> Iterator[str]:
    if frame.has_table:
        yield from writer.table(_rows(frame.element))
    elif frame.has_chart:
        yield from charts.blocks(frame.chart.element)
    for diagram in frame.element.iter("{*}relIds"):  # SmartArt keeps its text in a part of its own
        data = frame.part.related_part(diagram.get(_DIAGRAM_DATA)).blob
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
        yield from (writer.paragraph(_paragraph_text(paragraph)) for paragraph in root.iter("{*}p"))


def _rows(frame: Any) -> list[dict[int, str]]:
    """Return a table's rows. A merged cell is repeated in each, so that it can be quoted alone."""
    rows: list[dict[int, str]] = []
    for row in frame.iter("{*}tr"):
        above = rows[-1] if rows else {}
        rows.append({})
        for at, cell in enumerate(row.tc_lst):
            text = " ".join(map(_paragraph_text, cell.iter("{*}p")))
            rows[-1][at] = above.get(at, "") if cell.vMerge else text
    return rows

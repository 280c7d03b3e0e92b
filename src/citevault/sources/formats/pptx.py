"""PowerPoint presentations."""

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

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)
_DIAGRAM_DATA = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"


def extract(document: Document) -> Extraction:
    with archive.opened(document.data, "PPTX") as members:
        slides = list(Presentation(io.BytesIO(document.data)).slides)
        parts = [(f"slide {at}", list(_slide(slide, at))) for at, slide in enumerate(slides, 1)]
        stated = writer.stated_title(archive.office_title(members))
    # Decks are made from other decks, so the title on show is truer than the stated one.
    return writer.assemble(parts, title=(_title(slides[0]) if slides else None) or stated)


def _title(slide: Slide) -> str:
    shape = slide.shapes.title
    return writer.clean(shape.text) if shape is not None and shape.has_text_frame else ""


def _slide(slide: Slide, number: int) -> Iterator[str]:
    title, title_shape = _title(slide), slide.shapes.title
    shapes = (shape for shape in slide.shapes if not title or shape != title_shape)
    blocks = [block for block in _shapes(shapes) if block]
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes is not None and (spoken := [line for line in notes.text.split("\n") if line.strip()]):
        blocks += [writer.heading(2, "Speaker notes"), *map(writer.paragraph, spoken)]
    if title or blocks:
        # Without a heading of its own, a slide would be filed under the one before it.
        yield writer.heading(1, title or f"Slide {number}")
        yield from blocks


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    """Placeholders keep their order, which puts each column under its own caption."""
    for shape in sorted(shapes, key=_position):
        role = shape.placeholder_format.type if shape.is_placeholder else None
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif isinstance(shape, GraphicFrame):
            yield from _graphic(shape)
        elif isinstance(shape, Picture):
            yield writer.picture("".join(shape.element.xpath("./*/p:cNvPr/@descr")))
        elif shape.has_text_frame and role not in _FURNITURE:
            yield from _text(shape.element, bulleted=role in _BULLETED)


def _position(shape: Any) -> tuple[int, int, int]:
    return (0, 0, 0) if shape.is_placeholder else (1, shape.top or 0, shape.left or 0)


def _text(element: Any, *, bulleted: bool) -> Iterator[str]:
    paragraphs = [(p, text) for p in element.iter("{*}p") if (text := writer.paragraph(_plain(p)))]
    items: list[str] = []
    depth = -1
    for paragraph, text in paragraphs:
        marks = {etree.QName(mark).localname for mark in paragraph.iterfind("{*}pPr/*")}
        inherited = bulleted and len(paragraphs) > 1 and "buNone" not in marks
        if inherited or marks & {"buChar", "buAutoNum"}:
            style = paragraph.find("{*}pPr")
            depth = min(depth + 1, 0 if style is None else int(style.get("lvl", 0)))
            items.append(f"{'  ' * depth}- {text}")
        else:
            yield from ("\n".join(items), text)
            items, depth = [], -1
    yield "\n".join(items)


def _plain(paragraph: Any) -> str:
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
        yield from (writer.paragraph(_plain(paragraph)) for paragraph in root.iter("{*}p"))


def _rows(frame: Any) -> list[dict[int, str]]:
    """A merged cell's text is repeated down its rows, so that each row can be quoted alone."""
    rows: list[dict[int, str]] = []
    for row in frame.iter("{*}tr"):
        above = rows[-1] if rows else {}
        rows.append({})
        for at, cell in enumerate(row.tc_lst):
            text = " ".join(map(_plain, cell.iter("{*}p")))
            rows[-1][at] = above.get(at, "") if cell.vMerge else text
    return rows

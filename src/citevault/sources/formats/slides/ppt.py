"""Read the slides of a PowerPoint 97 to 2003 presentation."""

import struct
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from citevault.sources.formats import ole, writer
from citevault.sources.formats.rich_text import Paragraph, Run
from citevault.sources.formats.shapes.content import Role, Shape, TableCell
from citevault.sources.formats.shapes.order import Box
from citevault.sources.formats.slides import deck, ppt_objects, ppt_records, ppt_text
from citevault.sources.formats.slides.deck import Slide
from citevault.sources.formats.slides.ppt_records import Record
from citevault.sources.formats.types import Extraction

# Kinds of record. A tuple is a path through containers.
_FONTS = (0x03F2, 0x07D5, 0x0FB7)
_PAGE_LIST, _PAGE_ENTRY, _SLIDE_FACTS, _SHOW_FACTS = 0x0FF0, 0x03F3, 0x03EF, 0x03F9
_MARGINS, _MARGIN_FLAGS, _COMMENT = 0x0FD9, 0x0FDA, 0x2EE0
_DOCUMENT_FACTS, _OUTLINE_NUMBERINGS = 0x07D0, 0x0FAE
_DRAWING = (0x040C, 0xF002)
_GROUP, _SHAPE, _OPTIONS, _MORE_OPTIONS = 0xF003, 0xF004, 0xF00B, 0xF122
_TEXT_BOX, _ANCHOR_IN_GROUP, _ANCHOR, _SHAPE_DATA = 0xF00D, 0xF00F, 0xF010, 0xF011
_OUTLINE_TEXT, _EMBEDDED, _PLACEHOLDER = 0x0F9E, 0x0BC1, 0x0BC3
# The lists of pages.
_SLIDES, _MASTERS, _NOTES = 0, 1, 2
# Options of a shape.
_WORD_ART, _PICTURE, _DESCRIPTION, _IS_TABLE, _FLAGS = 0x00C0, 0x0104, 0x0381, 0x039F, 0x03BF
_HIDDEN = 0x20002

_ROLES: dict[int | None, Role] = {0: "title", 6: "title", 1: "body", 7: "body", 8: "body"}
_NOTES_TEXT, _OTHER_TEXT = 2, 4
_MARGIN_ROLES: dict[int, Role] = {7: "footer", 8: "footer", 9: "footer", 10: "header"}


@dataclass
class _Page:
    """A slide, master or notes page."""

    record: Record
    outline: list[list[Record]] = field(default_factory=list)
    """The texts of its placeholders, which some versions keep apart from it."""


def extract(streams: Any) -> Extraction:
    document, parts = ppt_records.current(streams)
    fonts = {font.instance: font.text[:32].partition("\0")[0] for font in document.all(*_FONTS)}
    masters = _pages(document, parts, _MASTERS)
    notes = _pages(document, parts, _NOTES)
    objects = ppt_objects.blocks_by_id(document, parts)
    slides = []
    for page in _pages(document, parts, _SLIDES).values():
        facts = page.record.all(_SLIDE_FACTS)[0]
        master = masters.get(facts.number("I", 12))
        shapes = _Reader(page, master, fonts, objects).shapes()
        shapes += _margins(page.record, document)
        if master and facts.number("H", 20) & 1:  # it shows the shapes of its master
            shapes += _Reader(master, None, fonts).background()
        note = notes.get(facts.number("I", 16))
        comments = [each.strings() for each in page.record.extensions(_COMMENT)]
        slide = Slide(
            shapes=shapes,
            hidden=any(each.number("H", 10) & 4 for each in page.record.all(_SHOW_FACTS)),
            notes=_Reader(note, None, fonts).notes() if note else [],
            comments=[(each.get(0, ""), each.get(1, "")) for each in comments],
        )
        slides.append(slide)
    return deck.write(slides, title=ole.title(streams))


def _pages(document: Record, parts: Mapping[int, Record], which: int) -> dict[int, _Page]:
    """Return the pages of one list, by their ids and in order."""
    pages: dict[int, _Page] = {}
    lists = [each for each in document.all(_PAGE_LIST) if each.instance == which]
    page = None
    for record in (record for each in lists for record in each.children):
        if record.kind == _PAGE_ENTRY:
            page = pages[record.number("I", 12)] = _Page(parts[record.number("I")])
        elif page and record.kind == ppt_text.HEADER:
            page.outline.append([record])
        elif page and page.outline:
            page.outline[-1].append(record)
    for facts in document.all(_DOCUMENT_FACTS):
        for each in facts.extensions(_OUTLINE_NUMBERINGS):
            for header, numberings in zip(each.children[::2], each.children[1::2], strict=False):
                page = pages.get(header.number("I"))
                if page and header.instance < len(page.outline):
                    page.outline[header.instance].append(numberings)
    return pages


def _margins(slide: Record, document: Record) -> Iterator[Shape]:
    """Yield the typed date and the footer, which are set for one slide or for all."""
    for_all = [each for each in document.all(_MARGINS) if each.instance == 3]
    for margins in slide.all(_MARGINS) or for_all:
        flags = margins.all(_MARGIN_FLAGS)[0].number("H", 2)
        for instance, shown in ((0, 0x05), (2, 0x20)):
            if flags & shown == shown:
                text = margins.strings().get(instance, "")
                yield Shape(role="footer", paragraphs=[Paragraph([Run(text)])])


@dataclass(frozen=True)
class _Reader:
    page: _Page
    master: _Page | None
    fonts: Mapping[int, str]
    objects: Mapping[int, list[str]] = field(default_factory=dict)

    def shapes(self) -> list[Shape]:
        groups = self.page.record.all(*_DRAWING, _GROUP)
        return [shape for group in groups for shape in self._group(group).members]

    def background(self) -> list[Shape]:
        """Return the text boxes of a master, which repeat on slides as a footer does."""
        return [
            Shape(role="footer", paragraphs=self._shape(record).paragraphs)
            for record in self.page.record.all(*_DRAWING, _GROUP, _SHAPE)
            if not record.first(_SHAPE_DATA, _PLACEHOLDER)
            and ppt_text.kind(self._text(record)) == _OTHER_TEXT
        ]

    def notes(self) -> list[Paragraph]:
        texts = map(self._text, self.page.record.all(*_DRAWING, _GROUP, _SHAPE))
        return [
            paragraph
            for text in texts
            if ppt_text.kind(text) == _NOTES_TEXT
            for paragraph in ppt_text.paragraphs(text, None, self.fonts)
        ]

    def _group(self, group: Record) -> Shape:
        own, *members = group.children
        shape = self._shape(own)
        shape.members = [
            self._group(member) if member.kind == _GROUP else self._shape(member)
            for member in members
            if member.kind in (_GROUP, _SHAPE)
        ]
        if _options(own)[0].get(_IS_TABLE, 0) & 1:
            shape.table = _table(shape.members)
            shape.members = []
        return shape

    def _shape(self, record: Record) -> Shape:
        numbers, texts = _options(record)
        text = self._text(record)
        master = self.master.record if self.master else None
        shape = Shape(
            box=_box(record),
            role=_ROLES.get(ppt_text.kind(text), "text"),
            hidden=numbers.get(_FLAGS, 0) & _HIDDEN == _HIDDEN,
            paragraphs=ppt_text.paragraphs(text, master, self.fonts),
        )
        if placeholder := record.first(_SHAPE_DATA, _PLACEHOLDER):
            shape.role = _MARGIN_ROLES.get(placeholder.number("B", 4), shape.role)
        if _WORD_ART in texts and not shape.paragraphs:
            shape.paragraphs = [Paragraph([Run(texts[_WORD_ART])])]
        if link := record.first(_SHAPE_DATA, _EMBEDDED):
            shape.blocks += self.objects.get(link.number("I")) or [
                writer.not_read("embedded object")
            ]
        elif _PICTURE in numbers:
            shape.blocks.append(writer.picture(texts.get(_DESCRIPTION, "")))
        return shape

    def _text(self, shape: Record) -> list[Record]:
        records = [record for box in shape.all(_TEXT_BOX) for record in box.children]
        if link := shape.first(_TEXT_BOX, _OUTLINE_TEXT):
            records = self.page.outline[link.number("I")]
        numberings = (
            each for data in shape.all(_SHAPE_DATA) for each in data.extensions(ppt_text.NUMBERINGS)
        )
        return [*records, *numberings]


def _options(shape: Record) -> tuple[dict[int, int], dict[int, str]]:
    """Return a shape's options that are numbers, and those that are texts."""
    numbers = {}
    texts = {}
    for record in (*shape.all(_OPTIONS), *shape.all(_MORE_OPTIONS)):
        end = 6 * record.instance
        for key, value in struct.iter_unpack("<HI", record.data[:end]):
            numbers[key & 0x3FFF] = value
            if key & 0x8000:  # the value is the size of data that follows the options
                data = bytes(record.data[end : end + value])
                texts[key & 0x3FFF] = data.decode("utf-16-le", "replace")
                end += value
    return numbers, texts


def _box(shape: Record) -> Box | None:
    if anchor := shape.first(_ANCHOR_IN_GROUP):
        left, top, right, bottom = struct.unpack_from("<4i", anchor.data)
    elif anchor := shape.first(_ANCHOR):
        layout = "<4h" if len(anchor.data) == 8 else "<4i"
        top, left, right, bottom = struct.unpack_from(layout, anchor.data)
    else:
        return None
    return Box(left=left, top=top, width=right - left, height=bottom - top)


def _table(shapes: list[Shape]) -> list[TableCell]:
    """Find the grid of a table, which is kept as a group of rectangles and lines."""
    cells = [(box, shape) for shape in shapes if (box := shape.box) and box.width and box.height]
    tops = sorted({box.top for box, _ in cells})
    lefts = sorted({box.left for box, _ in cells})
    table = []
    for box, shape in sorted(cells, key=lambda cell: (cell[0].top, cell[0].left)):
        row, column = bisect_left(tops, box.top), bisect_left(lefts, box.left)
        # Edges are rounded, so a cell may reach a little into the next.
        cell = TableCell(
            row=row,
            column=column,
            paragraphs=shape.paragraphs,
            height=bisect_left(tops, box.top + 0.98 * box.height) - row,
            width=bisect_left(lefts, box.left + 0.98 * box.width) - column,
        )
        table.append(cell)
    return table

"""Read the slides of a PowerPoint 97 to 2003 presentation."""

import struct
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from citevault.sources.formats import colours, ole, rich_text, writer
from citevault.sources.formats.colours import NONE, UNKNOWN, Colour
from citevault.sources.formats.rich_text import Paragraph, Run
from citevault.sources.formats.shapes.content import Role, Shape, TableCell
from citevault.sources.formats.shapes.order import Box
from citevault.sources.formats.slides import deck, ppt_objects, ppt_records, ppt_text
from citevault.sources.formats.slides.deck import Slide
from citevault.sources.formats.slides.office_art import GROUP, SHAPE, Options
from citevault.sources.formats.slides.ppt_records import Record
from citevault.sources.formats.slides.visibility import Canvas
from citevault.sources.formats.types import Extraction

# Kinds of record. A tuple is a path through containers.
_FONTS = (0x03F2, 0x07D5, 0x0FB7)
_PAGE_LIST, _PAGE_ENTRY, _SLIDE_FACTS, _SHOW_FACTS = 0x0FF0, 0x03F3, 0x03EF, 0x03F9
_MARGINS, _MARGIN_FLAGS, _COMMENT = 0x0FD9, 0x0FDA, 0x2EE0
_DOCUMENT_FACTS, _OUTLINE_NUMBERINGS = 0x07D0, 0x0FAE
_DRAWING = (0x040C, 0xF002)
_SLIDE_SIZE, _COLOUR_SCHEME, _GROUP_COORDINATES = 0x03E9, 0x07F0, 0xF009
_ANIMATIONS, _REVEALING_ANIMATIONS = (0xF144, 0xF145), (0xF12C, 0xF12E)
_TEXT_BOX, _ANCHOR_IN_GROUP, _ANCHOR, _SHAPE_DATA = 0xF00D, 0xF00F, 0xF010, 0xF011
_OUTLINE_TEXT, _EMBEDDED, _PLACEHOLDER = 0x0F9E, 0x0BC1, 0x0BC3
# The lists of pages.
_SLIDES, _MASTERS, _NOTES = 0, 1, 2
# What a slide takes from its master.
_MASTER_SHAPES, _MASTER_SCHEME, _MASTER_BACKGROUND = 1, 2, 4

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
    size = document.first(_SLIDE_SIZE)
    area = Box(0, 0, size.number("i"), size.number("i", 4)) if size else None
    slides = []
    for page in _pages(document, parts, _SLIDES).values():
        facts = page.record.all(_SLIDE_FACTS)[0]
        master = masters.get(facts.number("I", 12))
        scheme = _scheme(_source(page, master, _MASTER_SCHEME))
        on_master = []
        if master and facts.number("H", 20) & _MASTER_SHAPES:
            on_master = _Reader(master, None, fonts, scheme=scheme).master_shapes()
        shapes = [
            *_Reader(page, master, fonts, objects, scheme).shapes(),
            *_margins(page.record, document),
            *deck.as_footers(on_master),
        ]
        canvas = Canvas()
        if not _reveals(page.record.extensions(_ANIMATIONS[0])):
            colour = _background(_source(page, master, _MASTER_BACKGROUND), scheme)
            canvas = Canvas(area, colour, on_master)
        note = notes.get(facts.number("I", 16))
        comments = [each.strings() for each in page.record.extensions(_COMMENT)]
        slide = Slide(
            shapes=shapes,
            canvas=canvas,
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


def _source(page: _Page, master: _Page | None, flag: int) -> Record:
    """Return the slide's record, or its master's if the slide takes this from there."""
    follows = page.record.all(_SLIDE_FACTS)[0].number("H", 20) & flag
    return master.record if master and follows else page.record


def _scheme(page: Record) -> list[Colour]:
    in_use = [each for each in page.all(_COLOUR_SCHEME) if each.instance == 1]
    values = struct.iter_unpack("3Bx", in_use[0].data) if in_use else ()
    return [colours.from_rgb(*each) for each in values]


def _background(page: Record, scheme: Sequence[Colour]) -> Colour:
    shape = page.first(*_DRAWING, SHAPE)  # the one that stands in no group
    return (Options(shape).fill(scheme) if shape else NONE) or UNKNOWN


def _reveals(animations: Iterable[Record]) -> bool:
    """Whether one of them moves a shape or changes a colour."""
    return any(
        each.kind in _REVEALING_ANIMATIONS or (each.kind in _ANIMATIONS and _reveals(each.children))
        for each in animations
    )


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
    scheme: Sequence[Colour] = ()

    def shapes(self) -> list[Shape]:
        groups = self.page.record.all(*_DRAWING, GROUP)
        return [shape for group in groups for shape in self._group(group).members]

    def master_shapes(self) -> list[Shape]:
        """Return the shapes of a master, without the placeholders that slides fill in."""
        groups = self.page.record.all(*_DRAWING, GROUP)
        return [
            self._group(record) if record.kind == GROUP else self._shape(record)
            for group in groups
            for record in group.children[1:]  # the first stands for the group itself
            if not record.first(_SHAPE_DATA, _PLACEHOLDER)
            and ppt_text.kind(self._text(record)) in (_OTHER_TEXT, None)
        ]

    def notes(self) -> list[Paragraph]:
        texts = map(self._text, self.page.record.all(*_DRAWING, GROUP, SHAPE))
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
            self._group(member) if member.kind == GROUP else self._shape(member)
            for member in members
            if member.kind in (GROUP, SHAPE)
        ]
        if Options(own).is_table:
            shape.table = _table(shape.members)
            shape.members = []
            shape.fill = UNKNOWN
        elif coordinates := own.first(_GROUP_COORDINATES):
            left, top, right, bottom = struct.unpack_from("<4i", coordinates.data)
            shape.inner_box = Box(left=left, top=top, width=right - left, height=bottom - top)
        return shape

    def _shape(self, record: Record) -> Shape:
        options = Options(record)
        text = self._text(record)
        master = self.master.record if self.master else None
        shape = Shape(
            box=_box(record),
            role=_ROLES.get(ppt_text.kind(text), "text"),
            hidden=options.is_hidden,
            is_turned=options.is_turned,
            fill=options.fill(self.scheme),
            is_rectangle=options.is_rectangle,
            paragraphs=ppt_text.paragraphs(text, master, self.fonts, self.scheme),
        )
        if placeholder := record.first(_SHAPE_DATA, _PLACEHOLDER):
            shape.role = _MARGIN_ROLES.get(placeholder.number("B", 4), shape.role)
        if options.word_art and not shape.paragraphs:
            shape.paragraphs = [Paragraph([Run(options.word_art)])]
        if link := record.first(_SHAPE_DATA, _EMBEDDED):
            shape.blocks += self.objects.get(link.number("I")) or [
                writer.not_read("embedded object")
            ]
        elif options.is_picture:
            shape.is_picture = True
            shape.blocks.append(writer.picture(options.description))
        return shape

    def _text(self, shape: Record) -> list[Record]:
        records = [record for box in shape.all(_TEXT_BOX) for record in box.children]
        if link := shape.first(_TEXT_BOX, _OUTLINE_TEXT):
            records = self.page.outline[link.number("I")]
        numberings = (
            each for data in shape.all(_SHAPE_DATA) for each in data.extensions(ppt_text.NUMBERINGS)
        )
        return [*records, *numberings]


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
        for paragraph in shape.paragraphs:
            paragraph.runs = rich_text.on_background(paragraph.runs, shape.fill)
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

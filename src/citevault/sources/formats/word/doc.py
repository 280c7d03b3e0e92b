"""Read a Word 97 to 2003 file, whose text has control characters in the place of all else."""

import re
import struct
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from citevault.sources.formats import ole, rich_text, symbols, writer
from citevault.sources.formats.colours import UNKNOWN
from citevault.sources.formats.rich_text import Style
from citevault.sources.formats.shapes.order import Box
from citevault.sources.formats.word import backgrounds, content, doc_colours, doc_shapes, embedded
from citevault.sources.formats.word.content import Aside, Block, Cell, Content, Row
from citevault.sources.formats.word.doc_file import (
    Cursor,
    File,
    Part,
    Properties,
    number,
    properties,
)
from citevault.sources.formats.word.doc_styles import DELETED, Styles
from citevault.sources.formats.word.story import Story
from citevault.sources.formats.word.tables import Nesting

_CONTROL = re.compile("([\0-\x1f])")
_PICTURE, _NOTE_MARK, _COMMENT_MARK, _CELL_END, _SHAPE = "\x01", "\x02", "\x05", "\x07", "\x08"
_FIELD_START, _FIELD_RESULT, _FIELD_END = "\x13", "\x14", "\x15"
# Tabs and breaks, the two kinds of hyphen, and the rules above footnotes.
_CHARACTERS = (
    dict.fromkeys("\t\n\x0c\x0e", " ")
    | {"\x0b": content.LINE_BREAK, "\x1e": "-"}
    | dict.fromkeys("\x1f\3\4\0", "")
)

# The codes of formatting instructions.
_SYMBOL, _DATA_OFFSET, _IS_FORM_DATA, _IS_OBJECT = 0x6A09, 0x6A03, 0x0806, 0x080A
_IN_TABLE, _TABLE_DEPTH, _ENDS_ROW = 0x2416, 0x6649, 0x2417
_ENDS_INNER_CELL, _ENDS_INNER_ROW = 0x244B, 0x244C
_CELLS, _IS_HEADER_ROW, _HAS_FIRST_PAGE = 0xD608, 0x3404, 0x300A

_CHECK_BOX, _DROP_DOWN = 1, 2
_NOT_CHOSEN = 25
_NO_WRAPPING = 3
_NO_SETTINGS = 0xFFFFFFFF
# The stories that each section has, in their order, and how many rules come before them all.
_MARGINS = (
    *(("header", "even"), ("header", "odd"), ("footer", "even"), ("footer", "odd")),
    *(("header", "first"), ("footer", "first")),
)
_RULES = 6


def read(data: bytes) -> Content:
    with ole.opened(data, "DOC") as streams:
        document = _Document(File(streams))
        body = document.story(*document.file.stories["body"])
        margins = list(document.margins())
        return Content(
            body=body + document.unplaced(),
            headers=[blocks for kind, blocks in margins if kind == "header"],
            footers=[blocks for kind, blocks in margins if kind == "footer"],
            title=ole.title(streams),
            page_colour=document.page_colour,
        )


class _Range(NamedTuple):
    start: int
    end: int


class _Run(NamedTuple):
    position: int
    text: str
    """Text, or one control character."""
    instructions: bytes


class _Document:
    """Knows where the stories are, and where each is anchored."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.styles = Styles(file)
        self._unread = sum(end - start for start, end in file.stories.values())
        self.section_ends = {entry.end - 1 for entry in file.entries(Part.SECTIONS, 12)}
        self._notes: dict[int, tuple[str, _Range]] = {}
        self._find_notes()
        self._text_boxes: dict[int, _Range] = {}
        self.shapes: dict[int, list[doc_shapes.Shape]] = {}
        self.boxes: dict[int, Box] = {}
        self.page_colour = doc_shapes.page_colour(file.part(Part.DRAWINGS))
        self._find_shapes()

    def story(self, start: int, end: int, *, in_margin: bool = False) -> list[Block]:
        self._unread -= max(0, end - start)
        if self._unread < 0:
            raise ValueError("its parts overlap")
        return _Reader(self, in_margin=in_margin).read(start, end)

    def note(self, position: int) -> list[Block]:
        if position not in self._notes:
            return []
        label, text = self._notes.pop(position)
        return [Aside(label, self.story(*text))]

    def has_note(self, position: int) -> bool:
        return position in self._notes

    def text_box(self, shape_id: int, *, in_margin: bool = False) -> list[Block]:
        text = self._text_boxes.pop(shape_id, None)
        return self.story(*text, in_margin=in_margin) if text else []

    def unplaced(self) -> list[Block]:
        """Return the notes whose marks were not found in the text."""
        return [block for position in list(self._notes) for block in self.note(position)]

    def margins(self) -> Iterator[tuple[str, list[Block]]]:
        """Yield the headers and footers that some page shows. Files also keep unused ones."""
        stories = self._ranges("margins", Part.MARGINS, 0)[_RULES:]
        has_even = bool(number(self.file.part(Part.SETTINGS)[:1]) & 1)
        current: dict[tuple[str, str], _Range] = {}
        for index, section in enumerate(self.file.entries(Part.SECTIONS, 12)):
            own = zip(_MARGINS, stories[index * len(_MARGINS) :][: len(_MARGINS)], strict=False)
            current |= {key: text for key, text in own if text.end > text.start}
            in_use = {"first": self._has_first_page(section.data), "odd": True, "even": has_even}
            for kind, pages in sorted(current, key=lambda key: list(in_use).index(key[1])):
                if in_use[pages]:
                    yield kind, self.story(*current.pop((kind, pages)), in_margin=True)

    def _has_first_page(self, section: bytes) -> bool:
        cursor = Cursor(self.file.main, number(section[2:6]))
        if cursor.at == _NO_SETTINGS:
            return False
        return any(properties(cursor.take(cursor.number())).get(_HAS_FIRST_PAGE, b""))

    def _ranges(self, story: str, part: Part, data_size: int) -> list[_Range]:
        start, end = self.file.stories[story]
        entries = self.file.entries(part, data_size)
        return [_Range(start + entry.start, min(start + entry.end, end)) for entry in entries]

    def _find_notes(self) -> None:
        cursor = Cursor(self.file.part(Part.AUTHORS))
        authors: dict[int, str] = {}
        while cursor.has_more:
            authors[len(authors)] = cursor.string()
        for label, story, marks, texts in (
            ("Footnote", "footnotes", Part.FOOTNOTE_MARKS, Part.FOOTNOTES),
            ("Endnote", "endnotes", Part.ENDNOTE_MARKS, Part.ENDNOTES),
        ):
            for mark, text in zip(
                self.file.entries(marks, 2), self._ranges(story, texts, 0), strict=False
            ):
                self._notes[mark.start] = (label, text)
        comments = self._ranges("comments", Part.COMMENTS, 0)
        for mark, text in zip(self.file.entries(Part.COMMENT_MARKS, 30), comments, strict=False):
            author = authors.get(number(mark.data[20:22]), "")
            self._notes[mark.start] = (content.comment(author, []).label, text)

    def _find_shapes(self) -> None:
        by_id = doc_shapes.floating(self.file.part(Part.DRAWINGS))
        for story, part in (("body", Part.SHAPES), ("margins", Part.MARGIN_SHAPES)):
            for anchor in self.file.entries(part, 26):
                position = self.file.stories[story][0] + anchor.start
                self.shapes[position] = by_id.pop(number(anchor.data[:4]), [])
                left, top, right, bottom = struct.unpack_from("<4i", anchor.data, 4)
                self.boxes[position] = Box(left, top, right - left, bottom - top)
                wrapping = number(anchor.data[20:22]) >> 5 & 0xF
                is_word_art = all(shape.options.word_art for shape in self.shapes[position])
                if (wrapping == _NO_WRAPPING or story == "margins") and not is_word_art:
                    self.page_colour = UNKNOWN
        for story, part in (
            ("text boxes", Part.TEXT_BOXES),
            ("margin text boxes", Part.MARGIN_TEXT_BOXES),
        ):
            boxes = zip(self.file.entries(part, 22), self._ranges(story, part, 22), strict=True)
            for entry, text in list(boxes)[:-1]:  # the last one is always a spare
                self._text_boxes.setdefault(number(entry.data[14:18]), text)


class _Reader:
    """Reads one story: the body, a header, a note or a text box."""

    def __init__(self, document: _Document, *, in_margin: bool) -> None:
        self._document = document
        self._file = document.file
        self._story = Story(in_margin=in_margin)
        self._nesting = Nesting()
        self._object: str | None = None
        """The storage of the object whose picture comes next."""
        self._previous = ""

    def read(self, start: int, end: int) -> list[Block]:
        runs: list[_Run] = []
        for run in self._runs(start, end):
            ends_section = run.text == "\x0c" and run.position in self._document.section_ends
            if run.text in ("\r", _CELL_END) or ends_section:
                self._paragraph(runs, mark=run)
                runs = []
            else:
                runs.append(run)
        for run in runs:
            self._run(run, paragraph_style=0)
        return self._nesting.finish() + self._story.finish()

    def _runs(self, position: int, end: int) -> Iterator[_Run]:
        for text, instructions in self._file.runs(position, end):
            for piece in filter(None, _CONTROL.split(text)):
                yield _Run(position, piece, instructions)
                position += len(piece.encode("utf-16-le")) // 2

    def _paragraph(self, runs: list[_Run], *, mark: _Run) -> None:
        style, own = self._file.paragraph(mark.position)
        for run in runs:
            self._run(run, paragraph_style=style)
        depth = number(own.get(_TABLE_DEPTH, own.get(_IN_TABLE, b"")))
        is_deleted = properties(mark.instructions).get(DELETED) in (b"\x01", b"\x81")
        if any(own.get(_ENDS_ROW, b"") + own.get(_ENDS_INNER_ROW, b"")):
            self._nesting.end_row(depth, _row(own))
            return
        ends_cell = mark.text == _CELL_END or any(own.get(_ENDS_INNER_CELL, b""))
        if is_deleted and not ends_cell:
            return  # what is left of it joins the next paragraph
        paragraph = self._story.end_paragraph(self._document.styles.role(style, own))
        shading = self._document.styles.shading(style, own)
        paragraph.runs = rich_text.on_background(paragraph.runs, shading)
        self._nesting.add([paragraph], max(depth, 1) if ends_cell else depth)
        if ends_cell:
            self._nesting.end_cell(depth)

    def _run(self, run: _Run, *, paragraph_style: int) -> None:
        story = self._story
        style = self._document.styles.run_style(run.instructions, paragraph_style)
        own = properties(run.instructions)
        if self._document.has_note(run.position):
            # A comment's mark is often hidden by its style, while the comment is shown.
            note = self._document.note(run.position)
            story.attach(note, Style() if run.text == _COMMENT_MARK else style)
        if _SYMBOL in own and run.text >= " ":
            font = self._document.styles.font(own[_SYMBOL][:2])
            sign = symbols.decode(chr(number(own[_SYMBOL][2:])), font)
            story.add(sign * len(run.text), replace(style, font=""))
        elif run.text >= " ":
            story.add(run.text, style)
        elif run.text in _CHARACTERS:
            story.add(_CHARACTERS[run.text], style)
        else:
            self._control(run, own, style)
        self._previous = run.text

    def _control(self, run: _Run, own: Properties, style: Style) -> None:
        story = self._story
        offset = number(own.get(_DATA_OFFSET, b""))
        if run.text == _FIELD_START:
            story.begin_field()
        elif run.text == _FIELD_RESULT:
            story.begin_result()
            self._object = f"ObjectPool/_{offset}" if any(own.get(_IS_OBJECT, b"")) else None
        elif run.text == _FIELD_END:
            story.end_field(style)
            self._object = None
        elif run.text == _SHAPE:
            self._shapes(run.position, style)
        elif run.text == _PICTURE and any(own.get(_IS_FORM_DATA, b"")):
            if (shown := _form_state(self._file.data, offset)) is not None:
                story.show_in_field(shown)
        elif run.text == _PICTURE and self._object:
            story.add_object(embedded.stored_text(self._file.streams, f"{self._object}/"), style)
        elif run.text == _PICTURE:
            if self._previous != _SHAPE:  # or it only holds the shape's place in the line
                description = doc_shapes.description_in_line(self._file.data, offset)
                story.add_picture(description, style, in_line=True)
        elif run.text not in (_NOTE_MARK, _COMMENT_MARK):
            story.add_unread("unknown content", style)

    def _shapes(self, position: int, style: Style) -> None:
        story = self._story
        shapes = self._document.shapes.pop(position, [])
        if not shapes:
            story.add_unread("drawing", style)
        for shape_id, shape in shapes:
            if shape.is_hidden or shapes[0].options.is_hidden:
                story.warn(writer.NOT_CURRENT)
                continue
            inside = self._document.text_box(shape_id, in_margin=story.in_margin)
            backgrounds.apply(inside, shape.fill() or UNKNOWN)
            with story.floating_at(self._document.boxes[position]):
                story.attach(inside, style)
            story.add_word_art(shape.word_art, style)
            if shape.is_picture and self._object:
                story.add_object(
                    embedded.stored_text(self._file.streams, f"{self._object}/"), style
                )
            elif shape.is_picture:
                story.add_picture(shape.description, style, in_line=False)


def _row(own: Properties) -> Row:
    data = own.get(_CELLS) or b"\0\0\0"
    count = data[0]
    edges = struct.unpack_from(f"<{count + 1}h", data, 1)
    cells = []
    for index, (left, right) in enumerate(pairwise(edges)):
        at = 1 + 2 * len(edges) + 20 * index
        flags = number(data[at : at + 2])
        cell = Cell(
            blocks=[],
            left=left,
            right=right,
            joins_above=(flags >> 5) & 3 == 1,
            joins_left=flags & 3 == 2,
            fill=doc_colours.cell(own, index),
        )
        cells.append(cell)
    return Row(cells, is_header=any(own.get(_IS_HEADER_ROW, b"")))


def _form_state(data: bytes, at: int) -> str | None:
    """Return what a check box or drop-down list shows. Other fields keep data here too."""
    cursor = Cursor(data, at + number(data[at + 4 : at + 6]))
    if data[cursor.at : cursor.at + 4] != b"\xff" * 4:
        return None
    flags = struct.unpack("<4xH4x", cursor.take(10))[0]
    kind, chosen = flags & 3, (flags >> 2) & 31
    if kind not in (_CHECK_BOX, _DROP_DOWN):
        return None
    cursor.string()  # its name
    default = number(cursor.take(4)[2:])
    if chosen == _NOT_CHOSEN:
        chosen = default
    if kind == _CHECK_BOX:
        return rich_text.tick(bool(chosen))
    for _ in range(5):  # its format, two help texts and two macros
        cursor.string()
        cursor.take(2)
    count = struct.unpack("<2xH2x", cursor.take(6))[0]
    return content.choice([cursor.string() for _ in range(count)], chosen)

"""Find the text and its formatting in a Word 97 to 2003 file, as Microsoft's [MS-DOC] has them."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from citevault.errors import UnreadableFile
from citevault.sources.formats import ole

Properties = dict[int, bytes]
"""The operands of formatting instructions ("sprms"), by their codes."""

_WORD_97 = 0xC0
_ENCRYPTED, _SECOND_TABLE = 0x100, 0x200
_ONE_BYTE_TEXT = 1 << 30
_PAGE_BYTES = 512
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_CELLS, _TAB_STOPS = 0xD608, 0xC615
_MORE_PROPERTIES = (0x6646, 0x646B)
# The instructions that a fast save may store in short: deleted, bold, struck, hidden, raised,
# struck twice.
_SHORT_CODES = {0x41: 0x0800, 0x55: 0x0835, 0x57: 0x0837, 0x5C: 0x083C, 0x68: 0x2A48, 0x73: 0x2A53}
_STORIES = (
    *("body", "footnotes", "margins", "macros", "comments", "endnotes"),
    *("text boxes", "margin text boxes"),
)


class Part(IntEnum):
    """Where the file's header lists the place of each of its tables."""

    STYLES = 1
    FOOTNOTE_MARKS = 2
    FOOTNOTES = 3
    COMMENT_MARKS = 4
    COMMENTS = 5
    SECTIONS = 6
    MARGINS = 11
    CHARACTER_PAGES = 12
    PARAGRAPH_PAGES = 13
    FONTS = 15
    SETTINGS = 31
    PIECES = 33
    AUTHORS = 36
    SHAPES = 40
    MARGIN_SHAPES = 41
    ENDNOTE_MARKS = 46
    ENDNOTES = 47
    DRAWINGS = 50
    TEXT_BOXES = 56
    MARGIN_TEXT_BOXES = 58
    LISTS = 73
    LIST_OVERRIDES = 74


class Entry(NamedTuple):
    """What a table says about a range of the text."""

    start: int
    end: int
    data: bytes


class Cursor:
    """Reads one value after another."""

    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data = data
        self.at = at

    def take(self, size: int) -> bytes:
        if not 0 <= size <= len(self.data) - self.at:
            raise ValueError("a part of it is cut off")
        self.at += size
        return self.data[self.at - size : self.at]

    def number(self, size: int = 2) -> int:
        return int.from_bytes(self.take(size), "little")

    def string(self) -> str:
        return self.take(2 * self.number()).decode("utf-16-le", "replace")

    @property
    def has_more(self) -> bool:
        return self.at < len(self.data)


class File:
    def __init__(self, streams: Any) -> None:
        self.streams = streams
        if not streams.exists("WordDocument"):
            raise ValueError("it holds no Word document")
        self.main: bytes = streams.openstream("WordDocument").read()
        version, flags = struct.unpack_from("<H6xH", self.main, 2)
        if flags & _ENCRYPTED:
            raise ole.encrypted()
        if version < _WORD_97:
            raise UnreadableFile("It is from Word 95 or earlier.", "Open it and save it as DOCX.")
        self.tables: bytes = streams.openstream(f"{int(bool(flags & _SECOND_TABLE))}Table").read()
        self.data: bytes = streams.openstream("Data").read() if streams.exists("Data") else b""
        lengths = struct.unpack_from("<8I", self.main, 76)
        if sum(lengths) > len(self.main):
            raise ValueError("its text is cut off")
        self.stories = dict(zip(_STORIES, pairwise(accumulate(lengths, initial=0)), strict=True))
        """The start and end of each, counted in characters."""
        self._added: list[bytes] = []
        self._pieces = self._read_pieces()
        self._characters = self._formatting(Part.CHARACTER_PAGES)
        self._paragraphs = self._formatting(Part.PARAGRAPH_PAGES)

    def place(self, part: Part) -> tuple[int, int]:
        """Return the offset and size of a table."""
        return struct.unpack_from("<II", self.main, 154 + 8 * part)

    def part(self, part: Part) -> bytes:
        at, size = self.place(part)
        return Cursor(self.tables, at).take(size) if size else b""

    def entries(self, part: Part, data_size: int) -> list[Entry]:
        return _entries(self.part(part), data_size)

    def runs(self, start: int, end: int) -> Iterator[tuple[str, bytes]]:
        """Yield a range of the text in runs, each with its formatting instructions."""
        while start < end:
            piece, offset, width = self._locate(start)
            formatted = _containing(self._characters, offset)
            count = min(end, piece.end) - start
            if formatted:
                count = min(count, max(1, (formatted.end - offset) // width))
            data = Cursor(self.main, offset).take(count * width)
            text = data.decode("utf-16-le" if width == 2 else "cp1252", "replace")
            yield text, (formatted.data if formatted else b"") + self._added_to(piece)
            start += count

    def paragraph(self, mark: int) -> tuple[int, Properties]:
        """Return the style and own formatting of the paragraph that ends with this character."""
        piece, offset, _ = self._locate(mark)
        formatted = _containing(self._paragraphs, offset)
        data = formatted.data if formatted else b""
        found = properties(data[2:])
        for code in _MORE_PROPERTIES:
            if code in found:
                cursor = Cursor(self.data, number(found[code]))
                found |= properties(cursor.take(cursor.number()))
        return number(data[:2]), found | properties(self._added_to(piece))

    def _locate(self, position: int) -> tuple[Entry, int, int]:
        """Return a character's piece of the text, its offset in the file and its width in bytes."""
        piece = _containing(self._pieces, position)
        if piece is None:
            raise ValueError("a piece of its text is missing")
        offset = number(piece.data[2:6])
        if offset & _ONE_BYTE_TEXT:
            return piece, (offset - _ONE_BYTE_TEXT) // 2 + position - piece.start, 1
        return piece, offset + 2 * (position - piece.start), 2

    def _added_to(self, piece: Entry) -> bytes:
        """Return the instructions that a fast save applied to a whole piece."""
        value = number(piece.data[6:])
        if value & 1:
            return self._added[value >> 1]
        code = _SHORT_CODES.get((value & 0xFF) >> 1)
        return struct.pack("<HB", code, value >> 8) if code else b""

    def _read_pieces(self) -> list[Entry]:
        cursor = Cursor(self.part(Part.PIECES))
        while cursor.number(1) == 1:
            self._added.append(cursor.take(cursor.number()))
        return _entries(cursor.take(cursor.number(4)), 8)

    def _formatting(self, part: Part) -> list[Entry]:
        """Read pages that give the formatting of ranges of the file's bytes."""
        of_paragraphs = part is Part.PARAGRAPH_PAGES
        found = []
        for page_number in {number(entry.data) & 0x3FFFFF for entry in self.entries(part, 4)}:
            page = Cursor(self.main, page_number * _PAGE_BYTES).take(_PAGE_BYTES)
            data_size = 13 if of_paragraphs else 1
            for entry in _entries(page[: 4 + page[-1] * (4 + data_size)], data_size):
                cursor = Cursor(page, 2 * entry.data[0])
                size = cursor.number(1) if cursor.at else 0
                if of_paragraphs and cursor.at:
                    size = 2 * size - 1 if size else 2 * cursor.number(1)
                found.append(entry._replace(data=page[cursor.at : cursor.at + size]))
        return sorted(found)


def number(data: bytes, *, signed: bool = False) -> int:
    return int.from_bytes(data, "little", signed=signed)


def properties(instructions: bytes) -> Properties:
    found = {}
    at = 0
    while at + 2 < len(instructions):
        code = number(instructions[at : at + 2])
        at += 2
        size = _OPERAND_SIZES[code >> 13]
        if code == _CELLS:
            size = max(0, number(instructions[at : at + 2]) - 1)
            at += 2
        elif code == _TAB_STOPS and instructions[at] == 255:
            removed = 4 * instructions[at + 1]
            size = 3 + removed + 3 * instructions[at + 2 + removed]
        elif size is None:
            size = instructions[at]
            at += 1
        found[code] = instructions[at : at + size]
        at += size
    return found


def _entries(table: bytes, data_size: int) -> list[Entry]:
    """Read a table that has the bounds of its ranges first, and then the data of each."""
    if not table:
        return []
    count = (len(table) - 4) // (4 + data_size)
    bounds = struct.unpack_from(f"<{count + 1}I", table)
    cursor = Cursor(table, 4 * (count + 1))
    return [Entry(start, end, cursor.take(data_size)) for start, end in pairwise(bounds)]


def _containing(entries: list[Entry], position: int) -> Entry | None:
    at = bisect_right(entries, position, key=lambda entry: entry.start) - 1
    return entries[at] if at >= 0 and position < entries[at].end else None

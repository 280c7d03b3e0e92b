"""Read the shapes of a DOC file, as Microsoft's [MS-ODRAW] has them."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from citevault.sources.formats.slides.ppt_records import Record
from citevault.sources.formats.word.doc_file import Cursor, number

_GROUP, _SHAPE, _IDENTITY, _OPTIONS = 0xF003, 0xF004, 0xF00A, 0xF00B
_WORD_ART, _PICTURE, _DESCRIPTION, _FLAGS = 0x00C0, 0x0104, 0x0381, 0x03BF
_HIDDEN = 0x20002  # the flag, and the one that says it is set
_HAS_DATA = 0x8000


@dataclass(frozen=True)
class Shape:
    id: int
    is_hidden: bool
    is_picture: bool
    description: str
    word_art: str


def floating(drawings: bytes) -> dict[int, list[Shape]]:
    """Return the shapes by the id under which they are anchored. A group has one for them all."""
    cursor = Cursor(drawings)
    found = {}
    if cursor.has_more:
        _record(cursor)  # the settings that all drawings share
    while cursor.has_more:
        cursor.take(1)  # whether it is the drawing of the body or of the margins
        for page in _record(cursor).all(_GROUP):
            for record in page.children:
                if shapes := list(_shapes(record)):
                    found[shapes[0].id] = shapes
    return found


def description_in_line(data: bytes, at: int) -> str:
    """Return the description of the picture that is stored at this place."""
    start = at + number(data[at + 4 : at + 6])
    if number(data[start + 2 : start + 4]) != _SHAPE:
        return ""
    return next(_shapes(_record(Cursor(data, start)))).description


def _record(cursor: Cursor) -> Record:
    options, kind, size = struct.unpack("<HHI", cursor.take(8))
    return Record(kind=kind, instance=options >> 4, data=memoryview(cursor.take(size)))


def _shapes(record: Record) -> Iterator[Shape]:
    if record.kind == _GROUP:
        for child in record.children:
            yield from _shapes(child)
    elif record.kind == _SHAPE:
        values: dict[int, int] = {}
        texts: dict[int, str] = {}
        for options in record.all(_OPTIONS):
            at = 6 * options.instance  # longer values follow the table of options
            for code, value in struct.iter_unpack("<HI", options.data[:at]):
                values[code & 0x3FFF] = value
                if code & _HAS_DATA:
                    text = bytes(options.data[at : at + value]).decode("utf-16-le", "replace")
                    texts[code & 0x3FFF] = text.rstrip("\0")
                    at += value
        identity = record.first(_IDENTITY)
        yield Shape(
            id=identity.number("I") if identity else 0,
            is_hidden=values.get(_FLAGS, 0) & _HIDDEN == _HIDDEN,
            is_picture=_PICTURE in values,
            description=texts.get(_DESCRIPTION, ""),
            word_art=texts.get(_WORD_ART, ""),
        )

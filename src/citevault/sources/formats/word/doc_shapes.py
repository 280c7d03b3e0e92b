"""Read the shapes of a DOC file, as Microsoft's [MS-ODRAW] has them."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from citevault.sources.formats.colours import NONE, WHITE, Colour
from citevault.sources.formats.slides.office_art import GROUP, SHAPE, Options
from citevault.sources.formats.slides.ppt_records import Record
from citevault.sources.formats.word.doc_file import Cursor, number

_IDENTITY = 0xF00A


class Shape(NamedTuple):
    id: int
    options: Options


def floating(drawings: bytes) -> dict[int, list[Shape]]:
    """Return the shapes by the id under which they are anchored. A group has one for them all."""
    found = {}
    for drawing in _drawings(drawings):
        for page in drawing.all(GROUP):
            for record in page.children:
                if shapes := list(_shapes(record)):
                    found[shapes[0].id] = shapes
    return found


def page_colour(drawings: bytes) -> Colour:
    """Return the fill of the background, which is the one shape that stands in no group."""
    fills = (Options(shape).fill() for each in _drawings(drawings) for shape in each.all(SHAPE))
    return next(fills, NONE) or WHITE


def _drawings(data: bytes) -> Iterator[Record]:
    cursor = Cursor(data)
    if cursor.has_more:
        _record(cursor)  # the settings that all drawings share
    while cursor.has_more:
        cursor.take(1)  # whether it is the drawing of the body or of the margins
        yield _record(cursor)


def description_in_line(data: bytes, at: int) -> str:
    """Return the description of the picture that is stored at this place."""
    start = at + number(data[at + 4 : at + 6])
    if number(data[start + 2 : start + 4]) != SHAPE:
        return ""
    return Options(_record(Cursor(data, start))).description


def _record(cursor: Cursor) -> Record:
    options, kind, size = struct.unpack("<HHI", cursor.take(8))
    return Record(kind=kind, instance=options >> 4, data=memoryview(cursor.take(size)))


def _shapes(record: Record) -> Iterator[Shape]:
    if record.kind == GROUP:
        for child in record.children:
            yield from _shapes(child)
    elif record.kind == SHAPE:
        identity = record.first(_IDENTITY)
        yield Shape(id=identity.number("I") if identity else 0, options=Options(record))

"""The records of a PowerPoint 97 to 2003 file, as Microsoft's [MS-PPT] specification has them."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from citevault.sources.formats import ole

STRING = 0x0FBA
_USER_EDIT, _DIRECTORY = 0x0FF5, 0x1772
_TAGS, _BINARY_TAG, _TAG_DATA = 0x1388, 0x138A, 0x138B
_ENCRYPTED = 0xF3D1C4DF
_HEADER = struct.Struct("<HHI")


@dataclass
class Record:
    kind: int
    instance: int
    data: memoryview

    @cached_property
    def children(self) -> list["Record"]:
        """The records inside this one. Only a container has them."""
        children = []
        at = 0
        while at + _HEADER.size <= len(self.data):
            children.append(_record(self.data, at))
            at += _HEADER.size + len(children[-1].data)
        return children

    def all(self, *path: int) -> list["Record"]:
        """Return the records that are reached through containers of these kinds."""
        found = [self]
        for kind in path:
            found = [child for each in found for child in each.children if child.kind == kind]
        return found

    def first(self, *path: int) -> "Record | None":
        return next(iter(self.all(*path)), None)

    def extensions(self, *path: int) -> Iterator["Record"]:
        """Yield records that versions after 97 added, which are kept where it would not look."""
        yield from self.all(_TAGS, _BINARY_TAG, _TAG_DATA, *path)

    def number(self, layout: str, at: int = 0) -> int:
        return int(struct.unpack_from(f"<{layout}", self.data, at)[0])

    @property
    def text(self) -> str:
        return bytes(self.data).decode("utf-16-le", "replace")

    def strings(self) -> dict[int, str]:
        return {each.instance: each.text for each in self.all(STRING)}


def current(streams: Any) -> tuple[Record, dict[int, Record]]:
    """Return the document, and its slides and other parts by id, as they were last saved.

    A file may still hold earlier saves, so its records cannot simply be read from start to end.
    """
    data = memoryview(streams.openstream("PowerPoint Document").read())
    token, at = struct.unpack_from("<II", streams.openstream("Current User").read(), 12)
    if token == _ENCRYPTED:
        raise ole.encrypted()
    document_id = _expected(data, at, _USER_EDIT).number("I", 16)
    offsets: dict[int, int] = {}
    while at:
        edit = _expected(data, at, _USER_EDIT)
        for key, offset in _entries(_expected(data, edit.number("I", 12), _DIRECTORY)):
            offsets.setdefault(key, offset)
        if edit.number("I", 8) >= at:
            raise ValueError("its saves are out of order")
        at = edit.number("I", 8)
    parts = {key: _record(data, offset) for key, offset in offsets.items()}
    return parts[document_id], parts


def _record(data: memoryview, at: int) -> Record:
    options, kind, size = _HEADER.unpack_from(data, at)
    start = at + _HEADER.size
    return Record(kind=kind, instance=options >> 4, data=data[start : start + size])


def _expected(data: memoryview, at: int, kind: int) -> Record:
    record = _record(data, at)
    if record.kind != kind:
        raise ValueError("its list of slides is missing")
    return record


def _entries(directory: Record) -> Iterator[tuple[int, int]]:
    at = 0
    while at < len(directory.data):
        count, first = divmod(directory.number("I", at), 1 << 20)
        yield from enumerate(struct.unpack_from(f"<{count}I", directory.data, at + 4), start=first)
        at += 4 + 4 * count

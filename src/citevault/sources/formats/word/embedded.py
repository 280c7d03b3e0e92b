"""Read the files that a word processor's file has inside it."""

from contextlib import suppress
from contextvars import ContextVar
from typing import Any
from uuid import UUID

import olefile

from citevault.errors import CitevaultError
from citevault.sources import formats
from citevault.sources.formats import ole, writer
from citevault.sources.formats.types import Document
from citevault.sources.formats.word import controls, equation_editor
from citevault.sources.formats.word.content import Written

# An archive can hold itself, so a document inside an inserted one is not opened.
_is_inside = ContextVar("is_inside", default=False)


def document(name: str, data: bytes) -> Written:
    """Read an inserted document. One that cannot be read leaves a marker."""
    unread = Written([writer.not_read("inserted document")])
    if _is_inside.get():
        return unread
    token = _is_inside.set(True)
    try:
        if name.lower().endswith((".mht", ".mhtml")):
            found = formats.extract(Document("inserted.mht", data))
        elif data.startswith((b"PK", b"{\\rtf")):
            found = formats.extract(Document("inserted.docx", data))
        elif name.lower().endswith((".htm", ".html", ".xhtml", ".txt", ".dat")):
            is_text = name.lower().endswith(".txt")
            found = formats.extract(Document("inserted.txt" if is_text else "inserted.html", data))
        else:
            return unread
    except CitevaultError:
        return unread
    finally:
        _is_inside.reset(token)
    # The lines that its warnings name are not those of the whole, which gets its own.
    warnings = tuple(each for each in found.warnings if not each.startswith("Not read:"))
    if found.syntax != "markdown" or name.lower().endswith(".txt"):
        return Written([writer.paragraph(line) for line in found.text.split("\n")], warnings)
    return Written([found.text.strip("\n")], warnings)


def object_text(data: bytes, class_id: str = "") -> str:
    """Return what stands in the line for an object that another program made.

    `class_id` is for a control whose own data does not name its class.
    """
    start = data.find(olefile.MAGIC)  # in RTF, its class and size come first
    if start >= 0:
        with suppress(CitevaultError), ole.opened(data[start:], "object") as streams:
            return stored_text(streams, "", class_id or streams.root.clsid)
    elif len(data) > 16 and controls.is_control(class_id := str(UUID(bytes_le=data[:16]))):
        return controls.text(class_id, data[16:])
    return writer.not_read("embedded object")


def stored_text(streams: Any, folder: str, class_id: str = "") -> str:
    """As `object_text`, for an object in a folder of an open OLE container."""
    if streams.exists(name := f"{folder}Equation Native"):
        return equation_editor.text(streams.openstream(name).read())
    if streams.exists(name := f"{folder}contents"):
        class_id = streams.getclsid(folder.rstrip("/")) if folder else class_id
        if controls.is_control(class_id):
            return controls.text(class_id, streams.openstream(name).read())
    return writer.not_read("embedded object")

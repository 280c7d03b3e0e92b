"""Decode a file's bytes into text."""

import webencodings

from citevault.errors import UnreadableFile
from citevault.evidence.lines import with_lf
from citevault.sources.formats.types import Document

_HINT = "Name its encoding with --encoding, such as windows-1252 or utf-16le."


def decode(document: Document) -> str:
    """Decode by the BOM, else by the encoding that the user named, else as UTF-8."""
    encoding = document.encoding or "utf-8"
    try:
        text: str = webencodings.decode(document.data, encoding, errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(f"Line {line} is not valid {error.encoding}.", _HINT) from error
    if "\0" in text:
        raise UnreadableFile(f"It has NUL characters, so it is not {encoding} text.", _HINT)
    return with_lf(text)


def decode_page(document: Document) -> str:
    """Decode HTML as a browser does. The encoding that the user named overrides the page's own."""
    from w3lib.encoding import html_to_unicode

    header = f"text/html; charset={document.encoding}" if document.encoding else None
    encoding, text = html_to_unicode(header, document.data)
    if "\0" in text:
        raise UnreadableFile(f"It has NUL characters, so it is not {encoding} text.", _HINT)
    return with_lf(text)


def literal(name: str, data: bytes) -> str:
    """Decode UTF-8 and keep any BOM and CR, so that the text has the same digest as the file."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        message = f"{name} is not valid UTF-8, at byte {error.start:,}."
        raise UnreadableFile(message, "Save a copy as UTF-8, and give that.") from error

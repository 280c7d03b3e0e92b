"""Extract a word processor's file. Its content decides how, since suffixes are often wrong."""

from citevault.errors import UnreadableFile
from citevault.sources.formats import archive, html, ole, web_archive
from citevault.sources.formats.opendocument.package import CONTENT
from citevault.sources.formats.types import Document, Extraction
from citevault.sources.formats.word import doc, docx, odt, rtf, writing

_HEAD_BYTES = 4096


def extract(document: Document) -> Extraction:
    data = document.data
    head = data[:_HEAD_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower()
    if ole.is_ole(data):
        return writing.write(doc.read(data))
    if head.startswith(b"{\\rtf"):
        return writing.write(rtf.read(data))
    # Wikis and report tools export web pages under Word's suffix, because Word opens those too.
    if head.startswith(b"<") and b"<html" in head:
        return html.extract(document)
    if not head.startswith(b"pk") and b"multipart/related" in head:
        return web_archive.extract(document)
    if head.startswith(b"<?xml"):
        raise UnreadableFile(
            "It is an XML export, which is not read.", "Open it and save it as DOCX."
        )
    kind = document.name.rpartition(".")[2].upper()
    if kind in ("DOC", "RTF") and not head.startswith(b"pk"):
        raise UnreadableFile(
            f"It is damaged or is no {kind} file: it does not begin as one.",
            "If it is plain text, give it the suffix .txt.",
        )
    with archive.opened(data, kind) as members:
        reader = odt if CONTENT in members.namelist() else docx
        return writing.write(reader.read(members))

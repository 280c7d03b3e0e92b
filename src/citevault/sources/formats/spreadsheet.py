"""Extract spreadsheets. The content decides how one is read, since suffixes are often wrong."""

from citevault.errors import UnreadableFile
from citevault.sources.formats import archive, html, ole, text
from citevault.sources.formats.sheets import ods, xls, xlsx
from citevault.sources.formats.types import Document, Extraction

_SAVE_AGAIN = "Open it and save it as XLSX."
_HEAD_BYTES = 4096


def extract(document: Document) -> Extraction:
    data = document.data
    if ole.is_ole(data):
        with ole.opened(data, "XLS") as streams:
            return xls.extract(streams)
    # Many programs export a web page or CSV under Excel's suffix, because Excel opens those too.
    head = data[:_HEAD_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower()
    if head.startswith(b"mime-version:") or b"<workbook" in head or b"<office:document" in head:
        raise UnreadableFile("It is a web archive or XML export, not a workbook.", _SAVE_AGAIN)
    if head.startswith(b"<"):
        return html.extract(document)
    if _is_delimited(head):
        return text.table(document)
    with archive.opened(data, "spreadsheet") as members:
        names = members.namelist()
        if "xl/workbook.bin" in names:
            raise UnreadableFile("It is a binary workbook (XLSB), which is not read.", _SAVE_AGAIN)
        return ods.extract(members) if "mimetype" in names else xlsx.extract(members)


def _is_delimited(head: bytes) -> bool:
    is_binary = head.startswith((b"pk\3\4", b"%pdf")) or any(byte in head for byte in b"\1\2\x08")
    return not is_binary and any(delimiter in head for delimiter in b",;\t")

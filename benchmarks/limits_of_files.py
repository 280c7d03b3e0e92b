"""The limits on a file that is added."""

import io
import json
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path

from limits_sizes import HUGE, MB, Limits, Send, add, sparse

from citevault import Vault

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import samples

NOTION_PAGE = f"Bees {'0123456789abcdef' * 2}.md"


def add_sparse(suffix: str) -> Send:
    return lambda vault, size: add(vault, sparse(vault.path.parent / f"{size}.{suffix}", size))


def add_built(suffix: str, build: Callable[[int], bytes]) -> Send:
    def send(vault: Vault, size: int) -> None:
        file = vault.path.parent / f"built{size}.{suffix}"
        file.write_bytes(build(size))
        add(vault, file)

    return send


def add_packed(suffix: str, member: str) -> Send:
    """Add an archive that only claims to unpack to the size."""

    def build(size: int) -> bytes:
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr(member, "<a/>")
            archive.getinfo(member).file_size = size
        return data.getvalue()

    return add_built(suffix, build)


def repeated_cells(kind: str, count: int) -> bytes:
    """An OpenDocument table with one cell, and at least `count` repeats of it."""
    cell = '<table-cell number-columns-repeated="1000"><p>1</p></table-cell>'
    table = (
        f'<table><table-row number-rows-repeated="{count // 1000 + 1}">{cell}</table-row></table>'
    )
    content = f"<document-content><body><{kind}>{table}</{kind}></body></document-content>"
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return samples.zipped({"mimetype": mimetype, "content.xml": content})


def merged_cells(count: int) -> bytes:
    """A page's table of 1,000 rows, whose merged cells make at least `count` repeats."""
    cells = '<th rowspan="1000" colspan="100">1' * (count // 99_999 + 1)
    return f"<table><tr>{cells}{'<tr><td>2' * 999}</table>".encode()


def canvas(pairs: int) -> bytes:
    """Of 1,000 groups, and as many cards as make this many pairs with them."""
    groups = [{"type": "group", "label": "Beds"}] * 1000
    cards = [{"type": "text", "text": "Beans"}] * (pairs // 1000 + 1 - len(groups))
    return json.dumps({"nodes": groups + cards}).encode()


TEXT = "md json ipynb canvas html"
DOCUMENTS = "pdf docx rtf xls ods odp epub eml mbox mhtml zip png"
LIMITS: Limits = {
    **{f".{suffix} file": (100 * MB, HUGE, add_sparse(suffix)) for suffix in TEXT.split()},
    **{f".{suffix} file": (500 * MB, HUGE, add_sparse(suffix)) for suffix in DOCUMENTS.split()},
    "recording": (2000 * MB, HUGE, add_sparse("mp3")),
    "unpacked Word file": (1000 * MB, HUGE, add_packed("docx", "word/document.xml")),
    "unpacked spreadsheet": (1000 * MB, HUGE, add_packed("ods", "content.xml")),
    "unpacked book": (1000 * MB, HUGE, add_packed("epub", "content.opf")),
    "unpacked Notion export": (1000 * MB, HUGE, add_packed("zip", NOTION_PAGE)),
    "exported chats": (500 * MB, 1000 * MB, add_packed("zip", "conversations.json")),
    "repeated cells of a sheet": (
        2_000_000,
        1000 * MB,
        add_built("ods", lambda count: repeated_cells("spreadsheet", count)),
    ),
    "repeated cells of a text": (
        100_000,
        1000 * MB,
        add_built("odt", lambda count: repeated_cells("text", count)),
    ),
    "merged cells": (2_000_000, 1000 * MB, add_built("html", merged_cells)),
    "canvas's cards and groups": (5_000_000, 50_000_000, add_built("canvas", canvas)),
}

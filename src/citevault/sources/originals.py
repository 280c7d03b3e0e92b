"""Show the pages of a PDF or a scan as they are printed. `original_of` says when that may be."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from citevault.context import Context
from citevault.errors import CitevaultError, NotFound, UnreadableFile
from citevault.evidence import letters
from citevault.evidence.markers import REMOVED
from citevault.evidence.secrets import credential_in
from citevault.evidence.source import Source, locator_at
from citevault.sources import attachments, formats, limits
from citevault.sources.links import open_unfollowed
from citevault.sources.read_file import attachment_at
from citevault.sources.roots import all_roots, enclosing
from citevault.sources.viewing import Opened
from citevault.store import Row, Transaction

if TYPE_CHECKING:
    from citevault.sources.formats.page_pictures import Area, Picture

_PAGE = re.compile(r"p\. (\d+)")
_MOST_PAGES_MARKED = 3
# Fewer of a quote's letters than this may have been found by chance.
_LEAST_FOUND = 0.6
_MASKED = "A credential was masked in this file, and a picture would show it."


@dataclass(frozen=True)
class Original:
    file_hash: str
    is_pdf: bool
    page_count: int
    cover_unread: bool
    """Only the owner, who can open the file anyway, sees what was never checked for credentials."""
    data: bytes = field(compare=False, repr=False)


@dataclass(frozen=True)
class MarkedPage:
    number: int
    picture: Picture
    marks: list[Area]


def original_of(context: Context, opened: Opened) -> Original | None:
    """Return the file that a version was read from, or None if it has no printed pages.

    It raises `NotFound`, with the reason, unless the reader may read all of the version, the source
    is still in the vault, the file's bytes are those that were read, and nothing in it was masked.
    """
    row = opened.row
    if not row or row["kind"] != "file":
        return None
    suffix = PurePosixPath(row["name"]).suffix.lower()
    if opened.reading.address:  # an address need not show its format
        with context.db.read() as tx:
            suffix = tx.value("SELECT suffix FROM uploads WHERE name = ?", row["name"]) or suffix
    if not formats.is_printed(f"file{suffix}"):
        return None
    if opened.reading.state != "current" or row["digest"] != opened.reading.digest:
        raise NotFound("Only the text of this version is kept.")
    if REMOVED in opened.source.text:
        raise NotFound(_MASKED)
    with context.db.read() as tx:
        data = _bytes_of(tx, row)
    if hashlib.sha256(data).hexdigest() != row["file_hash"]:
        raise NotFound("The file that this text was read from is not at hand.")
    return Original(
        file_hash=row["file_hash"],
        is_pdf=suffix == ".pdf",
        page_count=page_at(opened.source, len(opened.source.lines)),
        cover_unread=not context.principal.owner,
        data=data,
    )


def page_at(source: Source, line: int) -> int:
    """The number of the page that a line is on."""
    page = _PAGE.match(locator_at(source.locators, line) or "")
    return int(page[1]) if page else 1


def picture_of(original: Original, number: int) -> Picture:
    """Draw a page, or raise `NotFound` with the reason why it is not shown."""
    if not 1 <= number <= original.page_count:
        raise NotFound(f"There is no page {number}.")
    try:
        picture = _drawn(original, number)
    except UnreadableFile as error:
        raise NotFound(error.message) from error
    # Masking never saw what extraction leaves out, such as a running header or struck words.
    if credential_in(picture.text):
        raise NotFound("This page has a credential on it.")
    return picture


def cited_pages(original: Original, opened: Opened) -> list[MarkedPage]:
    """Draw the pages that the quote is on, with its words marked."""
    source = opened.source
    first = page_at(source, opened.lines.start)
    last = page_at(source, opened.lines[-1])
    if last - first >= _MOST_PAGES_MARKED:
        return [MarkedPage(first, picture_of(original, first), [])]
    start, end = opened.quote
    quote = source.text[start:end]
    around = {
        "before": source.text[max(start - 2000, 0) : start],
        "after": source.text[end:][:2000],
    }
    wanted = len(letters.letters_of(quote))
    pages = []
    found = 0
    # A paragraph that runs over the foot of a page belongs, in the text, to where it began.
    for number in range(first, min(last + 1, original.page_count) + 1):
        if number > last and found >= 0.9 * wanted:
            break
        picture = picture_of(original, number)
        spans = letters.find(quote, picture.letters, **around)
        found += sum(span[1] - span[0] for span in spans)
        pages.append(MarkedPage(number, picture, picture.areas_of(spans)))
    if not found or found < _LEAST_FOUND * wanted:
        return [MarkedPage(first, pages[0].picture, [])]
    return [page for page in pages if page.marks]


def _bytes_of(tx: Transaction, source: Row) -> bytes:
    """Read a file or an upload. One that cannot be read gives no bytes."""
    if not source["path"]:
        select = "SELECT data FROM uploads WHERE name = ? AND job IS NULL"
        return bytes(tx.value(select, source["name"]) or b"")
    try:
        if attachments.is_attached(source["path"]):
            root = enclosing(all_roots(tx), source["path"])
            return attachment_at(source["path"], root.encoding if root else None).data
        with open_unfollowed(source["path"]) as file:
            return file.read(limits.DOCUMENT_BYTES) or b""
    except (OSError, CitevaultError):
        return b""


def _drawn(original: Original, number: int) -> Picture:
    from citevault.sources.formats import page_pictures  # PDFium and OCR are slow to load

    slot = _slot(original.file_hash, number, cover_unread=original.cover_unread)
    if not slot:
        draw = page_pictures.of_pdf if original.is_pdf else page_pictures.of_image
        slot.append(draw(original.data, number, cover_unread=original.cover_unread))
    return slot[0]


@lru_cache(maxsize=16)
def _slot(file_hash: str, number: int, *, cover_unread: bool) -> list[Picture]:
    """Remember the latest pages, and not their whole files. A scan takes seconds to read."""
    return []

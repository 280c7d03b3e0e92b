"""Keep what is at a web address as a source. Like an upload, it lives in the store.

Only `add` fetches. A sync reads the kept bytes again if the readers have changed.
"""

import re
import time
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from http.client import responses
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import webencodings

from citevault.errors import CitevaultError, UnreadableFile
from citevault.progress import Progress
from citevault.settings import Settings
from citevault.sources import addresses, formats, limits, mask_secrets, uploads
from citevault.sources.catalog import FileResult
from citevault.sources.download import SAVE_IT, Download, download
from citevault.sources.download_sheets import with_sheets
from citevault.sources.formats.decoding import decode_page
from citevault.sources.formats.markup import tree
from citevault.sources.formats.types import Document
from citevault.sources.read_file import Served
from citevault.sources.roots import Options
from citevault.store import Database

_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "application/epub+zip": ".epub",
    "application/json": ".json",
    "text/markdown": ".md",
    "text/csv": ".csv",
}
# A page with more words than this is about an error or a sign-in, rather than being one.
_NOTICE_WORDS = 150
_ERRORS = "|".join(
    rf"{code}(?:\W+(?:error|(?:page |file )?{re.escape(phrase)}))?"
    for code, phrase in responses.items()
    if code >= 400
)
_ERROR_TITLE = re.compile(
    rf"(?:(?:http )?(?:error )?(?:{_ERRORS})|(?:page )?not found|access denied)"
    r"[.!]?(?: [|–—·-] .*)?",
    re.IGNORECASE,
)


def add(
    db: Database, settings: Settings, given: Sequence[str], options: Options, progress: Progress
) -> list[FileResult]:
    """Fetch each address. One that fails leaves its earlier version, if it has one."""
    with db.write() as tx:
        hash_key = uploads.name_key(tx)
    by_name = {addresses.name_of(address, hash_key): address for address in given}
    results = []
    for done, (name, address) in enumerate(by_name.items()):
        progress("Fetching", done, len(by_name))
        try:
            fetched, served = _fetch(address)
        except CitevaultError as error:
            results.append(uploads.failure(db, name, str(error)))
            continue
        page = uploads.Fetched(
            name=name,
            address=addresses.storable(address, hash_key),
            served=served,
            data=fetched.data,
        )
        result = uploads.keep_fetched(db, settings, page, options)
        if fetched.redirected_to and result.status in ("added", "updated"):
            final = addresses.name_of(fetched.redirected_to[: addresses.ADDRESS_CHARS], hash_key)
            if final != name:
                reason = f"It redirected to {final}. {result.reason or ''}".strip()
                result = replace(result, reason=reason)
        results.append(result)
    progress("Fetching", len(by_name), len(by_name))
    return results


def _fetch(address: str) -> tuple[Download, Served]:
    deadline = time.monotonic() + limits.DOWNLOAD_SECONDS
    fetched = download(addresses.parsed(address), deadline, most_bytes=limits.DOWNLOAD_BYTES)
    served = _served(fetched, address)
    if served.suffix != ".html":
        return fetched, served
    root = tree.parse(decode_page(Document("page.html", fetched.data, served.charset)))
    _refuse_notice(fetched, deepcopy(root))
    if archive := with_sheets(fetched, root, address, deadline):
        return replace(fetched, data=archive), replace(served, suffix=".mhtml")
    return fetched, served


def _served(fetched: Download, address: str) -> Served:
    """Choose the format by the reply's type. Only a vague one leaves it to the address."""
    charset = fetched.charset if webencodings.lookup(fetched.charset or "") else None
    path = PurePosixPath(urlsplit(fetched.redirected_to or address).path)
    is_text = fetched.media_type == "text/plain"
    if fetched.data.startswith(b"%PDF-"):
        suffix = ".pdf"
    elif fetched.media_type in _SUFFIXES:
        suffix = _SUFFIXES[fetched.media_type]
    elif formats.is_document(path.name) or (is_text and formats.is_code(path.name)):
        suffix = path.suffix.lower()
    elif fetched.data.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html")):
        suffix = ".html"
    elif is_text:
        suffix = ".txt"
    else:
        suffix = ""
    if not suffix or fetched.data.startswith(mask_secrets.KEPT_TEXT):
        kind = fetched.media_type[:80] or "not stated"
        raise UnreadableFile(f"It is no page or document: its type is {kind}.", SAVE_IT)
    return Served(suffix=suffix, charset=charset)


def _refuse_notice(fetched: Download, root: tree.Element) -> None:
    """Some servers answer 200 with an error page, or redirect to a form for signing in."""
    for element in list(root.iter("script", "style", "nav", "footer")):
        tree.replace(element)
    if len(tree.flat_text(root).split()) > _NOTICE_WORDS:
        return
    titles = (" ".join(tree.flat_text(title).split()) for title in root.iter("title", "h1"))
    if error := next(filter(_ERROR_TITLE.fullmatch, titles), None):
        raise UnreadableFile(f"It is an error page: “{error[:40]}”.", SAVE_IT)
    if fetched.redirected_to and root.find(".//input[@type='password']") is not None:
        raise UnreadableFile("It redirects to a page for signing in.", SAVE_IT)

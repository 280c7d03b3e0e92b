"""Fetch the style sheets of a page from its own site, within what is left of the page's limits."""

from urllib.parse import urljoin, urlsplit

from citevault.errors import CitevaultError, UnreadableFile
from citevault.sources import addresses, limits
from citevault.sources.download import Download, download, origin
from citevault.sources.formats import web_archive
from citevault.sources.formats.markup import linked
from citevault.sources.formats.markup.tree import Element


def with_sheets(page: Download, root: Element, address: str, deadline: float) -> bytes | None:
    """Return the page and its sheets as a web archive, or None if it links to none."""
    named = addresses.parsed(address)
    base = page.redirected_to or named.geturl()
    sheets: dict[str, bytes] = {}
    causes: dict[str, str] = {}

    def fetch(reference: str) -> bytes:
        target = urlsplit(urljoin(base, reference))
        if origin(target.geturl()) != origin(base):
            raise UnreadableFile("It is on another site.")
        if origin(base) == origin(named.geturl()):  # with the user and password, if any
            target = target._replace(netloc=named.netloc)
        room = min(limits.STYLE_BYTES, limits.DOWNLOAD_BYTES - len(page.data))
        sheet = download(target, deadline, most_bytes=room, same_origin=True)
        if sheet.media_type == "text/html":
            raise UnreadableFile("The server sent a page in its place.")
        return sheet.data

    def read(reference: str) -> bytes:
        if reference not in sheets:
            try:
                sheets[reference] = fetch(reference)
            except CitevaultError as error:
                causes[reference] = error.message
                raise
        return sheets[reference]

    linked.sheets_of(root, read)
    return web_archive.packed(page.data, sheets, causes) if sheets or causes else None

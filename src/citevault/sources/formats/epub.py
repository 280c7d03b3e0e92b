"""Extract EPUB books: the chapters in reading order, labelled from the table of contents."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZipFile

from citevault.errors import UnreadableFile
from citevault.sources.formats import archive, writer
from citevault.sources.formats.decoding import decode_page
from citevault.sources.formats.markup import page, tree
from citevault.sources.formats.types import Document, Extraction

_Contents = dict[str, list[tuple[str, str]]]
"""For each member, the anchors that the table of contents points at, with their labels."""


def extract(document: Document) -> Extraction:
    with archive.opened(document.data, "EPUB") as book:
        rootfile = archive.xml(book, "META-INF/container.xml").find(".//{*}rootfile")
        if rootfile is None:
            raise ValueError("it names no package document")
        base = rootfile.attrib["full-path"]
        package = archive.xml(book, base)
        items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
        spine = (items[ref.get("idref")] for ref in package.iterfind("{*}spine/{*}itemref"))
        chapters = {
            _member(base, item.attrib["href"]): item.get("media-type", "html") for item in spine
        }
        if _encrypted(book).intersection(chapters):
            raise UnreadableFile("It is protected by DRM.", "Add a copy that has no DRM.")
        contents = _contents(book, base, list(items.values()))
        pages = {name: _chapter(book, name, media_type) for name, media_type in chapters.items()}
    return writer.assemble(
        [part for name in pages for part in _parts(pages[name], contents.get(name, []))],
        title=writer.stated_title(package.findtext(".//{*}title")),
        warnings=[warning for chapter in pages.values() for warning in chapter.warnings],
    )


def _member(base: str, href: str) -> str:
    """Return the name of the archive member that a link in the member `base` points to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(href)))


def _encrypted(book: ZipFile) -> set[str]:
    """Return the encrypted members. Books without DRM may have some too: their fonts."""
    name = "META-INF/encryption.xml"
    if name not in book.namelist():
        return set()
    references = archive.xml(book, name).iter("{*}CipherReference")
    return {_member("", reference.get("URI", "")) for reference in references}


def _page(book: ZipFile, name: str) -> tree.Element:
    return tree.parse(decode_page(Document(name, book.read(name))))


def _chapter(book: ZipFile, name: str, media_type: str) -> page.Page:
    if "html" not in media_type:
        return page.Page(blocks=[writer.not_read("picture")], anchors={}, warnings=[])

    def read_linked(reference: str) -> bytes:
        try:
            return book.read(_member(name, reference.partition("?")[0]))
        except KeyError as error:
            raise UnreadableFile("It is not in the book.") from error

    return page.read(_page(book, name), read_linked)


def _contents(book: ZipFile, base: str, items: list[tree.Element]) -> _Contents:
    """Read the table of contents, preferring EPUB 3's navigation page to the older NCX file."""
    present = set(book.namelist())
    contents: _Contents = {}
    for item in sorted(items, key=lambda item: not _is_navigation_page(item)):
        name = _member(base, item.get("href", ""))
        if name not in present:
            continue
        for href, label in _entries(book, name, item):
            target, _, anchor = href.partition("#")
            contents.setdefault(_member(name, target), []).append((anchor, writer.clean(label)))
        if contents:
            break
    return contents


def _is_navigation_page(item: tree.Element) -> bool:
    return "nav" in item.get("properties", "").split()


def _entries(book: ZipFile, name: str, item: tree.Element) -> Iterator[tuple[str, str]]:
    """Yield the link and label of each entry, if this member is a table of contents."""
    if _is_navigation_page(item):
        for nav in _page(book, name).iter("nav"):
            if "toc" in nav.get("epub:type", "toc"):
                yield from ((link.get("href", ""), tree.flat_text(link)) for link in nav.iter("a"))
    elif item.get("media-type") == "application/x-dtbncx+xml":
        for target in archive.xml(book, name).iterfind(".//{*}navPoint/{*}content"):
            yield target.get("src", ""), target.getparent().findtext("{*}navLabel/{*}text", "")


def _parts(
    chapter: page.Page, entries: list[tuple[str, str]]
) -> Iterator[tuple[str | None, list[str]]]:
    """Split a member where the table of contents points into it. Yields labels and blocks."""
    # A part with no label continues the chapter before it: long chapters span several members.
    labels: dict[int, str] = {}
    for anchor, label in entries:
        if not anchor or anchor in chapter.anchors:
            labels.setdefault(chapter.anchors.get(anchor, 0), label)
    starts = sorted({0, *labels})
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        yield labels.get(start), chapter.blocks[start:end]

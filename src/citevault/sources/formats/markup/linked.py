"""Gather a page's style sheets: its own, those that it links to, and those that they import."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import urljoin, urlsplit
from urllib.request import DataHandler, Request

import tinycss2
from tinycss2.bytes import decode_stylesheet_bytes

from citevault.errors import CitevaultError, TooLarge, UnreadableFile
from citevault.evidence.secrets import without_credentials
from citevault.sources import limits
from citevault.sources.formats.markup import css
from citevault.sources.formats.markup.tree import Element
from citevault.sources.formats.types import ReadLinked

_MOST_NAMED = 3
_NAME_CHARS = 100


@dataclass
class Sheets:
    texts: list[str] = field(default_factory=list)
    """In the order in which they apply."""
    missing: dict[str, str] = field(default_factory=dict)
    """Why each of the others was not read, by its address."""

    def warnings(self) -> list[str]:
        names_by_cause: dict[str, list[str]] = {}
        for reference, cause in self.missing.items():
            names_by_cause.setdefault(cause, []).append(_shown(reference))
        warnings = []
        for cause, names in names_by_cause.items():
            named = ", ".join(names[:_MOST_NAMED])
            if len(names) > _MOST_NAMED:
                named += f" and {len(names) - _MOST_NAMED:,} more"
            warnings.append(
                f"Style sheet not read, so text that it hides may be included: {named}. {cause}"
            )
        return warnings


def sheets_of(root: Element, read: ReadLinked | None) -> Sheets:
    """`read` is None for a page that has no files beside it."""
    gatherer = _Gatherer(read)
    base = next((each.get("href") for each in root.iter("base") if each.get("href")), "")
    for element in root.iter("style", "link"):
        if not _applies(element):
            continue
        if element.tag == "style":
            gatherer.add(element.text or "", base, importers=())
        else:
            gatherer.follow(element.get("href").strip(), base, importers=())
    return gatherer.sheets


def _applies(element: Element) -> bool:
    if next(element.iterancestors("noscript", "template"), None) is not None:
        return False
    # So as not to hold up the page, a link may become a sheet for the screen once it has loaded.
    on_load = element.get("onload", "")
    if "media" not in on_load and not css.is_for_screen(element.get("media", "")):
        return False
    if element.tag == "style":
        return True
    relations = element.get("rel", "").lower().split()
    is_off = "alternate" in relations or element.get("disabled") is not None
    is_sheet = "stylesheet" in relations or "stylesheet" in on_load
    return is_sheet and not is_off and bool(element.get("href", "").strip())


class _Gatherer:
    def __init__(self, read: ReadLinked | None) -> None:
        self.sheets = Sheets()
        self._read = read
        self._count = 0
        self._size = 0

    def add(self, text: str, base: str, importers: tuple[str, ...]) -> None:
        for href in _imports(text) if "@import" in text.lower() else ():
            self.follow(href, base, importers)
        self.sheets.texts.append(text)

    def follow(self, href: str, base: str, importers: tuple[str, ...]) -> None:
        try:
            reference = _joined(base, href)
            if reference in importers or reference in self.sheets.missing:
                return
            data = self._within_limits(reference)
        except ValueError:
            self.sheets.missing[href] = "Its address is malformed."
        except CitevaultError as error:
            self.sheets.missing[reference] = error.message
        else:
            self.add(str(decode_stylesheet_bytes(data)[0]), reference, (*importers, reference))

    def _within_limits(self, reference: str) -> bytes:
        self._count += 1
        if self._count > limits.STYLE_SHEETS:
            raise TooLarge(f"The page has over {limits.STYLE_SHEETS} sheets.")
        data = self._bytes(reference) if self._size <= limits.STYLE_BYTES else b""
        self._size += len(data)
        if self._size > limits.STYLE_BYTES:
            raise TooLarge(f"The page's sheets are over {limits.STYLE_BYTES:,} bytes.")
        return data

    def _bytes(self, reference: str) -> bytes:
        if reference.startswith("data:"):
            return bytes(DataHandler().data_open(Request(reference)).read())
        if not self._read:
            raise UnreadableFile("It did not come with the page.")
        return self._read(reference)


def _joined(base: str, href: str) -> str:
    """Like `urljoin`, but an address that is relative to the page stays so, with its `../`."""
    href = href.partition("#")[0].replace("\\", "/")
    if urlsplit(base).scheme or urlsplit(href).scheme or base.startswith("/"):
        return urljoin(base, href)
    return posixpath.join(posixpath.dirname(urlsplit(base).path), href) if base else href


@lru_cache(16)  # the pages of a site share their sheets
def _imports(sheet: str) -> list[str]:
    return list(_imported(sheet))


def _imported(sheet: str) -> Iterator[str]:
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type != "at-rule" or rule.lower_at_keyword != "import":
            continue
        tokens = [token for token in rule.prelude if token.type != "whitespace"]
        if not tokens:
            continue
        target, *conditions = tokens
        media = [token.serialize() for token in conditions if token.type != "function"]
        if css.is_for_screen(" ".join(word for word in media if word != "layer")):
            inside = target.arguments if target.type == "function" else [target]
            yield from (token.value for token in inside if token.type in ("string", "url"))


def _shown(reference: str) -> str:
    """Without a query or a user's name, which may be secret."""
    address = reference.partition("?")[0]
    if "//" in address:
        address = address.partition("//")[2].rpartition("@")[2]
    return without_credentials(" ".join(address.split()))[-_NAME_CHARS:]

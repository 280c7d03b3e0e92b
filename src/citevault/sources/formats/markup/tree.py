"""Parse HTML, and walk it without recursion, because unclosed tags nest very deeply."""

import re
from typing import Any, TypeAlias

from lxml import etree

from citevault.errors import UnreadableFile
from citevault.sources.formats import writer

Element: TypeAlias = Any

NUMBER = "data-citevault-number"
"""The attribute that holds the number of a list item, as it is shown."""
GAP = "\u2028"
"""Stands for struck-out words. It counts as a space, which is not needed before punctuation."""
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = {
    *HEADINGS,
    "address",
    "article",
    "aside",
    "blockquote",
    "body",
    "caption",
    "center",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "fieldset",
    "figcaption",
    "figure",
    "footer",
    "form",
    "header",
    "hr",
    "legend",
    "li",
    "main",
    "menu",
    "ol",
    "p",
    "pre",
    "section",
    "summary",
    "table",
    "td",
    "th",
    "tr",
    "ul",
}
# Browsers show what follows these tags, whereas the parser would put it outside the tree.
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_UNDECODED = re.compile("\ufffd+")
# The parser takes these, but no text that has one can be put back into the tree.
_CONTROL = re.compile(
    r"[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d);?"
    r"|&#x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]);?",
    re.IGNORECASE,
)
_GAP_BEFORE_MARK = re.compile(rf"(?<!\s)(?=\s*?{GAP})\s++(?=[.,;:!?)])")


def parse(html: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    html = _UNDECODED.sub(writer.not_read("character"), _DOCUMENT_END.sub("", html))
    root = etree.fromstring(_CONTROL.sub(" ", html).encode(), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise UnreadableFile(
            "Its elements are nested too deeply to be read in full.",
            "Close the tags that were left open, or save the page again from a browser.",
        )
    return etree.Element("html") if root is None else root


def walk(root: Element) -> Any:
    """Iterate over start and end events. The iterator has a `skip_subtree` method."""
    return etree.iterwalk(root, events=("start", "end"))


def replace(element: Element, text: str = "") -> None:
    """Put text in the place of an element and all that it holds."""
    element.clear(keep_tail=True)
    element.tag = "span"
    element.text = text


def has_text(element: Element) -> bool:
    return bool(first_text(element))


def first_text(element: Element) -> str:
    return next(filter(None, map(str.strip, element.itertext())), "")


def prepend(element: Element, text: str) -> None:
    """Put text at the start of an element's first line."""
    while len(element) and not (element.text or "").strip() and element[0].tag in BLOCKS:
        element = element[0]
    element.text = text + (element.text or "")


def append(element: Element, text: str) -> None:
    if len(element):
        element[-1].tail = (element[-1].tail or "") + text
    else:
        element.text = (element.text or "") + text


def is_in_line(element: Element) -> bool:
    """Whether there are words straight before it, or after it."""
    before = element.getprevious()
    parent = element.getparent()
    if parent is None:
        return False
    text = (parent.text if before is None else before.tail) or ""
    return bool(text.strip() or (element.tail or "").strip())


def is_menu(element: Element) -> bool:
    """Whether its text is mostly links."""
    linked = sum(_letters(link) for link in element.iter("a") if link.get("href"))
    return 2 * linked > _letters(element)


def _letters(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def without_gaps(text: str) -> str:
    """Close the gaps that struck-out words left before punctuation."""
    return _GAP_BEFORE_MARK.sub("", text) if GAP in text else text


def flat_text(root: Element, *, line_break: str = " ") -> str:
    """Return all the text in an element, with its blocks and lines kept apart."""
    parts: list[str] = []
    for event, element in walk(root):
        apart = element.tag in BLOCKS or (element.tag == "br" and event == "start")
        if apart and parts and (element.tag == "br" or parts[-1] != line_break):
            parts.append(line_break)
        if event == "start":
            number = element.get(NUMBER) if element.tag == "li" else None
            text = f"{number} {element.text or ''}" if number else element.text
        else:
            text = "" if element is root else element.tail
        if text:
            parts.append(text)
    return without_gaps("".join(parts))

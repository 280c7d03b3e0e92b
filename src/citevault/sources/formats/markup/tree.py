"""Parse HTML, and walk it without recursion, because unclosed tags nest very deeply."""

import re
from typing import Any, TypeAlias

from lxml import etree

from citevault.errors import UnreadableFile
from citevault.sources.formats import writer

Element: TypeAlias = Any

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


def parse(html: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(_DOCUMENT_END.sub("", html).encode(), parser)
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


def opening_text(element: Element) -> str:
    """Return the text before the element's first child."""
    text: str = element.text or ""
    return writer.superscript(text) if element.tag == "sup" else text


def flat_text(root: Element, *, line_break: str = " ") -> str:
    """Return all the text in an element, with its blocks and lines kept apart."""
    parts: list[str] = []
    for event, element in walk(root):
        apart = element.tag in BLOCKS or (element.tag == "br" and event == "start")
        if apart and parts and (element.tag == "br" or parts[-1] != line_break):
            parts.append(line_break)
        if event == "start":
            text = opening_text(element)
        else:
            text = "" if element is root else element.tail
        if text:
            parts.append(text)
    return "".join(parts)

"""Remove what the markup shows to be navigation, and label headers, footers and comments.

When in doubt, text stays.
"""

import re

from citevault.sources.formats import writer
from citevault.sources.formats.markup import components, tree
from citevault.sources.formats.markup.tree import HEADINGS, Element, replace, walk

_TAGS = {"title", "script", "style", "nav", "datalist", "noframes", "noembed", "xml"}
_MARKED_BY_TAG = {*_TAGS, "button", "template", "noscript", "sup"}
_ROLES = {
    "navigation",
    "search",
    "menu",
    "menubar",
    "toolbar",
    "doc-noteref",
    "doc-backlink",
    "doc-pagebreak",
    "noteref",
    "pagebreak",
}
_CLASSES = {
    "navbar",
    "navbox",
    "breadcrumb",
    "breadcrumbs",
    "skip-link",
    "cookie-banner",
    "headerlink",
    "footnote-ref",
    "footnote-reference",
    "footnote-backref",
    "linenos",
    "mw-editsection",
    "mw-cite-backlink",
    "mw-jump-link",
    "mw-indicators",
    "printfooter",
    "catlinks",
    "material-icons",
    "material-symbols-outlined",
}
_SECTIONS = ("main", "article", "section", "aside", "blockquote", "figure")
_NOTE_MARK = re.compile(r"\[[^\]]{1,12}\]|\d{1,3}|[*†‡]+")


def prune(root: Element) -> None:
    """Remove menus, buttons and note markers from the tree, in place."""
    _remove_marked(root)
    for margin, _ in _margins(root):
        _remove_menus([*margin.iterdescendants("ul", "ol"), margin])
    for header in list(root.iter("header")):
        if header.find("h1") is not None:
            _remove_menus(list(header.iterchildren("div", "ul")))
    mains = root.xpath("//main | //*[@role='main']")
    if len(mains) == 1:
        for inner in [mains[0], *mains[0].iterancestors()]:
            _remove_menus([*inner.itersiblings(), *inner.itersiblings(preceding=True)])


def label_margins(root: Element) -> None:
    """Write the page's header and footer, and the comments in an exported sheet, with labels."""
    for margin, label in _margins(root):
        text = writer.clean(tree.flat_text(margin))
        replace(margin, f"{label}: {text}" if text else "")
        margin.tag = "p"
    for comment in list(root.iter("comment")):
        text = writer.clean(tree.flat_text(comment))
        replace(comment)
        tree.append(comment.getparent(), f" (Comment: {text})")


def _margins(root: Element) -> list[tuple[Element, str]]:
    """The headers and footers of the page itself, rather than of its articles, with labels."""
    found = []
    events = walk(root)
    for event, element in events:
        if event == "end":
            continue
        if element.tag in _SECTIONS or element.get("role") == "main":
            events.skip_subtree()
        elif label := _margin_label(element):
            found.append((element, label))
            events.skip_subtree()
    return found


def _margin_label(element: Element) -> str:
    """A header with prose is part of the text, and so is a footer that holds footnotes."""
    if element.tag == "div" and element.get("title") in ("header", "footer"):  # from LibreOffice
        return str(element.get("title")).capitalize()
    if element.tag == "header" or element.get("role") == "banner":
        return "Header" if next(element.iter("p", *HEADINGS), None) is None else ""
    is_footer = "footer" in (element.tag, element.get("id")) or element.get("role") == "contentinfo"
    # One that was never closed may hold the whole page.
    if not is_footer or next(element.iter("main", "article", "h1"), None) is not None:
        return ""
    return "" if "footnote" in element.get("class", "") else "Footer"


def _remove_marked(root: Element) -> None:
    marked = []
    events = walk(root)
    for event, element in events:
        if event == "start" and element.tag not in ("html", "body") and _is_marked(element):
            marked.append(element)
            events.skip_subtree()
    for element in marked:
        tag = element.tag
        replace(element)
        if tag in ("td", "th"):  # its neighbours must stay in their columns
            element.tag = tag


def _is_marked(element: Element) -> bool:
    if not element.attrib and element.tag not in _MARKED_BY_TAG:
        return False
    roles = f"{element.get('role', '')} {element.get('epub:type', '')}".split()
    if element.tag == "title" and element.getparent().tag == "svg":
        return False
    if element.tag in _TAGS or _ROLES.intersection(roles):
        return True
    classes = element.get("class", "").split()
    if _CLASSES.intersection(classes) or ("noprint" in classes and tree.is_menu(element)):
        return True
    match element.tag:
        case "button":
            return not _button_says_something(element)
        case "template":
            return not components.is_component(element)
        case "noscript":
            return "javascript" in "".join(element.itertext()).lower()
    return _is_note_mark(element)


def _button_says_something(button: Element) -> bool:
    """Whether it is a heading's text, a box to tick, or a word of a sentence."""
    if button.getparent().tag in (*HEADINGS, "dt", "th", "summary") or button.get("aria-checked"):
        return True
    return tree.is_in_line(button) and next(button.iterancestors("pre"), None) is None


def _is_note_mark(element: Element) -> bool:
    if element.tag not in ("sup", "a"):
        return False
    link = element.find("a") if element.tag == "sup" else element
    if link is None or "#" not in link.get("href", ""):
        return False
    text = "".join(element.itertext()).strip()
    raised = element.tag == "sup" or element.find("sup") is not None
    return text in ("¶", "#", "↩", "↩︎") or (raised and bool(_NOTE_MARK.fullmatch(text)))


def _remove_menus(elements: list[Element]) -> None:
    for element in elements:
        if tree.is_menu(element) and element.find(".//h1") is None:
            replace(element)

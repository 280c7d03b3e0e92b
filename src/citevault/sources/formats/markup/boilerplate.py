"""Remove what the markup identifies as not being content. When in doubt, text stays."""

import re

from citevault.sources.formats.markup.tree import HEADINGS, Element, replace, walk

_TAGS = {
    "title",
    "script",
    "style",
    "template",
    "nav",
    "svg",
    "canvas",
    "iframe",
    "dialog",
    "select",
    "datalist",
    "audio",
    "video",
    "rp",
    "rt",
    "annotation",
    "annotation-xml",
}
_ROLES = {
    "navigation",
    "search",
    "contentinfo",
    "menu",
    "menubar",
    "toolbar",
    "dialog",
    "doc-noteref",
    "doc-backlink",
    "doc-pagebreak",
    "noteref",
    "pagebreak",
}
_CLASSES = {
    "noprint",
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
}
_SECTIONS = ("main", "article", "section", "aside", "blockquote", "figure")
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\[[^\]]{1,12}\]|\d{1,3}|[*†‡]+")


def prune(root: Element) -> None:
    """Remove menus, footers, hidden elements and note markers from the tree, in place."""
    _remove_marked(root)
    for header in list(root.iter("header")):
        if header.find("h1") is not None:
            _remove_menus(list(header.iterchildren("div", "ul")))
    mains = root.xpath("//main | //*[@role='main']")
    if len(mains) == 1:
        for inner in [mains[0], *mains[0].iterancestors()]:
            _remove_menus([*inner.itersiblings(), *inner.itersiblings(preceding=True)])


def _remove_marked(root: Element) -> None:
    replacements = []
    section_depth = 0
    events = walk(root)
    for event, element in events:
        if element.tag in _SECTIONS or element.get("role") == "main":
            section_depth += 1 if event == "start" else -1
        if event == "end" or element.tag in ("html", "body"):
            continue
        if element.tag == "math" and element.get("alttext"):
            replacements.append((element, element.get("alttext")))
        elif _is_marked(element) or (not section_depth and _is_header_or_footer(element)):
            replacements.append((element, ""))
        else:
            continue
        events.skip_subtree()
    for element, text in replacements:
        tag = element.tag
        replace(element, text)
        if tag in ("td", "th"):  # its neighbours must stay in their columns
            element.tag = tag


def _is_marked(element: Element) -> bool:
    roles = f"{element.get('role', '')} {element.get('epub:type', '')}".split()
    if element.tag in _TAGS or _ROLES.intersection(roles):
        return True
    if _CLASSES.intersection(element.get("class", "").split()):
        return True
    if element.tag == "button":  # in an accordion, the button holds the question
        return element.getparent().tag not in (*HEADINGS, "dt", "th", "summary")
    if element.tag == "noscript":
        return "javascript" in "".join(element.itertext()).lower()
    return _is_note_mark(element) or ("tabpanel" not in roles and _is_hidden(element))


def _is_hidden(element: Element) -> bool:
    if element.get("hidden") not in (None, "until-found") or element.get("aria-hidden") == "true":
        return True
    # A formula is often hidden behind a picture of itself.
    return bool(_INVISIBLE.search(element.get("style", ""))) and element.find("math") is None


def _is_note_mark(element: Element) -> bool:
    if element.tag not in ("sup", "a"):
        return False
    link = element.find("a") if element.tag == "sup" else element
    if link is None or "#" not in link.get("href", ""):
        return False
    text = "".join(element.itertext()).strip()
    raised = element.tag == "sup" or element.find("sup") is not None
    return text in ("¶", "#", "↩", "↩︎") or (raised and bool(_NOTE_MARK.fullmatch(text)))


def _is_header_or_footer(element: Element) -> bool:
    """Whether this is a header with no prose, or a footer that holds no footnotes."""
    if element.tag == "header" or element.get("role") == "banner":
        return next(element.iter("p", *HEADINGS), None) is None
    footer = element.tag == "footer" or element.get("id") == "footer"
    return bool(footer and "footnote" not in element.get("class", ""))


def _remove_menus(elements: list[Element]) -> None:
    """Remove the elements whose text is mostly links."""
    for element in elements:
        linked = sum(_letters(link) for link in element.iter("a") if link.get("href"))
        if 2 * linked > _letters(element) and element.find(".//h1") is None:
            replace(element)


def _letters(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())

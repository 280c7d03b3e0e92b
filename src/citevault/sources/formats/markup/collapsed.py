"""Open the sections that a click would open: accordions, tabs and `details`."""

import re
from collections.abc import Iterator

from lxml import etree

from citevault.sources.formats import writer
from citevault.sources.formats.markup import hidden, tree
from citevault.sources.formats.markup.css import Styles
from citevault.sources.formats.markup.tree import BLOCKS, HEADINGS, Element

_LABEL = "Collapsed section: "
_TARGETS = ("aria-controls", "data-bs-target", "data-target")
_TOGGLES = ("data-bs-toggle", "data-toggle")
_OPENING = {*_TARGETS, *_TOGGLES}
_PANEL_CLASS = re.compile(r"accordion|collaps|tab-?pane|tab-?content")


def expand(root: Element, styles: Styles) -> None:
    for details in root.iter("details"):
        summary = details.find("summary")
        if summary is not None and details.get("open") is None:
            _label(summary)
    for comment in root.iter("comment"):  # of a cell, in a sheet that LibreOffice exported
        styles.show(comment)
    openers = dict(_openers(root))
    for panel in list(root.iter()):
        is_closed = hidden.is_hidden(panel, styles)
        opener = openers.get(panel.get("id"))
        if opener is None and is_closed and panel.tag in BLOCKS:
            opener = _opener_before(panel)
        if opener is None and not (is_closed and _is_panel(panel)):
            continue
        styles.show(panel)
        if opener is None or panel.tag not in BLOCKS or not _has_prose(panel):
            continue
        if _is_tab(opener):
            _move_to_panel(opener, panel)
            continue
        for button in opener.iter("button"):  # which would be left out, like any other
            button.tag = "span" if button.getparent().tag in HEADINGS else "div"
        if is_closed or opener.get("aria-expanded") == "false":
            _label(opener)


def _openers(root: Element) -> Iterator[tuple[str, Element]]:
    """Yield the id of each element that another one opens, with that one."""
    for element in root.iter():
        if _OPENING.isdisjoint(element.keys()):
            continue
        toggle = "".join(element.get(name, "") for name in _TOGGLES)
        if element.get("aria-haspopup", "false") != "false" or toggle in ("modal", "dropdown"):
            continue
        names = (*_TARGETS, "href") if toggle else _TARGETS
        if toggle or element.tag in ("button", "a") or _is_tab(element) or _toggles(element):
            for name in " ".join(element.get(name, "") for name in names).split():
                yield name.removeprefix("#"), element


def _opener_before(panel: Element) -> Element | None:
    """The element before it, if that is plainly there to be clicked."""
    before = panel.getprevious()
    if before is None or (before.tail or "").strip():
        return None
    inner = before[0] if len(before) == 1 and not (before.text or "").strip() else before
    is_button = inner.tag == "button" and inner.get("type") != "submit"
    # In a form, what follows a button is more likely a message that it has been sent.
    if is_button and next(inner.iterancestors("form"), None) is None:
        return before
    return before if _toggles(before) or _toggles(inner) else None


def _toggles(element: Element) -> bool:
    return element.get("aria-expanded") is not None or element.get("onclick") is not None


def _is_panel(element: Element) -> bool:
    if element.get("hidden") == "until-found" or element.get("role") == "tabpanel":
        return True
    classes = f"{element.get('class', '')} {element.getparent().get('class', '')}"
    return element.tag in BLOCKS and bool(_PANEL_CLASS.search(classes.lower()))


def _has_prose(panel: Element) -> bool:
    return panel.tag != "nav" and panel.find(".//nav") is None and not tree.is_menu(panel)


def _is_tab(element: Element) -> bool:
    return element.get("role") == "tab" or any(element.get(name) == "tab" for name in _TOGGLES)


def _move_to_panel(tab: Element, panel: Element) -> None:
    """Tabs stand in a row, but each governs only its own panel."""
    name = writer.clean(tree.flat_text(tab))
    if name and tab not in panel.iterancestors():
        tree.replace(tab)
        label = etree.Element("p")
        label.text = f"Tab: {name}"
        label.tail, panel.text = panel.text, None
        panel.insert(0, label)


def _label(opener: Element) -> None:
    """Label the line that opens a section. A heading says as much by itself."""
    around = [*opener.iter(*HEADINGS), *opener.iterancestors(*HEADINGS)]
    if not around and tree.has_text(opener) and not tree.first_text(opener).startswith(_LABEL):
        tree.prepend(opener, _LABEL)

"""Leave out the text that is hidden, struck out or deleted."""

import re
from dataclasses import dataclass, replace
from itertools import islice

from tinycss2.color3 import parse_color

from citevault.sources.formats import rich_text
from citevault.sources.formats.markup import controls, tree
from citevault.sources.formats.markup.css import Style, Styles
from citevault.sources.formats.markup.tree import Element

_STRUCK_TAGS = ("del", "s", "strike")
_PAINTING = {"color", "text", "bgcolor", "background"}
_CELLS = ("td", "th")
_ZERO = re.compile(r"0*\.?0+(?:[a-z]+|%)?(?:[/\s].*)?")
_FAR_OFF = re.compile(r"-(?:\d{4,}|999)[.\d]*[a-z]+")
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[,\s]*){4}\)|inset\((?:50|100)%\)")
_MOST_IN_ICON = 12  # elements
_WHITE = parse_color("white")


@dataclass(frozen=True)
class _Inherited:
    """What an element passes on to those inside it, which may undo all of it but `is_struck`."""

    is_struck: bool = False
    is_invisible: bool = False
    has_no_size: bool = False
    colour: object = None
    background: object = None
    """None if it is not known, or is a picture."""

    @property
    def is_left_out(self) -> bool:
        is_camouflaged = self.colour is not None and self.colour == self.background
        return self.is_struck or self.is_invisible or self.has_no_size or is_camouflaged


def is_hidden(element: Element, styles: Styles) -> bool:
    """Whether an element is hidden with all that it holds."""
    style = styles.of(element)
    if element.tag in ("html", "body"):  # some pages hide until their scripts have run
        return False
    if element.get("hidden") is not None or _is_closed_dialog(element):
        return True
    if not style:
        return False
    return _shows_nothing(style) or (_is_for_screen_readers(style) and not _names_an_icon(element))


def hides_generated_text(style: Style) -> bool:
    """Whether the style of a `before` or an `after` hides its own `content`."""
    is_invisible = style.get("visibility") == "hidden" or _is_zero(style, "font-size")
    return is_invisible or _shows_nothing(style) or _is_for_screen_readers(style)


def _shows_nothing(style: Style) -> bool:
    if style.get("display") == "none" or style.get("mso-hide") == "all":
        return True
    fades_in = bool(style.keys() & {"transform", "transition", "animation"})
    if _is_zero(style, "opacity") and not fades_in:
        return True
    is_flat = _is_zero(style, "height") or _is_zero(style, "max-height")
    return is_flat and style.get("overflow") in ("hidden", "clip")


def as_style(element: Element, styles: Styles) -> str:
    """A declaration that says that an element is hidden or struck out, or "" if it is neither."""
    state = _inherit(_Inherited(), element, styles)
    if is_hidden(element, styles) or (state.is_left_out and not state.is_struck):
        return "display: none"
    return "text-decoration: line-through" if state.is_struck else ""


def leave_out(root: Element, styles: Styles) -> bool:
    """Remove that text from the tree. Returns whether there was any."""
    has_lost = _remove_hidden(root, styles)
    _keep_finished_tasks(root, styles)
    struck_cells = []
    cells: list[Element] = []
    # A sheet that is not at hand may give any background.
    states = [_Inherited(background=_WHITE if styles.is_complete else None)]
    for event, element in tree.walk(root):
        if event == "start":
            states.append(_inherit(states[-1], element, styles))
            if element.tag in _CELLS:
                cells.append(element)
        else:
            states.pop()
            if element.tag in _CELLS:
                cells.pop()
        if not states[-1].is_left_out:
            continue
        place = "text" if event == "start" else "tail"
        text = getattr(element, place) or ""
        # The words on either side of it stay apart.
        setattr(element, place, tree.GAP if any(map(str.isspace, text)) else "")
        if event == "start" and element.tag == "img" and states[-1].is_struck:
            element.tag = "span"
        if text.strip():
            has_lost = True
            if cells and states[-1].is_struck:
                struck_cells.append(cells[-1])
    for cell in dict.fromkeys(struck_cells):
        if not tree.has_text(cell):
            cell.text = rich_text.STRUCK_OUT
    return has_lost


def _remove_hidden(root: Element, styles: Styles) -> bool:
    found = []
    events = tree.walk(root)
    for event, element in events:
        if event == "start" and is_hidden(element, styles):
            found.append(element)
            events.skip_subtree()
    has_text = any(map(tree.has_text, found))
    for element in found:
        tag = element.tag
        tree.replace(element)
        styles.of(element)["display"] = "none"
        if tag in _CELLS:  # its neighbours must stay in their columns
            element.tag = tag
    return has_text


def _keep_finished_tasks(root: Element, styles: Styles) -> None:
    """A to-do list draws a line through each ticked item, which means that it was done."""
    for item in root.iter("li", "label"):
        if not tree.first_text(item).startswith(controls.TICKED):
            continue
        words = "".join(item.itertext()).replace(controls.TICKED, "", 1).split()
        for element in item.iter():
            style = styles.of(element)
            if "line-through" in style.get("text-decoration", ""):
                if element is item or "".join(element.itertext()).split() == words:
                    del style["text-decoration"]
                break


def _inherit(outer: _Inherited, element: Element, styles: Styles) -> _Inherited:
    style = styles.of(element)
    is_plain = (
        not style and element.tag not in _STRUCK_TAGS and _PAINTING.isdisjoint(element.keys())
    )
    if is_plain and outer.colour is None and (outer.background is None or styles.is_complete):
        return outer  # as for most elements
    state = outer
    by_tag = "line-through" if element.tag in _STRUCK_TAGS else ""
    if "line-through" in style.get("text-decoration", by_tag) or element.tag == "del":
        state = replace(state, is_struck=True)
    if "visibility" in style and element.tag not in ("html", "body"):
        state = replace(state, is_invisible=style["visibility"] in ("hidden", "collapse"))
    if style.keys() & {"font-size", "font"}:
        state = replace(state, has_no_size=_is_zero(style, "font-size") or _is_zero(style, "font"))
    return _painted(state, element, styles)


def _painted(state: _Inherited, element: Element, styles: Styles) -> _Inherited:
    style = styles.of(element)
    colour = style.get("color") or element.get("color") or element.get("text")
    background = style.get("background") or element.get("bgcolor")
    has_picture = style.get("background-image", "none") != "none" or element.get("background")
    if has_picture or "background-clip" in style:
        return replace(state, colour=None, background=None)
    if "dark" in style.get("color-scheme", ""):
        state = replace(state, background=None)
    if not styles.is_complete:  # a missing sheet may give anything inside it other colours
        state = replace(state, colour=None, background=None)
    if background and background not in ("none", "transparent", "inherit"):
        state = replace(state, background=parse_color(background))
    elif style.get("position") in ("absolute", "fixed", "relative"):  # it may lie over a picture
        state = replace(state, background=None)
    if colour == "transparent":
        return replace(state, colour=state.background)
    if colour and colour != "inherit":
        return replace(state, colour=parse_color(colour))
    # A link has a colour of its own.
    return replace(state, colour=None) if element.tag == "a" and not colour else state


def _is_closed_dialog(element: Element) -> bool:
    """A script shows it, and until then it is no part of the page."""
    is_dialog = element.tag == "dialog" or element.get("role") == "dialog"
    return is_dialog and element.get("open") is None


def _is_zero(style: Style, name: str) -> bool:
    return name in style and bool(_ZERO.fullmatch(style[name]))


def _is_for_screen_readers(style: Style) -> bool:
    """Whether it is moved off the screen, or clipped to nothing."""
    moved = ("left", "top", "text-indent") if "position" in style else ("text-indent",)
    return any(_FAR_OFF.fullmatch(style.get(name, "")) for name in moved) or any(
        _CLIPPED.fullmatch(style.get(name, "")) for name in ("clip", "clip-path")
    )


def _names_an_icon(element: Element) -> bool:
    """Whether it is all the text of a cell, as "Yes" is beside the picture of a tick."""
    cell = next(element.iterancestors(*_CELLS), None)
    if cell is None or next(islice(cell.iter(), _MOST_IN_ICON, None), None) is not None:
        return False
    return tree.first_text(cell) == tree.flat_text(cell).strip()

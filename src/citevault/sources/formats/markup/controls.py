"""Write what a form shows: its ticks, choices and fields."""

from citevault.sources.formats import writer
from citevault.sources.formats.markup import tree
from citevault.sources.formats.markup.css import Styles
from citevault.sources.formats.markup.tree import Element

TICKED = "[x]"
UNTICKED = "[ ]"
_EMPTY = "[not filled in]"
_BOX_ROLES = ("checkbox", "radio", "switch")
_WITHOUT_VALUE = ("hidden", "password", "search", "submit", "reset", "button", "image", "file")
# Notion draws its boxes with these classes, and editors mark their items with these attributes.
_BOX_CLASSES = {"checkbox-on": True, "checkbox-off": False}
_ITEM_STATES = ("aria-checked", "data-checked")


def write(root: Element, styles: Styles) -> None:
    labelled = {label.get("for") for label in root.iter("label") if tree.has_text(label)} - {None}
    for element in list(root.iter()):
        is_ticked = _is_ticked(element)
        if is_ticked is not None:
            tick = f" {TICKED if is_ticked else UNTICKED} "
            if element.tag != "input":
                if not tree.has_text(element):  # a box that is drawn beside its words
                    element.tag = "span"
                tree.prepend(element, tick)
                continue
            if element.get("id") in labelled or element.getparent().tag == "label":
                styles.show(element)  # it is hidden so that its label can draw a finer box
            _replace(element, tick)
        elif (text := _value(element)) is not None:
            _replace(element, f" {text} " if _touches_word(element) else text)


def _replace(element: Element, text: str) -> None:
    is_hidden = element.get("hidden") is not None
    tree.replace(element, text)
    if is_hidden:
        element.set("hidden", "")


def _touches_word(element: Element) -> bool:
    """Whether the field would run into its label, or into the next field."""
    return not element.tail or element.tail[0].isalnum()


def _is_ticked(element: Element) -> bool | None:
    """Returns None for what is not a box."""
    if element.tag == "input":
        is_box = element.get("type", "").lower() in _BOX_ROLES
        return element.get("checked") is not None if is_box else None
    if element.tag == "li" or element.get("role") in _BOX_ROLES:
        states = [element.get(name) for name in _ITEM_STATES if element.get(name)]
        if states and element.find(".//input") is None:
            return bool(states[0] == "true")
    classes = element.get("class", "").split()
    return next((_BOX_CLASSES[name] for name in classes if name in _BOX_CLASSES), None)


def _value(element: Element) -> str | None:
    match element.tag:
        case "input" if element.get("type", "").lower() in _WITHOUT_VALUE:
            return ""
        case "input":
            return writer.clean(element.get("value", "")) or _unfilled(element)
        case "textarea":
            return writer.clean(tree.flat_text(element)) or _unfilled(element)
        case "select":
            return _chosen(element) or _EMPTY
        case "progress" | "meter" if element.get("value") and not tree.has_text(element):
            return f"{element.get('value')} of {element.get('max', '1')}"
    return None


def _unfilled(element: Element) -> str:
    prompt = writer.clean(element.get("placeholder", ""))
    return f"[placeholder: {prompt}]" if prompt else _EMPTY


def _chosen(select: Element) -> str:
    options = list(select.iter("option"))
    chosen = [option for option in options if option.get("selected") is not None]
    if select.get("multiple") is None:  # a drop-down list shows its first entry until one is chosen
        chosen = chosen[-1:] or options[:1]
    return ", ".join(writer.clean(each.get("label") or tree.flat_text(each)) for each in chosen)

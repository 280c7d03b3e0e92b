"""Put together the web components that were saved with a page (declarative shadow DOM)."""

from citevault.sources.formats.markup import tree
from citevault.sources.formats.markup.tree import Element

STYLES_NOT_READ = "Its web components' styles were not read, so hidden text may be included."


def is_component(template: Element) -> bool:
    """Chrome writes the second name in a web archive."""
    return "shadowrootmode" in template.attrib or "shadowmode" in template.attrib


def assemble(root: Element) -> list[str]:
    """Move what each component's host holds into its slots. Returns warnings."""
    templates = [each for each in root.iter("template") if is_component(each)]
    has_own_text = any(map(tree.has_text, templates))
    # The slots are found first, since filling them moves other components' slots about.
    slots: dict[Element, dict[str, Element]] = {template: {} for template in templates}
    for slot in root.iter("slot"):
        owner = next(slot.iterancestors("template"), None)
        slots.get(owner, {}).setdefault(slot.get("name", ""), slot)
    for template in templates:
        _fill(template, slots[template])
    return [STYLES_NOT_READ] if has_own_text else []


def _fill(template: Element, slots: dict[str, Element]) -> None:
    host = template.getparent()
    if host is None:  # it had no slot in another component
        return
    given: dict[str, list[Element]] = {}
    for piece in _take_content(host, template):
        given.setdefault(piece.get("slot", ""), []).append(piece)
    # What has no slot is not shown, and a slot that is given nothing shows its own content.
    for name, pieces in given.items():
        is_blank = all(each.tag == "span" and not tree.has_text(each) for each in pieces)
        if name in slots and not is_blank:
            tree.replace(slots[name])
            slots[name].extend(pieces)


def _take_content(host: Element, template: Element) -> list[Element]:
    """Empty the host of all but its template. Its loose text is returned in spans."""
    pieces = [_span(host, host.text)]
    host.text = None
    for child in list(host):
        text, child.tail = child.tail, None
        if child is not template:
            host.remove(child)
            pieces.append(child)
        pieces.append(_span(host, text))
    return pieces


def _span(host: Element, text: str | None) -> Element:
    span = host.makeelement("span")
    span.text = text
    return span

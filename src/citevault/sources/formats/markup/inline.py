"""Write the text whose meaning depends on its look: indices, symbol fonts and quotations."""

import re

from citevault.evidence import prices
from citevault.sources.formats import rich_text, symbols
from citevault.sources.formats.markup import tree
from citevault.sources.formats.markup.css import Style, Styles
from citevault.sources.formats.markup.tree import BLOCKS, Element

_POSITIONS: dict[str, rich_text.Position] = {
    "sup": "raised",
    "super": "raised",
    "sub": "lowered",
}
# LibreOffice gives the height as a share of the line.
_SHARE = re.compile(r"(-?)[1-9][\d.]*%")
_SMALL = re.compile(r"0?\.[4-7]\d*em|[4-7]\d%")
_SHIFT = re.compile(r"-?0?\.[2-9]\d*em")


def write(root: Element, styles: Styles) -> None:
    _decode_symbols(root, styles)
    for quotation in root.iter("q"):
        if tree.has_text(quotation):
            tree.prepend(quotation, "“")
            tree.append(quotation, "”")
    _mark_indices(root, styles)


def _decode_symbols(root: Element, styles: Styles) -> None:
    fonts = [""]
    for event, element in tree.walk(root):
        if event == "start":
            families = styles.of(element).get("font-family") or element.get("face")
            fonts.append(families.partition(",")[0].strip(" '\"") if families else fonts[-1])
            if element.text:
                element.text = symbols.decode(element.text, fonts[-1])
        else:
            fonts.pop()
            if element.tail:
                element.tail = symbols.decode(element.tail, fonts[-1])


def _mark_indices(root: Element, styles: Styles) -> None:
    last = " "
    before: list[str] = []  # the text before each open element
    written = []
    for event, element in tree.walk(root):
        if element.tag in BLOCKS or element.tag == "br":
            last = " "
        if event == "start":
            before.append(last)
            last = (last + (element.text or ""))[-prices.CONTEXT :]
            continue
        lead = before.pop()
        if position := _position(element, styles):
            written.append((element, position, lead))
        last = (last + (element.tail or ""))[-prices.CONTEXT :]
    raised = {
        element: _raised(element, lead, styles)
        for element, position, lead in written
        if position == "raised"
    }
    found = prices.cents_in_document(list(raised.values()), lines=root.itertext())
    cents = dict(zip(raised, found, strict=True))
    for element, position, lead in written:  # the inner ones come first
        text = rich_text.positioned(tree.flat_text(element), position, after=lead[-1])
        tree.replace(element, cents.get(element) or text)


def _raised(element: Element, before: str, styles: Styles) -> prices.Raised:
    text = tree.flat_text(element)
    parent = element.getparent()
    is_wrapped = parent is not None and len(parent) == 1 and not tree.is_in_line(element)
    own = [*element.iter(), parent] if is_wrapped else list(element.iter())
    return prices.Raised(
        text,
        before=before,
        following=_text_after(element),
        is_styled=any(_is_styled_as_cents(each, styles) for each in own),
        is_link=any(each.tag == "a" and each.get("href") for each in own),
    )


def _is_styled_as_cents(element: Element, styles: Styles) -> bool:
    decoration = styles.of(element).get("text-decoration", "")
    is_underlined = element.tag == "u" or "underline" in decoration
    return is_underlined or prices.names_cents(element.get("class", ""))


def _text_after(element: Element) -> str:
    following = element.getnext()
    return element.tail or ("" if following is None else following.text or "")


def _position(element: Element, styles: Styles) -> rich_text.Position | None:
    if not styles.of(element) and element.tag not in _POSITIONS:
        return None
    height = styles.of(element).get("vertical-align", "")
    position = _POSITIONS.get(element.tag) or _POSITIONS.get(height)
    if share := _SHARE.fullmatch(height):
        position = "lowered" if share[1] else "raised"
    elif element.tag == "span" and (shift := _shift_of_small_text(styles.of(element))):
        position = "raised" if shift.startswith("-") else "lowered"
    elif height in ("top", "text-top") and _is_small_figure(element, styles.of(element)):
        position = "raised"
    # One that was never closed holds the paragraphs after it.
    return position if position and next(element.iter(*BLOCKS, "img"), None) is None else None


def _is_small_figure(element: Element, style: Style) -> bool:
    """Shops set cents in a size of their own, level with the top of the amount."""
    is_sized = "font-size" in style or element.tag == "small"
    return is_sized and element.tag not in BLOCKS and (element.text or "").isdecimal()


def _shift_of_small_text(style: Style) -> str:
    """Books often make an index by moving small text, so that its line grows no taller."""
    is_small = style.get("position") == "relative" and _SMALL.fullmatch(style.get("font-size", ""))
    return style["top"] if is_small and _SHIFT.fullmatch(style.get("top", "")) else ""

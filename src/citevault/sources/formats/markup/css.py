"""Work out which CSS declarations apply to each element, as on a wide screen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2

from citevault.sources.formats.markup.tree import Element

Style = dict[str, str]
"""Values by property. They are in lower case, except for `content`."""

_SCREEN_PIXELS = 1280
_PIXELS_IN_EM = 16
# A rule with `~` looks back this far, since a table may have very many rows.
_MOST_SIBLINGS = 200
# Nesting can double the length of a selector at each level.
_SELECTOR_CHARS = 100_000
_PROPERTIES = re.compile(
    r"display|visibility|opacity|color(-scheme)?|content|position|left|top|clip(-path)?"
    r"|overflow(-y)?|(max-)?height|transform|transition(-property)?|animation(-name)?|mso-hide"
    r"|vertical-align|font(-size|-family)?|text-(indent|decoration(-line)?)|list-style(-type)?"
    r"|counter-(reset|set|increment)|(-webkit-)?background(-color|-image|-clip)?"
)
# Each of these says all that is needed of the longer property, so the later of the two must win.
_SAME_AS = {
    "text-decoration-line": "text-decoration",
    "list-style-type": "list-style",
    "overflow-y": "overflow",
    "transition-property": "transition",
    "animation-name": "animation",
    "background-color": "background",
    "-webkit-background-clip": "background-clip",
}
_WIDTH = re.compile(
    r"\(\s*(min-width\s*:|max-width\s*:|width\s*[<>]=?)\s*(\d+)[.\d]*(px|r?em)\s*\)"
)
_CLICKED = re.compile(r":(?:checked|target)\b")
# What the common frameworks mean by these classes, for a page whose own sheets are not at hand.
_ASSUMED = """
.hidden:not([class*=":block"], [class*=":flex"], [class*=":inline"], [class*=":grid"],
  [class*=":table"]), .d-none:not([class*="d-sm-"], [class*="d-md-"], [class*="d-lg-"],
  [class*="d-xl-"]), .is-hidden, div[aria-hidden=true] { display: none }
.sr-only, .visually-hidden, .screen-reader-text { clip: rect(0, 0, 0, 0) }
.line-through, .text-decoration-line-through { text-decoration: line-through }
"""


@dataclass
class Styles:
    is_complete: bool
    """Whether every style sheet of the page was at hand."""
    declared: dict[tuple[Element, str | None], Style] = field(default_factory=dict)

    def of(self, element: Element, pseudo: str | None = None) -> Style:
        """What is declared for an element, or for its `before`, `after` or `marker`."""
        return self.declared.get((element, pseudo), {})

    def show(self, element: Element) -> None:
        """Undo whatever hides an element."""
        element.attrib.pop("hidden", None)
        style = self.of(element)
        for name in ("display", "visibility", "opacity", "overflow", "clip", "clip-path"):
            style.pop(name, None)


@dataclass(frozen=True)
class _Declarations:
    normal: Style
    important: Style


class _Wrapper(cssselect2.ElementWrapper):  # type: ignore[misc]
    """The library finds these two by recursion, which deep or long pages would exhaust."""

    @property
    def ancestors(self) -> Iterator[Any]:
        outer = self.parent
        while outer is not None:
            yield outer
            outer = outer.parent

    @property
    def previous_siblings(self) -> Iterator[Any]:
        earlier = self.previous
        while earlier is not None and self.index - earlier.index <= _MOST_SIBLINGS:
            yield earlier
            earlier = earlier.previous


def apply(root: Element, sheets: Sequence[str], *, is_complete: bool) -> Styles:
    styles = Styles(is_complete=is_complete)
    matcher = _matcher(tuple(sheets if is_complete else [_ASSUMED, *sheets]))
    for element, found in _matches(root, matcher):
        if own := element.get("style"):
            found.append((None, _of_attribute(own)))
        for pseudo, declarations in found:
            styles.declared.setdefault((element, pseudo), {}).update(declarations.normal)
        for pseudo, declarations in found:
            styles.declared[element, pseudo].update(declarations.important)
    return styles


def _matches(root: Element, matcher: Any) -> Iterator[tuple[Element, list[tuple[str | None, Any]]]]:
    """Yield each element with the rules that apply to it, weakest first."""
    if matcher is None:
        yield from ((element, []) for element in root.xpath("descendant-or-self::*[@style]"))
        return
    for wrapper in _Wrapper.from_html_root(root).iter_subtree():
        rules = matcher.match(wrapper)
        yield wrapper.etree_element, [(pseudo, payload) for _, _, pseudo, payload in rules]


@lru_cache(4)  # the chapters of a book, and the pages of a site, share their sheets
def _matcher(sheets: tuple[str, ...]) -> Any:
    """None if no rule bears on the text."""
    rules = [rule for sheet in sheets for rule in _rules_of(sheet)]
    if not rules:
        return None
    matcher = cssselect2.Matcher()
    for selector, declarations in rules:
        matcher.add_selector(selector, declarations)
    return matcher


@lru_cache(32)
def _rules_of(sheet: str) -> list[tuple[Any, _Declarations]]:
    return list(_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True), outer=""))


def _rules(nodes: list[Any], outer: str) -> Iterator[tuple[Any, _Declarations]]:
    """`outer` is the selector of the rule that these are nested in."""
    declarations = _declarations(nodes)
    if outer and (declarations.normal or declarations.important):
        for selector in _selectors(outer, declarations):
            yield selector, declarations
    for node in nodes:
        if node.type == "qualified-rule":
            selector = _nested(_text(node.prelude), outer)
        elif node.type == "at-rule" and node.content and _holds(node):
            selector = outer
        else:
            continue
        if len(selector) <= _SELECTOR_CHARS:
            inner = tinycss2.parse_blocks_contents(node.content, skip_comments=True)
            yield from _rules(inner, selector)


def _nested(selector: str, outer: str) -> str:
    if not outer:
        return selector
    if "&" not in selector:
        selector = f"& {selector}" if selector.startswith((">", "+", "~")) else f"& :is({selector})"
    return selector.replace("&", f":is({outer})")


def _holds(rule: Any) -> bool:
    """Whether the rules inside an at-rule apply. A browser of today supports what is asked for."""
    condition = _text(rule.prelude)
    if rule.lower_at_keyword == "supports":
        return not condition.startswith("not")
    is_shown = rule.lower_at_keyword == "media" and is_for_screen(condition)
    return bool(is_shown or rule.lower_at_keyword == "layer")


def _selectors(text: str, declarations: _Declarations) -> list[Any]:
    if declarations.normal.get("display", "none") != "none":
        # A section that a click would open is read as open.
        text = _CLICKED.sub(":nth-child(n)", text)
    try:
        return list(cssselect2.compile_selector_list(text))
    except cssselect2.SelectorError:  # a browser, too, skips a rule that it does not understand
        return []


@lru_cache(1024)
def _of_attribute(text: str) -> _Declarations:
    return _declarations(tinycss2.parse_blocks_contents(text, skip_comments=True))


def _declarations(nodes: list[Any]) -> _Declarations:
    found = _Declarations(normal={}, important={})
    for node in nodes:
        if node.type == "declaration" and _PROPERTIES.fullmatch(name := node.lower_name):
            value = _text(node.value)
            style = found.important if node.important else found.normal
            style[_SAME_AS.get(name, name)] = value if name == "content" else value.lower()
    return found


def _text(tokens: list[Any]) -> str:
    return str(tinycss2.serialize(tokens)).strip()


def is_for_screen(media: str) -> bool:
    """Whether a media query holds on a wide screen. One about anything but its width does not."""
    for query in media.lower().split(","):
        others = set(_WIDTH.sub(" ", query).split()) - {"only", "screen", "all", "and"}
        if not others and all(_fits(*width) for width in _WIDTH.findall(query)):
            return True
    return False


def _fits(comparison: str, number: str, unit: str) -> bool:
    pixels = float(number) * (1 if unit == "px" else _PIXELS_IN_EM)
    is_least = comparison.startswith("min") or ">" in comparison
    return pixels <= _SCREEN_PIXELS if is_least else pixels >= _SCREEN_PIXELS

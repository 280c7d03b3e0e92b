"""Work out the numbers of list items, and the text that CSS puts before and after elements."""

import re
from dataclasses import dataclass
from typing import Any

import tinycss2

from citevault.sources.formats.markup import hidden, tree
from citevault.sources.formats.markup.css import Style, Styles
from citevault.sources.formats.markup.tree import Element
from citevault.sources.formats.numerals import number_text

_LISTS = ("ol", "ul", "menu")
_BY_TYPE = {
    "1": "decimal",
    "a": "lower-alpha",
    "A": "upper-alpha",
    "i": "lower-roman",
    "I": "upper-roman",
}
# CSS's names for the kinds of `number_text`.
_KINDS = {
    "decimal": "decimal",
    "decimal-leading-zero": "decimalZero",
    "lower-roman": "lowerRoman",
    "upper-roman": "upperRoman",
    "lower-greek": "lowerGreek",
    "hebrew": "hebrew1",
    "cjk-decimal": "ideographDigital",
    "cjk-ideographic": "chineseCounting",
    "devanagari": "hindiNumbers",
    "thai": "thaiNumbers",
    "katakana": "aiueoFullWidth",
    "katakana-iroha": "irohaFullWidth",
    **dict.fromkeys(["lower-alpha", "lower-latin"], "lowerLetter"),
    **dict.fromkeys(["upper-alpha", "upper-latin"], "upperLetter"),
    **dict.fromkeys(["none", "disc", "circle", "square"], "none"),
}
_LETTERS = 26
_INTEGER = re.compile(r"\s*([-+]?\d{1,9})")
_COUNTER = re.compile(r"([a-z_][\w-]*)(?:\s+([-+]?\d{1,9}))?")
_SAYS_SOMETHING = re.compile(r"[^\W_]|[$€£¥%✓✔✗✘☐☑☒]")
_ITEM = "list-item"


@dataclass
class _Counter:
    value: int
    scope: Element
    """It lasts until this element ends."""
    step: int = 1


class _Counters:
    def __init__(self) -> None:
        self._nested: dict[str, list[_Counter]] = {}
        self._names_by_scope: dict[Element, list[str]] = {}

    def reset(self, name: str, counter: _Counter) -> None:
        nested = self._nested.setdefault(name, [])
        if nested and nested[-1].scope is counter.scope:
            nested.pop()
        else:
            self._names_by_scope.setdefault(counter.scope, []).append(name)
        nested.append(counter)

    def innermost(self, name: str, scope: Element) -> _Counter:
        if not self._nested.get(name):
            self.reset(name, _Counter(0, scope))
        return self._nested[name][-1]

    def values(self, name: str) -> list[int]:
        return [counter.value for counter in self._nested.get(name, [])] or [0]

    def follow(self, style: Style, scope: Element) -> None:
        if not style:
            return
        for name, number in _COUNTER.findall(style.get("counter-reset", "")):
            self.reset(name, _Counter(int(number or 0), scope))
        for name, number in _COUNTER.findall(style.get("counter-increment", "")):
            if name != _ITEM:  # which each item has already counted
                self.innermost(name, scope).value += int(number or 1)
        for name, number in _COUNTER.findall(style.get("counter-set", "")):
            self.innermost(name, scope).value = int(number or 0)

    def leave(self, element: Element) -> None:
        for name in self._names_by_scope.pop(element, []):
            self._nested[name].pop()


def write(root: Element, styles: Styles) -> None:
    """Give each numbered item the attribute `tree.NUMBER`, and put generated text in its place."""
    counters = _Counters()
    for event, element in tree.walk(root):
        if styles.of(element).get("display") == "none":
            continue
        if event == "end":
            after = _generated(element, styles.of(element, "after"), counters)
            if after and tree.has_text(element):
                tree.append(element, after)
            counters.leave(element)
            continue
        counters.follow(styles.of(element), element.getparent())
        if element.tag in _LISTS:
            counters.reset(_ITEM, _list_counter(element))
        elif element.tag == "li":
            _number_item(element, styles, counters)
        before = _generated(element, styles.of(element, "before"), counters)
        # Text that was left out takes its label along. An empty element is there for its label.
        if before and (tree.has_text(element) or element.text is None):
            tree.prepend(element, f"{before} " if element.tag in tree.BLOCKS else before)


def _list_counter(element: Element) -> _Counter:
    if element.get("reversed") is None:
        return _Counter(_integer(element, "start", 1) - 1, element)
    return _Counter(_integer(element, "start", len(element.findall("li"))) + 1, element, step=-1)


def _number_item(item: Element, styles: Styles, counters: _Counters) -> None:
    counter = counters.innermost(_ITEM, item.getparent())
    counter.value = _integer(item, "value", counter.value + counter.step)
    if marker := _generated(item, styles.of(item, "marker"), counters):
        item.set(tree.NUMBER, marker.strip())
    elif number := _written(counter.value, _list_style(item, styles)):
        item.set(tree.NUMBER, f"{number}.")


def _list_style(item: Element, styles: Styles) -> str:
    outer = next(item.iterancestors(*_LISTS), item)
    for element in (item, outer):
        words = styles.of(element).get("list-style", "").split()
        if name := next((word for word in words if word in _KINDS), None):
            return name
        if name := _BY_TYPE.get(element.get("type")):
            return name
    return "decimal" if outer.tag == "ol" else "none"


def _written(number: int, list_style: str) -> str:
    kind = _KINDS.get(list_style, "decimal")
    if kind.endswith("Letter") and number > _LETTERS:  # aa is followed by ab, where Word has bb
        rounds, at = divmod(number - 1, _LETTERS)
        return _written(rounds, list_style) + number_text(at + 1, kind)
    return number_text(number, kind)


def _generated(element: Element, style: Style, counters: _Counters) -> str:
    """The text of a pseudo-element, unless it is only an ornament."""
    if "content" not in style or style.get("display") == "none":
        return ""
    counters.follow(style, element)
    if hidden.hides_generated_text(style):
        return ""
    tokens = tinycss2.parse_component_value_list(style["content"])
    text = "".join(_content(token, element, counters) for token in tokens)
    return text if _SAYS_SOMETHING.search(text) else ""


def _content(token: Any, element: Element, counters: _Counters) -> str:
    if token.type == "string":
        return str(token.value)
    if token.type != "function":
        return ""
    names = [each.lower_value for each in token.arguments if each.type == "ident"]
    if token.lower_name == "attr" and names:
        return str(element.get(names[0], ""))
    if token.lower_name not in ("counter", "counters") or not names:
        return ""
    values = counters.values(names[0])
    separator = "".join(each.value for each in token.arguments if each.type == "string")
    list_style = names[1] if len(names) > 1 else "decimal"
    shown = values if token.lower_name == "counters" else values[-1:]
    return separator.join(_written(value, list_style) for value in shown)


def _integer(element: Element, name: str, default: int) -> int:
    found = _INTEGER.match(element.get(name, ""))
    return int(found[1]) if found else default

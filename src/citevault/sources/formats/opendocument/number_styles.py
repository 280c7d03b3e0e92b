"""Translate OpenDocument's number styles into Excel's format codes, which `values` follows."""

from collections.abc import Iterable
from typing import Any

from lxml import etree

_NUMBER = "{urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_KINDS = ("number", "currency", "percentage", "date", "time", "text")
_LETTERS = {"year": "y", "month": "m", "day": "d", "hours": "h", "minutes": "m", "seconds": "s"}
_MOST_DIGITS = 30


def codes(roots: Iterable[Any]) -> dict[str, str]:
    """Return the code of each number style in these parts, by the style's name."""
    tags = [f"{_NUMBER}{kind}-style" for kind in _KINDS]
    styles = {style.get(f"{_STYLE}name"): style for root in roots for style in root.iter(*tags)}
    return {name: _code(style, styles) for name, style in styles.items()}


def _code(style: Any, styles: dict[str, Any]) -> str:
    sections = []
    for rule in style.iterfind(f"{_STYLE}map"):
        other = styles.get(rule.get(f"{_STYLE}apply-style-name"))
        condition = rule.get(f"{_STYLE}condition", "").removeprefix("value()").replace("!=", "<>")
        if other is not None:
            # A bound with an exponent is how LibreOffice says "any number".
            prefix = "" if "E" in condition else f"[{condition}]"
            sections.append(prefix + _section(other))
    return ";".join([*sections, _section(style)]) or ";;;"


def _section(style: Any) -> str:
    code = "".join(_part(element, style) for element in style.iterchildren(f"{_NUMBER}*"))
    if style.get(f"{_NUMBER}truncate-on-overflow") == "false":  # elapsed time
        return f"[{code[:1]}]{code.lstrip(code[:1])}"
    return code


def _part(element: Any, style: Any) -> str:
    name = etree.QName(element).localname
    is_long = element.get(f"{_NUMBER}style") == "long"
    text = element.text or ""
    match name:
        case "number":
            return _number(element)
        case "scientific-number":
            return f"0.{'0' * _count(element, 'decimal-places')}E+00"
        case "fraction":
            digits = "?" * max(_count(element, "min-denominator-digits"), 1)
            whole = "" if element.get(f"{_NUMBER}min-integer-digits") is None else "# "
            return f"{whole}?/{element.get(f'{_NUMBER}denominator-value', digits)}"
        case "currency-symbol":
            return f"[${text}]"
        case "text" if style.tag.endswith("percentage-style"):
            return "%".join(map(_quoted, text.split("%")))
        case "text":
            return _quoted(text)
        case "text-content":
            return "@"
        case "day-of-week":
            return "dddd" if is_long else "ddd"
        case "month" if element.get(f"{_NUMBER}textual") == "true":
            return "mmmm" if is_long else "mmm"
        case "seconds" if decimals := _count(element, "decimal-places"):
            return f"ss.{'0' * decimals}"
    return _LETTERS.get(name, "") * (2 if is_long else 1)


def _number(element: Any) -> str:
    if element.get(f"{_NUMBER}decimal-places") is None:
        return "General"
    whole = list("0" * _count(element, "min-integer-digits") or "#")
    inserts = {_count(each, "position"): each.text or "" for each in element}
    whole = ["#"] * (max(inserts, default=0) - len(whole)) + whole
    length = len(whole)
    for position in sorted(inserts):
        whole.insert(length - position, _quoted(inserts[position]))
    decimals = _count(element, "decimal-places")
    fixed = _count(element, "min-decimal-places", default=decimals)
    thousands = (len(element.get(f"{_NUMBER}display-factor", "1").partition(".")[0]) - 1) // 3
    return f"{''.join(whole)}.{('0' * fixed).ljust(decimals, '#')}{',' * thousands}"


def _count(element: Any, name: str, default: int = 0) -> int:
    return max(0, min(int(element.get(f"{_NUMBER}{name}", default)), _MOST_DIGITS))


def _quoted(text: str) -> str:
    """Escape each character, so that a currency sign among them is still found."""
    return "".join(f"\\{character}" for character in text)

"""Write a cell's value as its number format shows it, but the same in every locale.

So there are no thousands separators, a negative number has a minus sign, a currency comes first,
and a whole date is in ISO form. The formats are Excel's codes, such as `#,##0.00;(#,##0.00)`.
"""

import math
import operator
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from citevault.sources.formats.number_formats import dates

_TOKEN = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|a/p|e[-+]|y+|m+|d+|h+|s+|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d*\.?\d+)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_CURRENCY = re.compile(r'\[\$([^\]-]+)[^\]]*\]|[\\"]? ?([$€£¥₹₩]) ?"?')
_DIGITS = ("0", "#", "?")
_PLAIN = frozenset("0#?,")
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)
_LONGEST_FORMAT = 255  # as in Excel


@dataclass(frozen=True)
class _Section:
    """One of the parts between a format's semicolons."""

    tokens: tuple[str, ...]
    """Without the currency and the condition."""
    currency: str
    condition: tuple[str, float] | None
    is_date: bool
    words: str
    """The letters that it shows beside the number, such as a unit."""


def number_text(value: float, number_format: str, *, from_1904: bool = False) -> str:
    """Write a number, date or time. Returns "" if the format shows nothing for it."""
    if not math.isfinite(value):
        return str(value)
    sections = _sections(number_format)
    section = _section_for(value, sections)
    # Spreadsheets keep 15 digits. Any after those are noise from binary fractions.
    number = abs(Decimal(f"{value:.15g}"))
    if section.is_date:
        try:
            return dates.text(value, section.tokens, _literal, from_1904=from_1904)
        except OverflowError:  # a number that is no date, in a column of dates
            return number_text(value, "General")
    text = _unsigned(number, section.tokens).strip()
    if not any(map(str.isdigit, text)):
        return text
    if value >= 0 or (section is sections[0] and not re.search("[1-9]", text)):  # never -0.0
        return section.currency + text
    if section is not sections[0] and section.words != sections[0].words:
        return section.currency + text  # words such as "overdrawn" stand for the sign
    if section is not sections[0]:
        text = text.strip("()-− ")
    return f"-{section.currency}{text}"


def string_text(value: str, number_format: str) -> str:
    """Write typed text, with any words that the format adds. Returns "" if the format hides it."""
    sections = _sections(number_format)
    tokens = sections[-1].tokens
    if len(sections) < 4 and "@" not in tokens:
        return value
    return "".join(value if token == "@" else _literal(token) for token in tokens)


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> list[_Section]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format[:_LONGEST_FORMAT] or "General"):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    return [_section(tokens) for tokens in groups]


def _section(tokens: list[str]) -> _Section:
    kept = []
    currency = ""
    condition = None
    for token in tokens:
        if found := _CONDITION.fullmatch(token):
            condition = (found[1], float(found[2]))
        elif found := _CURRENCY.fullmatch(token):
            symbol = found[1] or found[2]
            currency = f"{symbol} " if symbol.isalpha() else symbol
        else:
            kept.append("General" if token.lower() == "general" else token)
    shown = "".join(_literal(token) for token in kept if token != "General")
    has_number = any(token in ("#", "?", "General") for token in kept)
    return _Section(
        tokens=tuple(kept),
        currency=currency,
        condition=condition,
        is_date=not has_number and dates.is_date(kept),
        words="".join(filter(str.isalpha, shown)),
    )


def _section_for(value: float, sections: list[_Section]) -> _Section:
    """Choose by the sections' conditions, which by default are: positive, negative, zero."""
    if len(sections) == 1 and "@" not in sections[0].tokens:
        return sections[0]
    numeric = [section for section in sections[:3] if "@" not in section.tokens]
    if not numeric:
        return _sections("General")[0]
    defaults = [(">" if len(numeric) == 3 else ">=", 0.0), ("<", 0.0)]
    for section, default in zip(numeric[:-1], defaults, strict=False):
        comparison, bound = section.condition or default
        if _COMPARISONS[comparison](value, bound):
            return section
    return numeric[-1]


def _literal(token: str) -> str:
    """Return what a token shows when it does not stand for a part of the value."""
    if len(token) == 1:
        return token
    if token[0] in "[*_":  # a colour or locale, or padding
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _literals(tokens: tuple[str, ...]) -> str:
    return "".join(map(_literal, tokens))


@dataclass(frozen=True)
class _Layout:
    """What a section asks of a number. It is worked out once, since many cells share it."""

    before: str
    pattern: tuple[str, ...]
    after: str
    kind: Literal["general", "words", "fraction", "scientific", "decimal"]
    power: int = 0
    """Of ten: a percent sign multiplies, and each comma that no digit follows divides."""


@lru_cache(maxsize=1024)
def _layout(tokens: tuple[str, ...]) -> _Layout:
    if "General" in tokens:
        at = tokens.index("General")
        return _Layout(_literals(tokens[:at]), (), _literals(tokens[at + 1 :]), kind="general")
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return _Layout(_literals(tokens), (), "", kind="words")
    start = places[0]
    if tokens[start - 1 : start] == (".",):
        start -= 1
    end = places[-1] + 1
    is_fraction = "/" in tokens[start : end + 1] and "?" in tokens
    while end < len(tokens) and is_fraction and tokens[end] in "/123456789":
        end += 1
    while end < len(tokens) and tokens[end] in (",", "."):
        end += 1
    pattern = tokens[start:end]
    thousands = sum(map(len, re.findall(r",+(?=\.|$)", "".join(pattern))))
    is_scientific = any(token.upper() in ("E+", "E-") for token in pattern)
    return _Layout(
        before=_literals(tokens[:start]),
        pattern=pattern,
        after=_literals(tokens[end:]),
        kind="fraction" if is_fraction else "scientific" if is_scientific else "decimal",
        power=2 * tokens.count("%") - 3 * thousands,
    )


def _unsigned(number: Decimal, tokens: tuple[str, ...]) -> str:
    layout = _layout(tokens)
    number = number.scaleb(layout.power)
    match layout.kind:
        case "general":
            digits = f"{number:f}" if abs(number.adjusted()) < 21 else f"{number:E}"
        case "words":
            digits = ""
        case "fraction":
            digits = _fraction(number, _literals(layout.pattern))
        case "scientific":
            digits = _scientific(number, "".join(layout.pattern))
        case "decimal":
            digits = _decimal(number, layout.pattern)
    return layout.before + digits + layout.after


def _decimal(number: Decimal, pattern: tuple[str, ...]) -> str:
    point = pattern.index(".") if "." in pattern else len(pattern)
    whole_pattern = pattern[:point]
    decimals = [token for token in pattern[point:] if token in _DIGITS]
    number = number.quantize(Decimal(1).scaleb(-len(decimals)), context=_ROUNDING)
    whole, _, fraction = f"{number:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    whole = whole.zfill(whole_pattern.count("0"))
    if not _PLAIN.issuperset(whole_pattern):
        whole = _fill(whole, whole_pattern)
    return f"{whole}.{fraction}" if fraction else whole


def _fill(digits: str, pattern: tuple[str, ...]) -> str:
    """Put digits in a pattern from its right end, as in the telephone number `000-0000`."""
    remaining = list(digits)
    written = []
    for token in reversed(pattern):
        if token in _DIGITS:
            written.append(remaining.pop() if remaining else "")
        elif token != ",":
            written.append(_literal(token))
    text = "".join(remaining) + "".join(reversed(written))
    # Some formats type their thousands separators, as in `#\ ##0` and `##\,##\,##0`.
    if "#" in pattern and re.fullmatch(r"[\d, ']*[, ']\d{3}", text):
        return digits
    return text


def _scientific(number: Decimal, pattern: str) -> str:
    mantissa = pattern.upper().partition("E")[0]
    decimals = len(mantissa.partition(".")[2])
    rounded = Context(prec=decimals + 1, rounding=ROUND_HALF_UP).plus(number)
    return f"{float(rounded):.{decimals}E}"


def _fraction(number: Decimal, pattern: str) -> str:
    above, _, below = pattern.partition("/")
    if below.isdecimal() and int(below):
        denominator = int(below)
    else:
        denominator = Fraction(number).limit_denominator(10 ** max(len(below), 1) - 1).denominator
    numerator = round(number * denominator)
    whole, rest = divmod(numerator, denominator)
    if not rest:
        return str(whole)
    if whole and " " in above:
        return f"{whole} {rest}/{denominator}"
    return f"{numerator}/{denominator}"

"""Find the numbers and dates of a text, and spell them one way so that they can be compared."""

import re
from decimal import Decimal
from typing import NamedTuple

from citevault.regexes import lazy_regex

YEAR = lazy_regex(r"1\d{3}|20\d\d")
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_WORDS |= {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
_WORDS |= {"once": 1, "single": 1, "twice": 2, "both": 2, "dozen": 12}
# These are as often not numbers at all, so a claim is not held to them.
_LOOSE = {"one", "first", "second", "once", "single", "both", "zero"}
_SCALES = {"hundred": 2, "thousand": 3, "k": 3, "million": 6, "billion": 9, "bn": 9, "trillion": 12}
# Commas divide the units, and spaces the spellings of one. A final "s" is cut before the look-up.
_SPELLINGS = """
    millisecond ms, second s sec, minute min, hour h hr, day d, week wk, month, year yr y,
    % percent per pct, byte, kb kib kilobyte, mb mib megabyte, gb gib gigabyte, tb tib terabyte,
    mg milligram, g gram, kg kilogram kilo, lb pound £ gbp,
    mm millimetre millimeter, cm centimetre centimeter, metre meter, km kilometre kilometer,
    mile, foot feet ft, inch inche, ml, litre liter l,
    °c celsiu, °f fahrenheit, $ dollar usd, € euro eur, chf franc, ¥ yen jpy
"""
_UNITS = {
    spelling: spellings.split()[0]
    for spellings in _SPELLINGS.split(",")
    for spelling in spellings.split()
}
_NUMBER = lazy_regex(
    r"(?P<currency>[$€£] ?)?(?:"
    r"(?P<sign>(?<![^\s(])[-−])?(?<![\d.])(?<![^\W\dv])"
    r"(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d*(?:[.·]\d+)+|\d+)(?::00)?"
    rf"|\b(?P<tens>(?:{'|'.join(_TENS.split())})[- ])?(?P<word>{'|'.join(_WORDS)})\b)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?(?=[ -]?(?P<unit>%|°?[a-z]+|[$€£])?)"
)
# The digits of "SHA-256" and "3T3" are part of a name.
_CODE_NAME = lazy_regex(r"\b[A-Z]{2,}-\d+\b|\b\d+[A-Z]\d\w*")
MONTHS = """January February March April May June July August September October November
    December""".split()  # noqa: SIM905
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_CALENDAR = {form: n for n in MONTHS + _DAYS for form in (n, n[:3], n[:4], f"{n}s", n.lower())}
del _CALENDAR["may"], _CALENDAR["march"], _CALENDAR["Sun"]
_MONTH_IN_CAPITALS = lazy_regex(rf"\b(?:{'|'.join(MONTHS).upper()})(?= \d)")
_ISO_MONTH = lazy_regex(r"\b\d{4}[-./](0[1-9]|1[0-2])[-./]\d\d")
_DOTTED_DATE = lazy_regex(r"\b((?:19|20)\d\d)\.(0[1-9]|1[0-2])\.([0-3]\d)\b")
# Not "2011-12", which may be a month.
_YEARS = lazy_regex(r"\b(19|20)(\d\d)(?:–|[-/](?!0|1[0-2]))(\d\d)\b(?![-/.]\d)")


class Quantity(NamedTuple):
    value: str
    unit: str | None
    written: str
    loose: bool
    """It may be no number at all, as in "no one" or "at first"."""


def quantities(text: str) -> list[Quantity]:
    return [
        Quantity(
            value=_value(match),
            unit=_unit(match),
            written=match[0],
            loose=match["word"] in _LOOSE and not _unit(match),
        )
        for match in _NUMBER.finditer(_in_full(_CODE_NAME.sub(" ", text)).lower())
    ]


def amounts(text: str) -> set[str]:
    """The values of the text's quantities that surely are numbers."""
    return {quantity.value for quantity in quantities(text) if not quantity.loose}


def calendar_names(text: str) -> set[str]:
    """The months and days of the week that the text names."""
    words = re.findall(r"[A-Za-z]+", re.sub(r"^May (?!\d)", "", with_plain_months(text)))
    named = {_CALENDAR[word] for word in words if word in _CALENDAR}
    return named | {MONTHS[int(month) - 1] for month in _ISO_MONTH.findall(text)}


def with_plain_months(text: str) -> str:
    """Write a date in capitals, such as "MAY 31", as prose does."""
    return _MONTH_IN_CAPITALS.sub(lambda month: month[0].title(), text)


def is_calendar_name(word: str) -> bool:
    return word in _CALENDAR


def unit_named(word: str) -> str | None:
    """The unit that a word or a sign stands for, in its one spelling."""
    word = word.lower()
    return _UNITS.get(word) or _UNITS.get(word.removesuffix("s"))


def _in_full(text: str) -> str:
    """Write out "2018–19" and "2003.06.11", so that each of their numbers stands alone."""
    return _YEARS.sub(r"\1\2 \1\3", _DOTTED_DATE.sub(r"\1 \2 \3", text))


def _value(match: re.Match[str]) -> str:
    digits = (match["digits"] or "").replace(",", "").replace("·", ".")
    if digits.count(".") > 1 or len(digits) > 25:  # a version, an address or an identifier
        return digits
    if re.fullmatch(r"\d\.[1-9]0", digits) and not (match["currency"] or _unit(match)):
        return digits  # version 1.10 is not 1.1
    tens = _WORDS[match["tens"][:-1]] if match["tens"] else 0
    number = Decimal(digits or tens + _WORDS[match["word"]]).scaleb(_SCALES.get(match["scale"], 0))
    return f"{'-' if match['sign'] else ''}{number.normalize():f}"


def _unit(match: re.Match[str]) -> str | None:
    return unit_named((match["currency"] or match["unit"] or "").strip())

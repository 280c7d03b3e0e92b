"""Find the amounts that a text gives in digits, and tell whether one is a rounding of another."""

import re
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_UP, ROUND_UP, Decimal

from citevault.checker.quantities import MONTHS, YEAR, unit_named
from citevault.evidence.scales import CURRENCY, SCALES, SHORT_SCALES
from citevault.regexes import lazy_regex

# A figure with one significant digit says little, so "1 mg" is no way to give 1.4 mg.
MOST_ERROR = Decimal("0.15")

# A month by its name or its first three letters.
MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS)

_FIGURE = lazy_regex(
    r"(?<![\w.,:/^-])(?P<minus>[-−])?"
    rf"(?:(?P<currency>{CURRENCY}) ?)?(?P<inner_minus>[-−])?"
    r"(?P<digits>\d{1,3}(?:,\d{3}){1,6}(?:\.\d{1,12})?|\d{1,20}(?:\.\d{1,12})?)(?!\d|[.:/]\d)"
    r"(?: ?(?P<scale>(?i:thousand|million|billion|trillion|bn|mn)|[kK])\b"
    r"|(?(currency)(?P<letter>[mMbB])|(?P<capital>M))\b)?"
)
_UNIT = lazy_regex(r"[ -]?(?:Swiss |US |U\.S\. )?(per ?cent(?:age points?)?|[%$€£¥]|°?[A-Za-z]+)")
_MONTH_BEFORE = lazy_regex(rf"\b(?:{MONTH})\.? $")
_MONTH_AFTER = lazy_regex(rf"(?:st|nd|rd|th)? (?:{MONTH})\b")
_QUALIFIER = lazy_regex(
    r"(?:\b(?P<exact>exactly|precisely|at (?:most|least)|up to|no (?:more|less|fewer) than)"
    r"|\b(?P<over>over|above|more than)|\b(?P<under>under|below|(?:less|fewer) than|nearly|almost)"
    r"|(?P<about>\b(?:about|around|roughly|approximately|some|close to)|[~≈])) ?$",
    re.IGNORECASE,
)
_ROUNDINGS: dict[str | None, str] = {"over": ROUND_DOWN, "under": ROUND_UP}
# As in "37signals", "12Acres" and "7-Eleven".
# Fewer letters in lower case, as in "60fps" and "2400mAh", are a unit.
_NAME = lazy_regex(
    r"(?<![\w.,$€£-])(?P<digits>\d+)(?P<letters>-?[A-Z][a-z]{3,}|[a-z][A-Za-z]{4,})\b"
)


@dataclass(frozen=True)
class Figure:
    """An amount as a text gives it, such as "$3.4 million"."""

    start: int
    end: int
    written: str
    digits: Decimal
    """The number before any word of scale, with no sign."""
    scale: int
    """The power of ten that its word of scale stands for."""
    unit: str | None
    is_negative: bool
    qualifier: str | None
    """What the words before it make of it: `exact`, `over`, `under` or `about`."""
    qualified: str
    """As written, with those words."""

    @property
    def size(self) -> Decimal:
        """Its value, with no sign."""
        return self.digits.scaleb(self.scale)

    @property
    def is_bare(self) -> bool:
        """Whether it has neither a unit nor a scale."""
        return not self.unit and not self.scale

    @property
    def is_year(self) -> bool:
        return bool(YEAR.fullmatch(self.written))

    def stands_for(self, size: Decimal) -> bool:
        """Whether it gives this size, exactly or rounded to the digits that it has."""
        if self.size == size:
            return True
        if self.qualifier == "exact" or not self.digits:
            return False
        # The zeros of "3,400" are exact, unless a word such as "about" says otherwise.
        digits = self.digits.normalize() if self.qualifier else self.digits
        step = Decimal(1).scaleb(int(digits.as_tuple().exponent) + self.scale)
        rounding = _ROUNDINGS.get(self.qualifier, ROUND_HALF_UP)
        if (size / step).to_integral_value(rounding) * step != self.size:
            return False
        return abs(size - self.size) <= MOST_ERROR * size


def figures(text: str) -> list[Figure]:
    """The figures of a text. Days of the month, times, versions and names have none."""
    found = []
    for match in _FIGURE.finditer(text):
        before = text[max(match.start() - 20, 0) : match.start()]
        is_day = len(match[0]) <= 2 and (
            _MONTH_BEFORE.search(before) or _MONTH_AFTER.match(text, match.end())
        )
        if is_day:
            continue
        unit, end = _unit(match, text)
        if text[end : end + 1].isalpha() and not text.startswith("x", end):
            continue
        scale = (match["scale"] or match["letter"] or match["capital"] or "").lower()
        qualifier = _QUALIFIER.search(before)
        found.append(
            Figure(
                start=match.start(),
                end=end,
                written=text[match.start() : end],
                digits=Decimal(match["digits"].replace(",", "")),
                scale=SCALES.get(scale) or SHORT_SCALES.get(scale, 0),
                unit=unit,
                is_negative=bool(match["minus"] or match["inner_minus"]),
                qualifier=qualifier.lastgroup if qualifier else None,
                qualified=(qualifier[0] if qualifier else "") + text[match.start() : end],
            )
        )
    return found


def names_with_digits(text: str) -> list[re.Match[str]]:
    """The names that begin with digits, each with its `digits` and its `letters`."""
    found = []
    for name in _NAME.finditer(text):
        word = name["letters"].lstrip("-").lower()
        if not unit_named(word) and word not in SCALES:
            found.append(name)
    return found


def _unit(match: re.Match[str], text: str) -> tuple[str | None, int]:
    """A figure's unit, and where the figure ends with it."""
    if match["currency"]:
        return unit_named(match["currency"].replace("US$", "$")), match.end()
    after = _UNIT.match(text, match.end())
    if not after or after[1] == "per":
        return None, match.end()
    unit = "%" if re.match("per ?cent", after[1]) else unit_named(after[1])
    return unit, after.end() if unit else match.end()

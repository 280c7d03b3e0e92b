"""Read the period that a text speaks of, so that "H1 2031" is "January to June 2031"."""

import re
from collections.abc import Set
from dataclasses import dataclass

from citevault.checker.figures import MONTH
from citevault.checker.quantities import MONTHS, with_plain_months
from citevault.regexes import lazy_regex

MONTH_RANGE = lazy_regex(rf"\b({MONTH})\.?(?: ?[-–—] ?| to | through )({MONTH})\b")

_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_LENGTHS = {"three": 3, "quarter": 3, "six": 6, "half": 6, "nine": 9, "twelve": 12, "year": 12}
_YEAR = lazy_regex(r"\bFY ?'?(\d\d)\b|(?:\bFY ?|(?<![\w.,$€£]))((?:19|20)\d\d)(?![\w%]|[.,]\d)")
_PART = lazy_regex(
    r"\b(?:Q(?P<quarter>[1-4])|H(?P<half>[12])"
    r"|(?i:(?P<place>first|second|third|fourth)[ -](?P<part>quarter|half)))\b"
)
_LENGTH = lazy_regex(
    r"\b(?:(three|six|nine|twelve)[ -]months?|(quarter|half|year)s?(?= end)"
    r"|(?:full|whole)[ -](year))\b",
    re.IGNORECASE,
)
_MONTH = lazy_regex(rf"\b(?:{MONTH})\b")


@dataclass(frozen=True)
class Period:
    """What a text says of a period. What it leaves unsaid is empty."""

    years: frozenset[int] = frozenset()
    spans: frozenset[tuple[int, int]] = frozenset()
    """Its first and last month, counted from one. A month alone is both."""
    lengths: frozenset[int] = frozenset()
    """In months."""

    def within(self, outer: "Period") -> "Period":
        """Complete it from a wider statement, as a column is completed by its table's title."""
        return Period(
            years=self.years or outer.years,
            spans=self.spans or outer.spans,
            lengths=self.lengths or _lengths_of(self.spans) or outer.lengths,
        )

    def differs_from(self, other: "Period") -> bool:
        """Whether the two cannot be the same period."""
        if _disjoint(self.years, other.years) or _disjoint(self.lengths, other.lengths):
            return True
        # "The six months ended June 30" names a period by its last month.
        return _disjoint({last for _, last in self.spans}, {last for _, last in other.spans})

    def is_implied_by(self, other: "Period") -> bool:
        """Whether the other period says all that this one says."""
        is_open = (self.years and not other.years) or (self.spans and not other.spans)
        return not is_open and not self.differs_from(other)


def period_of(text: str) -> Period:
    """The period that a text names."""
    text = with_plain_months(text)
    spans = {(_number(first), _number(last)) for first, last in MONTH_RANGE.findall(text)}
    spans |= {_span_of(part) for part in _PART.finditer(text)}
    lengths = {_LENGTHS["".join(words).lower()] for words in _LENGTH.findall(text)}
    months = {_number(name) for name in _MONTH.findall(MONTH_RANGE.sub("", text))}
    return Period(
        years=frozenset(years_in_order(text)),
        spans=frozenset(spans | {(month, month) for month in months}),
        lengths=frozenset(lengths) | _lengths_of(frozenset(spans)),
    )


def years_in_order(text: str) -> list[int]:
    """The years that a text names, each once."""
    years = [int(full) if full else 2000 + int(short) for short, full in _YEAR.findall(text)]
    return list(dict.fromkeys(years))


def period_words(text: str) -> list[str]:
    """The stretches of a text that name a year, a quarter or a half, in their order."""
    matches = [*_YEAR.finditer(text), *_PART.finditer(text), *MONTH_RANGE.finditer(text)]
    return [match[0] for match in sorted(matches, key=lambda match: match.start())]


def without_periods(text: str) -> str:
    """The text with no words for a period."""
    for pattern in (MONTH_RANGE, _PART, _LENGTH, _MONTH, _YEAR):
        text = pattern.sub(" ", text)
    return text


def _number(month: str) -> int:
    return [name[:3] for name in MONTHS].index(month[:3]) + 1


def _span_of(part: re.Match[str]) -> tuple[int, int]:
    if part["place"]:
        place, length = _PLACES[part["place"].lower()], _LENGTHS[part["part"].lower()]
    elif part["quarter"]:
        place, length = int(part["quarter"]), 3
    else:
        place, length = int(part["half"]), 6
    return (place - 1) * length + 1, place * length


def _lengths_of(spans: frozenset[tuple[int, int]]) -> frozenset[int]:
    return frozenset((last - first) % 12 + 1 for first, last in spans if first != last)


def _disjoint(these: Set[int], those: Set[int]) -> bool:
    return bool(these and those and these.isdisjoint(those))

"""Find the values that a statement gives, in a form that can be compared."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citevault.checker.quantities import YEAR, Quantity, calendar_names, quantities
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import content_terms, term_set
from citevault.regexes import lazy_regex

# For each measure, its units as `quantities` spells them, and their sizes.
_MEASURES: dict[str, dict[str, float]] = {
    "duration": {
        "millisecond": 0.001,
        "second": 1,
        "minute": 60,
        "hour": 3600,
        "day": 86_400,
        "week": 7 * 86_400,
        "month": 30 * 86_400,
        "year": 365 * 86_400,
    },
    "storage": {"byte": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12},
    "length": {"mm": 0.001, "cm": 0.01, "metre": 1, "km": 1000, "mile": 1609, "foot": 0.3048},
    "mass": {"mg": 0.001, "g": 1, "kg": 1000},
    "volume": {"ml": 0.001, "litre": 1},
}
_CURRENCIES = ("€", "$", "lb")  # `quantities` spells pounds of both kinds "lb"
# Values in different units, or called approximate, agree if they are this close.
ROUGHLY = 0.1

_CLOCK = lazy_regex(
    r"\b(?P<hour>[012]?\d)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\b"
    r"|\b(?P<hour24>[012]?\d):(?P<minute24>[0-5]\d)\b",
    re.IGNORECASE,
)
_DAY_OF_MONTH = lazy_regex(
    r"\b(?:(?P<day>[0-3]?\d)(?:st|nd|rd|th)? (?:of )?(?P<month>[A-Z][a-z]+)"
    r"|(?P<month_first>[A-Z][a-z]+) (?P<day_last>[0-3]?\d)(?:st|nd|rd|th)?"
    r"|\d{4}-\d\d-(?P<iso_day>\d\d))\b"
)
_BEFORE_YEAR = lazy_regex(r"\b(?:in|since|from|until|by|of|for|the) $")
_APPROXIMATE = lazy_regex(r"\b(?:about|around|roughly|approximately|nearly|almost|some|~) ?$")
_ROLE = lazy_regex(
    r"\b(?:(?P<interval>every)|(?P<threshold>over|above|under|below)|(?P<effort>takes?|took)"
    r"|(?P<change>by|another|further|extra))"
    r"(?: about| around| up to)? $"
)
_FOLLOWING = lazy_regex(r"%|[ -]?[^\W\d]+")
_PERIOD = lazy_regex(r"(?:\b(?:per|an?|each|every) |/)(hour|day|night|week|month|year)\b")
_ONE_PERIOD = lazy_regex(
    r"(?:\b(?:after|for|within|up to) |\b(?=\w+ \w+ (?:before|after)\b))"
    r"((?:[Aa]n?|one) (?P<unit>hour|day|week|month|year))\b"
)
# Elsewhere, "one" is seldom a count: "one of the", "the new one".
_ONLY_ONE = lazy_regex(r"\b(?:only|just|exactly|at most|up to) one (?P<noun>[a-z]+)")
_RATIO = lazy_regex(r"(?<![\w:.])\d\d?:\d(?![\w:]|\.\d)")
_SHARE = lazy_regex(r" ?\w+ per (\w+)")
_CLAUSE_END = lazy_regex(r"; |, (?=\D)| (?:and|but|while|whereas) ")
_NAME = lazy_regex(r"\b[A-Z][\w'’-]+(?: [A-Z][\w'’-]+)*")

# The first pattern that a question matches says which kinds of value would answer it.
_TIMES = ("clock", "date", "weekday", "month", "year")
_ASKED = [
    (lazy_regex(pattern, re.IGNORECASE), kinds)
    for pattern, kinds in (
        (r"\bhow (?:long|often|soon|quickly|old)\b", ("duration", "length", "count")),
        (r"\b(?:when|(?:what|which) (?:time|days?|date|year|month))\b", (*_TIMES, "duration")),
        (r"\bhow many\b", ("count", *_MEASURES)),
        (r"\b(?:costs?|price|fees?|charged?)\b", (*_CURRENCIES, "%")),
        (r"^(?:who|where)\b", ("name",)),
        (r"^why\b|\bhow (?:to|do|can|should)\b", ()),
        (r"\bversion\b", ("version",)),
        ("", (*_CURRENCIES, "%", "°c", "°f", "count", *_MEASURES, "clock", "date")),
    )
]


class Value(NamedTuple):
    kind: str
    """Such as "clock", "duration" or "€"."""
    amount: float | str
    written: str
    unit: str | None = None
    counted: str | None = None
    """The noun after a number that has no unit."""
    per: str | None = None
    """The period of a price, if it is given."""
    role: str | None = None
    """Set if it is an interval, a threshold, a change, a share or how long a thing takes."""
    is_approximate: bool = False

    def is_like(self, other: "Value") -> bool:
        """Whether the two measure in the same way, so that they can agree or differ."""
        same_period = self.per == other.per or not (self.per and other.per)
        return (self.kind, self.role) == (other.kind, other.role) and same_period

    def agrees(self, other: "Value") -> bool:
        if self.kind == "ratio":
            return self.amount == other.amount
        if isinstance(self.amount, str) or isinstance(other.amount, str):
            mine, theirs = term_set(str(self.amount)), term_set(str(other.amount))
            return mine <= theirs or theirs <= mine
        is_rough = self.unit != other.unit or self.is_approximate or other.is_approximate
        return math.isclose(self.amount, other.amount, rel_tol=ROUGHLY if is_rough else 1e-9)


def values_for(question: str, text: str) -> list[Value]:
    """List a text's values of the kinds asked for. Of several clauses, the nearest is read."""
    kinds = next(kinds for pattern, kinds in _ASKED if pattern.search(question.strip()))
    asked = set(content_terms(question))
    found = []
    for clause in _CLAUSE_END.split(text):
        values = _names(clause, asked) if "name" in kinds else _figures(clause, asked)
        overlap = len(asked & term_set(clause))
        found += [(overlap, value) for value in values if value.kind in kinds]
    return [
        value
        for overlap, value in found
        if not any(better > overlap and value.is_like(other) for better, other in found)
    ]


def values_in(text: str) -> list[Value]:
    """List all of a text's figures, times and dates."""
    found = [Value(kind="ratio", amount=ratio, written=ratio) for ratio in _RATIO.findall(text)]
    for clause in _CLAUSE_END.split(_RATIO.sub(" ", text)):
        found += _figures(clause, set())
    for match in _ONE_PERIOD.finditer(text):
        seconds = _MEASURES["duration"][match["unit"]]
        found.append(Value(kind="duration", amount=seconds, written=match[1], unit=match["unit"]))
    for match in _ONLY_ONE.finditer(text):
        if match["noun"] not in FUNCTION_WORDS and match["noun"] not in _MEASURES["duration"]:
            found.append(Value(kind="count", amount=1, written=match[0], counted=match["noun"]))
    return found


def differing(ones: Sequence[Value], others: Sequence[Value]) -> tuple[Value, Value] | None:
    """Find two values that differ, where each is the only one of its kind in its statement."""
    pairs = [(one, other) for one in ones for other in others if one.is_like(other)]
    for one, other in pairs:
        is_single = sum(one.is_like(each) for each, _ in pairs) == 1
        if is_single and not one.agrees(other):
            return one, other
    return None


def _names(clause: str, asked: set[str]) -> Iterator[Value]:
    for capitalised in _NAME.findall(clause):
        words = [word for word in capitalised.split() if word.lower() not in FUNCTION_WORDS]
        name = " ".join(words)
        # One capital at the start of a sentence marks no name.
        is_only_first = len(words) == 1 and clause.startswith(name)
        if name and not is_only_first and not term_set(name) & asked and not calendar_names(name):
            yield Value(kind="name", amount=name, written=name)


def _figures(clause: str, asked: set[str]) -> Iterator[Value]:
    """Yield a clause's times, dates and numbers, without those that the question has."""
    for match in _CLOCK.finditer(clause):
        yield Value(kind="clock", amount=_minutes(match), written=match[0])
    clause = _CLOCK.sub(" ", clause)
    for match in list(_DAY_OF_MONTH.finditer(clause)):
        if months := calendar_names(f"on {match[0]}"):
            day = int(match["day"] or match["day_last"] or match["iso_day"])
            yield Value(kind="date", amount=f"{day} {min(months)}", written=match[0])
            clause = clause.replace(match[0], " ")
    for word in re.findall(r"[A-Z][a-z]+", clause):
        if not term_set(word) & asked:
            for name in calendar_names(f"on {word}"):
                kind = "weekday" if name.endswith("day") else "month"
                yield Value(kind=kind, amount=name, written=word)
    for quantity in quantities(clause):
        if not quantity.loose and not term_set(quantity.written) <= asked:
            yield from _measured(quantity, clause, asked)


def _minutes(clock: re.Match[str]) -> int:
    """Count the minutes since midnight."""
    if clock["half"]:
        hour = int(clock["hour"]) % 12 + (12 if clock["half"].lower() == "p" else 0)
        return 60 * hour + int(clock["minute"] or 0)
    return 60 * int(clock["hour24"]) + int(clock["minute24"])


def _measured(quantity: Quantity, clause: str, asked: set[str]) -> Iterator[Value]:
    """Say what a number measures, from its unit and the words next to it."""
    number = re.search(rf"(?<![\w.,]){re.escape(quantity.written)}(?!\d)", clause, re.IGNORECASE)
    if not number:
        return
    before, after = clause[: number.start()].lower(), clause[number.end() :]
    following = match[0] if (match := _FOLLOWING.match(after)) else ""
    noun = following.strip(" -").lower()
    unit = quantity.unit
    if quantity.value.count(".") > 1 or re.search(r"\bversion $", before):
        yield Value(kind="version", amount=quantity.value, written=number[0])
        return
    value = Value(
        kind="count",
        amount=float(quantity.value),
        written=number[0] + following if unit and number[0][0].isalnum() else number[0],
        unit=unit,
        role=_role(before, asked),
        is_approximate=bool(_APPROXIMATE.search(before)),
    )
    # A word of the question shows that "port 2049" or "2000 seats" has no year.
    neighbours = term_set(" ".join([*before.split()[-1:], noun]))
    measure = next((name for name, units in _MEASURES.items() if unit in units), None)
    if unit and measure:
        share = _SHARE.match(after)
        if share and not _PERIOD.search(share[0]) and not term_set(share[1]) & asked:
            value = value._replace(role="share")
        yield value._replace(kind=measure, amount=float(quantity.value) * _MEASURES[measure][unit])
    elif unit:
        period = _PERIOD.search(after)
        yield value._replace(kind=unit, per=period[1] if period else None)
    elif YEAR.fullmatch(number[0]) and (_BEFORE_YEAR.search(before) or not asked & neighbours):
        yield value._replace(kind="year")
    elif noun and noun not in FUNCTION_WORDS:
        yield value._replace(counted=noun, written=number[0] + following)
    else:
        yield value


def _role(before: str, asked: set[str]) -> str | None:
    """Tell "every 6 hours" and "takes 6 hours" from "for 6 hours", unless that is what is asked."""
    match = _ROLE.search(before)
    if not match or (match.lastgroup == "effort" and "take" in asked):
        return None
    return match.lastgroup

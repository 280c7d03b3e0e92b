"""Match a statement's figures with the settings and constants of code.

"Uploads are limited to 100 MB" rests on `MAX_UPLOAD_MB = 100`: the figure is the value, in the same
unit, and the statement has the words of the name. The entailment model cannot see that.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from pathlib import PurePosixPath

from citevault.checker.code_literals import name_words
from citevault.checker.code_reading import Reading, Value
from citevault.checker.draft import Sentence
from citevault.checker.quantities import Quantity, quantities, unit_named
from citevault.evidence.source import Citation
from citevault.evidence.statements import Statement
from citevault.evidence.terms import indexed, term_set
from citevault.pins.names import KINDS, LOWER, UPPER

# A statement need not name the measure: "polls every 2 seconds" is `POLL_INTERVAL_MS`.
_MEASURES = frozenset(term_set("length len size depth capacity interval duration"))
_SAYS_UPPER = re.compile(r"\b(?:at most|up to|maximum|limit(?:ed|s)?)\b", re.IGNORECASE)
_SAYS_LOWER = re.compile(r"\b(?:at least|minimum)\b", re.IGNORECASE)
_DENIES = re.compile(r"\b(?:not|never|no longer)\b|n['’]t\b", re.IGNORECASE)
_NEW_CLAUSE = re.compile(r"; |, (?:and|or|but|while) ")
# Each unit in the smallest of its kind. A kilobyte is 1,000 bytes to some and 1,024 to others.
_SCALES: tuple[dict[str, int], ...] = (
    {"millisecond": 1, "second": 1000, "minute": 60_000, "hour": 3_600_000, "day": 86_400_000},
    {"byte": 1, "kb": 1000, "mb": 1000**2, "gb": 1000**3},
    {"byte": 1, "kb": 1024, "mb": 1024**2, "gb": 1024**3},
)
_FACTOR = re.compile(r" *(\d{1,18}(?:\.\d{1,9})?)(?: *\*\* *(\d))? *")


@dataclass(frozen=True)
class Constant:
    """A name that the code gives a number."""

    value: Value
    number: Decimal
    unit: str | None
    subject: frozenset[str]
    """The terms of its name, without its unit and its kind."""
    place: frozenset[str]
    """The terms of its file's name, its class and its section."""

    @property
    def words(self) -> list[str]:
        return name_words(self.value.name)


@dataclass(frozen=True)
class Matched:
    evidence: list[Citation]
    """A constant for each of the statement's figures. Empty unless every figure has just one."""
    differing: list[Citation]
    """The constants that the statement names, and gives another value."""
    nearest: list[Citation]


class Constants:
    def __init__(self, statements: Iterable[Statement]) -> None:
        self._by_term: dict[str, list[Constant]] = defaultdict(list)
        for statement in statements:
            for constant in filter(None, map(_constant_of, Reading(statement).values())):
                for term in constant.subject | constant.place:
                    self._by_term[term].append(constant)

    def match(self, sentence: Sentence) -> Matched:
        figures = [each for each in quantities(sentence.text) if _is_number(each)]
        own = _terms(sentence.text)
        around = own | term_set(" ".join(sentence.headings))
        related = list(dict.fromkeys(c for term in sorted(around) for c in self._by_term[term]))
        related.sort(key=lambda c: -2 * len(c.subject & own) - len((c.subject | c.place) & around))
        named = [c for c in related if _is_named(c, sentence, own, around)]
        evidence, differing = [], []
        for figure in figures:
            beside = _terms(_clauses_with(figure, sentence.text))
            comparable = [
                constant
                for constant in named
                if not constant.subject.isdisjoint(beside)
                and _is_comparable(constant, figure, sentence)
            ]
            comparable = _best_named(comparable, figures, around)
            equal = [c for c in comparable if _is_equal(c, figure)]
            if len(equal) == 1:
                evidence.append(equal[0].value.citation)
            elif not equal and len(comparable) == 1 and _is_surely_meant(comparable[0], around):
                differing.append(comparable[0].value.citation)
        is_whole = len(evidence) == len(figures) and not _DENIES.search(sentence.text)
        same_number = [c for c in related if any(_is_equal(c, figure) for figure in figures)]
        return Matched(
            evidence=list(dict.fromkeys(evidence)) if is_whole else [],
            differing=[cited for cited in differing if cited not in evidence],
            nearest=[constant.value.citation for constant in same_number],
        )


def has_figure(text: str) -> bool:
    return any(map(_is_number, quantities(text)))


def _terms(text: str) -> set[str]:
    """Its terms, and each two of them joined, since "times out" is `timeout` in a name."""
    terms = indexed(text).split()
    return {*terms, *term_set(" ".join(one + other for one, other in pairwise(terms)))}


def _clauses_with(figure: Quantity, text: str) -> str:
    """The part of a sentence that has the figure. Another part's words may name a constant too."""
    clauses = [clause for clause in _NEW_CLAUSE.split(text) if figure in quantities(clause)]
    return " ".join(clauses) or text


def _is_number(figure: Quantity) -> bool:
    return not figure.loose and bool(re.fullmatch(r"\d+(?:\.\d+)?", figure.value))


def _constant_of(value: Value) -> Constant | None:
    factors = re.split(r"(?<!\*)\*(?!\*)", value.written.replace("_", ""))
    matches = [match for factor in factors if (match := _FACTOR.fullmatch(factor))]
    if len(matches) < len(factors) or not (value.is_certain or value.is_parameter):
        return None
    words = name_words(value.name)
    unit = unit_named(words[-1]) if len(words) > 1 else None
    subject = [word for word in (words[:-1] if unit else words) if word not in KINDS]
    place = [PurePosixPath(value.citation.source).stem, *value.scope]
    return Constant(
        value=value,
        number=math.prod((Decimal(m[1]) ** int(m[2] or 1) for m in matches), start=Decimal(1)),
        unit=unit,
        subject=frozenset(term_set(" ".join(subject))),
        place=frozenset(term_set(" ".join(word for name in place for word in name_words(name)))),
    )


def _is_named(constant: Constant, sentence: Sentence, own: set[str], around: set[str]) -> bool:
    words = set(constant.words)
    if (words & LOWER and _SAYS_UPPER.search(sentence.text)) or (
        words & UPPER and _SAYS_LOWER.search(sentence.text)
    ):
        return False
    is_bare = len(constant.words) == 1 and not constant.value.name.isupper()
    # "The port" may be any port, unless the text says whose.
    if is_bare and constant.place.isdisjoint(around):
        return False
    subject = constant.subject - _MEASURES or constant.subject
    return subject <= around and not subject.isdisjoint(own)


def _best_named(
    constants: list[Constant], figures: list[Quantity], around: set[str]
) -> list[Constant]:
    """Leave out those that the statement names less fully than one with another value.

    "Staging has a pool size of 20" does not rest on production's `pool_size = 20`.
    """

    def said(constant: Constant) -> frozenset[str]:
        return (constant.subject | constant.place) & around

    others = [each for each in constants if not any(_is_equal(each, figure) for figure in figures)]
    return [each for each in constants if not any(said(each) < said(other) for other in others)]


def _is_surely_meant(constant: Constant, around: set[str]) -> bool:
    """Whether the statement can only be about this constant.

    A name of one word, such as `timeout`, may be that of many things.
    """
    has_owner = not term_set(" ".join(constant.value.scope)).isdisjoint(around)
    return constant.subject <= around and (len(constant.words) > 1 or has_owner)


def _is_comparable(constant: Constant, figure: Quantity, sentence: Sentence) -> bool:
    if constant.unit and figure.unit:
        units = {constant.unit, figure.unit}
        return len(units) == 1 or any(units <= scale.keys() for scale in _SCALES)
    if figure.unit:  # `MAX_RETRIES` counts something, and is no number of seconds
        return not constant.value.name.lower().endswith("s")
    return not constant.unit or constant.value.name in sentence.text


def _is_equal(constant: Constant, figure: Quantity) -> bool:
    number = Decimal(figure.value)
    if constant.unit and figure.unit and constant.unit != figure.unit:
        return any(
            constant.number * scale[constant.unit] == number * scale[figure.unit]
            for scale in _SCALES
            if constant.unit in scale and figure.unit in scale
        )
    if figure.unit and not constant.unit:
        # A size with no unit is in bytes, as a rule.
        in_bytes = [number * scale[figure.unit] for scale in _SCALES[1:] if figure.unit in scale]
        return constant.number in (number, *in_bytes)
    return constant.number == number

"""Tell what a question asks for and about, and whether a statement gives it.

English marks the kind of thing with a few question words, and the things themselves have a form:
a number, a currency, a date, a capital. Where the kind is unclear, nothing is required.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from citevault.ask.question_form import form_of
from citevault.checker.quantities import (
    YEAR,
    Quantity,
    calendar_names,
    is_calendar_name,
    quantities,
)
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import content_terms, term_set
from citevault.regexes import lazy_regex

# These only frame a question, so its answer need not repeat them.
_FRAMING = term_set(
    "get need use put bring take make go give find know want explain mean happen"
    " allowed possible people anyone someone kind type sort way per"
)
_COMPARING = term_set("compare comparison difference versus vs choose")
# A number is taken to count a noun that is at most this many words away.
NEAR_WORDS = 5
_COUNTED = lazy_regex(r"\bhow many (\w+(?: \w+)?)", re.IGNORECASE)
_WORD = lazy_regex(r"\w+(?:[.,]\d+)*")
_DAY_AND_MONTH = lazy_regex(r"\b\d\d?(?:st|nd|rd|th)? ([A-Z]\w+)|\b([A-Z]\w+) \d\d?\b")
_CURRENCY_CODE = lazy_regex(r"\b[A-Z]{3} ?\d|\d ?[A-Z]{3}\b")
_UNITS_OF_PRICE = ("$", "€", "lb", "%")  # `quantities` spells pounds of both kinds "lb"


def _any_of(alternatives: str) -> re.Pattern[str]:
    return lazy_regex(rf"\b(?:{alternatives})\b", re.IGNORECASE)


_AMOUNT_IN_WORDS = _any_of(r"no|none|unlimited|any (?:number|amount)|half|free|as (?:many|much) as")
_PRICE_IN_WORDS = _any_of(r"free|unpaid|half|nothing|no (?:\w+ )?(?:cost|charge|fee)")
_OF_MONEY = _any_of(r"costs?|price[sd]?|fees?|charges?|pays?")
_OF_TIME = _any_of(
    r"when(?:ever)?|if|once|after|before|until|during|while|every|each|next|last|always|never|soon"
    r"|immediately|today|tomorrow|yesterday|dawn|dusk|noon|midnight|spring|summer|autumn|winter"
    r"|forever|indefinitely|permanently|annual(?:ly)?|(?:hour|dai|night|week|month|quarter|year)ly"
    r"|(?:morning|evening|night|minute|hour|day|week|weekend|month|year)s?"
)
_OF_PLACE = lazy_regex(
    r"\b(?:in|at|on|to|from|under|near|behind|beside|inside|outside|above|below|within|into"
    r"|between|across|throughout|around|opposite|via|is the|are the) (?P<next>\S+)"
    r"|stairs\b|[/\\→>=]|\w: ",
    re.IGNORECASE,
)


class Reading(NamedTuple):
    """A statement, set against a question."""

    question: str
    text: str
    in_context: str
    """The text after its headings, labels and table header."""

    def new_numbers(self, text: str) -> list[Quantity]:
        """List the numbers of a text that the question does not have already."""
        known = {quantity.value for quantity in quantities(self.question)}
        return [quantity for quantity in quantities(text) if quantity.value not in known]

    def counts(self) -> list[Quantity]:
        """List the statement's new numbers, without those that are part of a date."""
        undated = _DAY_AND_MONTH.sub(
            lambda found: " " if is_calendar_name(found[1] or found[2]) else found[0], self.text
        )
        numbers = self.new_numbers(undated)
        return [each for each in numbers if each.unit or not self._is_year(each.written)]

    def _is_year(self, number: str) -> bool:
        # In "port 2049" and "2000 seats", a word of the question shows that it is none.
        asked = set(content_terms(self.question))
        pairs = pairwise(_WORD.findall(self.text))
        is_counted = any(number in pair and asked & term_set(" ".join(pair)) for pair in pairs)
        return bool(YEAR.fullmatch(number)) and not is_counted


class Kind(NamedTuple):
    name: str
    """As in "they give no price"."""
    asked_by: re.Pattern[str]
    is_given: Callable[[Reading], bool]
    said_by: str = ""
    """Words that only say which kind is meant, so that an answer need not have them."""


def _gives_number(reading: Reading) -> bool:
    return bool(reading.counts() or _AMOUNT_IN_WORDS.search(reading.text))


def _gives_count(reading: Reading) -> bool:
    """The number must count the thing asked about: "25 licences" are no count of employees."""
    counted = _COUNTED.search(reading.question)
    phrase = counted[1].lower().split() if counted else []
    nouns = term_set(" ".join(word for word in phrase if word not in FUNCTION_WORDS))
    if not nouns or nouns & term_set("people times"):  # answers have other words for these
        return _gives_number(reading)
    if nouns & term_set(reading.in_context.removesuffix(reading.text)):  # a header or a heading
        return _gives_number(reading)
    words = reading.text.split()
    around_nouns = [
        " ".join(words[max(at - NEAR_WORDS, 0) : at + NEAR_WORDS + 1])
        for at, word in enumerate(words)
        if nouns & term_set(word)
    ]
    return any(_gives_number(reading._replace(text=text)) for text in around_nouns)


def _gives_price(reading: Reading) -> bool:
    numbers = reading.counts()
    if _PRICE_IN_WORDS.search(reading.text) or any(n.unit in _UNITS_OF_PRICE for n in numbers):
        return True
    # A bare number is a price if a header or another word of the statement makes it one.
    around = reading.in_context
    has_sign = any(unicodedata.category(character) == "Sc" for character in around)
    is_about_money = has_sign or _OF_MONEY.search(around) or _CURRENCY_CODE.search(around)
    return bool(is_about_money) and any(not each.unit and not each.loose for each in numbers)


def _gives_date(reading: Reading) -> bool:
    """A changelog or a diary has its dates in headings, so the context counts."""
    numbers = reading.new_numbers(reading.in_context)
    return any(not each.loose for each in numbers) or bool(calendar_names(reading.in_context))


def _gives_time(reading: Reading) -> bool:
    """What happens again and again may be timed by a condition: "when the wind is high"."""
    return _gives_date(reading) or bool(_OF_TIME.search(reading.in_context))


def _gives_place(reading: Reading) -> bool:
    following = (found["next"] or "" for found in _OF_PLACE.finditer(reading.text))
    is_labelled = "locat" in term_set(reading.in_context)
    return is_labelled or any(not is_calendar_name(w) and not YEAR.match(w) for w in following)


def _gives_person(reading: Reading) -> bool:
    """A role such as "the treasurer" has no form, but its statement has the verb asked about."""
    asked = content_terms(reading.question)
    if asked and asked[0] in term_set(reading.in_context):
        return True
    return any(not term_set(word) <= set(asked) for word in _capitalised(reading.text))


def _capitalised(text: str) -> list[str]:
    words = _WORD.findall(text)
    return [word for word in words if word[0].isupper() and word.lower() not in FUNCTION_WORDS]


# The first that matches a question is its kind.
_KINDS = (
    Kind("number", _any_of("how many"), _gives_count, said_by="times"),
    Kind(
        "price",
        _any_of(
            r"how much\b.*\b(?:costs?|charged?|fees?|price)|^what\b.*\bcost(?= per | to |\W*$)"
            r"|^what(?: is|'s| are| was) the (?:\w+ )?(?:price|cost|fee)s? (?:of|for)"
        ),
        _gives_price,
        said_by="cost charge price pay",
    ),
    Kind(
        "length of time",
        _any_of("how (?:long|often|soon|quickly|much time)"),
        _gives_time,
        said_by="long often soon quickly time",
    ),
    Kind(
        "amount",
        _any_of(
            "how (?:much|old|far|big|large|tall|high|deep|wide|heavy|fast)"
            "|(?:what|which) (?:percent|percentage)"
        ),
        _gives_number,
        said_by="pay spend percent percentage",
    ),
    Kind(
        "date",
        _any_of("^when (?:did|was|were)|(?:what|which) (?:year|date)"),
        _gives_date,
        said_by="year date",
    ),
    Kind(
        "time",
        _any_of("^when (?:is|are|do|does|will)|what (?:time|days?)"),
        _gives_time,
        said_by="time day",
    ),
    Kind("place", _any_of("^where"), _gives_place, said_by="located"),
    Kind("person", _any_of("^who"), _gives_person),
)


def kind_asked_for(question: str) -> Kind | None:
    """Find what kind of thing would answer. None for a how-to, a yes or no, or keywords."""
    return next((kind for kind in _KINDS if kind.asked_by.search(question.strip())), None)


def subject_terms(question: str) -> frozenset[str]:
    """Give the terms that say what a question is about, without those that only frame it."""
    kind = kind_asked_for(question)
    framing = _FRAMING | term_set(kind.said_by if kind else "")
    form = form_of(question)
    if form.sides:
        framing |= _COMPARING
    return form.terms - framing or form.terms


def names_in(question: str) -> list[str]:
    """List the names and years by which a question says what it is about."""
    words = _WORD.findall(question)
    years = [word for word in words if YEAR.fullmatch(word)]
    if not any(word.islower() for word in words):  # capitals mark nothing in "How Many Judges"
        return years
    # The capital that opens a sentence marks nothing either.
    inner = re.sub(r"(?:^|[.?!:]\s)\W*\w+", " ", question)
    return [*_capitalised(inner), *years]


def is_named(name: str, text: str) -> bool:
    """Whether a text has a name, or spells it out as "European Union" does "EU"."""
    # In lower case, "GitHub" is one term and not three, and so matches "Github".
    if term_set(name.lower()) <= term_set(text) or term_set(name) <= term_set(text):
        return True
    initials = "".join(word[0] for word in _capitalised(text))
    return len(name) > 1 and name.isupper() and name in initials


def names_another(reading: Reading, name: str) -> bool:
    """Whether the statement has another name in this one's place: "Plus plan" for "Basic plan"."""
    nouns = [after for word, after in pairwise(_WORD.findall(reading.question)) if word == name]
    return any(
        after in nouns and after not in FUNCTION_WORDS and _capitalised(word)
        for word, after in pairwise(_WORD.findall(reading.text))
    )

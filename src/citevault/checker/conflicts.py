"""Whether two claims about the same thing disagree."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from citevault.checker import guards
from citevault.checker.quantities import amounts, calendar_names
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.terms import content_terms

# The share of their terms that two claims need in common to be compared at all.
ALIKE = 0.45
SAME_FRAME = 0.7
# In log odds, and in both directions: the model calls much unrelated text a contradiction.
SURE = 4.0
_TOKEN = re.compile(r"\w+(?:['’.:,-]\w+)*")
_CHANGED = re.compile(
    r"\b(?:from now on|as of today|these days|now|currently|any ?more|actually|instead(?! of))\b,?"
    r"|^(?:update|correction):|(?<=\bno) longer\b",
    re.IGNORECASE,
)


class Conflict(NamedTuple):
    firm: bool
    """A rule found it. Otherwise only the entailment model did."""
    reason: str


def alike(one: set[str], other: set[str]) -> bool:
    shared = len(one & other)
    return shared >= 2 and shared >= ALIKE * len(one | other)


def between(encoders: Encoders, one: str, other: str, warnings: list[str]) -> Conflict | None:
    """For claims that are `alike`."""
    if not same_subject(one, other):
        return None
    return by_rule(one, other) or by_model(encoders, one, other, warnings)


def timeless(text: str) -> str:
    """Without the words that only say that something has changed."""
    return " ".join(_CHANGED.sub("", text).split())


def same_subject(one: str, other: str) -> bool:
    words, changes = _changes(one, other)
    figures = [change for change in changes if _differ_in_figures(change[1], change[2])]
    return bool(changes) and len(figures) < 2 and not _other_subjects(words, changes)


def by_rule(one: str, other: str) -> Conflict | None:
    one, other = timeless(one), timeless(other)
    frames = [_frame(text) for text in (one, other)]
    if len(frames[0] & frames[1]) < SAME_FRAME * len(frames[0] | frames[1]):
        return None
    for _, this, that in _changes(one, other)[1]:
        if _differ_in_figures(this, that):
            return Conflict(True, f"One has “{this}” and the other “{that}”.")
    return (
        Conflict(True, "One denies what the other says.") if guards.negation(one, other) else None
    )


def by_model(encoders: Encoders, one: str, other: str, warnings: list[str]) -> Conflict | None:
    if not (encoders.understands(one) and encoders.understands(other)):
        return None
    one, other = timeless(one), timeless(other)
    try:
        readings = encoders.entailer().judge([(one, other), (other, one)])
    except ModelUnavailable as error:
        warnings.append(f"Only numbers, dates and negations were compared. {error}")
        return None
    if min(reading.contradicts for reading in readings) > SURE:
        return Conflict(False, "The entailment model finds that both cannot be true.")
    return None


def _changes(one: str, other: str) -> tuple[list[str], list[tuple[int, str, str]]]:
    """The first one's words, and where the other has others."""
    first, second = _TOKEN.findall(timeless(one)), _TOKEN.findall(timeless(other))
    before, after = ([word.casefold() for word in words] for words in (first, second))
    return first, [
        (a, " ".join(first[a:b]), " ".join(second[c:d]))
        for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if tag != "equal"
    ]


def _figures(text: str) -> set[str]:
    return amounts(text) | calendar_names(text)


def _differ_in_figures(one: str, other: str) -> bool:
    first, second = _figures(one), _figures(other)
    return bool(first and second and first != second)


def _frame(text: str) -> set[str]:
    return set(content_terms(" ".join(w for w in _TOKEN.findall(text) if not _figures(w))))


def _other_subjects(words: list[str], changes: list[tuple[int, str, str]]) -> bool:
    """As with "Room 1 is locked" and "Room 2 is locked", or with two different first words."""
    for at, one, other in changes:
        terms = [{*content_terms(text)} - {"the", "a", "an"} for text in (one, other)]
        labelled = at > 0 and words[at - 1].istitle() and one[:1].isdigit()
        opening = not {word.casefold() for word in words[:at]} - {"the", "a", "an", "in", "on"}
        named = (
            one[:1].isupper() and other[:1].isupper() and all(w[0].isupper() for w in words[:at])
        )
        # One can import from this and from that, but have only one owner.
        several = at > 0 and words[at - 1] in ("from", "for", "with", "of") and one[:1].isupper()
        if all(terms) and terms[0] != terms[1] and (opening or labelled or named or several):
            return True
    return False

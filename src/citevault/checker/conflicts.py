"""Decide whether two claims about the same thing disagree."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from citevault.checker import guards
from citevault.checker.quantities import amounts, calendar_names
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import content_terms, indexed, shared, term_set
from citevault.regexes import lazy_regex

# The share of their terms that two claims need in common to be compared at all.
ALIKE = 0.45
# The share of their other terms that they need in common for a changed figure to be a conflict.
SAME_FRAME = 0.7
# In log odds, and in both directions: the model calls much unrelated text a contradiction.
SURE = 4.0
# Less is needed where only the last words differ.
LIKELY = 2.0
_TOKEN = lazy_regex(r"(?:(?<!\S)-(?=\d))?\w+(?:['’.:,-]\w+)*[+#]*")
_CHANGED = lazy_regex(
    r"\b(?:from now on|as of today|these days|now|currently|any ?more|actually|instead(?! of))\b,?"
    r"|^(?:update|correction):|(?<=\bno) longer\b",
    re.IGNORECASE,
)
# What has one value by its nature.
_SINGLE_VALUED = lazy_regex(
    r"\b(?:default|primary|favou?rite|preferred|current|name|address|email|url)\b.* is$", re.I
)
_YEAR = lazy_regex(r"\b(?:19|20)\d\d\b")
_CODE = lazy_regex(r"[^\W\d][\w-]*\d[\w-]*")  # such as db1
# After these, a number names a thing and measures nothing.
_NUMBERED = {"bug", "issue", "ticket", "pr", "request", "room", "step", "item", "task", "order"}
# One can own this and own that, but live in only one place.
_VERBS_OF_SEVERAL = term_set(
    """like love hate enjoy own speak play has have had know support depend need require include
    contain use visit fix add maintain want read wrote met bought attend learn"""
)
_VERBS_OF_ONE = term_set(
    """is are was were be must should can will does do did prefer live work run listen start end
    begin happen meet cost take expire close open lead manage report change last go goes"""
)
_PAST = lazy_regex(r"was|were|had|met|wrote|bought|\w+[^e]ed")
_NOUN_FOLLOWS = {"the", "a", "an", "my", "our", "their", "of", "to", "for"}
_IGNORED = term_set(" ".join(FUNCTION_WORDS - {"i", "we", "you", "my", "our", "your"}))


class Conflict(NamedTuple):
    firm: bool
    """A rule found it. Otherwise it is only likely."""
    reason: str


class _Clause(NamedTuple):
    subject: set[str]
    """The subject's terms."""
    verb: int
    """The verb's position among the words."""
    several: bool
    """Whether it can hold of several things at once."""
    past: bool


class _Change(NamedTuple):
    """Words that differ between two claims, and their position in the first."""

    at: int
    one: str
    other: str

    @property
    def reason(self) -> str:
        return f"One has “{self.one}” and the other “{self.other}”."

    @property
    def changes_figures(self) -> bool:
        first, second = _figures(self.one), _figures(self.other)
        return bool(first and second and first != second)

    @property
    def changes_words(self) -> bool:
        first, second = (
            set(content_terms(text)) - {"the", "a", "an"} for text in (self.one, self.other)
        )
        return bool(first and second and first != second)

    @property
    def changes_dates(self) -> bool:
        return all(calendar_names(text) or _YEAR.search(text) for text in (self.one, self.other))


class Comparison:
    """Two claims compared word by word, without words such as "now" that announce a change."""

    def __init__(self, one: str, other: str) -> None:
        self._announces_change = bool(_CHANGED.search(one) or _CHANGED.search(other))
        self._texts = _without_change_words(one), _without_change_words(other)
        first, second = (_TOKEN.findall(text) for text in self._texts)
        self._words = first, second
        self._clauses = _clause_of(first), _clause_of(second)
        matcher = SequenceMatcher(
            a=[word.casefold() for word in first],
            b=[word.casefold() for word in second],
            autojunk=False,
        )
        self._changes = [
            _Change(start, " ".join(first[start:end]), " ".join(second[other_start:other_end]))
            for tag, start, end, other_start, other_end in matcher.get_opcodes()
            if tag != "equal"
        ]

    def may_conflict(self) -> bool:
        """False for facts that only look alike: of another person, or one more of the same."""
        if not self._changes or sum(change.changes_figures for change in self._changes) > 1:
            return False
        one, other = self._clauses
        if one and other and one.subject - other.subject and other.subject - one.subject:
            return False
        changed = [change for change in self._changes if change.changes_words]
        if any(self._names_another(change, one.verb if one else None) for change in changed):
            return False
        adds = one and one.several and not self._announces_change and "for" not in self._words[0]
        return not (adds and changed and not any(change.changes_figures for change in changed))

    def may_both_hold(self) -> bool:
        """Whether both can be true, as of a phone and a work phone, or of two visits."""
        one, other = self._clauses
        return self.are_two_occasions() or bool(one and other and one.subject != other.subject)

    def are_two_occasions(self) -> bool:
        """Whether both tell of the past, and give different dates."""
        one, other = self._clauses
        are_past = bool(one and other and one.past and other.past)
        return are_past and any(change.changes_dates for change in self._changes)

    def changes_one_subject(self) -> bool:
        """Whether both give one subject a value of which it can have only one."""
        one, other = self._clauses
        return bool(one and other and one.subject == other.subject and not one.several)

    def changes_purpose(self) -> bool:
        """Whether each value is for another thing: "Monday for billing", "Friday for search"."""
        words = self._words[0]
        return len(self._changes) > 1 and any(
            change.changes_words and not change.changes_figures
            for change in self._changes
            if change.at > 0 and words[change.at - 1] == "for"
        )

    def is_alike(self) -> bool:
        """Whether they are about the same thing, even if little is left besides what differs."""
        one, other = self._clauses
        last = self._changed_ending()
        # Another verb with another number measures another thing: its port, and its cost.
        if one and other and last and one.subject == other.subject:
            return last.at > one.verb or not (amounts(last.one) and amounts(last.other))
        first, second = (set(content_terms(text)) for text in self._texts)
        return alike(first, second) or self._shared_frame() == 1

    def by_rule(self) -> Conflict | None:
        """Find a changed figure, a negation, or another value for what has only one."""
        if self._shared_frame() >= SAME_FRAME:
            for change in self._changes:
                if change.changes_figures:
                    return Conflict(firm=True, reason=change.reason)
            if guards.negation(*self._texts):
                return Conflict(firm=True, reason="One denies what the other says.")
        last = self._changed_ending()
        if last and _SINGLE_VALUED.search(" ".join(self._words[0][: last.at])):
            return Conflict(firm=False, reason=last.reason)
        return None

    def by_model(self, encoders: Encoders, warnings: list[str]) -> Conflict | None:
        """Ask the entailment model whether each contradicts the other."""
        one, other = self._texts
        if not (encoders.understands(one) and encoders.understands(other)):
            return None
        try:
            entailer = encoders.entailer()
        except ModelUnavailable as error:
            warnings.append(f"Only numbers, dates and negations were compared. {error}")
            return None
        threshold = LIKELY if self._changed_ending() else SURE
        readings = (entailer.judge([texts])[0] for texts in ((one, other), (other, one)))
        if all(reading.contradicts > threshold for reading in readings):
            reason = "The entailment model finds that both cannot be true."
            return Conflict(firm=False, reason=reason)
        return None

    def _shared_frame(self) -> float:
        """The share of their terms that both have, besides figures and common verbs."""
        first, second = self._words
        return shared(_frame(first), _frame(second))

    def _changed_ending(self) -> _Change | None:
        """The one change, if the claims differ only in their last words."""
        if len(self._changes) != 1:
            return None
        [last] = self._changes
        ends = last.at + len(last.one.split()) == len(self._words[0])
        return last if ends and last.changes_words else None

    def _names_another(self, change: _Change, verb: int | None) -> bool:
        """Whether the change names another thing, as in "Room 1 is locked", "Room 2 is locked"."""
        position, one, other = change
        before = self._words[0][:position]
        previous = before[-1] if before else ""
        words_after = len(self._words[0]) - position - 1
        in_subject = verb is None or position < verb
        if {word.casefold() for word in before} <= {"the", "a", "an", "in", "on"}:
            return True  # they open with different words
        if one[:1].isdigit() and ((previous.istitle() and in_subject) or previous in _NUMBERED):
            return True
        if one[:1].isupper() and other[:1].isupper() and all(word[0].isupper() for word in before):
            return True  # a part of the subject's name
        if previous in ("from", "for", "with", "of") and one[:1].isupper():
            return True  # one can import from this and from that, but have only one owner
        are_codes = all(map(_CODE.fullmatch, (one, other)))
        return are_codes and in_subject and position <= 3 and words_after >= 2


def alike(one: set[str], other: set[str]) -> bool:
    """Whether two claims share enough of their terms to be compared."""
    return len(one & other) >= 2 and shared(one, other) >= ALIKE


def differing_words(own: str, other: str) -> tuple[str, str]:
    """What is left of each text without the words that both begin and end with."""
    mine, theirs = own.rstrip(".").split(), other.rstrip(".").split()
    for end in (0, -1):
        while mine and theirs and mine[end] == theirs[end]:
            del mine[end], theirs[end]
    return " ".join(mine), " ".join(theirs)


def _clause_of(words: Sequence[str]) -> _Clause | None:
    """Find a short claim's subject and verb, by a list of common verbs and not by a parser."""
    lower = [word.casefold() for word in words]
    for position in range(1, len(words)):
        stem = indexed(lower[position])
        is_verb = stem in _VERBS_OF_ONE or stem in _VERBS_OF_SEVERAL
        if not is_verb or lower[position - 1] in _NOUN_FOLLOWS:
            continue
        following = " ".join(lower[position + 1 : position + 2])
        is_one_of_a_kind = stem in ("is", "was") and following in ("a", "an")
        return _Clause(
            subject=term_set(" ".join(words[:position])) - _IGNORED,
            verb=position,
            several=is_one_of_a_kind or stem in _VERBS_OF_SEVERAL,
            past=bool(_PAST.fullmatch(lower[position])),
        )
    return None


def _without_change_words(text: str) -> str:
    return " ".join(_CHANGED.sub("", text).split())


def _figures(text: str) -> set[str]:
    return amounts(text) | calendar_names(text)


@lru_cache(maxsize=4096)  # a claim's words are looked at again for each statement near it
def _is_figure(word: str) -> bool:
    return bool(_figures(word))


def _frame(words: list[str]) -> set[str]:
    """A claim's terms without its figures and its common verbs."""
    kept = [word for word in words if not _is_figure(word) and word != "every"]
    terms = set(content_terms(" ".join(kept)))
    return (terms - _VERBS_OF_ONE) or terms

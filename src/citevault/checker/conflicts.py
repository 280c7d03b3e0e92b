"""Whether two claims about the same thing disagree."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from citevault.checker import guards
from citevault.checker.quantities import amounts, calendar_names
from citevault.checker.subject_verb import clause_of, without_verbs
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.terms import content_terms, shared

# The share of their terms that two claims need in common to be compared at all.
ALIKE = 0.45
SAME_FRAME = 0.7
# In log odds, and in both directions: the model calls much unrelated text a contradiction.
SURE = 4.0
# Less is needed where only the last words differ.
LIKELY = 2.0
_TOKEN = re.compile(r"(?:(?<!\S)-(?=\d))?\w+(?:['’.:,-]\w+)*[+#]*")
_CHANGED = re.compile(
    r"\b(?:from now on|as of today|these days|now|currently|any ?more|actually|instead(?! of))\b,?"
    r"|^(?:update|correction):|(?<=\bno) longer\b",
    re.IGNORECASE,
)
# What has one value by its nature, and what a number merely names.
_SLOT = re.compile(
    r"\b(?:default|primary|favou?rite|preferred|current|name|address|email|url)\b.* is$", re.I
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CODE = re.compile(r"[^\W\d][\w-]*\d[\w-]*")  # such as db1
_NUMBERED = {"bug", "issue", "ticket", "pr", "request", "room", "step", "item", "task", "order"}


class Conflict(NamedTuple):
    firm: bool
    """A rule found it. Otherwise it is only likely."""
    reason: str


class _Change(NamedTuple):
    at: int
    one: str
    other: str

    @property
    def of_figures(self) -> bool:
        first, second = _figures(self.one), _figures(self.other)
        return bool(first and second and first != second)

    @property
    def of_words(self) -> bool:
        first, second = ({*content_terms(t)} - {"the", "a", "an"} for t in (self.one, self.other))
        return bool(first and second and first != second)

    @property
    def of_dates(self) -> bool:
        return all(calendar_names(text) or _YEAR.search(text) for text in (self.one, self.other))


class Comparison:
    """Words such as "now" only say that something has changed, so they are set aside."""

    def __init__(self, one: str, other: str) -> None:
        self._announced = bool(_CHANGED.search(one) or _CHANGED.search(other))
        self._texts = one, other = _timeless(one), _timeless(other)
        self._words = first, second = _TOKEN.findall(one), _TOKEN.findall(other)
        before, after = ([word.casefold() for word in words] for words in self._words)
        self._clauses = clause_of(first), clause_of(second)
        self._changes = [
            _Change(a, " ".join(first[a:b]), " ".join(second[c:d]))
            for tag, a, b, c, d in SequenceMatcher(None, before, after, False).get_opcodes()
            if tag != "equal"
        ]

    def may_conflict(self) -> bool:
        """False for facts that only look alike: of another person, or one more of the same."""
        if not self._changes or sum(change.of_figures for change in self._changes) > 1:
            return False
        one, other = self._clauses
        if one and other and one.subject - other.subject and other.subject - one.subject:
            return False
        changed = [change for change in self._changes if change.of_words]
        if any(self._names_another(change, one.verb if one else None) for change in changed):
            return False
        adds = one and one.several and not self._announced and "for" not in self._words[0]
        return not (adds and changed and not any(change.of_figures for change in changed))

    def may_both_hold(self) -> bool:
        """As do a phone and a work phone, or two visits in different years."""
        one, other = self._clauses
        if not (one and other):
            return False
        dated = one.past and other.past and any(change.of_dates for change in self._changes)
        return dated or one.subject != other.subject

    def is_alike(self) -> bool:
        """Also for claims so short that little is left besides what differs."""
        one, other = self._clauses
        last = self._only_ending()
        # Another verb with another number measures another thing: its port, and its cost.
        if one and other and last and one.subject == other.subject:
            return last.at > one.verb or not (amounts(last.one) and amounts(last.other))
        terms = ({*content_terms(text)} for text in self._texts)
        return alike(*terms) or shared(*map(_frame, self._words)) == 1

    def by_rule(self) -> Conflict | None:
        if shared(*map(_frame, self._words)) >= SAME_FRAME:
            for _, one, other in (change for change in self._changes if change.of_figures):
                return Conflict(True, f"One has “{one}” and the other “{other}”.")
            if guards.negation(*self._texts):
                return Conflict(True, "One denies what the other says.")
        if (last := self._only_ending()) and _SLOT.search(" ".join(self._words[0][: last.at])):
            return Conflict(False, f"One has “{last.one}” and the other “{last.other}”.")
        return None

    def by_model(self, encoders: Encoders, warnings: list[str]) -> Conflict | None:
        one, other = self._texts
        if not (encoders.understands(one) and encoders.understands(other)):
            return None
        try:
            readings = encoders.entailer().judge([(one, other), (other, one)])
        except ModelUnavailable as error:
            warnings.append(f"Only numbers, dates and negations were compared. {error}")
            return None
        if min(r.contradicts for r in readings) > (LIKELY if self._only_ending() else SURE):
            return Conflict(False, "The entailment model finds that both cannot be true.")
        return None

    def _only_ending(self) -> _Change | None:
        if len(self._changes) != 1:
            return None
        [last] = self._changes
        ends = last.at + len(last.one.split()) == len(self._words[0])
        return last if ends and last.of_words else None

    def _names_another(self, change: _Change, verb: int | None) -> bool:
        """As with "Room 1 is locked" and "Room 2 is locked", or with two different first words."""
        (at, one, other), before = change, self._words[0][: change.at]
        last = before[-1] if before else ""
        in_subject = verb is None or at < verb
        labelled = one[:1].isdigit() and ((last.istitle() and in_subject) or last in _NUMBERED)
        opening = not {word.casefold() for word in before} - {"the", "a", "an", "in", "on"}
        named = one[:1].isupper() and other[:1].isupper() and all(w[0].isupper() for w in before)
        # One can import from this and from that, but have only one owner.
        several = last in ("from", "for", "with", "of") and one[:1].isupper()
        after = len(self._words[0]) - at - 1
        coded = in_subject and at <= 3 and after >= 2 and all(map(_CODE.fullmatch, (one, other)))
        return opening or labelled or named or several or coded


def alike(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= 2 and shared(one, other) >= ALIKE


def between(encoders: Encoders, one: str, other: str, warnings: list[str]) -> Conflict | None:
    """For claims that are `alike`."""
    pair = Comparison(one, other)
    return (pair.by_rule() or pair.by_model(encoders, warnings)) if pair.may_conflict() else None


def _timeless(text: str) -> str:
    return " ".join(_CHANGED.sub("", text).split())


def _figures(text: str) -> set[str]:
    return amounts(text) | calendar_names(text)


def _frame(words: list[str]) -> set[str]:
    terms = {*content_terms(" ".join(w for w in words if not _figures(w) and w != "every"))}
    return without_verbs(terms) or terms

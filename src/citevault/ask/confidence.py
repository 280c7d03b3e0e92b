"""Decide whether one of the best statements answers a question, or they only come close.

It must give the kind of thing that was asked for, about what was named. Then a few signs are
weighed. `benchmarks/answer_weights.py` fits their weights and the thresholds by cross-validation.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from citevault.ask import asked_for
from citevault.ask.followup import ResolvedQuestion
from citevault.ask.question_form import form_of
from citevault.evidence.language import is_english
from citevault.evidence.spellings import spellings
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import term_set
from citevault.regexes import lazy_regex


class Signs(NamedTuple):
    """What speaks for and against a statement."""

    in_context: float
    """The reranker's logit for the statement after its context."""
    context_alone: float
    """Its logit for the context by itself, which every statement under it gets for nothing."""
    position: float
    """The logarithm of its place in its passage. Writers put the main point first."""
    behind: float
    """How far its score is behind the best statement's."""
    search_rank: float
    """The logarithm of its passage's place among the search's hits."""
    passage_length: float
    """In characters, as a logarithm. A long passage matches more easily by chance."""
    is_dated: float
    """1 if the question is about now, and the statement is in a record of one day or year."""
    asks_for_fact: float
    """1 for what, who and the like. A how-to or a yes or no is answered by what is on its topic."""


class Contender(NamedTuple):
    """A statement that meets the question's requirements."""

    statement: Statement
    signs: Signs


WEIGHTS = Signs(
    in_context=0.39,
    context_alone=-0.12,
    position=-0.31,
    behind=-0.51,
    search_rank=-0.26,
    passage_length=-0.25,
    is_dated=-1.44,
    asks_for_fact=-1.26,
)
# What the weighted signs must add up to.
THRESHOLD = -0.68
# Among more passages than this, some have any question's words by chance. So more is required.
LARGE_VAULT = 1000
LARGE_VAULT_THRESHOLD = 0.06

_ASKS_FOR_FACT = lazy_regex(
    r"\b(?:what|which|who|whom|whose|where|when|why)\b"
    r"|\bhow (?!(?:do|can|should) (?:I|we|you)\b|to\b)",
    re.IGNORECASE,
)
_YES_OR_NO = lazy_regex(r"\W*(?:is|are|do|does|can|may|must|should|will)\b", re.IGNORECASE)
_JOINS_THINGS = lazy_regex(r"\b(?:and|or)\b", re.IGNORECASE)


def context_of(statement: Statement) -> str:
    """Write all that governs a statement on one line."""
    return ", ".join(each.rstrip(":") for each in statement.context)


def with_context(statement: Statement) -> str:
    """Write a statement after all that governs it, for a reader that sees nothing else."""
    return f"{context_of(statement)}: {statement.text}"


def most_convincing(contenders: Sequence[Contender], *, is_large_vault: bool) -> Statement | None:
    """Choose the statement that counts as the answer. None if no one's signs are good enough."""
    threshold = LARGE_VAULT_THRESHOLD if is_large_vault else THRESHOLD
    convincing = [each for each in contenders if _weight(each) >= threshold]
    return max(convincing, key=_weight).statement if convincing else None


def _weight(contender: Contender) -> float:
    return sum(sign * weight for sign, weight in zip(contender.signs, WEIGHTS, strict=True))


class Requirements:
    """What one question requires of its answer."""

    def __init__(self, question: ResolvedQuestion, rarity: Mapping[str, float]) -> None:
        self._question = question.text
        self._terms = asked_for.subject_terms(question.text)
        # A follow-up repeats the last question, some of which it may mean to replace.
        self._terms = self._terms & question.added_terms or self._terms
        highest = max((rarity.get(term, 0) for term in self._terms), default=0)
        self._rarest = {term for term in self._terms if rarity.get(term, 0) == highest}
        self._kind = asked_for.kind_asked_for(question.text)
        has_question_word = _ASKS_FOR_FACT.search(question.text)
        self.asks_for_fact = bool(has_question_word) and not _YES_OR_NO.match(question.text)
        self.is_comparison = bool(form_of(question.text).sides)
        self._is_about_several = self.is_comparison or _JOINS_THINGS.search(question.text)
        self._spellings = spellings(question.text)
        self._spelled: dict[str, str] = {}
        self._names = []
        if is_english(question.text):  # other languages use capitals in other ways
            names = asked_for.names_in(question.text)
            self._names = [name for name in names if term_set(name) & self._terms]

    def lacks_kind(self, statement: Statement) -> bool:
        """Whether a number, a price or the like is asked for, and the statement gives none."""
        return self._kind is not None and not self._kind.is_given(self._reading(statement))

    def names_lacking(self, statement: Statement) -> list[str]:
        """List the question's names that the statement is not about."""
        if not self._names:
            return []
        reading = self._reading(statement)
        close = f"{self._source_names(statement)} {reading.in_context}"
        # Prose names its subject once and goes on, but each row of a table has its own.
        wider = close if statement.kind == "row" else f"{close} {statement.evidence.passage.prose}"
        lacking = []
        for name in self._names:
            text = close if asked_for.names_another(reading, name) else wider
            if not asked_for.is_named(name, text):
                lacking.append(name)
        return lacking

    def shortfall(self, statement: Statement, others: Sequence[Statement]) -> str | None:
        """Say which requirement a statement fails. `others` are quoted with it."""
        names = self.names_lacking(statement)
        for other in self._companions(others):
            names = [name for name in names if name in self.names_lacking(other)]
        if names:
            in_none = [n for n in names if all(n in self.names_lacking(o) for o in others)]
            if in_none:
                return f"they are not about {_listed(in_none)}"
            return f"the best of them is not about {_listed(names)}"
        if self._kind and self.lacks_kind(statement):
            quoted = term_set(" ".join(other.text for other in others))
            missing = self._words_missing(statement, others)
            words = [word for word in missing if not term_set(word) <= quoted]
            also = f", and do not mention {_listed(words)}" if words else ""
            return f"they give no {self._kind.name} for it{also}"
        return None

    def misses_the_point(self, statement: Statement, others: Sequence[Statement]) -> bool:
        """Whether even its passage lacks the question's rarest word. No score makes up for that.

        Where a fact is asked for, the one absent word is often the name of its kind, as "version"
        is in "Which version…?". Elsewhere it is what sets the question apart: "…on a watch?".
        """
        missing = self._terms_missing([statement, *self._companions(others)])
        if self.asks_for_fact and len(missing) == 1:
            return False
        return bool(self._rarest & (missing - term_set(statement.evidence.passage.prose)))

    def has_all_words(self, statement: Statement, others: Sequence[Statement]) -> bool:
        return not self._terms_missing([statement, *self._companions(others)])

    def weakness(self, statement: Statement, others: Sequence[Statement]) -> str:
        """Say what is weak about a statement that meets the requirements but does not convince."""
        if words := self._words_missing(statement, others):
            return f"the best of them does not mention {_listed(words)}"
        return "they match it only loosely"

    def _words_missing(self, statement: Statement, others: Sequence[Statement]) -> list[str]:
        missing = self._terms_missing([statement, *self._companions(others)])
        return [word for word in re.findall(r"\w+", self._question) if term_set(word) & missing]

    def _companions(self, others: Sequence[Statement]) -> Sequence[Statement]:
        """Return the others if the question is about several things, which may each have one."""
        return others if self._is_about_several else []

    def _terms_missing(self, statements: Sequence[Statement]) -> set[str]:
        missing = set(self._terms)
        for statement in statements:
            read = [
                self._source_names(statement),
                _before(statement),
                self._reading(statement).in_context,
            ]
            missing -= term_set(" ".join(read))
        return missing

    def _source_names(self, statement: Statement) -> str:
        """Give a source's name, also as the question spells it: "Best Buy" for `BESTBUY.pdf`."""
        source = statement.evidence.source
        if source not in self._spelled:
            keys = {spelling.key for spelling in spellings(source)}
            same = [each for each in self._spellings if each.key in keys]
            stretches = [self._question[each.start : each.end] for each in same]
            self._spelled[source] = " ".join([source, *stretches])
        return self._spelled[source]

    def _reading(self, statement: Statement) -> asked_for.Reading:
        announced = announced_by(statement)
        return asked_for.Reading(
            question=self._question,
            text=f"{statement.text} {announced}",
            in_context=f"{with_context(statement)} {announced}",
        )


def _before(statement: Statement) -> str:
    """Give the sentence before a statement in its paragraph, or the question that it answers."""
    earlier = [each for each in statements_of(statement.evidence) if each.start < statement.start]
    if earlier and (earlier[-1].part == statement.part or earlier[-1].text.endswith("?")):
        return earlier[-1].text
    return ""


def announced_by(statement: Statement) -> str:
    """Give what follows a lead-in or a question, since it is quoted with it."""
    if not statement.text.endswith((":", "?")):
        return ""
    later = [each for each in statements_of(statement.evidence) if each.start > statement.start]
    announced = []
    for each in later:
        if each.kind == "paragraph" and each.part != later[0].part:
            break
        announced.append(each.text)
    return " ".join(announced)


def _listed(words: Sequence[str]) -> str:
    return ", ".join(f"“{word}”" for word in dict.fromkeys(words))

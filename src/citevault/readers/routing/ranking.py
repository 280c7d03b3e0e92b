"""Match a clause against the descriptions of operations, by its rare terms and its meaning."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from citevault.encoders import Encoders
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import term_set
from citevault.readers.operation import OR, OWN, Operation, reader_of
from citevault.readers.routing import vocabulary
from citevault.readers.routing.binding import Binding, bind
from citevault.readers.routing.clauses import QUOTED, Clause
from citevault.readers.routing.likeness import likeness
from citevault.readers.routing.vocabulary import DECISIVE_HINTS, GENERIC, STATES

SHORTLIST = 6
# Scores are in units of a rare term's weight.
GENERIC_WEIGHT = 0.25
# Bonuses: for each word in the very form that the description has, for having any argument, and
# for a likeness of 1.
VERBATIM = 0.3
ARGUMENT = 0.35
LIKENESS = 1.5
# Penalties: for each required argument that is missing, and each word that nothing explains.
LACKING = 0.7
UNKNOWN = 0.3
# Below the first likeness, shared words are taken for chance. Above the second, one is enough.
UNLIKE = 0.28
ALIKE = 0.4
_IGNORED = FUNCTION_WORDS | vocabulary.HOMONYMS


@dataclass(frozen=True, kw_only=True)
class Match:
    """How well one clause matches one operation."""

    operation: Operation
    binding: Binding
    by_words: float
    """The score that shared words give."""
    likeness: float | None
    """None if the embedder was not asked."""
    subjects: frozenset[str]
    """The terms of the clause's content words that are the operation's."""
    states: int
    """How many of its words for a state, such as "failed", are the operation's."""
    is_described: bool
    """Whether a content word is in its name or description, and not only among its other words."""
    is_topic: bool
    """Whether the first content word is. Words after that one may only narrow it."""
    foreign: int
    """How many quotations and content words its reader does not know, arguments or not."""
    unexplained: int
    """How many of those became no argument."""
    signs: int
    """How many things show a question about the present: "my", "now", the reader's name."""

    @property
    def score(self) -> float:
        if self.likeness is None:
            return self.by_words
        return self.by_words + LIKENESS * self.likeness

    @property
    def is_likely(self) -> bool:
        """Whether it is worth reading, at least if no document answers."""
        if reader_of(self.operation) == OWN:
            # Every vault has these operations, and many have documents on like things.
            support = len(self.subjects) + self.states + self.signs
            return bool(self.is_described or self.states) and support >= 2 + 2 * self.unexplained
        if self.is_sure or not self.foreign or (self.signs and not self.unexplained):
            return True
        if not self.subjects:
            return False
        if self.likeness is not None and not UNLIKE <= self.likeness < ALIKE:
            return self.likeness >= ALIKE
        return self.is_topic or len(self.subjects) + self.signs > self.unexplained

    @property
    def is_sure(self) -> bool:
        """Whether the clause is plainly about the operation, whatever the documents say."""
        if reader_of(self.operation) == OWN:
            return self.is_likely and bool(self.signs or self.states)
        if self.likeness is not None and self.likeness < UNLIKE:
            return not self.foreign and bool(self.signs)
        if self.foreign:
            return self.is_described and self.signs >= self.foreign
        return bool(self.is_described or self.signs or (self.likeness or 0) >= ALIKE)


class Ranking:
    """Ranks the operations for the clauses of one question."""

    def __init__(self, operations: Sequence[Operation], encoders: Encoders) -> None:
        self._operations = operations
        self._encoders = encoders
        self._having = Counter(term for each in operations for term in _known_to(each))
        self._of_reader: dict[str, frozenset[str]] = defaultdict(frozenset)
        for each in operations:
            self._of_reader[reader_of(each)] |= _known_to(each)
        self._ranked: dict[str, list[Match]] = {}

    def ranked(self, clause: Clause) -> list[Match]:
        """List the matches, best first."""
        if clause.text not in self._ranked:
            shortlist = self._shortlist(_clause_terms(clause))
            # So a vault with no reader never waits for the embedder here.
            by_meaning = any(reader_of(each) != OWN for each in shortlist)
            matches = [self._match(each, clause, by_meaning=by_meaning) for each in shortlist]
            matches = [m for m in matches if m.is_likely or reader_of(m.operation) != OWN]
            matches.sort(key=lambda match: (-match.score, match.operation.name))
            self._ranked[clause.text] = matches
        return self._ranked[clause.text]

    def _shortlist(self, terms: frozenset[str]) -> list[Operation]:
        """Find those that share most terms. Generic ones count only if there are no others."""
        decisive = frozenset(term for term in terms & DECISIVE_HINTS if self._having[term])
        needed = decisive or terms - GENERIC or terms
        sharing = [each for each in self._operations if needed & _known_to(each)]
        if not sharing and len(needed) == 1:  # a name and a state: "Is nginx running?"
            others = [each for each in self._operations if reader_of(each) != OWN]
            sharing = [each for each in others if terms & STATES & _terms(each.description)]
        sharing.sort(key=lambda each: -self._weight(terms & _known_to(each)))
        return sharing[:SHORTLIST]

    def _weight(self, terms: frozenset[str]) -> float:
        rarities = {term: 1 / math.sqrt(self._having[term]) for term in terms}
        return math.fsum(
            rarity * GENERIC_WEIGHT if term in GENERIC else 0.5 + rarity / 2
            for term, rarity in rarities.items()
        )

    def _match(self, operation: Operation, clause: Clause, *, by_meaning: bool) -> Match:
        terms = _clause_terms(clause)
        reader = reader_of(operation)
        binding = bind(operation, clause.as_typed)
        description = f"{operation.name} {operation.description}"
        described = _terms(description)
        shared = terms & _known_to(operation)
        subjects = shared - GENERIC
        # A reader that is called "tasks" is not named by every question on tasks.
        is_ordinary = reader != OWN and _terms(reader) & _terms(operation.description)
        signs = len([sign for sign in vocabulary.SIGNS if sign.search(clause.text)])
        if reader.lower() in _words(clause.text) and not is_ordinary:
            signs += 1
        known = self._of_reader[reader]
        if reader == OWN:
            known = shared
            subjects -= _terms(OWN)  # which is a sign already
            if binding.arguments:
                signs += 1
            # "I" and one word of an example are too little: "Where do I live?"
            needed = 3 if vocabulary.PERSONAL.search(clause.text) else 2
            if len(subjects) + signs >= needed:
                described |= _terms(" ".join(operation.examples))
            described -= _terms("files")  # a question on files need not be one on the vault
        elif terms & STATES:
            signs += 1
        strange = terms - known - GENERIC - _hints(clause.as_typed)
        unexplained = strange & _terms(" ".join(binding.unapplied))
        in_arguments = _terms(" ".join(map(str, binding.arguments.values())))
        foreign = unexplained | (strange & in_arguments)

        # "Commits" are a history, and a "commit" is not.
        verbatim = _terms(" ".join(set(_words(clause.text)) & set(_words(description))))
        score = self._weight(shared)
        score += VERBATIM * len(subjects & verbatim) + (ARGUMENT if binding.arguments else 0)
        score -= UNKNOWN * len(unexplained) + LACKING * len(binding.lacking)
        content = [each for word in clause.text.split() if (each := _terms(word) - GENERIC)]
        cosine = None
        if by_meaning:
            cosine = likeness(self._encoders, _without_names(clause, operation, binding), operation)
        return Match(
            operation=operation,
            binding=binding,
            by_words=round(score, 6),
            likeness=cosine,
            subjects=subjects,
            states=len(shared & STATES),
            is_described=bool(subjects & described),
            is_topic=bool(content and content[0] & described),
            foreign=len(foreign) + len(QUOTED.findall(clause.text)),
            unexplained=len(unexplained),
            signs=signs,
        )


def count_subjects(clause: Clause) -> int:
    """Count the clause's terms that could name a subject."""
    return len(_terms(clause.text) - GENERIC)


def _without_names(clause: Clause, operation: Operation, binding: Binding) -> str:
    """Blank the names in a clause: a film's title says nothing of where to look for it."""
    text = clause.as_typed
    for parameter, value in binding.arguments.items():
        if operation.parameters[parameter].kind in ("text", "path"):
            for name in str(value).split(OR):
                text = text.replace(name, "X")
    return text


def _known_to(operation: Operation) -> frozenset[str]:
    terms = _terms(f"{operation.name} {operation.description} {operation.words}")
    return terms.union(*map(_hints, operation.examples))


def _clause_terms(clause: Clause) -> frozenset[str]:
    """Give a clause's terms. A number, a path or a name out of code counts only by its shape."""
    if not re.search(r"\w", QUOTED.sub("", clause.text)):  # it is only a quotation
        return frozenset()
    return _terms(vocabulary.VALUE.sub(" ", clause.text)) | _hints(clause.as_typed)


@lru_cache(8192)
def _hints(text: str) -> frozenset[str]:
    return _terms(" ".join(word for word, shape in vocabulary.HINTS.items() if shape.search(text)))


@lru_cache(8192)
def _terms(text: str) -> frozenset[str]:
    """Give the terms to match by. A hyphenated word counts whole as well, as in "to-do"."""
    text = vocabulary.TO_DO.sub("todo", QUOTED.sub(" ", text).lower())
    text = vocabulary.NOT_COMMITTED.sub(" uncommitted", text)
    whole = [word.replace("-", "") for word in re.findall(r"\w+(?:-\w+)+", text)]
    return frozenset(term_set(" ".join([*_words(text), *whole])))


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in _IGNORED]

"""Match a clause against the descriptions of operations, by its rare terms."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import term_set
from citevault.readers.operation import OWN, Operation, reader_of
from citevault.readers.routing import vocabulary
from citevault.readers.routing.arguments import Filters, filters_for
from citevault.readers.routing.clauses import QUOTED, Clause
from citevault.readers.routing.vocabulary import GENERIC, STATES

Lookup = Callable[[str], bool]
"""Whether the vault's documents have a term."""

SHORTLIST = 10
# A word that no document has hardly speaks for a question about documents.
UNHEARD_OF = 0.4
# In units of a rare term's weight.
GENERIC_WEIGHT, OWN_NAME, LEADING = 0.25, 0.3, 0.05
ARGUMENT, LACKING, LEFT_OVER = 0.35, 0.7, 0.3
_WORD = re.compile(r"\w+(?:-\w+)*")
_OTHER_THAN_STATE = re.compile(r"(?i)(?:who|where|when does)\b")
_PAST = re.compile(r"(?i)\b(?:was|were|did)\b")
_IGNORED = FUNCTION_WORDS | vocabulary.HOMONYMS
_NEEDS = term_set("need require")


@dataclass(frozen=True)
class Match:
    operation: Operation
    filters: Filters
    score: float
    subjects: int
    """How many of the clause's telling words describe it."""
    described: bool
    """Whether any is in its name or description, and not only among its other words."""
    left_over: list[str]
    """The telling words that its reader knows nothing of."""
    signs: int
    """How many things speak for a question about the present."""
    against: int
    """How many speak for one about something else, besides its words."""
    named: bool
    """Whether the clause names its reader."""
    in_documents: Lookup

    @property
    def doubts(self) -> float:
        strict = reader_of(self.operation) == OWN
        return self.against + sum(
            1 if strict or all(map(self.in_documents, _terms(words))) else UNHEARD_OF
            for words in (*self.left_over, *self.filters.guessed)
        )

    @property
    def lacking(self) -> list[str]:
        parameters = self.operation.parameters.items()
        return [name for name, p in parameters if p.required and name not in self.filters.arguments]

    @property
    def is_meant(self) -> bool:
        support = self.subjects + self.signs
        if reader_of(self.operation) == OWN and not self.named:
            # Every vault has these operations, and many have documents on like things.
            return support >= 2 + 2 * self.doubts - (self.signs > 1)
        return support > self.doubts and (self.described or self.subjects >= self.doubts)


class _Index:
    def __init__(self, texts: Sequence[tuple[str, str, str]]) -> None:
        self.described = [_terms(name) | _terms(description) for name, description, _ in texts]
        self.terms = [
            own | _terms(text[2]) for own, text in zip(self.described, texts, strict=True)
        ]
        self.leading = [_terms(" ".join(_words(text[1])[:2])) for text in texts]
        self.having: dict[str, list[int]] = defaultdict(list)
        self.of_reader: dict[str, set[str]] = defaultdict(set)
        for at, terms in enumerate(self.terms):
            self.of_reader[texts[at][0].partition(".")[0]] |= terms
            for term in terms:
                self.having[term].append(at)

    def weight(self, term: str) -> float:
        rarity = 1 / math.sqrt(len(self.having[term]))
        return rarity * GENERIC_WEIGHT if term in GENERIC else 0.5 + rarity / 2


_index = lru_cache(16)(_Index)


class Ranking:
    """For one question."""

    def __init__(self, operations: Sequence[Operation], in_documents: Lookup) -> None:
        self._in_documents = cache(in_documents)
        self._operations = operations
        self._index = _index(tuple((o.name, o.description, o.words) for o in self._operations))
        self._ranked: dict[str, list[Match]] = {}

    def ranked(self, clause: Clause) -> list[Match]:
        """Best first. Generic words decide only where the clause names no subject."""
        if clause.text not in self._ranked:
            said = _Said(clause)
            matches = [self._match(at, said) for at in self._shortlist(said.terms | said.hinted)]
            matches.sort(key=lambda match: (-match.score, match.operation.name))
            self._ranked[clause.text] = matches
        return self._ranked[clause.text]

    def _shortlist(self, terms: frozenset[str]) -> list[int]:
        index, telling, scores = self._index, terms - GENERIC, Counter[int]()
        for term in sorted(terms & index.having.keys()):
            weight = round(1000 * index.weight(term))
            for at in index.having[term]:
                if not telling or not telling.isdisjoint(index.terms[at]):
                    scores[at] += weight
        return [at for at, _ in scores.most_common(SHORTLIST)]

    def _match(self, at: int, said: "_Said") -> Match:
        operation, index = self._operations[at], self._index
        reader, _, name = operation.name.partition(".")
        known = index.of_reader[reader] if reader != OWN else index.terms[at]
        filters = filters_for(operation, said.clause, known)
        shared = (_terms(filters.rest) | said.hinted) & index.terms[at]
        taken = [*filters.arguments, *map(str, filters.arguments.values()), *filters.unapplied]
        used = said.excused | _terms(" ".join(taken))
        left_over = [
            word
            for word in _WORD.findall(vocabulary.NOT_COMMITTED.sub("", filters.rest))
            if (terms := _terms(word)) and all(map(terms.isdisjoint, (known, GENERIC, used)))
        ]
        ordinary = _terms(operation.description) | _terms(operation.words)
        named = _terms(reader) <= shared and _terms(reader).isdisjoint(ordinary)
        signs = said.signs + named
        asks_other = said.opening and said.opening not in operation.words.split()
        against = bool(asks_other) + (said.past and not signs)
        subjects = shared - GENERIC
        match = Match(
            *(operation, filters, 0, len(subjects), bool(subjects & index.described[at])),
            *(left_over, signs, against, named, self._in_documents),
        )
        score = sum(map(index.weight, shared)) + OWN_NAME * len(subjects & _terms(name))
        score += LEADING * len(subjects & index.leading[at])
        score += ARGUMENT * bool(filters.arguments) - LEFT_OVER * len(left_over)
        return replace(match, score=round(score - LACKING * len(match.lacking), 6))


class _Said:
    """What a clause shows by itself."""

    def __init__(self, clause: Clause) -> None:
        self.clause, text = clause, clause.text
        self.terms, self.past = _terms(text), bool(_PAST.search(text))
        personal = vocabulary.PERSONAL.search(text)
        present = [vocabulary.PRESENT.search(text), vocabulary.COMMANDS.match(text)]
        self.signs = sum(map(bool, [personal, *present, self.terms & STATES]))
        # "What needs approval?" asks for a rule, and "what needs my approval?" does not.
        self.excused = _NEEDS if personal else set()
        opening = _OTHER_THAN_STATE.match(text)
        self.opening = opening and opening[0].lower()
        hints = vocabulary.HINTS.items()
        self.hinted = _terms(
            " ".join(word for word, shape in hints if shape.search(clause.as_typed))
        )


def count_subjects(clause: Clause) -> int:
    return len(_terms(clause.text) - GENERIC)


@lru_cache(8192)
def _terms(text: str) -> frozenset[str]:
    """A hyphenated word counts whole as well, as in "to-do"."""
    text = vocabulary.NOT_COMMITTED.sub(" uncommitted", QUOTED.sub(" ", text).lower())
    text = vocabulary.JOINED.sub(lambda words: re.sub(r"(?:ed)? ", "", words[0]), text)
    whole = [word.replace("-", "") for word in re.findall(r"\w+(?:-\w+)+", text)]
    return frozenset(term_set(" ".join([*_words(text), *whole])))


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in _IGNORED]

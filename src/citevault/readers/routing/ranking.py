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
# The rest are in units of a rare term's weight.
GENERIC_WEIGHT = 0.25
# Bonuses: for each word of the operation's name, for each that opens its description, and for
# having any argument.
OWN_NAME = 0.3
LEADING = 0.05
ARGUMENT = 0.35
# Penalties: for each required argument that is missing, and each word that nothing explains.
LACKING = 0.7
LEFT_OVER = 0.3
_WORD = re.compile(r"\w+(?:-\w+)*")
_OTHER_THAN_STATE = re.compile(r"(?i)(?:who|where|when does)\b")
_PAST = re.compile(r"(?i)\b(?:was|were|did)\b")
_IGNORED = FUNCTION_WORDS | vocabulary.HOMONYMS
_NEEDS = term_set("need require")


@dataclass(frozen=True)
class Match:
    """How well one clause matches one operation."""

    operation: Operation
    filters: Filters
    score: float
    subjects: int
    """How many of the clause's content words describe it."""
    described: bool
    """Whether any is in its name or description, and not only among its other words."""
    left_over: list[str]
    """The content words that its reader knows nothing of."""
    signs: int
    """How many things speak for a question about the present."""
    against: int
    """How many speak for one about something else, besides its words."""
    named: bool
    """Whether the clause names its reader."""
    in_documents: Lookup

    @property
    def doubts(self) -> float:
        """How much speaks against it: `against`, and each word that its reader does not know."""
        strict = reader_of(self.operation) == OWN
        return self.against + sum(
            1 if strict or all(map(self.in_documents, _terms(words))) else UNHEARD_OF
            for words in (*self.left_over, *self.filters.guessed)
        )

    @property
    def lacking(self) -> list[str]:
        """The required parameters that got no value."""
        parameters = self.operation.parameters.items()
        required = [name for name, parameter in parameters if parameter.required]
        return [name for name in required if name not in self.filters.arguments]

    @property
    def is_convincing(self) -> bool:
        """Whether more speaks for reading it than against."""
        support = self.subjects + self.signs
        if reader_of(self.operation) == OWN and not self.named:
            # Every vault has these operations, and many have documents on like things.
            needed = 1 if self.signs > 1 else 2
            return support >= needed + 2 * self.doubts
        return support > self.doubts and (self.described or self.subjects >= self.doubts)


class _Descriptions:
    """An index of the terms that describe each operation, by its place in the list."""

    def __init__(self, texts: Sequence[tuple[str, str, str]]) -> None:
        """`texts` has each operation's name, description and other words."""
        self.described: list[frozenset[str]] = []
        self.terms: list[frozenset[str]] = []
        self.leading: list[frozenset[str]] = []
        self.having: dict[str, list[int]] = defaultdict(list)
        self.of_reader: dict[str, set[str]] = defaultdict(set)
        for at, (name, description, other_words) in enumerate(texts):
            described = _terms(name) | _terms(description)
            terms = described | _terms(other_words)
            self.described.append(described)
            self.terms.append(terms)
            self.leading.append(_terms(" ".join(_words(description)[:2])))
            self.of_reader[name.partition(".")[0]] |= terms
            for term in terms:
                self.having[term].append(at)

    def weight(self, term: str) -> float:
        rarity = 1 / math.sqrt(len(self.having[term]))
        return rarity * GENERIC_WEIGHT if term in GENERIC else 0.5 + rarity / 2


_descriptions = lru_cache(16)(_Descriptions)


class Ranking:
    """Ranks the operations for the clauses of one question."""

    def __init__(self, operations: Sequence[Operation], in_documents: Lookup) -> None:
        self._in_documents = cache(in_documents)
        self._operations = operations
        texts = tuple((each.name, each.description, each.words) for each in operations)
        self._index = _descriptions(texts)
        self._ranked: dict[str, list[Match]] = {}

    def ranked(self, clause: Clause) -> list[Match]:
        """List the matches, best first. Generic words decide only if the clause has no others."""
        if clause.text not in self._ranked:
            features = _ClauseFeatures(clause)
            matches = [
                self._match(at, features)
                for at in self._shortlist(features.terms | features.hinted)
            ]
            matches.sort(key=lambda match: (-match.score, match.operation.name))
            self._ranked[clause.text] = matches
        return self._ranked[clause.text]

    def _shortlist(self, terms: frozenset[str]) -> list[int]:
        index = self._index
        specific = terms - GENERIC
        scores: Counter[int] = Counter()
        for term in sorted(terms & index.having.keys()):
            weight = round(1000 * index.weight(term))
            for at in index.having[term]:
                if not specific or not specific.isdisjoint(index.terms[at]):
                    scores[at] += weight
        return [at for at, _ in scores.most_common(SHORTLIST)]

    def _match(self, at: int, features: "_ClauseFeatures") -> Match:
        operation = self._operations[at]
        index = self._index
        reader, _, name = operation.name.partition(".")
        known = index.of_reader[reader] if reader != OWN else index.terms[at]
        filters = filters_for(operation, features.clause, known)
        shared = (_terms(filters.rest) | features.hinted) & index.terms[at]
        taken = [*filters.arguments, *map(str, filters.arguments.values()), *filters.unapplied]
        used = features.excused | _terms(" ".join(taken))
        left_over = [
            word
            for word in _WORD.findall(vocabulary.NOT_COMMITTED.sub("", filters.rest))
            if (terms := _terms(word)) and all(map(terms.isdisjoint, (known, GENERIC, used)))
        ]
        ordinary = _terms(operation.description) | _terms(operation.words)
        named = _terms(reader) <= shared and _terms(reader).isdisjoint(ordinary)
        signs = features.signs + 1 if named else features.signs
        against = 0
        if features.opening and features.opening not in operation.words.split():
            against += 1
        if features.past and not signs:
            against += 1
        subjects = shared - GENERIC

        score = sum(map(index.weight, shared)) + OWN_NAME * len(subjects & _terms(name))
        score += LEADING * len(subjects & index.leading[at])
        if filters.arguments:
            score += ARGUMENT
        score -= LEFT_OVER * len(left_over)
        match = Match(
            operation=operation,
            filters=filters,
            score=score,
            subjects=len(subjects),
            described=bool(subjects & index.described[at]),
            left_over=left_over,
            signs=signs,
            against=against,
            named=named,
            in_documents=self._in_documents,
        )
        return replace(match, score=round(score - LACKING * len(match.lacking), 6))


class _ClauseFeatures:
    """What the wording of a clause shows, whichever operation it is matched against."""

    def __init__(self, clause: Clause) -> None:
        text = clause.text
        self.clause = clause
        self.terms = _terms(text)
        self.past = bool(_PAST.search(text))
        personal = vocabulary.PERSONAL.search(text)
        present = [vocabulary.PRESENT.search(text), vocabulary.COMMANDS.match(text)]
        self.signs = sum(map(bool, [personal, *present, self.terms & STATES]))
        # "What needs approval?" asks for a rule, and "what needs my approval?" does not.
        self.excused = _NEEDS if personal else set()
        opening = _OTHER_THAN_STATE.match(text)
        self.opening = opening[0].lower() if opening else None
        hints = vocabulary.HINTS.items()
        self.hinted = _terms(
            " ".join(word for word, shape in hints if shape.search(clause.as_typed))
        )


def count_subjects(clause: Clause) -> int:
    """Count the clause's terms that could name a subject."""
    return len(_terms(clause.text) - GENERIC)


@lru_cache(8192)
def _terms(text: str) -> frozenset[str]:
    """Give the terms to match by. A hyphenated word counts whole as well, as in "to-do"."""
    text = vocabulary.NOT_COMMITTED.sub(" uncommitted", QUOTED.sub(" ", text).lower())
    text = vocabulary.JOINED.sub(lambda words: re.sub(r"(?:ed)? ", "", words[0]), text)
    whole = [word.replace("-", "") for word in re.findall(r"\w+(?:-\w+)+", text)]
    return frozenset(term_set(" ".join([*_words(text), *whole])))


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in _IGNORED]

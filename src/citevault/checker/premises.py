"""Choose the few statements that a claim could rest on."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from citevault.evidence.source import Citation
from citevault.evidence.statements import Statement
from citevault.evidence.terms import content_terms, indexed, term_set

SHORTLIST = 16
MOST_STATEMENTS = 5
PREMISE_CHARS = 1300
# The model takes "Is it safe?" for "It is safe", unless a plain answer follows.
_OPEN_QUESTION = re.compile(
    r"\b(?:Is|Are|Was|Were|Do|Does|Did|Can|Could|May|Will|Would|Should|Has|Have)\b[^.!?]{1,300}\?"
    r"(?!:? (?:Yes|No)\b)"
)


@dataclass(frozen=True)
class Premise:
    text: str
    """What the model reads."""
    citations: list[Citation]
    around: str
    """The passages that it comes from."""


def premise_of(statements: Sequence[Statement]) -> Premise:
    """In their sources' order, with each heading and opening said once."""
    ordered = sorted(statements, key=lambda s: (s.evidence.source, s.citation.start_line, s.start))
    pieces = [
        piece
        for s in ordered
        for piece in (", ".join(s.evidence.passage.headings), s.opening, s.text)
        if piece
    ]
    cited = [citation for s in statements for citation in (s.citation, s.lead) if citation]
    text = " ".join(
        piece if piece[-1] in ".!?:" else f"{piece}." for piece in dict.fromkeys(pieces)
    )
    return Premise(
        _OPEN_QUESTION.sub("", text),
        list(dict.fromkeys(cited)),
        " ".join(dict.fromkeys(map(_around, ordered))),
    )


def _around(statement: Statement) -> str:
    """A row names its own subject; a name in the next row is another thing's."""
    return statement.in_context if statement.kind == "row" else statement.evidence.passage.prose


def passage_of(statement: Statement) -> Premise:
    prose = statement.evidence.passage.prose
    return Premise(_OPEN_QUESTION.sub("", prose), [statement.evidence.cite()], prose)


class Wording:
    """How much of a claim's wording a text has. Words that are rare in the evidence weigh more."""

    def __init__(self, claim: str, statements: Sequence[Statement]) -> None:
        self.terms = set(content_terms(claim))
        self._pairs = list(pairwise(indexed(claim).split()))
        self._shared = {id(s): self.terms & term_set(s.in_context) for s in statements}
        uses = Counter(term for shared in self._shared.values() for term in shared)
        self._weights = {t: math.log(1 + (len(statements) + 1) / (uses[t] + 1)) for t in self.terms}

    def shared(self, statement: Statement) -> set[str]:
        return self._shared[id(statement)]

    def weight(self, terms: set[str]) -> float:
        return sum(self._weights[term] for term in sorted(terms))

    def coverage(self, text: str) -> float:
        return len(self.terms & term_set(text)) / (len(self.terms) or 1)

    def copied(self, text: str) -> float:
        """The share of the claim's neighbouring words that are neighbours in the text too."""
        present = set(pairwise(indexed(text).split()))
        return sum(pair in present for pair in self._pairs) / (len(self._pairs) or 1)


def shortlist(wording: Wording, statements: Sequence[Statement]) -> list[Statement]:
    return sorted(statements, key=lambda s: -wording.weight(wording.shared(s)))[:SHORTLIST]


def covering(
    wording: Wording, ranked: Sequence[Statement], everything: Sequence[Statement]
) -> Premise:
    """The best statements, then those that bring the most of what the claim still lacks."""
    chosen = [s for s in ranked[:2] if s.evidence.source == ranked[0].evidence.source]
    others = [*ranked, *everything]
    while len(chosen) < MOST_STATEMENTS:
        missing = wording.terms.difference(*map(wording.shared, chosen))
        room = PREMISE_CHARS - sum(len(statement.text) for statement in chosen)
        # One word in common with another source is chance, and would get a wrong date past a guard.
        fitting = [
            s
            for s in others
            if len(s.text) <= room
            and len(wording.shared(s) & missing) > (s.evidence.source != chosen[0].evidence.source)
        ]
        if not fitting:
            break
        chosen.append(max(fitting, key=lambda s: wording.weight(wording.shared(s) & missing)))
    return premise_of(chosen)

"""Choose the few statements that a claim could rest on."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from citevault.checker import denials
from citevault.evidence.context import not_repeated
from citevault.evidence.source import Citation
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import content_terms, term_set
from citevault.regexes import lazy_regex

SHORTLIST = 16
MOST_STATEMENTS = 5
PREMISE_CHARS = 1300
# The model takes "Is it safe?" for "It is safe", unless a plain answer follows.
_OPEN_QUESTION = lazy_regex(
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
    statements: list[Statement]
    """The best one first."""


def premise_of(statements: Sequence[Statement]) -> Premise:
    """Join statements in their sources' order, each after what governs it."""
    ordered = sorted(
        statements,
        key=lambda statement: (
            statement.evidence.source,
            statement.citation.start_line,
            statement.start,
        ),
    )
    pieces: list[str] = []
    governing: list[str] = []
    for statement in ordered:
        # What still governs from the statement before is not said again.
        already_said = {*governing, *pieces[-1:]}
        governing = _governing(statement)
        pieces += [piece for piece in governing if piece not in already_said]
        if statement.text not in pieces[-1:]:
            pieces.append(statement.text)
    cited = [
        citation
        for statement in statements
        for citation in (statement.citation, statement.lead)
        if citation
    ]
    text = " ".join(piece if piece[-1] in ".!?:" else f"{piece}." for piece in pieces)
    return Premise(
        text=_OPEN_QUESTION.sub("", text),
        citations=list(dict.fromkeys(cited)),
        around=" ".join(dict.fromkeys(map(_around, ordered))),
        statements=list(statements),
    )


def _governing(statement: Statement) -> list[str]:
    """The statement's context as the model reads it, with the headings as one piece."""
    headings = statement.evidence.passage.headings
    below = [each for each in statement.context if each not in headings]
    if statement.kind == "row":  # its text names its columns
        below = not_repeated(below, statement.text)
    # The model takes a label for a denial only if a colon ties it to what follows.
    *outer, label = statement.context or [""]
    if label and (statement.kind == "item" or denials.denying([label])):
        return [*outer, f"{label.rstrip(':.')}:"]
    return [piece for piece in (", ".join(headings), *below) if piece]


def with_context(statement: Statement) -> str:
    """The statement after its headings. An item or a row also gets its labels and titles."""
    if statement.kind == "paragraph":
        return statement.in_context
    return " ".join([*_governing(statement), statement.text])


def for_ranking(statement: Statement) -> str:
    """What the reranker reads. A sentence ranks best alone, but an item or a row says little."""
    return statement.text if statement.kind == "paragraph" else with_context(statement)


def _around(statement: Statement) -> str:
    """The text in which a claim's names may appear. For a row, that is the row alone."""
    if statement.kind == "row":
        return with_context(statement)
    return " ".join([*statement.context, statement.text, statement.evidence.passage.prose])


def passage_of(statement: Statement) -> Premise:
    """Make a premise of the whole passage that a statement is in."""
    passage = statement.evidence.passage
    # The model cannot read code, so it is not shown the passage's code blocks.
    parts = tuple(part for part in passage.parts if part.kind != "code")
    prose = replace(passage, parts=parts).prose
    others = [each for each in statements_of(statement.evidence) if each.kind != "code"]
    return Premise(
        text=_OPEN_QUESTION.sub("", prose),
        citations=[statement.evidence.cite()],
        around=prose,
        statements=list(dict.fromkeys([statement, *others])),
    )


class Wording:
    """How much of a claim's wording a text has. Words that are rare in the evidence weigh more."""

    def __init__(self, claim: str, statements: Sequence[Statement]) -> None:
        self.claim = claim
        self.terms = set(content_terms(claim))
        self._shared = {id(s): self.terms & term_set(with_context(s)) for s in statements}
        uses = Counter(term for shared in self._shared.values() for term in shared)
        self._weights = {t: math.log(1 + (len(statements) + 1) / (uses[t] + 1)) for t in self.terms}

    def shared(self, statement: Statement) -> set[str]:
        """The claim's terms that the statement has."""
        return self._shared[id(statement)]

    def weight(self, terms: set[str]) -> float:
        return sum(self._weights[term] for term in sorted(terms))

    def coverage(self, text: str) -> float:
        """The share of the claim's terms that the text has."""
        return len(self.terms & term_set(text)) / (len(self.terms) or 1)


def shortlist(wording: Wording, statements: Sequence[Statement]) -> list[Statement]:
    """The statements that have most of the claim's rarer terms, best first."""
    return sorted(statements, key=lambda s: -wording.weight(wording.shared(s)))[:SHORTLIST]


def covering(
    wording: Wording, ranked: Sequence[Statement], everything: Sequence[Statement]
) -> Premise:
    """Make a premise of the best statements, and of those that add most of the missing terms."""
    chosen = [s for s in ranked[:2] if s.evidence.source == ranked[0].evidence.source]
    others = [*ranked, *everything]
    while len(chosen) < MOST_STATEMENTS:
        missing = wording.terms.difference(*map(wording.shared, chosen))
        room = PREMISE_CHARS - sum(len(statement.text) for statement in chosen)
        fitting = []
        for statement in others:
            # One word shared with another source is chance, and could let a wrong date pass.
            needed = 1 if statement.evidence.source == chosen[0].evidence.source else 2
            if len(statement.text) <= room and len(wording.shared(statement) & missing) >= needed:
                fitting.append(statement)
        if not fitting:
            break
        chosen.append(max(fitting, key=lambda s: wording.weight(wording.shared(s) & missing)))
    return premise_of(chosen)

"""Cite the passages that came closest to a question, for a reply that gives no claim."""

from collections.abc import Sequence
from itertools import zip_longest

from citevault.ask.select_quotes import SubjectMatch
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Citation
from citevault.evidence.statements import Statement, statements_of

MOST_PASSAGES = 3
# A longer passage is cited only around its closest statement.
EXCERPT_CHARS = 400


def nearest_passages(matches: Sequence[SubjectMatch]) -> list[Citation]:
    """Cite the closest passages, best first. The question's subjects take turns."""
    closest: dict[Evidence, Statement] = {}
    for statements in zip_longest(*(match.relevant.closest for match in matches)):
        for statement in filter(None, statements):
            closest.setdefault(statement.evidence, statement)
    return [_excerpt(statement) for statement in list(closest.values())[:MOST_PASSAGES]]


def _excerpt(statement: Statement) -> Citation:
    """Cite a statement with as many whole neighbours as fit."""
    neighbours = statements_of(statement.evidence)
    start = statement.start
    end = statement.end
    for other in sorted(neighbours, key=lambda other: abs(other.start - statement.start)):
        if max(end, other.end) - min(start, other.start) <= EXCERPT_CHARS:
            start = min(start, other.start)
            end = max(end, other.end)
    return statement.evidence.cite(start, end)

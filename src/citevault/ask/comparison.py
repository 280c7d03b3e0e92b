"""For a question that compares two things, find what the sources say of each."""

from collections.abc import Sequence
from typing import NamedTuple

from citevault.ask.question_form import Form
from citevault.ask.question_scorer import Scored
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import content_terms, term_set

# Only this many of the best statements are looked at.
CANDIDATES = 80
# A section about one side is quoted whole if it is this short.
SECTION_CHARS = 400


class Sides(NamedTuple):
    statements: list[Statement]
    """What has to be quoted for both sides to be heard."""
    missing: list[str]
    """The words for each side that no statement mentions."""


def both_sides(form: Form, candidates: Sequence[Scored]) -> Sides:
    """Pick the best statement about each side, even if others about the first outrank it."""
    if not form.sides:
        return Sides([], [])
    terms = {
        statement: term_set(" ".join([*statement.context, statement.text]))
        for statement, _ in candidates[:CANDIDATES]
    }
    statements = []
    missing = []
    for side, other in (form.sides, form.sides[::-1]):
        own = [term for term in content_terms(side) if term not in term_set(other)]
        about = [statement for statement, has in terms.items() if not has.isdisjoint(own)]
        if about:
            # Of those that have as much of this side and of the question, `max` keeps the best.
            best = max(about, key=lambda s: (len(terms[s] & {*own}), len(terms[s] & form.terms)))
            statements += _with_its_section(best, own)
        elif own:
            missing.append(side.strip(" ?.!"))
    return Sides(statements, missing)


def _with_its_section(statement: Statement, side: Sequence[str]) -> list[Statement]:
    """Widen a statement to its passage, if that is short and its heading names the side."""
    passage = statement.evidence.passage
    is_named = not term_set(" ".join(passage.headings[-1:])).isdisjoint(side)
    if is_named and len(passage.text) <= SECTION_CHARS and statement.kind != "row":
        return statements_of(statement.evidence)
    return [statement]

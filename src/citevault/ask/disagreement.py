"""Find sources that give different values for what was asked, wherever they were ranked."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from citevault.ask.question_form import form_of
from citevault.ask.select_quotes import SubjectMatch
from citevault.checker.likeness import Likeness
from citevault.checker.same_subject import ALIKE_NOUNS, Topic, are_apart
from citevault.checker.values import Value, differing, values_for
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.statements import Statement
from citevault.evidence.terms import content_terms

# The answer's value is looked for in this many of the best statements.
LEADING = 2
# Other values are looked for in this many statements, of which the models read this many.
CANDIDATES = 200
MOST_READ = 8
# Each statement must score this as an answer, in the reranker's logits.
ANSWERS = -2.5
# The two statements, without their values, must be this alike.
ALIKE = 0.45


class Side(NamedTuple):
    statement: Statement
    value: Value


class Disagreement(NamedTuple):
    sides: list[Side]
    """One for each value, the best answer first."""

    @property
    def statements(self) -> list[Statement]:
        return [side.statement for side in self.sides]

    @property
    def notice(self) -> str:
        """A sentence for the reader."""
        *firsts, last = (
            f"{statement.citation.reference} gives “{value.written}”"
            for statement, value in self.sides
        )
        return f"The sources differ: {', '.join(firsts)}, and {last}."


def find_disagreement(encoders: Encoders, match: SubjectMatch) -> Disagreement | None:
    """Compare the value that answers a subject with those of the other sources that were read."""
    question = match.subject.text
    form = form_of(question)
    # A comparison expects two values, and steps and members are no value.
    if form.sides or form.wants_steps or not encoders.understands(question):
        return None
    candidates = [each.statement for each in match.relevant.candidates[:CANDIDATES]]
    for answer in match.relevant.statements[:LEADING]:
        try:
            if sides := _sides(question, answer, candidates, Likeness(encoders)):
                return Disagreement(sides)
        except ModelUnavailable:
            return None  # the reply already warns that the models are missing
    return None


def _sides(
    question: str, answer: Statement, candidates: Sequence[Statement], likeness: Likeness
) -> list[Side]:
    """List the answer and one statement for each other value. Empty if there is no other."""
    sides: list[Side] = []
    for own, rival in islice(_rivals(question, answer, candidates), MOST_READ):
        is_new = not any(rival.value.agrees(side.value) for side in sides)
        if is_new and _disagree(question, own, rival, likeness):
            sides = [*(sides or [own]), rival]
    return sides


def _rivals(
    question: str, answer: Statement, candidates: Sequence[Statement]
) -> Iterator[tuple[Side, Side]]:
    """Yield each statement of another source that has another value of the answer's kind."""
    own_values = values_for(question, answer.text)
    if not own_values or answer.kind == "code":
        return
    for candidate in candidates:
        if candidate.evidence.source == answer.evidence.source or candidate.kind == "code":
            continue
        if pair := differing(own_values, values_for(question, candidate.text)):
            yield Side(answer, pair[0]), Side(candidate, pair[1])


def _disagree(question: str, one: Side, other: Side, likeness: Likeness) -> bool:
    """Whether both answer the question, and about the same thing."""
    first = Topic(one.statement, one.value.written)
    second = Topic(other.statement, other.value.written)
    if are_apart(first, second, set(content_terms(question)), likeness):
        return False
    noun, other_noun = one.value.counted, other.value.counted
    if noun and other_noun and likeness.between(noun, other_noun) < ALIKE_NOUNS:
        return False
    if likeness.between(first.text, second.text) < ALIKE:
        return False
    texts = [one.statement.text, other.statement.text]
    return min(likeness.relevance(question, texts)) >= ANSWERS

"""From a question to its reads, with no model."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from citevault.evidence.terms import term_set
from citevault.readers.operation import Arguments, Operation
from citevault.readers.routing import vocabulary
from citevault.readers.routing.clauses import Clause, clauses
from citevault.readers.routing.ranking import Lookup, Match, Ranking, subjects_of

MOST_TIED = 4
NEAR = 0.4
MOST_SUBJECTS = 3
"""That are searched for apart. Further ones are searched for with the last."""
# A longer text is a statement or a document, and its clauses are not each a question.
MOST_CLAUSES = 16


@dataclass(frozen=True)
class PlannedRead:
    operation: Operation
    arguments: Arguments
    asked: str
    unapplied: Sequence[str] = ()
    left_over: Sequence[str] = ()

    @property
    def could_be_narrowed(self) -> bool:
        unused = self.operation.parameters.keys() - self.arguments.keys()
        return bool(unused and (self.unapplied or self.left_over))


@dataclass(frozen=True)
class Subject:
    """Something to look for in the documents."""

    text: str
    may_be_live: bool
    """False if it asks about rules or reasons, or only quotes, negates or supposes."""


@dataclass
class Plan:
    whole: Subject
    reads: list[PlannedRead] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    instead: list[Operation] | None = None
    """Of a request for an effect: what can be observed of its subject."""


def plan(
    question: str, operations: Sequence[Operation], in_documents: Lookup, *, orders: bool = True
) -> Plan:
    """Without `orders`, nothing is taken for a request for an effect."""
    said, ranking = clauses(question), Ranking(operations, in_documents)
    guarded = any(clause.mood in ("knowledge", "negated") or clause.quotes for clause in said)
    whole = Subject(question, not guarded)
    if len(said) > MOST_CLAUSES:
        return Plan(whole, subjects=[whole])
    if ordered := [clause for clause in said if orders and clause.mood == "effect"]:
        near = [m for order in ordered for m in ranking.ranked(order)[:3] if m.described]
        return Plan(
            whole, instead=[*{match.operation.name: match.operation for match in near}.values()]
        )
    made, rest = Plan(whole), list[Clause]()
    for clause in _questions(said, ranking):
        if meant := _meant(clause, ranking):
            for match in meant:
                _add(made, match, clause)
        elif subjects_of(clause) or clause.quotes:
            rest.append(clause)
    made.subjects = _subjects(rest)
    if not made.reads and len(made.subjects) < 2:
        made.subjects = [whole]
    return made


def _questions(said: list[Clause], ranking: Ranking) -> list[Clause]:
    """Each with the words around it that it needs. What is only told is not asked."""
    asking = any(clause.mood in ("asks", "knowledge") for clause in said)
    told, found, negated = "", list[Clause](), False
    for clause in said:
        if negated := clause.mood == "negated" or (clause.mood == "adds" and negated):
            continue
        aside = clause.mood == "tells" and not clause.text.endswith("?")
        greets = not found and clause.mood == "adds" and subjects_of(clause) < 2
        if (asking and aside) or (greets and len(said) > 1 and not _meant(clause, ranking)):
            told = clause.text
        elif found and clause.mood != "knowledge" and _goes_on(found[-1], clause, ranking):
            found[-1] = replace(found[-1], text=f"{found[-1].text} {clause.text}")
        elif told and (clause.refers or not subjects_of(clause)):
            found.append(replace(clause, text=f"{clause.text} {told}"))
        else:
            found.append(clause)
    return found


def _goes_on(before: Clause, clause: Clause, ranking: Ranking) -> bool:
    """As "memory" does after "what did the survey find on disks and"."""
    if not subjects_of(clause):
        return clause.refers or not _meant(clause, ranking)
    if _meant(before, ranking):
        return (clause.refers or clause.qualifies) and not _meant(clause, ranking)
    sure = any(match.described and match.signs for match in _meant(clause, ranking))
    return clause.mood != "asks" and not sure


def _meant(clause: Clause, ranking: Ranking) -> list[Match]:
    """The best match and those that tie with it, as all of a host's do for "how is the host"."""
    ranked = ranking.ranked(clause) if clause.mood != "knowledge" else []
    meant = [match for match in ranked if match.score > ranked[0].score - NEAR and match.is_meant]
    tied = [match for match in meant if match.score == meant[0].score]
    if len(tied) > 1:  # then nothing is known but the reader, which a stray word must not decide
        tied = [match for match in tied if match.subjects and match.doubts < max(match.signs, 1)]
    elif tied and not tied[0].subjects and not vocabulary.STATES & term_set(clause.text):
        return []
    return tied if len(tied) <= MOST_TIED else []


def _add(made: Plan, match: Match, clause: Clause) -> None:
    operation, arguments, asked = match.operation, match.filters.arguments, clause.as_typed
    if match.lacking:
        made.gaps.append(f"{operation.name} was not read: no {match.lacking[0]} was recognised.")
        return
    wanted = PlannedRead(operation, arguments, asked, match.filters.unapplied, match.left_over)
    for at, earlier in enumerate(made.reads):
        if earlier.operation is operation:
            made.reads[at] = _merged(earlier, wanted)
            return
    made.reads.append(wanted)


def _merged(first: PlannedRead, second: PlannedRead) -> PlannedRead:
    """No operation is read twice, so it is read widely enough for both, where it can be."""
    parameters = first.operation.parameters
    kept = {
        name: value
        for name, value in first.arguments.items()
        if parameters[name].required or second.arguments.get(name) == value
    }
    given = [*first.arguments.items(), *second.arguments.items()]
    lost = [str(value) for name, value in given if kept.get(name) != value]
    return PlannedRead(
        *(first.operation, kept, f"{first.asked}; {second.asked}"),
        *([*first.unapplied, *second.unapplied, *lost], [*first.left_over, *second.left_over]),
    )


def _subjects(rest: list[Clause]) -> list[Subject]:
    subjects: list[Subject] = []
    for clause in rest:
        subject = Subject(clause.as_typed, clause.mood != "knowledge" and not clause.quotes)
        if subjects and (not clause.apart or len(subjects) == MOST_SUBJECTS):
            last = subjects.pop()
            subject = Subject(
                f"{last.text}, {subject.text}", last.may_be_live & subject.may_be_live
            )
        subjects.append(subject)
    return subjects

"""Plan which live reads and which searches a question needs, by rules alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from citevault.evidence.terms import term_set
from citevault.readers.operation import Arguments, Call, Operation
from citevault.readers.routing import vocabulary
from citevault.readers.routing.clauses import Clause, clauses
from citevault.readers.routing.ranking import Lookup, Match, Ranking, count_subjects

MOST_TIED = 4
# A match that is this far behind the best is not considered.
NEAR = 0.4
MOST_SUBJECTS = 3
"""How many are searched for separately. Further ones become part of the last."""
# A longer text is a statement or a document, and its clauses are not each a question.
MOST_CLAUSES = 16


@dataclass(frozen=True)
class PlannedRead:
    operation: Operation
    arguments: Arguments
    asked: str
    """The clause that calls for it, as typed."""
    unapplied: Sequence[str] = ()
    """Filters that were recognised, but that the operation cannot apply."""
    left_over: Sequence[str] = ()
    """Words of the clause that the reader knows nothing of."""

    @property
    def call(self) -> Call:
        return Call(self.operation, self.arguments)

    @property
    def could_be_narrowed(self) -> bool:
        """Whether it has unused words, and free parameters that a model could fill with them."""
        unused = self.operation.parameters.keys() - self.arguments.keys()
        return bool(unused and (self.unapplied or self.left_over))


@dataclass(frozen=True)
class Subject:
    """Something to look for in the documents."""

    text: str
    may_be_live: bool
    """False if it asks about rules or reasons, or only quotes, negates or supposes."""


@dataclass(frozen=True)
class Plan:
    whole: Subject
    """The question in one piece."""
    reads: list[PlannedRead] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    instead: list[Operation] | None = None
    """Set only for a command, which is refused: the operations that can observe its subject."""


def plan(
    question: str,
    operations: Sequence[Operation],
    in_documents: Lookup,
    *,
    refuse_commands: bool = True,
) -> Plan:
    """Give each clause of a question to the operations that it matches, or to the documents."""
    all_clauses = clauses(question)
    ranking = Ranking(operations, in_documents)
    not_live = any(each.mood in ("knowledge", "negated") or each.quotes for each in all_clauses)
    whole = Subject(question, may_be_live=not not_live)
    if len(all_clauses) > MOST_CLAUSES:
        return Plan(whole, subjects=[whole])
    commands = [clause for clause in all_clauses if clause.mood == "effect"]
    if commands and refuse_commands:
        return Plan(whole, instead=_related_operations(commands, ranking))

    reads: dict[str, PlannedRead] = {}
    gaps = []
    for_documents = []
    for clause in _questions(all_clauses, ranking):
        matches = _best_matches(clause, ranking)
        if not matches and (count_subjects(clause) or clause.quotes):
            for_documents.append(clause)
        for match in matches:
            name = match.operation.name
            if match.lacking:
                gaps.append(f"{name} was not read: no {match.lacking[0]} was recognised.")
                continue
            read = _planned_read(match, clause)
            reads[name] = _merged(reads[name], read) if name in reads else read
    subjects = _subjects(for_documents)
    if not reads and len(subjects) < 2:
        subjects = [whole]
    return Plan(whole=whole, reads=list(reads.values()), subjects=subjects, gaps=gaps)


def _related_operations(commands: list[Clause], ranking: Ranking) -> list[Operation]:
    related = {}
    for command in commands:
        for match in ranking.ranked(command)[:3]:
            if match.described:
                related[match.operation.name] = match.operation
    return list(related.values())


def _questions(all_clauses: list[Clause], ranking: Ranking) -> list[Clause]:
    """Keep the clauses that ask something, each with the neighbouring words that it needs."""
    has_question = any(clause.mood in ("asks", "knowledge") for clause in all_clauses)
    questions: list[Clause] = []
    background = ""
    negated = False
    for clause in all_clauses:
        # A negation also covers the bare subjects after it: "don't check the disks and the load".
        negated = clause.mood == "negated" or (clause.mood == "adds" and negated)
        if negated:
            continue
        is_aside = has_question and clause.mood == "tells" and not clause.text.endswith("?")
        may_greet = not questions and clause.mood == "adds" and count_subjects(clause) < 2
        if is_aside or (may_greet and len(all_clauses) > 1 and not _best_matches(clause, ranking)):
            background = clause.text
        elif questions and _continues(questions[-1], clause, ranking):
            questions[-1] = replace(questions[-1], text=f"{questions[-1].text} {clause.text}")
        elif background and (clause.refers or not count_subjects(clause)):
            questions.append(replace(clause, text=f"{clause.text} {background}"))
        else:
            questions.append(clause)
    return questions


def _continues(before: Clause, clause: Clause, ranking: Ranking) -> bool:
    """Whether a clause goes with the one before: "what did the survey find on disks and memory"."""
    if clause.mood == "knowledge":
        return False
    if not count_subjects(clause):
        return clause.refers or not _best_matches(clause, ranking)
    if _best_matches(before, ranking):
        return (clause.refers or clause.qualifies) and not _best_matches(clause, ranking)
    sure = any(match.described and match.signs for match in _best_matches(clause, ranking))
    return clause.mood != "asks" and not sure


def _best_matches(clause: Clause, ranking: Ranking) -> list[Match]:
    """Find the best match and those that tie with it, as a host's all do for "how is the host"."""
    ranked = ranking.ranked(clause) if clause.mood != "knowledge" else []
    meant = [
        match for match in ranked if match.score > ranked[0].score - NEAR and match.is_convincing
    ]
    tied = [match for match in meant if match.score == meant[0].score]
    if len(tied) > 1:  # then nothing is known but the reader, which a stray word must not decide
        tied = [match for match in tied if match.subjects and match.doubts < max(match.signs, 1)]
    elif tied and not tied[0].subjects and not vocabulary.STATES & term_set(clause.text):
        return []
    return tied if len(tied) <= MOST_TIED else []


def _planned_read(match: Match, clause: Clause) -> PlannedRead:
    return PlannedRead(
        operation=match.operation,
        arguments=match.filters.arguments,
        asked=clause.as_typed,
        unapplied=match.filters.unapplied,
        left_over=match.left_over,
    )


def _merged(first: PlannedRead, second: PlannedRead) -> PlannedRead:
    """Make one read that is wide enough for both, since no operation is read twice."""
    parameters = first.operation.parameters
    kept = {
        name: value
        for name, value in first.arguments.items()
        if parameters[name].required or second.arguments.get(name) == value
    }
    given = [*first.arguments.items(), *second.arguments.items()]
    lost = [str(value) for name, value in given if kept.get(name) != value]
    return PlannedRead(
        operation=first.operation,
        arguments=kept,
        asked=f"{first.asked}; {second.asked}",
        unapplied=[*first.unapplied, *second.unapplied, *lost],
        left_over=[*first.left_over, *second.left_over],
    )


def _subjects(for_documents: list[Clause]) -> list[Subject]:
    """Group clauses into subjects. One that cannot stand alone joins the one before it."""
    subjects: list[Subject] = []
    for clause in for_documents:
        subject = Subject(clause.as_typed, clause.mood != "knowledge" and not clause.quotes)
        if subjects and (not clause.stands_alone or len(subjects) == MOST_SUBJECTS):
            last = subjects.pop()
            subject = Subject(
                f"{last.text}, {subject.text}", last.may_be_live and subject.may_be_live
            )
        subjects.append(subject)
    return subjects

"""Plan a question: what to search the documents for, and which reads to add."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from citevault.encoders import Encoders
from citevault.evidence.terms import term_set
from citevault.readers.operation import Arguments, Call, Operation
from citevault.readers.routing import vocabulary
from citevault.readers.routing.binding import Binding
from citevault.readers.routing.clauses import Clause, clauses
from citevault.readers.routing.orders import Order, opens_with_noun
from citevault.readers.routing.ranking import Match, Ranking, count_subjects
from citevault.regexes import lazy_regex

MOST_TIED = 4
# A match that is this far behind the best is not considered.
NEAR = 0.4
MOST_SUBJECTS = 3
"""How many are searched for separately. Further ones become part of the last."""
# A longer text is a statement or a document, and its clauses are not each a question.
MOST_CLAUSES = 16
_NAME = lazy_regex(r"[A-Z\d\ue000]")
_THING = lazy_regex(r"(?:the|my|our|an?) ")
_OPEN_RANGE = lazy_regex(r"(?i)\bbetween(?: \S+){1,2}$")
_TELLS = lazy_regex(
    r"(?i)(?:i|we|it|they|you|someone|things|before|after|since|because|sorry)\b"
    r"|(?:the|my|our) \w+ (?:is|are|was|has|says)\b"
)


@dataclass(frozen=True)
class Subject:
    """Something to look for in the documents."""

    text: str
    may_be_live: bool
    """False if it asks about rules, or only quotes, negates or supposes."""


@dataclass(frozen=True, kw_only=True)
class PlannedRead:
    operation: Operation
    binding: Binding
    asked: str
    """The clause that calls for it, as typed."""
    subject: Subject
    """What the documents are searched for on the same matter."""
    is_sure: bool
    """If not, it is left out when a document answers."""
    topic: frozenset[str] = frozenset()
    """The terms of the clause by which it was chosen."""

    @property
    def call(self) -> Call:
        return Call(self.operation, self.binding.arguments)


@dataclass(frozen=True, kw_only=True)
class Plan:
    whole: Subject
    """The question in one piece."""
    subjects: list[Subject]
    """Never empty, since the documents are always searched."""
    reads: list[PlannedRead] = field(default_factory=list)
    order: Order | None = None
    """Set if it asks for an effect. There are then no reads."""
    instead: list[Operation] = field(default_factory=list)
    """For an order, the operations that can observe its subject."""


def plan(question: str, operations: Sequence[Operation], encoders: Encoders) -> Plan:
    """Cut a question into subjects, and add a read for each clause that matches an operation."""
    all_clauses = clauses(question)
    is_for_documents = any(
        each.is_general or each.is_negated or each.order or each.quotes for each in all_clauses
    )
    whole = Subject(question, may_be_live=not is_for_documents)
    if len(all_clauses) > MOST_CLAUSES:
        return Plan(whole=whole, subjects=[whole])
    ranking = Ranking(operations, encoders)
    if orders := [clause for clause in all_clauses if _is_order(clause, all_clauses, ranking)]:
        related = [match for clause in orders for match in ranking.ranked(clause)[:3]]
        instead = {match.operation.name: match.operation for match in related if match.is_described}
        order: Order = "plain" if any(each.order == "plain" for each in orders) else "possible"
        return Plan(whole=whole, subjects=[whole], order=order, instead=list(instead.values()))

    groups = _groups(_questions(all_clauses, ranking), ranking)
    subjects = [_subject(group) for group in groups] if len(groups) > 1 else [whole]
    reads: dict[str, PlannedRead] = {}
    for group, subject in zip(groups, subjects, strict=False):
        for clause in group:
            for match in _best_matches(clause, ranking):
                read = PlannedRead(
                    operation=match.operation,
                    binding=match.binding,
                    asked=clause.as_typed,
                    subject=subject,
                    is_sure=match.is_sure and bool(match.signs or not match.binding.unapplied),
                    topic=match.subjects,
                )
                name = match.operation.name
                reads[name] = _merged(reads[name], read) if name in reads else read
    return Plan(whole=whole, subjects=subjects, reads=list(reads.values()))


def _is_order(clause: Clause, all_clauses: list[Clause], ranking: Ranking) -> bool:
    """Whether a clause gives an order. One that only may is often a subject: "merge conflicts"."""
    if clause.order != "possible":
        return clause.order == "plain"
    is_subject = opens_with_noun(clause.text) and any(
        not match.foreign for match in _best_matches(clause, ranking)
    )
    return clause is all_clauses[0] and not is_subject


def _questions(all_clauses: list[Clause], ranking: Ranking) -> list[Clause]:
    """Keep the clauses that ask something, each with the neighbouring words that it needs."""
    questions: list[Clause] = []
    background = ""
    for at, clause in enumerate(all_clauses):
        if clause.is_negated and not (questions and _narrows(questions[-1], clause, ranking)):
            continue
        later = all_clauses[at + 1 :]
        if not (questions and clause.joint) and _is_background(clause, later, ranking):
            background = clause.text
        elif questions and _continues(questions[-1], clause, ranking):
            joined = f"{questions[-1].text}{clause.joint or ' '}{clause.text}"
            questions[-1] = replace(questions[-1], text=joined)
        elif background and (clause.refers or not count_subjects(clause)):
            questions.append(replace(clause, text=f"{clause.text} {background}"))
        elif count_subjects(clause) or clause.quotes or _best_matches(clause, ranking):
            questions.append(clause)
    return questions


def _is_background(clause: Clause, later: list[Clause], ranking: Ranking) -> bool:
    """Whether a clause only leads up to a question, as "things feel slow" or "morning" does."""
    if clause.asks or clause.text.endswith("?") or not any(each.asks for each in later):
        return False
    is_statement = _TELLS.match(clause.text)
    return bool(is_statement) or (count_subjects(clause) < 2 and not _best_matches(clause, ranking))


def _narrows(before: Clause, clause: Clause, ranking: Ranking) -> bool:
    """Whether a clause adds a filter to a live one, as "but not overdue" and "and Zodiac" do."""
    earlier = _best_matches(before, ranking)
    if not earlier or clause.stands_alone:
        return False
    if (clause.is_negated and clause.refers) or _OPEN_RANGE.search(before.text):
        return True
    if matches := [match for match in _best_matches(clause, ranking) if match.subjects]:
        return matches[0].operation is earlier[0].operation
    return clause.is_negated or bool(
        clause.joint and not (clause.asks or _THING.match(clause.text))
    )


def _continues(before: Clause, clause: Clause, ranking: Ranking) -> bool:
    """Whether a clause goes with the one before: "what did the survey find on disks and memory"."""
    matches = _best_matches(clause, ranking)
    if clause.is_general and clause.asks:
        return False
    if _narrows(before, clause, ranking):
        return True
    if not count_subjects(clause):
        return clause.refers or not matches
    if _best_matches(before, ranking):
        return clause.refers and not matches
    if clause.joint and _NAME.match(clause.text) and any(match.foreign for match in matches):
        return not clause.asks
    has_sign = vocabulary.PERSONAL.search(clause.text) or vocabulary.STATES & term_set(clause.text)
    is_live = has_sign and any(match.is_sure and not match.binding.unapplied for match in matches)
    return not clause.asks and not is_live


def _best_matches(clause: Clause, ranking: Ranking) -> list[Match]:
    """Find the best match and those that tie with it, as a host's all do for "how is the host"."""
    ranked = [] if clause.is_general else ranking.ranked(clause)
    best = next((match for match in ranked if match.is_likely), None)
    if not best or best.score < ranked[0].score - NEAR:
        return []
    if not best.subjects and not vocabulary.STATES & term_set(clause.text):
        return []
    is_particular = best.subjects & term_set(best.operation.description)
    tied = [match for match in ranked if match.by_words == best.by_words]
    if len(tied) == 1 or (best.likeness is not None and (best.foreign or is_particular)):
        return [best]
    # Nothing is known but the reader, which a stray word must not decide.
    asks_for_state = not best.foreign and not re.match(r"(?i)wh(?:o|ere|en|y)\b", clause.text)
    return tied if best.subjects and asks_for_state and len(tied) <= MOST_TIED else []


def _groups(questions: list[Clause], ranking: Ranking) -> list[list[Clause]]:
    """Group the clauses that are searched for together. Those that are surely live share one."""
    live = []
    groups: list[list[Clause]] = []
    for clause in questions:
        sure = [match for match in _best_matches(clause, ranking) if match.is_sure]
        if sure and (clause.stands_alone or not groups or not sure[0].binding.unapplied):
            live.append(clause)
        elif groups and (not clause.stands_alone or len(groups) == MOST_SUBJECTS):
            groups[-1].append(clause)
        else:
            groups.append([clause])
    return [*groups, live] if live else groups


def _subject(group: list[Clause]) -> Subject:
    may_be_live = not any(clause.is_general or clause.quotes for clause in group)
    return Subject(", ".join(clause.as_typed for clause in group), may_be_live)


def _merged(first: PlannedRead, second: PlannedRead) -> PlannedRead:
    """Make one read that is wide enough for both, since no operation is read twice."""
    parameters = first.operation.parameters
    kept: Arguments = {
        name: value
        for name, value in first.binding.arguments.items()
        if parameters[name].required or second.binding.arguments.get(name) == value
    }
    given = [*first.binding.arguments.items(), *second.binding.arguments.items()]
    lost = [
        name if isinstance(value, bool) else str(value)
        for name, value in given
        if kept.get(name) != value
    ]
    binding = Binding(
        arguments=kept,
        unapplied=[*first.binding.unapplied, *second.binding.unapplied, *lost],
        lacking=first.binding.lacking,
    )
    asked = f"{first.asked}; {second.asked}"
    return replace(first, binding=binding, asked=asked, is_sure=first.is_sure or second.is_sure)

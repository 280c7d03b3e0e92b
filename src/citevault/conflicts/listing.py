"""Describe the stored conflicts, with each side cited where it stands now."""

from dataclasses import dataclass
from typing import Literal

from citevault.checker.assertions import Assertion, assertion_of, difference
from citevault.conflicts import records
from citevault.evidence.decisions import Decision, id_of
from citevault.evidence.findings import Finding, Side
from citevault.evidence.source import Claim, JudgedBy
from citevault.evidence.statements import statements_of
from citevault.index import passages
from citevault.sources.visibility import WITHHELD, Hidden
from citevault.store import Row, Transaction

State = Literal["open", "dismissed", "resolved", "cleared"]


@dataclass(frozen=True, kw_only=True)
class SourceConflict(Finding):
    """Two statements that disagree. Each side's `page` is the name of its source."""

    state: State
    """A person `dismissed` it or `resolved` it for one side, or the reviewer `cleared` it."""
    judged_by: JudgedBy
    decision: Decision | None


def current(tx: Transaction, hidden: Hidden) -> list[SourceConflict]:
    """List the conflicts whose statements both still stand, the likeliest first.

    The same two sentences are one conflict, however many files repeat them.
    """
    found: dict[str, SourceConflict] = {}
    for row in records.standing(tx):
        if row["id"] not in found and (conflict := _conflict(tx, hidden, row)):
            found[row["id"]] = conflict
    return list(found.values())


def _conflict(tx: Transaction, hidden: Hidden, row: Row) -> SourceConflict | None:
    first = _assertion_at(tx, row["first_passage"], row["first_start"])
    second = _assertion_at(tx, row["second_passage"], row["second_start"])
    if not (first and second) or id_of(first.text, second.text) != row["id"]:
        return None
    differs = difference(first, second) or difference(second, first)
    decision = None
    state: State = "cleared" if row["cleared"] else "open"
    if row["stands"]:
        reason = WITHHELD if hidden.is_told_by(row["reason"]) else row["reason"]
        decision = Decision(stands=row["stands"], by=row["decided_by"], reason=reason)
        state = "dismissed" if decision.stands == "both" else "resolved"
    return SourceConflict(
        code="conflict",
        severity="warning",
        message=differs.reason if differs else "Both cannot be true.",
        id=row["id"],
        sides=[_side(first), _side(second)],
        state=state,
        judged_by=row["judged_by"],
        decision=decision,
    )


def _assertion_at(tx: Transaction, passage_id: int | None, start: int) -> Assertion | None:
    if passage_id is None:
        return None
    statements = statements_of(passages.load(tx, [passage_id])[passage_id])
    return next((assertion_of(each) for each in statements if each.start == start), None)


def _side(assertion: Assertion) -> Side:
    claim = Claim(text=assertion.text, citations=[assertion.statement.citation], support="quoted")
    return Side(page=assertion.source, page_id=None, claim=claim)

"""Describe the stored conflicts, with each side cited where it stands now."""

from dataclasses import dataclass
from typing import Literal

from citevault.checker.assertions import assertion_of
from citevault.checker.pairs import pair_of
from citevault.conflicts import records
from citevault.evidence.decisions import Decision, id_of
from citevault.evidence.findings import Finding, Side
from citevault.evidence.source import Claim, JudgedBy
from citevault.evidence.statements import Statement, statements_of
from citevault.index import passages
from citevault.sources.visibility import WITHHELD, Hidden
from citevault.store import Row, Transaction

State = Literal["open", "dismissed", "resolved", "cleared"]
DOUBT = "These may disagree, or be about different things."


@dataclass(frozen=True, kw_only=True)
class SourceConflict(Finding):
    """Two statements that disagree. Each side's `page` is the name of its source."""

    state: State
    """A person `dismissed` it or `resolved` it for one side, or the reviewer `cleared` it."""
    judged_by: JudgedBy
    doubtful: bool
    """Whether the small models are unsure, so that both statements may well be right."""
    decision: Decision | None


def current(tx: Transaction, hidden: Hidden) -> list[SourceConflict]:
    """List the conflicts whose statements both still stand, the likeliest first.

    The same two sentences are one conflict, however many files repeat them.
    """
    rows = records.standing(tx)
    ids = {row[side] for row in rows for side in ("first_passage", "second_passage")} - {None}
    statements = {
        (passage_id, statement.start): statement
        for passage_id, passage in passages.load(tx, list(ids)).items()
        for statement in statements_of(passage)
    }
    found: dict[str, SourceConflict] = {}
    for row in rows:
        first = statements.get((row["first_passage"], row["first_start"]))
        second = statements.get((row["second_passage"], row["second_start"]))
        if row["id"] in found or not (first and second):
            continue
        if id_of(first.text, second.text) == row["id"]:
            found[row["id"]] = _conflict(hidden, row, first, second)
    return list(found.values())


def _conflict(hidden: Hidden, row: Row, first: Statement, second: Statement) -> SourceConflict:
    decision = None
    state: State = "cleared" if row["cleared"] else "open"
    if row["stands"]:
        reason = WITHHELD if hidden.is_told_by(row["reason"]) else row["reason"]
        decision = Decision(stands=row["stands"], by=row["decided_by"], reason=reason)
        state = "dismissed" if decision.stands == "both" else "resolved"
    return SourceConflict(
        code="conflict",
        severity="warning",
        message=DOUBT if row["doubtful"] else _what_differs(first, second),
        id=row["id"],
        sides=[_side(first), _side(second)],
        state=state,
        judged_by=row["judged_by"],
        doubtful=bool(row["doubtful"]),
        decision=decision,
    )


def _what_differs(first: Statement, second: Statement) -> str:
    one, other = assertion_of(first), assertion_of(second)
    pair = (pair_of(one, other) or pair_of(other, one)) if one and other else None
    return pair.difference.reason if pair else "Both cannot be true."


def _side(statement: Statement) -> Side:
    claim = Claim(text=statement.text, citations=[statement.citation], support="quoted")
    return Side(page=statement.evidence.source, page_id=None, claim=claim)

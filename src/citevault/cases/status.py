"""Work out a case's status from its rows, the clock and which processes live. Writes nothing."""

import json
from dataclasses import dataclass
from typing import Literal

from citevault.cases import records
from citevault.cases.profiles import CaseRole
from citevault.cases.records import Record
from citevault.context import Context
from citevault.errors import Conflict
from citevault.jobs import attempt
from citevault.jobs.records import Job
from citevault.jobs.views import CaseSummary, RoleSummary
from citevault.store import Database, Row, Transaction, liveness
from citevault.store.clock import timestamp

Status = Literal["queued", "running", "completed", "incomplete", "cancelled"]
Review = Literal["unassessed", "review_required", "hold", "rejected"]
# The states of a call in which a model may still be at work on it.
_UNRESOLVED = {"claimed", "unknown"}


@dataclass(frozen=True)
class Noncompletion:
    code: str
    message: str
    hint: str = ""
    role: CaseRole | None = None
    call: int | None = None


@dataclass(frozen=True)
class CaseState:
    status: Status
    noncompletion: Noncompletion | None
    job: Job
    """The job of its last run."""
    calls: dict[CaseRole, str]
    """The ledger state of each role's call."""
    holds_slot: bool
    """Whether it counts against the limit on cases at once."""
    deadline_passed: bool

    @property
    def is_open(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def is_unresolved(self) -> bool:
        """Whether a model may still be at work for it."""
        return any(state in _UNRESOLVED for state in self.calls.values())


def of(db: Database, record: Record, now: float) -> CaseState:
    """Work out the state of a case at the time `now`."""
    row = record.row
    job = attempt.with_current_state(db, record.runs[-1].job)
    noncompletion = None if row["verdict_digest"] else _noncompletion(record, job, now)
    status = _status(record, job, noncompletion)
    calls = {role: _call_state(db, call) for role, call in record.calls.items()}
    deadline_passed = now > row["deadline"]
    model_may_be_busy = any(state in _UNRESOLVED for state in calls.values())
    waits_for_model = not row["released"] and (row["keeps_slot"] or not deadline_passed)
    holds_slot = status in ("queued", "running") or (model_may_be_busy and waits_for_model)
    return CaseState(
        status=status,
        noncompletion=noncompletion,
        job=job,
        calls=calls,
        holds_slot=holds_slot and not _is_with_agents(record, calls),
        deadline_passed=deadline_passed,
    )


def _is_with_agents(record: Record, calls: dict[CaseRole, str]) -> bool:
    """Whether only agents work on it, now or ever. The slot guards a server, which is then idle."""
    agents = [role for role, binding in record.bindings.items() if binding.is_agent]
    return len(agents) == len(record.bindings) or any(calls.get(r) in _UNRESOLVED for r in agents)


def _status(record: Record, job: Job, noncompletion: Noncompletion | None) -> Status:
    if record.row["verdict_digest"]:
        return "completed"
    if not noncompletion:
        return "queued" if job.state == "queued" else "running"
    was_cancelled = record.row["cancelled"] or job.state == "cancelled"
    return "cancelled" if was_cancelled and not record.row["released"] else "incomplete"


def review(record: Record) -> Review:
    """Say how far people have got in reviewing a case."""
    if decision := record.decision:
        return "hold" if decision["outcome"] == "hold" else "rejected"
    return "review_required" if record.assessment else "unassessed"


def require_slot(tx: Transaction, context: Context, *, alone: bool) -> None:
    """Raise unless one more case may run. With `alone`, no other case may hold a slot."""
    holders = _slot_holders(tx, context.db)
    alone = alone or any(record.row["keeps_slot"] for record, _ in holders)
    slots = 1 if alone else context.settings.cases.at_once
    if len(holders) < slots:
        return
    record, state = holders[0]
    which = f"The case {record.id}" if record.is_seen_by(context.principal) else "Another case"
    if state.is_open:
        hint = "Wait for it to end, or cancel it. A queued one needs `serve` or `worker`."
        raise Conflict(f"{which} holds the slot while it runs.", hint)
    case_id = record.id if record.is_seen_by(context.principal) else "ID"
    message = f"{which} holds the slot. {why_slot_is_held(record, state)}"
    raise Conflict(message, how_to_release(case_id))


def why_slot_is_held(record: Record, state: CaseState) -> str:
    """Say why a case that has stopped still holds the slot, and until when."""
    end = "it is released" if record.row["keeps_slot"] else timestamp(record.row["deadline"])
    if "claimed" in state.calls.values():
        return (
            f"It is {state.status}, but its model has not answered a call that was already sent."
            f" It keeps the slot until the model answers, or else until {end}."
        )
    return (
        f"It is {state.status}, but its model may still be at work on a call that broke off."
        f" It keeps the slot until {end}."
    )


def how_to_release(case_id: str) -> str:
    return f"An operator can free it now: `citevault cases release {case_id} --reason TEXT`."


def _slot_holders(tx: Transaction, db: Database) -> list[tuple[Record, CaseState]]:
    now = tx.now()
    awaits_release = (
        "keeps_slot AND released IS NULL AND id IN (SELECT case_id FROM case_calls"
        " JOIN calls ON calls.id = call_id WHERE state IN ('claimed', 'unknown'))"
    )
    may_hold = f"verdict_digest IS NULL AND (deadline >= ? OR {awaits_release})"
    states = [(record, of(db, record, now)) for record in records.where(tx, may_hold, now)]
    return [(record, state) for record, state in states if state.holds_slot]


def summary(context: Context, tx: Transaction, job: Job) -> CaseSummary | None:
    """Summarise a job's case for its receipt. None if the principal may not see the case."""
    record = records.of_job(tx, job.id)
    if not record or not record.is_seen_by(context.principal):
        return None
    state = of(context.db, record, tx.now())
    return CaseSummary(
        case=record.id,
        status=state.status,
        constructor=_role_summary(record, "constructor"),
        verifier=_role_summary(record, "verifier"),
        verdict=record.row["disposition"],
        assessment=record.assessment["outcome"] if record.assessment else None,
        decision=record.decision["outcome"] if record.decision else None,
        deadline_elapsed=state.deadline_passed,
    )


def _role_summary(record: Record, role: CaseRole) -> RoleSummary:
    has_response = role in record.calls and bool(record.calls[role]["http_status"])
    return RoleSummary(retained=has_response, adopted=record.has_adopted(role))


def _noncompletion(record: Record, job: Job, now: float) -> Noncompletion | None:
    """Return why a case with no verdict has stopped, or None if it is still under way."""
    run = record.runs[-1]
    row = record.row
    if run.noncompletion:
        return Noncompletion(**run.noncompletion)
    if job.error:
        return Noncompletion(job.error["code"], job.error["message"])
    if row["cancelled"]:
        return Noncompletion("cancelled", f"{json.loads(row['cancelled'])['by']} cancelled it.")
    if now > run.deadline:
        return Noncompletion("expired", "Its deadline passed before it had a verdict.")
    return None


def _call_state(db: Database, call: Row) -> str:
    """Return a call's state. If its process has died, give the state that the ledger will get."""
    state: str = call["state"]
    after_death = {"claimed": "unknown", "received": "failed"}
    unchanged = "SELECT 1 FROM calls WHERE id = ? AND state = ?"
    if state in after_death and liveness.has_left(db, call["holder"], unchanged, call["id"], state):
        return after_death[state]
    return state

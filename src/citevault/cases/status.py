"""How a case stands. It follows from its rows, the clock and who is alive, and writes nothing."""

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

Status = Literal["queued", "running", "completed", "incomplete", "cancelled"]
Review = Literal["unassessed", "review_required", "hold", "rejected"]
ADOPTED: dict[CaseRole, str] = {"constructor": "candidate_digest", "verifier": "verdict_digest"}


@dataclass(frozen=True)
class Noncompletion:
    code: str
    message: str
    hint: str = ""
    role: CaseRole | None = None
    call: int | None = None


@dataclass(frozen=True)
class Standing:
    status: Status
    noncompletion: Noncompletion | None
    job: Job
    """Of its last run."""
    calls: dict[CaseRole, str]
    """Their states."""
    holds_slot: bool
    elapsed: bool

    @property
    def is_open(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def is_unresolved(self) -> bool:
        """Whether a model may still be at work for it."""
        return bool({"claimed", "unknown"} & {*self.calls.values()})


def of(db: Database, record: Record, now: float) -> Standing:
    row, job = record.row, attempt.as_it_stands(db, record.runs[-1].job)
    reason = None if row["verdict_digest"] else _reason(record, job, now)
    status: Status = "queued" if job.state == "queued" else "running"
    if row["verdict_digest"]:
        status = "completed"
    elif reason:
        cancelled = (row["cancelled"] or job.state == "cancelled") and not row["released"]
        status = "cancelled" if cancelled else "incomplete"
    calls = {role: _state(db, call) for role, call in record.calls.items()}
    elapsed, states = now > row["deadline"], {*calls.values()}
    waits = not row["released"] and (row["keeps_slot"] or not elapsed)
    holds = status in ("queued", "running") or (bool({"claimed", "unknown"} & states) and waits)
    return Standing(status, reason, job, calls, holds, elapsed)


def review(record: Record) -> Review:
    if decision := record.decision:
        return "hold" if decision["outcome"] == "hold" else "rejected"
    return "review_required" if record.assessment else "unassessed"


def require_slot(tx: Transaction, context: Context, *, alone: bool) -> None:
    now = tx.now()
    kept = (
        "keeps_slot AND released IS NULL AND id IN (SELECT case_id FROM case_calls"
        " JOIN calls ON calls.id = call_id WHERE state IN ('claimed', 'unknown'))"
    )
    recent = records.where(tx, f"verdict_digest IS NULL AND (deadline >= ? OR {kept})", now)
    holding = [(r, stands) for r in recent if (stands := of(context.db, r, now)).holds_slot]
    alone = alone or any(record.row["keeps_slot"] for record, _ in holding)
    if len(holding) >= (1 if alone else context.settings.cases.at_once):
        record, stands = holding[0]
        which = f"The case {record.id}" if record.is_seen_by(context.principal) else "Another case"
        if stands.is_open or "unknown" not in stands.calls.values():
            hint = "Wait for it to end, or cancel it. A queued one needs `serve` or `worker`."
            raise Conflict(f"{which} holds the slot while it runs.", hint)
        raise Conflict(
            f"{which} holds the slot: its model may still be at work on a call.",
            "Once it is not, an operator runs `citevault cases release ID --reason TEXT`.",
        )


def summary(context: Context, tx: Transaction, job: Job) -> CaseSummary | None:
    record = records.of_job(tx, job.id)
    if not record or not record.is_seen_by(context.principal):
        return None
    stands = of(context.db, record, tx.now())
    constructor, verifier = (
        RoleSummary(
            role in record.calls and bool(record.calls[role]["http_status"]),
            bool(record.row[column]),
        )
        for role, column in ADOPTED.items()
    )
    assessment, decision = (
        row["outcome"] if row else None for row in (record.assessment, record.decision)
    )
    return CaseSummary(
        *(record.id, stands.status, constructor, verifier, record.row["disposition"]),
        *(assessment, decision, stands.elapsed),
    )


def _reason(record: Record, job: Job, now: float) -> Noncompletion | None:
    run, row = record.runs[-1], record.row
    if run.noncompletion:
        return Noncompletion(**run.noncompletion)
    if job.error:
        return Noncompletion(job.error["code"], job.error["message"])
    if row["cancelled"]:
        return Noncompletion("cancelled", f"{json.loads(row['cancelled'])['by']} cancelled it.")
    if now > run.deadline:
        return Noncompletion("expired", "Its deadline passed before it had a verdict.")
    return None


def _state(db: Database, call: Row) -> str:
    """As the ledger will have it, if its caller is gone."""
    orphaned = {"claimed": "unknown", "received": "failed"}
    still = ("SELECT 1 FROM calls WHERE id = ? AND state = ?", call["id"], call["state"])
    gone = call["state"] in orphaned and liveness.has_left(db, call["holder"], *still)
    return orphaned[call["state"]] if gone else str(call["state"])

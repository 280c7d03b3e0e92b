"""Cancel a case, free its slot, or let it go on to verification."""

import json

from citevault.cases import records, role_models, run_roles, status
from citevault.cases.canonical import validate_words
from citevault.cases.profiles import Limits
from citevault.cases.records import Record
from citevault.cases.start import Launcher, NewRun
from citevault.cases.validate_output import Unfinished
from citevault.context import Context
from citevault.errors import Conflict
from citevault.jobs import records as jobs
from citevault.jobs.api import Cancelled
from citevault.store import Transaction, activity_log
from citevault.store.clock import timestamp

REASON_BYTES = 1024


def cancel(tx: Transaction, context: Context, record: Record) -> None:
    """Ending the job is what fences its run. A call that is under way goes on, and is kept."""
    if record.row["verdict_digest"]:
        raise Conflict(f"The case {record.id} is completed.", "Nothing was changed.")
    if not record.row["cancelled"]:
        _mark(tx, context, record, "cancelled")
    if (job := record.runs[-1].job).is_open:
        jobs.end(tx, job, "cancelled", Cancelled(f"{context.principal.name} cancelled it."))


def release(tx: Transaction, context: Context, record: Record, reason: str) -> None:
    validate_words(reason, "The reason", REASON_BYTES)
    if (earlier := record.row["released"]) and json.loads(earlier)["reason"] == reason:
        return
    stands = status.of(context.db, record, tx.now())
    if stands.is_open or ("claimed" in stands.calls.values() and not stands.elapsed):
        hint = "Wait for its call to end; `citevault cases cancel` keeps it from being adopted."
        raise Conflict(f"The case {record.id} is still under way.", hint)
    if not stands.holds_slot:
        raise Conflict(f"The case {record.id} does not hold the slot.", "Nothing was changed.")
    _mark(tx, context, record, "released", reason)


def resume(launcher: Launcher, typed: str) -> str:
    context = launcher.context
    with context.db.read() as tx:
        record = records.find(tx, context.principal, typed)
        limits = _continuable(tx, context, record)
    role_models.again(context, "verifier", record.bindings["verifier"], limits)

    def commit(tx: Transaction) -> NewRun:
        _continuable(tx, context, records.find(tx, context.principal, record.id))
        status.require_slot(tx, context, alone=limits.guarded)
        activity_log.record(tx, "continued case", record.id)
        return NewRun(record.id, 2, min(record.row["deadline"], tx.now() + limits.recovery_seconds))

    return launcher.launch(commit)


def obstacle(record: Record, stands: status.Standing) -> str | None:
    """Why it cannot be continued, as far as its rows tell."""
    reasons = {
        "It is completed.": stands.status == "completed",
        "It was cancelled.": stands.status == "cancelled" or record.row["cancelled"],
        "It was purged.": record.row["purged"],
        "It has had its one continuation.": len(record.runs) > 1,
        "Its deadline has passed.": stands.elapsed,
        "Its run has not ended.": stands.job.is_open,
        "It has no candidate.": not record.row["candidate_digest"],
        "Its verifier's call was claimed, and is never made twice.": "verifier" in record.calls,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _continuable(tx: Transaction, context: Context, record: Record) -> Limits:
    refused = f"The case {record.id} cannot be continued."
    if reason := obstacle(record, status.of(context.db, record, tx.now())):
        raise Conflict(f"{refused} {reason}")
    records.request(tx, record)  # each refuses what no longer matches its digest
    records.body(tx, record, "candidate")
    try:
        return run_roles.require_current(context, record).limits
    except Unfinished as error:
        raise Conflict(f"{refused} {error.message}", error.hint) from error


def _mark(
    tx: Transaction, context: Context, record: Record, what: str, reason: str | None = None
) -> None:
    mark = {"by": context.principal.name, "time": timestamp(tx.now()), "reason": reason}
    tx.run(f"UPDATE cases SET {what} = ? WHERE id = ?", json.dumps(mark), record.id)
    activity_log.record(tx, f"{what} case", record.id)

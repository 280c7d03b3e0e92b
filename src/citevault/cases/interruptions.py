"""Cancel a case, release its slot, or continue it after an interruption."""

import json

from citevault.cases import records, role_models, run_roles, status
from citevault.cases.canonical import validate_words
from citevault.cases.profiles import Limits
from citevault.cases.records import Record
from citevault.cases.start import Launcher, NewRun
from citevault.cases.validate_output import Unfinished
from citevault.context import Context
from citevault.errors import Conflict
from citevault.evidence.secrets import without_credentials
from citevault.jobs import records as jobs
from citevault.jobs.api import Cancelled
from citevault.llm import ledger
from citevault.llm.failures import CallFailed
from citevault.store import Transaction, activity_log
from citevault.store.clock import timestamp

REASON_BYTES = 1024


def cancel(tx: Transaction, context: Context, record: Record) -> None:
    """Mark a case as cancelled and end its job, which stops the run at its next transaction.

    A model call that is under way goes on, and its response is stored.
    """
    if record.row["verdict_digest"]:
        raise Conflict(f"The case {record.id} is completed.", "Nothing was changed.")
    if not record.row["cancelled"]:
        _mark(tx, context, record, "cancelled")
    job = record.runs[-1].job
    if job.is_open:
        jobs.end(tx, job, "cancelled", Cancelled(f"{context.principal.name} cancelled it."))


def release(tx: Transaction, context: Context, record: Record, reason: str) -> None:
    """Free the slot of a case that has stopped while its model may be at work on a call.

    A call that is still awaited is given up, or the next case would wait behind it in the
    model's queue. A response that comes after all is still stored.
    """
    validate_words(reason, "The reason", REASON_BYTES)
    reason = without_credentials(reason)
    earlier = record.row["released"]
    if earlier and json.loads(earlier)["reason"] == reason:
        return
    state = status.of(context.db, record, tx.now())
    if state.is_open:
        raise Conflict(f"The case {record.id} is still under way.", "Cancel it first.")
    if not state.holds_slot:
        raise Conflict(f"The case {record.id} does not hold the slot.", "Nothing was changed.")
    for role, call in record.calls.items():
        if state.calls[role] == "claimed":
            failure = CallFailed("interrupted", "Its case was released before a response.")
            ledger.finish_call(tx, call["id"], failure, ledger.Usage())
    _mark(tx, context, record, "released", reason)


def resume(launcher: Launcher, case_id: str) -> str:
    """Start a second run, which sends the stored candidate to the verifier. Returns the id.

    A repeat starts nothing.
    """
    context = launcher.context
    with context.db.read() as tx:
        record = records.find(tx, context.principal, case_id)
        if record.was_continued:
            return record.id
        limits = _require_continuable(tx, context, record)
    role_models.require_same(context, "verifier", record.bindings["verifier"], limits)

    def commit(tx: Transaction) -> NewRun | str:
        latest = records.find(tx, context.principal, record.id)
        if latest.was_continued:  # another process was faster
            return record.id
        _require_continuable(tx, context, latest)
        status.require_slot(tx, context, alone=limits.guarded)
        activity_log.record(tx, "continued case", record.id)
        deadline = min(record.row["deadline"], tx.now() + limits.recovery_seconds)
        return NewRun(case=record.id, number=2, deadline=deadline)

    return launcher.launch(commit)


def why_not_continuable(record: Record, state: status.CaseState) -> str | None:
    """Return the reason that a case cannot be continued, or None if its rows show none."""
    if state.status == "completed":
        return "It is completed."
    if state.status == "cancelled" or record.row["cancelled"]:
        return "It was cancelled."
    if record.row["purged"]:
        return "It was purged."
    if record.was_continued:
        return "It has had its one continuation."
    if state.deadline_passed:
        return "Its deadline has passed."
    if state.job.is_open:
        return "Its run has not ended."
    if not record.row["candidate_digest"]:
        return "It has no candidate."
    if "verifier" in record.calls:
        return "Its verifier's call was claimed, and is never made twice."
    return None


def _require_continuable(tx: Transaction, context: Context, record: Record) -> Limits:
    """Raise unless the case can be continued. Returns its profile's limits."""
    refused = f"The case {record.id} cannot be continued."
    if reason := why_not_continuable(record, status.of(context.db, record, tx.now())):
        raise Conflict(f"{refused} {reason}")
    # Loading these raises if they no longer match their digests.
    records.request(tx, record)
    records.body(tx, record, "candidate")
    try:
        return run_roles.require_same_profile(context, record).limits
    except Unfinished as error:
        raise Conflict(f"{refused} {error.message}", error.hint) from error


def _mark(
    tx: Transaction, context: Context, record: Record, column: str, reason: str | None = None
) -> None:
    """Record who cancelled or released a case, and when."""
    mark = {"by": context.principal.name, "time": timestamp(tx.now()), "reason": reason}
    tx.run(f"UPDATE cases SET {column} = ? WHERE id = ?", json.dumps(mark), record.id)
    activity_log.record(tx, f"{column} case", record.id)

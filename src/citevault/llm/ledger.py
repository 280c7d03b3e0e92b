"""The record of every call. A row is committed before its call is sent, and is never deleted.

    waiting → claimed → received → completed, failed
       ↓         ↓
    not_sent   not_sent, failed, unknown

Each update checks the state first, so a stalled process cannot change a call that was given up.
"""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass

from citevault.llm.failures import CallFailed
from citevault.store import Database, Row, Transaction, marks

OPEN = "('waiting', 'claimed', 'received')"


@dataclass(frozen=True)
class Entry:
    """What is known of a call before it is sent."""

    principal: str
    purpose: str
    role: str
    priority: str
    endpoint: str
    model: str
    model_digest: str | None
    template_digest: str
    input_digest: str


@dataclass(frozen=True)
class Usage:
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None


def add_call(
    tx: Transaction,
    entry: Entry,
    *,
    request: bytes | None,
    sources: Collection[tuple[str, str]],
    holder: str,
    seconds: float,
) -> int:
    """Record a waiting call, and return its id.

    `sources` are the names and digests of what the request was made from. `holder` identifies the
    calling process, and `seconds` is how long the call may wait.
    """
    now = tx.now()
    earlier = tx.row(
        "SELECT id, state FROM calls WHERE input_digest = ? AND principal = ?"
        f" AND state NOT IN {OPEN} ORDER BY id DESC LIMIT 1",
        entry.input_digest,
        entry.principal,
    )
    row = asdict(entry) | {
        "retry_of": earlier["id"] if earlier and earlier["state"] != "completed" else None,
        "state": "waiting",
        "holder": holder,
        "created_at": now,
        "expires_at": now + seconds,
    }
    if actor := tx.actor:
        row |= {"generation": actor.generation, "job": actor.job, "attempt": actor.attempt}
    call: int = tx.value(
        f"INSERT INTO calls ({', '.join(row)}) VALUES ({marks(row)}) RETURNING id", *row.values()
    )
    if request is not None:
        insert = "INSERT INTO call_bodies (call_id, created_at, request) VALUES (?, ?, ?)"
        tx.run(insert, call, now, request)
    tx.run_many(
        "INSERT INTO call_sources (call_id, source, digest) VALUES (?, ?, ?)",
        [(call, name, digest) for name, digest in set(sources)],
    )
    return call


def store_response(
    db: Database, call: int, status: int | None, body: bytes, seconds: float
) -> bool:
    """Store the response and free the queue slot. False if the call was given up meanwhile."""
    with db.write() as tx:
        if status:
            tx.run("UPDATE call_bodies SET response = ? WHERE call_id = ?", body, call)
            tx.run("UPDATE calls SET http_status = ? WHERE id = ?", status, call)
        update = (
            "UPDATE calls SET state = 'received', seconds = ? WHERE id = ? AND state = 'claimed'"
        )
        return bool(tx.run(update, seconds, call))


def finish_call(tx: Transaction, call: int, failure: CallFailed | None, usage: Usage) -> None:
    """Record how an open call ended, and what it used."""
    # A server's message may repeat the request, so it is stored only while the request is.
    has_bodies = tx.value("SELECT 1 FROM call_bodies WHERE call_id = ?", call)
    tx.run(
        "UPDATE calls SET state = ?, failure = ?, message = ?, input_tokens = ?, output_tokens = ?,"
        f" cost = ? WHERE id = ? AND state IN {OPEN}",
        failure.outcome if failure else "completed",
        failure.failure if failure else None,
        failure.message if failure and has_bodies else None,
        usage.input_tokens,
        usage.output_tokens,
        usage.cost,
        call,
    )


def give_up(tx: Transaction, call: int) -> None:
    """End a call whose caller is gone. The failure depends on how far the call got."""
    match tx.value("SELECT state FROM calls WHERE id = ?", call):
        case "waiting":
            failure = CallFailed("abandoned", "Its process ended or stalled while it waited.")
        case "claimed":
            failure = CallFailed("interrupted", "Its process ended or stalled before a response.")
        case _:
            failure = CallFailed("unread", "Its process ended before it had read the response.")
    finish_call(tx, call, failure, Usage())


def completed_before(db: Database, entry: Entry) -> Row | None:
    """Find the stored response of the same model to the same input."""
    with db.read() as tx:
        return tx.row(
            "SELECT id, response FROM calls JOIN call_bodies ON call_id = id"
            " WHERE input_digest = ? AND endpoint = ? AND coalesce(model_digest, '') = ?"
            " AND state = 'completed' ORDER BY id DESC LIMIT 1",
            entry.input_digest,
            entry.endpoint,
            entry.model_digest or "",
        )


def claimed_by_earlier_attempt(db: Database, entry: Entry) -> Row | None:
    """Find a call in which this job may have sent the same input before it was interrupted."""
    if not (db.actor and db.actor.job):
        return None
    with db.read() as tx:
        return tx.row(
            "SELECT id FROM calls WHERE input_digest = ? AND job = ?"
            " AND (attempt < ? OR failure IN ('interrupted', 'unread'))"
            " AND state NOT IN ('waiting', 'not_sent') ORDER BY id DESC LIMIT 1",
            entry.input_digest,
            db.actor.job,
            db.actor.attempt,
        )


def unanswered(tx: Transaction, job: str) -> list[Row]:
    """Return the id and failure of each of a job's calls that failed and was not repeated."""
    return tx.rows(
        "SELECT id, failure FROM calls c WHERE job = ? AND failure IS NOT NULL"
        " AND failure != 'abandoned' AND NOT EXISTS"
        " (SELECT 1 FROM calls WHERE input_digest = c.input_digest AND id > c.id) ORDER BY id",
        job,
    )


def last_call(db: Database) -> int:
    with db.read() as tx:
        return int(tx.value("SELECT coalesce(max(id), 0) FROM calls"))


def count_since(db: Database, call: int, principal: str, purposes: Sequence[str]) -> int:
    """Count a principal's later calls for these purposes: in the running job, or else in none."""
    job = db.actor.job if db.actor else None
    with db.read() as tx:
        count = tx.value(
            "SELECT count(*) FROM calls WHERE id > ? AND principal = ? AND coalesce(job, '') = ?"
            f" AND purpose IN ({marks(purposes)})",
            call,
            principal,
            job or "",
            *purposes,
        )
    return int(count)


def erase(tx: Transaction, source_id: int) -> None:
    """Erase the request, response and message of every call that was shown this source.

    A call names a source by a version's digest, or by name alone if no version was stored.
    """
    shown = (
        "SELECT call_id FROM call_sources c, sources s WHERE s.id = ? AND (c.digest IN"
        " (SELECT digest FROM versions WHERE source_id = s.id)"
        " OR (c.digest = '' AND source = name))"
    )
    tx.run(f"UPDATE calls SET message = NULL WHERE id IN ({shown})", source_id)
    tx.run(f"DELETE FROM call_bodies WHERE call_id IN ({shown})", source_id)


def prune(tx: Transaction, keep_days: int) -> None:
    """Delete old requests and responses. A case's calls are part of its record, so they stay."""
    tx.run(
        "DELETE FROM call_bodies WHERE created_at <= ?"
        " AND call_id NOT IN (SELECT call_id FROM case_calls)"
        f" AND call_id NOT IN (SELECT id FROM calls WHERE state IN {OPEN})",
        tx.now() - keep_days * 86_400,
    )

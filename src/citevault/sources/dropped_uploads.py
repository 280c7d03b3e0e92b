"""The uploads that could not be read. They are not kept, so only their jobs know of them.

One is listed until a later upload of its name is taken in, or the reader dismisses it.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from citevault.context import Context
from citevault.sources.roots import UPLOADED
from citevault.sources.visibility import Hidden
from citevault.store import Transaction, activity_log

_DISMISSED = "dismissed"
_UPLOAD_JOBS = "kind = 'ingest' AND result IS NOT NULL AND arguments LIKE '%\"uploads\":%'"


@dataclass(frozen=True)
class Dropped:
    source: str
    status: str
    reason: str | None
    job: str


def listed(context: Context) -> list[Dropped]:
    """List those of the reader's jobs or, for an operator, of everyone's."""
    principal = context.principal
    with context.db.read() as tx:
        with_failures = tx.rows(
            f"SELECT id, created_at FROM jobs WHERE {_UPLOAD_JOBS}"
            " AND principal = coalesce(?, principal)"
            ' AND (result LIKE \'%"status": "failed"%\' OR result LIKE \'%"status": "skipped"%\')'
            " AND id NOT IN (SELECT subject FROM acts WHERE principal = ? AND action = ?)"
            " ORDER BY created_at",
            principal.confined_to,
            principal.name,
            _DISMISSED,
        )
        if not with_failures:
            return []
        jobs = {job for job, _ in with_failures}
        latest = _not_taken_in(tx, since=with_failures[0]["created_at"])
        hidden = Hidden(tx, principal.visibilities)
        return hidden.without(file for file in latest if file.job in jobs)


def dismiss(context: Context, jobs: Sequence[str]) -> int:
    """Stop listing these jobs' files for the reader. Returns how many files that was."""
    context.principal.require("read")
    going = [file for file in listed(context) if file.job in jobs]
    with context.db.write() as tx:
        for job in sorted({file.job for file in going}):
            activity_log.record(tx, _DISMISSED, job)
    return len(going)


def _not_taken_in(tx: Transaction, *, since: float) -> list[Dropped]:
    """Return each file whose latest upload since that time is not in the vault."""
    rows = tx.rows(
        "SELECT f.path, s.file_hash FROM files f JOIN sources s ON s.id = f.source_id"
        " WHERE f.path LIKE ?",
        f"{UPLOADED}%",
    )
    kept = {(path.removeprefix(UPLOADED), f"sha256:{file_hash}") for path, file_hash in rows}
    dropped: dict[str, Dropped] = {}
    for job, arguments, result in tx.rows(
        f"SELECT id, arguments, result FROM jobs WHERE {_UPLOAD_JOBS} AND created_at >= ?"
        " ORDER BY created_at",
        since,
    ):
        sent = json.loads(arguments)["uploads"]
        for file in json.loads(result)["files"]:
            name, status = file["source"], file["status"]
            dropped.pop(name, None)
            # After a crash, a job skips the files that its first attempt took in.
            is_kept = status == "skipped" and (name, sent.get(name)) in kept
            if status in ("failed", "skipped") and not is_kept:
                dropped[name] = Dropped(source=name, status=status, reason=file["reason"], job=job)
    return list(dropped.values())

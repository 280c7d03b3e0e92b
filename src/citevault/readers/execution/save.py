"""Turn what a reader gave into a retained source, and open it again."""

import json
from dataclasses import replace
from typing import Any

from citevault.context import Context
from citevault.errors import NotFound, Purged
from citevault.evidence.escaping import printable
from citevault.evidence.excerpts import evidence_of
from citevault.evidence.source import Source
from citevault.readers.execution.outcome import ReadOutcome, Retained
from citevault.readers.execution.redact import Sanitiser
from citevault.readers.execution.rows import Rows, line_of
from citevault.readers.operation import Arguments, Excerpt, Observed, Operation
from citevault.sources.visibility import Hidden
from citevault.store import Row, Transaction, live_reads
from citevault.store.clock import timestamp

TEXT_CHARS = 40_000
"""Of the rows of one read."""


def keep(
    context: Context, operation: Operation, arguments: Arguments, seen: Observed | Excerpt
) -> ReadOutcome:
    principal, sanitiser = context.principal, Sanitiser(context.settings)
    rows, own = Rows(sanitiser), operation.policy == "owner"
    name = f"{principal.name}/{operation.name}" if own else operation.name
    notes, missing = [operation.caveat], [*seen.missing]
    record: dict[str, Any] = {"arguments": arguments}
    kept: list[dict[str, str]] = []
    if isinstance(seen, Excerpt):
        name, text = seen.name, rows.file(seen.text, seen.start_line, seen.end_line)
        record |= {"lines": [seen.start_line, seen.end_line], "path": seen.path}
    else:
        kept = _fitting([rows.fields(row) for row in seen.rows[: operation.rows]])
        notes += seen.notes
        if (total := max(seen.total or 0, len(seen.rows))) > len(kept):
            missing.append(f"Only {len(kept):,} of {total:,} rows were kept.")
        if seen.observed_at:
            record["observed_at"] = line_of(rows.fields({"at": seen.observed_at}))[len("at: ") :]
            notes.append(f"Its source observed this at {record['observed_at']}.")
        # A read that may have missed something must not say that there is nothing.
        nothing = "No row matches." if arguments else operation.nothing
        text = "\n".join(map(line_of, kept)) or ("No row was read." if missing else nothing)
    if rows.omissions:
        missing.append(f"Values that are too large were omitted where marked: {rows.omissions}.")
    record["status"] = "partial" if missing else "ok" if kept or "lines" in record else "empty"
    record["warnings"] = [sanitiser.line(note) for note in (*missing, *notes) if note]
    source = Source(
        live_reads.PREFIX + name, text, live_reads.KIND, principal.private if own else "operator"
    )
    with context.db.write() as tx:
        live_reads.prune(tx, context.settings.store.keep_reads_days)
        read_id = live_reads.retain(tx, source, operation.name, principal.name, record)
        row = live_reads.get(tx, read_id, principal.visibilities)
    assert row
    return replace(_outcome(row), rows=kept, subject=operation.subject)


def reopen(tx: Transaction, context: Context, read_id: str) -> ReadOutcome:
    visibilities = context.principal.visibilities
    row = live_reads.get(tx, printable(read_id), visibilities)
    if not row or Hidden(tx, visibilities).named_version(row["name"], row["digest"]):
        days = context.settings.store.keep_reads_days
        raise NotFound(f"There is no read {read_id[:40]!r}.", f"Reads are kept for {days} days.")
    if row["text"] is None:
        raise Purged(f"{read_id} was purged.", "Its text was erased on purpose.")
    return _outcome(row)


def _outcome(row: Row) -> ReadOutcome:
    record, read_at = json.loads(row["record"]), timestamp(row["created_at"])
    source = Source(row["name"], row["text"], live_reads.KIND, path=record.get("path"))
    retained = Retained(
        *(row["id"], row["operation"], record["arguments"], source.name, source.digest),
        *(read_at, record.get("observed_at", read_at)),
    )
    return ReadOutcome(
        *(retained.operation, retained.arguments, record["status"], record["warnings"]),
        *(evidence_of(source, record.get("lines")), retained),
    )


def _fitting(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    rows = [row or {"…": "[none of the allowed fields]"} for row in rows]
    while sum(len(line_of(row)) for row in rows) > TEXT_CHARS:
        rows.pop()
    return rows

"""Turn what a reader gave into a retained source, and open it again."""

import json
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from citevault.context import Context
from citevault.errors import NotFound, Purged
from citevault.evidence.escaping import printable
from citevault.evidence.excerpts import evidence_of
from citevault.evidence.secrets import without_credentials
from citevault.evidence.source import Source
from citevault.readers.execution.outcome import ReadOutcome, Retained
from citevault.readers.execution.redact import Sanitiser
from citevault.readers.execution.rows import RowFormatter, line_of
from citevault.readers.operation import Call, Excerpt, Observed
from citevault.sources.taken_out_texts import Imprint
from citevault.sources.visibility import Hidden
from citevault.store import Row, Transaction, live_reads, marks, stored_path
from citevault.store.clock import timestamp

TEXT_CHARS = 40_000
"""The most text that the rows of one read may have."""


@dataclass(frozen=True, kw_only=True)
class _Content:
    """What a reader returned, as redacted text."""

    name: str
    text: str
    details: dict[str, Any]
    """What the read's record needs besides its arguments, status and warnings."""
    missing: list[str]
    notes: list[str] = field(default_factory=list)
    rows: list[dict[str, str]] = field(default_factory=list)


def retain(context: Context, call: Call, returned: Observed | Excerpt) -> ReadOutcome:
    """Redact what a reader returned, and store it as a source that can be cited."""
    operation = call.operation
    principal = context.principal
    sanitiser = Sanitiser(context.settings)
    formatter = RowFormatter(sanitiser)
    if isinstance(returned, Excerpt):
        content = _from_excerpt(returned, formatter)
    else:
        content = _from_rows(call, principal.name, returned, formatter)

    missing = list(content.missing)
    if omitted := formatter.omissions:
        missing.append(f"Values that are too large were omitted where marked: {omitted}.")
    if missing:
        status = "partial"
    elif content.rows or isinstance(returned, Excerpt):
        status = "ok"
    else:
        status = "empty"
    warnings = [*missing, operation.caveat, *content.notes]
    record = {
        "arguments": {
            name: without_credentials(value) if isinstance(value, str) else value
            for name, value in call.arguments.items()
        },
        "imprints": _imprints_shown(returned),
        **content.details,
        "status": status,
        "warnings": [sanitiser.line(warning) for warning in warnings if warning],
    }
    source = Source(
        name=live_reads.PREFIX + content.name,
        text=content.text,
        kind=live_reads.KIND,
        visibility=principal.private if operation.policy == "owner" else "operator",
    )
    with context.db.write() as tx:
        if isinstance(returned, Observed) and returned.folder:
            record["folder"] = returned.folder
            record["sources"] = _sources_shown(tx, returned.folder, content.text)
        live_reads.prune(tx, context.settings.store.keep_reads_days)
        read_id = live_reads.retain(tx, source, operation.name, principal.name, record)
        row = live_reads.get(tx, read_id, principal.visibilities)
    assert row
    return replace(_outcome(row), rows=content.rows, subject=operation.subject)


def _sources_shown(tx: Transaction, folder: str, text: str) -> list[int]:
    """The ids of the vault's sources among the files that a read's rows are about."""
    paths = [stored_path(str(PurePath(folder, row.name))) for row in live_reads.file_rows(text)]
    select = f"SELECT source_id FROM files WHERE path IN ({marks(paths)}) AND source_id IS NOT NULL"
    return [source_id for (source_id,) in tx.rows(select, *paths)]


def _imprints_shown(returned: Observed | Excerpt) -> list[Imprint]:
    """The imprints of the files whose lines a read shows."""
    if isinstance(returned, Excerpt):
        return [returned.imprint]
    if not returned.folder:
        return []
    quoting = [row for row in returned.rows if "line" in row]
    paths = {str(PurePath(returned.folder, str(row["file"]))) for row in quoting}
    return [imprint for imprint in dict.fromkeys(returned.imprints) if imprint.path in paths]


def _from_excerpt(excerpt: Excerpt, formatter: RowFormatter) -> _Content:
    return _Content(
        name=excerpt.name,
        text=formatter.file(excerpt.text, excerpt.start_line, excerpt.end_line),
        details={"lines": [excerpt.start_line, excerpt.end_line], "path": excerpt.path},
        missing=list(excerpt.missing),
    )


def _from_rows(call: Call, caller: str, observed: Observed, formatter: RowFormatter) -> _Content:
    operation = call.operation
    rows = _fitting([formatter.fields(row) for row in observed.rows[: operation.rows]])
    missing = list(observed.missing)
    total = max(observed.total or 0, len(observed.rows))
    if total > len(rows):
        missing.append(f"Only {len(rows):,} of {total:,} rows were kept.")
    notes = list(observed.notes)
    details = {}
    if observed.observed_at:
        details["observed_at"] = formatter.fields({"at": observed.observed_at})["at"]
        notes.append(f"Its source observed this at {details['observed_at']}.")

    if rows:
        text = "\n".join(line_of(row) for row in rows)
    elif missing:  # a read that may have missed something must not say that there is nothing
        text = "No row was read."
    elif call.arguments:
        text = "No row matches."
    else:
        text = operation.nothing
    return _Content(
        name=f"{caller}/{operation.name}" if operation.policy == "owner" else operation.name,
        text=text,
        details=details,
        missing=missing,
        notes=notes,
        rows=rows,
    )


def reopen(tx: Transaction, context: Context, read_id: str) -> ReadOutcome:
    """Load a retained read, if the caller may see it."""
    visibilities = context.principal.visibilities
    row = live_reads.get(tx, printable(read_id), visibilities)
    if not row or Hidden(tx, visibilities).read(row, context.principal.name):
        days = context.settings.store.keep_reads_days
        raise NotFound(f"There is no read {read_id[:40]!r}.", f"Reads are kept for {days} days.")
    if row["text"] is None:
        raise Purged(f"{read_id} was purged.", "Its text was erased on purpose.")
    return _outcome(row)


def _outcome(row: Row) -> ReadOutcome:
    record = json.loads(row["record"])
    read_at = timestamp(row["created_at"])
    source = Source(row["name"], row["text"], live_reads.KIND, path=record.get("path"))
    retained = Retained(
        id=row["id"],
        operation=row["operation"],
        arguments=record["arguments"],
        source=source.name,
        digest=source.digest,
        read_at=read_at,
        observed_at=record.get("observed_at", read_at),
    )
    return ReadOutcome(
        operation=retained.operation,
        arguments=retained.arguments,
        status=record["status"],
        warnings=record["warnings"],
        evidence=evidence_of(source, record.get("lines")),
        retained=retained,
    )


def _fitting(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    rows = [row or {"…": "[none of the allowed fields]"} for row in rows]
    while sum(len(line_of(row)) for row in rows) > TEXT_CHARS:
        rows.pop()
    return rows

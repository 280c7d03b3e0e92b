"""Read and write the inbox's rows. An item's content never changes; its state does, once."""

import json
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from citevault.errors import Conflict
from citevault.evidence.findings import Finding, finding_from_json
from citevault.store import Row, Transaction, activity_log, marks

State = Literal["pending", "approved", "rejected", "dropped", "superseded"]
_ABOUT_A_MEMORY = ("conflict", "partial_conflict", "similar")


@dataclass(frozen=True)
class Item:
    id: str
    kind: str
    title: str
    subject: str
    """What it is about, so that a later item for the same thing finds it."""
    author: str
    created_at: float
    payload: dict[str, Any]
    """Read by its kind's handler alone."""
    findings: list[Finding]
    state: State = "pending"
    decided_by: str | None = None
    decided_at: float | None = None
    reason: str | None = None
    successor: str | None = None
    visibility: str = "shared"


def add(
    tx: Transaction,
    kind: str,
    title: str,
    subject: str,
    author: str,
    payload: dict[str, Any],
    findings: Sequence[Finding],
    visibility: str = "shared",
    digest: str | None = None,
) -> Item:
    """Put a new pending item into the inbox. `digest` goes into the activity log."""
    item = Item(
        id=secrets.token_hex(5),
        kind=kind,
        title=title,
        subject=subject,
        author=author,
        created_at=tx.now(),
        payload=payload,
        findings=list(findings),
        visibility=visibility,
    )
    tx.run(
        "INSERT INTO items (id, kind, title, subject, author, created_at, payload, findings,"
        " visibility, state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending')",
        item.id,
        kind,
        title,
        subject,
        author,
        item.created_at,
        json.dumps(payload),
        _findings_json(item),
        visibility,
    )
    activity_log.record(tx, f"proposed a {kind}", item.id, digest, by=author)
    return item


def rewrite(tx: Transaction, item: Item) -> None:
    """Overwrite what an item says. Only a purge may do this."""
    tx.run(
        "UPDATE items SET title = ?, payload = ?, findings = ?, reason = ? WHERE id = ?",
        item.title,
        json.dumps(item.payload),
        _findings_json(item),
        item.reason,
        item.id,
    )


def close(
    tx: Transaction,
    item: Item,
    state: State,
    by: str,
    *,
    reason: str | None = None,
    successor: str | None = None,
) -> bool:
    """Record the decision on a pending item. Returns False if someone else decided it first."""
    closed = tx.run(
        "UPDATE items SET state = ?, decided_by = ?, decided_at = ?, reason = ?, successor = ?"
        " WHERE id = ? AND state = 'pending'",
        state,
        by,
        tx.now(),
        reason,
        successor,
        item.id,
    )
    if closed:
        activity_log.record(tx, state, item.id, by=by)
    return bool(closed)


def require_pending(tx: Transaction, item: Item) -> None:
    """Refuse to go on with an item that someone else has decided or edited first."""
    if tx.value("SELECT state FROM items WHERE id = ?", item.id) != "pending":
        raise Conflict(outcome(tx, item), "Only a pending item can be changed.")


def outcome(tx: Transaction, item: Item) -> str:
    """Say what became of an item that is no longer pending."""
    latest = get(tx, item.id) or item
    if latest.state != "superseded":
        return f"Item {latest.id} was {latest.state} already, by {latest.decided_by}."
    if latest.successor:
        return f"{latest.reason} Item {latest.successor} took its place."
    return f"{latest.reason}"


def get(tx: Transaction, item_id: str) -> Item | None:
    return next(iter(where(tx, "id = ?", item_id)), None)


def pending(tx: Transaction) -> list[Item]:
    return where(tx, "state = 'pending'")


def about(tx: Transaction, subject: str) -> list[Item]:
    """Return a subject's items, oldest first, without the superseded ones."""
    return where(tx, "subject = ? AND state != 'superseded'", subject)


def of_kind(tx: Transaction, kind: str) -> list[Item]:
    return where(tx, "kind = ?", kind)


def where(tx: Transaction, condition: str, *values: Any) -> list[Item]:
    """Return the items that meet an SQL condition, oldest first."""
    rows = tx.rows(f"SELECT * FROM items WHERE {condition} ORDER BY created_at, title", *values)
    return [_item(row) for row in rows]


def findings_in(row: Row) -> list[Finding]:
    return [finding_from_json(finding) for finding in json.loads(row["findings"])]


def ended_memories(tx: Transaction, findings: Iterable[Finding]) -> set[str]:
    """Return the ids of the memories that these findings are about, and that have ended since."""
    ids = {finding.id for finding in findings if finding.code in _ABOUT_A_MEMORY}
    if not ids:
        return set()
    select = f"SELECT id FROM memories WHERE id IN ({marks(ids)})"
    rows = tx.rows(f"{select} AND state NOT IN ('proposed', 'committed')", *ids)
    return {row["id"] for row in rows}


def without_settled(tx: Transaction, batch: Sequence[Item]) -> list[Item]:
    """Drop a pending item's findings about a memory that no longer stands in its way."""
    waiting = [item for item in batch if item.state == "pending"]
    ended = ended_memories(tx, [finding for item in waiting for finding in item.findings])
    return [
        replace(item, findings=[finding for finding in item.findings if finding.id not in ended])
        for item in batch
    ]


def _item(row: Row) -> Item:
    return replace(Item(**dict(row)), payload=json.loads(row["payload"]), findings=findings_in(row))


def _findings_json(item: Item) -> str:
    return json.dumps([asdict(finding) for finding in item.findings])

"""The inbox's rows. An item's content never changes; its state does, once."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from citevault.errors import Conflict
from citevault.evidence.findings import Finding, finding_from_json
from citevault.store import Row, Transaction, activity_log

State = Literal["pending", "approved", "rejected", "dropped", "superseded"]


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
    item = Item(secrets.token_hex(5), kind, title, subject, author, tx.now(), payload, [*findings])
    tx.run(
        "INSERT INTO items (id, kind, title, subject, author, created_at, payload, findings,"
        " visibility, state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending')",
        *(item.id, kind, title, subject, author, item.created_at, json.dumps(payload)),
        *(json.dumps([asdict(finding) for finding in findings]), visibility),
    )
    activity_log.record(tx, f"proposed a {kind}", item.id, digest, by=author)
    return replace(item, visibility=visibility)


def rewrite(tx: Transaction, item: Item) -> None:
    """For a purge alone."""
    tx.run(
        "UPDATE items SET title = ?, payload = ?, findings = ?, reason = ? WHERE id = ?",
        *(item.title, json.dumps(item.payload), json.dumps([asdict(f) for f in item.findings])),
        *(item.reason, item.id),
    )


def close(
    tx: Transaction,
    item: Item,
    state: State,
    by: str,
    reason: str | None = None,
    successor: str | None = None,
) -> bool:
    """False if someone else decided it first."""
    closed = tx.run(
        "UPDATE items SET state = ?, decided_by = ?, decided_at = ?, reason = ?, successor = ?"
        " WHERE id = ? AND state = 'pending'",
        *(state, by, tx.now(), reason, successor, item.id),
    )
    if closed:
        activity_log.record(tx, state, item.id, by=by)
    return bool(closed)


def require_pending(tx: Transaction, item: Item) -> None:
    """Refuse to go on with an item that someone else has decided or edited first."""
    if tx.value("SELECT state FROM items WHERE id = ?", item.id) != "pending":
        raise Conflict(outcome(tx, item), "Only a pending item can be changed.")


def outcome(tx: Transaction, item: Item) -> str:
    """What became of an item that is no longer pending."""
    now = get(tx, item.id) or item
    if now.state == "superseded":
        return f"{now.reason}" + (f" Item {now.successor} took its place." if now.successor else "")
    return f"Item {now.id} was {now.state} already, by {now.decided_by}."


def get(tx: Transaction, item_id: str) -> Item | None:
    return next(iter(_where(tx, "id = ?", item_id)), None)


def pending(tx: Transaction) -> list[Item]:
    return _where(tx, "state = 'pending'")


def about(tx: Transaction, subject: str) -> list[Item]:
    """Oldest first, without those that others took the place of."""
    return _where(tx, "subject = ? AND state != 'superseded'", subject)


def of_kind(tx: Transaction, kind: str) -> list[Item]:
    return _where(tx, "kind = ?", kind)


def _where(tx: Transaction, condition: str, *values: Any) -> list[Item]:
    rows = tx.rows(f"SELECT * FROM items WHERE {condition} ORDER BY created_at, title", *values)
    return [_item(row) for row in rows]


def _item(row: Row) -> Item:
    findings = [finding_from_json(finding) for finding in json.loads(row["findings"])]
    return replace(Item(**dict(row)), payload=json.loads(row["payload"]), findings=findings)

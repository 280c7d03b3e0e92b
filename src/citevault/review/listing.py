"""What awaits review."""

import json
from dataclasses import dataclass

from citevault.context import Context
from citevault.sources.visibility import Hidden
from citevault.store import Transaction, marks
from citevault.store.clock import timestamp


@dataclass(frozen=True)
class Waiting:
    id: str
    kind: str
    title: str
    author: str
    time: str
    blocking: int
    noted: int
    conflicts: bool
    """Approving it supersedes a memory that it does not name."""


def waiting(context: Context, offset: int, limit: int) -> list[Waiting]:
    """An edit of an item's file is taken in when the item is opened or approved."""
    with context.db.read() as tx:
        condition, values = _pending(tx, context)
        rows = tx.rows(
            f"SELECT id, kind, title, author, created_at, findings FROM items WHERE {condition}"
            " ORDER BY created_at, title LIMIT ? OFFSET ?",
            *(*values, limit, offset),
        )
    found = []
    for item, kind, title, author, created, findings in rows:
        listed = json.loads(findings)
        blocks = [finding["severity"] == "blocking" for finding in listed]
        conflicts = any(finding["code"] == "conflict" for finding in listed)
        counts = blocks.count(True), blocks.count(False)
        found.append(Waiting(item, kind, title, author, timestamp(created), *counts, conflicts))
    return found


def count_waiting(context: Context) -> int:
    with context.db.read() as tx:
        condition, values = _pending(tx, context)
        return int(tx.value(f"SELECT count(*) FROM items WHERE {condition}", *values))


def _pending(tx: Transaction, context: Context) -> tuple[str, list[str | None]]:
    """As `inbox.is_visible` has it, for anyone but the owner of the files."""
    principal = context.principal
    seen = f"visibility IN ({marks(principal.visibilities)})"
    author = None if "review" in principal.scopes else principal.name
    condition = f"state = 'pending' AND {seen} AND author = coalesce(?, author)"
    if hidden := Hidden(tx, principal.visibilities).pending_items():
        condition += f" AND id NOT IN ({marks(hidden)})"
    return condition, [*principal.visibilities, author, *hidden]

"""The inbox as the web pages list it: a count, and one screenful of summaries."""

from collections.abc import Sequence
from dataclasses import dataclass

from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.review import items, visibility
from citevault.sources.visibility import Hidden
from citevault.store import Row
from citevault.store.clock import timestamp
from citevault.store.database import marks

_IS_OUTDATED = (
    "(EXISTS (SELECT 1 FROM citations c JOIN sources s ON s.id = c.source_id"
    " WHERE c.holder = 'draft:' || items.id AND (s.state != 'current' OR s.digest != c.digest))"
    " OR EXISTS (SELECT 1 FROM pages p JOIN revisions r ON r.page_id = p.id"
    " WHERE p.subject = items.subject AND r.number = p.revision"
    " AND r.created_at > items.created_at))"
)


@dataclass(frozen=True)
class Waiting:
    """The summary of a pending item."""

    id: str
    kind: str
    title: str
    author: str
    time: str
    blocking: int
    noted: int
    """How many of its findings do not block."""
    conflicts: bool
    """Approving it supersedes a memory that it does not name."""
    outdated: bool
    """It is a draft, and its page or a source that it cites has changed since."""


def waiting(context: Context, offset: int, limit: int) -> list[Waiting]:
    """List pending items, oldest first. An edit of an item's file is imported when it is opened."""
    principal = context.principal
    with context.db.read() as tx:
        condition, values = visibility.pending(principal, Hidden(tx, principal.visibilities))
        rows = tx.rows(
            f"SELECT id, kind, title, author, created_at, findings, {_IS_OUTDATED} AS outdated"
            f" FROM items WHERE {condition} ORDER BY created_at, title LIMIT ? OFFSET ?",
            *values,
            limit,
            offset,
        )
        findings = {row["id"]: items.findings_in(row) for row in rows}
        ended = items.ended_memories(tx, [each for found in findings.values() for each in found])
    return [
        _summary(row, [finding for finding in findings[row["id"]] if finding.id not in ended])
        for row in rows
    ]


def count_waiting(context: Context) -> int:
    principal = context.principal
    with context.db.read() as tx:
        condition, values = visibility.pending(principal, Hidden(tx, principal.visibilities))
        return int(tx.value(f"SELECT count(*) FROM items WHERE {condition}", *values))


def titles_of(context: Context, item_ids: Sequence[str]) -> dict[str, str]:
    """Return the titles of those of the items that the principal may see, by id."""
    condition, values = visibility.visible(context.principal)
    with context.db.read() as tx:
        hidden = Hidden(tx, context.principal.visibilities)
        rows = tx.rows(
            f"SELECT id, title FROM items WHERE id IN ({marks(item_ids)}) AND {condition}",
            *item_ids,
            *values,
        )
        return {row["id"]: row["title"] for row in rows if not hidden.item(row["id"])}


def _summary(row: Row, findings: list[Finding]) -> Waiting:
    blocking = sum(finding.blocks for finding in findings)
    return Waiting(
        id=row["id"],
        kind=row["kind"],
        title=row["title"],
        author=row["author"],
        time=timestamp(row["created_at"]),
        blocking=blocking,
        noted=len(findings) - blocking,
        conflicts=any(finding.code == "conflict" for finding in findings),
        outdated=bool(row["outdated"]),
    )

"""Read and write which passages were compared, what was found, and what people decided."""

from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import NamedTuple

from citevault.evidence.decisions import Decision
from citevault.evidence.source import JudgedBy
from citevault.store import Row, Transaction, marks

# Only current files are compared, so nothing that is listed is hidden from any reader.
_PASSAGES = (
    "passages p JOIN sources s ON s.id = p.source_id"
    " AND s.kind = 'file' AND s.state = 'current' AND s.visibility = 'shared'"
)


class Depth(IntEnum):
    """How thoroughly a passage was compared. It is compared again when more has become possible."""

    WORDS = 1
    MODELS = 2
    VECTORS = 3


class PassageRow(NamedTuple):
    id: int
    source_id: int
    hash: bytes
    depth: Depth | None
    """None if it has not been compared."""


class Place(NamedTuple):
    """Where a statement stands. It stays the same when other passages of its file change."""

    source_id: int
    hash: bytes
    start: int


class Record(NamedTuple):
    id: str
    first: Place
    second: Place
    judged_by: JudgedBy
    strength: float
    is_doubtful: bool


def passages(tx: Transaction) -> list[PassageRow]:
    rows = tx.rows(
        f"SELECT p.id, p.source_id, p.hash, c.depth FROM {_PASSAGES} LEFT JOIN compared_passages c"
        " ON c.source_id = p.source_id AND c.hash = p.hash ORDER BY p.id"
    )
    return [PassageRow(*row) for row in rows]


def uncompared(tx: Transaction) -> int:
    count = (
        f"SELECT count(*) FROM {_PASSAGES} WHERE NOT EXISTS (SELECT 1 FROM compared_passages c"
        " WHERE c.source_id = p.source_id AND c.hash = p.hash)"
    )
    return int(tx.value(count))


def drop_outdated(tx: Transaction) -> None:
    """Forget the passages that are gone, so that one which returns is compared again."""
    for table, source_id, passage_hash in (
        ("compared_passages", "source_id", "hash"),
        ("source_conflicts", "first_source", "first_hash"),
        ("source_conflicts", "second_source", "second_hash"),
    ):
        tx.run(
            f"DELETE FROM {table} WHERE NOT EXISTS (SELECT 1 FROM {_PASSAGES}"
            f" WHERE p.source_id = {table}.{source_id} AND p.hash = {table}.{passage_hash})"
        )


def save(tx: Transaction, compared: Iterable[PassageRow], found: Iterable[Record]) -> None:
    """Store a batch's results, but for those of a source that was purged meanwhile."""
    is_current = "EXISTS (SELECT 1 FROM sources WHERE id = ? AND state = 'current')"
    tx.run_many(
        f"INSERT INTO compared_passages (source_id, hash, depth) SELECT ?, ?, ? WHERE {is_current}"
        " ON CONFLICT (source_id, hash) DO UPDATE SET depth = excluded.depth",
        [(row.source_id, row.hash, int(row.depth or 0), row.source_id) for row in compared],
    )
    tx.run_many(
        "INSERT INTO source_conflicts (id, first_source, first_hash, first_start,"
        " second_source, second_hash, second_start, judged_by, strength, doubtful)"
        f" SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ? WHERE {is_current} AND {is_current}"
        " ON CONFLICT DO NOTHING",
        [
            (key, *first, *second, judged_by, strength, doubtful, first.source_id, second.source_id)
            for key, first, second, judged_by, strength, doubtful in found
        ],
    )


def standing(tx: Transaction) -> list[Row]:
    """The conflicts, strongest first, with their decisions and their passages' present ids.

    A passage that is gone has None.
    """
    first, second = (
        f"(SELECT min(p.id) FROM {_PASSAGES}"
        f" WHERE p.source_id = c.{side}_source AND p.hash = c.{side}_hash) AS {side}_passage"
        for side in ("first", "second")
    )
    return tx.rows(
        f"SELECT c.*, {first}, {second}, d.stands, d.decided_by, d.reason FROM source_conflicts c"
        " LEFT JOIN conflict_decisions d ON d.id = c.id"
        " ORDER BY c.doubtful, c.strength DESC, c.id, c.first_source, c.second_source"
    )


def set_review(tx: Transaction, conflict: str, judged_by: JudgedBy, *, cleared: bool) -> None:
    update = "UPDATE source_conflicts SET judged_by = ?, cleared = ?, doubtful = FALSE WHERE id = ?"
    tx.run(update, judged_by, cleared, conflict)


def decide(tx: Transaction, conflict: str, decision: Decision) -> None:
    """Store a decision. It outlives its conflict's row, since the statements may only move."""
    reopen(tx, conflict)
    tx.run(
        "INSERT INTO conflict_decisions (id, first_source, second_source, stands, decided_by,"
        " reason) SELECT id, first_source, second_source, ?, ?, ? FROM source_conflicts"
        " WHERE id = ? LIMIT 1",
        decision.stands,
        decision.by,
        decision.reason,
        conflict,
    )


def reopen(tx: Transaction, conflict: str) -> None:
    tx.run("DELETE FROM conflict_decisions WHERE id = ?", conflict)
    tx.run("UPDATE source_conflicts SET cleared = FALSE WHERE id = ?", conflict)


def erase(tx: Transaction, source_ids: Collection[int]) -> None:
    """Erase all that concerns purged sources: a reason speaks of both sides, in any words."""
    ids = marks(source_ids)
    either = f"first_source IN ({ids}) OR second_source IN ({ids})"
    concerned = f"id IN (SELECT id FROM source_conflicts WHERE {either})"
    for_either = [*source_ids, *source_ids]
    tx.run(
        f"DELETE FROM conflict_decisions WHERE {either} OR {concerned}", *for_either, *for_either
    )
    tx.run(f"DELETE FROM source_conflicts WHERE {either}", *for_either)
    tx.run(f"DELETE FROM compared_passages WHERE source_id IN ({ids})", *source_ids)

"""The answers and verdicts that the web pages keep for whoever asked, so that Back finds them.

A result is a copy of what it cites. It is deleted whole: when it is old, with its conversation, or
by a purge.
"""

from collections.abc import Collection
from typing import Any

from citevault.store.database import Transaction, marks


def holder(result_id: str) -> str:
    """Its name in the table of citations."""
    return f"result:{result_id}"


def delete(tx: Transaction, condition: str, *values: Any) -> None:
    """Delete the results that meet an SQL condition, and release what they cite."""
    deleted = tx.rows(f"DELETE FROM results WHERE {condition} RETURNING id", *values)
    if deleted:
        holders = [(holder(row["id"]),) for row in deleted]
        tx.run_many("DELETE FROM citations WHERE holder = ?", holders)


def delete_citing(tx: Transaction, source_ids: Collection[int], digest: str | None = None) -> None:
    """Delete the results that cite these sources, or only this version of them."""
    citing = (
        f"SELECT holder FROM citations WHERE source_id IN ({marks(source_ids)})"
        " AND digest = coalesce(?, digest)"
    )
    delete(tx, f"'result:' || id IN ({citing})", *source_ids, digest)


def prune(tx: Transaction, keep_days: int) -> None:
    delete(tx, "created_at < ?", tx.now() - keep_days * 86_400)

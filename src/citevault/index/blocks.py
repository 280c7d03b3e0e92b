"""Passages in blocks of ids, each of which can have a stored sketch of its vectors.

A sketch is stored only when every passage of its block has a vector, and is dropped when the
block's passages change. So it is never out of date, and a search can do without it.
"""

from collections.abc import Iterable

from citevault.store import Transaction

SIZE = 1024


def span(block: int) -> tuple[int, int]:
    """Its first id and its last."""
    return block * SIZE, (block + 1) * SIZE - 1


def count(tx: Transaction) -> int:
    return int(tx.value("SELECT coalesce(max(id), 0) FROM passages")) // SIZE + 1


def sketched(tx: Transaction, model: str) -> dict[int, int]:
    """Each with the generation of the index in which its sketch was made."""
    rows = tx.rows("SELECT block, generation FROM sketches WHERE model = ?", model)
    return {row[0]: row[1] for row in rows}


def unsketched(tx: Transaction, model: str) -> list[int]:
    return sorted(set(range(count(tx))) - sketched(tx, model).keys())


def touch(tx: Transaction, passages: Iterable[int]) -> None:
    changed = {(passage // SIZE,) for passage in passages}
    tx.run_many("DELETE FROM sketches WHERE block = ?", list(changed))

"""Divide the passages into blocks of ids, each of which can have a stored sketch.

A sketch holds the signs of a block's vectors. It is stored only when every passage of the block has
a vector, and is dropped when those passages change. So it is never out of date, and a search can do
without it. Missing vectors are looked for only in the blocks that have none.
"""

from collections.abc import Iterable

from citevault.store import Transaction

SIZE = 1024


def span(block: int) -> tuple[int, int]:
    """The first and the last passage id of a block."""
    return block * SIZE, (block + 1) * SIZE - 1


def count(tx: Transaction) -> int:
    return int(tx.value("SELECT coalesce(max(id), 0) FROM passages")) // SIZE + 1


def sketched(tx: Transaction, model: str) -> dict[int, int]:
    """The blocks that have a sketch, each with the index's generation when it was made."""
    rows = tx.rows("SELECT block, generation FROM sketches WHERE model = ?", model)
    return {row[0]: row[1] for row in rows}


def unsketched(tx: Transaction, model: str) -> list[int]:
    return sorted(set(range(count(tx))) - sketched(tx, model).keys())


def store_sketch(tx: Transaction, model: str, block: int, *, ids: bytes, signs: bytes) -> None:
    tx.run("DELETE FROM sketches WHERE block = ?", block)
    tx.run(
        "INSERT INTO sketches (block, model, generation, ids, signs)"
        " SELECT ?, ?, generation, ?, ? FROM index_state",
        block,
        model,
        ids,
        signs,
    )


def touch(tx: Transaction, passages: Iterable[int]) -> None:
    """Drop the sketches of the blocks that these passages are in."""
    changed = {(passage // SIZE,) for passage in passages}
    tx.run_many("DELETE FROM sketches WHERE block = ?", list(changed))

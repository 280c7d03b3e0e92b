"""Vector search in PostgreSQL, so that no node holds all the vectors."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from citevault.index.filters import Filter
from citevault.index.vectors import Floats
from citevault.store import Transaction

EXACT = 5000
"""Up to this many passages, each is compared."""
CANDIDATES = 1000
"""The most that pgvector allows. With 200, a sixth of the best hits were missed."""
_OF_PASSAGES = "passages p JOIN embeddings e ON e.hash = p.hash AND e.model = ?"


class Indexed:
    """Searches pgvector's index."""

    def nearest(
        self, tx: Transaction, model: str, query: Floats, within: Filter, limit: int
    ) -> list[int]:
        """Search the index. If the filter leaves too few of its results, compare them all."""
        condition, values = within.joined("p.id")
        select = f"SELECT p.id FROM {_OF_PASSAGES} WHERE {_of_width(len(query))} AND {condition}"
        arguments = (model, *values, _literal(query), limit)
        allowed = f"SELECT 1 FROM passages p WHERE {condition} LIMIT 1 OFFSET {EXACT}"
        if tx.value(allowed, *values):
            tx.run(f"SET LOCAL hnsw.ef_search = {CANDIDATES}")
            tx.run("SET LOCAL hnsw.iterative_scan = relaxed_order")
            tx.run("SET LOCAL enable_sort = off")  # only the index then gives the order
            rows = tx.rows(f"{select} ORDER BY {_typed(len(query))} <#> ? LIMIT ?", *arguments)
            tx.run("RESET enable_sort")
            if len(rows) == limit:
                return [row[0] for row in rows]
        return [row[0] for row in tx.rows(f"{select} ORDER BY embedding <#> ? LIMIT ?", *arguments)]


def add(tx: Transaction, model: str, vectors: dict[bytes, bytes]) -> None:
    """Add these vectors, by their hashes, if the `vectors` table has them."""
    tx.run_many(
        "INSERT INTO embeddings (model, hash, embedding)"
        " SELECT model, hash, ? FROM vectors WHERE model = ? AND hash = ? ON CONFLICT DO NOTHING",
        [(_literal(np.frombuffer(blob, "<f2")), model, key) for key, blob in vectors.items()],
    )
    _index(tx, {len(blob) // 2 for blob in vectors.values()})


def load(tx: Transaction, vectors: Iterable[Sequence[Any]]) -> None:
    """Load vectors into an empty table, and index them afterwards, which is far quicker."""
    widths = set()

    def rows() -> Iterator[tuple[str, bytes, str]]:
        for model, key, blob in vectors:
            if blob:
                widths.add(len(blob) // 2)
                yield model, key, _literal(np.frombuffer(blob, "<f2"))

    tx.load("embeddings", ("model", "hash", "embedding"), rows())
    tx.run("SET LOCAL maintenance_work_mem = '512MB'")
    tx.run("SET LOCAL max_parallel_maintenance_workers = 0")  # containers lack shared memory
    _index(tx, widths)


def _index(tx: Transaction, widths: Iterable[int]) -> None:
    for width in widths:
        name = f"ix_embeddings_{width}"
        if not tx.value("SELECT to_regclass(?)", name):
            method = f"USING hnsw (({_typed(width)}) halfvec_ip_ops) WHERE {_of_width(width)}"
            tx.run(f"CREATE INDEX {name} ON embeddings {method}")


def _typed(width: int) -> str:
    return f"embedding::halfvec({width})"


def _of_width(width: int) -> str:
    return f"vector_dims(embedding) = {width}"


def _literal(vector: np.ndarray) -> str:
    return "[" + ",".join(map("{:.5g}".format, vector.tolist())) + "]"

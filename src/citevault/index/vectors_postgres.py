"""Vector search in PostgreSQL, so that no node holds all the vectors."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from citevault.index import embedding
from citevault.index.filters import Filter
from citevault.index.vectors import Floats
from citevault.store import Transaction

EXACT = 5000
"""Up to this many passages, each is compared."""
CANDIDATES = 1000
"""The most that pgvector allows. With 200, a sixth of the best hits were missed."""
_OF_PASSAGES = "passages p JOIN embeddings e ON e.hash = p.hash AND e.model = ?"


class Indexed:
    def __init__(self) -> None:
        self._counted: tuple[str, int, int] | None = None

    def pending(self, tx: Transaction, model: str) -> int:
        """Counted only when the index has changed, since it reads every passage."""
        generation, counted = tx.value("SELECT generation FROM index_state"), self._counted
        if not counted or counted[:2] != (model, generation):
            counted = self._counted = model, generation, embedding.pending(tx, model)
        return counted[2]

    def nearest(
        self, tx: Transaction, model: str, query: Floats, within: Filter, limit: int
    ) -> list[int]:
        """A filter can leave out all that the index comes to. Then every passage is compared."""
        condition, values = within.joined("p.id")
        select = f"SELECT p.id FROM {_OF_PASSAGES} WHERE {_of_width(len(query))} AND {condition}"
        given = (model, *values, _literal(query), limit)
        allowed = f"SELECT 1 FROM passages p WHERE {condition} LIMIT 1 OFFSET {EXACT}"
        if tx.value(allowed, *values):
            tx.run(f"SET LOCAL hnsw.ef_search = {CANDIDATES}")
            tx.run("SET LOCAL hnsw.iterative_scan = relaxed_order")
            tx.run("SET LOCAL enable_sort = off")  # only the index then gives the order
            rows = tx.rows(f"{select} ORDER BY {_typed(len(query))} <#> ? LIMIT ?", *given)
            tx.run("RESET enable_sort")
            if len(rows) == limit:
                return [row[0] for row in rows]
        return [row[0] for row in tx.rows(f"{select} ORDER BY embedding <#> ? LIMIT ?", *given)]


def add(tx: Transaction, model: str, vectors: dict[bytes, bytes]) -> None:
    """Those of these, by their hashes, that the table of vectors has."""
    tx.run_many(
        "INSERT INTO embeddings SELECT model, hash, ? FROM vectors WHERE model = ? AND hash = ?"
        " ON CONFLICT DO NOTHING",
        [(_literal(np.frombuffer(blob, "<f2")), model, key) for key, blob in vectors.items()],
    )
    _index(tx, {len(blob) // 2 for blob in vectors.values()})


def load(tx: Transaction, vectors: Iterable[Sequence[Any]]) -> None:
    """Into an empty table. Indexing them afterwards, all at once, is far quicker."""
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
        if not tx.value("SELECT to_regclass(?)", name := f"ix_embeddings_{width}"):
            how = f"USING hnsw (({_typed(width)}) halfvec_ip_ops) WHERE {_of_width(width)}"
            tx.run(f"CREATE INDEX {name} ON embeddings {how}")


def _typed(width: int) -> str:
    return f"embedding::halfvec({width})"


def _of_width(width: int) -> str:
    return f"vector_dims(embedding) = {width}"


def _literal(vector: np.ndarray) -> str:
    return "[" + ",".join(map("{:.5g}".format, vector.tolist())) + "]"

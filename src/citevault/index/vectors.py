"""The vectors of all passages, held in memory for exact search."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from citevault.index.filters import Filter
from citevault.store import Transaction

Floats = NDArray[np.float32]


class Vectors:
    def __init__(self, tx: Transaction, model: str, generation: int) -> None:
        self.key = (model, generation)
        rows = tx.rows(
            "SELECT p.id, vector FROM passages p JOIN vectors v ON v.model = ? AND v.hash = p.hash"
            " WHERE length(vector) > 0",
            model,
        )
        self._ids = np.array([row[0] for row in rows], np.int64)
        self._rows = {row[0]: number for number, row in enumerate(rows)}
        self._flat = np.frombuffer(b"".join(row[1] for row in rows), "<f2").astype(np.float32)

    def allowed(self, tx: Transaction, within: Filter) -> NDArray[np.intp]:
        """The rows that a filter lets through."""
        condition, values = within.sql("id")
        barred = tx.rows(f"SELECT id FROM passages WHERE NOT ({condition})", *values)
        return np.flatnonzero(~np.isin(self._ids, [row[0] for row in barred]))

    def similar(
        self, query: Floats, allowed: NDArray[np.intp], limit: int, also: Iterable[int]
    ) -> dict[int, float]:
        """Cosines of the nearest passages, and of those in `also` that have a vector."""
        cosines = self._flat.reshape(-1, len(query)) @ query
        nearest = allowed[np.argsort(-cosines[allowed], kind="stable")[:limit]]
        return {int(self._ids[row]): float(cosines[row]) for row in [*nearest, *self._of(also)]}

    def towards(self, query: Floats, passages: Iterable[int], share: float) -> Floats:
        """The query, moved towards those passages."""
        rows = self._of(passages)
        if not rows:
            return query
        moved = query + share * self._flat.reshape(-1, len(query))[rows].mean(axis=0)
        unit: Floats = moved / np.linalg.norm(moved)
        return unit

    def _of(self, passages: Iterable[int]) -> list[int]:
        return [self._rows[passage] for passage in passages if passage in self._rows]

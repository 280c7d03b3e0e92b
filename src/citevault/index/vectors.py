"""The vectors that a search works with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from citevault.index.filters import Filter
from citevault.store import Transaction, marks

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]


@dataclass(frozen=True)
class Vectors:
    """Of some passages. One that has no vector is left out."""

    ids: Ids
    rows: Floats

    @classmethod
    def of(cls, tx: Transaction, model: str, passages: Sequence[int]) -> "Vectors":
        return cls._read(tx, model, f"p.id IN ({marks(passages)})", *passages)

    @classmethod
    def between(cls, tx: Transaction, model: str, first: int, last: int) -> "Vectors":
        return cls._read(tx, model, "p.id BETWEEN ? AND ?", first, last)

    @classmethod
    def _read(cls, tx: Transaction, model: str, condition: str, *values: int) -> "Vectors":
        found = tx.rows(
            "SELECT p.id, vector FROM passages p CROSS JOIN vectors v WHERE v.model = ?"
            f" AND v.hash = p.hash AND length(vector) > 0 AND {condition} ORDER BY p.id",
            *(model, *values),
        )
        flat = np.frombuffer(b"".join(row[1] for row in found), "<f2").astype(np.float32)
        ids = np.array([row[0] for row in found], np.int64)
        return cls(ids, flat.reshape(len(ids), -1 if found else 0))

    def only(self, passages: Iterable[int]) -> "Vectors":
        kept = np.isin(self.ids, np.fromiter(passages, np.int64))
        return Vectors(self.ids[kept], self.rows[kept])

    def cosines(self, query: Floats) -> dict[int, float]:
        cosines = self.rows.reshape(-1, len(query)) @ query
        return dict(zip(self.ids.tolist(), cosines.tolist(), strict=True))

    def around(self, scores: dict[int, float], count: int) -> dict[int, float]:
        """For each, the mean score of the nearest others, in which the very nearest count most."""
        if len(self.ids) <= count:
            return {}
        likeness = self.rows @ self.rows.T
        np.fill_diagonal(likeness, -1)
        nearest = np.argpartition(-likeness, count)[:, :count]
        weights = np.take_along_axis(likeness, nearest, axis=1).clip(1e-3) ** 4
        theirs = np.array([scores[passage] for passage in self.ids.tolist()])[nearest]
        means = np.average(theirs, axis=1, weights=weights)
        return dict(zip(self.ids.tolist(), means.tolist(), strict=True))

    def attracting(self, query: Floats, share: float) -> Floats:
        """The query, moved towards these."""
        if not len(self.ids):
            return query
        moved = query + share * self.rows.mean(axis=0)
        unit: Floats = moved / np.linalg.norm(moved)
        return unit


class Nearness(Protocol):
    def pending(self, tx: Transaction, model: str) -> int:
        """How many passages have no vector."""

    def nearest(
        self, tx: Transaction, model: str, query: Floats, within: Filter, limit: int
    ) -> Iterable[int]: ...

"""Load passages' vectors, and compare them with a query and with each other."""

from collections.abc import Iterable, Mapping, Sequence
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
    """The vectors of some passages. A passage that has none is left out."""

    ids: Ids
    rows: Floats

    @classmethod
    def of(cls, tx: Transaction, model: str, passages: Sequence[int]) -> "Vectors":
        return cls._read(tx, model, f"p.id IN ({marks(passages)})", *passages)

    @classmethod
    def between(cls, tx: Transaction, model: str, first: int, last: int) -> "Vectors":
        return cls._read(tx, model, "p.id BETWEEN ? AND ?", first, last)

    @classmethod
    def of_kind(cls, tx: Transaction, model: str, kind: str) -> "Vectors":
        """Those of all files, or of all pages."""
        return cls._read(tx, model, "p.source_id IN (SELECT id FROM sources WHERE kind = ?)", kind)

    @classmethod
    def _read(cls, tx: Transaction, model: str, condition: str, *values: int | str) -> "Vectors":
        found = tx.rows(
            "SELECT p.id, vector FROM passages p CROSS JOIN vectors v WHERE v.model = ?"
            f" AND v.hash = p.hash AND length(vector) > 0 AND {condition} ORDER BY p.id",
            model,
            *values,
        )
        flat = np.frombuffer(b"".join(row[1] for row in found), "<f2").astype(np.float32)
        ids = np.array([row[0] for row in found], np.int64)
        return cls(ids, flat.reshape(len(ids), -1 if found else 0))

    def only(self, passages: Iterable[int]) -> "Vectors":
        wanted = set(passages)  # `np.isin` would take longer to import than a search takes
        kept = np.array([passage in wanted for passage in self.ids.tolist()], bool)
        return Vectors(self.ids[kept], self.rows[kept])

    def cosines(self, query: Floats) -> dict[int, float]:
        cosines = self.rows.reshape(-1, len(query)) @ query
        return dict(zip(self.ids.tolist(), cosines.tolist(), strict=True))

    def nearest(self, query: Floats, count: int) -> list[int]:
        closest: list[int] = self.ids[np.argsort(-(self.rows @ query))[:count]].tolist()
        return closest

    def nearest_in_other_groups(
        self, queries: Floats, own_groups: Sequence[int], group_of: Mapping[int, int], count: int
    ) -> list[list[int]]:
        """For each query, the nearest of these passages that are not of its own group."""
        groups = np.array([group_of[passage] for passage in self.ids.tolist()])
        found = []
        for own, cosines in zip(own_groups, queries @ self.rows.T, strict=True):
            others = np.flatnonzero(groups != own)
            if len(others) > count:
                others = others[np.argpartition(-cosines[others], count)[:count]]
            found.append(self.ids[others].tolist())
        return found

    def around(self, scores: dict[int, float], count: int) -> dict[int, float]:
        """For each passage, the mean score of its nearest others, weighted by their nearness."""
        if len(self.ids) <= count:
            return {}
        similarity = self.rows @ self.rows.T
        np.fill_diagonal(similarity, -1)
        nearest = np.argpartition(-similarity, count)[:, :count]
        weights = np.take_along_axis(similarity, nearest, axis=1).clip(1e-3) ** 4
        theirs = np.array([scores[passage] for passage in self.ids.tolist()])[nearest]
        means = np.average(theirs, axis=1, weights=weights)
        return dict(zip(self.ids.tolist(), means.tolist(), strict=True))

    def moved_towards_these(self, query: Floats, share: float) -> Floats:
        """Move a query's vector towards the mean of these."""
        if not len(self.ids):
            return query
        moved = query + share * self.rows.mean(axis=0)
        unit: Floats = moved / np.linalg.norm(moved)
        return unit


class VectorSearch(Protocol):
    """What `vectors_sqlite` and `vectors_postgres` each provide."""

    def nearest(
        self, tx: Transaction, model: str, query: Floats, within: Filter, limit: int
    ) -> Iterable[int]:
        """The ids of the passages whose vectors are nearest to the query's."""

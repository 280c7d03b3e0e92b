"""The vectors of all passages, held in memory for exact search."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from citevault.index.filters import Filter, Sql
from citevault.store import Transaction

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]
# While passages are only added, the new ones alone are read again, up to this many.
RECENT = 2000
_WITH_VECTORS = "FROM passages p LEFT JOIN vectors v ON v.model = ? AND v.hash = p.hash"


@dataclass(frozen=True)
class _Block:
    ids: Ids
    """In order."""
    flat: Floats

    @classmethod
    def read(cls, tx: Transaction, model: str, first: int, end: int) -> "_Block":
        rows = tx.rows(
            f"SELECT p.id, vector {_WITH_VECTORS}"
            " WHERE length(vector) > 0 AND p.id >= ? AND p.id < ? ORDER BY p.id",
            *(model, first, end),
        )
        flat = np.frombuffer(b"".join(row[1] for row in rows), "<f2").astype(np.float32)
        return cls(np.array([row[0] for row in rows], np.int64), flat)

    def rows(self, passages: Ids) -> NDArray[np.intp]:
        rows = np.searchsorted(self.ids, passages)
        inside = rows < len(self.ids)
        found: NDArray[np.intp] = rows[inside][self.ids[rows[inside]] == passages[inside]]
        return found


@dataclass(frozen=True)
class Vectors:
    model: str
    generation: int
    removals: int
    end: int
    """Below this id, every passage had its vector when the first block was read."""
    blocks: tuple[_Block, _Block]

    def nearest(self, tx: Transaction, query: Floats, within: Filter, limit: int) -> list[int]:
        ids = np.concatenate([block.ids for block in self.blocks])
        cosines = np.concatenate([b.flat.reshape(-1, len(query)) @ query for b in self.blocks])
        allowed = ~np.isin(ids, _selected(tx, within.hidden()))
        if wanted := within.wanted():
            allowed &= np.isin(ids, _selected(tx, wanted))
        ids, cosines = ids[allowed], cosines[allowed]
        best = ids[np.argpartition(-cosines, limit)[:limit]] if len(ids) > limit else ids
        return list(map(int, best))

    def cosines(self, query: Floats, passages: Iterable[int]) -> dict[int, float]:
        """Of those that have a vector."""
        ids, matrix = self._of(passages, len(query))
        return dict(zip(ids.tolist(), (matrix @ query).tolist(), strict=True))

    def towards(self, query: Floats, passages: Iterable[int], share: float) -> Floats:
        """The query, moved towards those passages."""
        ids, matrix = self._of(passages, len(query))
        if not len(ids):
            return query
        moved = query + share * matrix.mean(axis=0)
        unit: Floats = moved / np.linalg.norm(moved)
        return unit

    def _of(self, passages: Iterable[int], width: int) -> tuple[Ids, Floats]:
        wanted = np.fromiter(passages, np.int64)
        found = [(block, block.rows(wanted)) for block in self.blocks]
        return (
            np.concatenate([block.ids[rows] for block, rows in found]),
            np.concatenate([block.flat.reshape(-1, width)[rows] for block, rows in found]),
        )


def current(tx: Transaction, model: str, known: Vectors | None) -> Vectors:
    [(generation, removals, end)] = tx.rows(
        "SELECT generation, removals, (SELECT coalesce(max(id), 0) + 1 FROM passages)"
        " FROM index_state"
    )
    if known and (known.model, known.removals) == (model, removals):
        if known.generation == generation:
            return known
        if end - known.end <= RECENT:
            blocks = known.blocks[0], _Block.read(tx, model, known.end, end)
            return replace(known, generation=generation, blocks=blocks)
    whole = tx.value(f"SELECT min(p.id) {_WITH_VECTORS} WHERE vector IS NULL", model) or end
    blocks = _Block.read(tx, model, 0, whole), _Block.read(tx, model, whole, end)
    return Vectors(model, generation, removals, whole, blocks)


def _selected(tx: Transaction, sql: Sql) -> Ids:
    return np.array([row[0] for row in tx.rows(sql[0], *sql[1])], np.int64)

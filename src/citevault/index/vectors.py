"""The vectors that a search works with, and the nearest of them when all are in memory."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from citevault.index import embedding
from citevault.index.filters import Filter, Sql
from citevault.store import Transaction

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]
# While passages are only added, the new ones alone are read again, up to this many.
RECENT = 2000
_BETWEEN = "p.id >= ? AND p.id < ?"
_WITH_VECTORS = "FROM passages p LEFT JOIN vectors v ON v.model = ? AND v.hash = p.hash"


@dataclass(frozen=True)
class Block:
    ids: Ids
    """In order."""
    flat: Floats

    @classmethod
    def read(cls, tx: Transaction, model: str, condition: str, *values: object) -> "Block":
        rows = tx.rows(
            f"SELECT p.id, vector {_WITH_VECTORS} WHERE length(vector) > 0 AND {condition}"
            " ORDER BY p.id",
            *(model, *values),
        )
        flat = np.frombuffer(b"".join(row[1] for row in rows), "<f2").astype(np.float32)
        return cls(np.array([row[0] for row in rows], np.int64), flat)

    def only(self, passages: Iterable[int], width: int) -> "Block":
        """Of those that have a vector."""
        wanted = np.unique(np.fromiter(passages, np.int64))
        rows = np.searchsorted(self.ids, wanted)
        inside = rows < len(self.ids)
        rows = rows[inside][self.ids[rows[inside]] == wanted[inside]]
        return Block(self.ids[rows], self.flat.reshape(-1, width)[rows].ravel())

    def cosines(self, query: Floats) -> dict[int, float]:
        cosines = self.flat.reshape(-1, len(query)) @ query
        return dict(zip(self.ids.tolist(), cosines.tolist(), strict=True))

    def attracting(self, query: Floats, share: float) -> Floats:
        """The query, moved towards these."""
        if not len(self.ids):
            return query
        moved = query + share * self.flat.reshape(-1, len(query)).mean(axis=0)
        unit: Floats = moved / np.linalg.norm(moved)
        return unit


class Nearness(Protocol):
    def pending(self, tx: Transaction, model: str) -> int:
        """How many passages have no vector."""

    def around(
        self,
        tx: Transaction,
        model: str,
        query: Floats,
        within: Filter,
        limit: int,
        also: Iterable[int],
    ) -> Block:
        """The vectors of the nearest passages, and of those others."""


@dataclass(frozen=True)
class Vectors:
    model: str
    generation: int
    removals: int
    end: int
    """Below this id, every passage had its vector when the first block was read."""
    blocks: tuple[Block, Block]


class InMemory:
    """For SQLite: all the vectors, for exact search."""

    def __init__(self) -> None:
        self._known: Vectors | None = None

    def pending(self, tx: Transaction, model: str) -> int:
        return embedding.pending(tx, model, self._loaded(tx, model).end)

    def around(
        self,
        tx: Transaction,
        model: str,
        query: Floats,
        within: Filter,
        limit: int,
        also: Iterable[int],
    ) -> Block:
        blocks = self._loaded(tx, model).blocks
        ids = np.concatenate([block.ids for block in blocks])
        cosines = np.concatenate([b.flat.reshape(-1, len(query)) @ query for b in blocks])
        allowed = ~np.isin(ids, _selected(tx, within.hidden()))
        if wanted := within.wanted():
            allowed &= np.isin(ids, _selected(tx, wanted))
        ids, cosines = ids[allowed], cosines[allowed]
        best = ids[np.argpartition(-cosines, limit)[:limit]] if len(ids) > limit else ids
        chosen = [*best.tolist(), *also]
        old, new = (block.only(chosen, len(query)) for block in blocks)
        return Block(np.concatenate([old.ids, new.ids]), np.concatenate([old.flat, new.flat]))

    def _loaded(self, tx: Transaction, model: str) -> Vectors:
        known = self._known = _current(tx, model, self._known)
        return known


def _current(tx: Transaction, model: str, known: Vectors | None) -> Vectors:
    [(generation, removals, end)] = tx.rows(
        "SELECT generation, removals, (SELECT coalesce(max(id), 0) + 1 FROM passages)"
        " FROM index_state"
    )
    if known and (known.model, known.removals) == (model, removals):
        if known.generation == generation:
            return known
        if end - known.end <= RECENT:
            blocks = known.blocks[0], Block.read(tx, model, _BETWEEN, known.end, end)
            return replace(known, generation=generation, blocks=blocks)
    whole = tx.value(f"SELECT min(p.id) {_WITH_VECTORS} WHERE vector IS NULL", model) or end
    blocks = Block.read(tx, model, _BETWEEN, 0, whole), Block.read(tx, model, _BETWEEN, whole, end)
    return Vectors(model, generation, removals, whole, blocks)


def _selected(tx: Transaction, sql: Sql) -> Ids:
    return np.array([row[0] for row in tx.rows(sql[0], *sql[1])], np.int64)

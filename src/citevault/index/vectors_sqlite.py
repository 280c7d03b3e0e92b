"""Vector search in SQLite: the signs of all vectors pick candidates, whose vectors then decide.

The signs take a sixteenth of the room, so a million of them load and are compared in moments.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from citevault.index import allowed, blocks
from citevault.index.filters import Filter
from citevault.index.vectors import Floats, Ids, Vectors
from citevault.store import Transaction

CANDIDATES = 1000
# This many times as many are chosen by a rougher comparison first.
SHORTLISTED = 30
# The signs of the query's largest parts count up to three times.
QUANTILES = (0.25, 0.6, 0.85)
# So many vectors are compared at a time, which keeps the work in the processor's cache.
CHUNK = 16_384
Words = NDArray[np.uint64]


@dataclass(frozen=True)
class Sketch:
    """The signs of the vectors of one block of passages."""

    ids: Ids
    signs: Words
    """The signs of each vector in turn, packed into words."""
    generation: int | None = None
    """The index's generation when it was stored. None if it is not stored."""

    @classmethod
    def make(cls, tx: Transaction, model: str, block: int) -> "Sketch":
        vectors = Vectors.between(tx, model, *blocks.span(block))
        return cls(vectors.ids, _packed(vectors.rows > 0).ravel())

    @classmethod
    def load(cls, tx: Transaction, block: int) -> "Sketch":
        select = "SELECT ids, signs, generation FROM sketches WHERE block = ?"
        [(ids, signs, generation)] = tx.rows(select, block)
        return cls(np.frombuffer(ids, "<i8"), np.frombuffer(signs, np.uint64), generation)


def store(tx: Transaction, model: str, block: int) -> None:
    """Make a block's sketch, and store it."""
    sketch = Sketch.make(tx, model, block)
    ids = sketch.ids.astype("<i8").tobytes()
    blocks.store_sketch(tx, model, block, ids=ids, signs=sketch.signs.tobytes())


@dataclass(frozen=True)
class _Loaded:
    model: str
    generation: int
    sketches: dict[int, Sketch]
    ids: Ids
    columns: Words
    """A row for each word of the signs, so that each comparison runs along memory."""


class InMemory:
    """Searches the sketches, which it keeps in memory until the index changes."""

    def __init__(self) -> None:
        self._known: _Loaded | None = None

    def nearest(
        self, tx: Transaction, model: str, query: Floats, within: Filter, limit: int
    ) -> Iterable[int]:
        known = self._known = _current(tx, model, self._known)
        if not len(known.ids):
            return []
        closest = partial(_closest, known, query, allowed.hidden(tx, within))
        candidates = allowed.best(tx, within, closest, max(limit, CANDIDATES))
        cosines = Vectors.of(tx, model, list(candidates)).cosines(query)
        return sorted(cosines, key=lambda passage: -cosines[passage])[:limit]


def _current(tx: Transaction, model: str, known: _Loaded | None) -> _Loaded:
    """Load the sketches of the index as it is now, reusing those of `known` that are unchanged."""
    generation = tx.value("SELECT generation FROM index_state")
    if known and (known.model, known.generation) == (model, generation):
        return known
    stored = blocks.sketched(tx, model)
    before = known.sketches if known else {}

    def sketch(block: int) -> Sketch:
        if block not in stored:
            return Sketch.make(tx, model, block)
        same = block in before and before[block].generation == stored[block]
        return before[block] if same else Sketch.load(tx, block)

    sketches = {block: sketch(block) for block in range(blocks.count(tx))}
    ids = np.concatenate([one.ids for one in sketches.values()])
    signs = np.concatenate([one.signs for one in sketches.values()])
    columns = signs.reshape(len(ids), -1).T.copy() if len(ids) else signs
    return _Loaded(model=model, generation=generation, sketches=sketches, ids=ids, columns=columns)


def _closest(
    known: _Loaded, query: Floats, hidden: list[int], count: int, only: list[int] | None
) -> dict[int, int]:
    """The passages whose signs are most like the query's, each with its distance, nearest first."""
    if only is None:
        rows = _roughly_closest(known.columns, query, SHORTLISTED * count + len(hidden))
    else:
        wanted = np.sort(np.array(only, np.int64))
        rows = known.ids.searchsorted(wanted)
        rows = rows[known.ids.take(rows, mode="clip") == wanted]
    rows = rows[~np.isin(known.ids[rows], hidden)]
    distances = _distances(known.columns.take(rows, axis=1), query, QUANTILES)
    order = distances.argsort(kind="stable")[:count]
    return dict(zip(known.ids[rows[order]].tolist(), distances[order].tolist(), strict=True))


def _roughly_closest(columns: Words, query: Floats, count: int) -> Ids:
    """Choose at least `count` vectors by half of their signs, which is three times as quick."""
    total = columns.shape[1]
    if total <= count:
        return np.arange(total)
    distances = _distances(columns, query, [0.5])
    return np.flatnonzero(distances <= np.partition(distances, count)[count])


def _distances(columns: Words, query: Floats, quantiles: Sequence[float]) -> NDArray[np.uint16]:
    """How many signs differ. Each counts once for each quantile that its part of the query tops."""
    sizes = np.abs(query)
    in_order = np.sort(sizes)  # `np.quantile` would take longer to import than a search takes
    bounds = [in_order[int(share * (len(sizes) - 1))] for share in quantiles]
    masks = [_packed(sizes > bound) for bound in bounds]
    signs = _packed(query > 0)
    total = np.zeros(columns.shape[1], np.uint16)
    for start in range(0, len(total), CHUNK):
        chunk = slice(start, start + CHUNK)
        for word, column in enumerate(columns):
            differing = column[chunk] ^ signs[word]
            for mask in masks:
                total[chunk] += np.bitwise_count(differing & mask[word])
    return total


def _packed(bits: NDArray[np.bool_]) -> Words:
    padding = [(0, 0)] * (bits.ndim - 1) + [(0, -bits.shape[-1] % 64)]
    return np.packbits(np.pad(bits, padding), axis=-1).view(np.uint64)

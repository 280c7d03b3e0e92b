"""What `tally` does, for many places at once."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from citevault.index.postings import Zone
from citevault.index.segments import CONTEXT_START, POSITION_BITS
from citevault.index.tally import Uses

Places = NDArray[np.uint32]


class NumpyTally:
    def __init__(self, zone: Zone) -> None:
        self.zone = zone

    @cached_property
    def _lengths(self) -> NDArray[np.uint16]:
        return np.asarray(self.zone.lengths)

    @cached_property
    def _scores(self) -> NDArray[np.float64]:
        return np.zeros(len(self._lengths))

    def find(self, terms: Sequence[str], *, in_body: bool) -> Uses:
        places = np.asarray(self.zone.places[terms[0]])
        for term in terms[1:]:
            places = _in_both(places + 1, np.asarray(self.zone.places[term]))
        if in_body:
            places = places[places & CONTEXT_START == 0]
        offsets = places >> POSITION_BITS
        if self.zone.has_removed:
            offsets = offsets[self._lengths.take(offsets) > 0]
        # A passage's places are together, so its count is the length of a run.
        is_edge = np.ones(len(offsets) + 1, bool)
        np.not_equal(offsets[1:], offsets[:-1], out=is_edge[1:-1])
        [edges] = is_edge.nonzero()
        return Uses(offsets.take(edges[:-1]), edges[1:] - edges[:-1])

    def add(self, uses: Uses, *, weight: float, base: float, slope: float) -> None:
        offsets, counts = uses.offsets.astype(np.intp), uses.counts.astype(float)
        gains = weight * counts / (counts + (base + slope * self._lengths.take(offsets)))
        np.add.at(self._scores, offsets, gains)

    def drop(self, offsets: Iterable[int]) -> None:
        self._scores[np.fromiter(offsets, np.intp)] = 0

    def best(self, count: int, above: float, only: Sequence[int] | None) -> dict[int, float]:
        is_wanted = self._scores > above
        if only is not None:
            is_listed = np.zeros_like(is_wanted)
            is_listed[np.array(only, np.intp)] = True
            is_wanted &= is_listed
        [offsets] = is_wanted.nonzero()
        if len(offsets) > count:
            scores = self._scores[offsets]
            offsets = offsets[scores >= np.partition(scores, -count)[-count]]
            offsets = offsets[np.argsort(-self._scores[offsets], kind="stable")[:count]]
        return dict(zip(offsets.tolist(), self._scores[offsets].tolist(), strict=True))


def _in_both(one: Places, other: Places) -> Places:
    """Both are in order, so the places of the shorter one are looked up in the longer."""
    few, many = sorted([one, other], key=len)
    found: Places = few[many.take(many.searchsorted(few), mode="clip") == few]
    return found

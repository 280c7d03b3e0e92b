"""What `tally` does, for many places at once."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from citevault.index.postings import Zone
from citevault.index.segments import CONTEXT_START, POSITION_BITS, ZONE
from citevault.index.tally import Choice, Formula, Uses

Places = NDArray[np.uint32]
Scores = NDArray[np.float64]

# Looking a place up in a list costs as much as marking this many.
MARKS_PER_LOOKUP = 10


class NumpyTally:
    def __init__(self, zone: Zone) -> None:
        self.zone = zone

    def find(self, terms: Sequence[str], *, in_body: bool) -> Uses:
        places = np.asarray(self.zone.places[terms[0]])
        for term in terms[1:]:
            places = _in_both(places + 1, np.asarray(self.zone.places[term]))
        if in_body:
            places = places[places & CONTEXT_START == 0]
        offsets = places >> POSITION_BITS
        if self.zone.has_removed:
            offsets = offsets[np.take(self.zone.lengths, offsets) > 0]
        # A passage's places are together, so its count is the length of a run.
        is_edge = np.ones(len(offsets) + 1, bool)
        np.not_equal(offsets[1:], offsets[:-1], out=is_edge[1:-1])
        [edges] = is_edge.nonzero()
        counts = edges[1:] - edges[:-1]
        # They are kept until all zones are counted, and fresh memory is slow, so they are small.
        return Uses(offsets.take(edges[:-1]).astype(np.uint16), counts.astype(np.uint32))

    def best(self, uses: Mapping[str, Uses], formula: Formula, choice: Choice) -> dict[int, float]:
        scores = self._add_up(uses, formula, choice.only)
        scores[np.array(choice.without, np.intp)] = 0
        [offsets] = (scores > choice.above).nonzero()
        if len(offsets) > choice.size:
            own = scores[offsets]
            offsets = offsets[own >= np.partition(own, -choice.size)[-choice.size]]
            offsets = offsets[np.argsort(-scores[offsets], kind="stable")[: choice.size]]
        return dict(zip(offsets.tolist(), scores[offsets].tolist(), strict=True))

    def _add_up(
        self, uses: Mapping[str, Uses], formula: Formula, only: Sequence[int] | None
    ) -> Scores:
        lengths = np.asarray(self.zone.lengths)
        is_listed = None if only is None else _marked(np.array(only, np.intp))
        scores = np.zeros(len(lengths))
        for phrase, (offsets, counts) in uses.items():
            if is_listed is not None:
                [kept] = is_listed.take(offsets).nonzero()
                offsets, counts = offsets[kept], counts[kept]
            offsets, gains = offsets.astype(np.intp), counts.astype(float)
            # In place, since a new array for each step would cost more than the arithmetic.
            divisors = formula.slope * lengths.take(offsets)
            divisors += formula.base
            divisors += gains
            gains *= formula.weights[phrase]
            gains /= divisors
            np.add.at(scores, offsets, gains)
        return scores


def _in_both(one: Places, other: Places) -> Places:
    """Both are in order, so the places of the shorter one are looked up in the longer."""
    few, many = sorted([one, other], key=len)
    if len(many) < MARKS_PER_LOOKUP * len(few):
        # Most are ruled out by their passage alone.
        few = few.compress(_marked(many >> POSITION_BITS).take(few >> POSITION_BITS))
    found: Places = few[many.take(many.searchsorted(few), mode="clip") == few]
    return found


def _marked(offsets: NDArray[np.integer]) -> NDArray[np.bool_]:
    marks = np.zeros(ZONE, bool)
    marks[offsets.astype(np.intp, copy=False)] = True
    return marks

"""Rank the turns of a transcript with the help of the turns around them.

A turn seldom says what it is about: the question before it did, or the reply after it will.
"""

from collections.abc import Sequence

from citevault.evidence.passage import Passage
from citevault.evidence.terms import term_set
from citevault.index import passages
from citevault.store import Transaction

DEPTH = 100
# What a turn lends to the one at each distance from it. An answer follows its question.
LENT = {0: 1.0, 1: 0.4, 2: 0.2, -1: 0.2, -2: 0.2}
NAMED_SPEAKER = 2.0
LEAD_IN_CHARS = 200
# "Thanks!" has little to tell. Between these lengths, a longer turn counts for more.
SHORT, LONG, LENGTH_POWER = 50, 300, 0.4


def in_context(tx: Transaction, scores: dict[int, float], terms: Sequence[str]) -> dict[int, float]:
    """The best turn keeps the best turn's score, so turns gain nothing on other passages."""
    best = sorted(scores, key=lambda passage: -scores[passage])[:DEPTH]
    if not (matched := passages.turns(tx, best)):
        return scores
    floor = scores[best[-1]] if len(best) == DEPTH else 0
    around = passages.turns(tx, [*{turn + step for turn in matched for step in LENT}])
    gathered: dict[int, float] = {}
    for turn, (source, _) in matched.items():
        for step, share in LENT.items():
            if turn + step in around and around[turn + step][0] == source:
                gathered[turn + step] = gathered.get(turn + step, 0) + share * (
                    scores[turn] - floor
                )
    weighed = {turn: score * _weight(around[turn][1], terms) for turn, score in gathered.items()}
    scale = (max(scores[turn] for turn in matched) - floor) / (max(weighed.values()) or 1)
    return scores | {turn: floor + scale * score for turn, score in weighed.items()}


def lead_ins(tx: Transaction, ids: Sequence[int]) -> dict[int, str]:
    """For each turn among these, the end of the one before, which the reranker reads too."""
    own = passages.turns(tx, ids)
    before = passages.turns(tx, [turn - 1 for turn in own])
    return {
        turn: f"{before[turn - 1][1].prose[-LEAD_IN_CHARS:]}\n"
        for turn, (source, _) in own.items()
        if turn - 1 in before and before[turn - 1][0] == source
    }


def _weight(turn: Passage, terms: Sequence[str]) -> float:
    length: float = (min(max(len(turn.text), SHORT), LONG) / LONG) ** LENGTH_POWER
    return length * (1 if term_set(turn.headings[-1]).isdisjoint(terms) else NAMED_SPEAKER)

"""Rank the turns of a transcript with the help of the turns around them.

A turn seldom says what it is about: the question before it did, or the reply after it will.
"""

from collections.abc import Sequence

from citevault.evidence.passage import Passage
from citevault.evidence.terms import term_set
from citevault.index import passages
from citevault.store import Transaction

DEPTH = 100
# The share of a turn's score that the turn at each distance gets. An answer follows its question.
SHARES = {0: 1.0, 1: 0.4, 2: 0.2, -1: 0.2, -2: 0.2}
# The weight of a turn whose speaker the query names.
NAMED_SPEAKER = 2.0
LEAD_IN_CHARS = 200
# "Thanks!" has little to tell. Between these lengths, a longer turn counts for more.
SHORT = 50
LONG = 300
LENGTH_POWER = 0.4


def in_context(tx: Transaction, scores: dict[int, float], terms: Sequence[str]) -> dict[int, float]:
    """Spread each turn's score to its neighbours. Other passages keep their scores.

    The best turn's score stays the same, so turns as a whole gain nothing on other passages.
    """
    best = sorted(scores, key=lambda passage: -scores[passage])[:DEPTH]
    matched = passages.turns(tx, best)
    if not matched:
        return scores
    floor = scores[best[-1]] if len(best) == DEPTH else 0
    around = passages.turns(tx, [*{turn + step for turn in matched for step in SHARES}])
    gathered: dict[int, float] = {}
    for turn, (source, _) in matched.items():
        for step, share in SHARES.items():
            neighbour = turn + step
            if neighbour in around and around[neighbour][0] == source:
                gathered[neighbour] = gathered.get(neighbour, 0) + share * (scores[turn] - floor)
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

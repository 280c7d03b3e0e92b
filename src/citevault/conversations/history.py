"""Which earlier turns go with a question, within a budget."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from citevault.access import Principal
from citevault.conversations import turns
from citevault.conversations.turns import Turn
from citevault.evidence.terms import content_terms, term_set
from citevault.store import Transaction

RECENT = 7
# Of the older turns, only this many of the hottest are weighed, and this many recalled.
WEIGHED = 500
RECALLED = 20
# The share of a question's terms that an older turn needs.
RELEVANT = 0.3
# A turn starts with a heat of one, keeps this much of it each day, and gains one when recalled.
DAILY = 0.9
_RATE = -math.log(DAILY) / 86_400


@dataclass(frozen=True)
class History:
    recent: list[Turn]
    """Newest first."""
    older: list[Turn]
    """Those that bear on the question, best first."""

    def within(self, budget: int, size: Callable[[Turn], int]) -> dict[Turn, int]:
        """Choose whole turns that fit the budget, and return them with their sizes.

        Once a recent turn does not fit, no earlier one is chosen.
        """
        kept: dict[Turn, int] = {}
        for turn in (*self.recent, *self.older):
            if (needed := size(turn)) <= budget:
                kept[turn] = needed
                budget -= needed
            elif turn in self.recent:
                break
        return kept


def load(tx: Transaction, principal: Principal, conversation: int, question: str) -> History:
    """Load the latest turns, and the older ones that share words with the question."""
    recent = turns.where(tx, "source_id = ? ORDER BY number DESC LIMIT ?", conversation, RECENT)
    hottest = "source_id = ? AND number < ? ORDER BY warm_at DESC LIMIT ?"
    older = turns.where(tx, hottest, conversation, recent[-1].number if recent else 0, WEIGHED)
    recent = turns.shown(tx, principal, recent)
    older = turns.shown(tx, principal, older)
    terms = set(content_terms(question))
    now = tx.now()
    shares = {
        turn: len(terms & term_set(f"{turn.question} {turn.answer}")) / (len(terms) or 1)
        for turn in older
    }
    relevant = [turn for turn in older if shares[turn] >= RELEVANT]
    relevant.sort(key=lambda turn: -shares[turn] * (1 + heat(turn, now)))
    return History(recent, relevant[:RECALLED])


def heat(turn: Turn, now: float) -> float:
    """Give a turn's heat: how recently and how often it was used."""
    return math.exp(_RATE * (turn.warm_at - now))


def warm(tx: Transaction, recalled: Sequence[Turn]) -> None:
    """Add one to the heat of each turn that was recalled."""
    now = tx.now()
    rows = [(now + math.log(heat(turn, now) + 1) / _RATE, turn.id) for turn in recalled]
    tx.run_many("UPDATE turns SET warm_at = ? WHERE id = ?", rows)

"""Score a page by how its claims hold, how many sources it has, and its findings."""

from collections.abc import Sequence

from citevault.evidence.findings import Finding
from citevault.wiki.text.content import Content

WORTH = {"quoted": 1.0, "supported": 0.9, "unchecked": 0.5}
# By the number of sources. One alone does not establish anything.
BREADTH = (0.8, 0.8, 0.9, 1.0)
BLOCKING_COST = 0.2
WARNING_COST = 0.05
# What a page scores that has only a person's word.
UNSOURCED = 0.3
# Other warnings cost nothing.
_COSTLY = ("contradiction", "withheld", "heading")


def score(content: Content, findings: Sequence[Finding], *, at_best: bool = False) -> float:
    """Return a page's confidence, from 0 to 1. `at_best` takes unchecked claims for supported."""
    worth = WORTH | {"unchecked": WORTH["supported"]} if at_best else WORTH
    claims = [s.claim for s in content.sentences if not content.by_hand(s)]
    if not claims:
        return UNSOURCED
    sources = {cited.source for claim in claims for cited in claim.citations}
    held = sum(worth.get(claim.support, 0) for claim in claims) / len(claims)
    cost = sum(map(_cost, findings))
    return round(max(held * BREADTH[min(len(sources), 3)] - cost, 0), 2)


def _cost(finding: Finding) -> float:
    if finding.blocks:
        return BLOCKING_COST
    return WARNING_COST if finding.code in _COSTLY else 0.0

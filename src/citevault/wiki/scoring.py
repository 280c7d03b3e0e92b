"""Score a page by how its claims hold, how many sources it joins, and its findings."""

from collections import Counter
from collections.abc import Sequence

from citevault.evidence.findings import Finding
from citevault.evidence.source import Claim
from citevault.wiki.text.content import Content

WORTH = {"quoted": 1.0, "supported": 0.9, "unchecked": 0.5}
# By the number of sources that have a part in it. One alone does not establish anything.
BREADTH = (0.8, 0.8, 0.9, 1.0)
# A source has a part if so much is quoted from it. Less is a stray mention.
PART_QUOTES = 3
# In place of the breadth, if most of a page is stray mentions from this many sources or more.
SCATTERED, SCATTERED_SOURCES = 0.7, 3
BLOCKING_COST = 0.2
WARNING_COST = 0.05
# Warnings rank a page lower, and are never enough to block one whose claims all hold.
MOST_WARNING_COST = 0.1
# What a page scores that has only a person's word.
UNSOURCED = 0.3
# Other warnings cost nothing.
_COSTLY = ("contradiction", "withheld")


def score(content: Content, findings: Sequence[Finding], *, at_best: bool = False) -> float:
    """Return a page's confidence, from 0 to 1. `at_best` takes unchecked claims for supported."""
    worth = WORTH | {"unchecked": WORTH["supported"]} if at_best else WORTH
    claims = [s.claim for s in content.sentences if not content.by_hand(s)]
    if not claims:
        return UNSOURCED
    held = sum(worth.get(claim.support, 0) for claim in claims) / len(claims)
    return round(max(held * _breadth(claims) - _cost(findings), 0), 2)


def _breadth(claims: Sequence[Claim]) -> float:
    """Score how many sources a page joins. An author's own sentence joins those that it cites."""
    quotes = Counter(
        claim.citations[0].source
        for claim in claims
        if claim.support == "quoted" and claim.citations
    )
    with_part = {source for source, count in quotes.items() if count >= PART_QUOTES}
    with_part |= {
        c.source for claim in claims if claim.support != "quoted" for c in claim.citations
    }
    strays = [count for source, count in quotes.items() if source not in with_part]
    if len(strays) >= SCATTERED_SOURCES and 2 * sum(strays) > len(claims):
        return SCATTERED
    return BREADTH[min(len(with_part), 3)]


def shortcomings(content: Content, findings: Sequence[Finding]) -> list[str]:
    """Say what lowers a page's score, and what would raise it."""
    claims = [s.claim for s in content.sentences if not content.by_hand(s)]
    if not claims:
        return ["No sentence cites a source."]
    found = []
    if unchecked := sum(claim.support == "unchecked" for claim in claims):
        found.append(f"Claims that nobody has checked: {unchecked}. Overrule or remove them.")
    breadth = _breadth(claims)
    if breadth == SCATTERED:
        found.append("Most of it is stray mentions. A narrower topic may have a part of its own.")
    elif breadth < BREADTH[-1]:
        found.append("Fewer than three sources have a part in it.")
    if warnings := _costly_warnings(findings):
        found.append(f"Contradictions and sentences that were left out: {warnings}.")
    return found


def _cost(findings: Sequence[Finding]) -> float:
    of_warnings = min(WARNING_COST * _costly_warnings(findings), MOST_WARNING_COST)
    return BLOCKING_COST * sum(finding.blocks for finding in findings) + of_warnings


def _costly_warnings(findings: Sequence[Finding]) -> int:
    return sum(not finding.blocks and finding.code in _COSTLY for finding in findings)

"""Find the conflicts that a person resolved, for the answers and pages that cite a side."""

from citevault.evidence.decisions import Decided
from citevault.evidence.findings import Side
from citevault.evidence.source import Claim
from citevault.sources.visibility import Hidden
from citevault.store import Transaction


def resolved(tx: Transaction, hidden: Hidden) -> list[Decided]:
    """Those in which one side was overruled, and both still stand in the sources."""
    if not tx.value("SELECT 1 FROM conflict_decisions WHERE stands != 'both' LIMIT 1"):
        return []
    from citevault.conflicts import listing  # most vaults have no such decision

    return [
        Decided(
            code=conflict.code,
            severity=conflict.severity,
            message=conflict.message,
            id=conflict.id,
            sides=conflict.sides,
            decision=conflict.decision,
        )
        for conflict in listing.current(tx, hidden)
        if conflict.decision and conflict.state == "resolved"
    ]


def cites(claim: Claim, side: Side) -> bool:
    """Whether a claim cites a side's words. Other sentences may share their line."""
    words = " ".join(side.claim.citations[0].quote.split())
    return any(words in " ".join(cited.quote.split()) for cited in claim.citations)

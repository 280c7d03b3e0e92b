"""A finding: a problem that an audit or a check found in an item or a page."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from citevault.evidence.source import Citation, Claim, claim_from_json

Severity = Literal["blocking", "warning"]
Change = Literal["none", "neighbour", "context", "words"]
"""What an edit did to a quote, from the least to the most. The last two make it stale."""


@dataclass(frozen=True)
class Side:
    """One of two things that disagree."""

    page: str
    page_id: str | None
    """None for the draft that is being audited."""
    claim: Claim

    @property
    def origin(self) -> str:
        return self.claim.citations[0].reference if self.claim.citations else self.page


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str
    page: str | None = None
    claim: str | None = None
    old: Citation | None = None
    """The lines that the claim cites."""
    new: Citation | None = None
    """For a stale claim: the lines that seem to have replaced those."""
    id: str | None = None
    """The id of a contradiction between pages, or of the other memory."""
    sides: list[Side] = field(default_factory=list)
    change: Change | None = None
    """For a claim whose source changed: what the edit touched."""
    file: str | None = None
    """The pinned file or the page that has the claim, relative to the vault's folder."""
    line: int | None = None
    """Where the claim stands in that file now."""

    @property
    def blocks(self) -> bool:
        return self.severity == "blocking"


@dataclass(frozen=True)
class Check:
    findings: list[Finding]
    warnings: list[str]


def finding_from_json(data: dict[str, Any]) -> Finding:
    return replace(
        Finding(**data),
        old=Citation(**data["old"]) if data["old"] else None,
        new=Citation(**data["new"]) if data["new"] else None,
        sides=[
            Side(side["page"], side["page_id"], claim_from_json(side["claim"]))
            for side in data["sides"]
        ],
    )

"""What an audit or a check has against an item or a page."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from citevault.evidence.source import Citation, Claim, claim_from_json

Severity = Literal["blocking", "warning"]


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
    """Of a stale claim: the lines that seem to have replaced those."""
    id: str | None = None
    """Of a contradiction between pages, or of the other memory."""
    sides: list[Side] = field(default_factory=list)

    @property
    def blocks(self) -> bool:
        return self.severity == "blocking"


def finding_from_json(data: dict[str, Any]) -> Finding:
    cited: dict[str, Any] = {key: data[key] and Citation(**data[key]) for key in ("old", "new")}
    sides = [Side(s["page"], s["page_id"], claim_from_json(s["claim"])) for s in data["sides"]]
    return replace(Finding(**data | cited), sides=sides)

"""What an exported pack holds, for the export and its verification alike."""

from pydantic import BaseModel

from citevault.evidence.decisions import Stands
from citevault.evidence.source import Citation, JudgedBy, Support

CLAIMS = "claims.json"


class PackedClaim(BaseModel):
    text: str
    footnotes: list[str]
    support: Support
    stale: bool
    judged_by: JudgedBy | None = None
    overruled: bool = False


class PackedDecision(BaseModel):
    """How a person resolved a dispute between the first claim and the second."""

    id: str
    first: str
    second: str
    stands: Stands
    by: str
    reason: str


class PackedPage(BaseModel):
    id: str
    title: str
    path: str
    claims: list[PackedClaim]
    footnotes: dict[str, Citation]
    decisions: list[PackedDecision] = []


class Claims(BaseModel):
    pages: list[PackedPage]

"""What an exported pack holds, for the export and its verification alike."""

from pydantic import BaseModel

from citevault.evidence.source import Citation, JudgedBy, Support

CLAIMS = "claims.json"


class PackedClaim(BaseModel):
    text: str
    footnotes: list[str]
    support: Support
    stale: bool
    judged_by: JudgedBy | None = None


class PackedPage(BaseModel):
    id: str
    title: str
    path: str
    claims: list[PackedClaim]
    footnotes: dict[str, Citation]


class Claims(BaseModel):
    pages: list[PackedPage]

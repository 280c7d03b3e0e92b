"""What an exported pack holds, for the export and its verification alike."""

from typing import Literal

from pydantic import BaseModel

from citevault.evidence.source import Citation, Support

MANIFEST, CLAIMS = "manifest.json", "claims.json"


class Manifest(BaseModel):
    format: Literal[1]
    created: str
    files: dict[str, str]
    """The digest of every other file, by its path."""


class PackedClaim(BaseModel):
    text: str
    footnotes: list[str]
    support: Support
    stale: bool


class PackedPage(BaseModel):
    id: str
    title: str
    path: str
    claims: list[PackedClaim]
    footnotes: dict[str, Citation]


class Claims(BaseModel):
    pages: list[PackedPage]


def source_path(digest: str) -> str:
    return f"sources/{digest.removeprefix('sha256:')}.txt"

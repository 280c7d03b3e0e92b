"""Routes for compiling, auditing, reading and changing wiki pages."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from citevault.evidence.findings import Check
from citevault.evidence.source import ClaimKind
from citevault.server.inputs import Body, Caller, JobBody, Key, Paged, Paging, Scope
from citevault.server.routes.jobs import Accepted, accepted
from citevault.server.routes.memory import Quoted
from citevault.wiki.edit import Changed
from citevault.wiki.graph import Graph
from citevault.wiki.pages import Guard
from citevault.wiki.proposals import Proposal, ProposedClaim
from citevault.wiki.views import Diff, History, PageEntry, PageView

router = APIRouter(prefix="/api", tags=["Wiki"])
MOST_REVISIONS = 2**31
Revision = Annotated[int | None, Query(le=MOST_REVISIONS, ge=0)]


class Auditing(JobBody):
    scope: Scope = "all"


class Compiling(Auditing):
    topic: str | None = None
    limit: int | None = None
    quote: bool = False
    auto_approve: bool = False


class NewClaim(Body):
    text: str
    evidence: list[Quoted]
    section: str | None = None
    kind: ClaimKind = "observation"


class NewPage(Body):
    title: str
    claims: list[NewClaim]
    namespace: Literal["self", "world", "synthesis"] = "self"
    aliases: list[str] = []
    page_hash: str | None = None
    auto_approve: bool = False


class Renaming(Body):
    title: str


class Merging(Body):
    into: str


class Guarding(Body):
    guard: Guard


class RollingBack(Body):
    revision: int | None = Field(default=None, ge=0, le=MOST_REVISIONS)


class Resolving(Body):
    reason: str
    stands: str = Field("both", description="first, second, both, or one side's page or source.")


@dataclass(frozen=True)
class PagesPage(Paged):
    pages: list[PageEntry]
    warnings: list[str]


@router.post("/compile", status_code=202)
def compile_wiki(
    vault: Caller, response: Response, body: Compiling = Compiling(), key: Key = None
) -> Accepted:
    """Draft the pages that are missing or stale."""
    return accepted(vault.jobs.compile(**dict(body), key=key), response)


@router.get("/audit")
def list_findings(vault: Caller) -> Check:
    """The stale claims and memories, and the open contradictions. It runs no pass."""
    return vault.findings()


@router.post("/audit", status_code=202)
def audit(
    vault: Caller, response: Response, body: Auditing = Auditing(), key: Key = None
) -> Accepted:
    """Run the passes over the published pages."""
    return accepted(vault.jobs.audit(**dict(body), key=key), response)


@router.post("/contradictions/{id}/resolve")
def resolve_contradiction(vault: Caller, id: str, body: Resolving) -> Changed:
    """Say which side stands, or why both do."""
    return vault.wiki.resolve(id, body.reason, stands=body.stands)


@router.get("/graph")
def graph(vault: Caller, page: str | None = None, depth: int = 1) -> Graph:
    """The whole graph, or with `page` only what lies within `depth` links of that page."""
    return vault.wiki.graph(page=page, depth=depth)


@router.get("/pages")
def list_pages(vault: Caller, window: Paging, scope: Scope = "all") -> PagesPage:
    found = vault.wiki.pages(scope=scope)
    return PagesPage(
        next_offset=window.next_offset(found.pages),
        pages=window.page_of(found.pages),
        warnings=found.warnings,
    )


@router.post("/pages")
def propose_page(vault: Caller, body: NewPage) -> Proposal:
    """Submit a whole page for review."""
    claims = [
        ProposedClaim(
            text=claim.text,
            evidence=[cited.as_quote() for cited in claim.evidence],
            section=claim.section,
            kind=claim.kind,
        )
        for claim in body.claims
    ]
    return vault.wiki.propose(**body.model_dump(exclude={"claims"}), claims=claims)


@router.get("/pages/{id}")
def show_page(vault: Caller, id: str) -> PageView:
    """By its id or its title."""
    return vault.wiki.page(id)


@router.get("/pages/{id}/history")
def page_history(vault: Caller, id: str) -> History:
    return vault.wiki.history(id)


@router.get("/pages/{id}/diff")
def page_diff(vault: Caller, id: str, old: Revision = None, new: Revision = None) -> Diff:
    return vault.wiki.diff(id, old=old, new=new)


@router.post("/pages/{id}/rollback")
def roll_back_page(vault: Caller, id: str, body: RollingBack = RollingBack()) -> Changed:
    return vault.wiki.rollback(id, revision=body.revision)


@router.post("/pages/{id}/rename")
def rename_page(vault: Caller, id: str, body: Renaming) -> Changed:
    return vault.wiki.rename(id, body.title)


@router.post("/pages/{id}/merge")
def merge_page(vault: Caller, id: str, body: Merging) -> Changed:
    return vault.wiki.merge(id, into=body.into)


@router.post("/pages/{id}/guard")
def guard_page(vault: Caller, id: str, body: Guarding) -> Changed:
    return vault.wiki.guard(id, body.guard)


@router.post("/pages/{id}/archive")
def archive_page(vault: Caller, id: str) -> Changed:
    return vault.wiki.archive(id)

"""Routes for finding, listing and deciding the conflicts between sources."""

from dataclasses import dataclass

from fastapi import APIRouter, Response
from pydantic import Field

from citevault.conflicts.api import ConflictChanged
from citevault.conflicts.listing import SourceConflict
from citevault.server.inputs import Body, Caller, JobBody, Key, Paged, Paging
from citevault.server.routes.jobs import Accepted, accepted

router = APIRouter(prefix="/api/conflicts", tags=["Conflicts"])


class Comparing(JobBody):
    reviewer: bool = False


class Dismissing(Body):
    reason: str | None = None


class Siding(Body):
    stands: str = Field(description="first, second, or one side's source.")
    reason: str


@dataclass(frozen=True)
class ConflictsPage(Paged):
    findings: list[SourceConflict]
    closed: int
    uncompared: int
    warnings: list[str]


@router.get("")
def list_conflicts(
    vault: Caller, window: Paging, path: str | None = None, closed: bool = False
) -> ConflictsPage:
    """The conflicts that were found so far, the likeliest first. It compares nothing."""
    found = vault.conflicts.list(path=path, closed=closed)
    return ConflictsPage(
        next_offset=window.next_offset(found.findings),
        findings=window.page_of(found.findings),
        closed=found.closed,
        uncompared=found.uncompared,
        warnings=found.warnings,
    )


@router.post("", status_code=202)
def find_conflicts(
    vault: Caller, response: Response, body: Comparing = Comparing(), key: Key = None
) -> Accepted:
    """Compare the passages that are new."""
    return accepted(vault.jobs.conflicts(**dict(body), key=key), response)


@router.post("/{id}/dismiss")
def dismiss_conflict(vault: Caller, id: str, body: Dismissing = Dismissing()) -> ConflictChanged:
    """Say that it is no conflict."""
    return vault.conflicts.dismiss(id, body.reason)


@router.post("/{id}/resolve")
def resolve_conflict(vault: Caller, id: str, body: Siding) -> ConflictChanged:
    """Record which side stands."""
    return vault.conflicts.resolve(id, body.reason, stands=body.stands)


@router.post("/{id}/reopen")
def reopen_conflict(vault: Caller, id: str) -> ConflictChanged:
    """Take back a decision."""
    return vault.conflicts.reopen(id)

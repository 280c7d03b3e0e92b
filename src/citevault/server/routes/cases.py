"""Routes for investigations."""

from dataclasses import dataclass

from fastapi import APIRouter, Response

from citevault.cases import feedback
from citevault.cases.bundle import Export
from citevault.cases.canonical import validate_bytes
from citevault.cases.inputs import Assessment, CaseRequest, Decision, Successor
from citevault.cases.views import AssessmentEntry, Case, CaseEntry, CaseLineage, DecisionEntry
from citevault.server.inputs import Body, Caller, Paged, Paging, RawBytes
from citevault.wiki.proposals import Proposal

router = APIRouter(prefix="/api/investigations", tags=["Investigations"])


class Release(Body):
    reason: str


class Page(Body):
    title: str | None = None


@dataclass(frozen=True)
class CasesPage(Paged):
    cases: list[CaseEntry]


def _with_location(case: Case, response: Response) -> Case:
    response.headers["Location"] = f"{router.prefix}/{case.case}"
    return case


@router.post("", status_code=202)
def investigate(vault: Caller, response: Response, body: CaseRequest) -> Case:
    """Open a case, which then runs as a job. Give an id, so that a repeat is the same case."""
    return _with_location(vault.cases.investigate(body, background=True), response)


@router.get("")
def list_cases(vault: Caller, window: Paging) -> CasesPage:
    """The caller's own, newest first. An operator sees everyone's."""
    found = vault.cases.list(limit=window.limit + 1, offset=window.offset).cases
    next_offset = window.offset + window.limit if len(found) > window.limit else None
    return CasesPage(next_offset=next_offset, cases=found[: window.limit])


@router.get("/{id}")
def show_case(vault: Caller, id: str) -> Case:
    return vault.cases.show(id)


@router.post("/{id}/cancel")
def cancel_case(vault: Caller, id: str) -> Case:
    """Stop a case. No later reply from a model is used."""
    return vault.cases.cancel(id)


@router.post("/{id}/continue", status_code=202)
def continue_case(vault: Caller, response: Response, id: str) -> Case:
    """Send a retained candidate to a verifier that was never called."""
    return _with_location(vault.cases.resume(id, background=True), response)


@router.post("/{id}/release")
def release_case(vault: Caller, id: str, body: Release) -> Case:
    """Free the slot that a stopped case still holds."""
    return vault.cases.release(id, body.reason)


@router.post("/{id}/assess")
def assess_case(vault: Caller, id: str, body: Assessment, raw: RawBytes) -> AssessmentEntry:
    validate_bytes(raw, "The body", feedback.BODY_BYTES)
    return vault.cases.assess(id, body)


@router.post("/{id}/decide")
def decide_case(vault: Caller, id: str, body: Decision, raw: RawBytes) -> DecisionEntry:
    validate_bytes(raw, "The body", feedback.BODY_BYTES)
    return vault.cases.decide(id, body)


@router.post("/{id}/successor", status_code=202)
def admit_successor(
    vault: Caller, response: Response, id: str, body: Successor, raw: RawBytes
) -> Case:
    """Open the case's one successor, and return it."""
    return _with_location(
        vault.cases.successor(id, body, background=True, _raw_bytes=raw), response
    )


@router.get("/{id}/lineage")
def show_lineage(vault: Caller, id: str) -> CaseLineage:
    return vault.cases.lineage(id)


@router.get("/{id}/export")
def export_case(vault: Caller, id: str) -> Export:
    """A Markdown report, and the files of a bundle that `pack verify` checks."""
    return vault.cases.export(id)


@router.post("/{id}/propose")
def propose_case(vault: Caller, id: str, body: Page = Page()) -> Proposal:
    """Offer an accepted answer to the wiki's review."""
    return vault.cases.propose(id, title=body.title)

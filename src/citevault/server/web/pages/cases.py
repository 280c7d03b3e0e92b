"""The pages for opening, following and assessing investigations."""

import io
import zipfile
from dataclasses import asdict

from markupsafe import Markup
from starlette.responses import JSONResponse, Response

from citevault.cases import open_case, places, profiles, role_models, status
from citevault.cases.inputs import (
    Assessment,
    Decision,
    Successor,
    parse_as,
)
from citevault.cases.listing import list_cases
from citevault.cases.request import CaseSource
from citevault.cases.views import Case
from citevault.errors import Conflict, InvalidSettings, ModelUnavailable, Purged
from citevault.evidence.lines import with_lf
from citevault.evidence.source import Citation
from citevault.server.web import case_forms, rendering
from citevault.server.web.routing import ROWS, Pages, Redirect, View, Visit

pages = Pages()


@pages.get("/cases")
def listing(visit: Visit, case: str = "") -> View:
    found = list_cases(visit.context, case, visit.offset, ROWS + 1)
    shown = found.opened
    fields = {
        "listed": found.cases[:ROWS],
        "total": visit.offset + len(found.cases),
        "case": shown,
        "has_models": _has_models(visit),
        "may_propose": {"propose", "read"} <= visit.context.principal.scopes,
        "no_page": found.why_not_a_page,
        "no_successor": _why_no_successor(visit, shown) if shown else None,
        "reference": places.reference,
        "cited_lines": _cited_lines,
    }
    return View("cases", fields)


@pages.get("/cases/new")
def intake(visit: Visit, case: str = "") -> View:
    """Show the form for a new case, or for the successor of `case`.

    With `like` in the address, a new case starts from that one's request.
    """
    visit.context.principal.require("investigate")
    operator = visit.context.principal.operator
    limits = {
        name: asdict(profile)
        for name, profile in profiles.LIMITS.items()
        if operator or not profile.guarded
    }
    parent = visit.vault.cases.show(case) if case else None
    if parent and (obstacle := _why_no_successor(visit, parent)):
        return View("cases", listing(visit, case).values | {"error": obstacle}, status=409)
    fields = {
        "parent": parent,
        "like": parent or _like(visit),
        "limits": limits,
        "has_models": _has_models(visit),
        "no_slot": _why_no_slot(visit),
    }
    return View("intake", fields)


@pages.get("/cases/room")
def room(visit: Visit) -> Response:
    """Tell the form's counter what the models can take. Their servers may be slow to say."""
    try:
        size = open_case.room(visit.context, visit.query("profile", "standard"))
    except (InvalidSettings, ModelUnavailable):  # the form's refusal will give the cause
        size = None
    return JSONResponse({"bytes": size}, headers=rendering.HEADERS)


pages.get("/cases/{case}")(listing)
pages.get("/cases/{case}/successor")(intake)


@pages.post("/cases/new", intake)
def submit(visit: Visit) -> Redirect:
    like = _like(visit)
    request = case_forms.read_request(visit, like.request.sources if like and like.request else [])
    opened = visit.vault.cases.investigate(request, background=True)
    return Redirect(f"/cases/{opened.case}")


@pages.post("/cases/{case}/successor", intake)
def submit_successor(visit: Visit, case: str) -> Redirect:
    cases = visit.vault.cases
    parent = cases.show(case)
    form = Successor(
        digests=parent.digests,
        assessment=visit.typed("assessment"),
        assessment_digest=visit.typed("assessment_digest"),
        decision=visit.typed("decision"),
        decision_digest=visit.typed("decision_digest"),
        hypothesis=visit.typed("hypothesis"),
        request=case_forms.read_request(visit, parent.request.sources if parent.request else []),
    )
    try:
        opened = cases.successor(case, form, background=True)
    except Conflict:
        _require_latest_assessment(visit, parent)
        raise
    return Redirect(f"/cases/{opened.case}")


@pages.post("/cases/{case}/cancel", listing)
def cancel(visit: Visit, case: str) -> Redirect:
    if earlier := visit.vault.cases.show(case).cancelled:
        raise Conflict(f"{earlier.by} had already cancelled it.")
    cancelled = visit.vault.cases.cancel(case)
    return Redirect(f"/cases/{cancelled.case}")


@pages.post("/cases/{case}/continue", listing)
def resume(visit: Visit, case: str) -> Redirect:
    resumed = visit.vault.cases.resume(case, background=True)
    return Redirect(f"/cases/{resumed.case}")


@pages.post("/cases/{case}/release", listing)
def release(visit: Visit, case: str) -> Redirect:
    released = visit.vault.cases.release(case, visit.typed("reason"))
    return Redirect(f"/cases/{released.case}", "The slot is free.")


@pages.post("/cases/{case}/assess", listing)
def assess(visit: Visit, case: str) -> Redirect:
    shown = visit.vault.cases.show(case)
    if not shown.request:
        raise Purged("The case was purged.")
    fields = {
        "id": visit.typed("id"),
        "digests": shown.digests,
        "disposition": visit.typed("disposition"),
        "report": visit.typed("report"),
        "reviewer": visit.typed("reviewer"),
        "revision": visit.typed("revision"),
        "exposures": visit.lines("exposures"),
        "limitations": visit.lines("limitations"),
        "annotations": case_forms.read_annotations(visit, shown.request),
    }
    visit.vault.cases.assess(case, parse_as(Assessment, fields, "The assessment"))
    return Redirect(f"/cases/{shown.case}", "The assessment is recorded.")


@pages.post("/cases/{case}/decide", listing)
def decide(visit: Visit, case: str) -> Redirect:
    names = ("assessment", "assessment_digest", "action", "reason", "observation", "id")
    fields = {name: visit.typed(name) or None for name in names}
    cases = visit.vault.cases
    decision = parse_as(Decision, fields, "The decision")
    try:
        cases.decide(case, decision)
    except Conflict:
        _require_latest_assessment(visit, cases.show(case))
        raise
    return Redirect(f"/cases/{cases.lineage(case).case}", "The decision is recorded.")


@pages.post("/cases/{case}/propose", listing)
def propose(visit: Visit, case: str) -> Redirect:
    proposal = visit.vault.cases.propose(case, title=visit.typed("title").strip() or None)
    return Redirect(f"/review/{proposal.id}", " ".join(["Proposed.", *proposal.warnings]))


@pages.get("/cases/{case}/report.md")
def report(visit: Visit, case: str) -> Response:
    return _download(visit.vault.cases.export(case).report.encode(), "report.md", "text/markdown")


@pages.get("/cases/{case}/bundle.zip")
def bundle(visit: Visit, case: str) -> Response:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in visit.vault.cases.export(case).files.items():
            archive.writestr(f"bundle/{path}", text)
    return _download(packed.getvalue(), "bundle.zip", "application/zip")


def _has_models(visit: Visit) -> bool:
    return all(map(visit.context.settings.model, role_models.ROLES.values()))


def _like(visit: Visit) -> Case | None:
    return visit.vault.cases.show(visit.query("like")) if visit.query("like") else None


def _why_no_slot(visit: Visit) -> Conflict | None:
    with visit.context.db.read() as tx:
        try:
            status.require_slot(tx, visit.context, alone=False)
        except Conflict as refusal:
            return refusal
    return None


def _why_no_successor(visit: Visit, case: Case) -> Conflict | None:
    principal = visit.context.principal
    if not (principal.operator and principal.person):
        return Conflict("Only an operator may authorise a successor.", "Ask the vault's owner.")
    if case.lineage and case.lineage.child == case.case:
        return Conflict("This case is a successor, so it can have none.", "Open a new case.")
    if case.lineage:
        message = f"{case.lineage.by} has authorised its one successor."
        return Conflict(message, f"The case {case.lineage.child} is that successor.")
    if not case.request:
        return Conflict("Its text is gone, so it can have no successor.", "Open a new case.")
    if case.review not in ("hold", "rejected"):
        return Conflict("A successor needs a current decision.", "Assess the case, and decide.")
    return None


def _require_latest_assessment(visit: Visit, case: Case) -> None:
    """Say who got there first, if the form was about an assessment that is no longer the latest."""
    if case.assessments and case.assessments[-1].id != visit.typed("assessment"):
        message = f"{case.assessments[-1].submitter} has added a newer assessment meanwhile."
        raise Conflict(message, "Read it, and decide on that one.")


def _cited_lines(source: CaseSource, cited: Citation) -> list[tuple[str, Markup]]:
    """Return a citation's lines with their labels, and the quoted words marked."""
    labelled = source.labelled(cited.start_line, cited.end_line)
    text = "".join(with_lf(line) for _, line in labelled)
    quote = with_lf(cited.quote)
    start = text.find(quote)
    end = start + len(quote) if start >= 0 else start
    lines = []
    for label, raw in labelled:
        line = with_lf(raw).rstrip("\n")
        first, last = max(start, 0), max(end, 0)
        marked = Markup("<mark>{}</mark>").format(line[first:last]) if line[first:last] else ""
        lines.append((label, Markup().join([line[:first], marked, line[last:]])))
        start -= len(with_lf(raw))
        end -= len(with_lf(raw))
    return lines


def _download(data: bytes, name: str, media_type: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(data, headers=headers, media_type=media_type)

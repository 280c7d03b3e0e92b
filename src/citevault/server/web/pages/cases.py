"""The pages for opening, following and assessing investigations."""

import io
import zipfile
from dataclasses import asdict
from itertools import zip_longest

from starlette.responses import Response

from citevault.cases import places, profiles, role_models
from citevault.cases.inputs import (
    Annotation,
    Assessment,
    CaseRequest,
    Decision,
    Successor,
    parse_as,
)
from citevault.cases.request import FrozenRequest, numbered_criteria
from citevault.errors import InvalidInput, Purged
from citevault.evidence.source import Citation
from citevault.server.web.routing import ROWS, Pages, Redirect, View, Visit
from citevault.sources.formats.decoding import literal

pages = Pages()


@pages.get("/cases")
def listing(visit: Visit, case: str = "") -> View:
    cases = visit.vault.cases
    listed = cases.list(limit=ROWS + 1, offset=visit.offset).cases
    if listed and not case:
        case = listed[0].case
    shown = cases.show(case) if case else None
    fields = {
        "listed": listed[:ROWS],
        "total": visit.offset + len(listed),
        "case": shown,
        "reference": places.reference,
    }
    return View("cases", fields)


@pages.get("/cases/new")
def intake(visit: Visit, case: str = "") -> View:
    """Show the form for a new case, or for the successor of `case`."""
    visit.context.principal.require("investigate")
    operator = visit.context.principal.operator
    limits = {
        name: asdict(profile)
        for name, profile in profiles.LIMITS.items()
        if operator or not profile.guarded
    }
    has_models = all(map(visit.context.settings.model, role_models.ROLES.values()))
    parent = visit.vault.cases.show(case) if case else None
    return View("intake", {"parent": parent, "limits": limits, "has_models": has_models})


pages.get("/cases/{case}")(listing)
pages.get("/cases/{case}/successor")(intake)


@pages.post("/cases/new", intake)
def submit(visit: Visit) -> Redirect:
    opened = visit.vault.cases.investigate(_request(visit), background=True)
    return Redirect(f"/cases/{opened.case}")


@pages.post("/cases/{case}/successor", intake)
def submit_successor(visit: Visit, case: str) -> Redirect:
    cases = visit.vault.cases
    form = Successor(
        digests=cases.show(case).digests,
        assessment=visit.typed("assessment"),
        assessment_digest=visit.typed("assessment_digest"),
        decision=visit.typed("decision"),
        decision_digest=visit.typed("decision_digest"),
        hypothesis=visit.typed("hypothesis"),
        request=_request(visit),
    )
    opened = cases.successor(case, form, background=True)
    return Redirect(f"/cases/{opened.case}")


@pages.post("/cases/{case}/cancel", listing)
def cancel(visit: Visit, case: str) -> Redirect:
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
        "annotations": _annotations(visit, shown.request),
    }
    visit.vault.cases.assess(case, parse_as(Assessment, fields, "The assessment"))
    return Redirect(f"/cases/{shown.case}", "The assessment is recorded.")


@pages.post("/cases/{case}/decide", listing)
def decide(visit: Visit, case: str) -> Redirect:
    names = ("assessment", "assessment_digest", "action", "reason", "observation", "id")
    fields = {name: visit.typed(name) or None for name in names}
    cases = visit.vault.cases
    cases.decide(case, parse_as(Decision, fields, "The decision"))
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


def _download(data: bytes, name: str, media_type: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(data, headers=headers, media_type=media_type)


def _request(visit: Visit) -> CaseRequest:
    pasted = zip_longest(visit.all("name"), visit.all("text"), fillvalue="")
    sources = [{"name": name, "text": literal(name, data)} for name, data in visit.files]
    sources += [{"name": name.strip(), "text": text} for name, text in pasted if name or text]
    if not all(source["name"] for source in sources):
        raise InvalidInput("A pasted source has no name.", "Give it one, such as fix.diff.")
    optional = {
        name: visit.typed(name).strip() or None
        for name in ("acceptance", "base", "patch", "profile", "id")
    }
    given = {
        "question": visit.typed("question").strip(),
        "sources": sources,
        "criteria": numbered_criteria(visit.lines("criteria")),
        "non_goals": visit.lines("non_goals"),
        "omissions": visit.lines("omissions"),
        "public": bool(visit.typed("public")),
    }
    return parse_as(CaseRequest, given | optional, "The request")


def _annotations(visit: Visit, request: FrozenRequest) -> list[Annotation]:
    """Read the form's note on each criterion. Its fields end in the criterion's index."""
    annotations = []
    for index, criterion in enumerate(request.criteria):
        disposition = visit.typed(f"disposition{index}").strip()
        text = visit.typed(f"text{index}").strip()
        lines = visit.typed(f"lines{index}").strip()
        if not (disposition or text or lines):
            continue
        if not disposition:
            raise InvalidInput(f"The note on {criterion.id} has no disposition.")
        fields = {
            "criterion": criterion.id,
            "disposition": disposition,
            "text": text,
            "citations": [_cite(request, visit.typed(f"source{index}"), lines)] if lines else [],
        }
        annotations.append(parse_as(Annotation, fields, "An annotation"))
    return annotations


def _cite(request: FrozenRequest, name: str, lines: str) -> Citation:
    """Cite whole lines of one of the case's sources."""
    source = request.source(name)
    first, last = places.typed_range(source, lines)
    return Citation(
        source=source.name,
        digest=source.digest,
        start_line=first,
        end_line=last,
        quote=source.between(first, last),
    )

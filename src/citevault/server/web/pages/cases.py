import io
import zipfile
from dataclasses import asdict
from itertools import zip_longest

from starlette.responses import Response

from citevault.cases import profiles, role_models
from citevault.cases.inputs import Annotation, Assessment, CaseRequest, Decision, Successor, shaped
from citevault.cases.request import FrozenRequest, criteria_of
from citevault.errors import InvalidInput, Purged
from citevault.evidence.lines import parse_range
from citevault.evidence.source import Citation
from citevault.server.web.routing import ROWS, Go, Pages, View, Visit
from citevault.sources.formats.decoding import literal

pages = Pages()


@pages.get("/cases")
def listing(visit: Visit, case: str = "") -> View:
    cases = visit.vault.cases
    listed = cases.list(limit=ROWS + 1, offset=visit.offset).cases
    shown = cases.show(case or listed[0].case) if case or listed else None
    return View(
        "cases", {"listed": listed[:ROWS], "total": visit.offset + len(listed), "case": shown}
    )


@pages.get("/cases/new")
def intake(visit: Visit, case: str = "") -> View:
    cases, operator = visit.vault.cases, visit.context.principal.operator
    limits = {
        name: asdict(one) for name, one in profiles.LIMITS.items() if operator or not one.guarded
    }
    has_models = all(map(visit.context.settings.model, role_models.ROLES.values()))
    return View(
        "intake", {"parent": case and cases.show(case), "limits": limits, "has_models": has_models}
    )


pages.get("/cases/{case}")(listing)
pages.get("/cases/{case}/successor")(intake)


@pages.post("/cases/new", intake)
def submit(visit: Visit) -> Go:
    return Go(f"/cases/{visit.vault.cases.investigate(_request(visit), background=True).case}")


@pages.post("/cases/{case}/successor", intake)
def succeed(visit: Visit, case: str) -> Go:
    cases = visit.vault.cases
    named = map(
        visit.typed,
        ("assessment", "assessment_digest", "decision", "decision_digest", "hypothesis"),
    )
    assessment, assessment_digest, decision, decision_digest, hypothesis = named
    form = Successor(
        *(cases.show(case).digests, assessment, assessment_digest, decision, decision_digest),
        *(hypothesis, _request(visit)),
    )
    return Go(f"/cases/{cases.successor(case, form, background=True).case}")


@pages.post("/cases/{case}/cancel", listing)
def cancel(visit: Visit, case: str) -> Go:
    return Go(f"/cases/{visit.vault.cases.cancel(case).case}")


@pages.post("/cases/{case}/continue", listing)
def resume(visit: Visit, case: str) -> Go:
    return Go(f"/cases/{visit.vault.cases.resume(case, background=True).case}")


@pages.post("/cases/{case}/release", listing)
def release(visit: Visit, case: str) -> Go:
    return Go(
        f"/cases/{visit.vault.cases.release(case, visit.typed('reason')).case}", "The slot is free."
    )


@pages.post("/cases/{case}/assess", listing)
def assess(visit: Visit, case: str) -> Go:
    shown = visit.vault.cases.show(case)
    if not shown.request:
        raise Purged("The case was purged.")
    fields = {
        name: visit.typed(name) for name in ("disposition", "report", "reviewer", "revision", "id")
    }
    lists = {name: visit.lines(name) for name in ("exposures", "limitations")}
    given = {"digests": shown.digests, "annotations": _annotations(visit, shown.request)}
    visit.vault.cases.assess(
        case, shaped(Assessment, {**fields, **lists, **given}, "The assessment")
    )
    return Go(f"/cases/{shown.case}", "The assessment is recorded.")


@pages.post("/cases/{case}/decide", listing)
def decide(visit: Visit, case: str) -> Go:
    names = ("assessment", "assessment_digest", "action", "reason", "observation", "id")
    cases, fields = visit.vault.cases, {name: visit.typed(name) or None for name in names}
    cases.decide(case, shaped(Decision, fields, "The decision"))
    return Go(f"/cases/{cases.lineage(case).case}", "The decision is recorded.")


@pages.post("/cases/{case}/propose", listing)
def propose(visit: Visit, case: str) -> Go:
    proposal = visit.vault.cases.propose(case, title=visit.typed("title").strip() or None)
    return Go(f"/review/{proposal.id}", " ".join(["Proposed.", *proposal.warnings]))


@pages.get("/cases/{case}/report.md")
def report(visit: Visit, case: str) -> Response:
    return _download(visit.vault.cases.export(case).report.encode(), "report.md", "text/markdown")


@pages.get("/cases/{case}/bundle.zip")
def bundle(visit: Visit, case: str) -> Response:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in visit.vault.cases.export(case).files.items():
            archive.writestr(f"bundle/{path}", text)
    return _download(packed.getvalue(), "bundle.zip", "application/zip")


def _download(data: bytes, name: str, kind: str) -> Response:
    return Response(data, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, kind)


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
        "criteria": criteria_of(visit.lines("criteria")),
        "non_goals": visit.lines("non_goals"),
        "omissions": visit.lines("omissions"),
        "public": bool(visit.typed("public")),
    }
    return shaped(CaseRequest, given | optional, "The request")


def _annotations(visit: Visit, request: FrozenRequest) -> list[Annotation]:
    """The form gives a source and its lines, and the quote is those lines."""
    found = []
    for at, criterion in enumerate(request.criteria):
        disposition, text, lines = (
            visit.typed(f"{name}{at}").strip() for name in ("disposition", "text", "lines")
        )
        if not (disposition or text or lines):
            continue
        if not disposition:
            raise InvalidInput(f"The note on {criterion.id} has no disposition.")
        cited = []
        if lines:
            source, (first, last) = request.source(visit.typed(f"source{at}")), parse_range(lines)
            last = last or max(source.numbered, default=0)
            cited = [Citation(source.name, source.digest, first, last, source.between(first, last))]
        note = {
            "criterion": criterion.id,
            "disposition": disposition,
            "text": text,
            "citations": cited,
        }
        found.append(shaped(Annotation, note, "An annotation"))
    return found

"""Read the forms of a case: its request, and the notes of an assessment."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from citevault.cases import places
from citevault.cases.inputs import (
    Annotation,
    CaseRequest,
    parse_as,
)
from citevault.cases.request import CaseSource, FrozenRequest, numbered_criteria
from citevault.errors import InvalidInput
from citevault.evidence.source import Citation
from citevault.server.web.routing import Visit
from citevault.sources.formats.decoding import literal


def read_request(visit: Visit, inherited: Sequence[CaseSource]) -> CaseRequest:
    """Read the intake form. `inherited` are an earlier case's sources, of which it keeps some."""
    pasted = zip_longest(visit.all("name"), visit.all("text"), fillvalue="")
    sources: list[dict[str, Any]] = [
        {"name": name, "text": literal(name, data)} for name, data in visit.files
    ]
    sources += [{"name": name.strip(), "text": text} for name, text in pasted if name or text]
    if not all(source["name"] for source in sources):
        raise InvalidInput("A pasted source has no name.", "Give it one, such as fix.diff.")
    new_names = {source["name"] for source in sources}
    kept = [
        {"name": source.name, "text": source.text, "first_line": source.first_line}
        for index, source in enumerate(inherited)
        if visit.typed(f"keep{index}") and source.name not in new_names
    ]
    optional = {
        name: visit.typed(name).strip() or None
        for name in ("acceptance", "base", "patch", "profile", "id")
    }
    given = {
        "question": visit.typed("question").strip(),
        "sources": kept + sources,
        "criteria": numbered_criteria(visit.lines("criteria")),
        "non_goals": visit.lines("non_goals"),
        "omissions": visit.lines("omissions"),
        "public": bool(visit.typed("public")),
    }
    return parse_as(CaseRequest, given | optional, "The request")


def read_annotations(visit: Visit, request: FrozenRequest) -> list[Annotation]:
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

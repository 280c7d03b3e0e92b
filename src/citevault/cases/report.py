"""A case in words, for the terminal and as Markdown for a pull request."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from citevault.cases.views import AssessmentEntry, Case, Point
from citevault.evidence.escaping import escape
from citevault.evidence.lines import with_lf
from citevault.evidence.source import TOMBSTONE, Citation

_MEANING = {
    "accepted": "The verifier accepts the candidate's answer.",
    "rejected": "The verifier rejects the candidate's answer.",
    "partial": "The verifier accepts only a part of the candidate's answer.",
    "incomplete": "The verifier could not tell from these sources.",
}
_SHARED = " Both roles had the same model, which may repeat its own mistake."


@dataclass(frozen=True)
class Item:
    text: str
    citations: list[Citation] = field(default_factory=list)
    verbatim: str | None = None


Section = tuple[str, list[Item]]


def sections(case: Case) -> list[Section]:
    return [(heading, items) for heading, items in _sections(case) if items]


def headline(case: Case) -> str:
    outcome = case.outcome if case.disposition else f"{case.status}, no verdict"
    review = {
        "review_required": "an assessment awaits a decision",
        "hold": "put on hold by a person",
        "rejected": "rejected by a person",
    }
    return f"Case {case.case}: {outcome}; {review.get(case.review, 'not assessed')}."


def markdown(case: Case) -> str:
    lines = [f"## {escape(case.question or TOMBSTONE)}", "", f"**{headline(case)}**"]
    warnings = [("Warnings", [*map(Item, case.warnings)])] if case.warnings else []
    for heading, items in [*sections(case), *warnings]:
        lines += ["", f"### {heading}", ""]
        for item in items:
            lines.append(f"- {escape(item.text)}")
            for citation in item.citations:
                lines += ["", f"  {escape(citation.reference)}", *_fenced(citation.quote)]
            lines += _fenced(item.verbatim) if item.verbatim else []
    return "\n".join([*lines, ""])


def _fenced(text: str) -> list[str]:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return [f"  {line}" for line in (fence, *with_lf(text).strip("\n").split("\n"), fence)]


def _sections(case: Case) -> Iterator[Section]:
    yield "No verdict", [*_stopped(case)]
    if candidate := case.candidate:
        lead = "" if candidate.conclusion == "other" else f"Concludes {candidate.conclusion}. "
        points = [*_points("", candidate.claims), *_points("Unknown: ", candidate.unknowns)]
        yield "Candidate, by a model", [Item(lead + candidate.answer), *points]
    if verdict := case.verdict:
        opening = f"{_MEANING[verdict.disposition]} It is a model's opinion; nothing was run."
        against = _points("Contradiction: ", verdict.contradictions)
        rest = [*_points("", verdict.findings), *_points("Unknown: ", verdict.unknowns)]
        yield "Verdict, by a model", [Item(opening + _SHARED * case.shared_model), *against, *rest]
    yield "The checker's advice", [*_advice(case)]
    for assessment in reversed(case.assessments):
        yield (
            f"Assessment {assessment.sequence}{_age(assessment.current)}",
            [*_assessed(assessment)],
        )
    for decision in reversed(case.decisions):
        said = f"{decision.action.title()}, by {decision.submitter} at {decision.time}:"
        said += f" {decision.reason or TOMBSTONE}"
        seen = [Item(f"Observed: {decision.observation}")] if decision.observation else []
        yield f"Decision {decision.sequence}{_age(decision.current)}", [Item(said), *seen]
    if lineage := case.lineage:
        link = f"{lineage.child} succeeds {lineage.parent}, authorised by {lineage.by}."
        yield (
            f"Lineage{_age(lineage.current)}",
            [Item(link), Item(f"Hypothesis: {lineage.hypothesis or TOMBSTONE}")],
        )
    yield "Request", [*map(Item, _asked(case))]
    yield "Record", [*map(Item, _record(case))]


def _age(current: bool) -> str:
    return "" if current else " (historical)"


def _points(label: str, points: list[Point]) -> list[Item]:
    return [Item(f"{label}{point.text} ({point.criterion})", point.citations) for point in points]


def _stopped(case: Case) -> Iterator[Item]:
    if reason := case.noncompletion:
        where = f", at the {reason.role}" if reason.role else ""
        yield Item(f"{reason.code}{where}: {reason.message} {reason.hint}".strip())
    if case.can_continue:
        yield Item(f"`citevault cases continue {case.case}` sends its candidate to the verifier.")
    if case.released:
        yield Item(f"{case.released.by} released its slot: {case.released.reason}")


def _advice(case: Case) -> Iterator[Item]:
    """One line for each opinion that is given, with the lines that it is of."""
    groups: dict[str, dict[str, None]] = {}
    for opinion in case.advice:
        part, kind, at = opinion.of.split(".")
        cited = getattr(getattr(case, part), kind)[int(at)].citations[opinion.citation]
        said = opinion.support + (f" ({opinion.reason})" if opinion.support == "unchecked" else "")
        groups.setdefault(said, {})[f"{part}'s {cited.reference}"] = None
    for said, references in groups.items():
        yield Item(f"{said}: {', '.join(references)}")
    if groups:
        yield Item(
            "Every quote is in its lines. The checker is made for prose, and misjudges code."
        )


def _assessed(assessment: AssessmentEntry) -> Iterator[Item]:
    named = f", who names {assessment.reviewer} ({assessment.revision}) as its reviewer"
    yield Item(
        f"{assessment.disposition}, submitted by {assessment.submitter} at {assessment.time}"
        f"{named if assessment.reviewer else ''}. Id: {assessment.id}.",
        verbatim=assessment.report,
    )
    notes = {note.criterion: note for note in assessment.annotations}
    for criterion, disposition in assessment.criteria.items():
        note = notes.get(criterion)
        said = f"{criterion}: {disposition}. {note.text if note else ''}".strip()
        yield Item(said, [*note.citations] if note else [])
    yield from (Item(f"Had seen: {text}") for text in assessment.exposures)
    yield from (Item(f"Limitation: {text}") for text in assessment.limitations)


def _asked(case: Case) -> Iterator[str]:
    if not (request := case.request):
        return
    yield from (
        f"Criterion {c.id}: {c.text}" for c in request.criteria if c.text != request.question
    )
    yield from (f"Not a goal: {text}" for text in request.non_goals)
    yield from (f"Omitted: {text}" for text in request.omissions)
    declared = {
        "Acceptance": request.acceptance,
        "Declared base": request.base,
        "Declared patch": request.patch,
    }
    yield from (f"{what}: {text}" for what, text in declared.items() if text)
    for source in request.sources:
        part = f", from line {source.first_line}" if source.first_line else ""
        yield f"Source {source.name}{part}: {source.length:,} bytes, {source.digest[:19]}"


def _record(case: Case) -> Iterator[str]:
    yield f"Opened by {case.principal} at {case.created}, under the {case.profile} profile."
    calls = {call.role: call for call in case.calls}
    for role, bound in case.bindings.items():
        model = f"{role.title()}: {bound.model}" + (
            f" ({bound.digest[:19]})" if bound.digest else ""
        )
        if not (call := calls.get(role)):
            yield f"{model}, not called."
            continue
        used = f", {call.input_tokens:,} tokens in" if call.input_tokens else ""
        counted = "" if call.counted_tokens else ", not counted beforehand"
        adopted = "" if call.adopted else ", not adopted"
        yield f"{model}, call {call.call} {call.state}{used}{counted}{adopted}."
    yield f"Request {case.digests.request}"

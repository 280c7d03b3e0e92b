"""Describe a case in words, for the terminal and as Markdown for a pull request."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from citevault.cases import places
from citevault.cases.request import FrozenRequest
from citevault.cases.views import (
    AssessmentEntry,
    Candidate,
    Case,
    DecisionEntry,
    Lineage,
    Point,
    Verdict,
)
from citevault.evidence.escaping import escape
from citevault.evidence.lines import with_lf
from citevault.evidence.source import TOMBSTONE, Citation

_MEANING = {
    "accepted": "The verifier accepts the candidate's answer.",
    "rejected": "The verifier rejects the candidate's answer.",
    "partial": "The verifier accepts only a part of the candidate's answer.",
    "incomplete": "The verifier could not tell from these sources.",
}


@dataclass(frozen=True)
class Item:
    text: str
    citations: list[Citation] = field(default_factory=list)
    verbatim: str | None = None


Section = tuple[str, list[Item]]


def sections(case: Case) -> list[Section]:
    """Return the report's headings with their items. Empty sections are left out."""
    return [(heading, items) for heading, items in _sections(case) if items]


def headline(case: Case) -> str:
    """Sum up a case's outcome and review in one line."""
    outcome = case.outcome if case.disposition else f"{case.status}, no verdict"
    review = {
        "review_required": "an assessment awaits a decision",
        "hold": "put on hold by a person",
        "rejected": "rejected by a person",
    }
    return f"Case {case.case}: {outcome}; {review.get(case.review, 'not assessed')}."


def markdown(case: Case) -> str:
    """Write the whole report as Markdown. Text from users and models is escaped."""
    lines = [f"## {escape(case.question or TOMBSTONE)}", "", f"**{headline(case)}**"]
    all_sections = sections(case)
    if case.warnings:
        all_sections.append(("Warnings", [Item(warning) for warning in case.warnings]))
    for heading, items in all_sections:
        lines += ["", f"### {heading}", ""]
        for item in items:
            lines.append(f"- {escape(item.text)}")
            for citation in item.citations:
                lines += ["", f"  {escape(places.caption(citation))}", *_fenced(citation.quote)]
            if item.verbatim:
                lines += _fenced(item.verbatim)
    return "\n".join(lines) + "\n"


def _fenced(text: str) -> list[str]:
    """Put text in an indented code block, whose fence is longer than any backticks in it."""
    longest_run = max((len(run) for run in re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    lines = with_lf(text).strip("\n").split("\n")
    return [f"  {line}" for line in [fence, *lines, fence]]


def _sections(case: Case) -> Iterator[Section]:
    yield "No verdict", list(_why_no_verdict(case))
    if case.candidate:
        yield "Candidate, by a model", list(_candidate(case.candidate))
    if case.verdict:
        yield "Verdict, by a model", list(_verdict(case.verdict, case.shared_model))
    yield "The checker's advice", list(_advice(case))
    for assessment in reversed(case.assessments):
        heading = _heading(f"Assessment {assessment.sequence}", assessment.current)
        yield heading, list(_assessment(assessment))
    for decision in reversed(case.decisions):
        yield _heading(f"Decision {decision.sequence}", decision.current), list(_decision(decision))
    if case.lineage:
        yield _heading("Lineage", case.lineage.current), list(_lineage(case.lineage))
    if case.request:
        yield "Request", [Item(line) for line in _request(case.request)]
    yield "Record", [Item(line) for line in _record(case)]


def _heading(title: str, current: bool) -> str:
    return title if current else f"{title} (historical)"


def _candidate(candidate: Candidate) -> Iterator[Item]:
    if candidate.conclusion == "other":
        yield Item(candidate.answer)
    else:
        yield Item(f"Concludes {candidate.conclusion}. {candidate.answer}")
    yield from _points("", candidate.claims)
    yield from _points("Unknown: ", candidate.unknowns)


def _verdict(verdict: Verdict, shared_model: bool) -> Iterator[Item]:
    opening = f"{_MEANING[verdict.disposition]} It is a model's opinion; nothing was run."
    if not verdict.independent:
        opening += " It is not independent: one agent played both roles."
    elif shared_model:
        opening += " Both roles had the same model, which may repeat its own mistake."
    yield Item(opening)
    yield from _points("Contradiction: ", verdict.contradictions)
    yield from _points("", verdict.findings)
    yield from _points("Unknown: ", verdict.unknowns)


def _decision(decision: DecisionEntry) -> Iterator[Item]:
    reason = decision.reason or TOMBSTONE
    yield Item(f"{decision.action.title()}, by {decision.submitter} at {decision.time}: {reason}")
    if decision.observation:
        yield Item(f"Observed: {decision.observation}")


def _lineage(lineage: Lineage) -> Iterator[Item]:
    yield Item(f"{lineage.child} succeeds {lineage.parent}, authorised by {lineage.by}.")
    yield Item(f"Hypothesis: {lineage.hypothesis or TOMBSTONE}")


def _points(label: str, points: list[Point]) -> list[Item]:
    return [Item(f"{label}{point.text} ({point.criterion})", point.citations) for point in points]


def _why_no_verdict(case: Case) -> Iterator[Item]:
    if reason := case.noncompletion:
        where = f", at the {reason.role}" if reason.role else ""
        yield Item(f"{reason.code}{where}: {reason.message} {reason.hint}".strip())
    if case.can_continue:
        yield Item(f"`citevault cases continue {case.case}` sends its candidate to the verifier.")
    if case.released:
        yield Item(f"{case.released.by} released its slot: {case.released.reason}")


def _advice(case: Case) -> Iterator[Item]:
    """Give one line for each distinct opinion, listing the citations that it applies to."""
    groups: dict[str, dict[str, None]] = {}  # the inner dicts are ordered sets
    for opinion in case.advice:
        part, field_name, position = opinion.of.split(".")
        points = getattr(getattr(case, part), field_name)
        cited = points[int(position)].citations[opinion.citation]
        support: str = opinion.support
        if opinion.support == "unchecked":
            support += f" ({opinion.reason})"
        groups.setdefault(support, {})[f"{part}'s {places.reference(cited)}"] = None
    for support, references in groups.items():
        yield Item(f"{support}: {', '.join(references)}")
    if groups:
        yield Item(
            "Every quote is in its lines. The checker is made for prose, and misjudges code."
        )


def _assessment(assessment: AssessmentEntry) -> Iterator[Item]:
    named = f", who names {assessment.reviewer} ({assessment.revision}) as its reviewer"
    yield Item(
        f"{assessment.disposition}, submitted by {assessment.submitter} at {assessment.time}"
        f"{named if assessment.reviewer else ''}. Id: {assessment.id}.",
        verbatim=assessment.report,
    )
    notes = {note.criterion: note for note in assessment.annotations}
    for criterion, disposition in assessment.criteria.items():
        if note := notes.get(criterion):
            yield Item(f"{criterion}: {disposition}. {note.text}".strip(), list(note.citations))
        else:
            yield Item(f"{criterion}: {disposition}.")
    yield from (Item(f"Had seen: {text}") for text in assessment.exposures)
    yield from (Item(f"Limitation: {text}") for text in assessment.limitations)


def _request(request: FrozenRequest) -> Iterator[str]:
    for criterion in request.criteria:
        if criterion.text != request.question:
            yield f"Criterion {criterion.id}: {criterion.text}"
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
    for role, binding in case.bindings.items():
        model = f"{role.title()}: {binding.model}"
        if binding.digest:
            model += f" ({binding.digest[:19]})"
        call = calls.get(role)
        if not call:
            yield f"{model}, not called."
            continue
        used = f", {call.input_tokens:,} tokens in" if call.input_tokens else ""
        counted = "" if call.counted_tokens else ", not counted beforehand"
        adopted = "" if call.adopted else ", not adopted"
        yield f"{model}, call {call.call} {call.state}{used}{counted}{adopted}."
    yield f"Request {case.digests.request}"

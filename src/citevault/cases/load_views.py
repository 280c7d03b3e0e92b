"""Build the views of a case from its rows, without writing anything."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from citevault.cases import (
    interruptions,
    masking,
    places,
    profiles,
    records,
    status,
    views,
    withhold,
)
from citevault.cases.check_citations import Opinion
from citevault.cases.inputs import Annotation, Assessed, parse_as
from citevault.cases.records import Record
from citevault.cases.request import FrozenRequest
from citevault.cases.status import CaseState, Noncompletion
from citevault.context import Context
from citevault.errors import InvalidSettings
from citevault.evidence.source import Citation
from citevault.jobs import attempt
from citevault.jobs.api import UNATTENDED, WORKER
from citevault.sources.visibility import Hidden
from citevault.store import Row, Transaction, liveness
from citevault.store.clock import timestamp


def listing(
    tx: Transaction, context: Context, hidden: Hidden, found: Sequence[Record]
) -> views.CaseList:
    """List cases, without any text that is hidden from the principal."""
    hidden.cases([record.id for record in found])  # at once, and not one by one below
    now = tx.now()
    entries = []
    for record in found:
        entry = _entry(record, status.of(context.db, record, now))
        is_withheld = withhold.is_withheld(hidden, record)
        entries.append(withhold.entry_without_text(entry) if is_withheld else entry)
    return views.CaseList(entries)


def case(tx: Transaction, context: Context, hidden: Hidden, record: Record) -> views.Case:
    """Build the full view of a case, without any text that is hidden from the principal."""
    state = status.of(context.db, record, tx.now())
    request = None if record.row["purged"] else records.request(tx, record)
    bodies = records.bodies(tx, record, ("scopes", "candidate", "verdict", "advice"))
    scopes = json.loads(bodies.get("scopes", "{}"))
    candidate = _output_fields(bodies.get("candidate"), request, scopes)
    verdict = _output_fields(bodies.get("verdict"), request, scopes)
    assessments, decisions = _feedback(tx, record, request, scopes)
    advice = json.loads(bodies.get("advice", "[]"))
    bindings = record.played_by
    is_independent = not record.is_self_verified
    current_profile = _has_current_profile(context, record)
    view = views.Case(
        **vars(_entry(record, state)),
        request=request,
        candidate=views.Candidate(**candidate) if candidate else None,
        verdict=views.Verdict(**verdict, independent=is_independent) if verdict else None,
        advice=[Opinion(**opinion) for opinion in advice],
        digests=records.digests(record, request),
        bindings=bindings,
        shared_model=bindings["constructor"].shares_model_with(bindings["verifier"]),
        calls=list(_calls(tx, record, state)),
        runs=[_run(context, run) for run in record.runs],
        can_continue=current_profile and not interruptions.why_not_continuable(record, state),
        cancelled=_mark(record.row["cancelled"]),
        released=_mark(record.row["released"]),
        assessments=assessments,
        decisions=decisions,
        lineage=lineage(tx, hidden, record),
        warnings=list(_warnings(context, record, state, current_profile=current_profile)),
    )
    if withhold.is_withheld(hidden, record):
        return withhold.case_without_text(view)
    return replace(view, warnings=view.warnings + _masking_warnings(view))


def _masking_warnings(view: views.Case) -> list[str]:
    """Say which of the case's texts, and which lines of its sources, held a credential."""
    warnings = []
    if view.request:
        typed = {name: value for name, value in vars(view.request).items() if name != "sources"}
        warnings += masking.warnings_for(typed) + view.request.masking_warnings()
    later = {
        "hypothesis": view.lineage and view.lineage.hypothesis,
        "reason for its release": view.released and view.released.reason,
    }
    warnings += masking.warnings_for(later)
    for entry in (*view.assessments, *view.decisions):
        warnings += entry.warnings
    return list(dict.fromkeys(warnings))


def lineage(tx: Transaction, hidden: Hidden, record: Record) -> views.Lineage | None:
    """Load the link between a case and its parent or successor, if it has one."""
    row = tx.row("SELECT * FROM case_lineage WHERE parent = ? OR child = ?", record.id, record.id)
    if not row:
        return None
    latest_feedback = (
        "SELECT id FROM case_feedback WHERE case_id = ? ORDER BY sequence DESC LIMIT 1"
    )
    is_withheld = hidden.cases([row["parent"], row["child"]])
    return views.Lineage(
        parent=row["parent"],
        child=row["child"],
        hypothesis=None if is_withheld else row["hypothesis"],
        assessment=row["assessment"],
        decision=row["decision"],
        by=row["principal"],
        time=timestamp(row["created_at"]),
        current=tx.value(latest_feedback, row["parent"]) == row["decision"],
    )


def _entry(record: Record, state: CaseState) -> views.CaseEntry:
    row = record.row
    return views.CaseEntry(
        case=record.id,
        status=state.status,
        question=row["question"],
        profile=row["profile"],
        principal=row["principal"],
        created=timestamp(row["created_at"]),
        deadline=timestamp(row["deadline"]),
        conclusion=row["conclusion"],
        disposition=row["disposition"],
        review=status.review(record),
        holds_slot=state.holds_slot,
        noncompletion=state.noncompletion,
    )


def _mark(stored: str | None) -> views.Mark | None:
    return views.Mark(**json.loads(stored)) if stored else None


def _output_fields(
    stored: str | None, request: FrozenRequest | None, scopes: places.Scopes
) -> dict[str, Any]:
    """Read the fields of the candidate or the verdict. Empty if it is missing or purged."""
    if not request:
        return {}
    fields: dict[str, Any] = json.loads(stored or "{}")
    for name, value in fields.items():
        if isinstance(value, list):
            fields[name] = [_point(point, request, scopes) for point in value]
    return fields


def _point(stored: dict[str, Any], request: FrozenRequest, scopes: places.Scopes) -> views.Point:
    citations = []
    for place in stored.get("citations", []):
        source = request.source(place["source"])
        citations.append(places.located(Citation(digest=source.digest, **place), source, scopes))
    return views.Point(stored["criterion"], stored["text"], citations)


def _calls(tx: Transaction, record: Record, state: CaseState) -> Iterator[views.RoleCall]:
    for role, call in record.calls.items():
        adopted = record.has_adopted(role)
        select = "SELECT response FROM call_bodies WHERE call_id = ?"
        response = None if adopted or state.is_open else tx.value(select, call["id"])
        yield views.RoleCall(
            role=role,
            call=call["id"],
            state=state.calls[role],
            counted_tokens=call["counted"],
            input_tokens=call["input_tokens"],
            output_tokens=call["output_tokens"],
            seconds=call["seconds"],
            adopted=adopted,
            response=None if response is None else response.decode(errors="backslashreplace"),
        )


def _run(context: Context, run: records.Run) -> views.RunEntry:
    job = attempt.with_current_state(context.db, run.job)
    reason = run.noncompletion or job.error
    return views.RunEntry(
        job=job.id,
        state=job.state,
        principal=job.principal,
        deadline=timestamp(run.deadline),
        noncompletion=Noncompletion(**reason) if reason else None,
    )


def _feedback(
    tx: Transaction, record: Record, request: FrozenRequest | None, scopes: places.Scopes
) -> tuple[list[views.AssessmentEntry], list[views.DecisionEntry]]:
    if not record.feedback:
        return [], []
    rows = tx.rows("SELECT id, body FROM case_feedback WHERE case_id = ?", record.id)
    bodies = {row["id"]: json.loads(row["body"] or "{}") for row in rows}  # NULL once purged
    assessments = []
    decisions = []
    for row in record.feedback:
        if row["assessment"]:
            decisions.append(_decision(record, row, bodies[row["id"]]))
        else:
            assessments.append(_assessment(record, row, bodies[row["id"]], request, scopes))
    return assessments, decisions


def _decision(record: Record, row: Row, body: dict[str, Any]) -> views.DecisionEntry:
    return views.DecisionEntry(
        **_feedback_fields(record, row, body),
        assessment=row["assessment"],
        action=row["outcome"],
        reason=body.get("reason"),
        observation=body.get("observation"),
    )


def _assessment(
    record: Record,
    row: Row,
    body: dict[str, Any],
    request: FrozenRequest | None,
    scopes: places.Scopes,
) -> views.AssessmentEntry:
    annotations = parse_as(list[Annotation], body.get("annotations", []), "An assessment")
    criteria: dict[str, Assessed] = {}
    if request:
        criteria = {criterion.id: "not_assessed" for criterion in request.criteria}
        annotations = [_with_places(annotation, request, scopes) for annotation in annotations]
    for annotation in annotations:
        criteria[annotation.criterion] = annotation.disposition
    return views.AssessmentEntry(
        **_feedback_fields(record, row, body),
        disposition=row["outcome"],
        report=body.get("report"),
        reviewer=body.get("reviewer"),
        revision=body.get("revision"),
        exposures=body.get("exposures", []),
        limitations=body.get("limitations", []),
        annotations=annotations,
        criteria=criteria,
    )


def _with_places(
    annotation: Annotation, request: FrozenRequest, scopes: places.Scopes
) -> Annotation:
    cited = [
        places.located(each, request.source(each.source), scopes) for each in annotation.citations
    ]
    return replace(annotation, citations=cited)


def _feedback_fields(record: Record, row: Row, body: dict[str, Any]) -> dict[str, Any]:
    """Return the fields that assessments and decisions share."""
    return {
        "id": row["id"],
        "sequence": row["sequence"],
        "digest": row["digest"],
        "submitter": row["principal"],
        "time": timestamp(row["created_at"]),
        "current": row in (record.assessment, record.decision),
        "warnings": masking.warnings_for(body),
    }


def _has_current_profile(context: Context, record: Record) -> bool:
    try:
        profile = profiles.current(context.settings, record.row["profile"])
    except InvalidSettings:  # a broken template must not hide the record
        return False
    return bool(profile.digest == record.row["profile_digest"])


def _warnings(
    context: Context, record: Record, state: CaseState, *, current_profile: bool
) -> Iterator[str]:
    row = record.row
    if row["purged"]:
        yield "A source of it was purged, so all its text is erased."
    if not current_profile:
        yield "It has older instructions or limits than today's, so it can no longer run."
    if (
        state.status == "queued"
        and not state.job.holder
        and not liveness.any_alive(context.db, WORKER)
    ):
        yield UNATTENDED
    if state.holds_slot and not state.is_open:
        yield f"{status.why_slot_is_held(record, state)} {status.how_to_release(record.id)}"
    if row["verdict_digest"] and record.is_self_verified:
        yield "The verdict is not independent: one agent played both roles."
    for role, call in record.calls.items():
        if record.bindings[role].is_agent:
            if state.is_open and state.calls[role] == "claimed":
                yield f"The {role}'s task waits for an agent to answer it with kb_work."
        elif record.has_adopted(role) and call["input_tokens"] is None:
            yield f"The server did not say how many tokens the {role} read."

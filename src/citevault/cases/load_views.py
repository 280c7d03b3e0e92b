"""Build the views of a case from its rows. It changes nothing."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from citevault.cases import cancel, profiles, records, status, views, withhold
from citevault.cases.check_citations import Opinion
from citevault.cases.inputs import Annotation, shaped
from citevault.cases.records import Record
from citevault.cases.request import FrozenRequest
from citevault.cases.status import ADOPTED, Noncompletion, Standing
from citevault.context import Context
from citevault.errors import InvalidSettings
from citevault.evidence.source import Citation
from citevault.jobs import attempt
from citevault.jobs.api import UNATTENDED, WORKER
from citevault.sources.visibility import Hidden
from citevault.store import Row, Transaction, liveness
from citevault.store.clock import timestamp


def listing(tx: Transaction, context: Context, limit: int, offset: int) -> views.CaseList:
    found = records.where(
        tx,
        "(? OR (principal = ? AND NOT restricted)) ORDER BY created_at DESC, id LIMIT ? OFFSET ?",
        *(context.principal.operator, context.principal.name, limit, offset),
    )
    hidden, now = Hidden(tx, context.principal.visibilities), tx.now()
    entries = []
    for record in found:
        entry = _entry(record, status.of(context.db, record, now))
        is_withheld = withhold.is_withheld(hidden, record)
        entries.append(withhold.bare_entry(entry) if is_withheld else entry)
    return views.CaseList(entries)


def case(tx: Transaction, context: Context, record: Record) -> views.Case:
    row, stands = record.row, status.of(context.db, record, tx.now())
    frozen = None if row["purged"] else records.request(tx, record)
    candidate, verdict = (_output(tx, record, part, frozen) for part in ("candidate", "verdict"))
    assessments, decisions = _feedback(tx, record, frozen)
    bindings, current = record.bindings, _has_current_profile(context, record)
    cancelled, released = (
        row[m] and views.Mark(**json.loads(row[m])) for m in ("cancelled", "released")
    )
    whole = views.Case(
        **vars(_entry(record, stands)),
        request=frozen,
        candidate=views.Candidate(**candidate) if candidate else None,
        verdict=views.Verdict(**verdict) if verdict else None,
        advice=[Opinion(**one) for one in json.loads(records.body(tx, record, "advice") or "[]")],
        digests=records.digests(record, frozen),
        bindings=bindings,
        shared_model=bindings["constructor"].shares_model_with(bindings["verifier"]),
        calls=[*_calls(tx, record, stands)],
        runs=[_run(context, run) for run in record.runs],
        can_continue=current and not cancel.obstacle(record, stands),
        cancelled=cancelled,
        released=released,
        assessments=assessments,
        decisions=decisions,
        lineage=lineage(tx, context, record),
        warnings=[*_warnings(context, record, stands, current_profile=current)],
    )
    if withhold.is_withheld(Hidden(tx, context.principal.visibilities), record):
        return withhold.bare_case(whole)
    masked = frozen.masking_warnings() if frozen else []
    return replace(whole, warnings=[*whole.warnings, *masked])


def lineage(tx: Transaction, context: Context, record: Record) -> views.Lineage | None:
    row = tx.row("SELECT * FROM case_lineage WHERE parent = ? OR child = ?", record.id, record.id)
    if not row:
        return None
    last = "SELECT id FROM case_feedback WHERE case_id = ? ORDER BY sequence DESC LIMIT 1"
    hidden = Hidden(tx, context.principal.visibilities)
    is_withheld = hidden.case(row["parent"]) or hidden.case(row["child"])
    return views.Lineage(
        parent=row["parent"],
        child=row["child"],
        hypothesis=None if is_withheld else row["hypothesis"],
        assessment=row["assessment"],
        decision=row["decision"],
        by=row["principal"],
        time=timestamp(row["created_at"]),
        current=tx.value(last, row["parent"]) == row["decision"],
    )


def _entry(record: Record, stands: Standing) -> views.CaseEntry:
    row = record.row
    return views.CaseEntry(
        *(record.id, stands.status, row["question"], row["profile"], row["principal"]),
        *(timestamp(row["created_at"]), timestamp(row["deadline"])),
        conclusion=row["conclusion"],
        disposition=row["disposition"],
        review=status.review(record),
        holds_slot=stands.holds_slot,
        noncompletion=stands.noncompletion,
    )


def _output(
    tx: Transaction, record: Record, part: str, frozen: FrozenRequest | None
) -> dict[str, Any]:
    if not (frozen and (body := records.body(tx, record, part))):
        return {}

    def point(kept: dict[str, Any]) -> views.Point:
        places = kept.get("citations", [])
        cited = [Citation(digest=frozen.source(p["source"]).digest, **p) for p in places]
        return views.Point(kept["criterion"], kept["text"], cited)

    fields = json.loads(body).items()
    return {key: [*map(point, kept)] if isinstance(kept, list) else kept for key, kept in fields}


def _calls(tx: Transaction, record: Record, stands: Standing) -> Iterator[views.RoleCall]:
    for role, call in record.calls.items():
        adopted = bool(record.row[ADOPTED[role]])
        select = "SELECT response FROM call_bodies WHERE call_id = ?"
        response = None if adopted or stands.is_open else tx.value(select, call["id"])
        yield views.RoleCall(
            *(role, call["id"], stands.calls[role], call["counted"], call["input_tokens"]),
            *(call["output_tokens"], call["seconds"], adopted),
            None if response is None else response.decode(errors="backslashreplace"),
        )


def _run(context: Context, run: records.Run) -> views.RunEntry:
    job = attempt.as_it_stands(context.db, run.job)
    reason = run.noncompletion or job.error
    return views.RunEntry(
        *(job.id, job.state, job.principal, timestamp(run.deadline)),
        Noncompletion(**reason) if reason else None,
    )


def _feedback(
    tx: Transaction, record: Record, frozen: FrozenRequest | None
) -> tuple[list[views.AssessmentEntry], list[views.DecisionEntry]]:
    select = "SELECT id, body FROM case_feedback WHERE case_id = ?"
    bodies = {entry: json.loads(body or "{}") for entry, body in tx.rows(select, record.id)}
    assessments, decisions = [], []
    for row in record.feedback:
        body, common = bodies[row["id"]], _common(record, row)
        if row["assessment"]:
            said = (row["assessment"], row["outcome"], body.get("reason"), body.get("observation"))
            decisions.append(views.DecisionEntry(*common, *said))
            continue
        notes = shaped(list[Annotation], body.get("annotations", []), "An assessment")
        criteria: dict[str, Any] = {c.id: "not_assessed" for c in frozen.criteria} if frozen else {}
        assessments.append(
            views.AssessmentEntry(
                *common,
                *(row["outcome"], body.get("report"), body.get("reviewer"), body.get("revision")),
                *(body.get("exposures", []), body.get("limitations", []), notes),
                criteria | {note.criterion: note.disposition for note in notes},
            )
        )
    return assessments, decisions


def _common(record: Record, row: Row) -> tuple[str, int, str, str, str, bool]:
    current = row in (record.assessment, record.decision)
    time = timestamp(row["created_at"])
    return row["id"], row["sequence"], row["digest"], row["principal"], time, current


def _has_current_profile(context: Context, record: Record) -> bool:
    try:
        now = profiles.current(context.settings, record.row["profile"])
    except InvalidSettings:  # a broken template must not hide the record
        return False
    return bool(now.digest == record.row["profile_digest"])


def _warnings(
    context: Context, record: Record, stands: Standing, *, current_profile: bool
) -> Iterator[str]:
    row = record.row
    if row["purged"]:
        yield "A source of it was purged, so all its text is erased."
    if not current_profile:
        yield "It has older instructions or limits than today's, so it can no longer run."
    if (
        stands.status == "queued"
        and not stands.job.holder
        and not liveness.any_alive(context.db, WORKER)
    ):
        yield UNATTENDED
    if stands.holds_slot and "unknown" in stands.calls.values():
        until = "" if row["keeps_slot"] else f" {timestamp(row['deadline'])}, or until"
        yield (
            f"The model may still be at work, so no other case is admitted until{until}"
            f" `citevault cases release {record.id} --reason TEXT`."
        )
    for role, call in record.calls.items():
        if row[ADOPTED[role]] and call["input_tokens"] is None:
            yield f"The server did not say how many tokens the {role} read."

"""Add assessments and decisions to a completed case. They are appended, and change nothing else."""

from dataclasses import asdict
from typing import get_args

from citevault.cases import masking, records, status
from citevault.cases.canonical import canonical, validate_bytes, validate_count, validate_words
from citevault.cases.inputs import Annotation, Assessed, Assessment, Decision, Digests
from citevault.cases.open_case import id_for
from citevault.cases.records import Record
from citevault.cases.request import FrozenRequest
from citevault.context import Context
from citevault.errors import Conflict, InvalidCitation, InvalidInput
from citevault.evidence.source import digest_of
from citevault.store import Row, Transaction, activity_log

BODY_BYTES = 16_384
MOST_OF_EACH = 16
REPORT_BYTES = 8192
LABEL_BYTES = 128
MOST_NOTES = 4
NOTE_BYTES = 192
REASON_BYTES = 1024
OBSERVATION_BYTES = 512


def assess(tx: Transaction, context: Context, record: Record, form: Assessment) -> str:
    """Add an assessment, and return its id. An identical repeat adds nothing."""
    _validate_assessment(form)
    form = masking.masked_assessment(form)
    entry_id = id_for(form.id)
    body = _body(record, form)
    if _is_replay(tx, entry_id, body):
        return entry_id
    request = require_completed(tx, context, record)
    require_digests(record, request, form.digests)
    _validate_annotations(form, request)
    return _append(tx, context, record, entry_id, body, outcome=form.disposition, assessment=None)


def decide(tx: Transaction, context: Context, record: Record, form: Decision) -> str:
    """Add a decision on the latest assessment, and return its id. A repeat adds nothing."""
    if form.action not in ("hold", "reject"):
        raise InvalidInput("A decision is hold or reject.")
    validate_words(form.reason, "The reason", REASON_BYTES)
    if form.observation is not None:
        validate_words(form.observation, "The observation", OBSERVATION_BYTES)
    form = masking.masked_decision(form)
    entry_id = id_for(form.id)
    body = _body(record, form)
    if _is_replay(tx, entry_id, body):
        return entry_id
    require_completed(tx, context, record)
    require_latest("assessment", record.assessment, form.assessment, form.assessment_digest)
    return _append(
        tx, context, record, entry_id, body, outcome=form.action, assessment=form.assessment
    )


def require_completed(tx: Transaction, context: Context, record: Record) -> FrozenRequest:
    """Raise unless the case has a verdict and its run has ended. Returns its request."""
    state = status.of(context.db, record, tx.now())
    if state.status != "completed":
        raise Conflict(f"The case {record.id} is {state.status}, and has no verdict.")
    if state.is_unresolved or any(run.job.is_open for run in record.runs):
        raise Conflict(f"The run of the case {record.id} has not ended.", "Try again shortly.")
    return records.request(tx, record)


def require_digests(record: Record, request: FrozenRequest, claimed: Digests) -> None:
    """Raise unless the caller's digests are those of this case."""
    actual = vars(records.digests(record, request))
    if differing := [part for part, digest in vars(claimed).items() if digest != actual[part]]:
        raise Conflict(f"The digest of the {differing[0]} is not that of the case {record.id}.")


def require_latest(what: str, latest: Row | None, entry_id: str, digest: str) -> None:
    """Raise unless the id and digest name `latest`, the current assessment or decision."""
    if not latest:
        raise Conflict(
            f"The case has no current {what}.", "`citevault cases show` has its feedback."
        )
    if (latest["id"], latest["digest"]) != (entry_id, digest):
        hint = "Read it, and name its id and digest."
        raise Conflict(f"The current {what} is {latest['id']}, with {latest['digest']}.", hint)


def _body(record: Record, form: Assessment | Decision) -> str:
    fields = {name: value for name, value in asdict(form).items() if name != "id"}
    # The body is hashed. A citation's context follows from its lines, and is no part of it.
    for annotation in fields.get("annotations", ()):
        for cited in annotation["citations"]:
            del cited["context"]
    body = canonical({"case": record.id, **fields})
    validate_bytes(len(body.encode()), "The body", BODY_BYTES)
    return body


def _is_replay(tx: Transaction, entry_id: str, body: str) -> bool:
    """Whether anyone has already sent this feedback. Raises if its id was used for other feedback.

    The body includes the case's id, so the same feedback on another case is not a replay.
    """
    earlier = tx.value("SELECT digest FROM case_feedback WHERE id = ?", entry_id)
    if earlier and earlier != digest_of(body):
        raise Conflict(f"The id {entry_id} was used for other feedback.", "Use a new id.")
    return bool(earlier)


def _validate_assessment(form: Assessment) -> None:
    dispositions = {form.disposition, *(note.disposition for note in form.annotations)}
    if not dispositions <= set(get_args(Assessed)):
        raise InvalidInput(f"A disposition is one of: {', '.join(get_args(Assessed))}.")
    validate_words(form.report, "The report", REPORT_BYTES)
    validate_words(form.reviewer, "The reviewer's label", LABEL_BYTES)
    validate_words(form.revision, "The reviewer's revision", LABEL_BYTES)
    for what, notes in (("exposure", form.exposures), ("limitation", form.limitations)):
        validate_count(notes, f"{what}s", MOST_NOTES)
        for number, note in enumerate(notes, 1):
            validate_words(note, f"The {what} {number}", NOTE_BYTES)


def _validate_annotations(form: Assessment, request: FrozenRequest) -> None:
    unannotated = [criterion.id for criterion in request.criteria]
    for annotation in form.annotations:
        if annotation.criterion not in unannotated:
            message = f"{annotation.criterion[:40]!r} is not a criterion, or is annotated twice."
            raise InvalidInput(message, f"Left to annotate: {', '.join(unannotated) or 'none'}.")
        unannotated.remove(annotation.criterion)
        check_annotation(annotation, request)


def check_annotation(annotation: Annotation, request: FrozenRequest) -> None:
    """Check an annotation's text, and that each of its citations resolves."""
    what = f"The annotation of {annotation.criterion}"
    validate_words(annotation.text, what, REPORT_BYTES)
    if not annotation.citations and annotation.disposition not in ("incomplete", "not_assessed"):
        raise InvalidCitation(f"{what} cites nothing.")
    for cited in annotation.citations:
        try:
            if request.source(cited.source).digest != cited.digest:
                raise InvalidCitation(f"It cites another version of {cited.source}.")
            request.resolve(cited.source, cited.start_line, cited.end_line, cited.quote)
        except InvalidCitation as error:
            raise InvalidCitation(f"{what}: {error.message}") from error


def _append(
    tx: Transaction,
    context: Context,
    record: Record,
    entry_id: str,
    body: str,
    *,
    outcome: str,
    assessment: str | None,
) -> str:
    """Store feedback. A decision names the `assessment` that it answers; an assessment has None."""
    if assessment:
        kind = "decision"
        earlier = [row for row in record.feedback if row["assessment"]]
    else:
        kind = "assessment"
        earlier = [row for row in record.feedback if not row["assessment"]]
    if len(earlier) >= MOST_OF_EACH:
        raise Conflict(f"The case has {MOST_OF_EACH} {kind}s, which is the limit.")
    tx.run(
        "INSERT INTO case_feedback (id, case_id, sequence, assessment, outcome, digest, principal,"
        " generation, created_at, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        entry_id,
        record.id,
        len(record.feedback) + 1,
        assessment,
        outcome,
        digest_of(body),
        context.principal.name,
        context.principal.generation,
        tx.now(),
        body,
    )
    activity_log.record(tx, f"added {kind}", record.id, digest_of(body))
    return entry_id

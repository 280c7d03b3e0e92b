"""Assessments and the owner's decisions. They are only ever appended, and change nothing else."""

from dataclasses import asdict
from typing import get_args

from citevault.cases import records, status
from citevault.cases.canonical import canonical, validate_bytes, validate_count, validate_words
from citevault.cases.inputs import Annotation, Assessed, Assessment, Decision, Digests
from citevault.cases.records import Record
from citevault.cases.request import FrozenRequest
from citevault.cases.validate_request import id_for
from citevault.context import Context
from citevault.errors import Conflict, InvalidCitation, InvalidInput
from citevault.evidence.source import digest_of
from citevault.store import Row, Transaction, activity_log

BODY_BYTES = 16_384
MOST_OF_EACH = 16
REPORT_BYTES, LABEL_BYTES = 8192, 128
MOST_NOTES, NOTE_BYTES = 4, 192
REASON_BYTES, OBSERVATION_BYTES = 1024, 512


def assess(tx: Transaction, context: Context, record: Record, form: Assessment) -> str:
    _validate_assessment(form)
    entry_id, body = id_for(form.id), _body(record, form)
    if _is_replay(tx, context, entry_id, body):
        return entry_id
    frozen = require_settled(tx, context, record)
    require_digests(record, frozen, form.digests)
    _validate_annotations(form, frozen)
    return _append(tx, context, record, entry_id, body, form.disposition, None)


def decide(tx: Transaction, context: Context, record: Record, form: Decision) -> str:
    if form.action not in ("hold", "reject"):
        raise InvalidInput("A decision is hold or reject.")
    validate_words(form.reason, "The reason", REASON_BYTES)
    if form.observation is not None:
        validate_words(form.observation, "The observation", OBSERVATION_BYTES)
    entry_id, body = id_for(form.id), _body(record, form)
    if _is_replay(tx, context, entry_id, body):
        return entry_id
    require_settled(tx, context, record)
    require_latest("assessment", record.assessment, form.assessment, form.assessment_digest)
    return _append(tx, context, record, entry_id, body, form.action, form.assessment)


def require_settled(tx: Transaction, context: Context, record: Record) -> FrozenRequest:
    stands = status.of(context.db, record, tx.now())
    if stands.status != "completed":
        raise Conflict(f"The case {record.id} is {stands.status}, and has no verdict.")
    if stands.is_unresolved or any(run.job.is_open for run in record.runs):
        raise Conflict(f"The run of the case {record.id} has not ended.", "Try again shortly.")
    return records.request(tx, record)


def require_digests(record: Record, frozen: FrozenRequest, given: Digests) -> None:
    own = vars(records.digests(record, frozen))
    if differing := [part for part, digest in vars(given).items() if digest != own[part]]:
        raise Conflict(f"The digest of the {differing[0]} is not that of the case {record.id}.")


def require_latest(what: str, latest: Row | None, entry_id: str, digest: str) -> None:
    if not latest:
        raise Conflict(
            f"The case has no current {what}.", "`citevault cases show` has its feedback."
        )
    if (latest["id"], latest["digest"]) != (entry_id, digest):
        hint = "Read it, and name its id and digest."
        raise Conflict(f"The current {what} is {latest['id']}, with {latest['digest']}.", hint)


def _body(record: Record, form: Assessment | Decision) -> str:
    fields = {name: value for name, value in asdict(form).items() if name != "id"}
    body = canonical({"case": record.id, **fields})
    validate_bytes(len(body.encode()), "The body", BODY_BYTES)
    return body


def _is_replay(tx: Transaction, context: Context, entry_id: str, body: str) -> bool:
    """The body names its case, so a replay on another differs."""
    earlier = tx.row("SELECT digest, principal FROM case_feedback WHERE id = ?", entry_id)
    if earlier and tuple(earlier) != (digest_of(body), context.principal.name):
        raise Conflict(f"The id {entry_id} was used for other feedback.", "Use a new id.")
    return bool(earlier)


def _validate_assessment(form: Assessment) -> None:
    dispositions = {form.disposition, *(note.disposition for note in form.annotations)}
    if not dispositions <= {*get_args(Assessed)}:
        raise InvalidInput(f"A disposition is one of: {', '.join(get_args(Assessed))}.")
    validate_words(form.report, "The report", REPORT_BYTES)
    validate_words(form.reviewer, "The reviewer's label", LABEL_BYTES)
    validate_words(form.revision, "The reviewer's revision", LABEL_BYTES)
    for what, notes in (("exposure", form.exposures), ("limitation", form.limitations)):
        validate_count(notes, f"{what}s", MOST_NOTES)
        for number, note in enumerate(notes, 1):
            validate_words(note, f"The {what} {number}", NOTE_BYTES)


def _validate_annotations(form: Assessment, frozen: FrozenRequest) -> None:
    free = [criterion.id for criterion in frozen.criteria]
    for annotation in form.annotations:
        if annotation.criterion not in free:
            message = f"{annotation.criterion[:40]!r} is not a criterion, or is annotated twice."
            raise InvalidInput(message, f"Left to annotate: {', '.join(free) or 'none'}.")
        free.remove(annotation.criterion)
        check_annotation(annotation, frozen)


def check_annotation(annotation: Annotation, frozen: FrozenRequest) -> None:
    what = f"The annotation of {annotation.criterion}"
    validate_words(annotation.text, what, REPORT_BYTES)
    if not annotation.citations and annotation.disposition not in ("incomplete", "not_assessed"):
        raise InvalidCitation(f"{what} cites nothing.")
    for cited in annotation.citations:
        try:
            if frozen.source(cited.source).digest != cited.digest:
                raise InvalidCitation(f"It cites another version of {cited.source}.")
            frozen.resolve(cited.source, cited.start_line, cited.end_line, cited.quote)
        except InvalidCitation as error:
            raise InvalidCitation(f"{what}: {error.message}") from error


def _append(
    tx: Transaction,
    context: Context,
    record: Record,
    entry_id: str,
    body: str,
    outcome: str,
    assessment: str | None,
) -> str:
    what, principal = "decision" if assessment else "assessment", context.principal
    if sum(bool(row["assessment"]) == bool(assessment) for row in record.feedback) >= MOST_OF_EACH:
        raise Conflict(f"The case has {MOST_OF_EACH} {what}s, which is the limit.")
    tx.run(
        "INSERT INTO case_feedback VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(entry_id, record.id, len(record.feedback) + 1, assessment, outcome, digest_of(body)),
        *(principal.name, principal.generation, tx.now(), body),
    )
    activity_log.record(tx, f"added {what}", record.id, digest_of(body))
    return entry_id

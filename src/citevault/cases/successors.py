"""A case's one successor."""

from dataclasses import asdict

from citevault.cases import feedback, records, snapshot_sources, validate_request
from citevault.cases.canonical import canonical, validate_bytes, validate_words
from citevault.cases.inputs import Successor
from citevault.cases.profiles import limits_of
from citevault.cases.records import Record
from citevault.cases.start import Launcher, NewRun
from citevault.context import Context
from citevault.errors import Conflict
from citevault.evidence.source import digest_of
from citevault.store import Transaction

HYPOTHESIS_BYTES = 512


def succeed(launcher: Launcher, typed: str, form: Successor, raw_bytes: int) -> str:
    """Returns the child's id."""
    context = launcher.context
    with context.db.read() as tx:
        parent = records.find(tx, context.principal, typed)
    profile = form.request.profile or parent.row["profile"]
    most = limits_of(profile).intake_bytes
    validate_bytes(raw_bytes, "The successor's intake", most)
    validate_words(form.hypothesis, "The hypothesis", HYPOTHESIS_BYTES)
    given, child = (
        snapshot_sources.take(context, form.request, profile),
        validate_request.id_for(form.request.id),
    )
    named = {"id": form.request.id and child, **asdict(given.request)}
    body = canonical(asdict(form) | {"parent": parent.id, "request": named})
    validate_bytes(len(body.encode()), "The successor's canonical intake", most)
    digest = digest_of(body)
    with context.db.read() as tx:
        if earlier := _earlier(tx, parent, digest):
            return earlier
        _require_allowance(tx, context, parent.id, form, child)
    prepared = validate_request.prepare(context, given)

    def commit(tx: Transaction) -> NewRun | str:
        if earlier := _earlier(tx, parent, digest):
            return earlier
        _require_allowance(tx, context, parent.id, form, child)
        run = validate_request.add(tx, context, child, prepared)
        tx.run(
            "INSERT INTO case_lineage VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(parent.id, child, form.assessment, form.decision, digest),
            *(context.principal.name, tx.now(), form.hypothesis),
        )
        return run

    return launcher.launch(commit)


def _earlier(tx: Transaction, parent: Record, digest: str) -> str | None:
    row = tx.row("SELECT child, digest FROM case_lineage WHERE parent = ?", parent.id)
    if row and row["digest"] != digest:
        raise Conflict(f"The case has had its one successor, {row['child']}.", "Open a new case.")
    return row["child"] if row else None


def _require_allowance(
    tx: Transaction, context: Context, parent_id: str, form: Successor, child: str
) -> None:
    parent = records.find(tx, context.principal, parent_id)
    if tx.value("SELECT 1 FROM case_lineage WHERE child = ?", parent.id):
        raise Conflict(f"The case {parent.id} is a successor, so it can have none.")
    if records.get(tx, child):
        raise Conflict(f"The case {child} exists, and cannot be made a successor.", "Use a new id.")
    feedback.require_digests(parent, feedback.require_settled(tx, context, parent), form.digests)
    feedback.require_latest(
        "assessment", parent.assessment, form.assessment, form.assessment_digest
    )
    feedback.require_latest("decision", parent.decision, form.decision, form.decision_digest)

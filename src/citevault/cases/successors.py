"""Open a case's successor: the one follow-up case that it may have."""

from dataclasses import asdict, replace

from citevault.cases import feedback, open_case, records, snapshot_sources
from citevault.cases.canonical import canonical, validate_bytes, validate_words
from citevault.cases.inputs import Successor
from citevault.cases.profiles import limits_of
from citevault.cases.request import FrozenRequest
from citevault.cases.snapshot_sources import Snapshot
from citevault.cases.start import Launcher, NewRun
from citevault.context import Context
from citevault.errors import Conflict
from citevault.evidence.secrets import without_credentials
from citevault.evidence.source import digest_of
from citevault.store import Transaction

HYPOTHESIS_BYTES = 512


def open_successor(launcher: Launcher, parent_id: str, form: Successor, raw_bytes: int) -> str:
    """Open and run the successor, and return its id. An identical repeat returns the same id."""
    context = launcher.context
    with context.db.read() as tx:
        parent = records.find(tx, context.principal, parent_id)
    profile = form.request.profile or parent.row["profile"]
    limit = limits_of(profile).intake_bytes
    validate_bytes(raw_bytes, "The successor's intake", limit)
    validate_words(form.hypothesis, "The hypothesis", HYPOTHESIS_BYTES)
    form = replace(form, hypothesis=without_credentials(form.hypothesis))
    snapshot = snapshot_sources.take(context, form.request, profile)
    with context.db.read() as tx:
        snapshot = _with_origins(tx, parent, snapshot)
    child = open_case.id_for(form.request.id)

    def digest_with(request: FrozenRequest) -> str:
        return digest_of(_intake(form, parent.id, child, request))

    def existing_child(tx: Transaction) -> str | None:
        """Return the successor's id if this repeats it. Raise if there is a different one."""
        row = tx.row("SELECT child, digest FROM case_lineage WHERE parent = ?", parent.id)
        record = records.get(tx, row["child"]) if row else None
        if not (row and record):
            return None
        if row["digest"] != digest_with(open_case.as_repeat_of(tx, record, snapshot)):
            raise Conflict(f"The case has had its one successor, {record.id}.", "Open a new case.")
        return record.id

    def require_size(request: FrozenRequest) -> None:
        size = len(_intake(form, parent.id, child, request).encode())
        validate_bytes(size, "The successor's canonical intake", limit)

    require_size(snapshot.request)
    with context.db.read() as tx:
        if earlier := existing_child(tx):
            return earlier
        _require_allowed(tx, context, parent.id, form, child)
    prepared = open_case.prepare(context, snapshot)
    require_size(prepared.snapshot.request)

    def commit(tx: Transaction) -> NewRun | str:
        if earlier := existing_child(tx):
            return earlier
        _require_allowed(tx, context, parent.id, form, child)
        run = open_case.add(tx, context, child, prepared)
        tx.run(
            "INSERT INTO case_lineage (parent, child, assessment, decision, digest, principal,"
            " created_at, hypothesis) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            parent.id,
            child,
            form.assessment,
            form.decision,
            digest_with(prepared.snapshot.request),
            context.principal.name,
            tx.now(),
            form.hypothesis,
        )
        return run

    return launcher.launch(commit)


def _with_origins(tx: Transaction, parent: records.Record, snapshot: Snapshot) -> Snapshot:
    """Trace each text that is one of the parent's sources to where that came from.

    It is then hidden and purged with its origin, as the parent's copy is.
    """
    prefix = f"case:{parent.id}/"
    rows = {(row["name"], row["digest"]): row for row in records.sources(tx, parent)}
    copies = []
    for copy in snapshot.copies:
        row = rows.get((prefix + copy.source.name, copy.source.digest))
        if row and not (copy.path or copy.origin_id):
            copy = replace(
                copy,
                path=row["path"],
                origin_id=row["origin_id"],
                for_operators=bool(parent.row["restricted"]),
                was_patch=bool(row["is_patch"]),
            )
        copies.append(copy)
    return replace(snapshot, copies=copies)


def _intake(form: Successor, parent_id: str, child: str, request: FrozenRequest) -> str:
    """Write all that makes a successor as canonical JSON."""
    # A generated id stays out, or a repeat would never match.
    fields = {"id": child if form.request.id else None, **asdict(request)}
    return canonical(asdict(form) | {"parent": parent_id, "request": fields})


def _require_allowed(
    tx: Transaction, context: Context, parent_id: str, form: Successor, child: str
) -> None:
    parent = records.find(tx, context.principal, parent_id)
    if tx.value("SELECT 1 FROM case_lineage WHERE child = ?", parent.id):
        raise Conflict(f"The case {parent.id} is a successor, so it can have none.")
    if records.get(tx, child):
        raise Conflict(f"The case {child} exists, and cannot be made a successor.", "Use a new id.")
    parent_request = feedback.require_completed(tx, context, parent)
    feedback.require_digests(parent, parent_request, form.digests)
    feedback.require_latest(
        "assessment", parent.assessment, form.assessment, form.assessment_digest
    )
    feedback.require_latest("decision", parent.decision, form.decision, form.decision_digest)

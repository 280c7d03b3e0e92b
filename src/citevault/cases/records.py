"""Read a case's rows. The large bodies (request, candidate, verdict) load only on request."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from citevault.access import Principal
from citevault.cases.canonical import canonical
from citevault.cases.inputs import Digests
from citevault.cases.profiles import OUTPUT_OF, CaseRole
from citevault.cases.request import FrozenRequest
from citevault.cases.role_models import Binding
from citevault.errors import Conflict, NotFound, Purged
from citevault.evidence.escaping import printable
from citevault.evidence.source import digest_of
from citevault.jobs import records as jobs
from citevault.store import Row, Transaction, marks

SHORT_ID = 8


@dataclass(frozen=True)
class Run:
    number: int
    job: jobs.Job
    deadline: float
    noncompletion: dict[str, Any] | None


@dataclass(frozen=True)
class Record:
    row: Row
    runs: list[Run]
    calls: dict[CaseRole, Row]
    """The ledger row of each role whose call was claimed."""
    feedback: list[Row]
    """Assessments and decisions in order, without their bodies. A decision has `assessment` set."""

    @property
    def id(self) -> str:
        return str(self.row["id"])

    @property
    def bindings(self) -> dict[CaseRole, Binding]:
        return {
            role: Binding(**stored) for role, stored in json.loads(self.row["bindings"]).items()
        }

    @property
    def played_by(self) -> dict[CaseRole, Binding]:
        """The bindings, in which a role that an agent has taken names that agent."""
        bindings = self.bindings
        for role, call in self.calls.items():
            bindings[role] = replace(bindings[role], model=call["model"])
        return bindings

    @property
    def is_self_verified(self) -> bool:
        """Whether one agent played both roles."""
        constructor, verifier = self.played_by["constructor"], self.played_by["verifier"]
        return constructor.is_agent and constructor.shares_model_with(verifier)

    @property
    def assessment(self) -> Row | None:
        """The latest assessment."""
        return next((row for row in reversed(self.feedback) if not row["assessment"]), None)

    @property
    def decision(self) -> Row | None:
        """The latest decision, unless an assessment has come since."""
        return self.feedback[-1] if self.feedback and self.feedback[-1]["assessment"] else None

    @property
    def was_continued(self) -> bool:
        return len(self.runs) > 1

    def has_adopted(self, role: CaseRole) -> bool:
        """Whether the role's output has been stored with the case."""
        return bool(self.row[f"{OUTPUT_OF[role]}_digest"])

    def is_seen_by(self, principal: Principal) -> bool:
        own = principal.name == self.row["principal"] and not self.row["restricted"]
        return "investigate" in principal.scopes and (principal.operator or own)


def where(tx: Transaction, condition: str, *values: Any) -> list[Record]:
    """Load the cases that meet an SQL condition, in five queries however many there are."""
    rows = tx.rows(f"SELECT * FROM cases WHERE {condition}", *values)
    ids = [row["id"] for row in rows]
    if not ids:
        return []
    runs = _rows_by_case(tx, "SELECT * FROM case_runs", ids, order="number")
    calls = _rows_by_case(
        tx,
        "SELECT case_id, k.role AS case_role, counted, c.* FROM case_calls k"
        " JOIN calls c ON c.id = call_id",
        ids,
        order="call_id",
    )
    feedback = _rows_by_case(
        tx,
        "SELECT case_id, id, sequence, assessment, outcome, digest, principal, generation,"
        " created_at FROM case_feedback",
        ids,
        order="sequence",
    )
    linked = f"id IN (SELECT job FROM case_runs WHERE case_id IN ({marks(ids)}))"
    jobs_by_id = {job.id: job for job in jobs.where(tx, linked, *ids)}
    return [
        Record(
            row=row,
            runs=[_run(run, jobs_by_id[run["job"]]) for run in runs[row["id"]]],
            calls={call["case_role"]: call for call in calls[row["id"]]},
            feedback=feedback[row["id"]],
        )
        for row in rows
    ]


def _rows_by_case(tx: Transaction, select: str, ids: list[str], order: str) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    for row in tx.rows(f"{select} WHERE case_id IN ({marks(ids)}) ORDER BY {order}", *ids):
        rows[row["case_id"]].append(row)
    return rows


def _run(row: Row, job: jobs.Job) -> Run:
    return Run(
        number=row["number"],
        job=job,
        deadline=row["deadline"],
        noncompletion=json.loads(row["noncompletion"] or "null"),
    )


def newest(tx: Transaction, principal: Principal, limit: int, offset: int) -> list[Record]:
    """Load the cases that the principal may list, newest first."""
    return where(
        tx,
        "(? OR (principal = ? AND NOT restricted)) ORDER BY created_at DESC, id LIMIT ? OFFSET ?",
        principal.operator,
        principal.name,
        limit,
        offset,
    )


def get(tx: Transaction, case_id: str) -> Record | None:
    return next(iter(where(tx, "id = ?", case_id)), None)


def of_job(tx: Transaction, job: str) -> Record | None:
    """Find the case that a job runs. This trusts `case_runs`, never the job's own arguments."""
    return next(iter(where(tx, "id = (SELECT case_id FROM case_runs WHERE job = ?)", job)), None)


def find(tx: Transaction, principal: Principal, id_or_prefix: str) -> Record:
    """Find a case that the principal may see, by its id or an unambiguous prefix of its id."""
    prefix = printable(id_or_prefix).strip().lower()
    if len(prefix) >= SHORT_ID:
        matches = [
            record
            for record in where(tx, "id >= ? AND id < ?", prefix, f"{prefix}z")
            if record.id.startswith(prefix) and record.is_seen_by(principal)
        ]
        if len(matches) == 1:
            return matches[0]
    raise NotFound(f"There is no case {prefix[:60]!r}.", "`citevault cases list` gives the ids.")


def body(tx: Transaction, record: Record, part: str) -> str | None:
    """Load a case's request, profile, candidate, verdict, advice or scopes. Raises if altered."""
    return bodies(tx, record, [part]).get(part)


def bodies(tx: Transaction, record: Record, parts: Sequence[str]) -> dict[str, str]:
    """Load those of the parts that the case has. Raises if one was altered."""
    select = f"SELECT part, body FROM case_bodies WHERE case_id = ? AND part IN ({marks(parts)})"
    stored = {part: text for part, text in tx.rows(select, record.id, *parts) if text}
    for part, text in stored.items():
        has_digest = part not in ("advice", "scopes")
        if has_digest and digest_of(text) != record.row[f"{part}_digest"]:
            raise _altered(record, part)
    return stored


def add_body(tx: Transaction, case_id: str, part: str, text: str) -> None:
    tx.run("INSERT INTO case_bodies (case_id, part, body) VALUES (?, ?, ?)", case_id, part, text)


def sources(tx: Transaction, record: Record) -> list[Row]:
    """Load the case's copies of its sources, in order, with their text and origin."""
    return tx.rows(
        "SELECT c.*, name, v.digest, text FROM case_sources c JOIN sources s ON s.id = c.source_id"
        " JOIN versions v ON v.source_id = s.id WHERE case_id = ? ORDER BY position",
        record.id,
    )


def request(tx: Transaction, record: Record) -> FrozenRequest:
    """Load the request with its sources' text. Raises if it was purged or altered."""
    stored = body(tx, record, "request")
    if not stored:
        raise Purged(f"The case {record.id} was purged.", "Its text was erased on purpose.")
    loaded = FrozenRequest.from_stored(stored, [row["text"] for row in sources(tx, record)])
    if loaded.digest != record.row["request_digest"]:
        raise _altered(record, "text of a source")
    return loaded


def digests(record: Record, request: FrozenRequest | None) -> Digests:
    """Return the six digests by which feedback names a case. `request` is None once purged."""
    return Digests(
        request=record.row["request_digest"],
        profile=record.row["profile_digest"],
        sources=digest_of(canonical(request.fields["sources"])) if request else None,
        criteria=digest_of(canonical(request.fields["criteria"])) if request else None,
        candidate=record.row["candidate_digest"],
        verdict=record.row["verdict_digest"],
    )


def _altered(record: Record, part: str) -> Conflict:
    hint = "Restore the database from a backup."
    return Conflict(f"The {part} of the case {record.id} does not match its digest.", hint)

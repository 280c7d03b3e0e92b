"""A case's rows. Its bodies are loaded only by those who ask for them."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from citevault.access import Principal
from citevault.cases.canonical import canonical
from citevault.cases.inputs import Digests
from citevault.cases.profiles import CaseRole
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
    """The ledger's rows of those that were claimed."""
    feedback: list[Row]
    """In sequence, without the bodies."""

    @property
    def id(self) -> str:
        return str(self.row["id"])

    @property
    def bindings(self) -> dict[CaseRole, Binding]:
        return {role: Binding(**kept) for role, kept in json.loads(self.row["bindings"]).items()}

    @property
    def assessment(self) -> Row | None:
        """The latest."""
        return next((row for row in reversed(self.feedback) if not row["assessment"]), None)

    @property
    def decision(self) -> Row | None:
        """The latest, unless an assessment has come since."""
        return self.feedback[-1] if self.feedback and self.feedback[-1]["assessment"] else None

    def is_seen_by(self, principal: Principal) -> bool:
        own = principal.name == self.row["principal"] and not self.row["restricted"]
        return "investigate" in principal.scopes and (principal.operator or own)


def where(tx: Transaction, condition: str, *values: Any) -> list[Record]:
    """In the same few queries, however many there are."""
    rows = tx.rows(f"SELECT * FROM cases WHERE {condition}", *values)
    ids = [row["id"] for row in rows]

    def by_case(select: str, order: str) -> dict[str, list[Row]]:
        found = defaultdict(list)
        for row in tx.rows(f"{select} WHERE case_id IN ({marks(ids)}) ORDER BY {order}", *ids):
            found[row["case_id"]].append(row)
        return found

    if not ids:
        return []
    runs = by_case("SELECT * FROM case_runs", "number")
    calls = by_case(
        "SELECT case_id, k.role AS case_role, counted, c.* FROM case_calls k"
        " JOIN calls c ON c.id = call_id",
        "call_id",
    )
    feedback = by_case(
        "SELECT case_id, id, sequence, assessment, outcome, digest, principal, generation,"
        " created_at FROM case_feedback",
        "sequence",
    )
    linked = f"id IN (SELECT job FROM case_runs WHERE case_id IN ({marks(ids)}))"
    job = {job.id: job for job in jobs.where(tx, linked, *ids)}
    return [
        Record(
            row,
            [
                Run(
                    r["number"],
                    job[r["job"]],
                    r["deadline"],
                    json.loads(r["noncompletion"] or "null"),
                )
                for r in runs[row["id"]]
            ],
            {call["case_role"]: call for call in calls[row["id"]]},
            feedback[row["id"]],
        )
        for row in rows
    ]


def get(tx: Transaction, case_id: str) -> Record | None:
    return next(iter(where(tx, "id = ?", case_id)), None)


def of_job(tx: Transaction, job: str) -> Record | None:
    """By the admission's own link, and never by what a job's arguments say."""
    return next(iter(where(tx, "id = (SELECT case_id FROM case_runs WHERE job = ?)", job)), None)


def find(tx: Transaction, principal: Principal, typed: str) -> Record:
    """By its id, or by a beginning of it that is no other's."""
    start = printable(typed).strip().lower()
    found = where(tx, "id >= ? AND id < ?", start, f"{start}z") if len(start) >= SHORT_ID else []
    seen = [r for r in found if r.id.startswith(start) and r.is_seen_by(principal)]
    if len(seen) != 1:
        raise NotFound(f"There is no case {start[:60]!r}.", "`citevault cases list` gives the ids.")
    return seen[0]


def body(tx: Transaction, record: Record, part: str) -> str | None:
    select = "SELECT body FROM case_bodies WHERE case_id = ? AND part = ?"
    kept: str | None = tx.value(select, record.id, part)
    if kept and part != "advice" and digest_of(kept) != record.row[f"{part}_digest"]:
        raise _altered(record, part)
    return kept


def keep(tx: Transaction, case_id: str, part: str, text: str) -> None:
    tx.run("INSERT INTO case_bodies VALUES (?, ?, ?)", case_id, part, text)


def sources(tx: Transaction, record: Record) -> list[Row]:
    return tx.rows(
        "SELECT c.*, name, v.digest, text FROM case_sources c JOIN sources s ON s.id = c.source_id"
        " JOIN versions v ON v.source_id = s.id WHERE case_id = ? ORDER BY position",
        record.id,
    )


def request(tx: Transaction, record: Record) -> FrozenRequest:
    if not (kept := body(tx, record, "request")):
        raise Purged(f"The case {record.id} was purged.", "Its text was erased on purpose.")
    opened = FrozenRequest.opened(kept, [row["text"] for row in sources(tx, record)])
    if opened.digest != record.row["request_digest"]:
        raise _altered(record, "text of a source")
    return opened


def digests(record: Record, frozen: FrozenRequest | None) -> Digests:
    row = record.row
    parts = [
        digest_of(canonical(frozen.fields[p])) if frozen else None for p in ("sources", "criteria")
    ]
    return Digests(
        *(row["request_digest"], row["profile_digest"], parts[0], parts[1]),
        *(row["candidate_digest"], row["verdict_digest"]),
    )


def _altered(record: Record, part: str) -> Conflict:
    hint = "Restore the database from a backup."
    return Conflict(f"The {part} of the case {record.id} does not match its digest.", hint)

"""Store and load memories. A memory's words never change: a correction is another memory."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from citevault.access import Principal
from citevault.errors import NotFound
from citevault.evidence.escaping import printable
from citevault.evidence.source import Citation, Claim, JudgedBy, Support
from citevault.memory import PREFIX as PREFIX
from citevault.sources.visibility import Hidden
from citevault.store import Row, Transaction, marks
from citevault.store.clock import day

KIND = "memory"
State = Literal["proposed", "committed", "superseded", "expired", "forgotten", "rejected", "purged"]
BY_EDIT = "an edit of its file"
"""Who worded a proposal that was made by editing a memory's file."""
BY_DELETION = "the deletion of its file"
"""Who ended a memory that was archived because its file was deleted."""
ACTIVE = "state IN ('proposed', 'committed')"
"""The SQL condition for `Record.is_active`."""


@dataclass(frozen=True)
class Record:
    content: str
    author: str
    visibility: str
    project: str | None
    project_key: str
    tags: list[str]
    citations: list[Citation]
    expires_at: float | None
    replaces: str | None
    worded_by: str | None = None
    """The model or the reviewer, if the words are not the author's."""
    support: Support = "unchecked"
    """How well its citations support it."""
    judged_by: JudgedBy | None = None
    reason: str | None = None
    """Why a person overruled the verdict."""
    key: str = ""
    """A digest of its scope and words, which a repeat shares."""
    id: str = ""
    """The same as the id of its item in the inbox."""
    number: int = 0
    state: State = "proposed"
    source_id: int | None = None
    successor: str | None = None
    approver: str | None = None
    ended_by: str | None = None
    created_at: float = 0
    committed_at: float | None = None
    ended_at: float | None = None

    @property
    def name(self) -> str:
        """Its name as a source."""
        return PREFIX + self.id

    @property
    def scope(self) -> str:
        """Its visibility and project. Only memories of one scope repeat or replace each other."""
        return f"{self.visibility}/{self.project_key}"

    @property
    def private(self) -> bool:
        return self.visibility != "shared"

    @property
    def is_active(self) -> bool:
        """Whether it is pending or committed, and has not ended."""
        return self.state in ("proposed", "committed")

    @property
    def is_file_deleted(self) -> bool:
        """Whether it is archived only because its file was deleted, and so may come back."""
        return self.state == "forgotten" and self.ended_by == BY_DELETION

    @property
    def attribution(self) -> str:
        """Who said it and when, as its citations show it."""
        worded = f" as worded by {self.worded_by}" if self.worded_by else ""
        return f"{self.author}{worded}, {day(self.created_at)}"

    @property
    def claim(self) -> Claim:
        return Claim(
            text=self.content,
            citations=self.citations,
            support=self.support,
            reason=self.reason,
            judged_by=self.judged_by,
        )


def insert(tx: Transaction, record: Record) -> Record:
    row = asdict(record)
    row |= {column: json.dumps(row[column]) for column in ("tags", "citations")}
    del row["number"]
    number = tx.value(
        f"INSERT INTO memories ({', '.join(row)}) VALUES ({marks(row)}) RETURNING number",
        *row.values(),
    )
    return replace(record, number=number)


def update(tx: Transaction, record: Record, **changes: Any) -> Record:
    columns = ", ".join(f"{column} = ?" for column in changes)
    tx.run(f"UPDATE memories SET {columns} WHERE id = ?", *changes.values(), record.id)
    return replace(record, **changes)


def set_citations(tx: Transaction, record: Record, citations: list[Citation]) -> None:
    stored = json.dumps([asdict(cited) for cited in citations])
    tx.run("UPDATE memories SET citations = ? WHERE id = ?", stored, record.id)


def get(tx: Transaction, memory_id: str) -> Record:
    """Load a memory that is known to exist, by its id or its name as a source."""
    [record] = where(tx, "id = ?", memory_id.removeprefix(PREFIX))
    return record


def find(tx: Transaction, principal: Principal, typed: str, *, hidden_too: bool = False) -> Record:
    """Look up the id or source name that a user typed. Raises NotFound if they may not see it."""
    for record in where(tx, "id = ?", printable(typed).strip().removeprefix(PREFIX)):
        if hidden_too or (
            is_visible(record, principal) and not Hidden(tx, principal.visibilities).item(record.id)
        ):
            return record
    raise NotFound(f"There is no memory {typed[:40]!r}.", "`citevault memory list` gives the ids.")


def is_visible(record: Record, principal: Principal) -> bool:
    """Whether the principal may see it. Until approval, only its author and reviewers may."""
    if record.visibility not in principal.visibilities:
        return False
    is_author = record.author == principal.name
    return bool(record.committed_at) or is_author or "review" in principal.scopes


def is_only_its_authors(record: Record, principal: Principal) -> bool:
    """Whether the principal wrote it and nobody else relies on it, so they may forget it."""
    return record.author == principal.name and (record.private or not record.committed_at)


def where(tx: Transaction, condition: str, *values: Any) -> list[Record]:
    """Load the memories that meet an SQL condition."""
    return [_record(row) for row in tx.rows(f"SELECT * FROM memories WHERE {condition}", *values)]


def newest(tx: Transaction, condition: str, *values: Any) -> Iterator[Record]:
    """Yield the matching memories, newest first, in pages so that stopping early is cheap."""
    before = 2**62
    paged = f"{condition} AND number < ? ORDER BY number DESC LIMIT 500"
    while page := where(tx, paged, *values, before):
        yield from page
        before = page[-1].number


def _record(row: Row) -> Record:
    citations = [Citation(**cited) for cited in json.loads(row["citations"])]
    return replace(Record(**dict(row)), tags=json.loads(row["tags"]), citations=citations)

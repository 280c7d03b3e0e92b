"""A memory's row. Its words never change: a correction is another memory."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from citevault.access import Principal
from citevault.errors import NotFound
from citevault.evidence.escaping import printable
from citevault.evidence.source import Citation, Claim, Support
from citevault.sources.visibility import Hidden
from citevault.store import Row, Transaction, marks
from citevault.store.clock import day

KIND = "memory"
PREFIX = "memory/"
State = Literal["proposed", "committed", "superseded", "expired", "forgotten", "rejected", "purged"]
BY_EDIT = "an edit of its file"
"""Who worded a proposal that was made by editing a memory's file."""
STANDING = "state IN ('proposed', 'committed')"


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
    """By its citations."""
    key: str = ""
    id: str = ""
    """That of its item in the inbox."""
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
        """As a source."""
        return PREFIX + self.id

    @property
    def circle(self) -> str:
        """Only memories of one circle repeat, contradict or replace each other."""
        return f"{self.visibility}/{self.project_key}"

    @property
    def private(self) -> bool:
        return self.visibility != "shared"

    @property
    def standing(self) -> bool:
        return self.state in ("proposed", "committed")

    @property
    def said(self) -> str:
        """By whom, and when."""
        worded = f" as worded by {self.worded_by}" if self.worded_by else ""
        return f"{self.author}{worded}, {day(self.created_at)}"

    @property
    def claim(self) -> Claim:
        return Claim(self.content, self.citations, self.support)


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
    """By an id that we stored."""
    [record] = where(tx, "id = ?", memory_id.removeprefix(PREFIX))
    return record


def find(tx: Transaction, principal: Principal, typed: str, *, hidden_too: bool = False) -> Record:
    """By its whole id or its name as a source."""
    for record in where(tx, "id = ?", printable(typed).strip().removeprefix(PREFIX)):
        if hidden_too or (
            is_seen(record, principal) and not Hidden(tx, principal.visibilities).item(record.id)
        ):
            return record
    raise NotFound(f"There is no memory {typed[:40]!r}.", "`citevault memory list` gives the ids.")


def is_seen(record: Record, principal: Principal) -> bool:
    """What never passed the gate is for its author and for reviewers."""
    admitted = bool(record.committed_at) or "review" in principal.scopes
    return record.visibility in principal.visibilities and (
        admitted or record.author == principal.name
    )


def where(tx: Transaction, condition: str, *values: Any) -> list[Record]:
    return [_record(row) for row in tx.rows(f"SELECT * FROM memories WHERE {condition}", *values)]


def newest(tx: Transaction, condition: str, *values: Any) -> Iterator[Record]:
    """Read a page at a time, so that a caller who stops early pays for little."""
    before = 2**62
    paged = f"{condition} AND number < ? ORDER BY number DESC LIMIT 500"
    while page := where(tx, paged, *values, before):
        yield from page
        before = page[-1].number


def _record(row: Row) -> Record:
    citations = [Citation(**cited) for cited in json.loads(row["citations"])]
    return replace(Record(**dict(row)), tags=json.loads(row["tags"]), citations=citations)

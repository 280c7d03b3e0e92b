"""Memories as users get them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from citevault.context import Context
from citevault.errors import InvalidInput, validate_limit
from citevault.evidence.source import Citation, Support
from citevault.index.filters import project_key
from citevault.index.passages import tag_key
from citevault.memory import files, records, staleness
from citevault.memory.records import Record, State
from citevault.sources.visibility import Hidden
from citevault.store import Transaction, marks
from citevault.store.clock import timestamp

MOST_LISTED = 100_000


@dataclass(frozen=True)
class Memory:
    id: str
    content: str
    state: State
    stale: bool
    """What it cites has changed."""
    author: str
    worded_by: str | None
    time: str
    project: str | None
    tags: list[str]
    private: bool
    citations: list[Citation]
    support: Support
    expires: str | None
    approver: str | None
    committed: str | None
    ended: str | None
    ended_by: str | None
    successor: str | None
    path: str | None


@dataclass(frozen=True)
class MemoryList:
    memories: list[Memory]
    warnings: list[str]


def shown(context: Context, memories: Sequence[Record]) -> list[Memory]:
    stale = staleness.among(context, memories)
    return [
        Memory(
            *(m.id, m.content, m.state, m.id in stale, m.author, m.worded_by),
            *(timestamp(m.created_at), m.project, m.tags, m.private, m.citations, m.support),
            *(_time(m.expires_at), m.approver, _time(m.committed_at), _time(m.ended_at)),
            *(m.ended_by, m.successor, files.path_of(m)),
        )
        for m in memories
    ]


def listing(
    context: Context, state: str, project: str | None, tags: Sequence[str], limit: int
) -> MemoryList:
    if state not in ("all", *get_args(State)):
        raise InvalidInput(
            f"There is no state {state!r}.", f"Use all, {', '.join(get_args(State))}."
        )
    validate_limit(limit, MOST_LISTED)
    principal = context.principal
    condition = f"visibility IN ({marks(principal.visibilities)}) AND ? IN ('all', state)"
    values: list[Any] = [*principal.visibilities, state]
    if project:
        condition += " AND project_key = ?"
        values.append(project_key(project))
    wanted = {f"{tag_key(tag)}/" for tag in tags}
    found: list[Record] = []
    with context.db.read() as tx:
        hidden = Hidden(tx, principal.visibilities)
        for memory in records.newest(tx, condition, *values):
            own = [f"{tag_key(tag)}/" for tag in memory.tags]
            tagged = all(any(tag.startswith(w) for tag in own) for w in wanted)
            if tagged and records.is_seen(memory, principal) and not is_hidden(hidden, memory):
                if len(found) == limit:
                    more = f"Only the newest {limit:,} are listed. Raise the limit for more."
                    break
                found.append(memory)
        else:
            more = ""
    return MemoryList(shown(context, found), [more] if more else [])


def is_hidden(hidden: Hidden, memory: Record) -> bool:
    """Only a committed memory makes public the lines that it cites."""
    return bool(memory.citations) and memory.state != "committed" and hidden.item(memory.id)


def lineage(tx: Transaction, memory: Record) -> list[Record]:
    """With all that came before and after it, oldest first."""
    while memory.successor:
        memory = records.get(tx, memory.successor)
    found = [memory]
    for later in found:
        found += records.where(tx, "successor = ?", later.id)
    return sorted(found, key=lambda record: record.number)


def _time(seconds: float | None) -> str | None:
    return timestamp(seconds) if seconds else None

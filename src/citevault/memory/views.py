"""List memories in the form that users get."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, get_args

from citevault.context import Context
from citevault.errors import InvalidInput, validate_limit
from citevault.evidence.source import Citation, JudgedBy, Support
from citevault.evidence.typed_filter import has_words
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
    judged_by: JudgedBy | None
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
    """Turn records into their public form, which says whether each is stale."""
    stale = staleness.among(context, memories)
    return [
        Memory(
            id=memory.id,
            content=memory.content,
            state=memory.state,
            stale=memory.id in stale,
            author=memory.author,
            worded_by=memory.worded_by,
            time=timestamp(memory.created_at),
            project=memory.project,
            tags=memory.tags,
            private=memory.private,
            citations=memory.citations,
            support=memory.support,
            judged_by=memory.claim.judged_by,
            expires=_time(memory.expires_at),
            approver=memory.approver,
            committed=_time(memory.committed_at),
            ended=_time(memory.ended_at),
            ended_by=memory.ended_by,
            successor=memory.successor,
            path=files.path_of(memory),
        )
        for memory in memories
    ]


def listing(
    context: Context,
    state: str,
    project: str | None,
    tags: Sequence[str],
    limit: int,
    *,
    words: str = "",
) -> MemoryList:
    """List the memories that the caller may see and that match, newest first."""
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
    with context.db.read() as tx:
        hidden = Hidden(tx, principal.visibilities)
        matching = (
            memory
            for memory in records.newest(tx, condition, *values)
            if all(_has_tag(memory, tag) for tag in tags)
            and has_words(memory.content, words)
            and records.is_visible(memory, principal)
            and not is_hidden(hidden, memory)
        )
        found = list(islice(matching, limit + 1))
    warnings = []
    if len(found) > limit:
        warnings.append(too_many(limit))
    return MemoryList(shown(context, found[:limit]), warnings)


def too_many(limit: int) -> str:
    return f"Only the newest {limit:,} are listed. Raise the limit for more."


def _has_tag(memory: Record, wanted: str) -> bool:
    """Whether it has the tag, or one nested under it."""
    return any(f"{tag_key(tag)}/".startswith(f"{tag_key(wanted)}/") for tag in memory.tags)


def is_hidden(hidden: Hidden, memory: Record) -> bool:
    """Whether it cites a hidden source. Only a committed memory makes its cited lines public."""
    return bool(memory.citations) and memory.state != "committed" and hidden.item(memory.id)


def lineage(tx: Transaction, memory: Record) -> list[Record]:
    """The memory with all that came before and after it, oldest first."""
    while memory.successor:
        memory = records.get(tx, memory.successor)
    found = [memory]
    for later in found:  # this goes on to those that it appends
        found += records.where(tx, "successor = ?", later.id)
    return sorted(found, key=lambda record: record.number)


def _time(seconds: float | None) -> str | None:
    return timestamp(seconds) if seconds else None

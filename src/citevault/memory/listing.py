"""One memory as the web shows it: with its history, and what the reader may do to it."""

from dataclasses import dataclass

from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.memory import records, staleness
from citevault.memory.views import Memory, MemoryList


@dataclass(frozen=True)
class Opened:
    memory: Memory
    history: list[Memory]
    """Oldest first, and with the memory itself."""
    stale: Finding | None
    may_correct: bool
    may_forget: bool
    warnings: list[str]


def opened(context: Context, typed: str, history: MemoryList) -> Opened:
    """Describe a memory, given what `Memories.history` returned for it."""
    principal = context.principal
    with context.db.read() as tx:
        record = records.find(tx, principal, typed)
    [memory] = [each for each in history.memories if each.id == record.id]
    may_change = record.is_active and "propose" in principal.scopes
    is_reviewer = "review" in principal.scopes
    return Opened(
        memory=memory,
        history=history.memories,
        stale=staleness.among(context, [record]).get(record.id) if memory.stale else None,
        may_correct=may_change and record.state == "committed",
        may_forget=may_change and (is_reviewer or records.is_only_its_authors(record, principal)),
        warnings=history.warnings,
    )

"""Which memories cite lines that have changed. It is derived, never stored."""

from collections.abc import Iterable

from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.memory import records
from citevault.memory.records import Record
from citevault.sources import track_citations
from citevault.sources.track_citations import Anchors


def among(context: Context, memories: Iterable[Record]) -> dict[str, Finding]:
    citing = [memory for memory in memories if memory.citations and memory.state == "committed"]
    if not citing:
        return {}
    track_citations.refresh(context.db, context.settings, [c for m in citing for c in m.citations])
    with context.db.read() as tx:
        anchors = Anchors(tx)
        return {
            memory.id: Finding(
                *("stale", "blocking", anchors.what_happened(cited), memory.name, memory.content),
                old=cited,
                new=anchors.successor(cited),
            )
            for memory in citing
            for cited in memory.citations
            if not anchors.now(cited)
        }


def findings(context: Context) -> list[Finding]:
    with context.db.read() as tx:
        citing = records.where(tx, "state = 'committed' AND citations != '[]'")
    seen = [memory for memory in citing if records.is_seen(memory, context.principal)]
    return list(among(context, seen).values())

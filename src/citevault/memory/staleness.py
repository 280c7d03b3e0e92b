"""Find the memories whose cited lines have changed. Staleness is computed, never stored."""

from collections.abc import Iterable

from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.memory import records
from citevault.memory.records import Record
from citevault.sources import track_citations
from citevault.sources.track_citations import CitationTracker


def among(context: Context, memories: Iterable[Record]) -> dict[str, Finding]:
    """Find the stale ones among these memories. Returns a finding for each, by its id."""
    changed = _changed_among(context, memories)
    return {memory: finding for memory, finding in changed.items() if finding.blocks}


def findings(context: Context) -> list[Finding]:
    """Report each memory that the caller may see, if its evidence or a neighbour has changed."""
    with context.db.read() as tx:
        citing = records.where(tx, "state = 'committed' AND citations != '[]'")
    visible = [memory for memory in citing if records.is_visible(memory, context.principal)]
    return list(_changed_among(context, visible).values())


def _changed_among(context: Context, memories: Iterable[Record]) -> dict[str, Finding]:
    citing = [memory for memory in memories if memory.citations and memory.state == "committed"]
    if not citing:
        return {}
    citations = [cited for memory in citing for cited in memory.citations]
    track_citations.refresh(context.db, context.settings, citations)
    found = {}
    with context.db.read() as tx:
        tracker = CitationTracker(tx)
        for memory in citing:
            if finding := tracker.finding(memory.citations, page=memory.name, claim=memory.content):
                found[memory.id] = finding
    return found

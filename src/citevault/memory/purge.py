"""Erase memories from every table, index and file. Each leaves its id and its dates."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Protocol

from citevault.evidence.quotations import Quotations, words_of
from citevault.evidence.source import TOMBSTONE
from citevault.index import passages
from citevault.llm import ledger
from citevault.memory import records, transitions, views
from citevault.memory.records import Record
from citevault.review import items
from citevault.store import Transaction, marks, versions


class Purge(Protocol):
    """Erases what rests on a memory. Each step returns the places that it cannot reach."""

    def erase(self, tx: Transaction, source_ids: list[int], texts: Sequence[str]) -> list[str]: ...

    def finish(self) -> list[str]: ...


def resting_on(
    tx: Transaction, source_ids: Collection[int], quotations: Quotations
) -> list[Record]:
    """Find the memories that cite these sources, and their other wordings that cite nothing."""
    holders = (
        f"SELECT substr(holder, 8) FROM citations WHERE source_id IN ({marks(source_ids)})"
        " AND holder LIKE 'memory:%'"
    )
    found = {memory.id: memory for memory in records.where(tx, f"id IN ({holders})", *source_ids)}
    waiting = list(found.values())
    while waiting:
        memory = waiting.pop()
        for other in records.where(
            tx,
            "(replaces = ? OR successor = ? OR id = ?) AND state != 'purged'",
            memory.id,
            memory.id,
            memory.successor,
        ):
            is_wording = quotations.are_in(other.content) or _shares_words(memory, other)
            if other.id not in found and not other.citations and is_wording:
                found[other.id] = other
                waiting.append(other)
    return list(found.values())


def _shares_words(memory: Record, other: Record) -> bool:
    """Whether half of the words of the shorter are in the longer, as after a correction."""
    own, others = set(words_of(memory.content)), set(words_of(other.content))
    return 2 * len(own & others) >= min(len(own), len(others))


def other_versions(tx: Transaction, erased: Sequence[Record]) -> list[str]:
    """Name the memories that came before or after the erased ones, and are kept."""
    kept = set()
    for memory in erased:
        related = views.lineage(tx, memory) + records.where(tx, "key = ?", memory.key)
        kept |= {other.id for other in related if other.state != "purged"}
    kept -= {memory.id for memory in erased}
    return [f"The memory {other}, another version of one that went." for other in sorted(kept)]


def purge(tx: Transaction, actor: str, memory: Record, derived: Purge) -> list[str]:
    """Erase a memory. Returns the places where its words may still be."""
    erased = [memory]
    # The proposals that it was edited from have nearly the same words, and so have theirs.
    for later in erased:  # this goes on to those that it appends
        erased += records.where(tx, "successor = ? AND committed_at IS NULL", later.id)
    unreachable = other_versions(tx, erased)
    unreachable += sorted({f"{cited.source}, which it cites." for cited in memory.citations})
    for record in erased:
        erase(tx, actor, record)
    source_ids = [memory.source_id] if memory.source_id else []
    unreachable += derived.erase(tx, source_ids, [record.content for record in erased])
    passages.forget_removed(tx)
    return unreachable


def erase(tx: Transaction, actor: str, memory: Record) -> None:
    """Blank one memory's row, passages and inbox item, and the findings that quote it."""
    if memory.is_active:
        transitions.end(tx, memory, "forgotten", by=actor, at=tx.now())
    tx.run(
        "UPDATE memories SET state = 'purged', content = '', key = '', project = NULL,"
        " project_key = '', tags = '[]', citations = '[]', reason = NULL WHERE id = ?",
        memory.id,
    )
    versions.release(tx, f"memory:{memory.id}")
    if memory.source_id:
        passages.remove(tx, memory.source_id)
        ledger.erase(tx, memory.source_id)
        versions.erase(tx, memory.source_id)
        tx.run("UPDATE sources SET state = 'purged' WHERE id = ?", memory.source_id)
    if own := items.get(tx, memory.id):
        items.rewrite(tx, replace(own, title=TOMBSTONE, findings=[], reason=TOMBSTONE))
    for [later] in tx.rows("SELECT later FROM memory_pairs WHERE earlier = ?", memory.id):
        if item := items.get(tx, later):  # its findings quote this one
            findings = [finding for finding in item.findings if finding.id != memory.id]
            items.rewrite(tx, replace(item, findings=findings))

"""Erase memories from every table, index and file. Each leaves its id and its dates."""

from collections.abc import Callable, Collection
from dataclasses import replace

from citevault.evidence.source import TOMBSTONE
from citevault.index import passages
from citevault.llm import ledger
from citevault.memory import lifecycle, records, views
from citevault.memory.records import Record
from citevault.review import items
from citevault.store import Transaction, marks, versions

Erase = Callable[[Transaction, list[int]], list[str]]
"""Erases what rests on those sources, and returns the places that it cannot reach."""


def citing(tx: Transaction, source_ids: Collection[int]) -> list[Record]:
    holders = (
        f"SELECT substr(holder, 8) FROM citations WHERE source_id IN ({marks(source_ids)})"
        " AND holder LIKE 'memory:%'"
    )
    return records.where(tx, f"id IN ({holders})", *source_ids)


def purge(tx: Transaction, actor: str, memory: Record, erase_derived: Erase) -> list[str]:
    """Returns the places where its words may still be."""
    going = [memory]
    for later in going:  # the proposals that it is an edit of have nearly its words
        going += records.where(tx, "successor = ? AND committed_at IS NULL", later.id)
    kin = views.lineage(tx, memory) + records.where(tx, "key = ?", memory.key)
    kept = {m.id for m in kin if m.state != "purged"} - {m.id for m in going}
    for record in going:
        erase(tx, actor, record)
    unreachable = erase_derived(tx, [memory.source_id] if memory.source_id else [])
    passages.forget_removed(tx)
    return [
        "Git history, backups, exported packs, .citevault/kept, and what was copied elsewhere.",
        *(f"The memory {other}, another version of it." for other in sorted(kept)),
        *(f"{name}, which it cites." for name in {cited.source for cited in memory.citations}),
        *unreachable,
    ]


def erase(tx: Transaction, actor: str, memory: Record) -> None:
    if memory.standing:
        lifecycle.end(tx, memory, "forgotten", actor, tx.now())
    tx.run(
        "UPDATE memories SET state = 'purged', content = '', key = '', project = NULL,"
        " project_key = '', tags = '[]', citations = '[]' WHERE id = ?",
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

"""A purge reaches whatever rests on a source: memories, conversations, plans, cases and pages."""

from collections.abc import Sequence
from dataclasses import replace

from citevault.ask.inquiry import review_handler as plans
from citevault.cases import purge as cases
from citevault.conflicts import records as conflicts
from citevault.context import Context
from citevault.conversations import turns
from citevault.evidence.quotations import Quotations
from citevault.jobs import records as jobs
from citevault.llm import ledger
from citevault.maintenance import purge_files, purge_records, purge_recovered
from citevault.memory import purge as memories
from citevault.memory import recall
from citevault.pins import purge as pins
from citevault.prompts import origins
from citevault.sources import removal, removal_target, sources_file
from citevault.store import Transaction, git, marks, versions
from citevault.wiki import files
from citevault.wiki import purge as pages


def remove(
    context: Context, source: str, *, purge: bool, dry_run: bool, digest: str | None
) -> removal.Removal:
    """Take a source or a folder out of the vault, and with `purge` erase its text everywhere."""
    db, settings = context.db, context.settings
    removal_target.refresh(db, settings, source)
    if purge:
        removal_target.read_excluded(db, settings, source)
    run = Purge(context)
    removed = removal.remove(
        db, context.principal, source, run.erase, digest=digest, purge=purge, dry_run=dry_run
    )
    if dry_run:
        return removed
    sources_file.save(db, settings, by_command=True)
    left = run.finish() if purge else []
    left += git.commit(settings.vault, "Purge a source" if purge else "Remove a source")
    return replace(removed, unreachable=[*removed.unreachable, *left])


class Purge:
    """One purge, of sources or of a memory: `erase` in its transaction, and then `finish`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._quotations = Quotations()
        self._digests: set[str] = set()
        self._first_seen = 0.0
        # Edits on disk must be in the database first, or they would bring the text back.
        files.refresh(context)
        recall.refresh(context)

    def erase(self, tx: Transaction, source_ids: list[int], texts: Sequence[str] = ()) -> list[str]:
        """Erase what rests on the sources, or quotes them or `texts`. Returns what is left."""
        actor, quotations = self._context.principal.name, self._quotations
        vault = self._context.settings.vault
        quotations.add(texts)
        left = purge_recovered.tie_by_words(tx, source_ids)
        self._learn(tx, source_ids)
        self._first_seen = _first_seen(tx, source_ids)
        copies = purge_records.erase_copies(tx, source_ids, quotations)

        resting = memories.resting_on(tx, [*source_ids, *copies], quotations)
        quotations.add(memory.content for memory in resting)
        left += memories.other_versions(tx, resting)
        for memory in resting:
            memories.erase(tx, actor, memory)
        gone = [*source_ids, *copies, *(memory.source_id for memory in resting if memory.source_id)]
        self._learn(tx, gone[len(source_ids) :])

        jobs.erase_results(tx)
        conflicts.erase(tx, gone)
        plans.erase(tx, gone)
        left += pins.erase(tx, vault, gone, quotations)
        own_reads = purge_records.erase_own_reads(tx, source_ids, quotations)
        cases.erase(tx, [*gone, *own_reads])
        purge_records.erase_results(tx, [*gone, *own_reads], quotations)
        for conversation in turns.erase_answers(tx, [*gone, *own_reads]):
            ledger.erase(tx, conversation)
            name = tx.value("SELECT name FROM sources WHERE id = ?", conversation)
            left.append(f"The questions of {name}.")
        for conversation in turns.forgotten(tx):  # kept only for the memories that cited them
            versions.drop_uncited(tx, conversation)
        left += pages.erase(tx, actor, gone, quotations)
        purge_records.erase_quotations(tx, quotations)
        # Before the commit, since nothing could find them again after a crash.
        left += purge_files.erase_from_strays(tx, vault, quotations)
        left += purge_files.erase_from_packs(vault, quotations, self._digests)
        left += origins.erase(self._context.settings, quotations, self._digests)
        return list(dict.fromkeys(left + purge_records.still_quoting(tx, quotations, gone)))

    def finish(self) -> list[str]:
        """After the commit: write the files, and clear the database's. Returns what is left."""
        context = self._context
        files.flush(context)
        with context.db.read() as tx:  # the flush may have put an edited file aside
            strays = purge_files.erase_from_strays(tx, context.settings.vault, self._quotations)
        return [
            *strays,
            *purge_files.copies_left(context, self._digests, self._first_seen),
            *context.db.scrub(),
            "Git history, copies that others made, and what a model's server kept.",
        ]

    def _learn(self, tx: Transaction, source_ids: Sequence[int]) -> None:
        for source_id in source_ids:
            for digest, text in tx.rows(
                "SELECT digest, text FROM versions WHERE source_id = ?", source_id
            ):
                self._digests.add(digest)
                self._quotations.add([text or ""])


def _first_seen(tx: Transaction, source_ids: Sequence[int]) -> float:
    select = f"SELECT min(created_at) FROM versions WHERE source_id IN ({marks(source_ids)})"
    return tx.value(select, *source_ids) or 0.0

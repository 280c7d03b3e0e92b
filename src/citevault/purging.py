"""A purge reaches whatever rests on a source: memories, conversations, plans, cases and pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from citevault.ask.inquiry import gate as plans
from citevault.cases import purging as cases
from citevault.context import Context
from citevault.conversations import turns
from citevault.jobs import records as jobs
from citevault.llm import ledger
from citevault.memory import purging as memories
from citevault.sources import removal
from citevault.store import Transaction, reads, versions
from citevault.wiki import files
from citevault.wiki import purging as pages


@contextmanager
def following(context: Context) -> Iterator[memories.Erase]:
    """Around a removal. It gives what a purge must call, and then writes the files."""
    files.settle(context)
    yield partial(_erase, context.principal.name)
    files.flush(context)


def remove(
    context: Context, source: str, *, purge: bool, dry_run: bool, digest: str | None
) -> removal.Removal:
    with following(context) as erase:
        return removal.remove(
            context.db, context.principal, source, erase, purge=purge, dry_run=dry_run
        )


def _erase(actor: str, tx: Transaction, source_ids: list[int]) -> list[str]:
    jobs.erase_results(tx)
    for read in reads.of_the_vault(tx):  # they hold titles and names of anything
        versions.erase(tx, read)
        ledger.erase(tx, read)
    resting = memories.citing(tx, source_ids)
    for memory in resting:
        memories.erase(tx, actor, memory)
    gone = [*source_ids, *(memory.source_id for memory in resting if memory.source_id)]
    plans.erase(tx, gone)
    cases.erase(tx, [*gone, *reads.of_the_vault(tx)])
    talked = turns.erase_answers(tx, [*gone, *reads.of_the_vault(tx)])
    for conversation in talked:
        ledger.erase(tx, conversation)
    for conversation in turns.forgotten(tx):  # kept only for the memories that cited them
        versions.drop_uncited(tx, conversation)
    return ["The questions of conversations."] * bool(talked) + pages.erase(tx, actor, gone)

"""Memories in search and ask. With none in the vault, this loads little and costs two queries."""

from contextlib import suppress
from dataclasses import replace

from citevault.context import Context
from citevault.errors import StoreError
from citevault.evidence.terms import content_terms, term_set
from citevault.index.filters import Filter, project_key
from citevault.index.search import Found, Match
from citevault.store import Transaction, edits, outbox

# The share of a query's terms that a pending memory needs to be mentioned.
PENDING_MATCH = 0.5
PENDING_NAMED = 5
BIND_TASK = "bind_memories "
"""In `upkeep` while citations wait for their sources. The newest source's id follows it."""
FOLDER_SEEN = "memory/"
"""In `vault_files` once this database has met its folder. A file that comes later is a proposal."""


def recover(context: Context) -> None:
    """When a vault is opened: give a new database the memories that the folder has."""
    db, vault = context.db, context.settings.vault
    if db.path.parent.suffix == ".from":  # the index behind `ask --from` shares the vault's folder
        return
    with db.read() as tx:
        if not is_new(tx):
            return
    # On a full disk the vault still opens, and the next opening tries again.
    with suppress(StoreError):
        if any((vault / "memory").glob("*/*.md")):
            from citevault.memory import recovery

            recovery.bring_back(context)
        else:
            with db.write() as tx:
                mark_folder_seen(tx)


def mark_folder_seen(tx: Transaction) -> None:
    outbox.saw(tx, FOLDER_SEEN, f"node {tx.node}")


def is_new(tx: Transaction) -> bool:
    """Whether the database has no memories, and has never met this folder."""
    is_known = tx.value(
        "SELECT 1 WHERE EXISTS (SELECT 1 FROM memories)"
        " OR EXISTS (SELECT 1 FROM vault_files WHERE path = ? AND hash = ?)",
        FOLDER_SEEN,
        f"node {tx.node}",
    )
    return not is_known and tx.keeps_files()


def refresh(context: Context) -> list[str]:
    """Archive what has expired, and bind citations whose sources have come. Returns warnings."""
    with context.db.read() as tx:
        due = tx.value(
            "SELECT 1 FROM memories WHERE state IN ('proposed', 'committed') AND expires_at <= ?"
            " LIMIT 1",
            tx.now(),
        )
        can_bind = tx.value(
            "SELECT 1 FROM upkeep WHERE task LIKE ?"
            " AND task != ? || CAST((SELECT coalesce(max(id), 0) FROM sources) AS TEXT)",
            f"{BIND_TASK}%",
            BIND_TASK,
        )
    if not (due or can_bind):
        return []
    from citevault.memory import citation_binding, lifecycle

    try:
        if can_bind:
            citation_binding.bind_waiting(context)
        if due:
            lifecycle.expire(context)
    except StoreError as error:  # the database still answers
        return [f"The memories could not be brought up to date. {error}"]
    return []


def take_in_edits(context: Context) -> list[str]:
    """Propose the edits of committed memories' files, and the new files. Returns warnings."""
    vault = context.settings.vault
    with context.db.read() as tx:
        if not tx.keeps_files():
            return []
        paths = edits.unseen_in(tx, vault, "memory/committed")
        for folder in ("memory/inbox", "memory/committed"):
            # Editors and file managers keep hidden files of their own beside ours.
            paths += [path for path in edits.strays(tx, vault, folder) if "/." not in path]
        # Another process may be writing or deleting these just now.
        paths = [p for p in paths if not tx.value("SELECT 1 FROM outbox WHERE path = ?", p)]
    warnings = refresh(context)
    if not paths:
        return warnings
    from citevault.memory import import_edits

    return warnings + import_edits.take_in(context, paths)


def pending(context: Context, query: str, within: Filter) -> list[str]:
    """A warning of the caller's own proposals that match, lest they think them lost."""
    with context.db.read() as tx:
        rows = tx.rows(
            "SELECT id, content, project_key FROM memories WHERE state = 'proposed' AND author = ?",
            context.principal.name,
        )
    terms, project = set(content_terms(query)), project_key(within.project)
    ids = [
        memory
        for memory, content, its_project in rows
        if project in ("", its_project)
        and len(terms & term_set(content)) >= max(PENDING_MATCH * len(terms), 1)
    ]
    named = ", ".join(ids[:PENDING_NAMED]) + ", …" * (len(ids) > PENDING_NAMED)
    return [f"A memory of yours that matches is pending review: {named}."] if ids else []


def marked(context: Context, found: Found) -> Found:
    """A memory is stale when what it cites has changed."""
    if not found.has("memory"):
        return found
    from citevault.memory import records, staleness

    with context.db.read() as tx:
        names = {m.evidence.source for m in found.matches if m.evidence.kind == "memory"}
        memories = {name: records.get(tx, name) for name in names}
    stale = staleness.among(context, memories.values())

    def mark(match: Match) -> Match:
        memory = memories.get(match.evidence.source)
        if memory and memory.state != "committed":
            return replace(match, state="archived")
        if memory and memory.id in stale:
            return replace(match, state="stale", stale=[memory.content])
        return match

    warnings = [f"Memory {memory} is stale: {why.message}" for memory, why in stale.items()]
    return replace(
        found, matches=list(map(mark, found.matches)), warnings=[*found.warnings, *warnings]
    )

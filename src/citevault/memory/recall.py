"""The memories' part in opening, syncing and searching a vault.

Every search loads this module, so it imports the rest of the package only when there is work to do.
"""

from contextlib import suppress
from dataclasses import replace

from citevault.context import Context
from citevault.errors import StoreError
from citevault.evidence.terms import content_terms, term_set
from citevault.index.filters import Filter, project_key
from citevault.index.search import Found, Match
from citevault.memory import BIND_TASK
from citevault.store import Transaction, edits, outbox

# The share of a query's terms that a pending memory needs to be mentioned.
PENDING_MATCH = 0.5
PENDING_NAMED = 5

FOLDER_SEEN = "memory/"
"""Marks in `vault_files` that this database has read its folder. Later files are proposals."""


def recover(context: Context) -> None:
    """Give a new database the memories whose files the folder has. Runs when a vault is opened."""
    db, vault = context.db, context.settings.vault
    if db.is_path_index:
        return
    with db.read() as tx:
        if not _is_new_database(tx):
            return
    # On a full disk the vault still opens, and the next opening tries again.
    with suppress(StoreError):
        if not any((vault / "memory").glob("*/*.md")):
            with db.write() as tx:
                _mark_folder_seen(tx)
            return
        from citevault.memory import recovery

        with db.write() as tx:
            if not _is_new_database(tx):  # another process was first
                return
            recovery.commit_approved(tx, context)
            _mark_folder_seen(tx)
        recovery.propose_the_rest(context)


def _mark_folder_seen(tx: Transaction) -> None:
    outbox.record_seen(tx, FOLDER_SEEN, f"node {tx.node}")


def _is_new_database(tx: Transaction) -> bool:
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
    from citevault.memory import citation_binding, transitions

    try:
        if can_bind:
            citation_binding.bind_waiting(context)
        if due:
            transitions.expire(context)
    except StoreError as error:  # the database still answers
        return [f"The memories could not be brought up to date. {error}"]
    return []


def import_files(context: Context) -> list[str]:
    """Import what was edited, added or deleted among the memories' files. Returns warnings."""
    vault = context.settings.vault
    with context.db.read() as tx:
        if not tx.keeps_files():
            return []
        paths = edits.unseen_in(tx, vault, "memory/committed")
        for folder in ("memory/inbox", "memory/committed"):
            # Editors and file managers keep hidden files of their own beside ours.
            paths += [path for path in edits.strays(tx, vault, folder) if "/." not in path]
        # Another process may be writing or deleting these just now.
        queued = {path for [path] in tx.rows("SELECT path FROM outbox")}
        paths = [path for path in paths if path not in queued]
        has_memories = tx.value("SELECT 1 FROM memories LIMIT 1")
    warnings = refresh(context)
    if not paths and not has_memories:
        return warnings
    from citevault.memory import import_edits

    return warnings + import_edits.import_files(context, paths)


def pending_warnings(context: Context, query: str, within: Filter) -> list[str]:
    """Warn of the caller's own proposals that match the query, so that they do not seem lost."""
    with context.db.read() as tx:
        rows = tx.rows(
            "SELECT id, content, project_key FROM memories WHERE state = 'proposed' AND author = ?",
            context.principal.name,
        )
    terms = set(content_terms(query))
    project = project_key(within.project)
    least_shared = max(PENDING_MATCH * len(terms), 1)
    ids = [
        memory_id
        for memory_id, content, its_project in rows
        if project in ("", its_project) and len(terms & term_set(content)) >= least_shared
    ]
    if not ids:
        return []
    named = ", ".join(ids[:PENDING_NAMED])
    if len(ids) > PENDING_NAMED:
        named += ", …"
    return [f"A memory of yours that matches is pending review: {named}."]


def mark_stale(context: Context, found: Found) -> Found:
    """Mark the memories among the matches that are archived, or stale as their sources changed."""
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


def newest_first(context: Context, found: Found) -> Found:
    """Where the memories among the matches differ, put the newest first, and warn of the older."""
    if not found.has("memory"):
        return found
    from citevault.memory import differing

    names = [match.evidence.source for match in found.matches if match.evidence.kind == "memory"]
    newer = differing.newer_than(context, names)
    matches = differing.newest_first(found.matches, lambda match: match.evidence.source, newer)
    notices = [differing.notice(name, newer[name]) for name in sorted(newer)]
    return replace(found, matches=matches, warnings=[*found.warnings, *notices])

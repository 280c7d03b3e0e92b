"""Memories in search and ask. With none in the vault, this loads little and costs two queries."""

from dataclasses import replace
from pathlib import PurePosixPath

from citevault.context import Context
from citevault.errors import StoreError
from citevault.evidence.terms import content_terms, term_set
from citevault.index.filters import Filter, project_key
from citevault.index.search import Found, Match
from citevault.store import edits

# The share of a query's terms that a pending memory needs to be mentioned.
PENDING_MATCH = 0.5
PENDING_NAMED = 5


def settle(context: Context) -> list[str]:
    """Archive what has expired. Returns warnings."""
    with context.db.read() as tx:
        due = tx.value(
            "SELECT 1 FROM memories WHERE state IN ('proposed', 'committed') AND expires_at <= ?"
            " LIMIT 1",
            tx.now(),
        )
    if not due:
        return []
    from citevault.memory import lifecycle

    try:
        lifecycle.expire(context)
    except StoreError as error:  # the database still answers
        return [f"Some memories have expired, and could not be archived. {error}"]
    return []


def take_in_edits(context: Context) -> list[str]:
    """A hand edit of a committed memory's file is proposed as its correction. Returns warnings."""
    vault = context.settings.vault
    with context.db.read() as tx:
        edited = edits.unseen_in(tx, vault, "memory/committed")
        strays = [p for f in ("inbox", "committed") for p in edits.strays(tx, vault, f"memory/{f}")]
    warnings = [
        f"{path} is no memory, and is left alone. Use `citevault remember`." for path in strays
    ]
    if not edited:
        return warnings
    from citevault.memory import gate, records

    with context.db.read() as tx:
        memories = [records.get(tx, PurePosixPath(path).stem) for path in edited]
    return warnings + gate.Gate(context).take_in([m for m in memories if m.state == "committed"])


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

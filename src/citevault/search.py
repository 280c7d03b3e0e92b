"""Search sources, pages and memories together, and mark what is no longer current."""

from dataclasses import replace
from functools import partial

from citevault.context import Context
from citevault.index.filters import Filter
from citevault.index.search import Found, Index, Mode
from citevault.memory import recall
from citevault.sources import freshness
from citevault.sources.skips import has_lock
from citevault.wiki import files


def refresh(context: Context) -> list[str]:
    """Import edited pages and archive expired memories, before a read. Returns warnings."""
    return files.refresh(context) + recall.refresh(context)


def hits(
    context: Context, index: Index, query: str, within: Filter, mode: Mode, top_k: int
) -> Found:
    """Find the hits that `citevault search` shows, each checked against its file."""
    warnings = refresh(context)
    if within.as_of is not None:  # only then are archived memories searched
        from citevault.sources.visibility import Hidden

        with context.db.read() as tx:
            withheld = Hidden(tx, within.visibilities).holders("memory:")
        within = replace(within, withheld_memories=sorted(withheld))
    search = partial(index.search, query, within, mode, top_k)
    found = recall.mark_stale(context, freshness.current(context.db, context.settings, search))
    if within.as_of is None:
        found = recall.newest_first(context, found)
    if found.has("page"):
        from citevault.wiki import search_hits

        found = search_hits.marked(context, found)
    if has_lock(context.settings.vault):
        from citevault.pins import outdated

        found = outdated.marked(context, found, within)
        found = replace(found, matches=found.matches[:top_k])
    pending = recall.pending_warnings(context, query, within)
    return replace(found, warnings=[*warnings, *found.warnings, *pending])


def evidence(
    context: Context, index: Index, within: Filter, query: str, limit: int, *, asking: bool = False
) -> Found:
    """Find passages that a claim may rest on. A page leads to the sources that it cites.

    When `asking` a question, what people wrote into pages by hand is given too.
    """

    def search() -> Found:
        found = index.candidates(query, within, limit)
        if not found.has("page"):
            return found
        from citevault.wiki import search_hits

        return search_hits.through(context, found, query, hand_written=asking)

    found = recall.mark_stale(context, freshness.current(context.db, context.settings, search))
    pending = recall.pending_warnings(context, query, within) if asking else []
    current = [match for match in found.matches if match.state != "stale"]
    found = replace(found, matches=current, warnings=[*found.warnings, *pending])
    # An answer says that such a statement is out of date, so it must find it.
    if not asking and has_lock(context.settings.vault):
        from citevault.pins import outdated

        return outdated.without_outdated(context, found, within)
    return found

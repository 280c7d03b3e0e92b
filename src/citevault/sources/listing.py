"""The lists of files that the web pages show, a window at a time."""

import json
from dataclasses import dataclass

from citevault.context import Context
from citevault.index import embedding
from citevault.sources.visibility import Hidden, shown_files
from citevault.store import Row, marks

RECENT_UPLOADS = 10


@dataclass(frozen=True)
class Files:
    files: list[Row]
    """With a name, state, reason and digest. Those that need attention come first."""
    matching: int
    counts: dict[str, int]
    passages: int
    pending_vectors: int


def has_sources(context: Context) -> bool:
    with context.db.read() as tx:
        return bool(tx.value("SELECT 1 FROM passages LIMIT 1"))


def source_files(context: Context, words: str, state: str, offset: int, limit: int) -> Files:
    """A window of the files whose names hold `words`. An empty `state` stands for any."""
    context.principal.require("read")
    visible = context.principal.visibilities
    named = (
        "FROM files f LEFT JOIN sources s ON s.id = source_id"
        f" WHERE coalesce(visibility, 'shared') IN ({marks(visible)})"
        f" AND {shown_files(visible)} AND instr(lower(f.name), lower(?)) > 0"
    )
    with context.db.read() as tx:
        grouped = tx.rows(f"SELECT f.state, count(*) {named} GROUP BY f.state", *visible, words)
        window = tx.rows(
            f"SELECT f.name, f.state, reason, digest {named} AND ? IN ('', f.state)"
            " ORDER BY f.state NOT IN ('failed', 'unavailable'), f.name LIMIT ? OFFSET ?",
            *visible,
            words,
            state,
            limit,
            offset,
        )
        passages = tx.value("SELECT count(*) FROM passages")
        pending = embedding.pending(tx, embedding.model_key(context.encoders))
    counts = dict(map(tuple, grouped))
    matching = counts.get(state, 0) if state else sum(counts.values())
    return Files(
        files=window, matching=matching, counts=counts, passages=passages, pending_vectors=pending
    )


def dropped_uploads(context: Context) -> list[dict[str, str]]:
    """The recent uploads that could not be read. They are not kept, so only their jobs know."""
    with context.db.read() as tx:
        rows = tx.rows(
            "SELECT result FROM jobs WHERE principal = coalesce(?, principal)"
            " AND result IS NOT NULL AND arguments LIKE '%\"uploads\":%'"
            " ORDER BY created_at DESC LIMIT ?",
            context.principal.confined_to,
            RECENT_UPLOADS,
        )
        files = (file for [row] in rows[::-1] for file in json.loads(row)["files"])
        latest = {file["source"]: file for file in files}
        dropped = [file for file in latest.values() if file["status"] in ("failed", "skipped")]
        return Hidden(tx, context.principal.visibilities).without(dropped)

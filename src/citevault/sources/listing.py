"""The list of files that the web pages show, a window at a time."""

from collections import Counter
from dataclasses import dataclass

from citevault.context import Context
from citevault.evidence.typed_filter import has_words
from citevault.index import embedding
from citevault.sources.visibility import shown_files, shown_sources
from citevault.store import Transaction, marks
from citevault.store.clock import timestamp

REMOVED = "removed"


@dataclass(frozen=True)
class ListedFile:
    name: str
    state: str
    reason: str | None = None
    namespace: str | None = None
    versions: int = 0
    """How many are kept."""
    changed: str | None = None
    """When the vault saw its present text come."""

    @property
    def can_be_read(self) -> bool:
        return self.versions > 0 and self.state != REMOVED


@dataclass(frozen=True)
class Files:
    files: list[ListedFile]
    """Those that need attention come first."""
    matching: int
    counts: dict[str, int]
    passages: int
    pending_vectors: int


def has_sources(context: Context) -> bool:
    with context.db.read() as tx:
        return bool(tx.value("SELECT 1 FROM passages LIMIT 1"))


def source_files(context: Context, words: str, state: str, offset: int, limit: int) -> Files:
    """A window of the files whose names hold `words`. An empty `state` is any but "removed"."""
    context.principal.require("read")
    with context.db.read() as tx:
        states = _states_by_name(tx, context.principal.visibilities)
        if words:  # not in SQL, since SQLite knows the case of ASCII letters only
            states = {name: states[name] for name in states if has_words(name, words)}
        counts = Counter(states.values())
        wanted = {state} if state else counts.keys() - {REMOVED}
        names = [name for name in states if states[name] in wanted]
        names.sort(key=lambda name: (states[name] not in ("failed", "unavailable"), name))
        return Files(
            files=_described(tx, {name: states[name] for name in names[offset : offset + limit]}),
            matching=len(names),
            counts=dict(sorted(counts.items())),
            passages=tx.value(
                "SELECT count(*) FROM passages JOIN sources s ON s.id = source_id"
                " WHERE s.kind = 'file'"
            ),
            pending_vectors=embedding.pending(tx, embedding.model_key(context.encoders)),
        )


def _states_by_name(tx: Transaction, visible: tuple[str, ...]) -> dict[str, str]:
    files = tx.rows(
        "SELECT f.name, f.state FROM files f LEFT JOIN sources s ON s.id = source_id"
        f" WHERE coalesce(visibility, 'shared') IN ({marks(visible)}) AND {shown_files(visible)}",
        *visible,
    )
    states: dict[str, str] = dict(map(tuple, files))
    # The owner can still read these, and must be able to find them to purge them.
    for (name,) in tx.rows(
        "SELECT name FROM sources s WHERE kind = 'file' AND state = 'removed'"
        f" AND visibility IN ({marks(visible)}) AND {shown_sources(visible)}",
        *visible,
    ):
        if states.get(name, "skipped") == "skipped":
            states[name] = REMOVED
    return states


def _described(tx: Transaction, states: dict[str, str]) -> list[ListedFile]:
    if not states:
        return []
    rows = tx.rows(
        "SELECT f.name, reason, namespace, count(v.digest) AS versions,"
        # A text that comes back keeps its first date, so the end of the one before counts too.
        " max(coalesce(retired_at, created_at)) AS changed"
        " FROM files f LEFT JOIN sources s ON s.id = f.source_id"
        " LEFT JOIN versions v ON v.source_id = s.id AND v.text IS NOT NULL"
        f" WHERE f.name IN ({marks(states)}) GROUP BY f.name, reason, namespace",
        *states,
    )
    found = {
        name: ListedFile(
            name=name,
            state=states[name],
            reason=reason,
            namespace=namespace,
            versions=versions,
            changed=timestamp(changed) if changed else None,
        )
        for name, reason, namespace, versions, changed in rows
    }
    return [found.get(name) or ListedFile(name, state) for name, state in states.items()]

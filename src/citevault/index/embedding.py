"""Give passages their vectors. Each batch commits, so an interrupted run loses only that one."""

from citevault.encoders import Encoders
from citevault.index import blocks, passages
from citevault.progress import Progress
from citevault.store import Database, Transaction, marks

BATCH = 128
_PENDING = (
    "FROM passages p WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE model = ? AND hash = p.hash)"
    " AND id BETWEEN ? AND ?"
)


def model_key(encoders: Encoders) -> str:
    """What a vector depends on besides its passage. No vector has the key of an absent model."""
    return f"{encoders.digest('embed')}{' multilingual' if encoders.settings.multilingual else ''}"


def pending(tx: Transaction, model: str) -> int:
    count = f"SELECT count(*) {_PENDING}"
    return sum(tx.value(count, model, *span) for span in _spans(tx, model, 0))


def fill(
    db: Database, encoders: Encoders, progress: Progress, first: int = 0, *, behind: bool = False
) -> None:
    """For the passages from the id `first` on. `behind` leaves a core to queries."""
    if _waiting(db, model_key(encoders), first):
        _embed(db, encoders, progress, first, behind=behind)
    _sketch(db, model_key(encoders), first)


def _spans(tx: Transaction, model: str, first: int) -> list[tuple[int, int]]:
    """The ranges of ids in which a vector can be missing."""
    spans: list[tuple[int, int]] = []
    for start, last in map(blocks.span, blocks.unsketched(tx, model)):
        follows = spans and spans[-1][1] + 1 == start
        if last >= first:
            spans.append((spans.pop()[0] if follows else max(start, first), last))
    return spans


def _waiting(db: Database, model: str, first: int) -> list[int]:
    """One passage for each text that has no vector."""
    with db.read() as tx:
        select = f"SELECT hash, id {_PENDING} ORDER BY id"
        rows = [row for span in _spans(tx, model, first) for row in tx.rows(select, model, *span)]
    return list({row[0]: row[1] for row in rows}.values())


def _sketch(db: Database, model: str, first: int) -> None:
    """Not the last block, which the next passage would change."""
    with db.read() as tx:
        near = range(first // blocks.SIZE - 1, blocks.count(tx) - 1)
        missing = [] if tx.is_postgres else blocks.unsketched(tx, model)
        due = [block for block in missing if block in near and _is_whole(tx, model, block)]
    for block in due:
        from citevault.index import vectors_sqlite

        with db.write() as tx:
            if _is_whole(tx, model, block):
                vectors_sqlite.store(tx, model, block)


def _is_whole(tx: Transaction, model: str, block: int) -> bool:
    return not tx.value(f"SELECT 1 {_PENDING} LIMIT 1", model, *blocks.span(block))


def _embed(
    db: Database, encoders: Encoders, progress: Progress, first: int, *, behind: bool
) -> None:
    embedder = encoders.embedder()
    model = model_key(encoders)  # known only now, if the model had to be fetched
    ids = _waiting(db, model, first)
    for done in range(0, len(ids), BATCH):
        progress("Embedding", done, len(ids))
        batch = ids[done : done + BATCH]
        with db.read() as tx:
            rows = tx.rows(f"SELECT * FROM passages WHERE id IN ({marks(batch)})", *batch)
        texts = {row["hash"]: passages.passage_of(row).prose for row in rows}
        readable = {key: text for key, text in texts.items() if encoders.understands(text)}
        vectors = embedder.embed(list(readable.values()), spare=behind and encoders.in_demand())
        blobs = {key: v.astype("<f2").tobytes() for key, v in zip(readable, vectors, strict=True)}
        with db.write() as tx:
            # Through the passage, so that one purged meanwhile leaves no vector.
            tx.run_many(
                "INSERT INTO vectors SELECT ?, hash, ? FROM passages WHERE id = ? AND hash = ?"
                " ON CONFLICT DO NOTHING",
                [(model, blobs.get(r["hash"], b""), r["id"], r["hash"]) for r in rows],
            )
            if tx.is_postgres:
                from citevault.index import vectors_postgres

                vectors_postgres.add(tx, model, blobs)
            passages.changed(tx)
        if done % (8 * blocks.SIZE) == 0:  # so that searches meanwhile stay quick
            _sketch(db, model, first)
    progress("Embedding", len(ids), len(ids))

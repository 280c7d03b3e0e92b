"""Give passages their vectors. Each batch commits, so an interrupted run loses only that one."""

from citevault.encoders import Encoders
from citevault.index import blocks, passages, postings
from citevault.progress import Progress
from citevault.store import Database, Row, Transaction, marks

BATCH = 128
_PENDING = (
    "FROM passages p WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE model = ? AND hash = p.hash)"
    " AND id BETWEEN ? AND ?"
)


def model_key(encoders: Encoders) -> str:
    """Name the model and settings that vectors depend on. No vector has an absent model's key."""
    return f"{encoders.digest('embed')}{' multilingual' if encoders.settings.multilingual else ''}"


def is_in_use(tx: Transaction, encoders: Encoders) -> bool:
    """Whether any passage has a vector. None has in a vault that was added with `--no-embed`."""
    return bool(tx.value("SELECT 1 FROM vectors WHERE model = ? LIMIT 1", model_key(encoders)))


def pending(tx: Transaction, model: str) -> int:
    """Count the passages that have no vector."""
    if not tx.value("SELECT 1 FROM vectors WHERE model = ? LIMIT 1", model):
        return postings.count_passages(tx)
    count = f"SELECT count(*) {_PENDING}"
    return sum(tx.value(count, model, *span) for span in _spans(tx, model, 0))


def fill(db: Database, encoders: Encoders, progress: Progress, first: int = 0) -> None:
    """Embed the passages from the id `first` on."""
    if waiting := _waiting(db, model_key(encoders), first):
        progress("Embedding", 0, len(waiting))  # before the model is fetched, which takes a while
        _embed(db, encoders, progress, first)
    _sketch(db, model_key(encoders), first)


def _spans(tx: Transaction, model: str, first: int) -> list[tuple[int, int]]:
    """The ranges of ids in which a vector can be missing. Neighbouring blocks are joined."""
    spans: list[tuple[int, int]] = []
    for start, last in map(blocks.span, blocks.unsketched(tx, model)):
        if last < first:
            continue
        if spans and spans[-1][1] + 1 == start:
            spans[-1] = (spans[-1][0], last)
        else:
            spans.append((max(start, first), last))
    return spans


def _waiting(db: Database, model: str, first: int) -> list[int]:
    """One passage for each text that has no vector."""
    with db.read() as tx:
        select = f"SELECT hash, id {_PENDING} ORDER BY id"
        rows = [row for span in _spans(tx, model, first) for row in tx.rows(select, model, *span)]
    return list({row[0]: row[1] for row in rows}.values())


def _sketch(db: Database, model: str, first: int) -> None:
    """Store the sketches that are due. The last block is left, as the next passage changes it."""
    with db.read() as tx:
        near = range(first // blocks.SIZE - 1, blocks.count(tx) - 1)
        missing = blocks.unsketched(tx, model)
        due = [block for block in missing if block in near and _has_all_vectors(tx, model, block)]
    for block in due:
        with db.write() as tx:
            if _has_all_vectors(tx, model, block):
                _store_sketch(tx, model, block)


def _store_sketch(tx: Transaction, model: str, block: int) -> None:
    if tx.is_postgres:  # it has an index of its own, and needs to know only that none is missing
        blocks.store_sketch(tx, model, block, ids=b"", signs=b"")
        return
    from citevault.index import vectors_sqlite

    vectors_sqlite.store(tx, model, block)


def _has_all_vectors(tx: Transaction, model: str, block: int) -> bool:
    return not tx.value(f"SELECT 1 {_PENDING} LIMIT 1", model, *blocks.span(block))


def _embed(db: Database, encoders: Encoders, progress: Progress, first: int) -> None:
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
        vectors = embedder.embed(list(readable.values()))
        blobs = {
            key: vector.astype("<f2").tobytes()
            for key, vector in zip(readable, vectors, strict=True)
        }
        with db.write() as tx:
            _store(tx, model, rows, blobs)
        if done % (8 * blocks.SIZE) == 0:  # so that searches meanwhile stay quick
            _sketch(db, model, first)
    progress("Embedding", len(ids), len(ids))


def _store(tx: Transaction, model: str, rows: list[Row], blobs: dict[bytes, bytes]) -> None:
    """Store these passages' vectors. One that the model cannot read gets an empty vector."""
    # Selected from the passage, so that one purged meanwhile leaves no vector.
    tx.run_many(
        "INSERT INTO vectors (model, hash, vector)"
        " SELECT ?, hash, ? FROM passages WHERE id = ? AND hash = ? ON CONFLICT DO NOTHING",
        [(model, blobs.get(row["hash"], b""), row["id"], row["hash"]) for row in rows],
    )
    if tx.is_postgres:
        from citevault.index import vectors_postgres

        vectors_postgres.add(tx, model, blobs)
    passages.changed(tx)

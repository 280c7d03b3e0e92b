"""Give passages their vectors. Each batch commits, so an interrupted run loses only that one."""

from citevault.encoders import Encoders
from citevault.index import passages
from citevault.progress import Progress
from citevault.store import Database, Transaction, marks

BATCH = 128
_PENDING = (
    "FROM passages p WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE model = ? AND hash = p.hash)"
    " AND id >= ?"
)


def model_key(encoders: Encoders) -> str:
    """What a vector depends on besides its passage. No vector has the key of an absent model."""
    return f"{encoders.digest('embed')}{' multilingual' if encoders.settings.multilingual else ''}"


def pending(tx: Transaction, model: str, first: int = 0) -> int:
    count: int = tx.value(f"SELECT count(*) {_PENDING}", model, first)
    return count


def fill(
    db: Database, encoders: Encoders, progress: Progress, first: int = 0, *, behind: bool = False
) -> None:
    """For the passages from the id `first` on. `behind` leaves a core to queries."""
    with db.read() as tx:
        if not pending(tx, model_key(encoders), first):
            return
    embedder = encoders.embedder()
    model = model_key(encoders)
    with db.read() as tx:
        rows = tx.rows(f"SELECT min(id) {_PENDING} GROUP BY hash ORDER BY 1", model, first)
    ids = [row[0] for row in rows]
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
                from citevault.index import pgvectors

                pgvectors.add(tx, model, blobs)
            passages.changed(tx)
    progress("Embedding", len(ids), len(ids))

"""Up to a million passages in SQLite. The text is recombined and the vectors are synthetic."""

import os
import tempfile
import time
from pathlib import Path
from statistics import mean, median, quantiles

import beside_tantivy
import numpy as np
import synthetic
from datasets import data_folder, records
from programs import CITEVAULT, Server, measure, warm

from citevault import Vault
from citevault.index import blocks, embedding, vectors_sqlite
from citevault.index.filters import Filter
from citevault.index.vectors import Vectors
from citevault.vault import context_of

SIZES = (200_000, 1_000_000)
QUERIES = 100


def recall(vault: Vault, queries: list[str]) -> float:
    """Return the share of the ten truly nearest vectors that the approximate index finds."""
    context = context_of(vault)
    index = vectors_sqlite.InMemory()
    model = embedding.model_key(context.encoders)
    asked = np.array(context.encoders.embedder().embed(queries))
    with context.db.read() as tx:
        each = (Vectors.between(tx, model, *blocks.span(n)) for n in range(blocks.count(tx)))
        ids, cosines = zip(*((one.ids, one.rows @ asked.T) for one in each), strict=True)
        truly = np.concatenate(ids)[np.argpartition(-np.concatenate(cosines), 10, axis=0)[:10]]
        found = [index.nearest(tx, model, query, Filter(["shared"]), 10) for query in asked]
    return mean(len(set(true) & set(hits)) / 10 for true, hits in zip(truly.T, found, strict=True))


def sync_one_edit(vault: Vault, docs: Path) -> None:
    with (docs / "7.md").open("a", encoding="utf-8") as file:
        file.write("One more sentence.\n")
    began = time.process_time()
    vault.sync()
    synced = time.process_time()
    files = len([entry.stat() for entry in os.scandir(docs)])
    listing = time.process_time() - synced
    print(f"sync after one edit: {synced - began:.2f} s; stat of {files:,} files: {listing:.2f} s")


def as_programs(home: Path, queries: list[str]) -> None:
    began = time.perf_counter()
    Vault.open(home / "vault").close()
    print(f"open: {1000 * (time.perf_counter() - began):.0f} ms")
    for mode in ("keyword", "hybrid"):
        command = [CITEVAULT, "search", "--mode", mode, "--vault", "vault"]
        cold = median(measure([*command, query], home)[0] for query in queries[:9])
        calls = [{"query": query, "mode": mode} for query in queries]
        server = Server([CITEVAULT, "mcp", "--vault", "vault"], "kb_search", calls)
        [times], peak = warm([server], home, 1)
        print(
            f"{mode}: cold command {cold:.2f} s; warm p50 {median(times):.3f} s,"
            f" p95 {quantiles(times, n=20)[-1]:.3f} s, {peak:.0f} MB",
            flush=True,
        )


def main() -> None:
    folder = data_folder() / "scifact"
    queries = [query["text"] for query in records(folder / "queries.jsonl")][:QUERIES]
    for passages in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            home = Path(scratch)
            with Vault.open(home / "vault", create=True) as vault:
                synthetic.fill(vault, passages, folder)
                size = context_of(vault).db.path.stat().st_size / 1e9
                print(f"{vault.status().passages:,} passages take {size:.1f} GB")
                print(f"nearest ten found: {recall(vault, queries):.3f}")
                peer = beside_tantivy.index_of(vault, home / "tantivy")
                beside_tantivy.compare(vault, peer, queries)
                sync_one_edit(vault, home / "docs")
            as_programs(home, queries)


if __name__ == "__main__":
    main()

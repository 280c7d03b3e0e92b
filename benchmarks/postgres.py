"""Search on PostgreSQL beside SQLite: its ranking on SciFact, and its speed on a large vault."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median, quantiles
from unittest.mock import patch

import psutil
import retrieval
import synthetic
from datasets import abstracts, community, data_folder, records, vault_of

from citevault import Vault
from citevault.vault import context_of

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from databases import VARIABLE, Cluster, sql
from serving import Served, ended

PASSAGES = 200_000
QUERIES = 150
WRITES = 500
SERVER = ("-c fsync=on", "-c shared_buffers=1GB", "-c max_wal_size=4GB", "-c random_page_cost=1.1")


@contextmanager
def migrated(vault: Vault, cluster: Cluster) -> Iterator[Vault]:
    began = time.perf_counter()
    url = cluster.empty()
    vault.migrate(url)
    print(f"Migrated in {time.perf_counter() - began:.0f} s", flush=True)
    with patch.dict(os.environ, {VARIABLE: url}), Vault.open(vault.path) as copy:
        yield copy


def ranking(cluster: Cluster, folder: Path) -> None:
    with vault_of(abstracts(folder / "corpus.jsonl")) as vault, migrated(vault, cluster) as copy:
        for mode in ("keyword", "hybrid"):
            both = [retrieval.score(one, folder, mode)[0] for one in (vault, copy)]
            print(f"SciFact {mode}: nDCG@10 {both[0]:.4f} on SQLite, {both[1]:.4f} on PostgreSQL")


def speed(vaults: dict[str, Vault], queries: list[str]) -> None:
    filters = {"keyword": {}, "hybrid": {}, "hybrid, in one file": {"path": "docs/7.md"}}
    for what, more in filters.items():
        times = {name: [] for name in vaults}
        found = {name: [] for name in vaults}
        for query in queries * 2:  # the first round warms both
            for name, vault in vaults.items():
                began = time.perf_counter()
                hits = vault.search(query, mode=what.partition(",")[0], top_k=10, **more).hits
                times[name].append(1000 * (time.perf_counter() - began))
                found[name].append({hit.reference for hit in hits})
        warm = {name: taken[len(queries) :] for name, taken in times.items()}
        figures = [
            f"{n} {median(t):.0f} ms, p95 {quantiles(t, n=20)[-1]:.0f}" for n, t in warm.items()
        ]
        same = mean(len(a & b) / len(a) for a, b in zip(*found.values(), strict=True) if a)
        print(f"{what}: {'; '.join(figures)}; {same:.3f} of the first ten are the same", flush=True)


def writing(cluster: Cluster, scratch: Path) -> None:
    corpus = community(scratch)
    for name, url in {"SQLite": "", "PostgreSQL": cluster.prepared()}.items():
        with (
            patch.dict(os.environ, {VARIABLE: url}),
            Vault.open(scratch / name, create=True) as vault,
        ):
            began = time.perf_counter()
            vault.add(corpus, embed=False)
            added = time.perf_counter()
            for number in range(WRITES):
                vault.tokens.create(f"holder{number}")
            rate = WRITES / (time.perf_counter() - added)
            print(f"{name}: add {added - began:.1f} s; {rate:.0f} small writes a second")
            if url:
                with Served(vault, env={VARIABLE: f"{url}?application_name=served"}) as served:
                    ended(vault, vault.jobs.audit().id)
                    own = "FROM pg_stat_activity WHERE application_name = 'served'"
                    [[open_now]] = sql(vault, f"SELECT count(*) {own}")
                    memory = psutil.Process(served.process.pid).memory_info().rss / 1e6
                    print(f"A `serve` after one job: {open_now} connections, {memory:.0f} MB")


def large(cluster: Cluster, folder: Path, scratch: Path) -> None:
    queries = [query["text"] for query in records(folder / "queries.jsonl")][:QUERIES]
    with Vault.open(scratch / "vault", create=True) as vault:
        synthetic.fill(vault, PASSAGES, folder)
        with migrated(vault, cluster) as copy:
            [[size]] = sql(copy, "SELECT pg_database_size(current_database())")
            sizes = f"{context_of(vault).db.path.stat().st_size / 1e9:.1f} and {size / 1e9:.1f}"
            print(f"{copy.status().passages:,} passages take {sizes} GB")
            speed({"SQLite": vault, "PostgreSQL": copy}, queries)


def main() -> None:
    folder = data_folder() / "scifact"
    with Cluster(*SERVER) as cluster, tempfile.TemporaryDirectory() as scratch:
        writing(cluster, Path(scratch))
        ranking(cluster, folder)
        large(cluster, folder, Path(scratch))


if __name__ == "__main__":
    main()

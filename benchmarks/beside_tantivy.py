"""Time a vault's search in turns with tantivy's, on the same passages and in one process."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles

import tantivy

from citevault import Vault
from citevault.evidence.language import FUNCTION_WORDS
from citevault.vault import context_of

HITS = 10
ROUNDS = 3


def index_of(vault: Vault, folder: Path) -> tantivy.Index:
    """Index the text of the vault's passages, with English stemming."""
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("text", stored=True, tokenizer_name="en_stem")
    folder.mkdir()
    index = tantivy.Index(schema.build(), path=str(folder))
    writer = index.writer(heap_size=500_000_000, num_threads=1)
    with context_of(vault).db.read() as tx:
        for [text] in tx.stream("SELECT text FROM passages"):
            writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index


def compare(vault: Vault, index: tantivy.Index, queries: list[str]) -> None:
    """Print the processor time of each kind of search. A query's time is its median."""
    searcher = index.searcher()

    def with_tantivy(query: str, ignored: frozenset[str] = frozenset()) -> object:
        words = [word for word in re.findall(r"\w+", query.lower()) if word not in ignored]
        found = searcher.search(index.parse_query(" ".join(words), ["text"]), HITS)
        return [searcher.doc(address) for _, address in found.hits]

    searches: dict[str, Callable[[str], object]] = {
        "tantivy": with_tantivy,
        "tantivy without function words": lambda query: with_tantivy(query, FUNCTION_WORDS),
        "keyword": lambda query: vault.search(query, mode="keyword", top_k=HITS),
        "keyword in a scope": lambda query: vault.search(
            query, mode="keyword", top_k=HITS, scope="self"
        ),
        "hybrid": lambda query: vault.search(query, mode="hybrid", top_k=HITS),
    }
    times = {name: [[] for _ in queries] for name in searches}
    for _ in range(ROUNDS):
        for number, query in enumerate(queries):
            for name, search in searches.items():
                began = time.process_time()
                search(query)
                times[name][number].append(1000 * (time.process_time() - began))
    p95 = {}
    for name, by_query in times.items():
        medians = [median(rounds) for rounds in by_query]
        p95[name] = quantiles(medians, n=20)[-1]
        print(f"{name}: p50 {median(medians):.1f} ms, p95 {p95[name]:.1f} ms")
    print(f"p95 of keyword / tantivy: {p95['keyword'] / p95['tantivy']:.2f}")
    print(f"p95 of hybrid / keyword: {p95['hybrid'] / p95['keyword']:.2f}", flush=True)

"""Which reads a question gets with no language model, and how long choosing takes.

Usage: python benchmarks/selection.py DATA [--misses tuning|held_out|documents]
"""

import argparse
import json
import random
import statistics
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import datasets

from citevault import Vault
from citevault.readers.operation import SEARCH

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "examples"
PUBLIC = {
    "squad2": "questions",
    "wikiqa": "questions",
    "locomo": "questions",
    "cranfield": "queries",
    "scifact": "queries",
    "financebench": "questions",
    "lfqa": "claims",
}
READERS = """
[readers]
app = { type = "git", path = "app" }
code = { type = "project", path = "app" }
host = { type = "host" }
containers = { type = "docker", socket = "docker.sock" }
media = { type = "plex", url = "http://127.0.0.1:8103" }
"""


@contextmanager
def registry_over(files):
    """Nothing is read, so none of the readers' sources needs to exist."""
    examples = (EXAMPLES / "readers.toml").read_text(encoding="utf-8")
    with datasets.vault_of(files, embed=False) as vault:
        (vault.path / "citevault.toml").write_text(READERS + examples, encoding="utf-8")
        with Vault.open(vault.path) as configured:
            yield configured.operations._registry


def observatory():
    return {f.name: f.read_text(encoding="utf-8") for f in (EXAMPLES / "observatory").iterdir()}


def public_questions(data):
    """The questions of each set, all of which are for documents."""
    files = {name: data / name / f"{file}.jsonl" for name, file in PUBLIC.items()}
    for name, file in (files | {"handbooks": HERE / "handbook_questions.jsonl"}).items():
        texts = (row.get("question") or row["text"] for row in datasets.records(file))
        yield name, list(dict.fromkeys(texts))


def labelled(half):
    lines = (HERE / f"selection_{half}.jsonl").read_text(encoding="utf-8").splitlines()
    return [(row["question"], set(row["reads"])) for row in map(json.loads, lines)]


def score(name, questions, registry, shown):
    """A question is right if it gets exactly its live reads. One labelled with none is an order."""
    misses = []
    for question, wanted in questions:
        plan = registry.plan(question)
        chosen = {read.operation.name for read in plan.reads}
        if chosen != wanted - {SEARCH} or (plan.order == "plain") == bool(wanted):
            misses.append((question, wanted, plan))
    on_documents = sum(wanted == {SEARCH} for _, wanted in questions)
    strays = [plan for _, wanted, plan in misses if wanted == {SEARCH}]
    sure = sum(any(read.is_sure for read in plan.reads) for plan in strays)
    orders = sum(plan.order == "plain" for plan in strays)
    print(
        f"{name}: exactly right {len(questions) - len(misses)} of {len(questions)}."
        f" Of {on_documents} on documents, {sure} add a live read,"
        f" {len(strays) - sure - orders} do if no document answers, and {orders} are orders"
    )
    for question, wanted, plan in misses if shown else ():
        reads = [read.operation.name + ("" if read.is_sure else "?") for read in plan.reads]
        print(f"  {question}  {sorted(wanted)} -> {plan.order or reads}")


def speed(questions, registry):
    """Copies under other readers' names share every term, which is the slowest case."""
    operations = registry.operations
    live = [operation for operation in operations if not operation.name.startswith("vault.")]
    copies = [
        replace(operation, name=f"site{number}.{operation.name.partition('.')[2]}")
        for number, operation in enumerate(random.Random(0).choices(live, k=200 - len(operations)))
    ]
    times, large = [], replace(registry, operations=[*operations, *copies])
    for question, _ in questions:
        began = time.perf_counter()
        large.plan(question)
        times.append(1000 * (time.perf_counter() - began))
    median, later = statistics.median(times), max(times[1:])
    print(
        f"200 operations: median {median:.1f} ms, first {times[0]:.1f}, slowest other {later:.1f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses")
    given = parser.parse_args()
    with registry_over(observatory()) as registry:
        speed(labelled("held_out"), registry)
        for half in ("tuning", "held_out"):
            score(half, labelled(half), registry, given.misses == half)
        for name, questions in public_questions(given.data):
            on_documents = [(question, {SEARCH}) for question in questions]
            score(name, on_documents, registry, given.misses == "documents")


if __name__ == "__main__":
    main()

"""Which reads a question gets with no model, and how long choosing takes.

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


def public_sets(data):
    """Each with its documents, and its questions."""
    for name, texts, questions in (
        ("squad2", "corpus", "questions"),
        ("locomo", "turns", "questions"),
        ("cranfield", "corpus", "queries"),
    ):
        rows = datasets.records(data / name / f"{texts}.jsonl")
        asked = datasets.records(data / name / f"{questions}.jsonl")
        text = "\n\n".join(row["text"] for row in rows)
        yield name, {"all.md": text}, [(r.get("question") or r["text"], {SEARCH}) for r in asked]


def chosen(question, registry):
    made = registry.plan(question)
    return {wanted.operation.name for wanted in made.reads} | ({SEARCH} if made.subjects else set())


def labelled(half):
    lines = (HERE / f"selection_{half}.jsonl").read_text(encoding="utf-8").splitlines()
    return [(row["question"], set(row["reads"])) for row in map(json.loads, lines)]


def score(name, questions, registry, shown):
    got = [(question, reads, chosen(question, registry)) for question, reads in questions]
    misses = [row for row in got if row[1] != row[2]]
    documents = [row for row in got if row[1] == {SEARCH}]
    print(
        f"{name}: exactly right {len(got) - len(misses)} of {len(got)};"
        f" of {len(documents)} on documents, {sum(bool(r[2] - {SEARCH}) for r in documents)}"
        f" read live and {sum(not r[2] for r in documents)} were refused"
    )
    for question, wanted, made in misses if shown else ():
        print(f"  {question}  {sorted(wanted)} -> {sorted(made)}")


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
        speed(labelled("tuning") + labelled("held_out"), registry)
        for half in ("tuning", "held_out"):
            score(half, labelled(half), registry, given.misses == half)
    for name, files, questions in public_sets(given.data):
        with registry_over(files) as registry:
            score(name, questions, registry, given.misses == "documents")


if __name__ == "__main__":
    main()

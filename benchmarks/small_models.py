"""Embedding beside bare onnxruntime, and a warm `ask` beside qmd, on the community corpus."""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from datasets import community
from programs import CITEVAULT, QMD, QUERIES, Server, measure, warm
from tokenizers import Tokenizer

from citevault import Vault
from citevault.encoders import cache
from citevault.index import passages
from citevault.vault import context_of

ROUNDS = 3
BATCH = 16
CORES = os.cpu_count() or 1
QUESTIONS = (
    "Who can approve a cherry pick?",
    "How long is the term of a steering committee member?",
    "What are the requirements for becoming a reviewer?",
    "Who may vote in the steering committee election?",
    "What should I do about a flaky test?",
    "How do I report a code of conduct violation?",
    "When is an inactive member removed from the organization?",
    "How many sponsors does a new member need?",
    "What does an OWNERS file contain?",
    "Which changes need an API review?",
    "How do I request a new Slack channel?",
    "What is the boiling point of ethanol?",
)


def bare(folder: Path, texts: list[str]) -> float:
    """Time onnxruntime alone on tokenised texts, in the quicker of two ways to use all cores."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(512)
    tokenizer.enable_padding()
    texts = sorted(texts, key=len)
    taken = []
    for size, threads, runs in ((1, 1, CORES), (BATCH, CORES, 1)):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(str(folder / "model.onnx"), options)
        batches = (
            tokenizer.encode_batch(texts[at : at + size]) for at in range(0, len(texts), size)
        )
        feeds = [
            {
                "input_ids": np.array([one.ids for one in batch]),
                "attention_mask": np.array([one.attention_mask for one in batch]),
                "token_type_ids": np.array([one.type_ids for one in batch]),
            }
            for batch in batches
        ]
        began = time.perf_counter()
        with ThreadPoolExecutor(runs) as pool:
            list(pool.map(lambda feed, session=session: len(session.run(None, feed)), feeds))
        taken.append(time.perf_counter() - began)
    return min(taken)


def embedding(folder: Path, scratch: Path) -> None:
    ours, theirs = [], []
    for number in range(ROUNDS):
        with Vault.open(scratch / str(number), create=True) as vault:
            vault.add(folder, embed=False)
            context = context_of(vault)
            context.encoders.embedder()
            with context.db.read() as tx:
                rows = tx.rows("SELECT * FROM passages GROUP BY hash")
            texts = [passages.passage_of(row).prose for row in rows]
            texts = [text for text in texts if context.encoders.understands(text)]
            began = time.perf_counter()
            vault.sync()
            ours.append(len(texts) / (time.perf_counter() - began))
            model = cache.find(context.encoders.name("embed"), context.encoders.settings)
            theirs.append(len(texts) / bare(model.folder, texts))
    ratio = median(a / b for a, b in zip(ours, theirs, strict=True))
    rates = f"{median(ours):.0f} a second, bare {median(theirs):.0f}"
    print(f"{len(texts)} passages: {rates}; ours / bare: {ratio:.2f}")


def asking(corpus: Path, home: Path) -> None:
    with Vault.open(home / "vault", create=True) as vault:
        began = time.perf_counter()
        vault.add(corpus)
        print(f"add with vectors: {time.perf_counter() - began:.0f} s")
        edited = corpus / "community-membership.md"
        edited.write_text(edited.read_text("utf-8").replace("sponsors", "backers", 1), "utf-8")
        totals = {"Embedding": 0}
        vault.sync(progress=lambda step, _, total: totals.update({step: total}))
        print(f"after one word was changed, {totals['Embedding']} passages were embedded")
    calls = [{"question": question} for question in QUESTIONS]
    server = Server([CITEVAULT, "mcp", "--vault", "vault"], "kb_ask", calls)
    [times], peak = warm([server], home, ROUNDS)
    print(f"warm ask: p50 {median(times):.3f} s, {peak:.0f} MB")
    if QMD:
        measure([QMD, "collection", "add", str(corpus), "--name", "community"], home)
        cold = median(measure([QMD, "search", query], home)[0] for query in QUERIES)
        print(f"cold qmd search: {cold:.3f} s; ask / that: {median(times) / cold:.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = community(Path(scratch))
        embedding(corpus / "contributors" / "guide", Path(scratch))
        asking(corpus, Path(scratch))


if __name__ == "__main__":
    main()

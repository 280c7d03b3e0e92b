"""Embedding beside bare onnxruntime, and `ask` and `verify` beside one cold search by qmd."""

import os
import resource
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from datasets import abstracts, community, data_folder, records
from huggingface_hub import hf_hub_download
from programs import CITEVAULT, QMD, measure
from retrieval import score
from tokenizers import Tokenizer

from citevault import Vault
from citevault.encoders import ENGLISH
from citevault.index import passages
from citevault.vault import context_of

ROUNDS = 3
BATCH = 16
CORES = os.cpu_count() or 1
# Model-written, from obsidian-help. The last two are false.
PARAPHRASES = (
    "Obsidian keeps notes as plain Markdown files in a local folder.",
    "With the Plus plan, old versions of a note are kept for a year.",
    "Restricted mode stops community plugins from running.",
    "When you rename a file, Obsidian can update the links that point to it.",
    "The graph view draws each note as a circle and each link as a line.",
    "A tag cannot consist of digits alone.",
    "Canvas lets you arrange notes on an infinite surface.",
    "A lost encryption password can be recovered by the Obsidian team.",
    "Tags may contain spaces.",
)


class Seconds(NamedTuple):
    clock: float
    processor: float
    """On all cores together. Unlike the clock, it changes little when the machine is busy."""


def timed(work, *arguments) -> Seconds:
    def now() -> np.ndarray:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        processor = time.process_time() + children.ru_utime + children.ru_stime
        return np.array([time.perf_counter(), processor])

    began = now()
    work(*arguments)
    return Seconds(*(now() - began))


def compared(ours: list[Seconds], theirs: list[Seconds]) -> str:
    mine, other = (Seconds(*np.median(times, axis=0)) for times in (ours, theirs))
    return (
        f"{mine.clock:.2f} s, ratio {mine.clock / other.clock:.2f};"
        f" processor {mine.processor:.2f} s, ratio {mine.processor / other.processor:.2f}"
    )


def published(file: str) -> str:
    repo, _, revision = ENGLISH["embed"].partition("@")
    return hf_hub_download(repo, file, revision=revision)


def bare(texts: list[str]) -> Seconds:
    """Time the published graph on tokenised texts, in the quicker of two ways to use all cores."""
    tokenizer = Tokenizer.from_file(published("tokenizer.json"))
    tokenizer.enable_truncation(512)
    tokenizer.enable_padding()
    texts = sorted(texts, key=len)
    taken = []
    for size, threads, runs in ((1, 1, CORES), (BATCH, CORES, 1)):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(published("onnx/model_quantized.onnx"), options)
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
        taken.append(timed(run_all, session, feeds, runs))
    return min(taken)


def run_all(session: onnxruntime.InferenceSession, feeds: list[dict], at_once: int) -> None:
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(lambda feed: len(session.run(None, feed)), feeds))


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
            ours.append(timed(vault.sync))
            theirs.append(bare(texts))
    print(f"embedding {len(texts)} passages, against the published graph: {compared(ours, theirs)}")


def adding(corpus: Path, scratch: Path) -> None:
    with Vault.open(scratch / "whole", create=True) as vault:
        print(f"add with vectors: {timed(vault.add, corpus).clock:.0f} s")
        edited = corpus / "community-membership.md"
        edited.write_text(edited.read_text("utf-8").replace("sponsors", "backers", 1), "utf-8")
        totals = {"Embedding": 0}
        vault.sync(progress=lambda step, _, total: totals.update({step: total}))
        print(f"after one word was changed, {totals['Embedding']} passages were embedded")


def half_embedded(scratch: Path) -> None:
    """Search Cranfield while only every second abstract has its vector."""
    cranfield = data_folder() / "cranfield"
    halves = [scratch / "embedded", scratch / "waiting"]
    for number, (name, text) in enumerate(abstracts(cranfield / "corpus.jsonl").items()):
        halves[number % 2].mkdir(exist_ok=True)
        (halves[number % 2] / name).write_text(text, "utf-8")
    with Vault.open(scratch / "half", create=True) as vault:
        vault.add(halves[0])
        vault.add(halves[1], embed=False)
        queries = [query["text"] for query in records(cranfield / "queries.jsonl")]
        hits = [hit for query in queries for hit in vault.search(query, mode="hybrid").hits]
        share = np.mean([hit.source.startswith("waiting/") for hit in hits])
        figure, _ = score(vault, cranfield, "hybrid")
    print(f"half embedded: nDCG@10 {figure:.3f}; {share:.0%} of the hits have no vector")


def answering(notes: Path, home: Path) -> None:
    """Time `ask` and `verify` in turns with qmd, as commands and in a process that is running."""
    rows = records(Path(__file__).with_name("handbook_questions.jsonl"))
    questions = [row["question"] for row in rows if row["folder"] == notes.name][::16]
    measure([QMD, "collection", "add", str(notes), "--name", "notes"], home)
    with Vault.open(home / "vault", create=True) as vault:
        vault.add(notes)
        for name, texts in (("ask", questions), ("verify", PARAPHRASES)):
            command = [CITEVAULT, name, "--vault", "vault"]
            in_process = getattr(vault, name)
            in_process(texts[-1])
            measure([*command, texts[-1]], home)
            qmd, cold, warm = [], [], []
            for text in texts:
                qmd.append(timed(measure, [QMD, "search", text], home))
                cold.append(timed(measure, [*command, text], home))
                warm.append(timed(in_process, text))
            print(f"{name} as a command, against qmd: {compared(cold, qmd)}")
            print(f"{name} warm, against qmd: {compared(warm, qmd)}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if QMD:
            notes = data_folder() / "vaults" / "obsidian-help"
            answering(shutil.copytree(notes, scratch / notes.name), scratch)
        half_embedded(scratch)
        corpus = community(scratch)
        embedding(corpus / "contributors" / "guide", scratch)
        adding(corpus, scratch)


if __name__ == "__main__":
    main()

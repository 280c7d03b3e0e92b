"""A large vault: passages of SciFact's sentences, with made-up vectors."""

import random
import re
from pathlib import Path

import numpy as np
from datasets import abstracts, vault_of

from citevault import Vault
from citevault.index import embedding, passages
from citevault.vault import context_of

ABSTRACTS = 2000
SECTIONS = 50  # in a file
SENTENCES = 3  # in a section
STEP = 10_000  # passages in a transaction


def vectors_of(vault: Vault) -> dict[str, np.ndarray]:
    """Return one vector for each file, by its name."""
    with context_of(vault).db.read() as tx:
        rows = tx.rows(
            "SELECT name, vector FROM vectors JOIN passages USING (hash)"
            " JOIN sources s ON s.id = source_id WHERE length(vector) > 0"
        )
    return {Path(name).name: np.frombuffer(vector, "<f2") for name, vector in rows}


def fill(vault: Vault, size: int, scifact: Path) -> None:
    """Add passages. Each one's vector mixes those of its sentences' abstracts with noise."""
    texts = dict([*abstracts(scifact / "corpus.jsonl").items()][:ABSTRACTS])
    with vault_of(texts) as small:
        real = vectors_of(small)
    sentences = {
        sentence: name
        for name in real
        for sentence in re.findall(r"(?m)^[A-Z][\w ,()-]{40,200}\.$", texts[name])
    }
    pool = list(sentences)
    pick = random.Random(0)
    noise = np.random.default_rng(0)
    docs = vault.path.with_name("docs")
    docs.mkdir()
    for file in range(size // SECTIONS):
        parts = (f"# {n}\n\n{'  '.join(pick.sample(pool, SENTENCES))}\n\n" for n in range(SECTIONS))
        (docs / f"{file}.md").write_text("".join(parts), encoding="utf-8")
    vault.add(docs, embed=False)
    context = context_of(vault)
    model = embedding.model_key(context.encoders)
    select = "SELECT hash, text FROM passages"
    for first in range(0, size, STEP):
        with context.db.write() as tx:
            for key, text in tx.rows(f"{select} WHERE id > ? AND id <= ?", first, first + STEP):
                own = text.rpartition("\n")[2].split("  ")
                vector = sum(real[sentences[s]] for s in own if s in sentences)
                vector = vector + noise.normal(0, 0.02, 384)
                unit = (vector / np.linalg.norm(vector)).astype("<f2").tobytes()
                tx.run(
                    "INSERT OR IGNORE INTO vectors (model, hash, vector) VALUES (?, ?, ?)",
                    model,
                    key,
                    unit,
                )
            passages.changed(tx)
    vault.sync()  # builds the approximate index

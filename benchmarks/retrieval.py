"""Ranking quality: nDCG@10 on SciFact and Cranfield, in each search mode."""

import csv
import math
from collections import defaultdict
from pathlib import Path
from statistics import mean

from datasets import abstracts, data_folder, records, vault_of

from citevault import Vault

MODES = ("keyword", "hybrid", "best")
# Enough passages to hold ten different documents.
HITS = 40


def relevant_documents(qrels: Path) -> dict[str, set[str]]:
    relevant = defaultdict(set)
    with qrels.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if int(row["score"]) > 0:
                relevant[row["query-id"]].add(row["corpus-id"])
    return relevant


def ndcg(ranking: list[str], relevant: set[str]) -> float:
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    found = sum(gain for gain, name in zip(gains, ranking, strict=False) if name in relevant)
    return found / sum(gains[: len(relevant)])


def score(vault: Vault, folder: Path, mode: str) -> tuple[float, int]:
    """Return the mean nDCG@10 and the number of queries."""
    relevant = relevant_documents(folder / "qrels.tsv")
    scores = []
    for query in records(folder / "queries.jsonl"):
        if relevant[query["_id"]]:
            hits = vault.search(query["text"], top_k=HITS, mode=mode).hits
            documents = dict.fromkeys(Path(hit.source).stem for hit in hits)
            scores.append(ndcg(list(documents), relevant[query["_id"]]))
    return mean(scores), len(scores)


def main() -> None:
    for name in ("scifact", "cranfield"):
        folder = data_folder() / name
        with vault_of(abstracts(folder / "corpus.jsonl")) as vault:
            for mode in MODES:
                figure, queries = score(vault, folder, mode)
                print(f"{name} {mode}: nDCG@10 {figure:.3f} over {queries} queries")


if __name__ == "__main__":
    main()

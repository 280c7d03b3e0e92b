"""Finding what was said: recall@10 of the evidence turns of LoCoMo, in each search mode."""

import json
from collections import defaultdict
from statistics import mean

from datasets import data_folder, records, vault_of

MODES = ("keyword", "hybrid", "best")
FIELDS = ("speaker", "date", "text", "image_caption")
# Its fifth category asks about things that nobody said.
CATEGORIES = (1, 2, 3, 4)


def main() -> None:
    folder = data_folder() / "locomo"
    conversations = defaultdict(list)
    for turn in records(folder / "turns.jsonl"):
        conversations[turn["conversation"]].append(turn)
    questions = [
        question
        for question in records(folder / "questions.jsonl")
        if question["category"] in CATEGORIES and question["evidence"]
    ]
    recalls = defaultdict(list)
    for name, turns in conversations.items():
        lines = [json.dumps({key: turn[key] for key in FIELDS if key in turn}) for turn in turns]
        with vault_of({"chat.jsonl": "\n".join(lines)}) as vault:
            for question in (q for q in questions if q["conversation"] == name):
                wanted = set(question["evidence"])
                for mode in MODES:
                    hits = vault.search(question["question"], top_k=10, mode=mode).hits
                    assert all(hit.start_line == hit.end_line for hit in hits)
                    found = {turns[hit.start_line - 1]["id"] for hit in hits}
                    recalls[mode].append(len(found & wanted) / len(wanted))
    for mode, scores in recalls.items():
        print(f"locomo {mode}: recall@10 {mean(scores):.3f} over {len(scores)} questions")


if __name__ == "__main__":
    main()

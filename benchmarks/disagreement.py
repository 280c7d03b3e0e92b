"""How often `ask` says that sources differ: on pairs of notes, and wrongly on SQuAD."""

import random
import re
import tempfile
from collections import defaultdict
from pathlib import Path

from datasets import data_folder, records, share, vault_of

from citevault import Answer

PAIRS = Path(__file__).with_name("disagreements.jsonl")
SQUAD_QUESTIONS = 170
_ASKS_FOR_VALUE = re.compile(r"how m|^who|^where|when", re.IGNORECASE)


def says_they_differ(answer: Answer) -> bool:
    return "The sources differ" in answer.text


def pairs() -> None:
    """Ask each question of its two notes alone."""
    outcomes = defaultdict(list)
    with vault_of({}) as vault:
        for row in records(PAIRS):
            with tempfile.TemporaryDirectory() as folder:
                for title, text in row["notes"].items():
                    Path(folder, f"{title}.md").write_text(f"# {title}\n\n{text}\n", "utf-8")
                vault.add(folder)
                answer = vault.ask(row["question"])
                vault.remove(Path(folder).name)
            outcomes[row["set"], row["differ"]].append(says_they_differ(answer))
    for (name, differ), said in outcomes.items():
        print(f"disagreement, {name}: {'found' if differ else 'false alarms'} {share(said)}")


def squad() -> None:
    """Each paragraph is a source, so many sources give numbers and names on one subject."""
    folder = data_folder() / "squad2"
    passages = records(folder / "corpus.jsonl")
    titles = sorted({passage["title"] for passage in passages})[::3]
    files = {
        f"{passage['_id']}.md": f"# {passage['title']}\n\n{passage['text']}\n"
        for passage in passages
        if passage["title"] in titles
    }
    questions = [
        row["question"]
        for row in records(folder / "questions.jsonl")
        if row["answerable"] and f"{row['passage_id']}.md" in files
        if re.search(r"\d", row["answers"][0]["text"]) or _ASKS_FOR_VALUE.search(row["question"])
    ]
    random.Random(1).shuffle(questions)
    with vault_of(files, embed=False) as vault:
        said = [says_they_differ(vault.ask(question)) for question in questions[:SQUAD_QUESTIONS]]
    print(f"disagreement, squad: false alarms {share(said)}")


if __name__ == "__main__":
    pairs()
    squad()

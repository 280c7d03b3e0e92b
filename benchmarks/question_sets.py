"""The labelled questions on which `ask` is measured, each set with a vault of its documents."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from datasets import community, records, vault_of

from citevault import Answer, Claim, Vault

HERE = Path(__file__).parent


class Question(NamedTuple):
    text: str
    answers: list[str]
    """A right reply quotes one of these. Empty if the vault has no answer."""

    def is_answered_by(self, claims: list[Claim]) -> bool:
        """Whether the claims quote an answer, however it is spaced or marked up."""
        quotes = [citation.quote for claim in claims for citation in claim.citations]
        return self.is_answered_in(" ".join([*(claim.text for claim in claims), *quotes]))

    def is_answered_in(self, text: str) -> bool:
        return any(_letters(answer) in _letters(text) for answer in self.answers)

    def is_answered_first(self, answer: Answer) -> bool:
        return self.is_answered_by(answer.claims[:1])


class QuestionSet(NamedTuple):
    name: str
    vault: AbstractContextManager[Vault]
    questions: list[Question]


def wikiqa(data: Path) -> QuestionSet:
    """Real search queries, of which over half have no answer in the article on their subject."""
    files = {
        f"{article['_id']}.md": f"# {article['title']}\n\n{' '.join(article['sentences'])}\n"
        for article in records(data / "wikiqa" / "corpus.jsonl")
    }
    rows = records(data / "wikiqa" / "questions.jsonl")
    questions = [Question(row["question"], row["answers"]) for row in rows]
    return QuestionSet("wikiqa", vault_of(files), questions)


def squad(data: Path) -> QuestionSet:
    """Half of the articles are in the vault, and all are asked about."""
    passages = records(data / "squad2" / "corpus.jsonl")
    titles = sorted({passage["title"] for passage in passages})[::2]
    files = {
        f"{passage['_id']}.md": f"# {passage['title']}\n\n{passage['text']}\n"
        for passage in passages
        if passage["title"] in titles
    }
    questions = []
    for row in records(data / "squad2" / "questions.jsonl"):
        if row["answerable"]:
            is_inside = f"{row['passage_id']}.md" in files
            answers = [answer["text"] for answer in row["answers"]] if is_inside else []
            questions.append(Question(row["question"], answers))
    return QuestionSet("squad", vault_of(files), questions)


def handbooks(data: Path) -> list[QuestionSet]:
    """Model-written and model-labelled. Those with no answer are close to the folder's subject."""
    rows = records(HERE / "handbook_questions.jsonl")
    vaults = {
        "observatory": _vault_of_folder(HERE.parent / "examples" / "observatory"),
        "handbook": _vault_of_folder(HERE / "handbook"),
        "obsidian-help": _vault_of_folder(data / "vaults" / "obsidian-help"),
        "community": _vault_of_community(data),
    }
    sets = []
    for name, vault in vaults.items():
        own = [row for row in rows if row["folder"] == name]
        questions = [Question(row["question"], row["answers"]) for row in own]
        sets.append(QuestionSet(name, vault, questions))
    return sets


@contextmanager
def _vault_of_folder(folder: Path) -> Iterator[Vault]:
    with tempfile.TemporaryDirectory() as scratch, Vault.open(scratch, create=True) as vault:
        vault.add(folder)
        yield vault


@contextmanager
def _vault_of_community(data: Path) -> Iterator[Vault]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = community(Path(scratch), data)
        with _vault_of_folder(folder) as vault:
            yield vault


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()

"""The labelled claims on which the checker is measured and fitted."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from datasets import abstracts, records, vault_of

from citevault import Claim

HERE = Path(__file__).parent


class Case(NamedTuple):
    claim: str
    is_true: bool
    against: str
    """The source or folder to check it against."""
    before: tuple[str, ...] = ()


class ClaimSet(NamedTuple):
    name: str
    files: dict[str, str]
    cases: list[Case]

    def verdicts(self) -> Iterator[tuple[Case, list[Claim]]]:
        """Verify each case, and yield it with the verdicts on its own sentences."""
        with tempfile.TemporaryDirectory() as scratch, vault_of({}) as vault:
            for name, content in self.files.items():
                file = Path(scratch, "sources", name)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(content, encoding="utf-8")
            vault.add(Path(scratch, "sources"))
            for case in self.cases:
                if case.claim.endswith("?"):  # `verify` refuses a text that only asks
                    yield case, []
                    continue
                text = " ".join([*case.before, case.claim])
                claims = vault.verify(text, against=case.against).claims
                yield case, claims[-1:] if case.before else claims


def lfqa(data: Path, *, with_before: bool = False) -> ClaimSet:
    files = {
        f"{row['question_id']}/{number}.md": f"# {page['title']}\n\n{page['text']}\n"
        for row in records(data / "lfqa" / "corpus.jsonl")
        for number, page in enumerate(row["docs"])
    }
    cases = [
        Case(
            claim=row["claim"],
            is_true=row["label"] == "supported",
            against=f"sources/{row['question_id']}",
            before=tuple(row["before"]) if with_before else (),
        )
        for row in records(data / "lfqa" / "claims.jsonl")
    ]
    return ClaimSet("lfqa in context" if with_before else "lfqa", files, cases)


def scifact(data: Path) -> ClaimSet:
    rows = records(data / "scifact-claims" / "claims.jsonl")
    corpus = abstracts(data / "scifact" / "corpus.jsonl")
    files = {name: corpus[name] for name in (f"{row['doc_id']}.md" for row in rows)}
    cases = [Case(r["claim"], r["label"] == "supported", f"sources/{r['doc_id']}.md") for r in rows]
    return ClaimSet("scifact", files, cases)


def wice(data: Path) -> ClaimSet:
    rows = records(data / "wice" / "claims.jsonl")
    files = {f"{row['id']}.md": "\n".join(row["source_lines"]) + "\n" for row in rows}
    cases = [Case(r["claim"], r["label"] == "supported", f"sources/{r['id']}.md") for r in rows]
    return ClaimSet("wice", files, cases)


def technical() -> ClaimSet:
    rows = records(HERE / "technical_claims.jsonl")
    cases = [Case(row["claim"], row["label"] == "supported", "sources") for row in rows]
    return ClaimSet("technical", _examples(), cases)


def inventions() -> ClaimSet:
    cases = []
    for row in records(HERE / "inventions.jsonl"):
        cases.append(Case(row["true"], is_true=True, against="sources"))
        cases += [Case(text, is_true=False, against="sources") for text in row["invented"].values()]
    return ClaimSet("inventions", _examples(), cases)


def _examples() -> dict[str, str]:
    files = (HERE.parent / "examples" / "observatory").iterdir()
    return {file.name: file.read_text(encoding="utf-8") for file in files}

"""Long, similar documents: FinanceBench's questions, with all its filings in one vault."""

import tempfile
from collections.abc import Iterable
from typing import Any

from datasets import data_folder, records, share

from citevault import Citation, Vault

MODES = ("keyword", "hybrid", "best")


def has_evidence_page(citations: Iterable[Citation], question: dict[str, Any]) -> bool:
    pages = {f"p. {page}" for page in question["pages"]}
    return any(
        citation.source == f"pdfs/{question['file']}" and citation.locator in pages
        for citation in citations
    )


def report(vault: Vault, questions: list[dict[str, Any]]) -> None:
    for mode in MODES:
        found = []
        right_file = []
        for question in questions:
            hits = vault.search(question["question"], top_k=10, mode=mode).hits
            found.append(has_evidence_page(hits, question))
            right_file.append(hits[0].source == f"pdfs/{question['file']}")
        print(
            f"financebench {mode}: evidence page in ten hits {share(found)};"
            f" first hit in the right file {share(right_file)}"
        )
    cited = []
    for question in questions:
        claims = vault.ask(question["question"]).claims
        citations = [citation for claim in claims for citation in claim.citations]
        cited.append(has_evidence_page(citations, question))
    print(f"financebench ask: evidence page cited {share(cited)}")


def main() -> None:
    folder = data_folder() / "financebench"
    with tempfile.TemporaryDirectory() as scratch, Vault.open(scratch, create=True) as vault:
        vault.add(folder / "pdfs")
        report(vault, records(folder / "questions.jsonl"))


if __name__ == "__main__":
    main()

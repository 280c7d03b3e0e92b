"""The checker's error rates on SciFact claims, WiCE, and model-labelled claims about examples/."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import mean
from typing import Any

from datasets import abstracts, data_folder, records, share, vault_of

HERE = Path(__file__).parent


def report(
    name: str, files: Mapping[str, str], cases: Iterable[tuple[dict[str, Any], str]]
) -> None:
    """Print the error rates. Each case is a labelled claim and the source to check it against."""
    kept, let_through = [], []
    with vault_of(files) as vault:
        for case, source in cases:
            claims = vault.verify(case["claim"], against=source).claims
            accepted = all(claim.support in ("quoted", "supported") for claim in claims)
            if case["label"] == "supported":
                kept.append(accepted)
            else:
                let_through.append(accepted)
    balanced = (mean(kept) + 1 - mean(let_through)) / 2
    print(
        f"{name}: balanced accuracy {balanced:.3f};"
        f" true claims kept {share(kept)}; false accepts {share(let_through)}"
    )


def main() -> None:
    data = data_folder()
    cases = records(data / "scifact-claims" / "claims.jsonl")
    corpus = abstracts(data / "scifact" / "corpus.jsonl")
    files = {name: corpus[name] for name in (f"{case['doc_id']}.md" for case in cases)}
    report("scifact claims", files, ((case, f"docs/{case['doc_id']}.md") for case in cases))

    cases = records(data / "wice" / "claims.jsonl")
    files = {f"{case['id']}.md": "\n".join(case["source_lines"]) + "\n" for case in cases}
    report("wice", files, ((case, f"docs/{case['id']}.md") for case in cases))

    examples = (HERE.parent / "examples" / "observatory").iterdir()
    files = {file.name: file.read_text(encoding="utf-8") for file in examples}
    report(
        "technical", files, ((case, "docs") for case in records(HERE / "technical_claims.jsonl"))
    )


if __name__ == "__main__":
    main()

"""The verdicts on model-labelled claims about the small files in code/, with no language model."""

from collections import Counter
from pathlib import Path

from datasets import records, vault_of

HERE = Path(__file__).parent


def main() -> None:
    # The files end in .txt so that no tool takes them for the project's own code.
    files = {file.stem: file.read_text(encoding="utf-8") for file in (HERE / "code").iterdir()}
    verdicts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    with vault_of(files) as vault:
        for case in records(HERE / "code_claims.jsonl"):
            [claim] = vault.verify(case["claim"]).claims
            verdicts[case["true"]][claim.support] += 1
            if claim.support == "contradicted" if case["true"] else claim.holds:
                print(f"  wrongly {claim.support}: {claim.text}")
    for is_true, counts in verdicts.items():
        print(
            f"{counts.total()} {'true' if is_true else 'false'} claims about code: {dict(counts)}"
        )


if __name__ == "__main__":
    main()

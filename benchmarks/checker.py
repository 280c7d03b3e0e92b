"""The checker's error rates on LFQA, SciFact, WiCE and model-labelled claims about examples/."""

from statistics import mean

import claim_sets
from claim_sets import ClaimSet
from datasets import data_folder, share


def report(labelled: ClaimSet) -> None:
    kept, let_through, contradicted = [], [], []
    for case, claims in labelled.verdicts():
        accepted = bool(claims) and all(claim.holds for claim in claims)
        if case.is_true:
            kept.append(accepted)
            contradicted.append(any(claim.support == "contradicted" for claim in claims))
        else:
            let_through.append(accepted)
    balanced = (mean(kept) + 1 - mean(let_through)) / 2
    print(
        f"{labelled.name}: balanced accuracy {balanced:.3f}; true claims kept {share(kept)};"
        f" false accepts {share(let_through)}; true claims contradicted {share(contradicted)}"
    )


def main() -> None:
    data = data_folder()
    report(claim_sets.lfqa(data))
    report(claim_sets.lfqa(data, with_before=True))
    report(claim_sets.scifact(data))
    report(claim_sets.wice(data))
    report(claim_sets.technical())


if __name__ == "__main__":
    main()

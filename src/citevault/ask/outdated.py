"""Have dated records give way when a question is about how things are now."""

from collections.abc import Sequence

from citevault.evidence.passage import Evidence
from citevault.sources.dated import records_among

# A dated record gives way to an undated passage that is up to this far behind it, in logits.
OUTDATED = 3.0


def outdated_among(
    evidence: Sequence[Evidence], ranked: Sequence[tuple[float, Evidence]], *, is_large_vault: bool
) -> set[Evidence]:
    """Find the dated records that should not be taken for how things are now."""
    records = records_among(evidence)
    undated = [logit for logit, passage in ranked if passage not in records]
    if not undated:  # the vault may be a diary
        return set()
    # In a small vault, a record that alone speaks of a matter is likely its last word.
    has_rival = max(undated) >= ranked[0][0] - OUTDATED
    return records if has_rival or is_large_vault else set()


def set_back(
    passages: Sequence[tuple[float, Evidence]], outdated: set[Evidence]
) -> list[tuple[float, Evidence]]:
    """Lower the logits of the outdated passages, and rank them all again."""
    lowered = [
        (logit - OUTDATED if passage in outdated else logit, passage) for logit, passage in passages
    ]
    return sorted(lowered, key=lambda pair: -pair[0])

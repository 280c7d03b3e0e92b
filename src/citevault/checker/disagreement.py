"""Find another source that conflicts with the statement on which a claim rests."""

from collections.abc import Sequence
from dataclasses import replace

from citevault.checker import conflicts, premises
from citevault.checker.likeness import Likeness
from citevault.checker.quantities import calendar_names, quantities
from citevault.checker.same_subject import Topic, are_apart
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement
from citevault.evidence.terms import content_terms, term_set

# The entailment model reads at most this many rivals.
MOST_READ = 2
# Two statements, without their values, must be this alike.
ALIKE = 0.5
# In log odds that the rival contradicts the claim.
CONTRADICTS = 2.0


def noted(
    encoders: Encoders, claim: Claim, basis: Statement, candidates: Sequence[Statement]
) -> Claim:
    """Give a claim that holds a reason and one more citation, if another source disagrees."""
    cited = {citation.source for citation in claim.citations}
    others = [each for each in candidates if each.evidence.source not in cited]
    try:
        rival = _rival(encoders, claim.text, basis, others)
    except ModelUnavailable:
        return claim
    return _with_rival(claim, rival) if rival else claim


def _with_rival(claim: Claim, rival: Statement) -> Claim:
    """Say that the rival disagrees with the claim's own evidence, and cite it last."""
    reason = (
        f"The sources disagree: {claim.citations[0].reference} bears it out,"
        f" but {rival.citation.reference} says otherwise."
    )
    return replace(claim, citations=[*claim.citations, rival.citation], reason=reason)


def _rival(
    encoders: Encoders, claim: str, basis: Statement, others: Sequence[Statement]
) -> Statement | None:
    likeness = Likeness(encoders)
    asked = set(content_terms(claim))
    read = 0
    for other in others:
        values = _differing_values(claim, basis.text, other.text)
        if not values and not _is_reworded_against(basis.text, other.text):
            continue
        own_value, other_value = values or conflicts.differing_words(basis.text, other.text)
        one, two = Topic(basis, own_value), Topic(other, other_value)
        if are_apart(one, two, asked, likeness) or likeness.between(one.text, two.text) < ALIKE:
            continue
        [reading] = encoders.entailer().judge([(premises.premise_of([other]).text, claim)])
        if reading.contradicts > CONTRADICTS:
            return other
        read += 1
        if read == MOST_READ:
            break
    return None


def _differing_values(claim: str, own: str, other: str) -> tuple[str, str] | None:
    """Find a figure or date of the claim, and another of its kind that the other has instead."""
    if len(set(content_terms(claim)) & term_set(other)) < 2:
        return None
    claimed = {quantity.value for quantity in quantities(claim) if not quantity.loose}
    mine, theirs = quantities(own), quantities(other)
    for one in mine:
        if one.value not in claimed or any(one.value == each.value for each in theirs):
            continue
        for two in theirs:
            is_new = not two.loose and all(two.value != each.value for each in mine)
            if is_new and one.unit == two.unit:
                return one.written, two.written
    lost = (calendar_names(claim) & calendar_names(own)) - calendar_names(other)
    gained = calendar_names(other) - calendar_names(own)
    return (min(lost), min(gained)) if lost and gained else None


def _is_reworded_against(own: str, other: str) -> bool:
    """Whether the other has nearly the same words, with a change that may be a conflict."""
    pair = conflicts.Comparison(own, other)
    return pair.is_alike() and pair.may_conflict() and not pair.may_both_hold()

"""Judge a claim that is no exact quote, by the entailment model and the guards."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from citevault.checker import denials, disagreement, guards, numbers, premises
from citevault.checker.premises import Premise, Wording
from citevault.checker.quantities import amounts
from citevault.checker.thresholds import Threshold
from citevault.encoders import Encoders
from citevault.evidence.source import Citation, Claim
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import content_terms, term_set

if TYPE_CHECKING:
    from citevault.encoders.runtime import Entailment

# The model calls much unrelated text a contradiction, so the wording must overlap too.
CONTRADICTS = 2.0
ON_TOPIC = 0.5
# A claim about one of these is about whomever the evidence names.
_ANYONE = term_set("anyone anybody everyone everybody nobody every")


class Verdict(NamedTuple):
    claim: Claim
    borderline: list[Citation] | None = None
    """If no guard objects and the model is unsure: what a second opinion would read."""


def verdict(
    encoders: Encoders, wording: Wording, before: Sequence[str], statements: list[Statement]
) -> Verdict:
    """Judge a claim by its nearest statements. Raises `ModelUnavailable`."""
    claim = wording.claim
    nearest = premises.shortlist(wording, statements)
    logits = encoders.reranker().score(claim, [premises.for_ranking(each) for each in nearest])
    ranked = [nearest[i] for i in sorted(range(len(nearest)), key=lambda i: -logits[i])]
    found = _by_ranked(encoders, wording, ranked, statements)
    basis = ranked[0]
    if not found.claim.holds and not found.borderline:
        # The nearest source speaks against it, but another may bear it out.
        source = basis.evidence.source
        others = [each for each in ranked if each.evidence.source != source]
        if others and _is_promising(wording, others[0]):
            rest = [each for each in statements if each.evidence.source != source]
            second = _by_ranked(encoders, wording, others, rest)
            if second.claim.holds:
                found, basis = second, others[0]
    if not found.claim.holds:
        return found
    return found._replace(claim=disagreement.noted(encoders, found.claim, basis, ranked))


def _is_promising(wording: Wording, statement: Statement) -> bool:
    premise = premises.premise_of([statement])
    return wording.coverage(premise.text) >= ON_TOPIC and not objection(wording.claim, premise)


def _by_ranked(
    encoders: Encoders, wording: Wording, ranked: list[Statement], statements: list[Statement]
) -> Verdict:
    claim = wording.claim
    best = ranked[0]
    one = premises.premise_of([best])
    several = premises.covering(wording, ranked, statements)
    entailer = encoders.entailer()
    on_one, on_several = entailer.judge([(one.text, claim), (several.text, claim)])
    threshold = Threshold.of(claim, wording, several.text, measured=encoders.is_default("entail"))

    def readings() -> Iterator[tuple[Premise, Entailment]]:
        """Yield each premise with its scores: narrowest first, as the first to pass is cited."""
        yield one, on_one
        yield several, on_several
        whole = premises.passage_of(best)
        is_prose = best.kind in ("paragraph", "item")
        is_undecided = is_prose and threshold.is_worth_more_text(on_one, on_several)
        if is_undecided and not objection(claim, whole):
            yield whole, entailer.judge([(whole.text, claim)])[0]

    for premise, reading in readings():
        if threshold.is_passed(reading) and not objection(claim, premise):
            supported = Claim(claim, premise.citations, "supported")
            is_narrow = threshold.is_passed_narrowly(reading)
            return Verdict(supported, premise.citations if is_narrow else None)
    for premise, reading in ((one, on_one), (several, on_several)):
        if reading.contradicts > CONTRADICTS and _can_conflict(wording, premise, several):
            reason = objection(claim, premise) or "The evidence says otherwise."
            return Verdict(Claim(claim, premise.citations, "contradicted", reason=reason))
    if wording.coverage(several.text) < ON_TOPIC:
        return Verdict(Claim(claim, [], "unsupported", reason="No source says this."))
    objected = objection(claim, several)
    reason = objected or "The nearest evidence does not establish it."
    unsupported = Claim(claim, one.citations, "unsupported", reason=reason)
    return Verdict(unsupported, None if objected else several.citations)


def _can_conflict(wording: Wording, premise: Premise, widest: Premise) -> bool:
    """Whether the premise is on the claim's subject, and does not simply have its figures."""
    subject = set(content_terms(wording.claim)[:1]) - _ANYONE
    if wording.coverage(premise.text) < ON_TOPIC or not subject <= term_set(premise.around):
        return False
    figures = amounts(wording.claim)
    return not (len(figures) > 1 and figures <= amounts(widest.text))


def objection(claim: str, premise: Premise) -> str | None:
    """Run the guards, and return the first objection."""
    nearest = premise.statements[0]
    with_markup = " ".join([premise.around, *(citation.quote for citation in premise.citations)])
    # A report says "we", and only its file's name says who that is.
    sources = " ".join(statement.evidence.source for statement in premise.statements)
    return (
        denials.objection(claim, nearest)
        or guards.addresses(claim, with_markup)
        or guards.other_row(claim, premise.text, _rows_beside(nearest))
        or numbers.objection(claim, premise.text, premise.statements)
        or guards.names(claim, f"{premise.around} {sources}")
        or _negation(claim, nearest)
    )


def _negation(claim: str, nearest: Statement) -> str | None:
    """Compare negations, unless a label has one: what that covers is left to the model."""
    if any(map(denials.may_deny, denials.labels_of(nearest)[-1:])) and denials.may_deny(claim):
        return None
    return guards.negation(claim, f"{nearest.opening} {nearest.text}")


def _rows_beside(statement: Statement) -> list[str]:
    """The rows of the statement's table. Every statement of a live read counts as a row."""
    if statement.evidence.kind == "read":
        return [row.text for row in statements_of(statement.evidence)]
    if statement.kind == "row":
        return [row.text for row in statements_of(statement.evidence) if row.kind == "row"]
    return []

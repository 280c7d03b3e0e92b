"""Give the verdict on one claim: by an exact quote, or by the entailment model and the guards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from citevault.checker import (
    advice,
    code,
    denials,
    disagreement,
    exact_quotes,
    notices,
    numbers,
    paraphrases,
    premises,
    subjects,
)
from citevault.checker.premises import Wording
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.source import Citation, Claim
from citevault.evidence.statements import Statement

# A longer claim would leave the model no room for its evidence.
CLAIM_CHARS = 1000


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    borderline: list[Citation] | None = None
    """If no guard objects and the model is unsure or absent: what a second opinion would read."""


def judge(
    encoders: Encoders,
    claim: str,
    evidence: Sequence[Statement],
    warnings: list[str],
    *,
    headings: Sequence[str] = (),
    before: Sequence[str] = (),
) -> Judgement:
    """Judge a claim by these statements. A missing model is noted in `warnings`.

    `headings` are the headings, labels and lead-ins above the claim in its own text, outermost
    first. `before` are the sentences that precede it under them, in order.
    """
    statements = [statement for statement in evidence if not statement.text.endswith("?")]
    prose = [statement for statement in statements if not code.is_code(statement)]
    elsewhere = subjects.elsewhere(claim, headings, before, prose)
    unticked = denials.unticked(claim, prose)
    prose = [statement for statement in prose if statement not in [*elsewhere, *unticked]]
    by_prose = partial(
        _by_prose, encoders, claim, headings=headings, before=before, warnings=warnings
    )
    judgement = by_prose(prose)
    if unticked and judgement.claim.support == "unsupported":
        if_ticked = by_prose(unticked).claim
        if if_ticked.holds:
            # It may yet be true, as "The plumber has to be called" is, so another may judge it.
            refused = replace(if_ticked, support="unsupported", reason=denials.UNTICKED)
            judgement = Judgement(refused, borderline=refused.citations)
    heeded = advice.heeding_label(encoders, judgement.claim, headings, prose)
    if heeded != judgement.claim:
        judgement = Judgement(heeded, borderline=heeded.citations)
    if elsewhere and not judgement.claim.holds:
        judgement = _with_other_subject(judgement, elsewhere)
    if by_code := code.verdict(claim, statements, judgement.claim):
        is_unsure = by_code.support == "unchecked"
        return Judgement(by_code, borderline=by_code.citations if is_unsure else None)
    return judgement


def _by_prose(
    encoders: Encoders,
    claim: str,
    statements: list[Statement],
    *,
    headings: Sequence[str],
    before: Sequence[str],
    warnings: list[str],
) -> Judgement:
    """Judge a claim by statements that are not code: as a quote, or else as a paraphrase."""
    ignored = notices.ignored_by(claim, headings, statements)
    for notice in ignored:
        if not notice.still_works:
            return Judgement(_against_notice(claim, notice))
    if quoted := _as_quote(encoders, claim, headings, statements):
        is_unsure = quoted.support in ("unchecked", "unsupported")
        return Judgement(quoted, quoted.citations if is_unsure else None)
    # That a thing is deprecated is no evidence for using it, though other statements may be.
    deprecations = [notice.statement for notice in ignored]
    statements = [statement for statement in statements if statement not in deprecations]
    # Under its own "Not allowed", an item means the opposite of its words.
    label = denials.denying(headings)
    meant = f"{label.rstrip(':')}: {claim}" if label and not denials.may_deny(claim) else claim
    judgement = _as_paraphrase(encoders, meant, before, statements, warnings)
    if ignored and judgement.claim.support == "unsupported":
        return Judgement(_against_notice(claim, ignored[0]))
    return replace(judgement, claim=replace(judgement.claim, text=claim))


def _as_quote(
    encoders: Encoders, claim: str, headings: Sequence[str], statements: list[Statement]
) -> Claim | None:
    """The verdict on a claim that repeats a statement. The same words may stand in two places."""
    first = None
    for statement in exact_quotes.repeated_by(claim, statements):
        verdict = exact_quotes.verdict(encoders, claim, headings, statement)
        if verdict and verdict.holds:
            nearest = premises.shortlist(Wording(claim, statements), statements)
            return disagreement.noted(encoders, verdict, statement, nearest)
        first = first or verdict
    return first


def _as_paraphrase(
    encoders: Encoders,
    claim: str,
    before: Sequence[str],
    statements: list[Statement],
    warnings: list[str],
) -> Judgement:
    """Have the model judge the claim, or say why it cannot."""
    statements = numbers.restated(claim, statements)
    wording = Wording(claim, statements)
    nearest = premises.shortlist(wording, statements)
    texts = [claim, *(statement.evidence.passage.prose for statement in nearest[:1])]
    understood = all(map(encoders.understands, texts))
    if not understood:
        reason = "It is no exact quote, and the small models know English only."
    elif not statements:
        return Judgement(Claim(claim, [], "unsupported", reason="No source speaks of this."))
    elif len(claim) > CLAIM_CHARS:
        reason = f"It is over {CLAIM_CHARS:,} characters long."
    else:
        try:
            verdict, borderline = paraphrases.verdict(encoders, wording, before, statements)
            return Judgement(replace(verdict, judged_by="entailment"), borderline)
        except ModelUnavailable as error:
            warnings.append(f"Only exact quotes could be confirmed. {error}")
        reason = "It is no exact quote, and no model is ready."
    shown = premises.premise_of(nearest[:1]).citations
    unchecked = Claim(claim, shown, "unchecked", reason=reason)
    if not statements or len(claim) > CLAIM_CHARS:
        return Judgement(unchecked)
    premise = premises.covering(wording, nearest, statements)
    objection = paraphrases.objection(claim, premise) or paraphrases.negation(claim, nearest[0])
    if not objection:
        return Judgement(unchecked, borderline=premise.citations)
    if understood:
        refused = Claim(claim, shown, "unsupported", reason=objection, judged_by="entailment")
        return Judgement(refused)
    # In another language the guards may be wrong, but they still rule out a second opinion.
    return Judgement(unchecked)


def _against_notice(claim: str, notice: notices.Notice) -> Claim:
    return Claim(
        text=claim,
        citations=[notice.statement.citation],
        support="unsupported",
        reason=notice.reason,
        judged_by="entailment",
    )


def _with_other_subject(judgement: Judgement, elsewhere: Sequence[Statement]) -> Judgement:
    """Explain a refusal whose very words are in the source, about something else."""
    claim = judgement.claim
    if claim.support != "unchecked":
        claim = replace(claim, judged_by="entailment")
    for statement in exact_quotes.repeated_by(claim.text, elsewhere)[:1]:
        reason = f"The same words at {statement.citation.reference} are about another subject."
        claim = replace(claim, citations=[*claim.citations, statement.citation], reason=reason)
    return replace(judgement, claim=claim)

"""Give the verdict on one claim: by an exact quote, or by the entailment model and the guards."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citevault.checker import guards, premises
from citevault.checker.premises import Premise, Wording
from citevault.checker.thresholds import Threshold
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.source import Citation, Claim
from citevault.evidence.statements import Statement, statements_of

if TYPE_CHECKING:
    from citevault.encoders.runtime import Entailment

# A longer claim would leave the model no room for its evidence.
CLAIM_CHARS = 1000
# The model calls much unrelated text a contradiction, so the wording must overlap too.
CONTRADICTS = 1.0
ON_TOPIC = 0.5
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--", "`")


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
    if quoted := _exact_quote(claim, statements):
        return Judgement(Claim(claim, quoted.citations, "quoted"))
    wording = Wording(claim, statements)
    nearest = premises.shortlist(wording, statements)
    shown = premises.premise_of(nearest[:1]).citations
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
            return _by_model(encoders, claim, wording, nearest, statements)
        except ModelUnavailable as error:
            warnings.append(f"Only exact quotes could be confirmed. {error}")
        reason = "It is no exact quote, and no model is ready."
    unchecked = Claim(claim, shown, "unchecked", reason=reason)
    if not statements or len(claim) > CLAIM_CHARS:
        return Judgement(unchecked)
    premise = premises.covering(wording, nearest, statements)
    objection = _objection(claim, premise, nearest[0])
    if not objection:
        return Judgement(unchecked, borderline=premise.citations)
    if understood:
        return Judgement(Claim(claim, shown, "unsupported", reason=objection))
    # In another language the guards may be wrong, but they still rule out a second opinion.
    return Judgement(unchecked)


def _exact_quote(claim: str, statements: Sequence[Statement]) -> Premise | None:
    """Find the statement that the claim repeats word for word.

    Only a whole one counts: "it is safe" is also a part of "nobody says it is safe".
    """
    wanted = _normalised(claim)
    for statement in statements:
        forms = [f"{statement.opening} {statement.text}"]
        if not guards.negates(statement.opening):  # as under "Never do these:"
            forms.append(statement.text)
        if wanted in map(_normalised, forms):
            return premises.premise_of([statement])
    return None


def _normalised(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold()
    return re.sub(r"\s+", " ", text).strip(' ".!;。')


def _by_model(
    encoders: Encoders,
    claim: str,
    wording: Wording,
    nearest: list[Statement],
    statements: list[Statement],
) -> Judgement:
    logits = encoders.reranker().score(claim, [statement.text for statement in nearest])
    ranked = [nearest[i] for i in sorted(range(len(nearest)), key=lambda i: -logits[i])]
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
        if is_undecided and not _objection(claim, whole, best):
            yield whole, entailer.judge([(whole.text, claim)])[0]

    for premise, reading in readings():
        if threshold.is_passed(reading) and not _objection(claim, premise, best):
            supported = Claim(claim, premise.citations, "supported")
            return Judgement(
                supported, premise.citations if threshold.is_passed_narrowly(reading) else None
            )
    for premise, reading in ((one, on_one), (several, on_several)):
        if reading.contradicts > CONTRADICTS and wording.coverage(premise.text) >= ON_TOPIC:
            reason = _objection(claim, premise, best) or "The evidence says otherwise."
            return Judgement(Claim(claim, premise.citations, "contradicted", reason=reason))
    if wording.coverage(several.text) < ON_TOPIC:
        return Judgement(Claim(claim, [], "unsupported", reason="No source says this."))
    objection = _objection(claim, several, best)
    reason = objection or "The nearest evidence does not establish it."
    unsupported = Claim(claim, one.citations, "unsupported", reason=reason)
    return Judgement(unsupported, None if objection else several.citations)


def _objection(claim: str, premise: Premise, nearest: Statement) -> str | None:
    with_markup = " ".join([premise.around, *(citation.quote for citation in premise.citations)])
    stated = f"{nearest.opening} {nearest.text}"
    return (
        guards.addresses(claim, with_markup)
        or guards.other_row(claim, premise.text, _rows_beside(nearest))
        or guards.objection(claim, premise.text, stated, premise.around)
    )


def _rows_beside(statement: Statement) -> list[str]:
    """The rows of the statement's table. Every statement of a live read counts as a row."""
    if statement.evidence.kind == "read":
        return [row.text for row in statements_of(statement.evidence)]
    if statement.kind == "row":
        return [row.text for row in statements_of(statement.evidence) if row.kind == "row"]
    return []

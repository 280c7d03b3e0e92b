"""A verdict on one claim: an exact quote, else the entailment model under the guards' veto."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citevault.checker import guards, premises, quotes
from citevault.checker.premises import Premise, Wording
from citevault.checker.thresholds import Bar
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


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    borderline: list[Citation] | None = None
    """If no guard objects and the model is unsure or absent: what a second opinion would read."""


def judge(
    encoders: Encoders, claim: str, evidence: Sequence[Statement], warnings: list[str]
) -> Judgement:
    statements = [statement for statement in evidence if not statement.text.endswith("?")]
    if quoted := quotes.exact(claim, statements):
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
    if objection := _objection(claim, premise, nearest[0]):
        # In another language the guards may be wrong, but they still bar a second opinion.
        vetoed = Claim(claim, shown, "unsupported", reason=objection)
        return Judgement(vetoed if understood else unchecked)
    return Judgement(unchecked, premise.citations)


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
    one, several = premises.premise_of([best]), premises.covering(wording, ranked, statements)
    entailer = encoders.entailer()
    on_one, on_several = entailer.judge([(one.text, claim), (several.text, claim)])
    bar = Bar.of(claim, wording, several.text, measured=encoders.is_default("entail"))

    def readings() -> Iterator[tuple[Premise, Entailment]]:
        """Narrowest first, since the one that passes becomes the citation."""
        yield one, on_one
        yield several, on_several
        whole = premises.passage_of(best)
        prose = best.kind in ("paragraph", "item")
        if prose and bar.is_open(on_one, on_several) and not _objection(claim, whole, best):
            yield whole, entailer.judge([(whole.text, claim)])[0]

    for premise, reading in readings():
        if bar.is_cleared(reading) and not _objection(claim, premise, best):
            supported = Claim(claim, premise.citations, "supported")
            return Judgement(supported, premise.citations if bar.is_narrow(reading) else None)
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
    raw = " ".join([premise.around, *(citation.quote for citation in premise.citations)])
    stated = f"{nearest.opening} {nearest.text}"
    live = nearest.evidence.kind == "read"
    rows = statements_of(nearest.evidence) if nearest.kind == "row" or live else []
    return (
        guards.addresses(claim, raw)
        or guards.other_row(
            claim, premise.text, [row.text for row in rows if live or row.kind == "row"]
        )
        or guards.objection(claim, premise.text, stated, premise.around)
    )

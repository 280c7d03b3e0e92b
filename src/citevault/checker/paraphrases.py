"""Judge a claim that is no exact quote, by the entailment model and the guards."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from citevault.checker import denials, disagreement, guards, numbers, premises, support
from citevault.checker.premises import Premise, Wording
from citevault.checker.quantities import amounts
from citevault.encoders import Encoders
from citevault.evidence import struck
from citevault.evidence.context_wording import opens_with_reference
from citevault.evidence.source import Citation, Claim
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import content_terms, term_set

if TYPE_CHECKING:
    from citevault.encoders.runtime import Entailment

# The model reads nothing that has under this share of a claim's terms, unless it ranks well.
WORTH_READING = 0.35
# One statement is not read alone if several have so much more of the claim's terms.
MORE_TERMS = 0.2
# In log odds: after a reading this sure of entailment or of contradiction, no other is needed.
SURELY_ENTAILS = 3.0
SURELY_CONTRADICTS = 5.0
# A claim that fails by less than this gets a wider reading.
UNDECIDED = 1.8
# A whole passage makes the model vaguer about an added detail, so it counts only above this.
PASSAGE_ENTAILS = -3.0
# A claim that passes by less than this may get a second opinion.
NARROWLY = 1.0
# The model calls much unrelated text a contradiction, so the wording must overlap too.
CONTRADICTS = 2.0
ON_TOPIC = 0.5
# A claim about one of these is about whomever the evidence names.
_ANYONE = term_set("anyone anybody everyone everybody nobody every")


class Verdict(NamedTuple):
    claim: Claim
    borderline: list[Citation] | None = None
    """If no guard objects and the model is unsure: what a second opinion would read."""


class Reading(NamedTuple):
    """What the model and the guards make of one premise."""

    premise: Premise
    entailment: Entailment
    signs: support.Signs
    objection: str | None
    margin: float

    @property
    def passes(self) -> bool:
        return self.margin > 0 and not self.objection

    @property
    def is_narrow(self) -> bool:
        return self.margin < NARROWLY or self.entailment.entails < 0

    @property
    def is_undecided(self) -> bool:
        return -UNDECIDED < self.margin <= 0 and not self.objection


class _Attempt:
    """One claim's readings against the nearest of some statements, the narrowest first."""

    def __init__(self, encoders: Encoders, wording: Wording, statements: list[Statement]) -> None:
        self._encoders = encoders
        self.wording = wording
        nearest = premises.shortlist(wording, statements)
        texts = [premises.for_ranking(statement) for statement in nearest]
        logits = encoders.reranker().score(wording.claim, texts)
        self.ranked = [nearest[i] for i in sorted(range(len(nearest)), key=lambda i: -logits[i])]
        self._relevance = max(logits)
        self.one = premises.premise_of(self.ranked[:1])
        self.several = premises.covering(wording, self.ranked, statements)
        self.readings: list[Reading] = []
        if wording.coverage(self.several.text) >= WORTH_READING or self._relevance > 0:
            self._read_until_decided()

    @property
    def passed(self) -> Reading | None:
        return next((reading for reading in self.readings if reading.passes), None)

    def _read_until_decided(self) -> None:
        coverage = self.wording.coverage
        if coverage(self.several.text) - coverage(self.one.text) <= MORE_TERMS:
            first = self._weigh(self.one, self._entailment(self.one))
            is_sure = first.passes and first.entailment.entails > SURELY_ENTAILS
            if is_sure or first.entailment.contradicts > SURELY_CONTRADICTS:
                return
        if not self.readings or self.several.text != self.one.text:
            self._weigh(self.several, self._entailment(self.several))
        best = self.ranked[0]
        is_undecided = not self.passed and any(each.is_undecided for each in self.readings)
        # More text would only hide which of several parts is unsupported.
        is_simple = not support.has_parts(self.wording.claim)
        if is_undecided and is_simple and best.kind in ("paragraph", "item"):
            whole = premises.passage_of(best)
            if len(whole.statements) > 1 and not objection(self.wording.claim, whole):
                entailment = self._entailment(whole)
                if entailment.entails > PASSAGE_ENTAILS:
                    self._weigh(whole, entailment)

    def _entailment(self, premise: Premise) -> Entailment:
        return self._encoders.entailer().judge([(premise.text, self.wording.claim)])[0]

    def _weigh(self, premise: Premise, entailment: Entailment) -> Reading:
        """Add a reading of the premise, and return it."""
        claim = self.wording.claim
        signs = support.signs_of(entailment, self.wording, self.several.text, self._relevance)
        margin = support.margin(signs)
        # The weights fit only the default model. Another must itself find entailment likely.
        if not self._encoders.is_default("entail"):
            margin = min(margin, entailment.entails)
        reading = Reading(
            premise=premise,
            entailment=entailment,
            signs=signs,
            objection=objection(claim, premise),
            margin=margin,
        )
        self.readings.append(reading)
        return reading


def verdict(
    encoders: Encoders, wording: Wording, before: Sequence[str], statements: list[Statement]
) -> Verdict:
    """Judge a claim by its nearest statements. Raises `ModelUnavailable`."""
    first = _Attempt(encoders, wording, statements)
    attempt = first
    if not first.passed:
        attempt = (
            _by_other_sources(encoders, first, statements)
            or _with_sentence_before(encoders, first, before, statements)
            or first
        )
    reading = attempt.passed
    if not reading:
        return _refusal(first)
    citations = reading.premise.citations
    claim = Claim(wording.claim, citations, "supported")
    claim = disagreement.noted(encoders, claim, attempt.ranked[0], first.ranked)
    return Verdict(claim, citations if reading.is_narrow else None)


def _by_other_sources(
    encoders: Encoders, failed: _Attempt, statements: list[Statement]
) -> _Attempt | None:
    """Where the nearest source speaks against a claim, see whether another bears it out."""
    wording = failed.wording
    source = failed.ranked[0].evidence.source
    others = [each for each in failed.ranked if each.evidence.source != source]
    if not others or not (_conflict(failed) or objection(wording.claim, failed.several)):
        return None
    premise = premises.premise_of(others[:1])
    if wording.coverage(premise.text) < ON_TOPIC or objection(wording.claim, premise):
        return None
    rest = [each for each in statements if each.evidence.source != source]
    attempt = _Attempt(encoders, wording, rest)
    if not attempt.passed:
        return None
    # A narrow pass is too often the model's mistake to outweigh a source that says otherwise.
    if _conflict(failed) and attempt.passed.is_narrow:
        return None
    return attempt


def _with_sentence_before(
    encoders: Encoders, failed: _Attempt, before: Sequence[str], statements: list[Statement]
) -> _Attempt | None:
    """Read a claim that opens with a word such as "This" together with what it refers to."""
    claim = failed.wording.claim
    is_undecided = any(reading.is_undecided for reading in failed.readings)
    if not (before and is_undecided and opens_with_reference(claim)):
        return None
    attempt = _Attempt(encoders, Wording(f"{before[-1]} {claim}", statements), statements)
    return attempt if attempt.passed else None


def _refusal(attempt: _Attempt) -> Verdict:
    """Say why a claim failed, and cite the nearest evidence."""
    claim = attempt.wording.claim
    if conflict := _conflict(attempt):
        difference = conflict.objection or negation(claim, attempt.ranked[0])
        reason = difference or "The evidence says otherwise."
        return Verdict(Claim(claim, conflict.premise.citations, "contradicted", reason=reason))
    if attempt.wording.coverage(attempt.several.text) < ON_TOPIC:
        return Verdict(Claim(claim, [], "unsupported", reason="No source says this."))
    objected = objection(claim, attempt.several)
    reason = objected or "The nearest evidence does not establish it."
    unsupported = Claim(claim, attempt.one.citations, "unsupported", reason=reason)
    return Verdict(unsupported, None if objected else attempt.several.citations)


def _conflict(attempt: _Attempt) -> Reading | None:
    """The reading that contradicts the claim, if its premise is on the same subject."""
    for reading in attempt.readings:
        is_sure = reading.entailment.contradicts > CONTRADICTS
        if is_sure and _can_conflict(attempt.wording, reading.premise, attempt.several):
            return reading
    return None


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
    syntax = nearest.evidence.passage.syntax
    quotes = (struck.removed(citation.quote, syntax) for citation in premise.citations)
    with_markup = " ".join([premise.around, *quotes])
    # A report says "we", and only its file's name says who that is.
    sources = " ".join(statement.evidence.source for statement in premise.statements)
    return (
        denials.objection(claim, nearest)
        or guards.addresses(claim, with_markup)
        or guards.other_row(claim, premise.text, _rows_beside(nearest))
        or numbers.objection(claim, premise.text, premise.statements)
        or guards.names(claim, f"{premise.around} {sources}")
    )


def negation(claim: str, nearest: Statement) -> str | None:
    """Compare negations, to explain a contradiction or to do without the model."""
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

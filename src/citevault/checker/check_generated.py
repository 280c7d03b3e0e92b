"""Check what a model wrote: code builds the citations from its quotes, and the judge decides."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import Field

from citevault.checker import calculations
from citevault.checker.calculator import WrongCalculation
from citevault.checker.judge import Judgement, judge
from citevault.checker.quantities import YEAR, amounts
from citevault.encoders import Encoders
from citevault.evidence.locating import Located, locate
from citevault.evidence.markup import plain_claim
from citevault.evidence.passage import Evidence
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import Citation, Claim, ClaimKind, covers
from citevault.evidence.statements import Statement, with_referents
from citevault.llm.prompt import Output
from citevault.regexes import lazy_regex

MOST_QUOTES = 6
MOST_SENTENCES = 4
_WORST_FIRST = ("contradicted", "unsupported", "unchecked", "supported", "quoted")
# A yes or a no speaks of the question, which the evidence cannot bear out.
_YES_OR_NO = lazy_regex(r"^(?:Yes|No)[,.:;] +(\w)")
_LABELS = lazy_regex(r" ?[\[(]E\d+(?:, ?E\d+)*[\])]")


class Quote(Output):
    id: str = Field(examples=["E1"])
    quote: str


class Written(Output):
    # The quotes and the working come first, so that a model writes its sentence with them in view.
    evidence: list[Quote] = Field(max_length=MOST_QUOTES)
    calculation: str = Field(default="", examples=[""])
    kind: ClaimKind
    text: str


def check_in_order(
    encoders: Encoders,
    claims: Sequence[Written],
    shown: Mapping[str, Evidence],
    warnings: list[str],
    question: str = "",
) -> list[tuple[Judgement, list[Statement]]]:
    """Check the claims of an answer or a section, each in the light of those before it."""
    texts = [claim.text for claim in claims]
    return [
        check(encoders, claim, shown, warnings, question=question, before=texts[:at])
        for at, claim in enumerate(claims)
    ]


def check(
    encoders: Encoders,
    written: Written,
    shown: Mapping[str, Evidence],
    warnings: list[str],
    *,
    question: str = "",
    before: Sequence[str] = (),
) -> tuple[Judgement, list[Statement]]:
    """Judge a model's claim by its quotes. Also returns the statements that it quotes.

    `shown` has the passages that the model was given, by their labels. `question` is what it was
    asked, and `before` has the claims that it wrote before this one.
    """
    located = []
    for quote in written.evidence:
        passage = shown.get(quote.id.strip("[] "))
        if passage and (place := locate(passage, quote.quote)):
            located.append(place)
    quoted = _quoted(located)
    if len(located) < len(written.evidence):
        reason = "A quote that it gives is not in the passage that it names."
        return _refused(written.text, written.kind, located, reason), quoted
    if refusal := _unreadable(written.text, quoted):
        return _refused(written.text, written.kind, located, refusal), quoted
    if reasoned := _judge_reasoning(written, located, question):
        return reasoned, quoted
    earlier = [_as_shown(text, quoted) for text in before]
    preceding = [text for text in (question, *earlier) if text]
    judged = judge_quoted(encoders, written.text, written.kind, located, warnings, before=preceding)
    return judged, quoted


def judge_quoted(
    encoders: Encoders,
    raw: str,
    kind: ClaimKind,
    located: Sequence[Located],
    warnings: list[str],
    *,
    before: Sequence[str] = (),
) -> Judgement:
    """Judge each sentence of a claim by the quoted statements, whatever its `kind`."""
    quoted = _quoted(located)
    if refusal := _unreadable(raw, quoted):
        return _refused(raw, kind, located, refusal)
    text = _text_of(raw, quoted)
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    basis = with_referents(quoted)
    parts = [
        judge(encoders, sentence, basis, warnings, before=[*before, *sentences[:at]])
        for at, sentence in enumerate(sentences)
    ]
    whole = _combined(text, parts, located)
    return replace(whole, claim=replace(whole.claim, kind=kind))


def _judge_reasoning(
    written: Written, located: Sequence[Located], question: str
) -> Judgement | None:
    """Judge a claim that calculates, or reasons from the question's numbers. Others give None.

    Code can refuse such a claim, but not accept it: "30 pupils cost 35 euros" has a right sum.
    The small model cannot tell either, so that is left to the reviewer.
    """
    quoted = _quoted(located)
    text = _as_shown(written.text, quoted)
    calculation = None
    if calculations.is_stated(written.calculation):
        try:
            calculation = calculations.calculate(written.calculation, text, quoted, question)
        except WrongCalculation as error:
            return _refused(written.text, written.kind, located, str(error))
        reason = "Its arithmetic is right, but only a reviewer can judge what it concludes."
    elif written.kind != "observation" and _uses_question(text, quoted, question):
        reason = "It reasons from the question's numbers, which only a reviewer can judge."
    else:
        return None
    citations = _citations(located)
    claim = Claim(
        text, citations, "unchecked", kind=written.kind, reason=reason, calculation=calculation
    )
    return Judgement(claim, borderline=citations)


def _uses_question(text: str, quoted: Sequence[Statement], question: str) -> bool:
    """Whether the claim has a number that the question gives and the quotes do not."""
    evidence = " ".join(piece for each in quoted for piece in (*each.context, each.text))
    supposed = {
        value for value in amounts(question) - amounts(evidence) if not YEAR.fullmatch(value)
    }
    return bool(supposed & amounts(text))


def _unreadable(raw: str, quoted: Sequence[Statement]) -> str | None:
    """Say why no judge can be given this claim."""
    text = _text_of(raw, quoted)
    if not quoted:
        return "It cites no statement."
    if not re.search(r"\w\W+\w|[^\W\x00-\u2e7f]{2}", text):
        return "It states nothing that can be checked."
    if len(sentence_spans(text)) > MOST_SENTENCES:
        return f"It has over {MOST_SENTENCES} sentences."
    return None


def _text_of(raw: str, quoted: Sequence[Statement]) -> str:
    # What looks like markup may be the source's own words.
    if any(raw == statement.text for statement in quoted):
        return raw
    return _as_shown(raw, quoted)


def _citations(located: Sequence[Located]) -> list[Citation]:
    return list(dict.fromkeys(place.citation for place in located))


def _quoted(located: Sequence[Located]) -> list[Statement]:
    return list(dict.fromkeys(statement for place in located for statement in place.statements))


def _refused(raw: str, kind: ClaimKind, located: Sequence[Located], reason: str) -> Judgement:
    """A verdict that is final: no model may overrule it."""
    claim = Claim(
        text=_as_shown(raw, _quoted(located)),
        citations=_citations(located),
        support="unsupported",
        kind=kind,
        reason=reason,
        judged_by="match",
    )
    return Judgement(claim)


def _as_shown(text: str, quoted: Sequence[Statement]) -> str:
    """The claim as it will be shown, so that no link can hide words from the judge."""
    own_words = " ".join(statement.text for statement in quoted)
    one_line = " ".join(text.split())
    # "(E100)" may be the source's own word, and no passage's label.
    unlabelled = _LABELS.sub(
        lambda label: label[0] if label[0].strip() in own_words else "", one_line
    )
    bare = plain_claim(unlabelled, own_words)
    return _YES_OR_NO.sub(lambda opening: opening[1].upper(), bare)


def _combined(text: str, parts: Sequence[Judgement], located: Sequence[Located]) -> Judgement:
    """Combine the judgements of a claim's sentences. It is as good as its worst one."""
    worst = min((part.claim for part in parts), key=lambda c: _WORST_FIRST.index(c.support))
    given = _citations(located)
    cited = list(dict.fromkeys(citation for part in parts for citation in part.claim.citations))
    if worst.support == "supported":
        # The small model is at times content with a part of what the claim rests on.
        added = [each for each in cited if not any(covers(quote, each) for quote in given)]
        cited = [*given, *added]
    claim = replace(worst, text=text, citations=cited if worst.holds else given)
    could_hold = all(part.borderline or part.claim.holds for part in parts)
    if could_hold and any(part.borderline for part in parts):
        read = [citation for part in parts for citation in part.borderline or part.claim.citations]
        # The judge reads one source at a time, and the reviewer must see every quote.
        unread = [each for each in given if not any(covers(other, each) for other in read)]
        return Judgement(claim, list(dict.fromkeys([*read, *unread])))
    return Judgement(claim)

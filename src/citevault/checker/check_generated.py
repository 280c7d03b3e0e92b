"""Check what a model wrote: code builds the citations from its quotes, and the judge decides."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import Field

from citevault.checker.judge import Judgement, judge
from citevault.encoders import Encoders
from citevault.evidence.locating import Located, locate
from citevault.evidence.markup import plain
from citevault.evidence.passage import Evidence
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import Claim, ClaimKind
from citevault.evidence.statements import Statement, with_referents
from citevault.llm.prompt import Output

MOST_QUOTES = 6
MOST_SENTENCES = 4
_WORST_FIRST = ("contradicted", "unsupported", "unchecked", "supported", "quoted")
# A yes or a no speaks of the question, which the evidence cannot bear out.
_YES_OR_NO = re.compile(r"^(?:Yes|No)[,.:;] +(\w)")
_LABELS = re.compile(r" ?[\[(]E\d+(?:, ?E\d+)*[\])]")


class Quote(Output):
    id: str
    quote: str


class Written(Output):
    # The quotes come first, so that a model writes its sentence with them in view.
    evidence: list[Quote] = Field(max_length=MOST_QUOTES)
    kind: ClaimKind
    text: str


def check(
    encoders: Encoders, written: Written, shown: Mapping[str, Evidence], warnings: list[str]
) -> tuple[Judgement, list[Statement]]:
    """Judge a model's claim by its quotes. Also returns the statements that it quotes.

    `shown` has the passages that the model was given, by their labels.
    """
    located = []
    for quote in written.evidence:
        passage = shown.get(quote.id.strip("[] "))
        if passage and (place := locate(passage, quote.quote)):
            located.append(place)
    if len(located) == len(written.evidence):
        return judge_quoted(encoders, written.text, written.kind, located, warnings), _quoted(
            located
        )
    reason = "A quote that it gives is not in the passage that it names."
    return _refused(written.text, written.kind, located, reason), _quoted(located)


def judge_quoted(
    encoders: Encoders, raw: str, kind: ClaimKind, located: Sequence[Located], warnings: list[str]
) -> Judgement:
    """Judge each sentence of a claim by the quoted statements, whatever its `kind`."""
    quoted = _quoted(located)
    # What looks like markup may be the source's own words.
    text = raw if any(raw == statement.text for statement in quoted) else _as_shown(raw)
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    if not quoted:
        return _refused(raw, kind, located, "It cites no statement.")
    if not re.search(r"\w\W+\w|[^\W\x00-\u2e7f]{2}", text):
        return _refused(raw, kind, located, "It states nothing that can be checked.")
    if len(sentences) > MOST_SENTENCES:
        return _refused(raw, kind, located, f"It has over {MOST_SENTENCES} sentences.")
    basis = with_referents(quoted)
    whole = _combined(
        text, [judge(encoders, sentence, basis, warnings) for sentence in sentences], located
    )
    return replace(whole, claim=replace(whole.claim, kind=kind))


def _quoted(located: Sequence[Located]) -> list[Statement]:
    return list(dict.fromkeys(statement for place in located for statement in place.statements))


def _refused(raw: str, kind: ClaimKind, located: Sequence[Located], reason: str) -> Judgement:
    citations = [place.citation for place in located]
    return Judgement(Claim(_as_shown(raw), citations, "unsupported", kind=kind, reason=reason))


def _as_shown(text: str) -> str:
    """The claim as it will be shown, so that no link can hide words from the judge."""
    bare = plain(_LABELS.sub("", " ".join(text.split())), "markdown")
    return _YES_OR_NO.sub(lambda opening: opening[1].upper(), bare)


def _combined(text: str, parts: Sequence[Judgement], located: Sequence[Located]) -> Judgement:
    """Combine the judgements of a claim's sentences. It is as good as its worst one."""
    worst = min((part.claim for part in parts), key=lambda c: _WORST_FIRST.index(c.support))
    given = list(dict.fromkeys(place.citation for place in located))
    cited = list(dict.fromkeys(citation for part in parts for citation in part.claim.citations))
    claim = replace(worst, text=text, citations=cited if worst.holds else given)
    could_hold = all(part.borderline or part.claim.holds for part in parts)
    if could_hold and any(part.borderline for part in parts):
        read = [citation for part in parts for citation in part.borderline or part.claim.citations]
        return Judgement(claim, list(dict.fromkeys(read)))
    return Judgement(claim)

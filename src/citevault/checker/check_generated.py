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
    """With the statements that it quotes."""
    found = [
        locate(shown[label], quote.quote) if (label := quote.id.strip("[] ")) in shown else None
        for quote in written.evidence
    ]
    located = [place for place in found if place]
    if len(located) == len(found):
        return judged(encoders, written.text, written.kind, located, warnings), _quoted(located)
    reason = "A quote that it gives is not in the passage that it names."
    return _refused(written.text, written.kind, located, reason), _quoted(located)


def judged(
    encoders: Encoders, raw: str, kind: ClaimKind, located: Sequence[Located], warnings: list[str]
) -> Judgement:
    """Calling a claim inference or advice spares it nothing."""
    quoted = _quoted(located)
    # What looks like markup may be the source's own words.
    text = raw if any(raw == statement.text for statement in quoted) else _statement(raw)
    sentences = [text[a:b] for a, b in sentence_spans(text)]
    if not quoted:
        return _refused(raw, kind, located, "It cites no statement.")
    if not re.search(r"\w\W+\w|[^\W\x00-\u2e7f]{2}", text):
        return _refused(raw, kind, located, "It states nothing that can be checked.")
    if len(sentences) > MOST_SENTENCES:
        return _refused(raw, kind, located, f"It has over {MOST_SENTENCES} sentences.")
    basis = with_referents(quoted)
    whole = _joined(text, [judge(encoders, one, basis, warnings) for one in sentences], located)
    return replace(whole, claim=replace(whole.claim, kind=kind))


def _quoted(located: Sequence[Located]) -> list[Statement]:
    return list(dict.fromkeys(statement for place in located for statement in place.statements))


def _refused(raw: str, kind: ClaimKind, located: Sequence[Located], reason: str) -> Judgement:
    citations = [place.citation for place in located]
    return Judgement(Claim(_statement(raw), citations, "unsupported", kind, reason))


def _statement(text: str) -> str:
    """As it will be shown, so that what is judged is all there is: no link hides a target."""
    bare = plain(_LABELS.sub("", " ".join(text.split())), "markdown")
    return _YES_OR_NO.sub(lambda opening: opening[1].upper(), bare)


def _joined(text: str, parts: Sequence[Judgement], located: Sequence[Located]) -> Judgement:
    """A claim is as good as its worst sentence."""
    worst = min((part.claim for part in parts), key=lambda c: _WORST_FIRST.index(c.support))
    given = list(dict.fromkeys(place.citation for place in located))
    cited = list(dict.fromkeys(citation for part in parts for citation in part.claim.citations))
    claim = replace(worst, text=text, citations=cited if worst.holds else given)
    if any(part.borderline for part in parts) and all(p.borderline or p.claim.holds for p in parts):
        read = [citation for part in parts for citation in part.borderline or part.claim.citations]
        return Judgement(claim, list(dict.fromkeys(read)))
    return Judgement(claim)

"""The last stage: arrange the checked claims and the live reads, and give the answer a status."""

from collections.abc import Callable

from citevault.ask.answer import Answer, Status, shown
from citevault.ask.composition import Composition
from citevault.ask.layout import Section, lay_out, section_of
from citevault.ask.material import Material
from citevault.ask.nearest import nearest_passages
from citevault.evidence.source import Claim
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.operation import COMPLETE, SEARCH

_ONLY_NEAREST = (
    "No answer was found. The sources may put it in other words: see the nearest passages."
)


def report(
    material: Material,
    checked: Composition,
    budget: int,
    live_section: Callable[[ReadOutcome], Section] = section_of,
) -> Answer:
    """Make the `Answer` that every interface shows."""
    # A model that wrote the claims has judged for itself whether the answer is there.
    doubts = [] if checked.model or not checked.claims else _doubts(material)
    notices = [*material.notices, *doubts, *checked.notices]
    used = [read for read in material.reads if material.uses_documents or read.operation != SEARCH]
    complete = (
        checked.complete
        and not doubts
        and not material.gaps
        and all(read.status in COMPLETE for read in used)
    )
    live = [live_section(outcome) for outcome in material.live]
    # Quotes and live rows share the budget. A model's tokens already count the rows that it read.
    laid_out = lay_out(
        _sections(checked.claims, live, live_first=material.live_first),
        [*notices, *material.gaps, *material.warnings, *checked.warnings],
        notices=notices,
        yes_or_no=checked.yes_or_no,
        complete=complete,
        context_budget=budget if checked.model else budget - checked.tokens,
    )
    status = _status(laid_out.claims, complete=laid_out.complete)
    nearest = []
    text = laid_out.text
    if not shown(laid_out.claims):
        if checked.model and notices and not material.live:
            text = notices[0]
        notices = []
        nearest = nearest_passages(material.matches)
    if status == "no_evidence" and nearest and not material.live:
        text = _ONLY_NEAREST
    return Answer(
        status=status,
        text=text,
        claims=laid_out.claims,
        reads=material.reads,
        warnings=laid_out.warnings,
        context_tokens=checked.tokens if checked.model else checked.tokens + laid_out.live_tokens,
        taken_as=material.taken_as,
        model=checked.model,
        retained=[outcome.retained for outcome in material.live if outcome.retained],
        nearest=nearest,
        notices=notices,
        yes_or_no=laid_out.yes_or_no,
    )


def _doubts(material: Material) -> list[str]:
    """Say why the quotes may not answer, naming the subject if there are several."""
    doubted = [match for match in material.matches if match.relevant.doubt]
    if len({match.subject for match in material.matches}) > 1:
        return [f"For “{match.subject.text}”: {match.relevant.doubt}" for match in doubted]
    # An inquiry searches for one subject several times, and one convincing search is enough.
    if any(match.is_convincing for match in material.matches):
        return []
    return [doubt for match in doubted[:1] if (doubt := match.relevant.doubt)]


def _status(claims: list[Claim], *, complete: bool) -> Status:
    if not complete:
        return "partial"
    return "answered" if claims else "no_evidence"


def _sections(claims: list[Claim], live: list[Section], *, live_first: bool) -> list[Section]:
    """Set what a model wrote apart from what the documents and each live source say."""
    if not live:
        return [Section(None, claims)]
    rows = {claim.text for section in live for claim in section.claims}
    written = []
    quotes = []
    withheld = []
    for claim in claims:
        if not shown([claim]):
            withheld.append(claim)
        elif claim.text in rows:
            continue  # its live section shows it
        elif claim.support == "supported" or claim.kind != "observation":
            written.append(claim)
        else:
            quotes.append(claim)
    sections = []
    if written:
        sections.append(Section("Written by a model, and checked", written))
    documents = [Section("Documents", quotes)] if quotes else []
    sections += [*live, *documents] if live_first else [*documents, *live]
    return [*sections, Section(None, withheld)]

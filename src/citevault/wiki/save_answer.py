"""Propose an answer, or a case's finding, as a page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from citevault.checker import check_generated, second_opinion
from citevault.context import Context
from citevault.errors import CitevaultError
from citevault.evidence.context import with_context, worth_showing
from citevault.evidence.secrets.typed import masked, masked_title
from citevault.evidence.source import Claim
from citevault.sources import find_quote
from citevault.wiki import files, make_draft
from citevault.wiki.proposals import (
    PARAGRAPH_CLAIMS,
    Proposal,
    submit,
    with_governing,
)
from citevault.wiki.text import names
from citevault.wiki.text.outline import Block


def save_answer(
    context: Context, question: str, claims: Sequence[Claim], model: str | None
) -> tuple[str | None, list[str]]:
    """Propose an answer's checked claims as a page. Returns the item's id, and warnings."""
    warnings: list[str] = []
    parts = []
    for claim in claims:
        if claim.holds:
            if claim.support == "quoted":
                claim = with_context(claim, worth_showing(claim.citations[0], claim.text))
            # A quoted list comes as lines, which a page shows as one sentence.
            text = masked(claim.text, "the answer", warnings).replace("\n- ", " • ")
            parts.append(Block([replace(claim, text=text)]))
    if not parts:
        return None, ["Nothing was saved, since the answer has no checked statement."]
    provenance = {"origin": "answer", "authored": bool(model) or not context.principal.person}
    title = names.tidy(masked_title(question, "the title", warnings))[: names.TITLE_CHARS]
    writing = make_draft.Writing(title, parts, provenance | {"model": model})
    try:
        proposal = submit(context, "synthesis", writing, warnings)
    except CitevaultError as error:  # the answer is still worth having
        return None, [f"The answer was not saved. {error}"]
    return proposal.id, proposal.warnings


def save_finding(
    context: Context,
    title: str,
    claims: Sequence[Claim],
    provenance: dict[str, Any],
    warnings: list[str],
) -> Proposal:
    """Propose a case's claims as a page. They are judged again, whatever the case's verdict."""
    warnings += files.refresh(context)
    located = []
    judged = []
    for claim in claims:
        with context.db.read() as tx:
            places = find_quote.again(tx, claim.citations)
        text = masked(claim.text, "a claim", warnings)
        judgement = check_generated.judge_quoted(
            context.encoders, text, claim.kind, places, warnings
        )
        # The reviewer is shown these citations, whose context says what a patch did to them.
        judgement = replace(judgement, claim=replace(judgement.claim, citations=claim.citations))
        located.append(places)
        judged.append((judgement, [each for place in places for each in place.statements]))
    settled = second_opinion.settle(context, "heavy", judged, warnings, author=provenance["model"])
    checked = [
        replace(with_governing(final, places, beside=title), citations=claim.citations)
        for claim, final, places in zip(claims, settled, located, strict=True)
    ]
    parts = [
        Block(checked[at : at + PARAGRAPH_CLAIMS])
        for at in range(0, len(checked), PARAGRAPH_CLAIMS)
    ]
    provenance = provenance | {"origin": "case", "authored": True}
    title = masked_title(title, "the title", warnings)
    writing = make_draft.Writing(
        names.validate(names.tidy(title)[: names.TITLE_CHARS]), parts, provenance
    )
    return submit(context, "synthesis", writing, warnings)

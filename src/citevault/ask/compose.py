"""The stage that turns evidence into claims: written by a model if there is one, else quoted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from citevault.ask.compose_quotes import compose_quotes
from citevault.ask.composition import Composition
from citevault.ask.disagreement import Disagreement
from citevault.ask.material import Material
from citevault.ask.older_memories import with_newest_first
from citevault.ask.overruled import with_resolved_conflicts
from citevault.ask.runs import Run
from citevault.ask.shape import Shape, shape_of
from citevault.context import Context
from citevault.evidence.source import covers
from citevault.index.outline import Outlines
from citevault.progress import Progress

if TYPE_CHECKING:
    from citevault.ask.compose_llm import Writer
    from citevault.ask.session import Session


@dataclass(frozen=True, kw_only=True)
class AnswerContext:
    """How one question's evidence is to become an answer."""

    writer: Writer | None
    """None if the answer is to be quoted."""
    session: Session | None
    budget: int
    """The most evidence to use, in tokens."""
    progress: Progress
    sources: Context
    """Where the evidence comes from. With `--from`, that is not the vault."""


def compose(answering: AnswerContext, question: str, material: Material) -> Composition:
    """Make the answer's claims, and say so if their sources differ."""
    outlines = Outlines(answering.sources.db)
    shapes = [shape_of(match, outlines, answering.sources.encoders) for match in material.matches]
    composed = _written_or_quoted(answering, question, material, shapes)
    disagreements = [shape.disagreement for shape in shapes if shape.disagreement]
    if composed.claims:
        for disagreement in disagreements:
            composed = _with_disagreement(composed, disagreement)
    composed = with_resolved_conflicts(answering.sources, composed)
    return with_newest_first(answering.sources, composed, answering.budget, disagreements)


def _written_or_quoted(
    answering: AnswerContext, question: str, material: Material, shapes: Sequence[Shape]
) -> Composition:
    """Have the model write. If there is none, or it gives no claim to check, quote."""
    # With no evidence, a model could only make something up.
    if not answering.writer or not material.passages():
        return compose_quotes(shapes, answering.budget)
    material = replace(material, matches=[shape.for_model() for shape in shapes])
    answering.progress("Writing", 0, 1)
    written, warnings = answering.writer.compose(
        question, answering.session, material, answering.budget
    )
    answering.progress("Writing", 1, 1)
    composed = written or compose_quotes(shapes, answering.budget)
    return replace(composed, warnings=[*warnings, *composed.warnings])


def _with_disagreement(composed: Composition, disagreement: Disagreement) -> Composition:
    """Add the notice, and quote each side that a model left out."""
    claims = list(composed.claims)
    if composed.model:
        cited = [citation for claim in claims if claim.holds for citation in claim.citations]
        for statement in disagreement.statements:
            if not any(covers(citation, statement.citation) for citation in cited):
                claims.append(Run.around(statement).claim())
        # That the model found no answer is the first thing said.
        notices = [*composed.notices, disagreement.notice]
    else:
        notices = [disagreement.notice, *composed.notices]
    return replace(composed, claims=claims, notices=list(dict.fromkeys(notices)), yes_or_no=None)

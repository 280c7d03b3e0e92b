"""The stage that turns evidence into claims: written by a model if there is one, else quoted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from citevault.ask.compose_quotes import compose_quotes
from citevault.ask.composition import Composition
from citevault.ask.material import Material
from citevault.ask.outline import Outlines
from citevault.ask.session import Session
from citevault.context import Context
from citevault.progress import Progress

if TYPE_CHECKING:
    from citevault.ask.compose_llm import Writer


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
    """Make the answer's claims. If the model gives none to check, the documents are quoted."""
    outlines = Outlines(answering.sources.db)
    # With no evidence, a model could only make something up.
    if not answering.writer or not material.passages():
        return compose_quotes(material.matches, outlines, answering.budget)
    answering.progress("Writing", 0, 1)
    written, warnings = answering.writer.compose(
        question, answering.session, material, answering.budget
    )
    answering.progress("Writing", 1, 1)
    composed = written or compose_quotes(material.matches, outlines, answering.budget)
    return replace(composed, warnings=[*warnings, *composed.warnings])

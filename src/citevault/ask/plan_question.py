"""The first stage: decide what to look for in the documents, and what to read live."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from citevault.ask import followup
from citevault.ask.followup import ResolvedQuestion
from citevault.readers.permissions import Registry
from citevault.readers.routing.plan import Plan

if TYPE_CHECKING:
    from citevault.ask.session import Session


@dataclass(frozen=True)
class Planned:
    question: ResolvedQuestion
    plan: Plan
    warnings: list[str]


def plan_question(registry: Registry, question: str, session: Session | None) -> Planned:
    """Plan a question. A follow-up is first rewritten to stand alone."""
    plan = registry.plan(question)
    # A question with its own live reads is no follow-up, even "And the disks?" after the load.
    if not session or any(read.is_sure for read in plan.reads) or plan.order == "plain":
        return Planned(followup.resolve(question, None), plan, warnings=[])
    resolved, warnings = session.resolve(question)
    if resolved.is_follow_up:
        # An order in its words would be the last turn's.
        plan = replace(registry.plan(resolved.text), order=None)
    return Planned(resolved, plan, warnings)

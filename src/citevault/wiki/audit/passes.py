"""Run the passes over one page's content."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.sources.track_citations import Anchors
from citevault.wiki import scoring, staleness
from citevault.wiki.audit import contradictions, structure, support
from citevault.wiki.pages import Page
from citevault.wiki.text.content import Content

Result = Literal["passed", "failed", "not run"]


@dataclass(frozen=True)
class AuditOutcome:
    passes: dict[str, Result]
    findings: list[Finding]
    score: float


@dataclass(frozen=True)
class Subject:
    namespace: str
    content: Content
    page: Page | None
    """The page that has this content, or would."""
    authored: bool
    """Whether a model or an agent chose its words. Quotes that code chose need no adversary."""


def run(
    context: Context, subject: Subject, given: Sequence[Finding], warnings: list[str]
) -> AuditOutcome:
    """`given` are findings from the writing of it, which count with those on its structure."""
    content = subject.content
    with context.db.read() as tx:
        first = [*given, *structure.check(tx, subject.namespace, content)]
        first += structure.ungrounded(tx, content) if subject.authored else []
        second = staleness.findings(Anchors(tx), content)
    second += support.check(content)
    second += contradictions.check(context, content, subject.page, warnings)
    judged = all(s.claim.support != "unchecked" or content.by_hand(s) for s in content.sentences)
    third: list[Finding] = []
    reviewed = False
    if subject.authored and context.settings.model("reviewer"):
        from citevault.wiki.audit import llm_review

        third, reviewed = llm_review.check(context, content, warnings)
    findings = [*first, *second, *third]
    passes = {
        "structure": _result(first, ran=True),
        "support": _result(second, ran=judged),
        "adversarial": _result(third, ran=reviewed),
    }
    return AuditOutcome(passes, findings, scoring.score(content, findings))


def _result(findings: Sequence[Finding], *, ran: bool) -> Result:
    return "failed" if any(f.blocks for f in findings) else "passed" if ran else "not run"

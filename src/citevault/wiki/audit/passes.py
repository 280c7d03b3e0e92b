"""Run the passes over one page's content."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.llm import tasks
from citevault.sources.track_citations import CitationTracker
from citevault.wiki import case_patches, decisions, scoring, staleness
from citevault.wiki.audit import contradictions, structure, support
from citevault.wiki.pages import Page
from citevault.wiki.text.content import Content

Result = Literal["passed", "failed", "not run", "not independent"]


@dataclass(frozen=True)
class AuditOutcome:
    passes: dict[str, Result]
    findings: list[Finding]
    score: float


@dataclass(frozen=True)
class Subject:
    """What is audited."""

    namespace: str
    content: Content
    page: Page | None
    """The page that has this content, or would."""
    provenance: Mapping[str, Any]

    @property
    def authored(self) -> bool:
        """Whether a model or an agent chose its words. Quotes that code chose need no adversary."""
        return bool(self.provenance.get("authored"))

    @property
    def writer(self) -> str:
        """Who chose its words, named as a model is. With no model, that is who proposed it."""
        proposer = self.provenance.get("first_author") or self.provenance.get("author", "")
        return self.provenance.get("model") or tasks.model_name(proposer)


def run(
    context: Context, subject: Subject, given: Sequence[Finding], warnings: list[str]
) -> AuditOutcome:
    """Audit a page. `given` are findings from writing it, which count in the structure pass."""
    content = subject.content
    with context.db.read() as tx:
        of_structure = [*given, *structure.check(tx, subject.namespace, content)]
        if subject.authored:
            of_structure += structure.ungrounded(tx, content)
        of_support = staleness.findings(CitationTracker(tx), content)
        of_support += decisions.findings(tx, content)
    of_support += support.check(content)
    of_support += contradictions.check(context, content, subject.page, warnings)
    judged = all(s.claim.support != "unchecked" or content.by_hand(s) for s in content.sentences)
    of_reviewer: list[Finding] = []
    adversarial: Result = "not run"
    if subject.authored and context.settings.model("reviewer"):
        from citevault.wiki.audit import llm_review

        patches = case_patches.for_model(context, subject.provenance)
        review = llm_review.check(context, content, patches, warnings, author=subject.writer)
        of_reviewer = review.findings
        adversarial = _result(of_reviewer, ran=review.is_complete)
        if adversarial == "passed" and not review.is_independent:
            adversarial = "not independent"
    findings = [*of_structure, *of_support, *of_reviewer]
    passes = {
        "structure": _result(of_structure, ran=True),
        "support": _result(of_support, ran=judged),
        "adversarial": adversarial,
    }
    return AuditOutcome(passes, findings, scoring.score(content, findings))


def _result(findings: Sequence[Finding], *, ran: bool) -> Result:
    if any(finding.blocks for finding in findings):
        return "failed"
    return "passed" if ran else "not run"

"""The second pass: each claim against its lines."""

from collections.abc import Collection
from dataclasses import replace

from citevault.checker.judge import judge
from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.evidence.source import BY_HAND, Claim
from citevault.evidence.statements import with_referents, within
from citevault.index import passages
from citevault.sources.track_citations import Anchors
from citevault.wiki import staleness
from citevault.wiki.text.content import Content, Verdict


def check(content: Content) -> list[Finding]:
    """Verdicts are given when a claim is written, and hold while its lines do."""
    return [
        Finding(
            claim.support,
            "warning" if claim.support == "unchecked" else "blocking",
            claim.reason or "Its lines do not bear it out.",
            *(content.title, claim.text, claim.citations[0]),
        )
        for claim in content.claims
        if claim.citations and not claim.holds
    ]


def judged(context: Context, content: Content, keys: Collection[str], notes: list[str]) -> Content:
    """With verdicts for these sentences, if they are hand-written and have footnotes."""
    verdicts = dict(content.verdicts)
    for sentence in content.sentences:
        claim = sentence.claim
        if sentence.key in keys and claim.reason == BY_HAND and claim.citations:
            claim = _judged(context, claim, notes)
            verdicts[sentence.key] = Verdict(claim.support, claim.kind, claim.reason)
    return replace(content, verdicts=verdicts)


def _judged(context: Context, claim: Claim, warnings: list[str]) -> Claim:
    with context.db.read() as tx:
        now = staleness.current(Anchors(tx), claim)
        citations = now.citations if now else []
        cited = [s for c in citations for s in within(c, passages.holding(tx, c))]
    if not cited:
        return claim
    return judge(context.encoders, claim.text, with_referents(cited), warnings).claim

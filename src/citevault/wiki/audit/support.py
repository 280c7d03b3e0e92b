"""The second pass: check each claim against the lines that it cites."""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import replace

from citevault.checker.judge import judge
from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.evidence.markup import plain
from citevault.evidence.source import BY_HAND, Claim
from citevault.evidence.statements import with_referents, within
from citevault.evidence.syntax.markdown import scan
from citevault.index import passages
from citevault.sources.track_citations import CitationTracker
from citevault.wiki import staleness
from citevault.wiki.text.content import Content, Sentence, Verdict


def check(content: Content) -> list[Finding]:
    """Report the claims that do not hold, by the verdicts that they got when written."""
    return [
        Finding(
            code=claim.support,
            severity="warning" if claim.support == "unchecked" else "blocking",
            message=claim.reason or "Its lines do not bear it out.",
            page=content.title,
            claim=claim.text,
            old=claim.citations[0],
        )
        for claim in content.claims
        if claim.citations and not claim.holds
    ]


def judged(
    context: Context, content: Content, keys: Collection[str], warnings: list[str]
) -> Content:
    """Return the content with verdicts on those of these sentences that are cited hand edits."""
    verdicts = dict(content.verdicts)
    for sentence, headings, before in _in_context(content):
        claim = sentence.claim
        if sentence.key in keys and claim.reason == BY_HAND and claim.citations:
            verdicts[sentence.key] = Verdict.of(_judged(context, claim, headings, before, warnings))
    return replace(content, verdicts=verdicts)


def _in_context(content: Content) -> Iterator[tuple[Sentence, list[str], list[str]]]:
    """Yield each sentence with the headings above it, and its section's sentences before it."""
    waiting = deque(block for block in scan(content.body) if block.kind == "heading")
    above: dict[int, str] = {}
    before: list[str] = []
    for sentence in content.sentences:
        while waiting and waiting[0].start < sentence.start:
            heading = waiting.popleft()
            above = {level: text for level, text in above.items() if level < heading.level}
            above[heading.level] = plain(content.body[heading.start : heading.end], "markdown")
            before = []
        yield sentence, list(above.values()), before
        before = [*before, sentence.claim.text]


def _judged(
    context: Context, claim: Claim, headings: list[str], before: list[str], warnings: list[str]
) -> Claim:
    with context.db.read() as tx:
        current = staleness.current(CitationTracker(tx), claim)
        if not current:
            return claim
        cited = [
            statement
            for citation in current.citations
            for statement in within(citation, passages.holding(tx, citation))
        ]
    if not cited:
        return claim
    return judge(
        context.encoders,
        claim.text,
        with_referents(cited),
        warnings,
        headings=headings,
        before=before,
    ).claim

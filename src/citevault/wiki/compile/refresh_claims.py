"""Bring a page that someone else wrote up to date, changing only the claims that went stale."""

from dataclasses import replace

from citevault.evidence.context import known_context, not_repeated
from citevault.evidence.findings import Finding
from citevault.evidence.source import Citation, Claim
from citevault.evidence.statements import Statement, within
from citevault.evidence.terms import term_set
from citevault.index import passages
from citevault.sources.track_citations import CitationTracker
from citevault.store import Transaction
from citevault.wiki import staleness
from citevault.wiki.compile.page_from_quotes import quoted
from citevault.wiki.text.content import Content
from citevault.wiki.text.outline import Notes


def repair(tx: Transaction, content: Content) -> tuple[Content, list[Finding]]:
    """Replace each stale claim by a quote of the lines that replaced its own, or drop it."""
    tracker = CitationTracker(tx)
    content = staleness.reanchored(tracker, content)
    notes = Notes(content.notes, content.own_labels)
    said = {claim.text for claim in content.claims if staleness.current(tracker, claim)}
    changes, findings = {}, []
    for sentence in content.sentences:
        claim = sentence.claim
        if content.by_hand(sentence) or staleness.current(tracker, claim):
            continue
        quotes = [
            _requoted(statement, claim, cited)
            for cited in claim.citations
            for statement in _successors(tx, tracker, cited)
        ]
        new = {quote.text: quote for quote in quotes if quote.text not in said}
        said |= new.keys()
        changes[sentence.key] = " ".join(map(notes.sentence, new.values()))
        message = "Its lines changed, so " + ("they are quoted afresh." if new else "it goes.")
        findings.append(
            Finding(
                code="repaired",
                severity="warning",
                message=message,
                page=content.title,
                claim=claim.text,
            )
        )
    changed = content.with_sentences(changes)
    repaired = replace(changed, notes=notes.notes, verdicts=content.verdicts | notes.verdicts)
    return repaired.trimmed(), findings


def _requoted(statement: Statement, old: Claim, cited: Citation) -> Claim:
    """Quote a statement in a stale claim's place. If its context has changed, that is shown."""
    if statement.context != known_context(cited):
        return quoted(statement, beside="")
    not_shown_before = not_repeated(statement.context, old.text)
    return quoted(statement, beside="\n".join(not_shown_before))


def _successors(tx: Transaction, tracker: CitationTracker, cited: Citation) -> list[Statement]:
    """Find the statements now at a citation's place that share at least half their words."""
    lines = tracker.current(cited) or tracker.successor(cited)
    if not lines:
        return []
    old = term_set(cited.quote)
    return [
        statement
        for statement in within(lines, passages.holding(tx, lines))
        if statement.kind != "code"
        and 2 * len(old & term_set(statement.text)) >= len(term_set(statement.text))
    ]

"""Turn an outline into a draft that keeps what a person wrote in the page or an earlier draft."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from citevault.evidence.findings import Finding
from citevault.review.items import Item
from citevault.sources.track_citations import CitationTracker
from citevault.store import Transaction
from citevault.wiki import graph, pages, staleness
from citevault.wiki.drafts import Draft
from citevault.wiki.pages import Page
from citevault.wiki.text import linking, merging, outline
from citevault.wiki.text.content import Content, Verdict


@dataclass(frozen=True)
class Writing:
    """What an author hands in."""

    title: str
    outline: outline.Outline
    provenance: dict[str, Any]
    aliases: Sequence[str] = ()
    related: Sequence[str] = ()
    findings: list[Finding] = field(default_factory=list)


def compose(
    tx: Transaction,
    writing: Writing,
    *,
    namespace: str,
    page: Page | None,
    earlier: Sequence[Item],
    coming: Collection[str],
) -> tuple[Draft, list[Finding]]:
    """Build a draft of the writing, with people's edits carried over. Returns its findings too.

    `earlier` are the drafts that it is to replace. `coming` are the names of pages that do not
    exist yet, which it may mention.
    """
    edited = [pages.revision(tx, page).content] if page and page.live else []
    from_drafts = edited_drafts(earlier)
    own_labels = {label for content in (*edited, *from_drafts) for label in content.own_labels}
    notes = outline.Notes(edited[0].notes if edited else {}, own_labels)
    edited += map(notes.adopt, from_drafts)
    title = page.title if page and page.live else writing.title
    content = outline.build(title, writing.outline, outline.Notes(notes.notes, own_labels))
    content = replace(content, aliases=list(writing.aliases), related=list(writing.related))
    clashes: list[merging.Clash] = []
    for by_hand in edited:
        content, more = merging.carry(by_hand, content)
        clashes += more
    tracker = CitationTracker(tx)
    content = _with_overrulings(tracker, _without_stale_quotes(tracker, content), edited)
    mentions = linking.mentioned(content, [*graph.known_names(tx), *coming])
    provenance = dict(writing.provenance)
    if from_drafts:
        provenance["edited_by"] = True
    draft = Draft.replacing(page, namespace, replace(content, mentions=mentions), provenance)
    conflicts = [_finding(title, clash) for clash in dict.fromkeys(clashes)]
    return draft, writing.findings + conflicts


def edited_drafts(earlier: Sequence[Item]) -> list[Content]:
    """Return the contents of those drafts that a person has edited."""
    return [draft.content for draft in map(Draft.of, earlier) if draft.provenance.get("edited_by")]


def with_edits(content: Content, edited: Sequence[Content]) -> tuple[Content, list[Finding]]:
    """Carry people's edits into the content. Each edited form has its own footnote labels."""
    findings = []
    for other in edited:
        notes = outline.Notes(content.notes, content.own_labels | other.own_labels)
        adopted = notes.adopt(other, other.own_labels & content.notes.keys())
        content, clashes = merging.carry(adopted, content)
        findings += [_finding(content.title, clash) for clash in dict.fromkeys(clashes)]
    return content, findings


def _with_overrulings(
    tracker: CitationTracker, content: Content, earlier: Sequence[Content]
) -> Content:
    """Keep a person's verdict on each sentence that comes again with unchanged evidence."""
    overruled = {
        sentence.key: Verdict.of(sentence.claim)
        for each in earlier
        for sentence in each.sentences
        if sentence.claim.judged_by == "person" and staleness.current(tracker, sentence.claim)
    }
    return replace(content, verdicts=content.verdicts | overruled).trimmed()


def _without_stale_quotes(tracker: CitationTracker, content: Content) -> Content:
    """Drop the stale quotes. One that a person only moved is still the source's word."""
    content = staleness.reanchored(tracker, content)
    gone = {
        sentence.key: ""
        for sentence in content.sentences
        if sentence.claim.support == "quoted" and not staleness.current(tracker, sentence.claim)
    }
    return content.with_sentences(gone).trimmed() if gone else content


def _finding(title: str, clash: merging.Clash) -> Finding:
    by_hand = f"changed it to “{clash.by_hand}”" if clash.by_hand else "deleted it"
    generated = f"has “{clash.generated}”" if clash.generated else "drops it"
    message = f"A person {by_hand}, and the new text {generated}. Edit the draft to settle it."
    return Finding(
        code="edit_conflict", severity="blocking", message=message, page=title, claim=clash.before
    )

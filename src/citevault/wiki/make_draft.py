"""From an outline to a draft that keeps whatever a person wrote in the page or an earlier draft."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from citevault.evidence.findings import Finding
from citevault.review.items import Item
from citevault.sources.track_citations import Anchors
from citevault.store import Transaction
from citevault.wiki import graph, pages, staleness
from citevault.wiki.drafts import Draft
from citevault.wiki.pages import Page
from citevault.wiki.text import linking, merging, outline
from citevault.wiki.text.content import Content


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
    namespace: str,
    writing: Writing,
    page: Page | None,
    earlier: Sequence[Item],
    coming: Collection[str] = (),
) -> tuple[Draft, list[Finding]]:
    """`earlier` are the drafts that it is to replace; `coming`, the names of pages still to be."""
    edited = [pages.revision(tx, page).content] if page and page.live else []
    begun = edited_drafts(earlier)
    theirs = {label for content in (*edited, *begun) for label in content.own_labels}
    notes = outline.Notes(edited[0].notes if edited else {}, theirs)
    edited += map(notes.adopt, begun)
    title = page.title if page and page.live else writing.title
    content = outline.build(title, writing.outline, outline.Notes(notes.notes, theirs))
    content = replace(content, aliases=list(writing.aliases), related=list(writing.related))
    clashes: list[merging.Clash] = []
    for by_hand in edited:
        content, more = merging.carry(by_hand, content)
        clashes += more
    content = _without_stale_quotes(Anchors(tx), content)
    mentions = linking.mentioned(content, [*graph.known_names(tx), *coming])
    made = writing.provenance | ({"edited_by": True} if begun else {})
    draft = Draft.replacing(page, namespace, replace(content, mentions=mentions), made)
    return draft, [*writing.findings, *(_finding(title, c) for c in dict.fromkeys(clashes))]


def edited_drafts(earlier: Sequence[Item]) -> list[Content]:
    return [draft.content for draft in map(Draft.of, earlier) if draft.provenance.get("edited_by")]


def with_edits(content: Content, edited: Sequence[Content]) -> tuple[Content, list[Finding]]:
    """The content with what people wrote in these other forms of it, each labelled by itself."""
    findings = []
    for other in edited:
        notes = outline.Notes(content.notes, content.own_labels | other.own_labels)
        adopted = notes.adopt(other, other.own_labels & content.notes.keys())
        content, clashes = merging.carry(adopted, content)
        findings += [_finding(content.title, clash) for clash in dict.fromkeys(clashes)]
    return content, findings


def _without_stale_quotes(anchors: Anchors, content: Content) -> Content:
    """A quote that a person only moved is still the source's word, and goes when that does."""
    content = staleness.reanchored(anchors, content)
    gone = {
        sentence.key: ""
        for sentence in content.sentences
        if sentence.claim.support == "quoted" and not staleness.current(anchors, sentence.claim)
    }
    return content.with_sentences(gone).trimmed() if gone else content


def _finding(title: str, clash: merging.Clash) -> Finding:
    mine = f"changed it to “{clash.by_hand}”" if clash.by_hand else "deleted it"
    new = f"has “{clash.generated}”" if clash.generated else "drops it"
    message = f"A person {mine}, and the new text {new}. Edit the draft to settle it."
    return Finding("edit_conflict", "blocking", message, title, clash.before)

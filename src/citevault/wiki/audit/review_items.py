"""Cut a page into the items that the reviewer's model gives one verdict each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from citevault.evidence.blocks import Block
from citevault.evidence.context import SEPARATOR
from citevault.evidence.markup import plain
from citevault.evidence.source import Citation, Claim
from citevault.evidence.syntax.markdown import scan
from citevault.llm.prompt import cited_lines, inline
from citevault.wiki.text import remarks
from citevault.wiki.text.content import Content, Sentence

# How a line of a list, a table or code begins: with its indent, bullet, number, bar or fence.
_LISTED = re.compile(r" +|[-*+] |\d+[.)] |\||```")


@dataclass(frozen=True)
class ReviewItem:
    """One claim, or all those of a quoted list, table or piece of code, with its label."""

    claims: Sequence[Claim]
    section: str

    @property
    def citations(self) -> list[Citation]:
        return list(dict.fromkeys(cited for claim in self.claims for cited in claim.citations))

    def shown(self, label: str) -> str:
        """Format it for the model, with its evidence."""
        if len(self.claims) == 1:
            lines = [f"[{label}] {inline(self.claims[0].text)}"]
        else:
            lines = [f"[{label}] A list, table or code, quoted word for word:"]
            lines += [f"- {inline(claim.text)}" for claim in self.claims]
        if self.section:
            lines.append(f"In the section {inline(self.section)}")
        last_heading = None
        for cited in self.citations:
            heading, *quote = cited_lines(cited)
            lines += quote if heading == last_heading else [heading, *quote]
            last_heading = heading
        return "\n".join(lines)

    def split(self) -> list["ReviewItem"]:
        return [replace(self, claims=[claim]) for claim in self.claims]


def items_of(content: Content) -> list[ReviewItem]:
    """List what a page states and cites. A pointer to a section states nothing."""
    headings = [block for block in scan(content.body) if block.kind == "heading"]
    items: list[ReviewItem] = []
    for sentence in content.sentences:
        claim = sentence.claim
        is_pointer = _is_quote(claim) and remarks.POINTER.match(content.body, sentence.end)
        if is_pointer or not claim.citations:
            continue
        section = _section(content, headings, sentence)
        line_start = content.body.rfind("\n", 0, sentence.start) + 1
        is_listed = _LISTED.match(content.body, line_start)
        if is_listed and items and _goes_on(items[-1], claim, section):
            items[-1] = ReviewItem([*items[-1].claims, claim], section)
        else:
            items.append(ReviewItem([claim], section))
    return items


def _goes_on(item: ReviewItem, claim: Claim, section: str) -> bool:
    """Whether a claim quotes on from where an item ends."""
    last = item.claims[-1]
    before, cited = last.citations[0], claim.citations[0]
    return (
        _is_quote(last)
        and _is_quote(claim)
        and item.section == section
        and before.source == cited.source
        and before.start_line <= cited.start_line
    )


def _is_quote(claim: Claim) -> bool:
    if claim.judged_by == "person":  # an overruled quote still belongs to its list
        return any(claim.text.endswith(plain(c.quote, "markdown")) for c in claim.citations)
    return claim.support == "quoted"


def _section(content: Content, headings: Sequence[Block], sentence: Sentence) -> str:
    """Name the headings that a sentence stands under, without the page's title."""
    above: dict[int, str] = {}
    for block, name in zip(headings, content.headings, strict=True):
        if block.start < sentence.start:
            above = {level: each for level, each in above.items() if level < block.level}
            above[block.level] = name
    return SEPARATOR.join(name for name in above.values() if name != content.title)

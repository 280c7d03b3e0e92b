"""A listing is quoted as one claim: a list's items, a table's rows or sibling headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, takewhile
from typing import Literal

from citevault.evidence.labels import is_label
from citevault.evidence.markup import plain
from citevault.evidence.source import Citation, Claim
from citevault.evidence.statements import Statement
from citevault.index.outline import Placed

Entry = Sequence[Placed]
"""An item with all that stands under it, a row or a heading."""


@dataclass(frozen=True)
class Listing:
    entries: Sequence[Entry]
    of: Literal["items", "steps", "rows", "sections"]

    @property
    def first(self) -> Placed:
        return self.entries[0][0]

    @cached_property
    def context(self) -> list[str]:
        """What governs the listing, outermost first."""
        above = self.first.evidence.passage.context_at(self.first.part.start)
        return [*above, self._opening[0]] if self.first.opened_by else above

    @cached_property
    def size(self) -> int:
        """Its length in the source, in characters."""
        return sum(len(block.raw) for entry in self.entries for block in entry)

    def holds(self, statement: Statement) -> bool:
        """Whether the statement stands in one of the entries."""
        return any(block.holds(statement) for entry in self.entries for block in entry)

    def is_opened_by(self, statement: Statement) -> bool:
        """Whether the statement is the listing's lead-in, label or parent item."""
        if statement.evidence.source != self.first.evidence.source or self.holds(statement):
            return False
        return statement.text in self.context or statement.text == self._opening[0]

    def begins_before(self, statement: Statement) -> bool:
        same_source = statement.evidence.source == self.first.evidence.source
        return same_source and self.first.line < statement.citation.start_line

    def prose_after(
        self, statement: Statement, section: Sequence[Placed]
    ) -> list[Statement] | None:
        """List the sentences between a statement and the listing.

        None if the listing does not follow it, or another list, a label or code comes first.
        """
        start = next((at for at, block in enumerate(section) if block.holds(statement)), None)
        if start is None or self.first not in section[start + 1 :]:
            return None
        blocks = section[start + 1 : section.index(self.first)]
        between = [each for each in section[start].statements if each.start > statement.start]
        for block in blocks:
            if block.part.kind not in ("paragraph", "unspoken") or is_label(block.raw):
                return None
            between += block.statements
        return between

    def repeats(self, other: "Listing") -> bool:
        """Whether the other listing has all of this one's text, as a copy or an outer list does."""
        theirs = {block.raw for entry in other.entries for block in entry}
        if not all(block.raw in theirs for entry in self.entries for block in entry):
            return False
        # The same steps under another label are another procedure.
        is_nested = any(map(other.holds, self.first.statements))
        return is_nested or self.context[1:] == other.context[1:]

    def lengths(self) -> Iterator[int]:
        """Yield the length of each entry as it is quoted, with its reference if it has its own."""
        for entry, marker in zip(self.entries, self.markers(), strict=True):
            length = sum(len(line) + 1 for line in _written(entry, marker))
            if self.of == "sections":
                length += len(_cite(entry).reference)
            yield length

    def claim(self, count: int) -> Claim:
        """Quote the first `count` entries, with a citation for each stretch of a passage."""
        opening, lead = self._opening
        lines = [opening] if opening else []
        for entry, marker in zip(self.entries[:count], self.markers(), strict=False):
            lines += _written(entry, marker)
        blocks = [block for entry in self.entries[:count] for block in entry]
        if self.of == "sections":
            citations = [cite_heading(block) for block in blocks]
        else:
            stretches = groupby(blocks, key=lambda block: block.evidence)
            citations = [_cite(list(stretch)) for _, stretch in stretches]
        return Claim("\n".join(lines), [*citations, lead] if lead else citations, "quoted")

    @cached_property
    def _opening(self) -> tuple[str, Citation | None]:
        """The sentence that opens the listing, and a citation of that or of a table's header."""
        if self.first.opened_by:
            cited = self.first.evidence.cite(*self.first.opened_by)
            return plain(cited.quote, self.first.evidence.passage.syntax), cited
        statements = self.first.statements
        return (statements[0].opening, statements[0].lead) if statements else ("", None)

    def markers(self) -> list[str]:
        """The bullet or number of each entry."""
        if self.of != "steps":
            return ["-"] * len(self.entries)
        written = [entry[0].marker for entry in self.entries]
        # Markup lets every step be written "1." or "#.", and counts them when it is shown.
        if len(set(written)) < len(written) and re.fullmatch(r"(?:\d+|#)[.)]", written[0]):
            return [f"{number}." for number in range(1, len(written) + 1)]
        return written


def _written(entry: Entry, marker: str) -> list[str]:
    """Write an entry's lines, with what stands under its first block indented."""
    first, *rest = entry
    if first.part.kind == "heading" and re.match(r"\d+[.)] ", _text(first)):
        return [_text(first)]
    lines = [f"{marker} {first.box}{_text(first)}"]
    width_of_level = len(f"{marker} ")  # so that what is under an item lines up with its text
    indents = sorted({block.indent for block in rest if block.marker})
    for block in rest:
        depth = 1 + sum(indent < block.indent for indent in indents)
        text = _text(block)
        if block.marker:
            own = block.marker if len(block.marker) > 1 else "-"
            text = f"{own} {block.box}{text}"
        margin = " " * (width_of_level * depth)
        lines += [margin + line for line in text.split("\n") if line]
    return lines


def _text(block: Placed) -> str:
    if block.part.kind == "heading":
        return heading_text(block)
    return " ".join(statement.text for statement in block.statements)


def heading_text(block: Placed) -> str:
    """A heading as a reader sees it."""
    return plain(block.raw, block.evidence.passage.syntax).strip("# ")


def cite_heading(block: Placed) -> Citation:
    """Cite a heading under those above it, and not under itself or those that follow."""
    cited = _cite([block])
    text = heading_text(block)
    above = takewhile(lambda heading: not text.startswith(heading), cited.context[1:])
    return replace(cited, context=[*cited.context[:1], *above])


def _cite(blocks: Sequence[Placed]) -> Citation:
    return blocks[0].evidence.cite(blocks[0].part.start, blocks[-1].part.end)

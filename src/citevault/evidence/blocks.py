"""The parts of a text: headings, paragraphs, list items, table rows and code."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

Syntax = Literal["markdown", "rst", "plain", "code", "data", "csv", "captions", "turns"]
Kind = Literal["heading", "paragraph", "item", "row", "code", "data", "unspoken"]
"""`unspoken` is searched but never quoted alone: comments, link targets, table headers."""
Span = tuple[int, int]


class Block(NamedTuple):
    kind: Kind
    start: int
    end: int
    lead: Span | None = None
    """What it takes to understand the block: a table's header, a list's opening, a parent key."""
    level: int = 0
    """A heading's level."""
    under: tuple[Span, ...] = ()
    """All that governs it below its heading, outermost first. `governing` fills it in."""

    def governed_by(self, under: tuple[Span, ...]) -> "Block":
        # Most blocks come through here, and `_replace` takes three times as long.
        return Block(self.kind, self.start, self.end, self.lead, self.level, under)


def lines_of(text: str, start: int = 0) -> Iterator[tuple[int, int, str]]:
    """Each line of an LF text, with where it starts and ends."""
    for line in text.split("\n"):
        yield start, start + len(line), line
        start += len(line) + 1

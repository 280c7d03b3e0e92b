"""A passage is the unit of search: a few blocks under one heading, on one page."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from citevault.evidence.blocks import Kind, Syntax
from citevault.evidence.markup import plain
from citevault.evidence.source import Citation, Locators, locator_at


class Lead(NamedTuple):
    """What a block needs to be understood: a table's header, a list's opening or a parent key."""

    line: int
    text: str


class Part(NamedTuple):
    """A block, with positions in its passage's text and the index of its lead."""

    kind: Kind
    start: int
    end: int
    lead: int | None


@dataclass(frozen=True)
class Passage:
    text: str
    start_line: int
    syntax: Syntax
    headings: tuple[str, ...]
    """The document's title, then the headings above the passage."""
    parts: tuple[Part, ...]
    leads: tuple[Lead, ...]
    locators: Locators

    @property
    def context(self) -> str:
        """What the text relies on and does not hold: headings, and a header or list opening."""
        above = [lead.text for lead in self.leads if lead.line < self.start_line]
        return "\n".join([*self.headings, *above])

    @property
    def prose(self) -> str:
        """The context and the text without markup, which is what a small model reads."""
        parts = [self.text[p.start : p.end] for p in self.parts if p.kind != "heading"]
        # A turn gets only its speaker: the date and title would make a day's turns all alike.
        context = self.headings[-1] if self.syntax == "turns" else self.context
        return plain(f"{context}:\n" + "\n".join(parts), self.syntax)

    def cut(self, start: int, end: int) -> "Passage":
        """Make a passage of its own from a stretch of this one's prose."""
        line = self.start_line + self.text.count("\n", 0, start)
        part = Part("paragraph", 0, end - start, None)
        return replace(self, text=self.text[start:end], start_line=line, parts=(part,), leads=())


@dataclass(frozen=True)
class Evidence:
    """A passage of one version of a source. Its citations resolve, being cut from its text."""

    passage: Passage
    source: str
    digest: str
    path: str | None = None
    kind: str = "file"

    def cite(self, start: int = 0, end: int | None = None) -> Citation:
        """Cite a stretch of the passage's text, or all of it."""
        text = self.passage.text
        return self.cite_at(self.passage.start_line + text.count("\n", 0, start), text[start:end])

    def cite_at(self, line: int, quote: str) -> Citation:
        """Cite a quote that begins on this line of the source."""
        return Citation(
            source=self.source,
            digest=self.digest,
            start_line=line,
            end_line=line + quote.count("\n"),
            quote=quote,
            locator=locator_at(self.passage.locators, line),
            path=self.path,
            section=" › ".join(self.passage.headings),
        )

"""A passage is the unit of search: a few blocks under one heading, on one page."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from citevault.evidence.blocks import Kind, Syntax
from citevault.evidence.markup import plain
from citevault.evidence.source import Citation, Locators, locator_at


class Lead(NamedTuple):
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
        """What a small model reads."""
        parts = [self.text[p.start : p.end] for p in self.parts if p.kind != "heading"]
        # Of a turn, only the speaker: its date and title would make a day's turns all alike.
        context = self.headings[-1] if self.syntax == "turns" else self.context
        return plain(f"{context}:\n" + "\n".join(parts), self.syntax)

    def cut(self, start: int, end: int) -> "Passage":
        """Some prose of it, as a passage of its own."""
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
        text = self.passage.text
        return self.cite_at(self.passage.start_line + text.count("\n", 0, start), text[start:end])

    def cite_at(self, line: int, quote: str) -> Citation:
        return Citation(
            self.source,
            self.digest,
            line,
            line + quote.count("\n"),
            quote,
            locator_at(self.passage.locators, line),
            self.path,
            " › ".join(self.passage.headings),
        )

"""A passage is the unit of search: a few blocks under one heading, on one page."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from citevault.evidence.blocks import Kind, Syntax
from citevault.evidence.labels import CALLOUT
from citevault.evidence.markup import plain
from citevault.evidence.source import Citation, Locators, locator_at

# A heading is repeated in every passage below it, so it is cut to this length.
HEADING_CHARS = 200


class Lead(NamedTuple):
    """What a block needs to be understood: a table's header, a list's opening or a parent key."""

    line: int
    text: str
    under: int | None = None
    """The index of the lead that governs this one in turn."""


class Scope(NamedTuple):
    """A class, function or condition of parsed code. It governs the lines after its first."""

    line: int
    last_line: int
    label: str
    """As a citation's context gives it."""
    opening: str
    """Its first line, as it is written."""
    is_condition: bool
    is_later_branch: bool = False
    """An `else` governs its own line too, which does not say what failed before it."""

    def governs(self, first: int, last: int) -> bool:
        is_below = self.line <= first if self.is_later_branch else self.line < first
        return is_below and last <= self.last_line


class Part(NamedTuple):
    """A block, with positions in its passage's text and the index of its lead."""

    kind: Kind
    start: int
    end: int
    lead: int | None
    under: int | None = None
    """The index of the innermost lead that governs it. Unlike `lead`, it is not embedded."""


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
    scopes: tuple[Scope, ...] = ()
    """In parsed code, these take the place of leads: all that any of its lines is in."""

    @property
    def context(self) -> str:
        """What the text relies on and does not hold: headings, and a header or list opening."""
        if not self.leads and not self.scopes:
            return "\n".join(self.headings)
        direct = [
            self.leads[at] for at in sorted({p.lead for p in self.parts if p.lead is not None})
        ]
        above = [lead.text for lead in direct if lead.line < self.start_line]
        above += [scope.label for scope in self.scopes if scope.line < self.start_line]
        return "\n".join([*self.headings, *above])

    @property
    def prose(self) -> str:
        """The context and the text without markup, which is what a small model reads."""
        parts = [self.text[p.start : p.end] for p in self.parts if p.kind != "heading"]
        # A turn gets only its speaker: the date and title would make a day's turns all alike.
        context = self.headings[-1] if self.syntax == "turns" else self.context
        return plain(f"{context}:\n" + "\n".join(parts), self.syntax)

    def governors(self, part: Part) -> list[Lead]:
        """The labels, lead-ins, parent items and table header above a part, outermost first."""
        if self.scopes:
            return [Lead(s.line, s.opening) for s in self._scopes_around(part.start, part.start)]
        # A passage that was indexed by an earlier release knows only the nearest one.
        return self._chain(part.lead if part.under is None else part.under)

    def context_at(self, position: int, end: int | None = None) -> list[str]:
        """What governs the text that begins at a position, outermost first.

        In parsed code, a condition counts only if the text is still inside it at `end`.
        """
        if self.scopes:
            around = self._scopes_around(position, position if end is None else end)
            return [*self._whole_word_headings(), *(scope.label for scope in around)]
        at = next((at for at, part in enumerate(self.parts) if position < part.end), None)
        if at is None:
            return self._whole_word_headings()
        part = self.parts[at]
        found = self._worded(self.governors(part))
        if position and part.kind in ("paragraph", "item"):
            found += self._from_sentences_before(at, position)
        elif part.kind == "unspoken" and position > part.start:
            marker = CALLOUT.match(self.text, part.start)
            found += [marker[1].capitalize()] if marker else []
        return _distinct([*self._whole_word_headings(), *found])

    def context_of(self, lead: Lead) -> list[str]:
        """What governs one of the leads, outermost first."""
        return _distinct([*self._whole_word_headings(), *self._worded(self._chain(lead.under))])

    def _scopes_around(self, start: int, end: int) -> list[Scope]:
        first = self.start_line + self.text.count("\n", 0, start)
        last = first + self.text.count("\n", start, end)
        return [scope for scope in self.scopes if scope.governs(first, last)]

    def _whole_word_headings(self) -> list[str]:
        """The headings. One that was cut ends at a word, and says so."""
        return [
            f"{heading.rsplit(' ', 1)[0]} …" if len(heading) == HEADING_CHARS else heading
            for heading in self.headings
        ]

    def _worded(self, leads: list[Lead]) -> list[str]:
        if not leads:
            return []
        # Imported late, since most hits of a search need only their headings.
        from citevault.evidence.context_wording import of_header, of_lead

        headers = [self.leads[p.lead] for p in self.parts if p.kind == "row" and p.lead is not None]
        found = []
        for lead in leads:
            if lead in headers:
                found.append(of_header(lead.text, self.syntax))
            else:
                found += of_lead(lead.text, self.syntax)
        return found

    def _from_sentences_before(self, at: int, position: int) -> list[str]:
        from citevault.evidence.context_wording import within_block

        part = self.parts[at]
        before = ""
        if at and self.parts[at - 1].kind == part.kind == "paragraph":
            before = self.text[self.parts[at - 1].start : self.parts[at - 1].end]
        block = self.text[part.start : part.end]
        return within_block(block, max(position - part.start, 0), self.syntax, before)

    def _chain(self, at: int | None) -> list[Lead]:
        """The lead with this index, after those that govern it."""
        found = []
        while at is not None:
            found.append(self.leads[at])
            at = self.leads[at].under
        return found[::-1]

    def of_lead(self, lead: Lead) -> "Passage":
        """Make a passage of its own from a lead that is prose, or a callout's first line."""
        kind: Kind = "unspoken" if CALLOUT.match(lead.text) else "paragraph"
        part = Part(kind, 0, len(lead.text), lead=None, under=lead.under)
        return replace(self, text=lead.text, start_line=lead.line, parts=(part,))

    def cut(self, start: int, end: int) -> "Passage":
        """Make a passage of its own from a stretch of this one's prose."""
        line = self.start_line + self.text.count("\n", 0, start)
        part = Part("paragraph", 0, end - start, None)
        return replace(self, text=self.text[start:end], start_line=line, parts=(part,), leads=())


def _distinct(context: list[str]) -> list[str]:
    return [each for each in dict.fromkeys(context) if any(map(str.isalnum, each))]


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
        line = self.passage.start_line + text.count("\n", 0, start)
        quote = text[start:end]
        return self._citation(line, quote, self.passage.context_at(start, start + len(quote)))

    def cite_lead(self, lead: Lead, start: int = 0, end: int | None = None) -> Citation:
        """Cite a stretch of one of the passage's leads, or all of it."""
        line = lead.line + lead.text.count("\n", 0, start)
        return self._citation(line, lead.text[start:end], self.passage.context_of(lead))

    def _citation(self, line: int, quote: str, context: list[str]) -> Citation:
        return Citation(
            source=self.source,
            digest=self.digest,
            start_line=line,
            end_line=line + quote.count("\n"),
            quote=quote,
            locator=locator_at(self.passage.locators, line),
            path=self.path,
            section=" › ".join(self.passage.headings),
            context=context,
        )

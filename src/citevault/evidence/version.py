"""One version of a source, with the layout by which quotes are followed into it."""

from dataclasses import dataclass
from functools import cached_property

from citevault.evidence.blocks import Syntax
from citevault.evidence.layout import Layout, Unit
from citevault.evidence.source import Citation, Source, locator_at


@dataclass(frozen=True)
class Version:
    source: Source
    syntax: Syntax

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.source.text, self.syntax, name=self.source.name)

    def cite(self, units: list[Unit]) -> Citation:
        """Cite these whole units, which follow one another."""
        start, end = units[0].start, units[-1].end
        first_line = self.layout.line_at(start)
        quote = self.source.text[start:end]
        context = list(self.layout.context_of(units))
        if self.syntax == "code":  # a whole definition shows its own name and conditions
            context = [each for each in context if each not in quote]
        return Citation(
            source=self.source.name,
            digest=self.source.digest,
            start_line=first_line,
            end_line=self.layout.line_at(end - 1),
            quote=quote,
            locator=locator_at(self.source.locators, first_line),
            path=self.source.path,
            context=context,
        )

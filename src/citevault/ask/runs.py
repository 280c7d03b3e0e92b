"""A run is a few neighbouring statements that are quoted as one claim."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from citevault.ask.surroundings import (
    GAP_CHARS,
    end_of_instructions,
    first_needed,
    last_needed,
    size,
)
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement, statements_of


@dataclass
class Run:
    passage: list[Statement]
    """The statements of one passage, perhaps with those of its neighbours."""
    first: int
    last: int

    @classmethod
    def around(
        cls, statement: Statement, nearby: Sequence[Statement] = (), *, wants_steps: bool = False
    ) -> "Run":
        """Quote a statement with what it needs of those `nearby`, or else of its own passage."""
        passage = list(nearby) or statements_of(statement.evidence)
        at = passage.index(statement)
        return cls(
            passage=passage,
            first=first_needed(passage, at),
            last=last_needed(passage, at, wants_steps=wants_steps),
        )

    @classmethod
    def whole(cls, evidence: Evidence) -> "Run":
        """Quote all of a passage that has statements."""
        passage = statements_of(evidence)
        return cls(passage=passage, first=0, last=len(passage) - 1)

    def finish_instructions(self) -> None:
        """Extend this run to the end of the instructions that it begins."""
        self.last = end_of_instructions(self.passage, self.last)

    @property
    def statements(self) -> list[Statement]:
        return self.passage[self.first : self.last + 1]

    def absorbs(self, other: "Run") -> bool:
        """Extend this run over another that overlaps it or is close. Returns whether it did."""
        if any(statement not in self.passage for statement in other.statements):
            return False
        other_first = self.passage.index(other.statements[0])
        other_last = self.passage.index(other.statements[-1])
        first, last = min(self.first, other_first), max(self.last, other_last)
        overlap = max(self.first, other_first) <= min(self.last, other_last)
        if not overlap:
            between = self.passage[min(self.last, other_last) + 1 : max(self.first, other_first)]
            joined = self.passage[first : last + 1]
            if size(between) > GAP_CHARS or not _read_on(joined):
                return False
        self.first, self.last = first, last
        return True

    def claim(self) -> Claim:
        run = self.statements
        first = run[0]
        is_one_block = first.shares_block(run[-1])
        depths = sorted({len(each.governors) for each in run if each.kind == "item"})
        text = first.opening
        for before, statement in zip([None, *run], run, strict=False):
            if before and before.shares_block(statement):
                text += " "
            elif statement.kind == "item" and not is_one_block:
                text += "\n" + "  " * depths.index(len(statement.governors)) + "- "
            elif before or statement.kind == "code":
                text += "\n"
            elif text:
                # A parent item that has no punctuation would run into its child.
                text += ": " if text[-1].isalnum() else " "
            text += statement.text
        citations = []
        for evidence, group in groupby(run, key=lambda statement: statement.evidence):
            stretch = list(group)
            citations.append(evidence.cite(stretch[0].start, stretch[-1].end))
        if first.lead:
            citations.append(first.lead)
        return Claim(text.lstrip("\n"), citations, "quoted")


def _read_on(statements: Sequence[Statement]) -> bool:
    """Whether they read as one text. Records do not, nor do two lists, nor a list amid prose."""
    kinds = {statement.kind for statement in statements}
    if "item" in kinds:
        return len({(each.kind, each.part.under) for each in statements}) == 1
    return kinds.isdisjoint({"row", "data"})

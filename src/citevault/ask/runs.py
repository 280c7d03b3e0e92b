"""A run is a few neighbouring statements that are quoted as one claim."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement, referent_of, statements_of

# What a sentence that announces something may bring along.
ANNOUNCED_CHARS = 900
# Two quotes this close read better as one, with what stands between them.
GAP_CHARS = 200


@dataclass
class Run:
    passage: list[Statement]
    first: int
    last: int

    @classmethod
    def around(cls, statement: Statement) -> "Run":
        """Quote a statement with the sentence that it refers back to, and what it announces."""
        passage = statements_of(statement.evidence)
        at = passage.index(statement)
        run = cls(passage=passage, first=at - 1 if referent_of(statement) else at, last=at)
        if statement.text.endswith((":", "?")):
            run.last += len(_announced(passage[at + 1 :]))
        return run

    @property
    def statements(self) -> list[Statement]:
        return self.passage[self.first : self.last + 1]

    def absorbs(self, other: "Run") -> bool:
        """Extend this run over another that overlaps it or is close. Returns whether it did."""
        if self.passage != other.passage:
            return False
        first, last = min(self.first, other.first), max(self.last, other.last)
        overlap = max(self.first, other.first) <= min(self.last, other.last)
        if not overlap:
            between = self.passage[min(self.last, other.last) + 1 : max(self.first, other.first)]
            joined = self.passage[first : last + 1]
            if size(between) > GAP_CHARS or not _read_on(joined):
                return False
        self.first, self.last = first, last
        return True

    def claim(self) -> Claim:
        run = self.statements
        first = run[0]
        last = run[-1]
        text = first.opening
        for before, statement in zip([None, *run], run, strict=False):
            if before and before.part == statement.part:
                text += " "
            elif statement.kind == "item" and first.part != last.part:
                text += "\n- "
            elif text:
                text += "\n" if before or statement.kind == "code" else " "
            text += statement.text
        citations = [first.evidence.cite(first.start, last.end)]
        if first.lead:
            citations.append(first.lead)
        return Claim(text.lstrip("\n"), citations, "quoted")


def size(statements: Sequence[Statement]) -> int:
    return sum(len(statement.text) for statement in statements)


def _announced(following: Sequence[Statement]) -> Sequence[Statement]:
    """Take what a colon or a question leads to. A piece of a list would pass for all of it."""
    rest = takewhile(lambda statement: statement.kind != "paragraph", following[1:])
    announced = [*following[:1], *rest]
    if size(announced) <= ANNOUNCED_CHARS:
        return announced
    return [] if announced[0].kind in ("item", "row") else announced[:1]


def _read_on(statements: Sequence[Statement]) -> bool:
    """Whether they read as one text. Records do not, nor do two lists, nor a list amid prose."""
    kinds = {statement.kind for statement in statements}
    if "item" in kinds:
        return len({(each.kind, each.part.under) for each in statements}) == 1
    return kinds.isdisjoint({"row", "data"})

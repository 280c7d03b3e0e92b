"""Open the document around a passage, since a list or a section may run over several passages."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from citevault.evidence.lines import split_lines
from citevault.evidence.passage import Evidence, Part
from citevault.evidence.source import locator_at
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.syntax.parse import scan
from citevault.index import passages
from citevault.regexes import lazy_regex
from citevault.store import Database, Transaction, versions

_MARGIN = lazy_regex(
    r"(?P<indent>[ \t>]*)(?:(?P<marker>[-*+•]|(?:\d+|#)[.)])\s+(?P<box>\[.\] )?)?",
)
# Markup takes steps that are numbered like this for a paragraph.
_ENUMERATED = lazy_regex(
    r"^[ \t]*(?P<marker>\((?:\d{1,2}|[a-z])\)|[a-z][.)]|Step \d+[.:])[ \t]+(?=\S)", re.MULTILINE
)


class Placed(NamedTuple):
    """A block of a document, and how its first line is laid out."""

    evidence: Evidence
    part: Part
    line: int
    indent: int
    marker: str
    """The bullet or number, if the block begins a list item."""
    box: str
    """A task's `[x] ` or `[ ] `."""
    opened_by: tuple[int, int] | None = None
    """For the first of the steps inside a paragraph, the span of that paragraph's opening."""

    def holds(self, statement: Statement) -> bool:
        overlaps = statement.end > self.part.start - len(f"{self.marker} ")
        return overlaps and statement.start < self.part.end and statement.evidence == self.evidence

    @property
    def raw(self) -> str:
        return self.evidence.passage.text[self.part.start : self.part.end]

    @property
    def statements(self) -> list[Statement]:
        # Only this block is cut, since a passage may have hundreds of short items.
        alone = replace(self.evidence, passage=replace(self.evidence.passage, parts=(self.part,)))
        return [replace(each, evidence=self.evidence) for each in statements_of(alone)]


class Outline:
    """The passages of one document, in order."""

    def __init__(self, all_passages: Sequence[Evidence], text: str) -> None:
        self.passages = all_passages
        self._text = text
        self._lines = split_lines(text)

    @classmethod
    def load(cls, tx: Transaction, evidence: Evidence) -> "Outline":
        """Open the document that a passage is of."""
        source = versions.source_of(tx, evidence.source, evidence.digest)
        if source is None:
            return cls([], "")
        text = versions.text_of(tx, source["id"], evidence.digest) or ""
        # The rest of a page is no evidence: only what a person wrote into it is.
        if evidence.kind == "page":
            return cls([], text)
        return cls(passages.of_source(tx, source["id"]), text)

    def heading_levels(self) -> dict[int, int]:
        """The level of each heading, by its line."""
        levels = {}
        line, counted = 1, 0
        for block in scan(self._text, self.passages[0].passage.syntax):
            if block.kind == "heading":
                line += self._text.count("\n", counted, block.start)
                counted = block.start
                levels[line] = block.level
        return levels

    def section(self, evidence: Evidence) -> list[Placed]:
        """List the blocks between the heading above a passage and the next heading."""
        headings = evidence.passage.headings
        own = self._around(evidence, lambda path: path == headings)
        return [block for passage in own for block in self.blocks(passage)]

    def opening(self) -> list[Statement]:
        """List the statements of the first passage that is not front matter."""
        for evidence in self.passages:
            if found := [each for each in statements_of(evidence) if each.kind != "data"]:
                return found
        return []

    def nearby(self, evidence: Evidence) -> list[Statement]:
        """List a passage's statements, with those of the passages that continue its prose."""
        passages = [evidence]
        if evidence in self.passages:
            at = self.passages.index(evidence)
            if at > 0 and _continues(self.passages[at - 1], evidence):
                passages.insert(0, self.passages[at - 1])
            if at + 1 < len(self.passages) and _continues(evidence, self.passages[at + 1]):
                passages.append(self.passages[at + 1])
        return [statement for each in passages for statement in statements_of(each)]

    def under(self, evidence: Evidence, depth: int) -> Sequence[Evidence]:
        """List the passages that share this one's first `depth` headings."""
        headings = evidence.passage.headings[:depth]
        # A heading that has all the title's words stands in its place, yet is still under it.
        if evidence in self.passages and headings == self.passages[0].passage.headings[:1]:
            return self.passages
        return self._around(evidence, lambda path: path[:depth] == headings)

    def blocks(self, evidence: Evidence) -> list[Placed]:
        """Place a passage's blocks. Only the document has the margin of a passage's first line."""
        passage = evidence.passage
        placed = []
        for part in passage.parts:
            if part.kind == "paragraph" and (steps := _steps_in(evidence, part)):
                placed += steps
                continue
            line = _line_at(evidence, part.start)
            written = "".join(self._lines[line - 1 : line])
            margin = _MARGIN.match(written)
            assert margin  # every piece of the pattern is optional
            # A long item is cut into several blocks, and only the first begins it.
            opening = passage.text[part.start : part.end].lstrip()[:20].split("\n")[0]
            # An unticked item's text begins at its box.
            has_box = bool(margin["box"]) and opening.startswith(margin["box"])
            words = written[margin.start("box") if has_box else margin.end() :]
            begins_item = part.kind == "item" and words.startswith(opening)
            placed.append(
                Placed(
                    evidence=evidence,
                    part=part,
                    line=line,
                    indent=len(margin["indent"].expandtabs(4)),
                    marker=(margin["marker"] or "") if begins_item else "",
                    box="" if has_box else margin["box"] or "",
                )
            )
        return placed

    def _around(
        self, evidence: Evidence, belongs: Callable[[tuple[str, ...]], bool]
    ) -> Sequence[Evidence]:
        if evidence not in self.passages:
            return [evidence]
        first = last = self.passages.index(evidence)
        while first > 0 and belongs(self.passages[first - 1].passage.headings):
            first -= 1
        while last + 1 < len(self.passages) and belongs(self.passages[last + 1].passage.headings):
            last += 1
        return self.passages[first : last + 1]


def _continues(earlier: Evidence, later: Evidence) -> bool:
    """Whether two passages are prose of one section and page, which only their length divided."""
    one, other = earlier.passage, later.passage
    if one.syntax not in ("markdown", "rst", "plain") or one.headings != other.headings:
        return False
    if one.parts[-1].kind == "data" or other.parts[0].kind in ("heading", "data"):
        return False
    return locator_at(one.locators, one.start_line) == locator_at(other.locators, other.start_line)


def _steps_in(evidence: Evidence, paragraph: Part) -> list[Placed]:
    """Cut a paragraph into items at the lines that begin with "(1)", "a." or "Step 1:"."""
    text = evidence.passage.text[paragraph.start : paragraph.end]
    marks = list(_ENUMERATED.finditer(text))
    if not marks or (len(marks) == 1 and marks[0].start()):
        return []
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    steps = []
    for mark, end in zip(marks, ends, strict=True):
        start = paragraph.start + mark.end()
        length = len(text[mark.end() : end].rstrip())
        steps.append(
            Placed(
                evidence=evidence,
                part=Part(kind="item", start=start, end=start + length, lead=None),
                line=_line_at(evidence, start),
                indent=0,
                marker=mark["marker"],
                box="",
            )
        )
    if opening := text[: marks[0].start()].rstrip():
        steps[0] = steps[0]._replace(opened_by=(paragraph.start, paragraph.start + len(opening)))
    return steps


def _line_at(evidence: Evidence, position: int) -> int:
    return evidence.passage.start_line + evidence.passage.text.count("\n", 0, position)


class Outlines:
    """Loads the documents of one answer, each at most once."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._loaded: dict[tuple[str, str], Outline] = {}

    def of(self, evidence: Evidence) -> Outline:
        key = evidence.source, evidence.digest
        if key not in self._loaded:
            with self._db.read() as tx:
                self._loaded[key] = Outline.load(tx, evidence)
        return self._loaded[key]

"""A statement is what can be quoted: a sentence, a list item, a table row or a piece of code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from citevault.evidence.blocks import Kind
from citevault.evidence.markup import plain
from citevault.evidence.passage import Evidence, Lead, Part
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import Citation, covers
from citevault.evidence.syntax.tables import labelled

_REFERS_BACK = re.compile(
    r"(?:It|Its|They|Their|He|His|She|Her|This(?! (?:doc|page|guide|section|note))|These|That|Those"
    r"|Such|However|But|Otherwise|Instead|Then|Therefore|Thus|So|Yes|No,)\b"
)


@dataclass(frozen=True)
class Statement:
    evidence: Evidence
    part: Part
    start: int
    end: int
    text: str
    """As a reader sees it. A row's cells carry their columns' names."""

    @property
    def kind(self) -> Kind:
        return self.part.kind

    @property
    def citation(self) -> Citation:
        return self.evidence.cite(self.start, self.end)

    @property
    def lead(self) -> Citation | None:
        """The table's header, or the sentence or key that the statement stands under."""
        # A paragraph that is indented under an item still stands by itself.
        if self.part.lead is None or self.kind == "paragraph":
            return None
        line, text = self.evidence.passage.leads[self.part.lead]
        if self.kind not in ("row", "data") and (spans := sentence_spans(text)):
            start, end = spans[-1]
            line, text = Lead(line + text.count("\n", 0, start), text[start:end])
        return self.evidence.cite_at(line, text) if re.search(r"\w", text) else None

    @property
    def opening(self) -> str:
        """The lead as a reader sees it. A row has none, since its header is in its text."""
        lead = self.lead if self.kind != "row" else None
        return plain(lead.quote, self.evidence.passage.syntax) if lead else ""

    @property
    def in_context(self) -> str:
        """With its headings and opening, for a model that sees nothing else."""
        headings = ", ".join(self.evidence.passage.headings)
        return " ".join(filter(None, [f"{headings}:", self.opening, self.text]))


def statements_of(evidence: Evidence) -> list[Statement]:
    passage = evidence.passage
    found = []
    for part in passage.parts:
        raw = passage.text[part.start : part.end]
        if part.kind in ("paragraph", "item"):
            for a, b in _sentences(raw, captions=passage.syntax == "captions"):
                text = plain(raw[a:b], passage.syntax)
                found.append(Statement(evidence, part, part.start + a, part.start + b, text))
        elif part.kind not in ("heading", "unspoken"):
            found.append(Statement(evidence, part, part.start, part.end, _whole(evidence, part)))
    return [statement for statement in found if re.search(r"\w", statement.text)]


def within(citation: Citation, passages: Sequence[Evidence]) -> list[Statement]:
    return [
        s for passage in passages for s in statements_of(passage) if covers(citation, s.citation)
    ]


def refers_back(statement: Statement) -> bool:
    return bool(_REFERS_BACK.match(statement.text))


def referent_of(statement: Statement) -> Statement | None:
    """The sentence before, if this one opens with a word such as "It" that needs it."""
    if not refers_back(statement):
        return None
    earlier = [s for s in statements_of(statement.evidence) if s.start < statement.start]
    return earlier[-1] if earlier and earlier[-1].part == statement.part else None


def _sentences(raw: str, *, captions: bool) -> list[tuple[int, int]]:
    # A block of captions already ends where a sentence does, and has timings inside.
    return [(0, len(raw))] if captions else sentence_spans(raw)


def _whole(evidence: Evidence, part: Part) -> str:
    passage = evidence.passage
    raw = passage.text[part.start : part.end]
    if part.kind == "row":
        header = "" if part.lead is None else passage.leads[part.lead].text
        cells = labelled(raw, header, delimited=passage.syntax == "csv")
        shown = [(plain(name, passage.syntax), plain(cell, passage.syntax)) for name, cell in cells]
        return "; ".join(f"{name}: {cell}" if name else cell for name, cell in shown if cell)
    if part.kind == "data" and passage.syntax == "markdown":  # a field of front matter
        return plain(re.sub(r"\n[ \t]*- ", ", ", raw).replace(":, ", ": ", 1), "markdown")
    if part.kind == "data":
        return plain(raw, "data").rstrip(",")
    lines = [line for line in raw.split("\n") if not line.lstrip(" >").startswith(("```", "~~~"))]
    indent = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return "\n".join(line[indent:] for line in lines).strip("\n")


def with_referents(statements: Sequence[Statement]) -> list[Statement]:
    return list(dict.fromkeys([*statements, *filter(None, map(referent_of, statements))]))

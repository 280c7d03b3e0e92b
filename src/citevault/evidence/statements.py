"""A statement is what can be quoted: a sentence, a list item, a table row or a piece of code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from citevault.evidence import labels
from citevault.evidence.blocks import Kind, Syntax
from citevault.evidence.context import COLUMNS
from citevault.evidence.context_wording import opens_with_reference
from citevault.evidence.markers import NOT_READ
from citevault.evidence.markup import plain
from citevault.evidence.passage import Evidence, Lead, Part
from citevault.evidence.sentences import current_sentence_spans
from citevault.evidence.source import Citation, covers
from citevault.evidence.syntax.tables import labelled
from citevault.regexes import lazy_regex

_FENCE = lazy_regex(r"```+|~~~+")
_QUOTED_FENCE = lazy_regex(r"([ \t>]*>)[ \t]*(?:```|~~~)")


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

    def shares_block(self, other: "Statement") -> bool:
        """Whether both are of one paragraph or one item."""
        return self.part == other.part and self.evidence == other.evidence

    @property
    def citation(self) -> Citation:
        return self.evidence.cite(self.start, self.end)

    @property
    def context(self) -> list[str]:
        """What governs the statement, outermost first. Its citation carries the same."""
        return self.evidence.passage.context_at(self.start, self.end)

    @property
    def governors(self) -> list[Lead]:
        """The labels, lead-ins, parent items and table header above it, each with its line."""
        return self.evidence.passage.governors(self.part)

    @property
    def lead(self) -> Citation | None:
        """A citation of the table header, sentence or key that the statement comes under."""
        # A paragraph that is indented under an item still stands by itself.
        if self.part.lead is None or self.kind == "paragraph":
            return None
        lead = self.evidence.passage.leads[self.part.lead]
        start, end = 0, len(lead.text)
        syntax = self.evidence.passage.syntax
        if self.kind not in ("row", "data") and (
            spans := current_sentence_spans(lead.text, syntax)
        ):
            start, end = spans[-1]
        has_words = re.search(r"\w", lead.text[start:end])
        return self.evidence.cite_lead(lead, start, end) if has_words else None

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
    """Cut a passage into its statements. Headings, lone markers and wordless text are none."""
    passage = evidence.passage
    found = []
    for part in passage.parts:
        raw = passage.text[part.start : part.end]
        if part.kind == "paragraph" and re.fullmatch(NOT_READ, raw.strip()):
            continue
        if part.kind in ("paragraph", "item"):
            for start, end in _sentences(raw, passage.syntax):
                text = plain(raw[start:end], passage.syntax)
                found.append(Statement(evidence, part, part.start + start, part.start + end, text))
        elif part.kind == "unspoken":
            found += _callout_sentences(evidence, part)
        elif part.kind != "heading":
            found.append(
                Statement(evidence, part, part.start, part.end, _block_text(evidence, part))
            )
    return [statement for statement in found if re.search(r"\w", statement.text)]


def within(citation: Citation, passages: Sequence[Evidence]) -> list[Statement]:
    """The statements of these passages that a citation covers."""
    return [
        statement
        for passage in passages
        for statement in statements_of(passage)
        if covers(citation, statement.citation)
    ]


def refers_back(statement: Statement) -> bool:
    """Whether it opens with a word such as "It", which needs the sentence before."""
    return opens_with_reference(statement.text)


def referent_of(statement: Statement) -> Statement | None:
    """The sentence before, if this one opens with a word such as "It" that needs it."""
    if not refers_back(statement):
        return None
    earlier = [s for s in statements_of(statement.evidence) if s.start < statement.start]
    return earlier[-1] if earlier and earlier[-1].part == statement.part else None


def is_row(statement: Statement) -> bool:
    """Whether it is a table's row. A PDF's may be only a line with bars between its cells."""
    return statement.kind == "row" or (statement.kind == "paragraph" and COLUMNS in statement.text)


def stands_alone(statement: Statement) -> bool:
    """Whether it states something in running text, with no table, list or code beside it."""
    text = statement.text
    if statement.kind not in ("paragraph", "item") or is_row(statement):
        return False
    if labels.announces(text) or text.endswith("?"):
        return False
    if statement.kind == "item":
        return True
    is_caption = labels.CAPTION.match(statement.evidence.passage.text, statement.part.start)
    is_label = labels.is_label(text) and len(text.split()) <= labels.LABEL_WORDS
    return not is_caption and not is_label


def _callout_sentences(evidence: Evidence, part: Part) -> list[Statement]:
    """The sentences on a callout's first line, which is often all that a callout says."""
    text = evidence.passage.text
    marker = labels.CALLOUT.match(text, part.start, part.end)
    if not marker:
        return []
    title = part._replace(kind="paragraph", start=marker.end())
    found = []
    for start, end in _sentences(text[title.start : title.end], "markdown"):
        start, end = title.start + start, title.start + end
        found.append(Statement(evidence, title, start, end, plain(text[start:end], "markdown")))
    return found if found and labels.is_sentence(found[-1].text) else []


def _sentences(raw: str, syntax: Syntax) -> list[tuple[int, int]]:
    # A block of captions already ends where a sentence does, and has timings inside.
    return [(0, len(raw))] if syntax == "captions" else current_sentence_spans(raw, syntax)


def _block_text(evidence: Evidence, part: Part) -> str:
    """The text of a row, a field or a piece of code, as a reader sees it."""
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
    lines = raw.split("\n")
    # In a block quote, every line has the margin that the closing fence has.
    if raw.startswith(("```", "~~~")) and (margin := _QUOTED_FENCE.match(lines[-1])):
        lines = [line.removeprefix(margin[1]) for line in lines]
    # A shorter fence inside a longer one is part of the code.
    fence = _FENCE.match(raw)
    fences = fence[0] if fence else ("```", "~~~")
    lines = [line for line in lines if not line.lstrip(" \t>").startswith(fences)]
    indent = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return "\n".join(line[indent:] for line in lines).strip("\n")


def with_referents(statements: Sequence[Statement]) -> list[Statement]:
    """The statements, and the earlier sentences that they refer back to."""
    return list(dict.fromkeys([*statements, *filter(None, map(referent_of, statements))]))

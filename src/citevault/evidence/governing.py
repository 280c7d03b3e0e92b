"""Find what governs each block below its heading: labels, lead-ins, parent items, table titles.

The layout decides what is a label, so "Not allowed" is found just as "On a phone" is.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import takewhile

from citevault.evidence import labels
from citevault.evidence.blocks import Block, Span, Syntax
from citevault.evidence.scales import scale_noted
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.table_context import rows_under
from citevault.evidence.terms import content_terms, term_set
from citevault.regexes import lazy_regex

# A table may have a title, a period and units. More bare lines in a row are a list of their own.
MOST_TITLES = 3
# Nesting is bounded, since every passage stores what governs it.
DEEPEST = 8
# A space of indent counts this much, and being in a block quote counts one.
SPACE = 2

_MARGIN = lazy_regex(r"[ \t>]+")
_RULE = lazy_regex(r"^(?:[-*_] *){3,}$", re.MULTILINE)
_CALLOUT = lazy_regex(r"[ \t>]*\[!")
_DIRECTIVE = lazy_regex(r"^[ \t]*\.\. [\w:-]+::.*", re.MULTILINE)
# An item that Markdown takes for a paragraph: `(a)`, `b)` or `iv.`.
_LETTERED = lazy_regex(r"(?:\(?(?:[a-z]|[ivx]{2,4})[.)]|\(\d{1,2}\)|[–—◦▪·])\s")
_NUMBERED = lazy_regex(r"(\d{1,3}) ")
_POINTS_DOWN = lazy_regex(r"\b(?:table|below|follow(?:s|ing)|these|here)\b", re.IGNORECASE)


class _Rank(IntEnum):
    """What kind of thing governs. Each ends those of its own rank and of the later ones."""

    CALLOUT = 1
    STRESSED_LABEL = 2
    LABEL_WITH_COLON = 3
    BARE_LABEL = 4
    LEAD_IN = 5
    PARENT = 6


@dataclass(slots=True)
class _Governor:
    span: Span
    indent: int
    rank: _Rank
    at: int
    """The index of its block."""

    def reaches(self, indent: int) -> bool:
        """Whether it can govern a block at this indent. A parent's must be further in."""
        if indent >= self.indent + SPACE:
            return True
        return indent >= self.indent and self.rank != _Rank.PARENT


def govern(blocks: Iterable[Block], text: str, syntax: Syntax) -> Iterator[Block]:
    """Yield the blocks, each with the spans that govern it in `under`."""
    if syntax in ("code", "data"):
        return _by_nesting(blocks)
    if syntax in ("captions", "turns"):
        return iter(blocks)
    return _Prose(list(blocks), text).governed()


def _by_nesting(blocks: Iterable[Block]) -> Iterator[Block]:
    """In code and data, a block comes under each line that it is indented from."""
    by_end: dict[int, tuple[Span, ...]] = {}
    for block in blocks:
        under = (*by_end.get(block.lead[1], ()), block.lead)[:DEEPEST] if block.lead else ()
        by_end[block.end] = under
        yield block.governed_by(under)


class _Prose:
    """Walks through a text's blocks, and keeps those that still govern what comes next."""

    def __init__(self, blocks: list[Block], text: str) -> None:
        self._blocks = blocks
        self._text = text
        self._in_table = rows_under(blocks, text)
        self._prose = {
            at
            for at, block in enumerate(blocks)
            if block.kind == "paragraph"
            and at not in self._in_table
            and not _LETTERED.match(text, block.start)
        }
        """The indexes of the paragraphs that are no part of a table or a list."""
        self._has_directives = "::" in text and bool(_DIRECTIVE.search(text))
        self._has_details = "</details>" in text
        self._open: list[_Governor] = []

    def governed(self) -> Iterator[Block]:
        for at, block in enumerate(self._blocks):
            if self._open:
                self._close_at_break(at)
            if self._has_directives:
                self._open_admonition(at)
            if block.kind == "heading":
                self._open = []
            elif block.kind == "data":  # a field of front matter
                block = block.governed_by((block.lead,) if block.lead else ())
            elif block.kind == "unspoken":
                self._open_aside(at)
            elif under := self._read(at):
                block = block.governed_by(under)
            yield block

    def _read(self, at: int) -> tuple[Span, ...]:
        """Close what a block ends and open what it begins. Returns what governs it."""
        block = self._blocks[at]
        rank = self._rank(at)
        if not self._open and not rank and at not in self._in_table:
            return ()
        indent = self._indent(block)
        if self._open and at in self._prose:
            self._close_for_paragraph(at, indent, rank)
        elif self._open:
            self._open = [each for each in self._open if each.reaches(indent)]
        under = tuple([each.span for each in self._open])
        if at in self._in_table:
            under = _in_order([*under, *self._in_table[at]], block)
        if rank and len(self._open) < DEEPEST:
            self._open.append(_Governor((block.start, block.end), indent, rank, at))
        return under

    def _close_at_break(self, at: int) -> None:
        """Close what a rule, the end of a callout or the end of `<details>` ends."""
        gap = self._text[self._blocks[at - 1].end : self._blocks[at].start]
        if len(gap) > len("---") and _RULE.search(gap):
            self._open = []
        ends_details = self._has_details and self._words(at - 1).endswith("</details>")
        if not ends_details and "\n\n" not in gap:
            return
        for position, each in enumerate(self._open):
            is_over = ends_details and self._text.startswith(("<details", "<summary"), each.span[0])
            if is_over or (each.rank == _Rank.CALLOUT and "\n\n" in gap):
                del self._open[position:]
                return

    def _close_for_paragraph(self, at: int, indent: int, rank: _Rank | None) -> None:
        ends_from = min(rank or _Rank.LEAD_IN, _Rank.LEAD_IN)
        kept = []
        for each in self._open:
            # A callout after a list is no part of it, though it counts as further in.
            is_aside = each.rank == _Rank.LEAD_IN and each.indent + 1 == indent
            if is_aside:
                stays = self._blocks[at - 1].kind not in ("item", "row")
            elif each.rank == _Rank.PARENT or each.indent != indent:
                stays = each.reaches(indent)
            elif self._only_labels_between(each.at, at):
                # It is the title of what follows, unless that stands out more.
                stays = each.rank <= ends_from or not self._is_label(at)
            else:
                stays = each.rank < ends_from or self._heads_labels(each, at, ends_from)
            if stays:
                kept.append(each)
        self._open = kept

    def _only_labels_between(self, first: int, last: int) -> bool:
        return last - first <= MOST_TITLES and all(map(self._is_label, range(first + 1, last)))

    def _heads_labels(self, governor: _Governor, at: int, rank: _Rank) -> bool:
        """Whether it had a label right below it, of which the one at `at` is a sibling."""
        if not governor.rank == rank == _Rank.STRESSED_LABEL:
            return False
        return self._is_stressed(governor.at + 1) and not self._is_stressed(at + 1)

    def _open_aside(self, at: int) -> None:
        """Open a callout, or a directive of reStructuredText such as `.. deprecated:: 3.0`."""
        block = self._blocks[at]
        indent = self._indent(block)
        if _CALLOUT.match(self._text, block.start):
            self._close_for_paragraph(at, indent, None)
            self._open.append(_Governor((block.start, block.end), indent, _Rank.CALLOUT, at))
        directive = _DIRECTIVE.match(self._text, block.start)
        if directive and self._kind_after(at) != "code":
            self._open_directive(directive, at)
        del self._open[DEEPEST:]

    def _open_admonition(self, at: int) -> None:
        """Open a `.. warning::` on a line above a block. The scanner makes no block of it."""
        start = self._blocks[at - 1].end if at else 0
        directive = _DIRECTIVE.search(self._text, start, self._blocks[at].start)
        if directive and directive.end() < self._blocks[at].start:
            self._open_directive(directive, at)

    def _open_directive(self, directive: re.Match[str], at: int) -> None:
        indent = SPACE * (len(directive[0]) - len(directive[0].lstrip()))
        self._open = [
            each
            for each in self._open[: DEEPEST - 1]
            if each.indent < indent or each.rank < _Rank.LEAD_IN
        ]
        self._open.append(_Governor(directive.span(), indent, _Rank.PARENT, at))

    def _rank(self, at: int) -> _Rank | None:
        """What a block is to those after it. None if it governs nothing."""
        if self._blocks[at].kind == "item":
            return _Rank.PARENT
        if at not in self._prose:
            return None
        words = self._words(at)
        if labels.is_stressed(words):
            return _Rank.STRESSED_LABEL
        following = self._kind_after(at)
        announces = labels.announces(words)
        is_label = labels.is_label(words)
        if following == "row" and not (announces or is_label or self._speaks_of_table(at)):
            return None
        if following in ("item", "row") or (following == "code" and (announces or is_label)):
            return _Rank.LEAD_IN
        if is_label and announces:
            return _Rank.LABEL_WITH_COLON
        if is_label:
            is_text = self._is_one_of_many(at) or self._is_numbered_note(at) or self._lacks_stop(at)
            return None if is_text else _Rank.BARE_LABEL
        is_title = labels.CAPTION.match(words) and self._is_label(at + 1)
        return _Rank.LEAD_IN if announces or is_title or words.endswith(("?", "？")) else None

    def _is_one_of_many(self, at: int) -> bool:
        """Whether a bare line is an item of a list that has no bullets, and not its first line."""
        before = takewhile(self._is_label, range(at - 1, max(at - 1 - MOST_TITLES, -1), -1))
        after = takewhile(self._is_label, range(at + 1, at + 1 + MOST_TITLES))
        earlier = len(list(before))
        return earlier > 0 and earlier + len(list(after)) >= MOST_TITLES

    def _is_numbered_note(self, at: int) -> bool:
        """Whether a bare line and its neighbour count on, as the notes beneath a table do."""
        number = self._number(at)
        if number is None:
            return False
        return self._number(at - 1) == number - 1 or self._number(at + 1) == number + 1

    def _number(self, at: int) -> int | None:
        is_bare = at >= 0 and self._is_label(at)
        number = _NUMBERED.match(self._words(at)) if is_bare else None
        return int(number[1]) if number else None

    def _lacks_stop(self, at: int) -> bool:
        """Whether a bare line is a sentence by someone who also left the one above with no stop."""
        if at - 1 not in self._prose:
            return False
        above = self._words(at - 1)
        is_unstopped = len(above) > labels.LABEL_CHARS and above[-1].isalpha()
        is_long = len(self._words(at).split()) > labels.LABEL_WORDS
        return is_long and is_unstopped and len(sentence_spans(above)) == 1

    def _speaks_of_table(self, at: int) -> bool:
        """Whether the paragraph above a table is about it, and not just where the page had room.

        A sentence that is set apart there is. The last of several must show it.
        """
        words = self._words(at)
        sentences = sentence_spans(words)
        if len(sentences) < 2 or labels.CAPTION.match(words):
            return True
        last = words[sentences[-1][0] :]
        if scale_noted(words) or _POINTS_DOWN.search(last):
            return True
        first_row = at + 1 if at + 1 in self._in_table else at + 2
        own = [self._text[start:end] for start, end in self._in_table.get(first_row, ())]
        if any(map(labels.CAPTION.match, own)):
            return False
        top = " ".join(self._words(each) for each in range(at + 1, first_row + 1))
        return not term_set(top).isdisjoint(content_terms(last))

    def _kind_after(self, at: int) -> str | None:
        """What follows a block, past a table's header. A paragraph may be a row or an item."""
        for following in range(at + 1, min(at + 3, len(self._blocks))):
            block = self._blocks[following]
            if following in self._in_table:
                return "row"
            if block.kind == "paragraph" and following not in self._prose:
                return "item"
            if block.kind != "unspoken" or _CALLOUT.match(self._text, block.start):
                return block.kind
        return None

    def _is_label(self, at: int) -> bool:
        return at in self._prose and labels.is_label(self._words(at))

    def _is_stressed(self, at: int) -> bool:
        return at in self._prose and labels.is_stressed(self._words(at))

    def _words(self, at: int) -> str:
        block = self._blocks[at]
        return self._text[block.start : block.end].strip()

    def _indent(self, block: Block) -> int:
        margin = _MARGIN.match(self._text, self._text.rfind("\n", 0, block.start) + 1)
        return _width(margin[0]) if margin else 0


def _in_order(spans: list[Span], row: Block) -> tuple[Span, ...]:
    """Put what governs a row in the text's order, each once. A caption below it keeps its place."""
    distinct = list(dict.fromkeys(spans))
    if all(start < row.start for start, _ in distinct):
        distinct.sort()
    return tuple(distinct)


@lru_cache(64)
def _width(margin: str) -> int:
    spaces = margin.replace("> ", "").replace(">", "").expandtabs(4)
    return SPACE * len(spaces) + (1 if ">" in margin else 0)

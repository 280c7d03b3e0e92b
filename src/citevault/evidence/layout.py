"""A text as the units that staleness compares, each with what governs it.

A unit is a sentence, a table's row, a heading, or a line of code or data.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from citevault.evidence import enclosing
from citevault.evidence.blocks import Block, Span, Syntax, lines_of
from citevault.evidence.code.structure import Code, read_code
from citevault.evidence.context_wording import of_lead, qualifies, within_block
from citevault.evidence.governing import govern
from citevault.evidence.sentences import current_sentence_spans
from citevault.evidence.source import Citation
from citevault.evidence.syntax.parse import scan

# A line that is wrapped inside a block quote begins with the quote's margin.
SPACING = r"\s*\n[\s>]*|\s+"
_SPACING = re.compile(SPACING)
_TICK_BOX = re.compile(r"\[.\](?=\s*$)")
_CELL_PADDING = re.compile(r" ?\| ?")
_CONTINUATION = re.compile(r"\s*?\n[ \t]+((?:[*/+-]|&&|\|\|) .*)")
_PROSE = ("paragraph", "item")
_LINES = ("code", "data")
# A string, a word or a sign. Formatters add and take away commas as they wrap.
_TOKEN = re.compile(r"\"(?:[^\"\\]|\\.)*+\"|'(?:[^'\\]|\\.)*+'|\w+|[^\s,]")

Governors = tuple[str, ...]
"""Headings, then labels, lead-ins and a table's header, outermost first."""


class Unit(NamedTuple):
    block: int
    start: int
    end: int
    words: str
    """Without the spacing that rewrapping changes, and after its item's tick box."""


class Layout:
    """The blocks and units of one version. A block is cut into units when it is first needed."""

    def __init__(self, text: str, syntax: Syntax, *, name: str = "") -> None:
        """The file's `name` tells the language of code."""
        self._name = name
        self.text = text
        self.syntax = syntax
        self.blocks = sorted(govern(scan(text, syntax), text, syntax), key=lambda b: b.start)
        self._breaks = [match.start() for match in re.finditer("\n", text)]
        self._starts = [block.start for block in self.blocks]
        self._worded = cache(self._word_lead)
        self.units_of = cache(self._cut)
        self.squeezed = cache(self._squeeze)
        self.enclosing = cache(self._enclosing)
        self.governors: list[Governors] = []
        """Of each block."""
        self.blocks_under: dict[Governors, list[int]] = defaultdict(list)
        headings: dict[int, str] = {}
        for at, block in enumerate(self.blocks):
            if block.kind == "heading":
                headings = {level: name for level, name in headings.items() if level < block.level}
                headings[block.level] = unwrapped(text[block.start : block.end]).strip("# ")
            self.governors.append((*headings.values(), *self._leads(block)))
            self.blocks_under[self.governors[-1]].append(at)

    @cached_property
    def units(self) -> list[Unit]:
        return self.units_in(0, len(self.text))

    @property
    def has_parser(self) -> bool:
        return self._code is not None

    def units_cited(self, cited: Citation) -> list[Unit]:
        """The whole units that a citation touches. Empty if it is not of this text."""
        quote = cited.quote.rstrip("\n")
        found = self.text.find(quote, *self.span_of_lines(cited.start_line, cited.end_line))
        return self.units_in(found, found + len(quote)) if found >= 0 else []

    def line_at(self, position: int) -> int:
        return bisect_left(self._breaks, position) + 1

    def span_of_lines(self, first: int, last: int) -> Span:
        """Where these lines begin and end. Lines that the text does not have are left out."""
        breaks = self._breaks
        if first - 1 > len(breaks):
            return len(self.text), len(self.text)
        start = breaks[first - 2] + 1 if first > 1 else 0
        return start, breaks[last - 1] if 0 < last <= len(breaks) else len(self.text)

    def lines_of(self, first_block: int, last_block: int) -> tuple[int, int]:
        start, end = self.blocks[first_block].start, self.blocks[last_block].end
        return self.line_at(start), self.line_at(max(start, end - 1))

    def lines_of_blocks(self, first_line: int, last_line: int) -> tuple[int, int] | None:
        """Widen these lines to the whole blocks that they touch."""
        units = self.units_in(*self.span_of_lines(first_line, last_line))
        return self.lines_of(units[0].block, units[-1].block) if units else None

    def units_in(self, start: int, end: int) -> list[Unit]:
        """The whole units that a stretch of the text touches."""
        first = max(bisect_right(self._starts, start) - 1, 0)
        blocks = range(first, bisect_left(self._starts, end))
        units = (unit for at in blocks for unit in self.units_of(at))
        return [unit for unit in units if unit.start < end and start < unit.end]

    def units_under(self, governors: Governors) -> list[Unit]:
        return [unit for at in self.blocks_under.get(governors, ()) for unit in self.units_of(at)]

    def units_around(self, unit: Unit, *, before: int, after: int) -> list[Unit]:
        """A unit with so many of those on each side of it. Empty if there are not enough."""
        own = self.units_of(unit.block)
        at = bisect_left(own, unit)
        earlier, later = own[:at], own[at + 1 :]
        first = last = unit.block
        while len(earlier) < before and first > 0:
            first -= 1
            earlier = [*self.units_of(first), *earlier]
        while len(later) < after and last < len(self.blocks) - 1:
            last += 1
            later += self.units_of(last)
        if len(earlier) < before or len(later) < after:
            return []
        return [*earlier[len(earlier) - before :], unit, *later[:after]]

    def words_of_block(self, at: int) -> str:
        return " ".join(unit.words for unit in self.units_of(at))

    def neighbours_of(self, units: list[Unit]) -> str:
        """The squeezed paragraphs that these units touch. In code, a blank line ends one."""
        start = self.text.rfind("\n\n", 0, units[0].start)
        end = self.text.find("\n\n", units[-1].end)
        return "".join(
            self.squeezed(unit)
            for at in dict.fromkeys(unit.block for unit in units)
            for unit in self.units_of(at)
            if start < unit.start and (unit.end <= end or end < 0)
        )

    def context_of(self, units: list[Unit]) -> Governors:
        """All that governs these units, which follow one another."""
        found = [each for unit in units for each in self.governors[unit.block]]
        found += [each for unit in units for each in self.enclosing(unit)]
        if self.blocks[units[0].block].kind in _PROSE:
            found += self._referred_to(units[0])
        if self.blocks[units[-1].block].kind in _PROSE:
            found += self._qualifying(units[-1])
        if self.syntax == "code":
            found += self._continuing(units[-1])
        return tuple(dict.fromkeys(found))

    def _enclosing(self, unit: Unit) -> Governors:
        """The definitions, conditions, section or keys that a line of code or data stands in."""
        if self.syntax not in _LINES:
            return ()
        line = self.line_at(unit.start)
        return enclosing.by_parser(self._code, line) if self._code else self._indented[line - 1]

    @cached_property
    def _code(self) -> Code | None:
        return read_code(self._name, self.text)

    @cached_property
    def _indented(self) -> list[Governors]:
        return enclosing.by_indentation(self.text)

    def _squeeze(self, unit: Unit) -> str:
        """A unit's words in a form that no wrapping changes, even of text that has no spaces."""
        if self.blocks[unit.block].kind in _LINES:
            return "".join(f"{token} " for token in _TOKEN.findall(unit.words))
        return "".join(unit.words.split())

    def _qualifying(self, unit: Unit) -> list[str]:
        """The next sentence of the paragraph, if it takes something back, as "However" does."""
        following = [each.words for each in self.units_of(unit.block) if each.start > unit.start]
        return list(filter(qualifies, following[:1]))

    def _continuing(self, unit: Unit) -> list[str]:
        """The next line of code, if it goes on with this one's calculation."""
        following = _CONTINUATION.match(self.text, unit.end)
        is_comment = unit.words.lstrip().startswith(("*", "/*"))
        return [following[1].strip()] if following and not is_comment else []

    def _referred_to(self, unit: Unit) -> list[str]:
        """The label or the earlier sentences that a sentence depends on."""
        block = self.blocks[unit.block]
        above = self.blocks[unit.block - 1]
        before = ""
        if unit.block and above.kind == block.kind == "paragraph":
            before = self.text[above.start : above.end]
        text = self.text[block.start : block.end]
        found = within_block(text, unit.start - block.start, self.syntax, before)
        return list(map(unwrapped, found))

    def _leads(self, block: Block) -> list[str]:
        header = block.lead if block.kind == "row" else None
        spans = dict.fromkeys([*block.under, header] if header else block.under)
        return [each for span in spans for each in self._worded(span, span == header)]

    def _word_lead(self, span: Span, is_header: bool) -> list[str]:
        text = self.text[span[0] : span[1]]
        if is_header:
            return [_without_padding(text)]
        if self.syntax in _LINES:
            return [enclosing.without_comment(unwrapped(text))]
        return list(map(unwrapped, of_lead(text, self.syntax)))

    def _cut(self, at: int) -> list[Unit]:
        kind, start, end = self.blocks[at][:3]
        text = self.text[start:end]
        if kind in _LINES:
            # Indentation has a meaning here, so it is kept.
            lines = lines_of(text, start)
            return [Unit(at, a, b, line.rstrip()) for a, b, line in lines if line.strip()]
        if kind not in _PROSE or self.syntax == "captions":
            return [Unit(at, start, end, _without_padding(text).strip("# "))]
        # A ticked box changes what an item says; a new bullet or step number does not.
        box = _TICK_BOX.search(self.text[self.text.rfind("\n", 0, start) + 1 : start])
        tick = f"{box[0]} " if box and kind == "item" else ""
        spans = current_sentence_spans(text, self.syntax)
        return [Unit(at, start + a, start + b, tick + unwrapped(text[a:b])) for a, b in spans]


def longest(units: list[Unit]) -> Unit:
    """The unit that is least likely to have a copy."""
    return max(units, key=lambda unit: len(unit.words))


def unwrapped(text: str) -> str:
    return _SPACING.sub(" ", text).strip()


def _without_padding(row: str) -> str:
    """A formatter pads every row of a table again when one cell grows."""
    return _CELL_PADDING.sub("|", unwrapped(row))

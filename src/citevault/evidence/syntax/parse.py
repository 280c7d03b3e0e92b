"""Find the blocks of a text with the scanner for its syntax."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from operator import itemgetter

from citevault.evidence import struck
from citevault.evidence.blocks import Block, Span, Syntax
from citevault.evidence.syntax import captions, markdown, outline, rst, tables, turns

# A longer stretch of struck words might not fit into one passage.
_LONGEST_INSIDE = 300
_END = itemgetter(1)


def scan(text: str, syntax: Syntax) -> Iterable[Block]:
    match syntax:
        case "markdown" | "plain":
            return _around_struck(_with_empty_boxes(markdown.scan(text), text), text, syntax)
        case "rst":
            return _around_struck(rst.scan(text), text, syntax)
        case "code" | "data":
            return outline.scan(text, syntax)
        case "csv":
            return tables.scan(text)
        case "captions":
            return captions.scan(text)
        case "turns":
            return turns.scan(text)


def _with_empty_boxes(blocks: Iterable[Block], text: str) -> Iterable[Block]:
    return (_with_empty_box(block, text) for block in blocks) if "[ ]" in text else blocks


def _with_empty_box(block: Block, text: str) -> Block:
    """Begin an unticked item at its box. Without that, its words would say that it was done."""
    box_start = block.start - len("[ ] ")
    is_unticked = block.kind == "item" and text.startswith("[ ]", max(box_start, 0))
    return block._replace(start=box_start) if is_unticked else block


def _around_struck(blocks: Iterable[Block], text: str, syntax: Syntax) -> Iterable[Block]:
    """Cut out what is struck or hidden over several blocks. Each could not tell that by itself."""
    spans = struck.spans(text, syntax, comments=False)
    if not spans:
        return blocks
    return [piece for block in blocks for piece in _outside(block, spans, text)]


def _outside(block: Block, spans: list[Span], text: str) -> Iterator[Block]:
    if block.kind == "data":
        yield block
        return
    if lead := block.lead:
        for start, end in _in(lead, spans):
            if start <= lead[0] and lead[1] < end:
                block = block._replace(lead=None)
    position = block.start
    for start, end in _in((block.start, block.end), spans):
        is_long = end - start > _LONGEST_INSIDE and block.kind in ("paragraph", "item")
        if start < block.start or end > block.end or is_long:
            if text[position : max(start, position)].strip():
                yield block._replace(start=position, end=start)
            position = end
    if position == block.start:
        yield block
    elif text[position : block.end].strip():
        yield block._replace(start=position)


def _in(stretch: Span, spans: list[Span]) -> list[Span]:
    """The spans that overlap a stretch of the text."""
    first = last = bisect_right(spans, stretch[0], key=_END)
    while last < len(spans) and spans[last][0] < stretch[1]:
        last += 1
    return spans[first:last]

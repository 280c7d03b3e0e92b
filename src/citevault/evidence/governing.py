"""Find what governs each block below its heading: labels, lead-ins, parent items, table titles.

Only the layout decides, never the words, so "Not allowed" is found just as "On a phone" is.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from citevault.evidence.blocks import Block, Span, Syntax

# A longer line is a sentence, even with no full stop.
LABEL_CHARS = 80
# A lead-in this short, such as "Not allowed:", heads all the paragraphs that follow it.
LABEL_WORDS = 4
# A table may have a title, a period and units. More bare lines in a row are a list of their own.
MOST_TITLES = 3
# Nesting is bounded, since every passage stores what governs it.
DEEPEST = 8

_INDENT = re.compile(r"[ \t>]*")
_STRESSED = re.compile(
    r"(\*{1,3}|_{1,3})[^*_\n]+\1:?|<(b|strong|summary)>.+</\2>:?|<details.*\s*<summary>.+"
)
_BARE_LINE = re.compile(r"\(?[^\W_][^\n|]*(?<![.!,;。！])")
_RULE = re.compile(r"^(?:[-*_] *){3,}$", re.MULTILINE)


class _Rank(IntEnum):
    """What kind of thing governs. Each ends those of its own rank and of the later ones."""

    STRESSED_LABEL = 1
    LABEL = 2
    LEAD_IN = 3
    ITEM = 4


class _Open(NamedTuple):
    """Something that governs the blocks being read."""

    span: Span
    indent: int
    rank: _Rank


def govern(blocks: Iterable[Block], text: str, syntax: Syntax) -> Iterator[Block]:
    """Yield the blocks, each with the spans that govern it in `under`."""
    if syntax in ("code", "data"):
        return _by_nesting(blocks)
    if syntax in ("captions", "turns"):
        return iter(blocks)
    return _by_layout(list(blocks), text)


def _by_nesting(blocks: Iterable[Block]) -> Iterator[Block]:
    """In code and data, a block comes under each line that it is indented from."""
    by_end: dict[int, tuple[Span, ...]] = {}
    for block in blocks:
        under = (*by_end.get(block.lead[1], ()), block.lead)[:DEEPEST] if block.lead else ()
        by_end[block.end] = under
        yield block._replace(under=under)


def _by_layout(blocks: Sequence[Block], text: str) -> Iterator[Block]:
    governing: list[_Open] = []
    titles = 0  # how many labels came just before, with nothing between them
    for at, block in enumerate(blocks):
        if block.kind == "heading" or (at and _RULE.search(text, blocks[at - 1].end, block.start)):
            governing = []
            titles = 0
        if block.kind in ("heading", "unspoken"):
            yield block
            continue
        indent = _indent(text, block)
        rank = _rank(blocks, at, text)
        is_title = block.kind == "paragraph" and _is_title(text[block.start : block.end])
        if is_title and 0 < titles < MOST_TITLES:
            pass  # a subtitle ends nothing
        elif block.kind == "paragraph":
            follows = blocks[at - 1] if at else None
            governing = [each for each in governing if _outlasts(each, indent, rank, follows, text)]
        else:
            governing = [each for each in governing if _holds(each, indent)]
        under = [each.span for each in governing]
        if block.kind in ("row", "data") and block.lead:
            under.append(block.lead)
        yield block._replace(under=tuple(under))
        if rank and len(governing) < DEEPEST:
            governing.append(_Open((block.start, block.end), indent, rank))
        titles = titles + 1 if is_title else 0


def _indent(text: str, block: Block) -> int:
    margin = _INDENT.match(text, text.rfind("\n", 0, block.start) + 1)
    return len(margin[0].expandtabs(4)) if margin else 0


def _holds(governor: _Open, indent: int) -> bool:
    """Whether it governs an item, a row or code at this indent."""
    if governor.rank == _Rank.ITEM:
        return governor.indent < indent
    return governor.indent <= indent


def _outlasts(
    governor: _Open, indent: int, rank: _Rank | None, previous: Block | None, text: str
) -> bool:
    """Whether it governs a paragraph that has this indent and rank, and follows that block."""
    if governor.indent != indent:
        return governor.indent < indent
    if previous and governor.span == (previous.start, previous.end):
        return governor.rank != _Rank.ITEM
    return governor.rank < min(rank or _Rank.LEAD_IN, _Rank.LEAD_IN)


def _rank(blocks: Sequence[Block], at: int, text: str) -> _Rank | None:
    """What a block is to those after it. None if it governs nothing."""
    block = blocks[at]
    if block.kind == "item":
        return _Rank.ITEM
    if block.kind != "paragraph":
        return None
    words = text[block.start : block.end].strip()
    is_title = _is_title(words)
    if is_title and (_STRESSED.fullmatch(words) or words.isupper()):
        return _Rank.STRESSED_LABEL
    following = next((b.kind for b in blocks[at + 1 : at + 4] if b.kind != "unspoken"), None)
    announces = words.rstrip("*_").endswith((":", "："))
    if following in ("item", "row") or (following == "code" and (announces or is_title)):
        return _Rank.LABEL if is_title and not announces else _Rank.LEAD_IN
    if is_title:
        return _Rank.LABEL
    return _Rank.LEAD_IN if announces else None


def _is_title(words: str) -> bool:
    """Whether a paragraph is one short line that is no sentence, such as `**On a phone**`."""
    if len(words) > LABEL_CHARS:
        return False
    words = words.strip()
    if _STRESSED.fullmatch(words):
        return not words.rstrip("*_").endswith((".", "!"))
    if words.endswith((":", "：")):
        return len(words.split()) <= LABEL_WORDS
    return bool(_BARE_LINE.fullmatch(words)) and not words[0].islower()

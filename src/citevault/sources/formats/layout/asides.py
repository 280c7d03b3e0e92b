"""Put comments, markers and other asides among the blocks of a page."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from citevault.sources.formats import writer
from citevault.sources.formats.layout.runs import NUMBERING, TICKS, Aside, Page, Run

_FEWEST_REPEATS = 3
_CAPITAL_NUMBERING = re.compile(r"\(?(?:[A-Z]|[IVX]{2,4})[.)] ")
"""It counts only at the start of a paragraph. On another line, it may be a person's initial."""


class Placed(NamedTuple):
    markdown: str
    start: Run | None
    """The first line of the block. An aside has none."""


def without_repeats(pages: list[Page]) -> list[Page]:
    """Keep a watermark where it starts, and a logo only on its first page."""
    logos = Counter(aside for page in pages for aside in page.asides if aside.may_be_logo)
    seen: set[Aside] = set()
    kept = []
    for before, page in zip([Page(), *pages], pages, strict=False):
        asides = [aside for aside in page.asides if aside not in seen]
        seen.update(aside for aside in asides if logos[aside] >= _FEWEST_REPEATS)
        if page.watermark and page.watermark != before.watermark:
            asides.append(Aside(f"Watermark: {page.watermark}", left=0, right=0, level=-math.inf))
        kept.append(replace(page, asides=asides))
    return kept


def merge(blocks: Sequence[Placed], asides: Sequence[Aside], *, next_block: str) -> list[Placed]:
    """Return the page's blocks and asides. `next_block` is the first block of the next page."""
    texts = [block.markdown for block in blocks]
    inserted: dict[int, list[Placed]] = {}
    for aside in sorted(asides, key=lambda aside: aside.level):
        at = _outside_list(_place(aside, blocks), [*texts, next_block])
        here = inserted.setdefault(at, [])
        placed = Placed(writer.paragraph(aside.text), start=None)
        if placed not in here:  # a picture may be drawn in many tiles
            here.append(placed)
    merged = list(inserted.get(0, []))
    for at, block in enumerate(blocks, 1):
        merged += [block, *inserted.get(at, [])]
    return merged


def _place(aside: Aside, blocks: Sequence[Placed]) -> int:
    """Return how many blocks come before the aside."""
    if aside.level == math.inf:
        return len(blocks)
    above = [(at, block.start) for at, block in enumerate(blocks, 1) if block.start]
    above = [(at, start) for at, start in above if start.baseline <= aside.level]
    in_column = [
        (at, start) for at, start in above if start.left < aside.right and aside.left < start.right
    ]
    # Beside a short line, the aside is nearer to that than to a longer one further up.
    level = [(at, start) for at, start in above if aside.level - start.baseline < 2 * start.size]
    if aside.bottom is not None and in_column:  # a picture has the width of its column
        level = []
    near = [each for each in level if each in in_column] or level or in_column or above
    return max(near, key=lambda each: (each[1].baseline, each[0]), default=(0,))[0]


def _outside_list(at: int, texts: list[str]) -> int:
    """Move a place so that it does not part a list from its lead-in."""
    if at == 0:
        return 0
    for later in range(at, len(texts)):
        if not is_item(texts[later]):
            return later
    # The list goes on to the next page.
    while at and is_item(texts[at]):
        at -= 1
    return at


def is_item(markdown: str) -> bool:
    has_number = NUMBERING.match(markdown) or _CAPITAL_NUMBERING.match(markdown)
    return markdown.startswith(("- ", *TICKS)) or bool(has_number)

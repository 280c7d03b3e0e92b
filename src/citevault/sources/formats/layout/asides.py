"""Put comments, markers and other asides among the blocks of a page."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from citevault.sources.formats import writer
from citevault.sources.formats.layout.runs import NUMBERING, TICKS, Aside, Page, Run

_FEWEST_REPEATS = 3


class Placed(NamedTuple):
    markdown: str
    start: Run
    """The first line of the block."""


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


def merge(blocks: Sequence[Placed], asides: Sequence[Aside], *, next_block: str) -> list[str]:
    """Return the page's Markdown. `next_block` is the first one of the next page."""
    texts = [block.markdown for block in blocks]
    inserted: dict[int, list[str]] = {}
    for aside in sorted(asides, key=lambda aside: aside.level):
        at = _outside_list(_place(aside, blocks), [*texts, next_block])
        here = inserted.setdefault(at, [])
        text = writer.paragraph(aside.text)
        if text not in here:  # a picture may be drawn in many tiles
            here.append(text)
    merged = list(inserted.get(0, []))
    for at, text in enumerate(texts, 1):
        merged += [text, *inserted.get(at, [])]
    return merged


def _place(aside: Aside, blocks: Sequence[Placed]) -> int:
    """Return how many blocks come before the aside."""
    if aside.level == math.inf:
        return len(blocks)
    above = [(at, block.start) for at, block in enumerate(blocks, 1)]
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
        if not _is_item(texts[later]):
            return later
    # The list goes on to the next page.
    while at and _is_item(texts[at]):
        at -= 1
    return at


def _is_item(markdown: str) -> bool:
    return markdown.startswith(("- ", *TICKS)) or bool(NUMBERING.match(markdown))

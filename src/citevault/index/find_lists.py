"""Find the lists and tables of a section, each from its first entry to its last."""

import re
from collections.abc import Iterator, Sequence

from citevault.evidence.source import locator_at
from citevault.index.listing import Listing
from citevault.index.outline import Placed

# Numbered steps go on after this many blocks of explanation that are not indented.
LONGEST_ASIDE = 12
# A list goes on after a page's footer and the next page's header: this many lines, this short.
PAGE_MARGIN_BLOCKS = 4
PAGE_MARGIN_CHARS = 100


def lists_in(blocks: Sequence[Placed]) -> Iterator[Listing]:
    """Yield the lists and tables among these blocks. A list comes before those nested in it."""
    at = 0
    while at < len(blocks):
        if blocks[at].marker:
            items, at = _items(blocks, at)
            yield Listing(items, "steps" if _is_numbered(items[0][0]) else "items")
            for item in items:
                yield from lists_in(item[1:])
        elif blocks[at].part.kind == "row":
            rows, at = _rows(blocks, at)
            yield Listing(rows, "rows")
        else:
            at += 1


def _rows(blocks: Sequence[Placed], start: int) -> tuple[list[list[Placed]], int]:
    """Collect a table's rows. Returns them, and the position after the last."""
    end = start + 1
    while end < len(blocks) and blocks[end].part.kind == "row":
        end += 1
    return [[row] for row in blocks[start:end]], end


def _items(blocks: Sequence[Placed], start: int) -> tuple[list[list[Placed]], int]:
    """Collect a list's items. Returns them, and the position after the last."""
    first = blocks[start]
    items = [[first]]
    end = start + 1
    aside: list[Placed] = []  # what has come since the last item, and is not indented under it
    for at in range(start + 1, len(blocks)):
        block = blocks[at]
        if block.part.kind == "heading" or len(aside) > LONGEST_ASIDE:
            break
        if not aside and _stands_under(items[-1], block):
            items[-1].append(block)
        elif not _is_sibling(first, block):
            aside.append(block)
            continue
        elif _starts_again(items, block):
            break
        elif not aside or _is_page_break(items[-1][-1], aside, block):
            items.append([block])
        elif _resumes(items[-1][0], aside, block) or _runs_on(items[-1], aside):
            items[-1] += aside
            items.append([block])
        else:
            break
        aside = []
        end = at + 1
    return items, end


def _stands_under(item: Sequence[Placed], block: Placed) -> bool:
    if block.indent > item[0].indent or (block.part.kind == "item" and not block.marker):
        return True
    if _style(item[0]) == "number" and _style(block) == "letter":
        return True
    # The command that a step announces is often not indented.
    return block.part.kind == "code" and item[-1].raw.rstrip().endswith(":")


def _is_numbered(block: Placed) -> bool:
    return len(block.marker) > 1


def _number(block: Placed) -> int:
    return int(re.sub(r"\D", "", block.marker) or 0)


def _is_sibling(first: Placed, block: Placed) -> bool:
    return bool(block.marker) and block.indent == first.indent and _style(block) == _style(first)


def _style(block: Placed) -> str:
    """How an item is marked: by a bullet, a number or a letter."""
    if not _is_numbered(block):
        return "bullet"
    return "letter" if re.fullmatch(r"\(?[a-z][.)]", block.marker) else "number"


def _starts_again(items: Sequence[Sequence[Placed]], block: Placed) -> bool:
    """Whether the numbers had risen, and this item is numbered as the first was."""
    return _number(block) == _number(items[0][0]) < _number(items[-1][0])


def _resumes(last: Placed, aside: Sequence[Placed], block: Placed) -> bool:
    """Whether an item goes on with the list, although something stands between them."""
    if _is_numbered(block) and _number(block) == _number(last) + 1:
        return True
    return all(each.part.kind == "code" or not each.statements for each in aside)


def _runs_on(item: Sequence[Placed], aside: Sequence[Placed]) -> bool:
    """Whether these are the item's next lines without their indent, and then what is under it."""
    before = item[-1]
    for block in aside:
        is_next_line = block.line <= before.line + before.raw.count("\n") + 1
        if block.indent <= item[0].indent and not is_next_line:
            return False
        before = block
    return aside[-1].indent > item[0].indent


def _is_page_break(before: Placed, aside: Sequence[Placed], after: Placed) -> bool:
    """Whether only the margins of two pages stand between two items."""
    if len(aside) > PAGE_MARGIN_BLOCKS or _page(before) == _page(after):
        return False
    # A footer or header has a page number. Without one it may be a slide's title or a new label.
    is_short = all(len(each.raw) <= PAGE_MARGIN_CHARS for each in aside)
    has_number = any(re.search(r"\d", each.raw) for each in aside)
    return is_short and has_number and not aside[-1].raw.rstrip().endswith(":")


def _page(block: Placed) -> str | None:
    return locator_at(block.evidence.passage.locators, block.line)

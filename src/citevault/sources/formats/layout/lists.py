"""Nest the items of lists by their indents, so that each stays under its parent."""

import re
from dataclasses import dataclass

from citevault.sources.formats import numerals
from citevault.sources.formats.layout.asides import Placed, is_item
from citevault.sources.formats.layout.runs import BULLET, Run, mirrored, starts_at_right

# In font sizes.
_SMALLEST_INDENT = 0.6
_SMALLEST_INDENT_OF_NUMBERS = 1.2
"""Numbers may be aligned at their right, so that `ix.` starts further in than `viii.`."""
_LARGEST_INDENT = 8
_LARGEST_SHIFT_OF_MARGIN = 2.5
"""Between facing pages."""

_DEEPEST = 9
_MARKDOWN_MARKER = re.compile(r"- |\d+[.)] ")


@dataclass
class _Item:
    start: Run
    page: int
    at: int
    """Its place among the blocks of its page."""
    indent: int = 0


def nested(pages: list[list[Placed]]) -> list[list[str]]:
    """Return the Markdown of each page, with each item indented beneath its parent."""
    written = [[block.markdown for block in blocks] for blocks in pages]
    open_items: list[_Item] = []
    for page, blocks in enumerate(pages):
        for at, block in enumerate(blocks):
            if block.start is None or not is_item(block.markdown):
                open_items = []
                continue
            start = mirrored(block.start) if starts_at_right(block.start.text) else block.start
            item = _Item(start=start, page=page, at=at)
            open_items = _parents(item, open_items)[:_DEEPEST]
            if open_items:
                parent = open_items[-1]
                marker, text = _split(written[parent.page][parent.at].lstrip())
                written[parent.page][parent.at] = " " * parent.indent + marker + text
                item.indent = parent.indent + len(marker)
                written[page][at] = " " * item.indent + "".join(_split(block.markdown))
            open_items.append(item)
    return written


def _split(markdown: str) -> tuple[str, str]:
    """Return an item's marker and text. A number that Markdown lacks is part of the text."""
    if marker := _MARKDOWN_MARKER.match(markdown):
        return marker[0], markdown[marker.end() :]
    return "- ", markdown


def _parents(item: _Item, open_items: list[_Item]) -> list[_Item]:
    """Return the open items that the item belongs to, from the outermost."""
    if not open_items:
        return []
    last = open_items[-1]
    is_in_next_column = item.page == last.page and item.start.baseline <= last.start.baseline
    if starts_at_right(item.start.text) != starts_at_right(last.start.text):
        return open_items[:-1]  # their indents are measured from opposite sides
    if is_in_next_column or item.start.left - last.start.left > _LARGEST_INDENT * item.start.size:
        return []
    for depth, other in enumerate(open_items):
        if not _is_indented(item, other, is_last=other is last):
            return open_items[:depth]
    return open_items


def _is_indented(item: _Item, other: _Item, *, is_last: bool) -> bool:
    indent = (item.start.left - other.start.left) / item.start.size
    if indent <= _SMALLEST_INDENT:
        return False
    if _kind(item.start) != _kind(other.start):
        return True
    if item.page != other.page and is_last and indent < _LARGEST_SHIFT_OF_MARGIN:
        return False
    return indent > _SMALLEST_INDENT_OF_NUMBERS or bool(BULLET.match(item.start.text))


def _kind(line: Run) -> str:
    """Return the line's bullet, or the form of its number."""
    if bullet := BULLET.match(line.text):
        return bullet[0].strip()
    return numerals.form(line.text.partition(" ")[0])

"""Blocks of reStructuredText."""

import re
from collections.abc import Iterator

from citevault.evidence.blocks import Block, Kind, lines_of
from citevault.regexes import lazy_regex

_CHUNK = lazy_regex(r"^[ \t]*\S.*(?:\n[ \t]*\S.*)*", re.MULTILINE)
_TITLE = lazy_regex(r"(?:([=~^\"'`#*+:._-])\1+ *\n)? *(\S.*)\n([=~^\"'`#*+:._-])\3{2,} *(?:\n|$)")
_ITEM = lazy_regex(r"^[ \t]*(?:[-*+]|(?:\d+|#)[.)])[ \t]+", re.MULTILINE)
_DIRECTIVE = lazy_regex(r"[ \t]*\.\. (?:([\w-]+)::)?[ \t]*")
# What follows two dots and is no footnote, target, substitution or directive.
_COMMENT = lazy_regex(r"[ \t]*\.\.(?=\s+\S)(?![ \t]+(?:[\[_|]|[\w:.+-]+ ?::))")
_TABLE_BORDER = lazy_regex(r"[ \t]*(?:\+-[-+]*\+|=+(?: +=+)+) *\n")
_CODE = {"code", "code-block", "sourcecode", "math"}
_PROSE = {"note", "warning", "tip", "important", "caution", "attention", "danger", "hint"}


def scan(text: str) -> Iterator[Block]:
    levels: dict[tuple[str, str], int] = {}  # a heading's rank is its style's first appearance
    literal_below: int | None = None  # what is indented further than this is of the next kind
    literal: Kind = "code"
    lead: tuple[int, int] | None = None
    for chunk in _CHUNK.finditer(text):
        start, end = chunk.span()
        indent = len(chunk[0]) - len(chunk[0].lstrip())
        if literal_below is not None and indent > literal_below:
            yield Block(literal, start, end, lead)
            continue
        if _COMMENT.match(text, start, end):
            literal_below, literal = indent, "unspoken"
            yield Block("unspoken", start, end)
            continue
        literal = "code"
        literal_below = indent if chunk[0].rstrip().endswith("::") else None
        if title := _TITLE.match(text, start, end):
            level = levels.setdefault((title[1], title[3]), len(levels) + 1)
            yield Block("heading", *title.span(2), level=level)
            start = title.end()
            lead = None
        if directive := _DIRECTIVE.match(text, start, end):
            literal_below = indent if directive[1] in _CODE else None
            if directive[1] not in _PROSE:
                yield Block("unspoken", start, end)
                continue
            start = directive.end()
        if _TABLE_BORDER.match(text, start, end):
            yield from _table(text[start:end], start)
        elif _ITEM.match(text, start, end):
            items = list(_ITEM.finditer(text, start, end))
            ends = [item.start() - 1 for item in items[1:]] + [end]
            for item, item_end in zip(items, ends, strict=True):
                if text[item.end() : item_end].strip():
                    yield Block("item", item.end(), item_end, lead)
        elif start < end:
            yield Block("paragraph", start, end)
            lead = (start, end) if chunk[0].rstrip().endswith(":") else None


def _table(table: str, start: int) -> Iterator[Block]:
    """Yield the rows of a grid that has a header, and one line and the same cells in each row.

    In any other table only the layout tells a value's column, so that is quoted whole.
    """
    lines = list(lines_of(table, start))
    rows = lines[1::2]
    is_ruled = all(line.lstrip().startswith("+") for _, _, line in lines[::2])
    has_header = len(lines) > 3 and lines[2][2].lstrip().startswith("+=")
    if not (is_ruled and has_header and len({line.count("|") for _, _, line in rows}) == 1):
        yield Block("code", start, start + len(table))
        return
    header = rows[0][:2]
    yield Block("unspoken", *header)
    yield from (Block("row", row_start, row_end, header) for row_start, row_end, _ in rows[1:])

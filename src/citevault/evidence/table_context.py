"""Find what governs a table's rows from within the table, or from just below it.

A PDF's table is often only lines with `|` between their cells, and no header is marked.
"""

from collections.abc import Iterator, Sequence

from citevault.evidence import labels
from citevault.evidence.blocks import Block, Span
from citevault.evidence.context import COLUMNS
from citevault.evidence.scales import scale_noted
from citevault.regexes import lazy_regex

MOST_HEADER_ROWS = 3
# How many labels or wrapped lines may stand between two rows of one table.
MOST_BETWEEN_ROWS = 2
# How far above its first row a table's scale and periods may stand, in blocks.
MOST_ABOVE = 8
TITLE_CHARS = 200

# A year may well name a column, so it is no amount. A dash is an amount of nothing.
_AMOUNT = lazy_regex(r"(?![12]\d{3}$)\W*\d[\d\W]*|[–—]")
_ONE_CELL = lazy_regex(r"[\s>|]*([^|]+?)\s*\|[\s|]*")
# Years side by side, or the "December 31," that they complete.
_PERIODS = lazy_regex(r"[^\W\d] \d\d?,$|\b(?:19|20)\d\d (?:\w+\.? \d\d?, ?)?(?:19|20)\d\d\b")
_WORD = lazy_regex(r"[^\W_]+")


def rows_under(blocks: Sequence[Block], text: str) -> dict[int, tuple[Span, ...]]:
    """For each block of a table, by its index: the titles, header and label that it is under."""
    found = {}
    before = range(0)
    carried: list[Span] = []
    for table in _tables(blocks, text):
        rows = [blocks[at] for at in table]
        caption = _caption_below(blocks, table, text)
        header = _header_rows(rows, text)
        groups = _groups(rows, text)
        nearby = blocks[max(before.stop, table.start - MOST_ABOVE) : table.start]
        if rows[0].kind == "paragraph":
            titles = _titles(nearby, text)
        else:
            titles = _cells_above(blocks[before.start : table.start] if before else [], text)
        if not titles and not header and _resumes(blocks, before, table, text):
            titles = carried
        before, carried = table, [*titles, *header]
        for number, row in enumerate(rows):
            above = [row.lead] if row.kind == "row" and row.lead else header[:number]
            found[table[number]] = (*caption, *titles, *above, *groups.get(number, ()))
    return found


def _titles(above: Sequence[Block], text: str) -> list[Span]:
    """The lines above a PDF's table that give its scale or its columns' periods.

    In accounts, headings such as "Assets" stand between these and the first row.
    """
    found: list[Span] = []
    for block in reversed(above):
        words = _words(block, text).lstrip("# ")
        if block.kind not in ("paragraph", "heading") or _is_sentence(block, text):
            break
        if scale_noted(words) or _PERIODS.search(words):
            start = text.index(words, block.start)
            found.insert(0, (start, start + len(words)))
    return found


def _cells_above(above: Sequence[Block], text: str) -> list[Span]:
    """A sheet's titles that stand side by side over its header, as in `In millions | 2031`."""
    titles = [block for block in above if block.kind != "unspoken"]
    if len(titles) > MOST_HEADER_ROWS or any(block.kind != "paragraph" for block in titles):
        return []
    return [
        (block.start, block.end)
        for block in titles
        if _is_row(block, text) and not _has_amount(block, text)
    ]


def _resumes(blocks: Sequence[Block], before: range, table: range, text: str) -> bool:
    """Whether a PDF's rows go on with the table before, after a heading or a few labels."""
    if not before or table.start - before.stop > MOST_ABOVE:
        return False
    last, first = blocks[before[-1]], blocks[table.start]
    if "row" in (last.kind, first.kind) or _width(last, text) != _width(first, text):
        return False
    return not any(_is_sentence(block, text) for block in blocks[before.stop : table.start])


def _is_sentence(block: Block, text: str) -> bool:
    words = _words(block, text)
    return len(words) > TITLE_CHARS or words.endswith(".")


def _width(row: Block, text: str) -> int:
    """How many values a row has. A currency sign in a cell of its own is none."""
    return sum(bool(cell.strip("$€£% ")) for cell in _words(row, text).split(COLUMNS)[1:])


def _words(block: Block, text: str) -> str:
    return text[block.start : block.end].strip()


def _is_row(block: Block, text: str) -> bool:
    if block.kind != "paragraph":
        return block.kind == "row"
    words = _words(block, text)
    return COLUMNS in words and "\n" not in words and "`" not in words and "](" not in words


def _tables(blocks: Sequence[Block], text: str) -> Iterator[range]:
    """Yield the indexes of each table's blocks, from its first row to its last."""
    first = last = None
    for at, block in enumerate(blocks):
        if not _is_row(block, text):
            continue
        if first is None or last is None:
            first = at
        elif not _goes_on(blocks[last], blocks[last + 1 : at], block, text):
            yield range(first, last + 1)
            first = at
        last = at
    if first is not None and last is not None:
        yield range(first, last + 1)


def _goes_on(row: Block, between: Sequence[Block], next_row: Block, text: str) -> bool:
    """Whether two rows are of one table."""
    if "row" in (row.kind, next_row.kind):
        return row.kind == next_row.kind and row.lead == next_row.lead and not between
    if len(between) > MOST_BETWEEN_ROWS or any(block.kind != "paragraph" for block in between):
        return False
    if any(_words(block, text).endswith(".") for block in between):
        return False
    # After figures, or after a break, a row without any is the header of another table.
    if _has_amount(next_row, text):
        return True
    return not between or not _has_amount(row, text)


def _has_amount(row: Block, text: str) -> bool:
    return any(_AMOUNT.fullmatch(cell) for cell in _words(row, text).split(COLUMNS)[1:])


def _header_rows(rows: Sequence[Block], text: str) -> list[Span]:
    """The rows that head an unmarked table: those above its first amount, or else the first."""
    header: list[Span] = []
    for row in rows[: MOST_HEADER_ROWS + 1]:
        if _has_amount(row, text) or not _is_row(row, text):
            return header
        header.append((row.start, row.end))
    return header[:1]


def _groups(rows: Sequence[Block], text: str) -> dict[int, tuple[Span]]:
    """The label inside the table, such as "Current assets", that each row comes under."""
    starts = [at for at, row in enumerate(rows) if _is_group_label(row, text)]
    found = {}
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        label = rows[start]
        words = set(_WORD.findall(_words(label, text).casefold()))
        members = range(start + 1, end)
        # A row that repeats the label, as "Total current assets" does, closes its group.
        closing = [
            at for at in members if words <= set(_WORD.findall(_words(rows[at], text).casefold()))
        ]
        for at in range(start + 1, closing[-1] + 1) if closing else members:
            found[at] = ((label.start, label.end),)
    return found


def _is_group_label(row: Block, text: str) -> bool:
    words = _words(row, text)
    if row.kind != "row":
        return COLUMNS not in words and labels.is_label(words)
    # A row with one plain cell may only lack its values.
    cell = _ONE_CELL.fullmatch(words) if len(words) < 2 * labels.LABEL_CHARS else None
    return bool(cell and (labels.is_stressed(cell[1]) or labels.announces(cell[1])))


def _caption_below(blocks: Sequence[Block], table: range, text: str) -> list[Span]:
    """The caption under a table, unless the table has one above or it is the next table's."""

    def is_caption(block: Block) -> bool:
        return block.kind == "paragraph" and bool(labels.CAPTION.match(text, block.start))

    below = blocks[table.stop : table.stop + 3]
    above = blocks[max(table.start - 2, 0) : table.start]
    if not below or not is_caption(below[0]):
        return []
    is_first = not any(_is_row(b, text) for b in blocks[max(table.start - 3, 0) : table.start])
    has_one_above = any(map(is_caption, above))
    if has_one_above and (is_first or any(_is_row(block, text) for block in below)):
        return []
    return [(below[0].start, below[0].end)]

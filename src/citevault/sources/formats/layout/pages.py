"""Turn pages of runs into pages of Markdown blocks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from citevault.evidence import labels
from citevault.sources.formats import rich_text, writer
from citevault.sources.formats.layout import (
    asides,
    cells,
    continued,
    cut_rows,
    footnotes,
    lists,
    margins,
    sheets,
    slides,
    tables,
)
from citevault.sources.formats.layout.order import reading_order
from citevault.sources.formats.layout.paragraphs import ends_sentence, paragraphs, same_size
from citevault.sources.formats.layout.runs import BULLET, TICKS, Line, Page, Run, joined, usual_size
from citevault.sources.formats.layout.tables import Table
from citevault.sources.formats.layout.wrapping import Spelling, unwrap

_LONGEST_HEADING = 150
_LONGEST_BOLD_HEADING = 70
_MOST_INTERRUPTIONS = 12
_SENTENCE_BREAK = re.compile(r"(?<=[a-z)\]\d]{3}[.!?]) (?=[A-Z])|(?<=[.!?][”\"]) (?=[A-Z])")
_CAPTION = re.compile(r"(Table|Figure|Fig\.) \d+(?:[.-]\d+)*(?:[.:]| [-–—|])", re.IGNORECASE)
_UNKNOWN_GLYPHS = re.compile("[\ufffd\ue000-\uf8ff](?: ?[\ufffd\ue000-\uf8ff])*")
_ITEM_NUMBER = re.compile(r"(\d{1,2}[.)]) ?(?=[^\W\d])")
_SECTION_NUMBER = re.compile(r"\d+((?:\.\d+)*)\.? ")


@dataclass
class _Prose:
    parts: list[str]
    style: Run
    start: Run
    page: int
    is_heading: bool
    is_above_table: bool = False


@dataclass(frozen=True)
class Written:
    pages: list[list[str]]
    title: str | None
    """The first page's opening heading, if no other is as large."""


def write(pages: list[Page]) -> Written:
    """Find each page's headings, paragraphs and tables, and write them as Markdown."""
    body_size = usual_size(run for page in pages for run in page.runs)
    pages = margins.set_apart(asides.without_repeats(pages), body_size)
    page_blocks = _blocks_of_pages(footnotes.with_cents(pages), body_size)
    prose = [block for blocks in page_blocks for block in blocks if isinstance(block, _Prose)]
    _note_tables(page_blocks)
    _rejoin(prose)
    spelling = Spelling(unwrap(block.parts) for block in prose)
    heading_sizes = sorted(
        {round(block.style.size) for block in prose if block.is_heading}, reverse=True
    )
    placed = [
        [
            asides.Placed(text, block.start)
            for block in blocks
            for text in _markdown(block, spelling, heading_sizes)
            if text
        ]
        for blocks in page_blocks
    ]
    merged = []
    for page, blocks, following in zip(pages, placed, [*placed[1:], []], strict=False):
        next_block = following[0].markdown if following else ""
        merged.append(asides.merge(blocks, page.asides, next_block=next_block))
    markdown = [
        [_UNKNOWN_GLYPHS.sub(writer.not_read("symbol"), text) for text in texts]
        for texts in lists.nested(merged)
    ]
    return Written(pages=markdown, title=_title(prose, spelling, body_size))


def _note_tables(page_blocks: list[list[_Prose | Table]]) -> None:
    for blocks in page_blocks:
        last = max((at for at, block in enumerate(blocks) if isinstance(block, Table)), default=0)
        for block in blocks[:last]:
            if isinstance(block, _Prose):
                block.is_above_table = True


def _title(prose: list[_Prose], spelling: Spelling, body_size: float) -> str | None:
    headings = [block for block in prose if block.is_heading]
    size = max((round(block.style.size) for block in headings), default=0)
    largest = [block for block in headings if round(block.style.size) == size]
    if len(largest) == 1 and largest[0] in prose[:3] and size > 1.2 * body_size:
        return writer.clean(spelling.mend(unwrap(largest[0].parts)))
    return None


def _blocks_of_pages(pages: list[Page], body_size: float) -> list[list[_Prose | Table]]:
    found = []
    open_table = None
    foot = 0.0
    for number, page in enumerate(pages):
        blocks: list[_Prose | Table] = []
        if page.is_slide:
            open_table = None
        for lines in _parts(page, body_size, open_table):
            if open_table is None:
                separated = tables.separate(lines, page)
            else:
                rest = lines
                if not page.is_sheet:
                    open_table.rows[-1], rest = cut_rows.take_tails(open_table, lines)
                separated = continued.separate(rest, page, after=open_table, foot=foot)
            blocks += _blocks(separated, page, number, body_size)
        found.append(blocks)
        # A cell may fill a whole page, and go on after it.
        if body := _without_notes(blocks):
            open_table = body[-1] if isinstance(body[-1], Table) else None
            foot = page.foot
    return found


def _without_notes(blocks: list[_Prose | Table]) -> list[_Prose | Table]:
    return [block for block in blocks if isinstance(block, Table) or not _is_note(block)]


def _parts(page: Page, body_size: float, open_table: Table | None) -> Iterator[list[Line]]:
    """Yield the lines of the page, or of each part of a slide."""
    marked = footnotes.mark(page.runs, body_size)
    open_columns = open_table.edges if open_table else []
    for runs in slides.parts(marked) if page.is_slide else [marked]:
        lines = reading_order(cells.join_lines(runs, open_columns=open_columns))
        yield sheets.without_overprinting(lines) if page.is_sheet else lines


def _blocks(
    separated: list[Table | Run], page: Page, number: int, body_size: float
) -> Iterator[_Prose | Table]:
    for block in _with_paragraphs(separated, number, body_size):
        if isinstance(block, _Prose):
            _label_caption(block, page, body_size)
            if page.is_slide:
                _keep_as_item(block, page)
        yield block


def _keep_as_item(block: _Prose, page: Page) -> None:
    """A slide's numbered items are as large as headings, and their numbers may touch them."""
    is_beneath_title = any(run.size > block.style.size for run in page.runs)
    if is_beneath_title and (number := _ITEM_NUMBER.match(block.parts[0])):
        block.is_heading = False
        block.parts[0] = f"{number[1]} {block.parts[0][number.end() :]}"


def _label_caption(block: _Prose, page: Page, body_size: float) -> None:
    """Keep the name of a figure or a table from being taken for the title of all that follows."""
    if _CAPTION.match(block.parts[0]):
        block.is_heading = False
    elif _is_beneath_picture(block.start, page, body_size) and labels.is_label(unwrap(block.parts)):
        block.is_heading = False
        block.parts[0] = f"Caption: {block.parts[0]}"


def _is_beneath_picture(line: Run, page: Page, body_size: float) -> bool:
    return line.size < 1.1 * body_size and any(
        picture.bottom is not None
        and picture.bottom - picture.level > 4 * line.size
        and 0 < line.baseline - picture.bottom < 2 * line.size
        and picture.left - line.size < (line.left + line.right) / 2 < picture.right
        for picture in page.asides
    )


def _with_paragraphs(
    found: Iterable[Table | Run], page: int, body_size: float
) -> Iterator[_Prose | Table]:
    for _, group in groupby(found, key=type):
        items = list(group)
        yield from (item for item in items if isinstance(item, Table))
        for paragraph in paragraphs([item for item in items if isinstance(item, Run)]):
            lines = [line for line in paragraph if line.text != rich_text.STRUCK_OUT]
            if not lines:
                continue
            style = joined(lines)
            is_heading = len(lines) <= 3 and _is_heading(style, body_size)
            yield _Prose(
                parts=[line.text for line in lines],
                style=style,
                start=lines[0],
                page=page,
                is_heading=is_heading,
            )


def _is_heading(run: Run, body_size: float) -> bool:
    text = run.text
    mostly_letters = 2 * sum(map(str.isalpha, text)) > len(text) > 1
    if not mostly_letters or text[0].islower() or text[-1] in ".,;" or BULLET.match(text):
        return False
    if text.startswith((*TICKS, "[not read")):
        return False
    if run.size >= (1.5 if run.estimated else 1.15) * body_size:
        return len(text) <= _LONGEST_HEADING
    return run.bold and run.size >= 0.95 * body_size and len(text) <= _LONGEST_BOLD_HEADING


def _rejoin(blocks: list[_Prose]) -> None:
    """Rejoin sentences that were cut in two by a new column or page, a footnote or a figure."""
    for at, block in enumerate(blocks):
        if block.is_heading or BULLET.match(block.parts[0]) or _stands_apart(block):
            continue
        for earlier in reversed(blocks[max(0, at - _MOST_INTERRUPTIONS) : at]):
            if earlier.is_heading and earlier.page == block.page:
                break
            alike = earlier.parts and same_size(earlier.style, block.style)
            if alike and not _stands_apart(earlier):
                if _was_cut(earlier, block):
                    _move_back(block, earlier)
                break


def _stands_apart(block: _Prose) -> bool:
    return bool(_CAPTION.match(block.parts[0])) or _is_note(block)


def _is_note(block: _Prose) -> bool:
    return block.parts[0].startswith(footnotes.LABEL)


def _was_cut(earlier: _Prose, block: _Prose) -> bool:
    """Whether `block` continues the last sentence of `earlier`."""
    on_next_page = block.page == earlier.page + 1
    in_next_column = block.page == earlier.page and block.style.left > earlier.style.right
    moved = on_next_page or in_next_column
    end = earlier.parts[-1]
    if not moved or earlier.is_heading or len(end) < 20 or ends_sentence(end):
        return False
    # With no lower-case start to go by, both must be wrapped prose, broken off on a full line.
    wrapped = min(len(earlier.parts), len(block.parts)) > 1 and not earlier.is_above_table
    return block.parts[0][0].islower() or (wrapped and len(end) > 0.85 * len(earlier.parts[-2]))


def _move_back(block: _Prose, earlier: _Prose) -> None:
    """Move the text to `earlier`. Across pages only one sentence moves, to keep locators true."""
    text = unwrap(block.parts)
    same_page = block.page == earlier.page
    rest, *others = [text] if same_page else _SENTENCE_BREAK.split(text, maxsplit=1)
    earlier.parts.append(rest)
    block.parts = others


def _markdown(block: _Prose | Table, spelling: Spelling, heading_sizes: list[int]) -> list[str]:
    if isinstance(block, Table):
        rows = [{at: spelling.mend(text) for at, text in row.items()} for row in block.rows]
        if block.has_header:
            return writer.table(rows)
        return tables.plain_rows(rows)
    text = spelling.mend(unwrap(block.parts))
    if block.is_heading:
        level = min(heading_sizes.index(round(block.style.size)) + 1, 3)
        if numbered := _SECTION_NUMBER.match(text):
            level = max(level, min(level, 2) + numbered[1].count("."))
        return [writer.heading(level, text)]
    if bullet := BULLET.match(text):
        item = writer.paragraph(text[bullet.end() :])
        return [f"- {item}"] if item else []
    return [writer.paragraph(text)]

"""The slides that each presentation reader gives, and the one way from them to text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from citevault.sources.formats import rich_text, writer
from citevault.sources.formats.rich_text import Paragraph
from citevault.sources.formats.slides import order
from citevault.sources.formats.slides.order import Box
from citevault.sources.formats.types import Extraction

Role = Literal["text", "title", "body", "header", "footer"]
"""A "body" is the layout's place for the main text. A "text" is any other shape."""


@dataclass
class TableCell:
    row: int
    column: int
    paragraphs: list[Paragraph]
    height: int = 1
    width: int = 1


@dataclass
class Shape:
    box: Box | None = None
    role: Role = "text"
    hidden: bool = False
    paragraphs: list[Paragraph] = field(default_factory=list)
    table: list[TableCell] = field(default_factory=list)
    blocks: list[str] = field(default_factory=list)
    """What is already written: a chart, a picture's description or a marker."""
    members: list["Shape"] = field(default_factory=list)
    """The shapes of a group."""


@dataclass
class Slide:
    shapes: list[Shape]
    hidden: bool = False
    notes: list[Paragraph] = field(default_factory=list)
    comments: list[tuple[str, str]] = field(default_factory=list)
    """Each is an author and a text."""


def write(slides: Sequence[Slide], *, title: str | None = None) -> Extraction:
    parts = []
    margins_written: set[str] = set()
    for number, slide in enumerate(slides, start=1):
        if slide.hidden:
            continue
        margins = [each for each in _margins(slide) if each not in margins_written]
        margins_written.update(margins)
        title_shape, heading = _title(slide)
        blocks = [
            *shape_blocks(shape for shape in slide.shapes if shape is not title_shape),
            *margins,
            *(f"Speaker notes: {note}" for note in _lines(slide.notes)),
            *(rich_text.comment(author, text) for author, text in slide.comments),
        ]
        if heading or any(blocks):
            # Without a heading of its own, a slide would be filed under the one before it.
            first = writer.heading(1, heading or f"Slide {number}")
            parts.append((f"slide {number}", [first, *blocks]))
    warnings = [writer.NOT_CURRENT] if any(map(_leaves_out, slides)) else []
    # Decks are copied from other decks, so the title in the file's properties is often outdated.
    first_title = next((_title(slide)[1] for slide in slides if not slide.hidden), "")
    return writer.assemble(
        parts, title=first_title or writer.stated_title(title), warnings=warnings
    )


def _text(paragraphs: Iterable[Paragraph]) -> str:
    return rich_text.line(rich_text.joined(paragraphs))


def _lines(paragraphs: Iterable[Paragraph]) -> list[str]:
    return [line for block in rich_text.blocks(paragraphs) for line in block.split("\n")]


def _title(slide: Slide) -> tuple[Shape | None, str]:
    for shape in slide.shapes:
        if shape.role == "title" and not shape.hidden and (text := _text(shape.paragraphs)):
            return shape, text
    return None, ""


def _margins(slide: Slide) -> list[str]:
    margins = [
        f"{shape.role.capitalize()}: {text}"
        for shape in slide.shapes
        if shape.role in ("header", "footer") and not shape.hidden
        if (text := _text(shape.paragraphs))
    ]
    return list(dict.fromkeys(margins))


def shape_blocks(shapes: Iterable[Shape]) -> list[str]:
    """Return the blocks of these shapes, in reading order."""
    placed = []
    for shape in shapes:
        if shape.hidden or shape.role in ("header", "footer"):
            continue
        blocks = [
            *_paragraphs(shape),
            *_table(shape.table),
            *shape.blocks,
            *shape_blocks(shape.members),
        ]
        if any(blocks):
            placed.append(order.Placed(shape.box, [block for block in blocks if block]))
    return [block for each in order.reading_order(placed) for block in each.blocks]


def _paragraphs(shape: Shape) -> list[str]:
    filled = [paragraph for paragraph in shape.paragraphs if rich_text.line(paragraph.runs)]
    if shape.role == "body" and len(filled) == 1 and not filled[0].numbering:
        return [writer.paragraph(_text(filled))]  # the layout's bullet does not make it a list
    return rich_text.blocks(shape.paragraphs)


def _table(cells: Sequence[TableCell]) -> list[str]:
    """Write a table. A merged cell is repeated in all that it covers, so each row stands alone."""
    rows: dict[int, dict[int, str]] = {cell.row: {} for cell in cells}
    columns = {cell.column for cell in cells}
    last_row = max(rows, default=0)
    last_column = max(columns, default=0)
    for cell in cells:
        if cell.column in rows[cell.row]:  # covered by a merged cell
            continue
        text = rich_text.cell_line(rich_text.joined(cell.paragraphs))
        is_whole_row = cell.column == 0 and cell.width > last_column
        width = 1 if is_whole_row else min(cell.width, last_column - cell.column + 1)
        for row in range(cell.row, min(cell.row + cell.height, last_row + 1)):
            covered = range(cell.column, cell.column + width)
            rows.setdefault(row, {}).update(dict.fromkeys(covered, text))
    ordered: list[writer.Row] = [rows[row] for row in sorted(rows)]
    top = [cell for cell in cells if cell.row == 0 and cell.width > 1]
    if len(ordered) > 2 and top:
        if top[0].width > last_column:  # a title over the whole table
            return [writer.headerless_row(ordered[0].values()), *writer.table(ordered[1:])]
        ordered[:2] = [writer.merge_headers(ordered[:2])]  # such as years above quarters
    return writer.table(ordered)


def _leaves_out(slide: Slide) -> bool:
    return slide.hidden or rich_text.leaves_out(slide.notes) or shapes_leave_out(slide.shapes)


def shapes_leave_out(shapes: Iterable[Shape]) -> bool:
    """Whether the shapes have struck-out or hidden content."""
    for shape in _all(shapes):
        if shape.hidden and any(shape.blocks):
            return True
        if shape.hidden and any(_text(_all_paragraphs(each)) for each in _all([shape])):
            return True
        if rich_text.leaves_out(_all_paragraphs(shape)):
            return True
    return False


def _all(shapes: Iterable[Shape]) -> Iterator[Shape]:
    for shape in shapes:
        yield shape
        yield from _all(shape.members)


def _all_paragraphs(shape: Shape) -> list[Paragraph]:
    return [*shape.paragraphs, *(each for cell in shape.table for each in cell.paragraphs)]

"""What a shape holds, and the one way from shapes to text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from citevault.sources.formats import rich_text, writer
from citevault.sources.formats.colours import NONE, Colour
from citevault.sources.formats.rich_text import Paragraph
from citevault.sources.formats.shapes import order
from citevault.sources.formats.shapes.order import Box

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
    inner_box: Box | None = None
    """A group's box in the coordinates that its members use, if it has coordinates of its own."""
    is_turned: bool = False
    """Whether it is rotated or mirrored, so that its box says only roughly where it is."""
    fill: Colour = NONE
    is_picture: bool = False
    is_rectangle: bool = False
    """Whether its fill covers all of its box."""


def one_line(paragraphs: Iterable[Paragraph]) -> str:
    return rich_text.line(rich_text.joined(paragraphs))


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
        return [writer.paragraph(one_line(filled))]  # the layout's bullet does not make it a list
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


def shapes_leave_out(shapes: Iterable[Shape]) -> bool:
    """Whether the shapes have struck-out or hidden content."""
    for shape in _all(shapes):
        if shape.hidden and any(shape.blocks):
            return True
        if shape.hidden and any(one_line(all_paragraphs(each)) for each in _all([shape])):
            return True
        if rich_text.leaves_out(all_paragraphs(shape)):
            return True
    return False


def have_pictures(shapes: Iterable[Shape]) -> bool:
    shown = (shape for shape in shapes if not shape.hidden)
    return any(shape.is_picture or have_pictures(shape.members) for shape in shown)


def doubtful_texts(shapes: Iterable[Shape], page: Colour) -> Iterator[str]:
    """Yield the paragraphs that are read though they might be invisible."""
    for shape in shapes:
        if not shape.hidden:
            for paragraph in all_paragraphs(shape):
                yield from rich_text.doubtful(paragraph.runs, page)
            yield from doubtful_texts(shape.members, page)


def _all(shapes: Iterable[Shape]) -> Iterator[Shape]:
    for shape in shapes:
        yield shape
        yield from _all(shape.members)


def all_paragraphs(shape: Shape) -> list[Paragraph]:
    return [*shape.paragraphs, *(each for cell in shape.table for each in cell.paragraphs)]

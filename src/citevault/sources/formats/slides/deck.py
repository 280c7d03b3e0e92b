"""The slides that each presentation reader gives, and the one way from them to text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from citevault.sources.formats import rich_text, writer
from citevault.sources.formats.rich_text import Paragraph
from citevault.sources.formats.shapes.content import (
    Shape,
    doubtful_texts,
    have_pictures,
    one_line,
    shape_blocks,
    shapes_leave_out,
)
from citevault.sources.formats.slides import visibility
from citevault.sources.formats.slides.visibility import Canvas
from citevault.sources.formats.types import Extraction


@dataclass
class Slide:
    shapes: list[Shape]
    canvas: Canvas = field(default_factory=Canvas)
    hidden: bool = False
    notes: list[Paragraph] = field(default_factory=list)
    comments: list[tuple[str, str]] = field(default_factory=list)
    """Each is an author and a text."""


def as_footers(shapes: Iterable[Shape]) -> list[Shape]:
    """Return the text boxes of a layout or master, which repeat on slides as a footer does."""
    footers = []
    for shape in shapes:
        if shape.hidden:
            continue
        if shape.paragraphs:
            footers.append(replace(shape, role="footer"))
        # A member's box is in its group's coordinates, so it says nothing about the slide.
        footers += [replace(member, box=None) for member in as_footers(shape.members)]
    return footers


def write(slides: Sequence[Slide], *, title: str | None = None) -> Extraction:
    parts = []
    doubtful: list[str] = []
    margins_written: set[str] = set()
    for number, slide in enumerate(slides, start=1):
        if slide.hidden:
            continue
        visibility.apply(slide.shapes, slide.canvas)
        doubtful += doubtful_texts(slide.shapes, slide.canvas.colour)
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
    if any(have_pictures(slide.shapes) for slide in slides if not slide.hidden):
        warnings.append(writer.PICTURES_NOT_READ)
    # Decks are copied from other decks, so the title in the file's properties is often outdated.
    first_title = next((_title(slide)[1] for slide in slides if not slide.hidden), "")
    return writer.assemble(
        parts, title=first_title or writer.stated_title(title), warnings=warnings, doubtful=doubtful
    )


def _lines(paragraphs: Iterable[Paragraph]) -> list[str]:
    return [line for block in rich_text.blocks(paragraphs) for line in block.split("\n")]


def _title(slide: Slide) -> tuple[Shape | None, str]:
    for shape in slide.shapes:
        if shape.role == "title" and not shape.hidden and (text := one_line(shape.paragraphs)):
            return shape, text
    return None, ""


def _margins(slide: Slide) -> list[str]:
    margins = [
        f"{shape.role.capitalize()}: {text}"
        for shape in slide.shapes
        if shape.role in ("header", "footer") and not shape.hidden
        if (text := one_line(shape.paragraphs))
    ]
    return list(dict.fromkeys(margins))


def _leaves_out(slide: Slide) -> bool:
    return slide.hidden or rich_text.leaves_out(slide.notes) or shapes_leave_out(slide.shapes)

"""Work out what lies behind each shape of a slide, and which shapes are parked beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from citevault.sources.formats import rich_text
from citevault.sources.formats.colours import UNKNOWN, Colour
from citevault.sources.formats.shapes.content import Shape, all_paragraphs
from citevault.sources.formats.shapes.order import Box

# Each shape is compared with all that lie under it, which takes too long in a large drawing.
_MOST_FILLED = 500


@dataclass
class Canvas:
    """What a slide's shapes are drawn on. By default nothing is known, so nothing is hidden."""

    area: Box | None = None
    colour: Colour = UNKNOWN
    shapes: list[Shape] = field(default_factory=list)
    """Those of its layout and master."""


def apply(shapes: Sequence[Shape], canvas: Canvas) -> None:
    """Hide the shapes that are off the slide, and give the text of the others its background."""
    filled = [(box, shape) for shape, box in _placed(canvas.shapes) if shape.fill]
    for shape, box in _placed(shapes):
        if canvas.area and not _may_overlap(box, canvas.area):
            shape.hidden = True
            continue
        background = shape.fill or _behind(box, filled, canvas.colour)
        for paragraph in all_paragraphs(shape):
            paragraph.runs = rich_text.on_background(paragraph.runs, background)
        if shape.fill:
            filled.append((box, shape))


def _behind(box: Box | None, filled: list[tuple[Box | None, Shape]], slide: Colour) -> Colour:
    """Return the colour that all of a box lies on. Only a rectangle is sure to fill its own box."""
    if len(filled) > _MOST_FILLED:
        return UNKNOWN
    found = set()
    for place, shape in reversed(filled):
        if _may_overlap(box, place):
            found.add(shape.fill)
            if shape.is_rectangle and not shape.is_turned and _holds(place, box):
                break
    else:
        found.add(slide)
    return found.pop() if len(found) == 1 else UNKNOWN


def _holds(outer: Box | None, inner: Box | None) -> bool:
    if outer is None or inner is None:
        return False
    return (
        outer.left <= inner.left
        and outer.top <= inner.top
        and inner.left + inner.width <= outer.left + outer.width
        and inner.top + inner.height <= outer.top + outer.height
    )


def _placed(shapes: Sequence[Shape]) -> Iterator[tuple[Shape, Box | None]]:
    """Yield the shapes from back to front, each with a box on the slide that surely holds it."""
    for shape in shapes:
        if shape.hidden:
            continue
        box = _turned(shape.box) if shape.box and shape.is_turned else shape.box
        if not shape.members:
            yield shape, box
        for member, place in _placed(shape.members):
            if shape.is_turned or (shape.inner_box and not (place and box)):
                member.is_rectangle = False  # the box is the group's, and larger than its own
                yield member, box
            elif shape.inner_box:
                yield member, _mapped(place, source=shape.inner_box, target=box)
            else:
                yield member, place


def _turned(box: Box) -> Box:
    """Return all that a box could cover if it were turned about any of its points."""
    reach = math.hypot(box.width, box.height)
    return Box(box.left - reach, box.top - reach, box.width + 2 * reach, box.height + 2 * reach)


def _mapped(box: Box | None, *, source: Box, target: Box | None) -> Box | None:
    if not (box and target and source.width and source.height):
        return target
    across = target.width / source.width
    down = target.height / source.height
    return Box(
        left=target.left + (box.left - source.left) * across,
        top=target.top + (box.top - source.top) * down,
        width=box.width * across,
        height=box.height * down,
    )


def _may_overlap(first: Box | None, second: Box | None) -> bool:
    if first is None or second is None:
        return True
    return (
        first.left <= second.left + second.width
        and second.left <= first.left + first.width
        and first.top <= second.top + second.height
        and second.top <= first.top + first.height
    )

"""Find check boxes, radio buttons and bullets that are only drawn, as a browser prints them."""

from collections.abc import Iterator
from itertools import zip_longest

from citevault.sources.formats import rich_text
from citevault.sources.formats.layout.runs import starts_at_right
from citevault.sources.formats.pdf.boxes import Box
from citevault.sources.formats.pdf.drawings import WHITE, Drawings, Shape, are_alike
from citevault.sources.formats.pdf.lines import Lines

_SMALLEST = 6
_LARGEST = 22
_LABEL_POINTS = 20
_MARKS = frozenset("xX✓✔✗✘×●•■★◆")
_MOST_SMALL_SHAPES = 1500
"""A page with more is a chart or a map."""


def take_drawn(lines: Lines, drawn: Drawings) -> Iterator[tuple[Box, str]]:
    """Yield each box with its ☒ or ☐. A letter that serves as its tick loses its text."""
    small = [
        path
        for path in drawn.paths
        if max(path.box.width, path.box.height) < 1.5 * _LARGEST
        and path.order < drawn.annotations_from
    ]
    if len(small) > _MOST_SMALL_SHAPES or not any(path.stroke for path in small):
        return
    found: list[Box] = []
    for frame, following in zip_longest(small, small[1:]):
        is_filled = _has_white_tick(frame, following)
        if not (is_filled or _is_frame(frame)):
            continue
        box = frame.box
        if any(other.holds(*box.middle) for other in found):
            continue
        letters = lines.inside(box)
        label = lines.inside(
            box._replace(left=box.left - _LABEL_POINTS, right=box.right + _LABEL_POINTS)
        )
        is_labelled = sum(glyph.text.isalpha() for glyph in label if glyph not in letters) > 1
        if not is_labelled or any(glyph.text not in _MARKS for glyph in letters):
            continue
        found.append(box)
        for glyph in letters:
            glyph.text = ""
        is_ticked = is_filled or bool(letters) or any(_is_mark(path, frame) for path in small)
        yield box, rich_text.tick(is_ticked)


def bullets(lines: Lines, drawn: Drawings, *, frames: list[Box]) -> Iterator[tuple[Box, str]]:
    """Yield each dot, ring or square that stands just before the start of a line."""
    dots = [path for path in drawn.paths if _is_dot(path)]
    for dot in dots if len(dots) < _MOST_SMALL_SHAPES else []:
        box = dot.box
        if any(frame.holds(*box.middle) for frame in frames):  # a chosen radio button
            continue
        near = lines.inside(
            Box(box.left - 4 * box.width, box.top, box.right + 6 * box.width, box.bottom)
        )
        is_before = all(glyph.left > box.right for glyph in near) or all(
            glyph.right < box.left and starts_at_right(glyph.text) for glyph in near
        )
        if near and is_before and not any(glyph.state for glyph in near):
            style = near[0].style
            colour = dot.fill or dot.stroke
            if colour and box.width < 0.65 * style.size and not are_alike(colour, WHITE):
                yield box, "•"


def _is_dot(path: Shape) -> bool:
    width = path.box.width
    is_small = 2 < width <= _SMALLEST
    return is_small and path.segments >= 5 and abs(width - path.box.height) < 0.1 * width


def _is_frame(path: Shape) -> bool:
    is_hollow = path.fill is None or min(path.fill[:3]) > 200
    return path.stroke is not None and is_hollow and _is_square(path)


def _is_square(path: Shape) -> bool:
    box = path.box
    is_even = abs(box.width - box.height) < 0.1 * box.width
    return _SMALLEST < box.width < _LARGEST and is_even and path.segments >= 5


def _has_white_tick(path: Shape, following: Shape | None) -> bool:
    """Whether it is a ticked box as browsers draw it: filled, with two white strokes on it."""
    if not (path.fill and following and following.stroke and following.segments == 3):
        return False
    is_on_it = path.box.holds(*following.box.middle) and are_alike(following.stroke, WHITE)
    return is_on_it and _is_square(path) and not are_alike(path.fill, WHITE)


def _is_mark(path: Shape, frame: Shape) -> bool:
    colour = path.stroke or path.fill
    if path.order <= frame.order or not colour or are_alike(colour, WHITE):
        return False
    box = path.box
    # A shape like the frame is its second outline. One along its edge is its shadow.
    is_outline = path.segments >= 5 and abs(box.width - frame.box.width) < 0.15 * frame.box.width
    is_solid = min(box.width, box.height) > 0.2 * frame.box.width
    return frame.box.holds(*box.middle) and is_solid and not is_outline

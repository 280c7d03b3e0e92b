"""Find the glyphs that lie at a place on the page."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from citevault.sources.formats.pdf.boxes import Box
from citevault.sources.formats.pdf.glyphs import Glyph, Style

_WAIST = 0.3
"""The middle of a small letter is about this many font sizes above the baseline."""


class Line:
    """All the glyphs of one style, which includes their baseline."""

    def __init__(self, style: Style, glyphs: list[Glyph]) -> None:
        self.style = style
        self.glyphs = sorted(glyphs, key=attrgetter("left"))
        self.waist = style.baseline - _WAIST * style.size

    def between(self, left: float, right: float) -> list[Glyph]:
        start = bisect_left(self.glyphs, left, key=attrgetter("middle"))
        return self.glyphs[start : bisect_right(self.glyphs, right, key=attrgetter("middle"))]

    def place(self, glyph: Glyph) -> tuple[float, float]:
        """Return the middle of a glyph on the page, whichever way the line is written."""
        x, y = glyph.middle, self.waist
        return ((x, y), (y, -x), (-x, -y), (-y, x))[self.style.turns]


class Lines:
    def __init__(self, glyphs: list[Glyph]) -> None:
        by_style: defaultdict[Style, list[Glyph]] = defaultdict(list)
        for style, group in groupby(glyphs, key=attrgetter("style")):
            by_style[style] += group
        lines = (Line(style, group) for style, group in by_style.items())
        self.all = sorted(lines, key=attrgetter("waist"))
        self._by_turns: defaultdict[int, list[Line]] = defaultdict(list)
        for line in self.all:
            self._by_turns[line.style.turns].append(line)

    def crossing(self, box: Box, *, margin: float = 0) -> Iterator[tuple[Line, Box]]:
        """Yield the lines at the height of a box, each with the box as that line sees it."""
        waist = attrgetter("waist")
        for turns, lines in self._by_turns.items():
            seen = box.turned(turns) if turns else box
            start = bisect_left(lines, seen.top - margin, key=waist)
            for line in lines[start : bisect_right(lines, seen.bottom + margin, key=waist)]:
                yield line, seen

    def inside(self, box: Box) -> list[Glyph]:
        """Return the glyphs whose middle is in the box, in the order in which they are read."""
        found = [
            glyph
            for line, seen in self.crossing(box)
            for glyph in line.between(seen.left, seen.right)
        ]
        return sorted(found, key=attrgetter("index"))

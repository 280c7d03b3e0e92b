"""Rectangles on a page, in points. The y axis points down, so it is that of PDF negated."""

from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def turned(self, turns: int) -> "Box":
        """Return the box as it is seen by text that is written at so many quarter turns."""
        box = self
        for _ in range(turns % 4):
            box = Box(left=-box.bottom, top=box.left, right=-box.top, bottom=box.right)
        return box


def from_pdf(left: float, bottom: float, right: float, top: float) -> Box:
    return Box(min(left, right), -max(top, bottom), max(left, right), -min(top, bottom))


def around(points: Iterable[tuple[float, float]]) -> Box:
    """Return the box around some points in the coordinates of PDF."""
    xs, ys = zip(*points, strict=True)
    return from_pdf(min(xs), min(ys), max(xs), max(ys))

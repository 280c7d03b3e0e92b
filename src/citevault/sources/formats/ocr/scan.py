"""A straightened page: the lines that OCR read, beside the ink that is really there."""

import math
from dataclasses import dataclass
from statistics import median
from typing import Any

import cv2
import numpy as np
from PIL import Image

from citevault.sources.formats.ocr.engine import LEGIBLE, Recognised


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    left: float
    right: float
    middle: float
    size: float
    letters: list[tuple[int, float]]
    """For each character that is no space, its index in the text and about where its middle is."""
    is_legible: bool = True

    def read_between(self, left: float, right: float) -> str:
        return "".join(self.text[at] for at, x in self.letters if left <= x <= right)

    def gap_to(self, blot: "Blot") -> float:
        return max(self.left - blot.right, blot.left - self.right, 0)


@dataclass(frozen=True, eq=False)
class Blot:
    """Ink that hangs together."""

    left: int
    top: int
    ink: Any
    """Which pixels of its box belong to it."""

    @property
    def width(self) -> int:
        return int(self.ink.shape[1])

    @property
    def height(self) -> int:
        return int(self.ink.shape[0])

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def middle(self) -> float:
        return self.top + self.height / 2

    @property
    def area(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def overlaps(self, other: "Blot") -> bool:
        """Whether most of its width lies within the other."""
        shared = min(self.right, other.right) - max(self.left, other.left)
        return shared > self.width / 2 and other.top < self.middle < other.bottom


@dataclass(frozen=True)
class Mark:
    """A tick or a marker, and the ink that it stands for. Struck words have no text."""

    text: str
    blot: Blot
    line: Line
    """The nearest line at its height."""


class Scan:
    def __init__(self, image: Image.Image, found: Recognised, *, slope: float) -> None:
        # Scans are rarely straight, and a slight slope would put a row's cells on several lines.
        self.slope = slope
        self._turn, shape = _straightening(image.size, slope)
        self.lines = [
            _line(self._turned(box), text, self._turned(centres), is_legible=score >= LEGIBLE)
            for box, text, centres, score in zip(
                found.boxes, found.texts, found.centres, found.scores, strict=True
            )
        ]
        self._bands = np.array([(line.middle, line.size / 2) for line in self.lines])
        self.size = median(line.size for line in self.lines)
        grey = np.asarray(image.convert("L"))
        if np.median(grey) < 100:  # pale letters on a dark ground
            grey = 255 - grey
        grey = cv2.warpAffine(grey, self._turn, shape, borderMode=cv2.BORDER_REPLICATE)
        self.grey = grey
        self.black = grey < 0.35 * np.median(grey)
        ink = _ink(grey, self.size) | self.black
        thin = ink & ~grown(opened(ink, width=0.5 * self.size, height=0.5 * self.size), 2)
        level_rules = opened(thin, width=2.5 * self.size, height=1)
        self.upright_rules = opened(thin, width=1, height=2.2 * self.size)
        self.rules = grown(level_rules | self.upright_rules, 1)
        self.ink = ink & ~self.rules
        self.blots = blots(self.ink, smallest=0.3 * self.size)

    def line_beside(self, blot: Blot) -> Line | None:
        """Return the nearest line that is level with the blot."""
        level = np.flatnonzero(np.abs(self._bands[:, 0] - blot.middle) < self._bands[:, 1])
        return min(
            (self.lines[at] for at in level),
            key=lambda line: line.gap_to(blot) + abs(line.middle - blot.middle),
            default=None,
        )

    def stands_alone(self, blot: Blot) -> bool:
        """Whether there is a space on both sides. A full stop or a comma may stand in it."""
        reach = max(2, round(0.2 * blot.height))
        rows = self.ink[blot.top : blot.top + blot.height * 2 // 3]
        before = rows[:, max(blot.left - reach, 0) : blot.left]
        return not (before.any() or rows[:, blot.right : blot.right + reach].any())

    def blot_within(self, corners: Any) -> Blot:
        """Return a blot that covers an area of the crooked picture."""
        height, width = self.ink.shape
        points = self._turned(corners).round().clip(0, (width - 1, height - 1)).astype(np.int32)
        left, top, across, down = cv2.boundingRect(points)
        area = np.zeros((down, across), np.uint8)
        cv2.fillConvexPoly(area, points - (left, top), (1,))
        return Blot(left=left, top=top, ink=area > 0)

    def erase(self, erased: list[Blot], image: Image.Image) -> Image.Image:
        """Return the picture, as crooked as it was, with the paper's colour over the blots."""
        pixels = np.array(image)
        mask = np.zeros_like(self.ink)
        for blot in erased:
            mask[blot.area] |= filled(blot.ink)
        back = cv2.warpAffine(
            grown(mask, 1).view(np.uint8), self._turn, image.size, flags=cv2.WARP_INVERSE_MAP
        )
        reach = round(self.size)
        for patch in blots(back > 0, smallest=0):
            paper = np.median(around(patch, pixels, reach)[around(patch, back, reach) == 0], axis=0)
            pixels[patch.area][patch.ink] = paper
        return Image.fromarray(pixels)

    def _turned(self, points: Any) -> Any:
        return points @ self._turn[:, :2].T + self._turn[:, 2]


def blots(ink: Any, *, smallest: float) -> list[Blot]:
    """Return the blots that are at least this tall."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    return [
        Blot(left=left, top=top, ink=labels[top : top + height, left : left + width] == label)
        for label, (left, top, width, height, _) in enumerate(boxes.tolist())
        if label and height >= smallest
    ]


def around(blot: Blot, pixels: Any, reach: int) -> Any:
    """Return the pixels in the blot's box and within `reach` of it."""
    top, left = max(blot.top - reach, 0), max(blot.left - reach, 0)
    return pixels[top : blot.bottom + reach, left : blot.right + reach]


def opened(ink: Any, *, width: float, height: float) -> Any:
    """Return only the ink into which a rectangle of this size fits."""
    kernel = np.ones((int(height) | 1, int(width) | 1), np.uint8)
    kept = cv2.morphologyEx(ink.astype(np.uint8), cv2.MORPH_OPEN, kernel, borderValue=0)
    return kept > 0


def grown(ink: Any, pixels: int) -> Any:
    return cv2.dilate(ink.astype(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)) > 0


def filled(ink: Any) -> Any:
    """Return the ink with everything that it encloses."""
    outside = np.pad(ink, 1).astype(np.uint8)
    cv2.floodFill(outside, None, (0, 0), 2)
    return outside[1:-1, 1:-1] != 2


def stretches(flags: Any) -> Any:
    """Return the start and the end of each stretch of true values."""
    return np.flatnonzero(np.diff(flags, prepend=0, append=0)).reshape(-1, 2)


def _straightening(size: tuple[int, int], slope: float) -> tuple[Any, tuple[int, int]]:
    """Return the matrix that turns the page straight, and the size that it then has."""
    cos, sin = math.cos(slope), math.sin(slope)
    rotation = np.array([[cos, sin], [-sin, cos]])
    corners = np.array([(0, 0), (size[0], 0), size, (0, size[1])]) @ rotation.T
    width, height = np.ptp(corners, axis=0)
    return np.c_[rotation, -corners.min(axis=0).round()], (math.ceil(width), math.ceil(height))


def _line(corners: Any, text: str, centres: Any, *, is_legible: bool) -> Line:
    top, bottom = float(corners[:2, 1].mean()), float(corners[2:, 1].mean())
    indices = [at for at, character in enumerate(text) if not character.isspace()]
    return Line(
        text=text,
        left=float(corners[:, 0].min()),
        right=float(corners[:, 0].max()),
        middle=(top + bottom) / 2,
        size=max(0.8 * (bottom - top), 1),  # the box has a margin around the letters
        letters=list(zip(indices, centres[:, 0].tolist(), strict=True)),
        is_legible=is_legible,
    )


def _ink(grey: Any, size: float) -> Any:
    """Return what is much darker than the paper around it, which may be shaded or unevenly lit."""
    kernel = np.ones((int(2 * size) | 1,) * 2, np.uint8)
    paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, kernel)
    return grey < 0.68 * paper

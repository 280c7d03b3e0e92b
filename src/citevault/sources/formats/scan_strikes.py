"""Find struck-out words in a picture of text, and erase them so that OCR does not read them."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

_HEIGHT = 48
"""Each line of text is straightened and scaled to this many pixels."""
_SHORTEST = 1.15
"""In heights of the line's ink. The strokes of letters and of Chinese characters are shorter."""


def erased(image: Image.Image, boxes: list[Any]) -> Image.Image | None:
    """Return a copy without the struck words, or None if there are none.

    `boxes` has the corners of each line of text, clockwise from its top left.
    """
    grey = image.convert("L")
    copy = None
    for corners in boxes:
        top_left, top_right, bottom_right, bottom_left = corners
        width = round(
            _HEIGHT * math.dist(top_left, top_right) / max(math.dist(top_left, bottom_left), 1)
        )
        if width < _HEIGHT:
            continue
        quad = [float(value) for corner in corners[[0, 3, 2, 1]] for value in corner]
        line = grey.transform(
            (width, _HEIGHT), Image.Transform.QUAD, quad, Image.Resampling.BILINEAR
        )
        pixels = np.asarray(line, dtype=int)
        paper = int(np.median(pixels))
        contrast = np.abs(pixels - paper)
        for start, end in _struck(contrast > 0.45 * contrast.max()):
            copy = copy or image.copy()
            edges = ((top_left, top_right), (bottom_left, bottom_right))
            top, bottom = ([tuple(a + (b - a) * x / width) for x in (start, end)] for a, b in edges)
            ImageDraw.Draw(copy).polygon([*top, *reversed(bottom)], fill=(paper, paper, paper))
    return copy


def _struck(ink: Any) -> Iterator[tuple[int, int]]:
    """Yield where an unbroken, thin line starts and ends that has letters above and below it."""
    rows = np.flatnonzero(ink.any(axis=1))
    height = rows[-1] - rows[0] if len(rows) else 0
    for row in range(_HEIGHT // 3, _HEIGHT * 3 // 4):
        changes = np.flatnonzero(np.diff(ink[row - 1 : row + 1].any(axis=0), prepend=0, append=0))
        for start, end in changes.reshape(-1, 2):
            if end - start < max(_SHORTEST * height, _HEIGHT / 2):
                continue
            cover = ink[:, start:end].mean(axis=1)
            lined = row - 8 + np.flatnonzero(cover[row - 8 : row + 8] > 0.85)  # it may be double
            top, bottom = lined.min(initial=row), lined.max(initial=row)
            if bottom + 7 > _HEIGHT:
                continue
            # Letters touch a line that strikes them, but stand clear of a table's rule.
            sides = (cover[top - 5 : top], cover[bottom + 1 : bottom + 6])
            # Bold letters may run together, but a line also shows alone in the gaps between them.
            near = np.r_[top - 6 : top - 2, bottom + 3 : bottom + 7]
            has_gaps = ink[near, start:end].any(axis=0).mean() < 0.88
            if has_gaps and all(side.min() > 0.12 and np.median(side) < 0.75 for side in sides):
                yield int(start) - 1, int(end) + 1

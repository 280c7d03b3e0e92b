"""Find struck-out words in a picture of text."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from PIL import Image

from citevault.sources.formats import writer
from citevault.sources.formats.ocr.scan import Blot, Line, Mark, Scan, stretches

_HEIGHT = 48
"""Each line of text is straightened and scaled to this many pixels."""
_SHORTEST = 1.15
"""In heights of the line's ink. The strokes of letters and of Chinese characters are shorter."""
_BARRED = frozenset("4tfeAH")
"""These have a bar of their own across their middle."""
_BAR_WIDTHS = {"f": 0.7, "t": 0.7, "A": 0.88}
"""The share of their width that a line through them covers, as they overhang it."""


def find(scan: Scan, image: Image.Image, boxes: list[Any]) -> list[Mark]:
    """Return a mark with no text for each struck stretch. `boxes` has the corners of the lines."""
    return [*_long(scan, image.convert("L"), boxes), *_short(scan)]


def _long(scan: Scan, grey: Image.Image, boxes: list[Any]) -> Iterator[Mark]:
    for line, corners in zip(scan.lines, boxes, strict=True):
        top_left, top_right, bottom_right, bottom_left = corners
        width = round(
            _HEIGHT * math.dist(top_left, top_right) / max(math.dist(top_left, bottom_left), 1)
        )
        if width < _HEIGHT:
            continue
        quad = [float(value) for corner in corners[[0, 3, 2, 1]] for value in corner]
        strip = grey.transform(
            (width, _HEIGHT), Image.Transform.QUAD, quad, Image.Resampling.BILINEAR
        )
        pixels = np.asarray(strip, dtype=int)
        paper = int(np.median(pixels))
        contrast = np.abs(pixels - paper)
        for start, end in _struck(contrast > 0.45 * contrast.max()):
            edges = ((top_left, top_right), (bottom_left, bottom_right))
            top, bottom = ([a + (b - a) * x / width for x in (start, end)] for a, b in edges)
            yield Mark("", scan.blot_within(np.array([*top, *reversed(bottom)])), line)


def _struck(ink: Any) -> Iterator[tuple[int, int]]:
    """Yield where an unbroken, thin line starts and ends that has letters above and below it."""
    rows = np.flatnonzero(ink.any(axis=1))
    height = rows[-1] - rows[0] if len(rows) else 0
    for row in range(_HEIGHT // 3, _HEIGHT * 3 // 4):
        for start, end in stretches(ink[row - 1 : row + 1].any(axis=0)):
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


def _short(scan: Scan) -> Iterator[Mark]:
    """Yield the struck words whose line is too short to be told from a letter by its length."""
    for blot in scan.blots:
        line = scan.line_beside(blot)
        if line is None or blot.height < 0.4 * line.size or blot.width > 3 * line.size:
            continue
        letters = line.read_between(blot.left, blot.right)
        has_no_bar = any(each.isalnum() and each not in _BARRED for each in letters)
        is_plain = letters.isascii() and not set(letters) & set("-+=#")
        is_word = letters in re.findall(r"\w+|\S+", line.text) and scan.stands_alone(blot)
        if has_no_bar and is_plain and is_word and _is_crossed(blot):
            yield Mark("", blot, line)
            continue
        # OCR may pass over a struck character, and then read it as plain at its second attempt.
        is_skipped = _is_between_spaces(blot, line)
        letter = "t" if is_skipped else _letter_at(line, blot.left + blot.width / 2)
        is_lone = letter in _BARRED and letter in re.findall(r"[^\W\d]+|\d", line.text)
        if not (is_skipped or is_lone) or blot.width > line.size:
            continue
        if scan.stands_alone(blot) and _has_second_bar(blot, letter):
            # So little ink tells it from the plain character that it is not simply left out.
            yield Mark(writer.not_read("struck character"), blot, line)


def _is_between_spaces(blot: Blot, line: Line) -> bool:
    """Whether OCR read two spaces around the blot, and nothing for it."""
    return any(
        after - before > 2 and left < blot.left and blot.right < right
        for (before, left), (after, right) in pairwise(line.letters)
    )


def _letter_at(line: Line, x: float) -> str:
    at, _ = min(line.letters, key=lambda letter: abs(letter[1] - x), default=(0, 0))
    return line.text[at : at + 1]


def _has_second_bar(blot: Blot, letter: str) -> bool:
    """Whether a line crosses it where its own bar does not, or sticks out of it on both sides."""
    ink = blot.ink
    # The bar of an f or a t is higher, and that of a 4 or an A is lower.
    for top, bottom in stretches(ink.mean(axis=1) >= _BAR_WIDTHS.get(letter, 0.95)):
        if 0.35 < top / blot.height < (0.7 if letter == "A" else 0.61):
            beside = ink[[top - 2, min(bottom + 1, blot.height - 1)]]
            return letter not in "eH" or not beside[:, [0, -1]].any()
    return False


def _is_crossed(blot: Blot) -> bool:
    """Whether a thin line runs right through, and shows alone in two places, such as its ends."""
    ink = blot.ink
    rows = np.flatnonzero(ink.mean(axis=1) >= 0.95)
    if not len(rows) or rows[-1] - rows[0] >= 0.25 * blot.height:
        return False
    top, bottom = rows[0], rows[-1] + 1
    if not 0.35 < (top + bottom) / 2 / blot.height < 0.72:
        return False
    is_bare = ~(ink[: max(top - 1, 0)].any(axis=0) | ink[bottom + 1 :].any(axis=0))
    return bool(is_bare[0] or is_bare[-1]) and len(stretches(is_bare)) >= 2

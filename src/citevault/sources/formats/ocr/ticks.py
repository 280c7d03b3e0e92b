"""Find the check boxes and radio buttons of a scanned form, and tell which are ticked."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from citevault.sources.formats import rich_text, writer
from citevault.sources.formats.ocr.scan import Blot, Mark, Scan, blots, filled, opened

UNCLEAR = writer.not_read("tick box")
_SMALLEST_PIXELS = 10
_TICK_LETTERS = frozenset("xXvV")
_SIGNS = frozenset("□☐☑☒⊠■▣○◯●◉◎⊙⊗✓✔√×")
"""What OCR makes of boxes and buttons, when it does not pass over them or see a letter."""


@dataclass(frozen=True)
class _Frame:
    mark: Mark
    width: int
    is_round: bool
    is_sure: bool
    """No letter or bullet looks like it. The others count only on a page with a sure one."""


def find(scan: Scan) -> list[Mark]:
    frames = [frame for blot in scan.blots if (frame := _frame(blot, scan))]
    sure = {(frame.is_round, frame.width) for frame in frames if frame.is_sure}
    return [
        frame.mark
        for frame in frames
        if any(
            is_round == frame.is_round and abs(width - frame.width) <= 0.08 * width + 1
            for is_round, width in sure
        )
    ]


def _frame(blot: Blot, scan: Scan) -> _Frame | None:
    if min(blot.width, blot.height) < _SMALLEST_PIXELS or blot.width > 4 * scan.size:
        return None
    line = scan.line_beside(blot)
    body = _body(blot)
    if line is None or body is None or not 0.45 * line.size < body.width < 2.2 * line.size:
        return None
    ink = scan.ink[body.area]
    is_round = not _is_square(body, ink)
    if is_round and not (_is_round(body) and scan.stands_alone(blot)):
        return None
    margin = 0.15 * body.width
    read = set(line.read_between(body.left + margin, body.right - margin)) - _SIGNS
    is_ideographic = sum(character > "\u2e80" for character in line.text) > len(read)
    if is_ideographic and any(character > "\u2e80" for character in read):
        return None

    # In a poor scan the serifs of an "n" or an "m" close, and make a box.
    is_in_word = not scan.stands_alone(blot) or blot.width > 1.4 * body.width
    is_small = body.height < 0.65 * min(line.size, scan.size)  # a tall tick enlarges its line
    if is_in_word and (is_small or read - _TICK_LETTERS):
        return None
    beside = line.read_between(blot.left, body.left) + line.read_between(body.right, blot.right)
    if blot.width > 1.4 * body.width and any(map(str.isalnum, beside)):  # it touches its label
        blot = body
    share = ink[_inside(body, depth=0.24)].mean()
    if ink[_inside(body, depth=0.05)].mean() > 0.93:  # a bullet, or a box that was inked over
        text, is_sure = UNCLEAR, False
    elif share < 0.02 and blot.width * blot.height < 1.3 * body.width * body.height:
        if any(each.isascii() and each not in "oO0D" for each in read):
            return None
        text, is_sure = rich_text.tick(False), not is_round and "D" not in read
    elif share > 0.8:
        text, is_sure = rich_text.tick(True), True
    elif read - _TICK_LETTERS:
        if is_round or any(map(str.isdigit, read)):  # such as © or a number in a box
            return None
        text, is_sure = UNCLEAR, False
    elif share > 0.12:
        text, is_sure = rich_text.tick(True), True
    else:  # a speck, or a stroke that only grazes the box
        text, is_sure = UNCLEAR, not is_round
    return _Frame(Mark(text, blot, line), width=body.width, is_round=is_round, is_sure=is_sure)


def _body(blot: Blot) -> Blot | None:
    """Return what the blot encloses, without strokes that stick out, if it is as wide as tall."""
    stroke = 0.2 * min(blot.width, blot.height)
    parts = blots(opened(filled(blot.ink), width=stroke, height=stroke), smallest=_SMALLEST_PIXELS)
    if not parts:
        return None
    part = max(parts, key=lambda each: each.width)
    # A stroke thickens the outline where it crosses.
    rows = np.flatnonzero(part.ink.mean(axis=1) > 0.25)
    columns = np.flatnonzero(part.ink.mean(axis=0) > 0.25)
    if not len(rows) or abs(len(rows) - len(columns)) > 0.12 * len(rows) + 1:
        return None
    return Blot(
        left=blot.left + part.left + int(columns[0]),
        top=blot.top + part.top + int(rows[0]),
        ink=part.ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1],
    )


def _is_square(body: Blot, ink: Any) -> bool:
    edge = max(2, round(0.12 * body.width))
    sides = (ink[:edge], ink[-edge:], ink.T[:edge], ink.T[-edge:])
    return all(side.any(axis=0).mean() > 0.88 for side in sides)


def _is_round(body: Blot) -> bool:
    rows, columns = np.indices(body.ink.shape) + 0.5
    circle = np.hypot(rows / body.height - 0.5, columns / body.width - 0.5) < 0.51
    return bool((circle != body.ink).mean() < 0.08)


def _inside(body: Blot, *, depth: float) -> Any:
    """Return the pixels that are further from the outline than this share of the width."""
    distance = cv2.distanceTransform(np.pad(body.ink, 1).astype(np.uint8), cv2.DIST_L2, 3)
    return distance[1:-1, 1:-1] > depth * body.width + 0.5

"""Find what a formula stacks, which OCR takes for separate lines of text."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from citevault.sources.formats import writer
from citevault.sources.formats.ocr.scan import Blot, Line, Mark, Scan, blots

_FORMULA = writer.not_read("formula")
_WORD = re.compile(r"[^\W\d_]{4}")
_SIGNED = re.compile(r"\w[-−]")
_RAISED_MINUS = re.compile(r"(?<=\w)[-−](?=[⁰¹²³⁴-⁹])")


def find(scan: Scan) -> list[Mark]:
    """Return a mark for each stack. A plain fraction is read, and any other leaves a marker."""
    found = [*_fractions(scan), *_stacks(scan), *_small_stacks(scan)]
    marks: list[Mark] = []
    for mark in sorted(found, key=lambda each: -each.blot.ink.size):
        outer = next((each for each in marks if _touch(each.blot, mark.blot)), None)
        if outer is None:
            marks.append(mark)
        elif not mark.blot.overlaps(outer.blot) or mark.text != _FORMULA:
            marks[marks.index(outer)] = Mark(_FORMULA, _around([outer.blot, mark.blot]), outer.line)
    return [_with_scraps(mark, scan) for mark in marks]


def with_exponents(line: Line, scan: Scan) -> list[str]:
    """Return how each character of the line is written: with a caret if it starts an exponent."""
    written = list(line.text)
    for at, figure in _exponents(line, scan).items():
        if at > 1 and _SIGNED.fullmatch(line.text[at - 2 : at]):
            written[at - 1] = "^-"
        else:
            written[at] = ("^-" if _has_minus(figure, scan) else "^") + written[at]
    for sign in _RAISED_MINUS.finditer(line.text):
        written[sign.start()] = "⁻"
    return written


def _has_minus(figure: Blot, scan: Scan) -> bool:
    """Whether a dash stands just before a raised figure. OCR overlooks one that is so small."""
    start = max(figure.left - 2 * figure.height, 0)
    before = scan.ink[figure.top : figure.bottom + figure.height // 3, start : figure.left]
    return bool(before.size) and any(
        blot.width > 1.5 * blot.height
        and before.shape[1] - blot.right < figure.height / 2
        and figure.height / 3 < blot.middle < 0.8 * figure.height
        for blot in blots(before, smallest=1)
    )


def _exponents(line: Line, scan: Scan) -> dict[int, Blot]:
    """Return the first figure of each exponent by its place in the text, lest 10^3 read as 103."""
    numbers = list(re.finditer(r"(?<![\d√])\d+", line.text))
    own = _letters(line, scan) if numbers else []
    if len(own) < 2:
        return {}
    found = {}
    places = dict(line.letters)
    for number in numbers:
        end = places[number.end() - 1]
        # Only the letters near it give the baseline, as the page may be curved.
        near = [blot for blot in own if abs(blot.left - end) < 4 * line.size]
        baseline = np.median([blot.bottom for blot in near or own])
        capital = max(blot.height for blot in near or own)
        raised = [
            blot
            for blot in near
            if blot.bottom < baseline - 0.25 * capital
            and blot.height > 0.55 * capital
            and places[number.start()] - 0.4 * line.size < blot.right
            and blot.left < end + 0.2 * line.size
        ]
        start = number.end() - len(raised)
        if raised and start >= number.start() and line.text[:start][-1:].strip():
            found[start] = min(raised, key=lambda blot: blot.left)
    return found


def _touch(one: Blot, other: Blot) -> bool:
    is_across = one.left < other.right and other.left < one.right
    return is_across and one.top < other.bottom and other.top < one.bottom


def _fractions(scan: Scan) -> Iterator[Mark]:
    for bar in blots(scan.ink | scan.rules, smallest=1):
        if bar.height > 0.2 * scan.size or bar.width < max(0.3 * scan.size, 3 * bar.height):
            continue
        above, below = (_part(scan, bar, side=side) for side in (-1, 1))
        if not (above and below and _fit(bar, above, below, scan.size)):
            continue
        area = _around([bar, *above, *below])
        parts = [line for line in scan.lines if _is_within(line, area)]
        others = [line for line in scan.lines if line not in parts]
        level = [line for line in others if area.top < line.middle < area.bottom]
        host = min(level, key=lambda line: line.gap_to(bar), default=None)
        if host is None:
            if any(_WORD.search(line.text) for line in parts):  # an underlined title
                continue
            host = Line("", bar.left, bar.right, middle=bar.middle, size=scan.size, letters=[])
        elif not _stands_in(host, bar, parts) or area.height < 0.9 * host.size:
            continue  # the rule above a total, or a stroke of a Chinese character
        parts.sort(key=lambda line: line.middle)
        is_plain = len(parts) == 2 and parts[0].middle < bar.middle < parts[1].middle
        is_read = is_plain and all(line.is_legible for line in parts)
        text = "/".join(_term(line, scan) for line in parts)
        yield Mark(text if is_read else _FORMULA, area, host)


def _stands_in(host: Line, bar: Blot, parts: list[Line]) -> bool:
    is_level = abs(host.middle - bar.middle) < 0.3 * host.size
    return is_level or (len(parts) > 1 and host.gap_to(bar) < 0.7 * host.size)


def _part(scan: Scan, bar: Blot, *, side: int) -> list[Blot]:
    """Return the letters just above (-1) or beneath (1) the bar."""
    return [
        blot
        for blot in scan.blots
        if bar.left - 2 <= blot.left
        and blot.right <= bar.right + 2
        and 0 < side * (blot.middle - bar.middle) - blot.height / 2 < 0.6 * scan.size
    ]


def _fit(bar: Blot, above: list[Blot], below: list[Blot], size: float) -> bool:
    """Whether both parts are centred on the bar, and the wider one is as wide as that."""
    areas = [_around(above), _around(below)]
    offsets = [abs(area.left + area.right - bar.left - bar.right) for area in areas]
    return max(offsets) < 0.4 * size and max(area.width for area in areas) > bar.width - 0.6 * size


def _stacks(scan: Scan) -> Iterator[Mark]:
    """Yield a marker where a line has scraps of text both just above and just beneath it."""
    scraps = [line for line in scan.lines if not _WORD.search(line.text)]
    for host in scan.lines:
        has_limits = re.search("[∑∏∫]", host.text) is not None
        near = [
            line
            for line in scraps
            if 0.25 < abs(line.middle - host.middle) / host.size < (1.5 if has_limits else 0.8)
        ]
        stack = [line for line in near if _gap(host, line) < 0.7 * host.size]
        if len({line.middle < host.middle for line in stack}) < 2:
            continue
        for line in sorted(near, key=lambda line: line.left):  # the further columns of a matrix
            if line not in stack and any(_gap(line, each) < 1.2 * host.size for each in stack):
                stack.append(line)
        ink = [blot for line in stack for blot in _letters(line, scan)]
        if ink and (len(stack) > 2 or has_limits):  # one plain fraction is read by its bar
            yield Mark(_FORMULA, _around(ink), host)


def _small_stacks(scan: Scan) -> Iterator[Mark]:
    """Yield a marker for small figures above each other within a line. Their bar may not show."""
    for line in scan.lines:
        own = [blot for blot in _letters(line, scan) if blot.height > 0.4 * line.size]
        above = [blot for blot in own if blot.bottom < line.middle + 0.1 * line.size]
        below = [blot for blot in own if blot.top > line.middle - 0.1 * line.size]
        for upper, lower in product(above, below):
            is_stacked = upper.left < lower.right and lower.left < upper.right
            if is_stacked and lower.bottom - upper.top > 1.1 * line.size:
                near = [blot for blot in above + below if abs(blot.left - upper.left) < line.size]
                yield Mark(_FORMULA, _around(near), line)


def _with_scraps(mark: Mark, scan: Scan) -> Mark:
    """If scraps of text lie right beside a stack, it is part of a larger one."""
    area, size = mark.blot, mark.line.size
    ink = [
        blot
        for line in scan.lines
        if line.gap_to(area) < 0.3 * size
        and area.top - size < line.middle < area.bottom + size
        and abs(line.middle - mark.line.middle) > 0.4 * size
        and not _WORD.search(line.text)
        for blot in _letters(line, scan)
        if not _touch(blot, area)
    ]
    return Mark(_FORMULA, _around([area, *ink]), mark.line) if ink else mark


def _gap(one: Line, other: Line) -> float:
    return max(one.left - other.right, other.left - one.right, 0)


def _is_within(line: Line, area: Blot) -> bool:
    is_across = area.left - line.size < line.left and line.right < area.right + line.size
    return is_across and area.top < line.middle < area.bottom


def _letters(line: Line, scan: Scan) -> list[Blot]:
    return [
        blot
        for blot in scan.blots
        if abs(blot.middle - line.middle) < 0.6 * line.size
        and line.left < blot.left + blot.width / 2 < line.right
    ]


def _around(parts: list[Blot]) -> Blot:
    left, top = min(part.left for part in parts), min(part.top for part in parts)
    right, bottom = max(part.right for part in parts), max(part.bottom for part in parts)
    return Blot(left=left, top=top, ink=np.ones((bottom - top, right - left), bool))


def _term(line: Line, scan: Scan) -> str:
    text = "".join(with_exponents(line, scan))
    return text if re.fullmatch(r"[\d.,]+|[^\W\d]+", text) else f"({text})"

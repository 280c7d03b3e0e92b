"""Find the ink that OCR did not read, so that no sentence closes over a hole."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from citevault.sources.formats import writer
from citevault.sources.formats.layout.runs import Aside
from citevault.sources.formats.ocr.scan import Blot, Line, Mark, Scan, around, blots, grown, opened

ILLEGIBLE = writer.not_read("illegible text")
_BLACKED_OUT = writer.not_read("blacked-out text")


def bars(scan: Scan) -> Iterator[Mark]:
    """Yield a mark for each line of text that a black bar interrupts, or that it replaces."""
    wide = opened(scan.black, width=1.1 * scan.size, height=0.55 * scan.size)
    for bar in blots(wide, smallest=0):
        if _touches_edge(bar, scan) or any(_is_written_on(bar, line, scan) for line in scan.lines):
            continue
        beside = [
            line
            for line in scan.lines
            if bar.top < line.middle < bar.bottom and bar.height > 0.5 * line.size
        ]
        pieces = [piece for line in beside for piece in _pieces(bar, line)]
        is_one_line = bar.height < 1.8 * scan.size and bar.ink.mean() > 0.8
        if is_one_line:
            own = Line("", bar.left, bar.right, middle=bar.middle, size=scan.size, letters=[])
            line = scan.line_beside(bar) or own
            is_stroke = line.gap_to(bar) == 0 and line.size > 1.5 * bar.width  # of a large letter
            if not is_stroke:
                yield Mark(_BLACKED_OUT, _whole(bar, scan), line)
        else:
            yield from pieces


def ink(scan: Scan) -> Iterator[Mark]:
    """Yield a mark for ink of the size of letters that stands in a line, but was not read."""
    for blot in scan.blots:
        line = scan.line_beside(blot)
        if line is None or not 0.45 * line.size < blot.height < 2.2 * line.size:
            continue
        if _is_read(blot, scan) or _is_on_dark_ground(line, scan) or _touches_edge(blot, scan):
            continue
        is_stray_rule = blot.width < 0.25 * line.size and (
            blot.height > 0.85 * line.size or around(blot, scan.rules, 2).any()
        )
        is_in_row = line.gap_to(blot) < 2 * line.size or _is_in_table(blot, scan)
        if is_in_row and not (is_stray_rule or _is_bullet(blot, line)):
            yield Mark(ILLEGIBLE, blot, line)


def bullets(scan: Scan) -> Iterator[Mark]:
    """Yield a mark for each bullet that OCR passed over, without which its item is a plain line."""
    for blot in scan.blots:
        is_round = abs(blot.width - blot.height) < 0.25 * blot.width
        line = scan.line_beside(blot) if is_round else None
        if line is None or not line.text.lstrip()[:1].isupper() or not _is_bullet(blot, line):
            continue
        # A speck seldom lies just where a bullet does.
        is_level = abs(blot.middle - line.middle) < 0.25 * line.size
        is_before = 0.5 * line.size < line.letters[0][1] - blot.right < 2 * line.size
        is_free = not any(
            other.gap_to(blot) == 0 and abs(other.middle - blot.middle) < other.size / 2
            for other in scan.lines
            if other is not line
        )
        if is_level and is_before and is_free and blot.height < 0.6 * line.size:
            yield Mark("•", blot, line)


def scribbles(scan: Scan) -> Iterator[Mark]:
    """Yield a mark for each long stroke of a pen that OCR took for a few letters.

    Printed letters that run together are narrower, or else so heavy that they fill their box.
    """
    for blot in scan.blots:
        if blot.width < 1.5 * scan.size or blot.ink.mean() > 0.45:
            continue
        line = scan.line_beside(blot)
        if line is None or line.gap_to(blot) or _is_on_dark_ground(line, scan):
            continue
        if blot.width < 2 * line.size or not 0.45 * line.size < blot.height < 2 * line.size:
            continue
        letters = line.read_between(blot.left, blot.right)
        is_loop = not blot.ink[_centre(blot)].any()
        # A few capitals may be wide, but a longer word has narrow letters too.
        widest_letter = (0.6 if blot.width > 3 * line.size else 0.78) * line.size
        count = sum(map(str.isalnum, letters))
        is_too_wide = letters.isascii() and blot.width > widest_letter * count
        if is_too_wide and not is_loop and not _is_in_word(blot, line, scan):
            yield Mark(ILLEGIBLE, replace(blot, ink=np.ones_like(blot.ink)), line)


def circles(scan: Scan) -> Iterator[Mark]:
    """Yield a mark, at its right end, for each loop that was drawn around words."""
    for blot in scan.blots:
        is_large = blot.width > 1.3 * scan.size and scan.size < blot.height < 3 * scan.size
        if not is_large or blot.ink.mean() > 0.25:
            continue
        centre = _centre(blot)
        is_around_ink = scan.ink[blot.area][centre].any() and not blot.ink[centre].any()
        has_corners = blot.ink[:3, :3].any() or blot.ink[-3:, -3:].any()
        line = scan.line_beside(blot)
        if is_around_ink and not has_corners and line and line.read_between(blot.left, blot.right):
            end = Blot(left=blot.right - 1, top=blot.top, ink=blot.ink[:, -1:])
            yield Mark(writer.not_read("pen mark"), end, line)


def pictures(scan: Scan, marks: list[Mark], *, scale: float) -> Iterator[Aside]:
    """Yield a marker for each larger patch of ink outside the lines, such as a signature."""
    rest = scan.ink.copy()
    for line in scan.lines:
        rest[_box(line, height=0.7)] = False
        if _is_on_dark_ground(line, scan):
            rows, _ = _box(line, height=1.2)
            rest[rows] = False
    for mark in marks:
        rest[mark.blot.area] = False
    for mark in marks:
        if mark.text == _BLACKED_OUT:  # the bar may go on over the lines between
            rest[_box(mark.line, height=2)[0]] = False
    for patch in blots(grown(rest, round(0.25 * scan.size)), smallest=1.5 * scan.size):
        is_large = patch.width > 2 * scan.size and rest[patch.area].sum() > 0.6 * scan.size**2
        if is_large and not _touches_edge(patch, scan):
            yield Aside(
                text=writer.not_read("picture"),
                left=patch.left / scale,
                right=patch.right / scale,
                level=patch.middle / scale,
            )


def _is_in_word(blot: Blot, line: Line, scan: Scan) -> bool:
    """Whether a letter stands right before or after it."""
    return any(
        other.top < blot.middle < other.bottom
        and other.height > 0.45 * line.size
        and -2 < max(other.left - blot.right, blot.left - other.right) < 0.2 * line.size
        for other in scan.blots
    )


def _centre(blot: Blot) -> tuple[slice, slice]:
    down, across = blot.height // 4, blot.width // 4
    return slice(down, -down or None), slice(across, -across or None)


def _pieces(bar: Blot, line: Line) -> Iterator[Mark]:
    """Yield the part of a tall bar that goes on where the line starts or ends."""
    top = max(round(line.middle - 0.4 * line.size) - bar.top, 0)
    for part in blots(bar.ink[top : top + round(0.8 * line.size)], smallest=0.5 * line.size):
        piece = Blot(left=bar.left + part.left, top=bar.top + top + part.top, ink=part.ink)
        if line.gap_to(piece) < 0.6 * line.size and piece.ink.mean() > 0.9:
            yield Mark(_BLACKED_OUT, piece, line)


def _is_written_on(bar: Blot, line: Line, scan: Scan) -> bool:
    """Whether the bar is the ground of pale letters, or a part of heavy ones."""
    reach = 0.3 * line.size
    if not bar.top - reach < line.middle < bar.bottom + reach:
        return False
    if not line.read_between(bar.left - reach, bar.right + reach):
        return False
    is_heavy_type = line.size > 1.8 * scan.size and bar.width < line.size
    return is_heavy_type or _is_on_dark_ground(line, scan)


def _is_on_dark_ground(line: Line, scan: Scan) -> bool:
    """Whether the letters are paler than what lies behind the whole line."""
    grey = scan.grey[_box(line, height=0.5)]
    if not grey.size:
        return False
    darkest, usual, palest = np.percentile(grey, (3, 50, 97))
    is_all_dark = (grey.min(axis=0) < (usual + palest) / 2).mean() > 0.9
    return bool(palest - usual > usual - darkest and is_all_dark)


def _is_bullet(blot: Blot, line: Line) -> bool:
    """Whether it starts a list's item. A large ring may be a button that nobody chose."""
    is_solid = blot.ink.mean() > 0.7 and abs(blot.width - blot.height) < 0.2 * blot.width
    largest = line.size if is_solid else 0.6 * line.size
    return blot.right <= line.letters[0][1] and max(blot.width, blot.height) < largest


def _whole(bar: Blot, scan: Scan) -> Blot:
    """Return the bar with its rounded or ragged ends."""
    for blot in scan.blots:
        if bar.overlaps(blot) and blot.width + blot.height < bar.width + bar.height + scan.size:
            return blot
    return bar


def _is_read(blot: Blot, scan: Scan) -> bool:
    for line in scan.lines:
        if line.gap_to(blot) or abs(line.middle - blot.middle) > 0.7 * line.size:
            continue
        # OCR places a letter only roughly, so it may miss a narrow one.
        reach = max(0.45 * line.size - 0.3 * blot.width, 0.15 * line.size)
        if not line.is_legible or line.read_between(blot.left - reach, blot.right + reach):
            return True
    return False


def _is_in_table(blot: Blot, scan: Scan) -> bool:
    """Whether the blot stands alone between two rules, or level with the cells of a row."""
    if around(blot, scan.ink, round(0.4 * scan.size)).sum() > 6 * blot.ink.sum():
        return False
    rules = scan.upright_rules[int(blot.middle)]
    cells = sum(abs(line.middle - blot.middle) < line.size / 2 for line in scan.lines)
    is_ruled = rules[: blot.left].any() and rules[blot.right :].any()
    return bool(is_ruled or cells > 1 or scan.stands_alone(blot))


def _box(line: Line, *, height: float) -> tuple[slice, slice]:
    """Return the line's pixels, up to `height` font sizes above and below its middle."""
    top, bottom = line.middle - height * line.size, line.middle + height * line.size
    return slice(max(int(top), 0), int(bottom) + 1), slice(max(int(line.left), 0), int(line.right))


def _touches_edge(blot: Blot, scan: Scan) -> bool:
    """Whether it may be the scanner's lid, or the table on which the page lay."""
    height, width = scan.ink.shape
    return bool(min(blot.left, blot.top, width - blot.right, height - blot.bottom) < 2)

"""Group the lines of a page into paragraphs."""

import re
from itertools import pairwise
from statistics import median

from citevault.sources.formats.layout import footnotes
from citevault.sources.formats.layout.runs import (
    BULLET,
    NUMBER,
    NUMBERING,
    TICKS,
    Run,
    mirrored,
    starts_at_right,
)
from citevault.sources.formats.layout.wrapping import is_full
from citevault.sources.formats.rich_text import STRUCK_OUT

_NEIGHBOURS = 6
_SHORTEST_WRAPPED = 25
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*(?:\[\^\w+\])*$")
_LEADER = re.compile(r"(?:\. ?){5}\s*\S+$")
"""The dots that lead to a price or a page number."""


def paragraphs(lines: list[Run]) -> list[list[Run]]:
    found: list[list[Run]] = []
    for at, line in enumerate(lines):
        near = lines[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]
        if found and _continues(found[-1], line, near):
            found[-1].append(line)
        else:
            found.append([line])
    return found


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-20:]))


def same_size(one: Run, other: Run) -> bool:
    tolerance = 0.3 if one.estimated or other.estimated else 0.07
    return abs(one.size - other.size) <= tolerance * max(one.size, other.size)


def _continues(paragraph: list[Run], line: Run, near: list[Run]) -> bool:
    """Whether `line` belongs to the paragraph, judging by it and by the lines `near` it."""
    last = paragraph[-1]
    drop = line.baseline - last.baseline
    beneath = drop > 0 and line.left < last.right and last.left < line.right
    if not beneath or drop > 1.25 * _line_spacing(last, near) or BULLET.match(line.text):
        return False
    if _LEADER.search(last.text[-30:]):
        return False
    if line.text == STRUCK_OUT:
        return same_size(last, line)
    if last.text == STRUCK_OUT:
        return line.text[0].islower()
    if line.text.startswith((*TICKS, footnotes.LABEL)) or _is_figures(last) or _is_figures(line):
        return False
    # A few words may be the tick's label, but a new sentence must not be taken for that.
    if last.text.endswith(TICKS) and line.text[0].isupper() and line.text.count(" ") > 2:
        return False
    if line.text[0].isupper() and _has_choices(line) and _has_choices(last):  # a next question
        return False
    full = _is_full(last, line, near)
    finished = ends_sentence(last.text)
    if NUMBERING.match(line.text) and (finished or not full or NUMBERING.match(paragraph[0].text)):
        return False
    is_outdented = line.left < paragraph[0].left - line.size / 2
    if is_outdented and NUMBERING.match(line.text) and BULLET.match(paragraph[0].text):
        return False
    if not finished and line.text[0].islower() and (full or len(last.text) >= _SHORTEST_WRAPPED):
        return True
    if not same_size(last, line) or (last.bold != line.bold and (finished or not full)):
        return False
    if last.text.endswith("-") and full:
        return True
    if not full or (len(last.text) < _SHORTEST_WRAPPED and last.text.isascii()):
        return False
    indent = (line.left - last.left) / line.size
    if len(paragraph) > 1:  # both a first-line indent and the end of a hanging one start anew
        return abs(indent) < 0.7 or not finished
    item = BULLET.match(last.text) or NUMBERING.match(last.text)
    return indent < 0.7 or not finished or bool(item)


def _has_choices(line: Run) -> bool:
    return sum(map(line.text.count, TICKS)) > 1


def _line_spacing(line: Run, near: list[Run]) -> float:
    """Return the distance between the lines of a paragraph here, which may be double-spaced."""
    drops = []
    for above, below in pairwise(near):
        drop = below.baseline - above.baseline
        is_alike = same_size(above, line) and same_size(below, line)
        if is_alike and 0.8 * line.size < drop < 2.5 * line.size:
            drops.append(drop)
    if not drops:
        return 1.3 * line.size
    # The larger half may be the gaps between paragraphs.
    return median(sorted(drops)[: len(drops) // 2 + 1])


def _is_full(line: Run, following: Run, near: list[Run]) -> bool:
    """Whether the next word did not fit, judging by where the lines near it end."""
    if starts_at_right(line.text):
        line, near = mirrored(line), list(map(mirrored, near))
    right_edges = [
        other.right
        for other in near
        if abs(other.left - line.left) < 3 * line.size and same_size(other, line)
    ]
    return is_full(line, following, right=max(right_edges, default=line.right))


def _is_figures(line: Run) -> bool:
    """Whether the line is a table row that is set too tightly for its gaps to show."""
    words = line.text.split()
    figures = sum(word[-1] != "," for word in filter(NUMBER.fullmatch, words))
    return figures > 2 and figures > 0.6 * len(words)

"""Text with its position on a page. The y axis points down; the unit does not matter."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

BULLET = re.compile(r"[•●○◦▪■‣∙·➢►❍❖◆⬥⬧⧫\ue000-\uf8ff]\s*|[-–*] |(?=[□✓✗])")
"""A tick or a cross starts an item too, but it means something, so it is no part of the match."""
FOOT = 0.8
"""The share of a page's height that lies above its foot."""
TICKS = ("☐", "☒")
NUMBERING = re.compile(
    r"\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)] |\[\d{1,3}\] |\d{1,2}(?:\.\d{1,2})+\.? (?=[A-Z])"
)
NUMBER = re.compile(r"[-−+(]?(?:[$€£¥]\(?)?\d[\d.,]*[%)]?(?:\^\d+|\[\^\d+\])?")
UNIT = re.compile(r"[$€£¥%)]+")
"""A sign that is set apart from its amount."""


@dataclass(frozen=True, slots=True)
class Run:
    """Words on one line with no wide gap between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    estimated: bool = False
    """The size was measured from a picture, so small differences in it mean nothing."""
    order: int = 0
    """Its place in the order of drawing, where that is known."""
    cell: tuple[float, float] | None = None
    """The ruled lines to its left and right."""
    starts_cell: bool = False
    """It is the first line in a ruled cell."""
    starts_box: bool = False
    """It is the first line in a box of its own, such as a form's text area."""
    starts_raised: bool = False
    """As a footnote does."""
    margin: str = ""
    """Either "Header" or "Footer", if the file says that it is one."""
    depth: float = 0
    """If it is a whole cell, how far the last line of its row is beneath the baseline."""


@dataclass(frozen=True)
class Aside:
    """A paragraph that is no part of the running text, such as a comment or a marker."""

    text: str
    left: float
    right: float
    level: float
    """It follows the last block that starts above this."""
    may_be_logo: bool = False
    """It marks a picture that is small enough to be one."""
    bottom: float | None = None
    """Where the picture that it marks ends."""


@dataclass(frozen=True)
class Page:
    runs: list[Run] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    watermark: str = ""
    is_slide: bool = False
    is_sheet: bool = False
    """It was printed from a spreadsheet."""
    foot: float = -math.inf
    """Where the foot of the paper begins, if that is known."""


Line = list[Run]
"""Runs side by side, from left to right."""


def into_lines(runs: Iterable[Run]) -> list[Line]:
    """Group runs that share a baseline into lines, from top to bottom."""
    lines: list[Line] = []
    for run in sorted(runs, key=lambda run: run.baseline):
        first = lines[-1][0] if lines else None
        if first and run.baseline - first.baseline < 0.45 * max(run.size, first.size):
            lines[-1].append(run)
        else:
            lines.append([run])
    return [sorted(line, key=lambda run: run.left) for line in lines]


def joined(line: Line, separator: str = " ") -> Run:
    """Join the runs into one, in the style of most of their text."""
    main = max(line, key=lambda run: len(run.text))
    return Run(
        text=separator.join(run.text for run in line),
        left=min(run.left for run in line),
        right=max(run.right for run in line),
        baseline=main.baseline,
        size=main.size,
        bold=main.bold and all(run.bold for run in line if len(run.text) > 3),
        estimated=main.estimated,
        order=main.order,
        depth=main.depth,
    )


def starts_at_right(text: str) -> bool:
    """Whether its first letter is of a script that is written from the right, such as Arabic."""
    letter = next(filter(str.isalpha, text), " ")
    return unicodedata.bidirectional(letter) in ("R", "AL")


def mirrored(run: Run) -> Run:
    """Return the run with its start at the left, so that right-to-left text is measured alike."""
    return replace(run, left=-run.right, right=-run.left)


def usual_size(runs: Iterable[Run]) -> float:
    """Return the median font size of all the characters."""
    counts: Counter[float] = Counter()
    for run in runs:
        counts[round(run.size, 1)] += len(run.text)
    remaining = counts.total() / 2
    for size in sorted(counts):
        remaining -= counts[size]
        if remaining <= 0:
            return size
    return 0

"""Page numbers and running heads, which would otherwise interrupt the text on every page."""

import re
from collections import Counter
from collections.abc import Iterator

from citevault.sources.formats.layout.runs import Line, Run, into_lines, joined

_FEWEST_REPEATS = 3
_MOST_FRONT_PAGES = 50
_PAGE_NUMBER = re.compile(r"(?:page |[-–] ?)?\d+(?: ?(?:of|/) ?\d+| ?[-–])?", re.IGNORECASE)


def without_margins(pages: list[list[Run]], body_size: float) -> list[list[Run]]:
    """A running head is kept where it first appears, as it may be the only name of the text."""
    edges = [
        [(line, _patterns(joined(line).text, number)) for line in _edges(runs, body_size)]
        for number, runs in enumerate(pages, 1)
    ]
    counts = Counter(key for page in edges for key in {key for _, keys in page for key in keys})
    seen: set[str] = set()
    kept = []
    for runs, page in zip(pages, edges, strict=True):
        dropped: set[Run] = set()
        for line, keys in page:
            numbering = _PAGE_NUMBER.fullmatch(joined(line).text)
            repeated = {key for key in keys if counts[key] >= (2 if numbering else _FEWEST_REPEATS)}
            if repeated and (numbering or repeated & seen):
                dropped.update(line)
            seen |= repeated
        kept.append([run for run in runs if run not in dropped])
    return kept


def _edges(runs: list[Run], body_size: float) -> Iterator[Line]:
    """The top and bottom lines, if they stand apart and are neither headings nor table rows."""
    lines = into_lines(runs)
    for outer, inner in ((lines[0], lines[1]), (lines[-1], lines[-2])) if len(lines) > 1 else ():
        apart = abs(outer[0].baseline - inner[0].baseline) > 1.8 * body_size
        if apart and len(outer) <= 3 and joined(outer).size < 1.1 * body_size:
            yield outer


def _patterns(text: str, page: int) -> set[str]:
    """The text, and the text with each number that may count pages made the same on all pages."""
    patterns = {text}
    for number in list(re.finditer(r"\b\d{1,5}\b", text))[:8]:
        offset = int(number[0]) - page
        if abs(offset) <= _MOST_FRONT_PAGES or number[0] == text:
            patterns.add(f"{text[: number.start()]}\0{offset}\0{text[number.end() :]}")
    return patterns

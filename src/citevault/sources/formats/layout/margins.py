"""Remove page numbers and running heads, which would interrupt the text on every page."""

import re
from collections import Counter
from collections.abc import Iterator

from citevault.sources.formats.layout.runs import Line, Run, into_lines, joined

_FEWEST_REPEATS = 3
_MOST_FRONT_PAGES = 50
_PAGE_NUMBER = re.compile(r"(?:page |[-–] ?)?\d+(?: ?(?:of|/) ?\d+| ?[-–])?", re.IGNORECASE)


def without_margins(pages: list[list[Run]], body_size: float) -> list[list[Run]]:
    """Drop repeated top and bottom lines. A running head stays once, as it may be the title."""
    edges = [
        [(line, _patterns(joined(line).text, number)) for line in _edges(runs, body_size)]
        for number, runs in enumerate(pages, 1)
    ]
    pages_with: Counter[str] = Counter()
    for page in edges:
        pages_with.update({pattern for _, patterns in page for pattern in patterns})
    seen: set[str] = set()
    kept = []
    for runs, page in zip(pages, edges, strict=True):
        dropped: set[Run] = set()
        for line, patterns in page:
            is_page_number = _PAGE_NUMBER.fullmatch(joined(line).text)
            fewest = 2 if is_page_number else _FEWEST_REPEATS
            repeated = {pattern for pattern in patterns if pages_with[pattern] >= fewest}
            if repeated and (is_page_number or repeated & seen):
                dropped.update(line)
            seen |= repeated
        kept.append([run for run in runs if run not in dropped])
    return kept


def _edges(runs: list[Run], body_size: float) -> Iterator[Line]:
    """Yield the top and bottom lines, if they stand apart and are not headings or table rows."""
    lines = into_lines(runs)
    if len(lines) < 2:
        return
    for outer, inner in ((lines[0], lines[1]), (lines[-1], lines[-2])):
        apart = abs(outer[0].baseline - inner[0].baseline) > 1.8 * body_size
        if apart and len(outer) <= 3 and joined(outer).size < 1.1 * body_size:
            yield outer


def _patterns(text: str, page: int) -> set[str]:
    """Return the forms in which this line could recur on other pages.

    One is the text itself. In the others, a number is replaced by its distance from the page's
    number, so that "Report 12" on page 2 matches "Report 13" on page 3.
    """
    patterns = {text}
    for number in list(re.finditer(r"\b\d{1,5}\b", text))[:8]:
        offset = int(number[0]) - page
        if abs(offset) <= _MOST_FRONT_PAGES or number[0] == text:
            patterns.add(f"{text[: number.start()]}\0{offset}\0{text[number.end() :]}")
    return patterns

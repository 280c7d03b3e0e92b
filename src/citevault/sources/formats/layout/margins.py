"""Set apart page numbers and running heads, which would interrupt the text on every page."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from citevault.sources.formats.layout.runs import Aside, Line, Page, Run, into_lines, joined

_FEWEST_REPEATS = 3
_MOST_LINES = 3
_MOST_FRONT_PAGES = 50
_PAGE_NUMBER = re.compile(r"(?:page |[-–] ?)?\d+(?: ?(?:of|/) ?\d+| ?[-–])?", re.IGNORECASE)


def set_apart(pages: list[Page], body_size: float) -> list[Page]:
    """Take out repeated top and bottom lines. Each stays once, with a label."""
    edges = [list(_edges(page.runs, body_size)) for page in pages]
    pages_with: Counter[str] = Counter()
    for number, found in enumerate(edges, 1):
        pages_with.update(
            {each for _, lines in found for line in lines for each in _patterns(line, number)}
        )
    fewest = max(2, min(_FEWEST_REPEATS, len(pages)))
    content = _repeated_content(pages, edges)
    seen: set[str] = set()
    kept = []
    for number, (page, found) in enumerate(zip(pages, edges, strict=True), 1):
        taken: list[Run] = []
        asides = list(page.asides)
        for label, lines in found:
            # Several lines that recur on a few pages are a signature block or a table's title.
            needed = fewest if len(lines) == 1 else max(fewest, len(pages) // 2)
            repeats = [_repeats(line, number, pages_with, needed) for line in lines]
            if not all(repeats) or (label, _text(lines)) in content:
                continue
            for line, patterns in zip(lines, repeats, strict=True):
                taken += line
                if not _is_number(line) and not patterns & seen:
                    level = -math.inf if label == "Header" else math.inf
                    asides.append(Aside(f"{label}: {joined(line).text}", 0, 0, level))
                seen |= patterns
        dropped = set(map(id, taken))
        runs = [run for run in page.runs if id(run) not in dropped]
        kept.append(replace(page, runs=runs, asides=asides))
    return kept


def footer(runs: list[Run], body_size: float) -> list[Run]:
    """Return what stands apart at the bottom of the page, whether or not it recurs."""
    lines = dict(_edges(runs, body_size)).get("Footer", [])
    return [run for line in lines for run in line]


def _repeated_content(
    pages: list[Page], edges: list[list[tuple[str, list[Line]]]]
) -> set[tuple[str, str]]:
    """Return the top and bottom lines that recur only because their pages are alike.

    Such are the title of a form that several people signed, and the date beneath each signature.
    """
    places: dict[tuple[str, str], list[tuple[Page, Run]]] = {}
    for page, found in zip(pages, edges, strict=True):
        for label, lines in found:
            if not any(line[0].margin or _is_number(line) for line in lines):
                places.setdefault((label, _text(lines)), []).append((page, joined(lines[-1])))
    bottoms = [max(run.baseline for run in page.runs) for page in pages if page.runs]
    bottom = median(bottoms or [0])
    content = set()
    for (label, text), copies in places.items():
        if len(copies) < 2:
            continue
        is_rare = 2 * len(copies) < len(pages)
        if label == "Header":
            is_content = _is_title(copies, is_rare=is_rare)
        else:
            is_content = is_rare and all(run.baseline < bottom - 5 * run.size for _, run in copies)
        if is_content:
            content.add((label, text))
    return content


def _is_title(copies: list[tuple[Page, Run]], *, is_rare: bool) -> bool:
    """Whether the line is set as a title, and the text beneath it starts anew on each page."""
    if not all(run.bold or run.text.isupper() for _, run in copies):
        return False
    openings = [
        into_lines(run for run in page.runs if run.baseline > top.baseline + top.size / 2)[:2]
        for page, top in copies
    ]
    if not all(openings) or any(lines[0][0].text[0].islower() for lines in openings):
        return False
    # The header of a table that goes on is repeated too, but it has several cells.
    is_prose = all(len(line) == 1 for line in openings[0])
    return is_rare or (is_prose and len(set(map(_text, openings))) == 1)


def _text(lines: list[Line]) -> str:
    return " ".join(run.text for line in lines for run in line)


def _repeats(line: Line, page: int, pages_with: Counter[str], fewest: int) -> set[str]:
    """Return the patterns that make this line a running one."""
    patterns = _patterns(line, page)
    if line[0].margin:
        return patterns
    needed = 2 if _is_number(line) else fewest
    return {pattern for pattern in patterns if pages_with[pattern] >= needed}


def _is_number(line: Line) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(joined(line).text))


def _edges(runs: list[Run], body_size: float) -> Iterator[tuple[str, list[Line]]]:
    """Yield the top and bottom lines, if they stand apart and are not headings or table rows."""
    lines = into_lines(runs)
    for label, inwards in (("Header", lines), ("Footer", lines[::-1])):
        if stated := into_lines(run for run in runs if run.margin == label):
            yield label, stated
            continue
        for count, (outer, inner) in enumerate(pairwise(inwards[: _MOST_LINES + 1]), 1):
            style = joined(outer)
            # Several bold lines are the title of a table that goes on, with its units.
            if len(outer) > 3 or style.size >= 1.1 * body_size or (count > 1 and style.bold):
                break
            if sum(len(line) > 1 for line in inwards[:count]) > 1:  # the rows of a table
                break
            if abs(outer[0].baseline - inner[0].baseline) > 1.8 * body_size:
                yield label, sorted(inwards[:count], key=lambda line: line[0].baseline)
                break


def _patterns(line: Line, page: int) -> set[str]:
    """Return the forms in which this line could recur on other pages.

    One is the text itself. In the others, a number is replaced by its distance from the page's
    number, so that "Report 12" on page 2 matches "Report 13" on page 3.
    """
    text = joined(line).text
    patterns = {text}
    for number in list(re.finditer(r"\b\d{1,5}\b", text))[:8]:
        offset = int(number[0]) - page
        if abs(offset) <= _MOST_FRONT_PAGES or number[0] == text:
            patterns.add(f"{text[: number.start()]}\0{offset}\0{text[number.end() :]}")
    return patterns

"""Put the text of a page in reading order: down each column, then across."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from citevault.sources.formats.layout.runs import Line, Run, into_lines, usual_size

_TALLEST_CELL_LINES = 8
_SHORTEST_PROSE = 20
_GUTTERS_TRIED = 4
_DEEPEST_SPLIT = 4


def reading_order(runs: list[Run]) -> list[Line]:
    stretches: list[list[Run]] = []
    for stretch in _stretches(runs):
        floats = stretches.pop() if stretches and _float_in(stretches[-1], stretch) else []
        stretches.append(floats + stretch)
    return [line for stretch in stretches for line in _columns(stretch, _DEEPEST_SPLIT)]


def _float_in(floats: list[Run], text: list[Run]) -> bool:
    """Whether the runs belong in the lines of the text. A browser draws floating labels first."""
    if len(floats) > len(text) or len(into_lines(floats)) < len(floats) or _is_prose(floats):
        return False
    first = floats[0]
    if len(floats) == 1 and first.left > min(run.left for run in text) + first.size:
        return False  # a box at the side may be level with a line by chance
    is_beneath_text = any(
        run.baseline < first.baseline - first.size and run.left < first.right for run in text
    )
    is_in_column = any(run.left < first.right and first.left < run.right for run in text)
    baselines = {round(run.baseline) + step for run in text for step in (-1, 0, 1)}
    return (
        is_beneath_text and is_in_column and all(round(run.baseline) in baselines for run in floats)
    )


def _stretches(runs: list[Run]) -> Iterator[list[Run]]:
    """Split the runs wherever they jump up the page, as most programs draw column by column."""
    stretch: list[Run] = []
    for run in runs:
        if stretch and stretch[-1].baseline - run.baseline > _TALLEST_CELL_LINES * 1.2 * run.size:
            yield stretch
            stretch = []
        stretch.append(run)
    yield stretch


def _columns(runs: list[Run], depth: int) -> list[Line]:
    """Separate columns whose lines come interleaved, as from scans and some programs."""
    lines = into_lines(runs)
    if not depth:
        return lines
    for gutter in _gutters(runs):
        parts: list[list[Run]] = [[]]
        for crossed, band in groupby(lines, key=lambda line: _crosses(line, gutter)):
            inside = [run for line in band for run in line]
            left = [run for run in inside if run.left < gutter]
            right = [run for run in inside if run.left >= gutter]
            if not crossed and _is_prose(left) and _is_prose(right):
                parts += _split_columns(left, right)
            else:
                parts[-1] += inside
        if len(parts) > 1:
            return [line for part in parts for line in _columns(part, depth - 1)]
    return lines


def _gutters(runs: list[Run]) -> list[float]:
    """Return likely gaps between columns: just left of where many lines of prose start."""
    step = usual_size(runs) or 1
    prose = [run for run in runs if len(run.text) >= _SHORTEST_PROSE]
    edge = min((run.left for run in prose), default=0) + 5 * step
    starts = Counter(run.left // step for run in prose if run.left > edge)
    return [
        min(run.left for run in prose if run.left // step in (place - 1, place)) - step / 10
        for place, count in starts.most_common(_GUTTERS_TRIED)
        if count > 1
    ]


def _crosses(line: Line, gutter: float) -> bool:
    return any(run.left < gutter < run.right - run.size / 2 for run in line)


def _is_prose(runs: list[Run]) -> bool:
    """Whether this is wrapped prose. Table cells are short, or each starts with a capital."""
    prose = [run for run in runs if len(run.text) >= _SHORTEST_PROSE and not run.depth]
    continuing = sum(run.text[0].isalpha() and not run.text[0].isupper() for run in runs)
    return len(prose) > 1 and 2 * len(prose) > len(runs) and 4 * continuing >= len(runs)


def _split_columns(left: list[Run], right: list[Run]) -> list[list[Run]]:
    """Return four parts: above both columns, the left one, the right one, and below both."""
    top = right[0].baseline - right[0].size / 2
    above = [run for run in left if run.baseline < top]
    last, before = left[-1], left[-2]
    # A lone line beneath both columns is the heading of what follows them.
    apart = last.baseline - max(before.baseline, right[-1].baseline) > 1.5 * last.size
    end = len(left) - 1 if apart else len(left)
    return [above, left[len(above) : end], right, left[end:]]

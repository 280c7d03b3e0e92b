"""Put the text of a page in reading order: down each column, then across."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from citevault.sources.formats.layout.runs import (
    BULLET,
    NUMBERING,
    Line,
    Run,
    into_lines,
    usual_size,
)

_TALLEST_CELL_LINES = 8
_SHORTEST_PROSE = 20
_LONGEST_FLOAT = 40
_GUTTERS_TRIED = 4
_DEEPEST_SPLIT = 4


def reading_order(runs: list[Run]) -> list[Line]:
    stretches = _with_floats(list(_stretches(runs)))
    return [line for stretch in stretches for line in _columns(stretch, _DEEPEST_SPLIT)]


def _with_floats(stretches: list[list[Run]]) -> list[list[Run]]:
    """Move floating labels and figures to their lines. A browser draws them before all else."""
    if len(stretches) < 2:
        return stretches
    first, *rest = stretches
    kept = []
    for group in _groups(first):
        top = group[0]
        # With no text above it, the group is in the first of the page's columns.
        is_in_text = any(
            run.baseline < top.baseline - top.size and run.left < top.right for run in rest[0]
        )
        host = next((text for text in rest if is_in_text and _float_in(group, text)), None)
        if host is None:
            kept += group
        else:
            host += group
    return [kept, *rest]


def _groups(runs: list[Run]) -> list[list[Run]]:
    """Split the runs where they skip much of the page."""
    groups: list[list[Run]] = []
    for run in runs:
        if not groups or run.baseline - groups[-1][-1].baseline > _TALLEST_CELL_LINES * run.size:
            groups.append([])
        groups[-1].append(run)
    return groups


def _float_in(floats: list[Run], text: list[Run]) -> bool:
    """Whether the runs belong in the lines of the text."""
    first = floats[0]
    if len(floats) > len(text) or any(len(run.text) > _LONGEST_FLOAT for run in floats):
        return False
    for each in floats:
        level = [run for run in text if abs(run.baseline - each.baseline) < 1]
        # A box at the side may be level with the lines of a paragraph by chance.
        if not level or any(
            run.left < each.left and len(run.text) > _LONGEST_FLOAT for run in level
        ):
            return False
        if any(run.left < each.right and each.left < run.right for run in level):
            return False
    is_at_left = first.left < min(run.left for run in text) + first.size
    return len(floats) > 1 or is_at_left or any(map(str.isdigit, first.text))


def _stretches(runs: list[Run]) -> Iterator[list[Run]]:
    """Split the runs wherever they jump up the page, as most programs draw column by column."""
    stretch: list[Run] = []
    for run in runs:
        rise = (stretch[-1].baseline - run.baseline) / run.size if stretch else 0
        if rise > _TALLEST_CELL_LINES * 1.2 or (rise > 0.5 and _goes_on_list(run, stretch)):
            yield stretch
            stretch = []
        stretch.append(run)
    yield stretch


def _goes_on_list(run: Run, before: list[Run]) -> bool:
    """Whether the run starts the next column of a list, which has no caption of its own."""
    if not _is_item(run):
        return False
    near = [each for each in before if each.baseline > run.baseline - 4 * run.size]
    beside = [each for each in near if each.baseline > run.baseline - run.size / 2]
    has_caption = any(each.left > run.left - 3 * run.size for each in near)
    return not has_caption and _is_item(beside[0]) and all(each.right < run.left for each in beside)


def _is_item(run: Run) -> bool:
    return bool(BULLET.match(run.text) or NUMBERING.match(run.text))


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

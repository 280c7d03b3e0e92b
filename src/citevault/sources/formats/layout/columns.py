"""Find the columns of a table, and those that a cell spans."""

from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property
from itertools import pairwise

from citevault.sources.formats.layout.runs import UNIT, Line, Run


class Columns:
    def __init__(self, lines: list[Line]) -> None:
        counts = Counter(len(line) for line in lines if len(line) > 1)
        typical = max(counts, key=lambda count: (counts[count], count), default=0)
        # Lines with few cells are ignored, as those may span columns.
        self._runs = [run for line in lines if len(line) >= typical for run in line]
        self._header = lines[0] if lines else []
        self.edges = _edges(self._runs)
        """The left and the right edge of each column's text."""
        # If most lines span columns, the fullest ones still tell them apart.
        most = max(counts, default=0)
        fullest = [line for line in lines if len(line) == most]
        if len(fullest) > 1 and most > len(self.edges) and not _has_loose_signs(fullest):
            self._runs = [run for line in fullest for run in line]
            self.edges = _edges(self._runs)
        if len(self._header) == most < len(self.edges):
            self.edges = _with_names(self.edges, self._header, self._runs[most:])
        self._lefts = [left for left, _ in self.edges]
        self._rights = [right for _, right in self.edges]

    def first(self, run: Run) -> int:
        """Return the first column that the run reaches into, or else the next."""
        return min(bisect_right(self._rights, run.left), len(self.edges) - 1)

    def is_in_one(self, run: Run) -> bool:
        return bisect_right(self._rights, run.left) == bisect_left(self._lefts, run.right) - 1

    def spanned(self, run: Run, line: Line) -> range:
        """Return the columns of a cell beneath the header. Rules show them, or its place does."""
        own = range(self.first(run), self.first(run) + 1)
        if len(line) < 2:
            return own
        if run.cell:
            return self._between_rules(run, run.cell, line) or own
        if len(line) >= len(self.edges) or not _is_words(run) or run is line[0]:
            return own
        last = bisect_left(self._lefts, run.right) - 1
        at = line.index(run)
        start = self.first(line[at - 1]) + 1
        end = self.first(line[at + 1]) if at + 1 < len(line) else len(self.edges)
        left, right = self.edges[own.start]
        if abs(run.left - left) < run.size / 3:
            return range(own.start, min(last + 1, end)) or own
        if abs(run.right - self.edges[last][1]) < run.size / 3:
            return range(max(own.start, start), last + 1) or own
        if abs(run.left + run.right - left - right) < run.size and self.is_in_one(run):
            return own
        borders = self._borders
        # What is centred over all the free columns is centred over the middle ones too.
        if end - start > 2 and any(
            abs(left + right - run.left - run.right) < 2 * run.size
            for left, right in (
                (borders[start], borders[end]),
                (self._lefts[start], self._rights[end - 1]),
            )
        ):
            return range(start, end)
        return min(
            (
                range(first, stop)
                for first in range(start, own.start + 1)
                for stop in range(max(last, first) + 1, end + 1)
            ),
            key=lambda span: abs(borders[span.start] + borders[span.stop] - run.left - run.right),
            default=own,
        )

    def _between_rules(self, run: Run, cell: tuple[float, float], line: Line) -> range:
        """Return the columns of a ruled cell that the run has to itself, beneath several names."""
        left, right = cell
        names = {name.cell for name in self._header if left <= name.left and name.right <= right}
        if len(names) < 2 or sum(other.cell == cell for other in line) > 1:
            return range(0)
        return range(bisect_left(self._lefts, left), bisect_right(self._rights, right))

    @cached_property
    def _borders(self) -> list[float]:
        """Where each column's cells begin, and where the last ones end."""
        ragged = {self.first(run) for run in self._runs if not self._is_at_left(run)}
        borders = [self._lefts[0]]
        for at, ((_, end), (start, _)) in enumerate(pairwise(self.edges), 1):
            borders.append((end + start) / 2 if at in ragged else start)
        as_wide_as_last = 2 * borders[-1] - borders[-2]
        is_ragged = len(self.edges) - 1 in ragged
        return [*borders, self._rights[-1] if is_ragged else max(self._rights[-1], as_wide_as_last)]

    def _is_at_left(self, run: Run) -> bool:
        return run.left - self._lefts[self.first(run)] < run.size / 3


def subheading(run: Run, edges: list[tuple[float, float]]) -> range:
    """Return the columns that a lone run is centred over: all, or all but the first, or none."""
    if len(edges) < 3 or not _is_words(run):
        return range(0)
    is_flush = any(
        min(abs(run.left - left), abs(run.right - right)) < run.size / 3
        and abs(run.left + run.right - left - right) > 1
        for left, right in edges
    )
    if is_flush or run.right < edges[1][0]:
        return range(0)
    # Without rules, a cell's edge may be anywhere in the space beside its text.
    last_left, last_right = edges[-1]
    furthest = max(last_right, 2 * last_left - edges[-2][0])
    middle = (run.left + run.right) / 2
    for first, earliest in ((1, edges[0][1]), (0, edges[0][0])):
        least, most = (earliest + last_right) / 2, (edges[first][0] + furthest) / 2
        if least - run.size < middle < most + run.size:
            return range(first, len(edges))
    return range(0)


def _is_words(run: Run) -> bool:
    return sum(map(str.isalpha, run.text)) > max(sum(map(str.isdigit, run.text)), 2)


def _with_names(
    edges: list[tuple[float, float]], header: Line, body: list[Run]
) -> list[tuple[float, float]]:
    """Join each column to its name, where one is at the left of its cells and one at the right."""
    filled = _edges(body)
    if len(filled) != len(header):
        return edges
    named = [
        (min(left, name.left), max(right, name.right))
        for (left, right), name in zip(filled, header, strict=True)
    ]
    is_clear = all(one[1] <= other[0] for one, other in pairwise(named))
    is_near = all(
        max(left - name.right, name.left - right) < 6 * name.size
        for (left, right), name in zip(filled, header, strict=True)
    )
    return named if is_clear and is_near else edges


def _has_loose_signs(lines: list[Line]) -> bool:
    return any(UNIT.fullmatch(run.text) for line in lines for run in line)


def _edges(runs: list[Run]) -> list[tuple[float, float]]:
    edges: list[tuple[float, float]] = []
    for left, right in sorted((run.left, run.right) for run in runs):
        if edges and left < edges[-1][1]:
            edges[-1] = (edges[-1][0], max(right, edges[-1][1]))
        else:
            edges.append((left, right))
    return edges

"""Stretches of a project's lines, and how they are cut to fit a screen."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from citevault.evidence.code.structure import read_code
from citevault.evidence.terms import term_set

# The most lines of one definition, of a shorter quote such as an assignment, and of a whole answer.
DEFINITION_LINES = 40
SHORT_LINES = 18
SCREEN_LINES = 57
# A line in a long function is shown with at most this many of those that lead up to it.
LEADING_LINES = 4

_DOCSTRING = re.compile(r':\n\s*r?""".*?"""\n', re.DOTALL)


class Stretch(NamedTuple):
    file: str
    first: int
    last: int


class Texts:
    """LF texts by file name. `prepare` is applied to one before it is parsed, as most never are."""

    def __init__(
        self, files: Mapping[str, str], prepare: Callable[[str], str], *, keeps_signatures: bool
    ) -> None:
        self.files = files
        self._prepare = prepare
        self._keeps_signatures = keeps_signatures
        self._prepared: dict[str, str] = {}

    def text(self, file: str) -> str:
        if file not in self._prepared:
            self._prepared[file] = self._prepare(self.files[file])
        return self._prepared[file]

    def line(self, stretch: Stretch) -> str:
        """Give a stretch's first line."""
        return self.text(stretch.file).split("\n")[stretch.first - 1]

    def terms_of(self, stretches: list[Stretch]) -> set[str]:
        """Give the terms of these lines, of what encloses them and of their files' names."""
        present = set()
        for file, first, last in stretches:
            code = read_code(file, self.text(file))
            around = [scope.label for scope in code.scopes(first, first)] if code else []
            lines = self.text(file).split("\n")[first - 1 : last]
            present |= term_set(" ".join([file, *around, *lines]))
        return present

    def with_block(self, line: Stretch) -> Stretch:
        """Add the block that a line opens, since that is what its condition decides."""
        code = read_code(line.file, self.text(line.file))
        scopes = code.scopes(line.first + 1, line.first + 1) if code else ()
        ends = [scope.last_line for scope in scopes if scope.line == line.first]
        return line._replace(last=min(max([line.last, *ends]), line.first + SHORT_LINES - 1))

    def in_function(self, line: Stretch) -> Stretch:
        """Widen a line to its function, or in a long one to the statements around it."""
        code = read_code(line.file, self.text(line.file))
        around = [
            each
            for each in (code.definitions if code else ())
            if each.start_line <= line.first <= each.end_line and each.kind != "type"
        ]
        if not code or not around:
            return self.with_block(line)
        first, last = around[-1].start_line, around[-1].end_line
        if last - first >= SHORT_LINES:
            leading = range(max(first, line.first - LEADING_LINES), line.first)
            first = min((n for n in leading if n in code.depths), default=line.first)
            following = range(line.last + 1, first + SHORT_LINES + 1)
            ends = [n - 1 for n in following if n in code.depths or n == last + 1]
            last = min(last, max(ends, default=line.last))
        return Stretch(line.file, first, last)

    def part_of(self, whole: Stretch, most: int, weights: Mapping[str, float]) -> Stretch:
        """Shorten a long definition to the lines of its body that have most of the terms."""
        file, first, last = whole
        if last - first < most:
            return whole
        lines = self.text(file).split("\n")
        text = "\n".join(lines[first - 1 : last])
        # A default is often in the signature or a decorator, so those stay if one is asked for.
        if not self._keeps_signatures and (docstring := _DOCSTRING.search(text)):
            first += text.count("\n", 0, docstring.end())
        code = read_code(file, self.text(file))
        terms = {n: term_set(lines[n - 1]) & weights.keys() for n in range(first, last + 1)}
        latest = max(first, last - most + 1)
        starts = [n for n in range(first + 1, latest) if not code or n in code.depths]

        def weight(start: int) -> float:
            found = [term for n in range(start, start + most) for term in terms.get(n, ())]
            # A term that comes again counts a little, so that the lines are centred on it.
            return sum(weights[term] * (1 + found.count(term) / 10) for term in sorted(set(found)))

        start = max([first, *starts, latest], key=weight)
        return Stretch(file, start, min(last, start + most - 1))


def distinct(stretches: list[Stretch]) -> list[Stretch]:
    """Drop each stretch that overlaps an earlier one."""
    kept: list[Stretch] = []
    covered: set[tuple[str, int]] = set()
    for each in stretches:
        lines = {(each.file, line) for line in range(each.first, each.last + 1)}
        if lines.isdisjoint(covered):
            kept.append(each)
            covered |= lines
    return kept


def share_of_screen(stretches: list[Stretch]) -> int:
    """Find how many lines each may have, so that together they fit the screen."""
    most = DEFINITION_LINES
    while sum(min(most, size([each])) for each in stretches) > SCREEN_LINES:
        most -= 1
    return most


def size(stretches: list[Stretch]) -> int:
    return sum(each.last - each.first + 1 for each in stretches)

"""Hold a changed file whole, as a patch, and write a shorter patch from some of its lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from citevault.cases import places, related_code
from citevault.cases.diffs import CONTEXT_LINES, FilePatch
from citevault.cases.related_code import Need
from citevault.evidence import patches
from citevault.evidence.code.structure import Code, read_code
from citevault.evidence.context import as_line
from citevault.evidence.lines import split_lines
from citevault.evidence.patches import PatchLine, Side
from citevault.evidence.secrets import REMOVED, without_credentials
from citevault.sources.formats.decoding import literal

LEAST_CONTEXT_LINES = 3
HEADING_CHARS = 120
SIDES: tuple[Side, Side] = ("new", "old")


@dataclass(frozen=True)
class Part:
    """Lines that help to understand a change, and are shown together or not at all."""

    label: str
    need: Need
    positions: frozenset[int]
    """In the whole patch."""


class WholePatch:
    """A patch with all of its file as context, and with credentials masked."""

    def __init__(self, file: FilePatch) -> None:
        self.name = file.name
        self.lines = _masked(_lines_of(file.patch))
        self._position_of = {
            (line.mark, line.old, line.new): position for position, line in enumerate(self.lines)
        }
        self.essential = self._around_changes(LEAST_CONTEXT_LINES) | {
            position for position, line in enumerate(self.lines) if _is_file_header(line)
        }
        """The positions of the lines that are always shown."""
        self._code = {side: self._parse(side) for side in SIDES if file.is_whole}
        self.parts = [*self._related_code(), *self._functions_by_git(file.functions)]
        nearby = self._around_changes(CONTEXT_LINES)
        self.parts.append(Part(f"lines near the changes in {self.name}", Need.NEARBY, nearby))

    def size_of(self, positions: Iterable[int]) -> int:
        """Count the bytes of these lines."""
        return sum(len(self.lines[at].text.encode(errors="surrogateescape")) for at in positions)

    def can_show(self, part: Part) -> bool:
        """Whether a part is UTF-8 text, as the file need not be all through."""
        return not any(re.search("[\0\ud800-\udfff]", self.lines[at].text) for at in part.positions)

    def positions_in(self, patch: str) -> frozenset[int]:
        """Find the lines that a shorter patch of this file shows."""
        return self.essential | self._find(patches.parse(patch))

    def write(self, positions: frozenset[int]) -> str:
        """Write a patch of these lines. Each run of them is a hunk."""
        shown = set(positions)
        # Blank lines cost less than the header of another hunk.
        for above, below in pairwise(sorted(positions)):
            if all(self.lines[at].text.isspace() for at in range(above + 1, below)):
                shown.update(range(above + 1, below))
        for position, line in enumerate(self.lines):
            if _is_newline_note(line) and position - 1 in shown:
                shown.add(position)
        written = []
        runs = groupby(
            enumerate(self.lines), key=lambda each: (each[0] in shown, _is_file_header(each[1]))
        )
        for (is_shown, is_header), run in runs:
            if is_shown:
                lines = [line for _, line in run]
                if not is_header:
                    written.append(_hunk_header(lines, self._heading(lines)))
                written += [line.text for line in lines]
        data = "".join(written).encode(errors="surrogateescape")
        return literal(f"The patch of {self.name}", data)

    def scopes_in(self, patch: str) -> list[list[str]]:
        """Name what encloses each line of a patch that `write` gave."""
        scopes = []
        for line in patches.parse(patch):
            code, number = self._code_at(line)
            scopes.append(places.enclosing(code, number, number) if line.mark else [])
        return scopes

    def _find(self, lines: Iterable[PatchLine]) -> frozenset[int]:
        """Find the positions of lines that come from another patch of the same change."""
        keys = ((line.mark, line.old, line.new) for line in lines if line.mark)
        return frozenset(self._position_of[key] for key in keys if key in self._position_of)

    def _around_changes(self, distance: int) -> frozenset[int]:
        near: set[int] = set()
        for position, line in enumerate(self.lines):
            if line.is_changed:
                near.update(range(position - distance, position + distance + 1))
        return frozenset(at for at in near if 0 <= at < len(self.lines) and self.lines[at].mark)

    def _parse(self, side: Side) -> Code | None:
        text = "".join(self.lines[at].content for at in _positions_of(self.lines, side))
        return read_code(self.name, text)

    def _code_at(self, line: PatchLine) -> tuple[Code | None, int]:
        """Return the version of the file that has a line, and its number there."""
        if line.mark == "-":
            return self._code.get("old"), line.old
        return self._code.get("new"), line.new

    def _heading(self, hunk: Sequence[PatchLine]) -> str:
        """Name the definitions that a hunk's change is in, and that begin above the hunk."""
        line = next((line for line in hunk if line.is_changed), hunk[0])
        code, number = self._code_at(line)
        top = hunk[0].old if line.mark == "-" else hunk[0].new
        scopes = code.scopes(number, number) if code else ()
        labels = [scope.label for scope in scopes if scope.line < top and not scope.is_condition]
        return as_line(labels)[:HEADING_CHARS]

    def _related_code(self) -> Iterator[Part]:
        """Find what the changed lines belong to and use, both after the change and before it."""
        for side, code in self._code.items():
            positions = _positions_of(self.lines, side)
            changed = [n for n, at in enumerate(positions, 1) if self.lines[at].is_changed]
            if not (code and changed):
                continue
            for found in related_code.find(self.name, code, changed):
                wanted = positions[found.lines.start - 1 : found.lines.stop - 1]
                yield Part(f"{found.name} in {self.name}", found.need, frozenset(wanted))

    def _functions_by_git(self, patch: bytes) -> Iterator[Part]:
        """Take each hunk of a patch that git made with whole functions."""
        lines = [line for line in _lines_of(patch) if line.mark or line.starts_hunk]
        for is_header, run in groupby(lines, key=lambda line: line.starts_hunk):
            if not is_header:
                hunk = list(run)
                yield Part(patches.place_of(hunk) or self.name, Need.CHANGED, self._find(hunk))


def _positions_of(lines: Sequence[PatchLine], side: Side) -> list[int]:
    return [position for position, line in enumerate(lines) if line.number_in(side) is not None]


def _is_newline_note(line: PatchLine) -> bool:
    return line.text.startswith("\\")


def _is_file_header(line: PatchLine) -> bool:
    return not (line.mark or line.starts_hunk or _is_newline_note(line))


def _hunk_header(lines: Sequence[PatchLine], heading: str) -> str:
    old = _range(lines[0].old, len(_positions_of(lines, "old")))
    new = _range(lines[0].new, len(_positions_of(lines, "new")))
    return f"@@ -{old} +{new} @@ {heading}".rstrip() + "\n"


def _range(start: int, length: int) -> str:
    return f"{start},{length}" if length else f"{start - 1},0"


def _lines_of(patch: bytes) -> list[PatchLine]:
    # A lone CR ends a line for us but not for git, so the line's mark is repeated after it.
    text = patch.decode(errors="surrogateescape")
    marked = [line[:1].join(split_lines(line)) for line in text.split("\n")]
    return patches.parse("\n".join(marked))


def _masked(lines: Sequence[PatchLine]) -> list[PatchLine]:
    """Mask the credentials in each side's text, where no marks break up a key of many lines."""
    masked = [
        line if line.mark else replace(line, text=without_credentials(line.text)) for line in lines
    ]
    for side in SIDES:
        positions = _positions_of(lines, side)
        text = without_credentials("".join(lines[position].content for position in positions))
        for position, content in zip(positions, split_lines(text), strict=True):
            # An unchanged line is on both sides, and may be part of a credential on only one.
            was_masked = masked[position] != lines[position]
            masks_more = content.count(REMOVED) > masked[position].text.count(REMOVED)
            if content != lines[position].content and (masks_more or not was_masked):
                masked[position] = replace(lines[position], text=lines[position].mark + content)
    return masked

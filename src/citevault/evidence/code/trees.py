"""Parse a source file, and keep a syntax error from spoiling the definitions around it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from pathlib import PurePosixPath
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_GRAMMARS = {
    f".{suffix}": grammar
    for grammar, suffixes in [
        ("tree_sitter_python:language", "py pyi"),
        ("tree_sitter_javascript:language", "js mjs cjs jsx"),
        ("tree_sitter_typescript:language_typescript", "ts mts cts"),
        ("tree_sitter_typescript:language_tsx", "tsx"),
        ("tree_sitter_go:language", "go"),
        ("tree_sitter_rust:language", "rs"),
        ("tree_sitter_java:language", "java"),
        ("tree_sitter_c:language", "c h"),
    ]
    for suffix in suffixes.split()
}
# A damaged file is parsed in pieces down to this depth: a namespace, a class, a method.
DEEPEST_PIECE = 2
# A line that goes on with the statement above it, though it is indented no further.
_GOES_ON = re.compile(rb"\s*(?:[)\]{}#]|(?:else|elif|except|finally|catch|where)\b|\w+:\s*$)")

Lines = tuple[int, int]
"""A first and a last line, counted from 1."""


class Piece(NamedTuple):
    """Some lines and their tree, which also has the lines that open and close what they are in."""

    root: Node
    blocks: list[Lines]
    """The lines of each block that it is in, outermost first, and last its own."""


def grammar_of(name: str) -> str | None:
    """Name the grammar for a file, by its suffix. None if there is no parser for it."""
    return _GRAMMARS.get(PurePosixPath(name).suffix.lower())


@cache
def _language(grammar: str) -> Language:
    from tree_sitter import Language

    return Language(resolve_name(grammar)())


class Trees:
    """The syntax tree of an LF text, or one tree for each piece of it if it is damaged."""

    def __init__(self, grammar: str, text: str) -> None:
        self._language = _language(grammar)
        self._has_macros = grammar == _GRAMMARS[".c"]
        self.data = text.encode(errors="replace")
        self._lines = self.data.split(b"\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self.pieces = list(self._pieces((1, len(self._lines)), outer=[], before=[], after=[]))

    def line_at(self, position: int) -> int:
        return bisect_right(self._starts, position)

    def lines_of(self, node: Node) -> Lines:
        """The lines of a node. Some nodes end with a line break, which does not count."""
        end = node.end_byte - 1
        while end > node.start_byte and self.data[end] in b" \t\n":
            end -= 1
        return self.line_at(node.start_byte), self.line_at(max(end, node.start_byte))

    def start_of(self, line: int) -> int:
        return self._starts[line - 1]

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="ignore")

    def text_of(self, node: Node) -> str:
        return self.text(node.start_byte, node.end_byte)

    def root_at(self, position: int) -> Node:
        """The root of the tree that has this position."""
        at = bisect_left(self.pieces, self.line_at(position), key=lambda piece: piece.blocks[-1][1])
        return self.pieces[min(at, len(self.pieces) - 1)].root

    def _pieces(
        self, lines: Lines, outer: list[Lines], before: list[Lines], after: list[Lines]
    ) -> Iterator[Piece]:
        """Parse some lines, between the lines that open and close what they are in.

        One unclosed bracket can swallow the rest of a file. So if the damage is wide, each block
        that the indentation shows is parsed by itself.
        """
        root = self._parse([*before, lines, *after])
        if not self._is_widely_damaged(root):
            yield Piece(root, [*outer, lines])
            return
        blocks = self._blocks(lines, root)
        if len(blocks) > 1:
            for block in blocks:
                yield from self._pieces(block, outer, before, after)
            return
        first, last = lines
        while last > first and not self._lines[last - 1].strip():
            last -= 1
        ends = (n for n in range(first, last) if self._lines[n - 1].rstrip().endswith((b":", b"{")))
        opening = next(ends, None)
        if self._lines[last - 1].lstrip().startswith(b"}"):
            after = [(last, last), *after]
            last -= 1
        if opening is None or opening >= last or len(before) == DEEPEST_PIECE:
            yield Piece(root, [*outer, lines])
            return
        yield from self._pieces(
            (opening + 1, last), [*outer, lines], [*before, (first, opening)], after
        )

    def _parse(self, stretches: list[Lines]) -> Node:
        from tree_sitter import Parser, Range

        ranges = [
            Range((first - 1, 0), (last, 0), self.start_of(first), self._end_of(last))
            for first, last in stretches
        ]
        return Parser(self._language, included_ranges=ranges).parse(self.data).root_node

    def _end_of(self, line: int) -> int:
        return min(self._starts[line], len(self.data))

    def _is_widely_damaged(self, root: Node) -> bool:
        """Whether an error may reach past its own statement.

        Sound C is full of small errors, since macros are not expanded. There, only one that spans
        lines or leaves a block open counts.
        """
        if not self._has_macros:
            return root.has_error
        waiting = [root] if root.has_error else []
        while waiting:
            node = waiting.pop()
            first, last = self.lines_of(node)
            if (node.is_error and first < last) or (node.is_missing and node.type == "}"):
                return True
            waiting += [child for child in node.children if child.has_error]
        return False

    def _blocks(self, lines: Lines, root: Node) -> list[Lines]:
        """Cut lines where the indentation returns to that of the first, but never in sound code."""
        written = [n for n in range(lines[0], lines[1] + 1) if self._lines[n - 1].strip()]
        starts = [lines[0]]
        for above, number in pairwise(written):
            line = self._lines[number - 1]
            margin = self._indent(written[0])
            if self._indent(number) > margin or _GOES_ON.match(line):
                continue
            is_closed = self._lines[above - 1].lstrip().startswith(b"}")
            if above + 1 == number and self._indent(above) <= margin and not is_closed:
                continue
            start = self.start_of(number) + self._indent(number)
            around = root.descendant_for_byte_range(self._end_of(above) - 2, start + 1)
            if not around or around.has_error:
                starts.append(number)
        return [(first, following - 1) for first, following in pairwise([*starts, lines[1] + 1])]

    def _indent(self, line: int) -> int:
        text = self._lines[line - 1]
        return len(text) - len(text.lstrip())

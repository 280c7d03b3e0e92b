"""Find a source file's definitions, and the classes, functions and conditions around each line."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from citevault.evidence.code import node_types
from citevault.evidence.code.trees import Lines, Trees, grammar_of
from citevault.evidence.lines import with_lf
from citevault.evidence.passage import Scope
from citevault.regexes import lazy_regex

if TYPE_CHECKING:
    from tree_sitter import Node

# A larger file is generated, and its tree would take a hundred times its size in memory.
MOST_CHARS = 2_000_000
# Every passage stores what encloses it, so both the depth and each label are bounded.
DEEPEST = 16
LABEL_CHARS = 240
# A longer signature is shown without its parameters.
SIGNATURE_CHARS = 100
# An `else` names this many of the conditions that failed before it.
MOST_FAILED = 4

_PYTHON_STUB = lazy_regex(r"\s*@(?:\w+\.)?overload\b")
_INCLUDE_GUARD = re.compile(rb"#ifndef +(\w+)\s+#define +\1 *\n")

DefinitionKind = Literal["type", "function", "value"]


class Definition(NamedTuple):
    name: str
    kind: DefinitionKind
    start_line: int
    """With the comments and decorators right above it."""
    end_line: int
    line: int
    """Where its name stands."""
    owners: tuple[str, ...]
    """The names of the types and functions that it is in, outermost first."""
    is_local: bool
    """Whether it is inside a named function."""
    is_stub: bool
    """Whether it is a signature with no body of its own, as an overload is."""


@dataclass(frozen=True)
class Code:
    """A parsed file. Its lines are counted from 1."""

    trees: Trees
    lines: list[str]
    definitions: list[Definition]
    """In the file's order, each before those inside it. A function's variables are not listed."""
    depths: dict[int, int]
    """The lines at which the text may be cut, each with how deep in the tree that is."""
    _scopes: list[Scope]
    _parents: list[int]

    def scopes(self, first: int, last: int) -> tuple[Scope, ...]:
        """List the scopes that any of these lines is in, outermost first."""
        begin = bisect_right(self._scopes, first - 1, key=lambda scope: scope.line)
        end = bisect_right(self._scopes, last - 1, key=lambda scope: scope.line)
        around = []
        at = begin - 1
        while at >= 0:
            if self._scopes[at].last_line >= first:
                around.append(self._scopes[at])
            at = self._parents[at]
        return (*reversed(around), *self._scopes[begin:end])


def definitions(name: str, text: str) -> list[Definition]:
    """List a file's types, functions and constants. It is empty if the language has no parser."""
    code = read_code(name, text)
    return code.definitions if code else []


def read_code(name: str, text: str) -> Code | None:
    """Parse a file in the language that its name shows. None if there is no parser for it."""
    grammar = grammar_of(name)
    return _read(grammar, text) if grammar and len(text) <= MOST_CHARS else None


@lru_cache(4)
def _read(grammar: str, text: str) -> Code:
    text = with_lf(text).removeprefix("\ufeff")
    lines = text.split("\n")
    trees = Trees(grammar, text)
    walk = _Walk(trees, lines)
    scopes, parents = _nested(walk.scopes)
    return Code(
        trees=trees,
        lines=lines,
        definitions=walk.definitions(),
        depths=walk.depths,
        _scopes=scopes,
        _parents=parents,
    )


def _nested(found: list[Scope]) -> tuple[list[Scope], list[int]]:
    """Sort scopes, keep one for each line, and give each the index of the one that it is in."""
    scopes: list[Scope] = []
    parents: list[int] = []
    open_scopes: list[int] = []
    for scope in sorted(found, key=lambda scope: (scope.line, -scope.last_line)):
        if scopes and scopes[-1].line == scope.line:
            continue
        while open_scopes and scopes[open_scopes[-1]].last_line <= scope.line:
            open_scopes.pop()
        # Past the greatest depth, a scope takes the place of the one that it is in.
        parents.append(open_scopes[: DEEPEST - 1][-1] if open_scopes else -1)
        open_scopes.append(len(scopes))
        scopes.append(scope)
    return scopes, parents


class _Place(NamedTuple):
    """What the walk knows of a node from those above it."""

    depth: int = 0
    owners: tuple[str, ...] = ()
    in_function: bool = False
    in_callback: bool = False


class _Walk:
    """Visits a file's nodes once. It keeps a stack of its own, since code may nest very deeply."""

    def __init__(self, trees: Trees, lines: list[str]) -> None:
        self.scopes: list[Scope] = []
        self.depths: dict[int, int] = {}
        self._trees = trees
        self._lines = lines
        self._found: dict[tuple[int, str], Definition] = {}
        self._preambles: dict[int, int] = {}  # the first line of each, by its last
        self._failed: dict[int, tuple[str, ...]] = {}  # conditions, by the id of the later branch
        self._empty_cases: dict[int, str] = {}  # labels, by line
        for piece in trees.pieces:
            self._piece = piece
            waiting = [(piece.root, _Place())]
            while waiting:
                node, place = waiting.pop()
                if inner := self._visit(node, place):
                    waiting += [(child, inner) for child in reversed(node.named_children)]

    def definitions(self) -> list[Definition]:
        found = []
        for each in self._found.values():
            start = each.start_line
            while start - 1 in self._preambles:
                start = self._preambles[start - 1]
            is_overload = any(map(_PYTHON_STUB.match, self._lines[start - 1 : each.line - 1]))
            found.append(each._replace(start_line=start, is_stub=each.is_stub or is_overload))
        return sorted(found, key=lambda each: (each.start_line, -each.end_line))

    def _lines_of(self, node: Node) -> Lines:
        """The lines of a node. One that was left open ends with its block."""
        first, last = self._trees.lines_of(node)
        for start, end in self._piece.blocks:
            if start <= first <= end:
                last = min(last, end)
        return first, last

    def _visit(self, node: Node, place: _Place) -> _Place | None:
        """Record what a node is. Returns the place of its children, or None to skip them."""
        kind = node.type
        first, last = self._lines_of(node)
        margin = self._trees.start_of(first), node.start_byte
        if margin[1] - margin[0] < LABEL_CHARS and not self._trees.text(*margin).strip():
            if first - 1 not in self._preambles:
                self.depths.setdefault(first, place.depth)
            if kind in node_types.PREAMBLES:
                self._preambles[last] = first
        if kind in node_types.STRINGS or kind in node_types.PREAMBLES:
            return None
        if kind in node_types.CASES:
            self._case(first, last)
        is_in_body = place.in_function or place.in_callback
        if first == last and (is_in_body or len(self._lines[first - 1]) > 10 * LABEL_CHARS):
            # Minified code has all its definitions on one line, where none can be cited alone.
            return None
        inner = place._replace(depth=place.depth + 1)
        if kind in node_types.IFS:
            self._branches(node, first, last)
        elif kind in node_types.CONTROLS and node.id not in self._failed:
            body = node.child_by_field_name("body")
            end = self._lines_of(body)[1] if body else last
            self._scope(first, end, self._header(first, node, body), is_condition=True)
        elif kind in node_types.UNNAMED_FUNCTIONS:
            self._scope(first, last, self._header(first, node, node.child_by_field_name("body")))
            return inner._replace(in_callback=True)
        elif defined := self._defined(node, is_in_body=is_in_body):
            return self._define(node, *defined, inner)
        return inner

    def _defined(self, node: Node, *, is_in_body: bool) -> tuple[DefinitionKind, Node] | None:
        """Say what kind of thing a node defines, and give the node that has its body."""
        kind = node.type
        if kind in node_types.FUNCTIONS:
            return "function", node
        if kind in node_types.TYPES:
            return "type", node
        if kind in node_types.SPECIFIERS and node.child_by_field_name("body"):
            return "type", node
        if kind in node_types.VALUES or kind == "pair":
            value = node.child_by_field_name("value") or node.child_by_field_name("right")
            if value and value.type in node_types.UNNAMED_FUNCTIONS:
                return "function", value
            if kind != "pair" and not is_in_body:
                return "value", node
        return None

    def _define(self, node: Node, kind: DefinitionKind, holder: Node, place: _Place) -> _Place:
        named = name_of(node)
        if not named:
            return place
        name = self._trees.text_of(named).strip("\"'")
        first, last = self._lines_of(node)
        line = self._trees.line_at(named.start_byte)
        body = holder.child_by_field_name("body")
        owners = place.owners
        receiver = node.child_by_field_name("receiver")  # as Go has
        if receiver and (words := re.findall(r"\w+", self._trees.text_of(receiver).split("[")[0])):
            owners = (words[-1],)
        # In a damaged file, each piece of a class has the class's first line again.
        self._found[line, name] = Definition(
            name=name,
            kind=kind,
            start_line=first,
            end_line=last,
            line=line,
            owners=owners,
            is_local=place.in_function,
            is_stub=kind == "function" and not body and node.type not in node_types.MACROS,
        )
        # `typedef struct { … } name;` has its name at the end.
        opens = first if node.type == "type_definition" else line
        label = self._header(opens, holder, body)
        if node.type == "type_definition":
            label = f"{label} … {name}"
        elif kind == "function" and len(label) > SIGNATURE_CHARS and "(" in label.split(name)[-1]:
            label = label[: label.index("(", max(label.find(name), 0))] + "(…)"
        self._scope(opens, last, label)
        return place._replace(
            owners=(*owners, name)[-DEEPEST:], in_function=place.in_function or kind == "function"
        )

    def _branches(self, node: Node, first: int, last: int) -> None:
        """Record an `if`, and tell each later branch which conditions have failed before it."""
        failed = self._failed.get(node.id, ())
        alternatives = node.children_by_field_name("alternative")
        # Go and Java have no node for the `else` and its block together.
        keyword = next((child for child in node.children if child.type == "else"), None)
        if alternatives:
            last = self._trees.line_at((keyword or alternatives[0]).start_byte) - 1
        header = self._header(first, node, node.child_by_field_name("consequence"))
        if not self._is_include_guard(first):
            self._scope(first, last, header, is_condition=True, failed=failed)
        failed = (*failed, self._condition(node, header))[-MOST_FAILED:]
        for branch in alternatives:
            self._failed[branch.id] = failed
            statements = [c for c in branch.named_children if c.type not in node_types.COMMENTS]
            if branch.type in node_types.IFS:
                failed = (*failed, self._condition(branch, ""))[-MOST_FAILED:]
            elif branch.type == "else_clause" and statements[:1] and _is_if(statements[0]):
                self._failed[statements[0].id] = failed
            else:
                opens = self._trees.line_at((keyword or branch).start_byte)
                label = "#else" if branch.type == "preproc_else" else "else"
                self._scope(
                    opens, self._lines_of(branch)[1], label, is_condition=True, failed=failed
                )

    def _is_include_guard(self, line: int) -> bool:
        """Whether this `#ifndef` only keeps a header from being read twice."""
        return bool(_INCLUDE_GUARD.match(self._trees.data, self._trees.start_of(line)))

    def _condition(self, node: Node, header: str) -> str:
        condition = node.child_by_field_name("condition")
        if not condition:
            return header
        text = self._words(condition.start_byte, condition.end_byte)
        return text[1:-1].strip() if condition.type == "parenthesized_expression" else text

    def _case(self, first: int, last: int) -> None:
        """Record a `case`, with those right above it that fall through to it."""
        label = self._words(self._trees.start_of(first), self._trees.start_of(first + 1))
        if above := self._empty_cases.get(first - 1):
            label = f"{above[-LABEL_CHARS:]} {label}"
        if first == last and label.endswith(":"):
            self._empty_cases[first] = label
        self._scope(first, last, label.rstrip(" {"), is_condition=True)

    def _header(self, line: int, node: Node, body: Node | None) -> str:
        """Give the text from a line's start up to a node's body, or else that line."""
        end = self._trees.start_of(line + 1)
        if body and not any(child.is_error for child in node.children):
            before = [
                child.end_byte
                for child in node.children
                if child.end_byte <= body.start_byte and child.type not in node_types.COMMENTS
            ]
            end = before[-1] if before else end
        return self._words(self._trees.start_of(line), end).lstrip("} ").rstrip(" {[(\\")

    def _words(self, start: int, end: int) -> str:
        words = " ".join(self._trees.text(start, min(end, start + 8 * LABEL_CHARS)).split())
        return words if len(words) <= LABEL_CHARS else f"{words[:LABEL_CHARS]} …"

    def _scope(
        self,
        line: int,
        last: int,
        label: str,
        *,
        is_condition: bool = False,
        failed: tuple[str, ...] = (),
    ) -> None:
        if last > line and label:
            opening = self._lines[line - 1][:LABEL_CHARS]
            self.scopes.append(
                Scope(
                    line=line,
                    last_line=last,
                    label=_after(label, failed),
                    opening=opening,
                    is_condition=is_condition,
                    is_later_branch=bool(failed),
                )
            )


def _is_if(node: Node) -> bool:
    return node.type in ("if_statement", "if_expression")


def _after(label: str, failed: tuple[str, ...]) -> str:
    """Word a branch, as in `else (not: count > 3)`."""
    return f"{label.rstrip(':')} (not: {'; '.join(failed)})" if failed else label


def name_of(node: Node) -> Node | None:
    """Find the identifier that a definition or an assignment names."""
    fields = ("name", "declarator", "left", "property", "key", "attribute", "field", "type")
    while not node.type.endswith("identifier") or node.type.startswith("scoped"):
        inner = next(filter(None, map(node.child_by_field_name, fields)), None)
        if not inner and node.type == "parenthesized_declarator":
            inner = node.named_children[-1]
        if not inner:
            return node if node.type == "string" else None
        node = inner
    return node

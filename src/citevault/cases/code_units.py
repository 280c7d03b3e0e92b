"""Divide a parsed file into units: its definitions, and the statements that stand beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citevault.evidence.code import node_types
from citevault.evidence.code.structure import Code, Definition

if TYPE_CHECKING:
    from tree_sitter import Node

LABEL_CHARS = 50
# In JavaScript, a test and a group of tests are calls that take a function.
_GROUP = re.compile(r"(?:test\.)?(?:[fx]?describe|suite|context)\b")
_TEST = re.compile(r"(?:[fx]?it|test|specify)\b(?!\.(?:before|after|use))")
_RENAMED_FIXTURE = re.compile(r"""fixture\([^)]*\bname\s*=\s*["'](\w+)""")


@dataclass(eq=False)
class Unit:
    label: str
    lines: range
    heading_lines: range
    heading: str
    """Its text down to its name, with any decorators."""
    names: set[str]
    """The names by which other code uses it."""
    is_function: bool = False
    is_import: bool = False
    is_action: bool = False
    """Whether it is a statement that defines nothing, and is there for what it does."""
    parent: Unit | None = None

    @property
    def ancestors(self) -> list[Unit]:
        """The units that it is in, innermost first."""
        found = []
        outer = self.parent
        while outer:
            found.append(outer)
            outer = outer.parent
        return found


def units_of(code: Code) -> list[Unit]:
    """List a file's units in order, each before those inside it."""
    units = [_of_definition(code, definition) for definition in code.definitions]
    outermost_ending_at = {unit.lines[-1]: unit for unit in reversed(units)}
    seen = set()
    for node in _statements(code):
        first, last = code.trees.lines_of(node)
        definition = outermost_ending_at.get(last)
        is_definition = definition and first in definition.lines
        if not is_definition and (first, last) not in seen:
            seen.add((first, last))
            units.append(_of_statement(code, node))
    units.sort(key=lambda unit: (unit.lines.start, -unit.lines.stop))
    open_units: list[Unit] = []
    for unit in units:
        while open_units and not _is_inside(unit, open_units[-1]):
            open_units.pop()
        unit.parent = open_units[-1] if open_units else None
        open_units.append(unit)
    return units


def _is_inside(unit: Unit, outer: Unit) -> bool:
    return unit.lines != outer.lines and unit.lines.stop <= outer.lines.stop


def _of_definition(code: Code, definition: Definition) -> Unit:
    heading = "\n".join(code.lines[definition.start_line - 1 : definition.line])
    return Unit(
        label=definition.name,
        lines=range(definition.start_line, definition.end_line + 1),
        heading_lines=range(definition.start_line, definition.line + 1),
        heading=heading,
        # A method in Go stands outside its type, and is needed wherever that is.
        names={definition.name, *definition.owners[-1:], *_RENAMED_FIXTURE.findall(heading)},
        is_function=definition.kind == "function",
    )


def _of_statement(code: Code, node: Node) -> Unit:
    first, last = code.trees.lines_of(node)
    heading = code.lines[first - 1].strip()
    is_test = bool(_TEST.match(heading))
    is_import = node.type in node_types.IMPORTS
    names = set(_names_in(code, node) if is_import else _declared_by(code, node))
    return Unit(
        label=heading[:LABEL_CHARS],
        lines=range(first, last + 1),
        heading_lines=range(first, first + 1),
        heading=heading,
        names=names,
        is_function=is_test,
        is_import=is_import,
        is_action=not (names or is_test or _GROUP.match(heading)),
    )


def _statements(code: Code) -> Iterator[Node]:
    """Yield the statements at the top of the file, and in each group of tests."""
    waiting = [node for piece in code.trees.pieces for node in piece.root.named_children]
    while waiting:
        node = waiting.pop()
        is_docstring = [child.type for child in node.named_children] == ["string"]
        if node.type in node_types.PREAMBLES or (is_docstring and "import" not in node.type):
            continue
        yield node
        if node.type == "expression_statement" and _GROUP.match(code.trees.text_of(node)):
            arguments = node.named_children[0].child_by_field_name("arguments")
            for argument in arguments.named_children if arguments else []:
                if body := argument.child_by_field_name("body"):
                    waiting += body.named_children


def _declared_by(code: Code, node: Node) -> Iterator[str]:
    """Yield the names of a declaration, such as `let a, b` or `const {a, b} = c`."""
    for child in node.named_children:
        if child.type == "variable_declarator" and (name := child.child_by_field_name("name")):
            yield from _names_in(code, name)


def _names_in(code: Code, node: Node) -> Iterator[str]:
    """Yield the words of an import or a pattern, without keywords or where it imports from."""
    origin = node.child_by_field_name("module_name") or node.child_by_field_name("source")
    waiting = [node]
    while waiting:
        part = waiting.pop()
        waiting += [child for child in part.named_children if child != origin]
        if not part.named_children:
            yield from re.findall(r"[\w$]+", code.trees.text_of(part))

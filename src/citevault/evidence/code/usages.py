"""Find each place where a name stands in a file, and tell what happens to it there."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from citevault.evidence.code import node_types
from citevault.evidence.code.structure import Code, name_of, read_code

if TYPE_CHECKING:
    from tree_sitter import Node

Role = Literal["defines", "sets", "passes", "declares", "uses", "imports", "quotes", "mentions"]
"""`passes` gives it a value as an argument or a key. `quotes` is a string of only the name, as an
environment variable's is. `mentions` is in a longer string or a comment."""

# A longer line is generated or minified.
LINE_CHARS = 2000
# An import is recognised from this many levels below it.
IMPORT_DEPTH = 5


class Usage(NamedTuple):
    line: int
    role: Role
    last_line: int
    """Where the assignment ends, if it is one."""


def usages(file: str, text: str, name: str) -> list[Usage]:
    """List the lines of an LF text that have this name as a whole word."""
    if name not in text:
        return []
    word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    code = read_code(file, text)
    found = []
    for number, line in enumerate(code.lines if code else text.split("\n"), 1):
        if name not in line or len(line) > LINE_CHARS:
            continue
        for match in word.finditer(line):
            if code:
                start = code.trees.start_of(number) + len(line[: match.start()].encode())
                found.append(_usage(code, number, start, start + len(name.encode())))
            elif re.match(r"[\"']?\s*(?::\s|:?=[^=])", line[match.end() :]):
                found.append(Usage(number, "passes", number))
            else:
                found.append(Usage(number, "mentions", number))
    return list(dict.fromkeys(found))


def _usage(code: Code, line: int, start: int, end: int) -> Usage:
    node = code.trees.root_at(start).descendant_for_byte_range(start, end)
    if not node or node.type in node_types.COMMENTS:
        return Usage(line, "mentions", line)
    if any(above.type in node_types.IMPORTS for above in _ancestors(node)):
        return Usage(line, "imports", line)
    # The body of a C macro is not parsed, but it is code.
    is_code = "identifier" in node.type or node.type == "preproc_arg"
    target = _whole_target(node)
    if parent := target.parent:
        is_definition = parent.type in node_types.FUNCTIONS | node_types.TYPES
        if is_definition and name_of(parent) == node:
            return Usage(line, "defines", line)
        if role := _role_in_assignment(target, parent):
            return Usage(line, role, max(line, code.trees.lines_of(parent)[1]))
    if is_code:
        return Usage(line, "uses", line)
    before, after = code.trees.text(start - 1, start), code.trees.text(end, end + 1)
    return Usage(line, "quotes" if before == after and before in ("'", '"') else "mentions", line)


def _ancestors(node: Node) -> Iterator[Node]:
    above: Node | None = node
    for _ in range(IMPORT_DEPTH):
        if above := above.parent if above else None:
            yield above


def _whole_target(node: Node) -> Node:
    """Widen a name to all that could be assigned to: `self.name`, `*name[3]` or `row["name"]`."""
    while parent := node.parent:
        is_member = parent.type in node_types.MEMBERS and parent.named_children[-1] == node
        is_index = parent.type in node_types.SUBSCRIPTS and node.type in node_types.STRINGS
        is_declared = parent.type in node_types.DECLARATORS and (
            parent.child_by_field_name("declarator") == node
        )
        is_wrapped = parent.type in node_types.TARGET_LISTS or (
            parent.type in node_types.STRINGS and "identifier" not in node.type
        )
        if not (is_member or is_index or is_declared or is_wrapped):
            break
        node = parent
    return node


def _role_in_assignment(target: Node, parent: Node) -> Role | None:
    """Say what a statement does to its target. None if that is on the side of the value."""
    if parent.type in node_types.DECLARATIONS:
        is_named = target in map(parent.child_by_field_name, ("declarator", "name"))
        return "declares" if is_named else None
    if parent.type not in node_types.ASSIGNMENTS and parent.type not in node_types.ARGUMENTS:
        return None
    value = parent.child_by_field_name("value") or parent.child_by_field_name("right")
    if target == parent.child_by_field_name("type"):
        return None
    if parent.type in node_types.ARGUMENTS:
        is_key = target == parent.named_children[0] and parent.named_child_count > 1
        return "passes" if is_key else None
    if not value:
        return "declares"
    return "sets" if target.end_byte <= value.start_byte else None

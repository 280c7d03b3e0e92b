"""Say what a line of code or data stands in: its definitions, conditions, section and keys."""

import re

from citevault.evidence.code import node_types
from citevault.evidence.code.structure import Code

_SECTION = re.compile(r"\[\[?[\w. \"-]+\]\]?")
_TRAILING_COMMENT = re.compile(r"(?<=\S)\s+(?:#|//) [^\"']*$")
_BLOCK_COMMENTS = {"/*": "*/", "<!--": "-->"}
IN_COMMENT, IN_STRING = "a comment", "a string"


def by_parser(code: Code, line: int) -> tuple[str, ...]:
    """A definition is given by its name alone, since a new parameter changes no line inside it."""
    around = [each for each in code.definitions if each.start_line <= line <= each.end_line]
    found = [(definition.line, definition.name) for definition in around]
    # A value that is set again further down no longer decides.
    found += [
        (later.line, without_comment(code.lines[later.line - 1].strip()))
        for own in around
        if own.kind == "value"
        for later in code.definitions
        if later.name == own.name and later.owners == own.owners and later.line > own.end_line
    ]
    found += [(scope.line, scope.label) for scope in code.scopes(line, line) if scope.is_condition]
    labels = [label for _, label in sorted(found)]
    return tuple(labels + _text_around(code, line))


def _text_around(code: Code, line: int) -> list[str]:
    """Code that is put inside a comment or a string keeps its words, but does nothing."""
    start = code.trees.start_of(line)
    node = code.trees.root_at(start).descendant_for_byte_range(start, start + 1)
    for each in (node, node.parent) if node else ():
        if each and each.start_byte < start:
            if each.type in node_types.COMMENTS:
                return [IN_COMMENT]
            if each.type in node_types.STRINGS:
                return [IN_STRING]
    return []


def without_comment(label: str) -> str:
    return _TRAILING_COMMENT.sub("", label)


def by_indentation(text: str) -> list[tuple[str, ...]]:
    """For each line: its section, and the lines that it is indented under."""
    found = []
    section: tuple[str, ...] = ()
    outer: list[tuple[int, str]] = []
    comment_end = None
    for line in text.split("\n"):
        words = without_comment(line.strip())
        depth = len(line) - len(line.lstrip())
        is_in_comment = comment_end is not None
        for begin, end in _BLOCK_COMMENTS.items():
            if not comment_end and words.startswith(begin):
                comment_end = end
        if comment_end:
            found.append((*section, IN_COMMENT) if is_in_comment else section)
            if comment_end in line:
                comment_end = None
        elif words and not words.startswith(("#", "//", "{")):
            outer = [(above, label) for above, label in outer if above < depth]
            if not depth and _SECTION.fullmatch(words):
                section = (words,)
            found.append((*section, *(label for _, label in outer)))
            outer.append((depth, words))
        else:
            found.append((*section, *(label for above, label in outer if above < depth)))
    return found

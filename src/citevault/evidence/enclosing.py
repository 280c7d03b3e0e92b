"""Say what a line of code or data stands in: its definitions, conditions, section and keys."""

import re

from citevault.evidence.code.structure import Code

_SECTION = re.compile(r"\[\[?[\w. \"-]+\]\]?")


def by_parser(code: Code, line: int) -> tuple[str, ...]:
    """A definition is given by its name alone, since a new parameter changes no line inside it."""
    found = [
        (definition.line, definition.name)
        for definition in code.definitions
        if definition.start_line <= line <= definition.end_line
    ]
    found += [(scope.line, scope.label) for scope in code.scopes(line, line) if scope.is_condition]
    return tuple(label for _, label in sorted(found))


def by_indentation(text: str) -> list[tuple[str, ...]]:
    """For each line: its section, and the lines that it is indented under."""
    found = []
    section: tuple[str, ...] = ()
    outer: list[tuple[int, str]] = []
    for line in text.split("\n"):
        words = line.strip()
        depth = len(line) - len(line.lstrip())
        if words and not words.startswith(("#", "//", "{")):
            outer = [(above, label) for above, label in outer if above < depth]
            if not depth and _SECTION.fullmatch(words):
                section = (words,)
            found.append((*section, *(label for _, label in outer)))
            outer.append((depth, words))
        else:
            found.append((*section, *(label for above, label in outer if above < depth)))
    return found

"""Cut a file into the places that a question about it may be answered by."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal

from citevault.evidence.blocks import lines_of
from citevault.evidence.code import pieces
from citevault.evidence.code.structure import Code, Definition, read_code
from citevault.evidence.code.trees import Lines
from citevault.evidence.terms import term_set

# Constants that follow one comment are one place, up to this many lines.
GROUP_LINES = 4
# A place in a file that has no parser is a paragraph, or this many lines of one.
PARAGRAPH_LINES = 12

_REMARK = re.compile(
    r'"""(.*?)(?:"""|\Z)|/\*+(.*?)(?:\*/|\Z)|(?:^|\s)(?:#|//[/!]?) ([^\n]*)', re.DOTALL
)

PlaceKind = Literal["function", "type", "value", "other"]


@dataclass(frozen=True, eq=False)
class Place:
    file: str
    first: int
    last: int
    kind: PlaceKind
    text: str
    names: tuple[str, ...] = ()
    """What it defines."""
    owners: tuple[str, ...] = ()

    @cached_property
    def remarks(self) -> str:
        """Its comments and docstrings, as one line of prose."""
        remarks = " ".join(map("".join, _REMARK.findall(self.text)))
        return " ".join(word for word in remarks.split() if word != "*")

    @cached_property
    def identifiers(self) -> set[str]:
        return set(re.findall(r"\w+", self.text))


def without_remarks(text: str) -> str:
    return _REMARK.sub(" ", text)


def places_in(file: str, text: str) -> list[Place]:
    """List an LF text's functions, types, constants and the rest. Stubs are left out."""
    code = read_code(file, text)
    if not code:
        return list(_paragraphs(file, text))
    by_start = {each.start_line: each for each in reversed(code.definitions)}
    with_body = {each.name for each in code.definitions if not each.is_stub}
    places: list[Place] = []
    for (first, last), _ in pieces.sections(code):
        defined = by_start.get(first)
        if not defined or defined.kind == "value":
            places += _between_definitions(file, code, (first, last), by_start)
        elif not (defined.is_stub and defined.name in with_body):
            places.append(_place(file, code, (first, last), [defined]))
    return places


def module_name(file: str) -> str:
    """Give the name by which a file is imported. A package's opening file has its folder's."""
    path = PurePosixPath(file)
    return path.parent.name if path.stem in ("__init__", "index", "mod") else path.stem


def outline(file: str, text: str) -> list[Place]:
    """Give a file's opening comment and its main definition, if it has them.

    That is a public one: the one that shares most words with the file's name, or else the longest.
    """
    places = places_in(file, text)
    opening = [place for place in places[:1] if place.kind == "other" and place.remarks]
    words = term_set(module_name(file))

    def fit(place: Place) -> tuple[bool, int, int]:
        is_public = not any(name.startswith("_") for name in (*place.owners, *place.names))
        return is_public, len(words & term_set(place.names[0])), place.last - place.first

    defined = [place for place in places if place.names]
    return [*opening, max(defined, key=fit)] if defined else opening


def _between_definitions(
    file: str, code: Code, lines: Lines, by_start: dict[int, Definition]
) -> Iterator[Place]:
    """Yield each constant, with those that share its comment, and the other paragraphs."""
    first, last = lines
    while first <= last:
        end = first
        values: list[Definition] = []
        if value := by_start.get(first):
            values, end = [value], value.end_line
            while value.start_line < value.line and (following := by_start.get(end + 1)):
                has_own_comment = following.start_line < following.line
                if has_own_comment or following.end_line > min(value.line + GROUP_LINES, last):
                    break
                values.append(following)
                end = following.end_line
        else:
            while end < last and end + 1 not in by_start and code.lines[end].strip():
                end += 1
        if code.lines[first - 1].strip():
            yield _place(file, code, (first, end), values)
            first = end
        first += 1


def _place(file: str, code: Code, lines: Lines, defined: list[Definition]) -> Place:
    first, last = lines
    return Place(
        file=file,
        first=first,
        last=last,
        kind=defined[0].kind if defined else "other",
        text="\n".join(code.lines[first - 1 : last]),
        names=tuple(each.name for each in defined),
        owners=defined[0].owners if defined else (),
    )


def _paragraphs(file: str, text: str) -> Iterator[Place]:
    held: list[str] = []
    for number, (_, _, line) in enumerate(lines_of(text + "\n"), 1):
        if held and (not line.strip() or len(held) == PARAGRAPH_LINES):
            yield Place(file, number - len(held), number - 1, "other", "\n".join(held))
            held = []
        if line.strip():
            held.append(line)

"""Say where a case's citation stands: at which lines of its file, and in which definition.

A citation of a patch counts the patch's lines, since that is the text that it must resolve in.
Its `locator` gives the file's own lines, and that is what people are shown.
"""

import json
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from citevault.cases.request import CaseSource
from citevault.errors import InvalidCitation
from citevault.evidence import patches
from citevault.evidence.code.structure import Code
from citevault.evidence.context import as_line
from citevault.evidence.lines import parse_range
from citevault.evidence.source import Citation

Scopes = Mapping[str, Sequence[tuple[int, list[str]]]]
"""For each source, the lines from which other definitions and conditions enclose its text."""


def enclosing(code: Code | None, first: int, last: int) -> list[str]:
    """Name the class, function and conditions that all these lines are in, outermost first."""
    scopes = code.scopes(first, first) if code else ()
    return [scope.label for scope in scopes if scope.last_line >= last]


def scopes_body(by_line: Mapping[str, Sequence[list[str]]]) -> str:
    """Write what encloses each line of each source as JSON, leaving out the repetitions."""
    scopes: dict[str, list[tuple[int, list[str]]]] = {}
    for name, lines in by_line.items():
        runs = scopes[name] = []
        for number, labels in enumerate(lines, 1):
            if not runs or runs[-1][1] != labels:
                runs.append((number, labels))
    return json.dumps(scopes)


def located(citation: Citation, source: CaseSource, scopes: Scopes) -> Citation:
    """Give a citation of a patch its place in the file, and its context."""
    if not source.patch_lines:
        return citation
    cited = range(citation.start_line, citation.end_line + 1)
    numbers = [number for number in cited if source.patch_lines[number].mark]
    runs = scopes.get(source.name, [(1, [])])
    around = [runs[bisect_right(runs, number, key=lambda run: run[0]) - 1][1] for number in numbers]
    shared = takewhile(lambda labels: len(set(labels)) == 1, zip(*around, strict=False))
    return replace(
        citation,
        locator=patches.place_of([source.patch_lines[number] for number in numbers]),
        context=[labels[0] for labels in shared],
    )


def reference(citation: Citation) -> str:
    """As in `app.py:12`. A patch is named too, unless it is called after its file."""
    file = citation.source.removesuffix(".diff")
    if file != citation.source and citation.locator and citation.locator.startswith(f"{file}:"):
        return citation.locator
    return citation.reference


def caption(citation: Citation) -> str:
    """A citation's reference, with its context."""
    context = f", in {as_line(citation.context)}" if citation.context else ""
    return reference(citation) + context


def typed_range(source: CaseSource, typed: str) -> tuple[int, int]:
    """Find the lines that a person means by the numbers that they are shown.

    In a patch, `7-12` are the file's lines and `-7-12` those that were removed from it.
    """
    if not source.patch_lines:
        first, last = parse_range(typed)
        return first, last or max(source.numbered, default=0)
    is_removed = typed.startswith("-")
    first, last = parse_range(typed.removeprefix("-").replace("--", "-"))
    found: dict[int, list[int]] = {}
    for number, line in source.patch_lines.items():
        if in_file := line.number_in("old" if is_removed else "new"):
            found.setdefault(in_file, []).append(number)
    last = last or max(found, default=0)
    if first not in found or last not in found:
        raise InvalidCitation(f"{source.name} does not show lines {typed}.")
    if len(found[first]) > 1 or len(found[last]) > 1:
        hint = "Cite it with `citevault cases assess --annotations`, by the patch's own lines."
        raise InvalidCitation(f"Several files of {source.name} have lines {typed}.", hint)
    return found[first][0], found[last][0]

"""What a person or an agent says that a statement rests on."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from citevault.context import Context
from citevault.errors import InvalidInput, NotFound
from citevault.evidence.lines import parse_range, split_reference
from citevault.evidence.source import Citation
from citevault.evidence.version import Version
from citevault.pins.checkout import Checkout
from citevault.pins.statements import Stated, squeezed
from citevault.pins.vault_sources import VaultSources
from citevault.settings import StrPath, absolute
from citevault.sources import resolve_name

MOST_REFERENCES = 10
# Any change within the lines fails the check, so more would only give false alarms.
MOST_LINES = 200


@dataclass(frozen=True)
class Choice:
    line: int
    evidence: Sequence[str | Citation]
    """References such as `src/limits.py:7-9`, or citations. Empty says that none is needed."""
    words: str = ""
    """Some of the statement's words, if its line has several statements."""


def statement_of(choice: Choice, stated: Sequence[Stated], file: str) -> Stated:
    on_line = [each for each in stated if each.line <= choice.line <= each.last_line]
    found = [each for each in on_line if squeezed(choice.words) in squeezed(each.text)]
    exact = [each for each in found if squeezed(choice.words) == squeezed(each.text)]
    if exact or len(found) == 1:
        return (exact or found)[0]
    if not on_line:
        raise NotFound(f"Line {choice.line} of {file} has no statement.")
    listed = " ".join(f"“{each.text}”" for each in on_line)
    raise InvalidInput(
        f"Line {choice.line} of {file} has: {listed}", "Give words that only one of these has."
    )


def evidence_of(
    context: Context, checkout: Checkout, sources: VaultSources, choice: Choice, file: str
) -> list[Citation]:
    if len(choice.evidence) > MOST_REFERENCES:
        raise InvalidInput(f"A statement may rest on at most {MOST_REFERENCES} references.")
    cited = [
        _cite(context, checkout, sources, each) if isinstance(each, str) else each
        for each in choice.evidence
    ]
    if any(checkout.relative(each.path) == file for each in cited):
        raise InvalidInput(f"{file} is no evidence for itself.", "Name another source.")
    return cited


def source_named(context: Context, checkout: Checkout, typed: str) -> str:
    """The name of a shared source, given that name or its path, perhaps within the folder."""
    in_folder = str(absolute(typed, checkout.folder)) if "\0" not in typed else typed
    try:
        return resolve_name.resolve_afresh(context.db, context.settings, typed, ("shared",))
    except NotFound as error:
        try:
            return resolve_name.resolve_afresh(context.db, context.settings, in_folder, ("shared",))
        except NotFound:
            raise error from None


def path_in_folder(checkout: Checkout, typed: StrPath) -> str | None:
    """The path of an existing file in the folder, typed from here or from the folder."""
    if "\0" in str(typed):
        return None
    base = None if os.path.lexists(typed) else checkout.folder
    path = checkout.relative(absolute(typed, base))
    return path if path and checkout.has(path) else None


def _cite(context: Context, checkout: Checkout, sources: VaultSources, typed: str) -> Citation:
    name, lines = split_reference(typed)
    if not lines:
        raise InvalidInput(f"{typed[:80]!r} names no lines.", "Write it as src/limits.py:7-9.")
    version = _version(context, checkout, sources, name)
    first, last = parse_range(lines)
    last = last or len(version.source.lines)
    version.source.between(first, last)
    if last - first >= MOST_LINES:
        raise InvalidInput(f"{typed} is over {MOST_LINES} lines.", "Name the lines that decide.")
    units = version.layout.units_in(*version.layout.span_of_lines(first, last))
    if not units:
        raise InvalidInput(f"{typed} has no words.", "Name other lines.")
    return version.cite(units)


def _version(context: Context, checkout: Checkout, sources: VaultSources, name: str) -> Version:
    # The owner may name a file that was not added, such as one in a hidden folder.
    path = path_in_folder(checkout, name) if context.principal.owner else None
    if path and not checkout.is_ignored(path) and not sources.is_taken_out(checkout.folder / path):
        return checkout.version(path)
    version = sources.current(source_named(context, checkout, name))
    if not version:
        raise NotFound(f"{name} is no current source.", "Name a file that was added.")
    return version

"""Extract JSON Lines: as a transcript if at least half of the lines are turns, else as data."""

from collections.abc import Sequence
from dataclasses import replace

from citevault.evidence.syntax.turns import turn_in
from citevault.sources.formats import writer
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.types import Document, Extraction


def extract(document: Document) -> Extraction:
    return _read(decode(document))


def of_converted(text: str, warnings: Sequence[str]) -> Extraction:
    """Return the transcript that was written from a chat in another format."""
    holes = writer.warnings_of_holes(text)
    return replace(_read(text, is_chat=True), warnings=(*dict.fromkeys(warnings), *holes))


def _read(text: str, *, is_chat: bool = False) -> Extraction:
    turns = {
        number: turn_in(line) for number, line in enumerate(text.split("\n"), 1) if line.strip()
    }
    others = [number for number, turn in turns.items() if not turn]
    if not is_chat and 2 * len(others) > len(turns):
        return Extraction(text, "data")
    locators = tuple((number, turn.label if turn else "") for number, turn in turns.items())
    warnings = []
    if others:
        warnings.append(
            "Lines with no speaker and text were indexed as data:"
            f" {len(others):,}, from line {others[0]}."
        )
    return Extraction(text, syntax="turns", locators=locators, warnings=tuple(warnings))

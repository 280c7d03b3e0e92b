"""Extract JSON Lines: as a transcript if at least half of the lines are turns, else as data."""

from citevault.evidence.syntax.turns import turn_in
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.types import Document, Extraction


def extract(document: Document) -> Extraction:
    text = decode(document)
    turns = {
        number: turn_in(line) for number, line in enumerate(text.split("\n"), 1) if line.strip()
    }
    others = [number for number, turn in turns.items() if not turn]
    if 2 * len(others) > len(turns):
        return Extraction(text, "data")
    locators = tuple((number, turn.label if turn else "") for number, turn in turns.items())
    warnings = []
    if others:
        warnings.append(
            "Lines with no speaker and text were indexed as data:"
            f" {len(others):,}, from line {others[0]}."
        )
    return Extraction(text, syntax="turns", locators=locators, warnings=tuple(warnings))

"""JSON Lines: a transcript if most of its lines are turns, and otherwise data."""

from citevault.evidence.syntax.turns import turn_in
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.types import Document, Extraction


def extract(document: Document) -> Extraction:
    text = decode(document)
    turns = {at: turn_in(line) for at, line in enumerate(text.split("\n"), 1) if line.strip()}
    others = [at for at, turn in turns.items() if not turn]
    if 2 * len(others) > len(turns):
        return Extraction(text, "data")
    locators = tuple((at, turn.label if turn else "") for at, turn in turns.items())
    warnings = [
        f"Lines with no speaker and text were indexed as data: {len(others):,}, from line {first}."
        for first in others[:1]
    ]
    return Extraction(text, "turns", locators, warnings=tuple(warnings))

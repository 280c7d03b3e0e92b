"""Find the sentence, row or line that took the place of a quote that is gone."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from citevault.evidence.layout import Layout, Unit
from citevault.evidence.quote_checksums import context_checksum
from citevault.evidence.terms import shared, term_set
from citevault.pins.lock import Lines

# The runs with most of the quote's terms are compared with it letter by letter.
SHORTLIST = 8
# Below this likeness, lines are not worth showing beside the quote.
ALIKE = 0.45
# From this likeness on, lines in the quote's own context are its edited form.
EDITED = 0.6
# Only so much of a quote is compared, since the time grows with the square.
COMPARED_CHARS = 1000


class Successor(NamedTuple):
    units: list[Unit]
    likeness: float
    is_edit: bool
    """Whether it is plainly the quote with a change, and not merely its nearest relative."""


def successor_in(layout: Layout, lines: Lines, words: str) -> Successor | None:
    """Find what most likely took the place of these lines.

    `words` are the old quote or, if that is not at hand, the statement that rested on it.
    """
    terms = term_set(words)
    runs = list(_runs(layout, lines, terms))
    runs.sort(key=lambda run: -shared(terms, term_set(_text(layout, run))))
    compared = [_compared(layout, run, lines, words) for run in runs[:SHORTLIST]]
    best = max(compared, key=lambda each: (each.is_edit, each.likeness), default=None)
    return best if best and (best.is_edit or best.likeness >= ALIKE) else None


def _runs(layout: Layout, lines: Lines, terms: set[str]) -> list[list[Unit]]:
    """The runs of about the quote's length that begin with a unit which has one of its terms."""
    runs = []
    units = layout.units
    for first, unit in enumerate(units):
        if terms.isdisjoint(term_set(unit.words)):
            continue
        run = [unit]
        length = len(layout.squeezed(unit))
        for position in range(first + 1, len(units)):
            added = len(layout.squeezed(units[position]))
            if length + added / 2 > lines.checksums.length or _is_one_unit(lines):
                break
            run.append(units[position])
            length += added
        runs.append(run)
    return runs


def _is_one_unit(lines: Lines) -> bool:
    """Whether the quote is one line of code, one row or one sentence.

    A single line of code or a row stays one, however much shorter it gets.
    """
    return lines.first == lines.last and ". " not in lines.quote


def _compared(layout: Layout, run: list[Unit], lines: Lines, words: str) -> Successor:
    old, new = (" ".join(text.split())[:COMPARED_CHARS] for text in (words, _text(layout, run)))
    likeness = SequenceMatcher(a=old, b=new, autojunk=False).ratio()
    is_in_place = context_checksum(layout, run) == lines.checksums.context
    # Rows and settings are much like their neighbours, and are told apart by how they begin.
    begins_alike = _first_word(old) == _first_word(new)
    is_prose = layout.blocks[run[0].block].kind in ("paragraph", "item")
    # However different its new value is, it is the same setting.
    sets_same_name = not is_prose and "=" in old and old.split("=")[0] == new.split("=")[0]
    is_edit = is_in_place and (
        sets_same_name or (likeness >= EDITED and (begins_alike or is_prose))
    )
    return Successor(units=run, likeness=likeness, is_edit=is_edit)


def _first_word(text: str) -> str:
    return re.split(r"[ |,;]", text.strip("| "))[0]


def _text(layout: Layout, run: list[Unit]) -> str:
    return layout.text[run[0].start : run[-1].end]

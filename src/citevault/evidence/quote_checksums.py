"""Know a quote in a later version of its source, without the version that had it.

A clone has no database of versions. So pages and pins keep checksums of what they cite.
"""

import hashlib
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from citevault.evidence.findings import Change
from citevault.evidence.layout import Layout, Unit, longest

DIGITS = 10
_FROM_LEAST: tuple[Change, ...] = ("none", "neighbour", "context", "words")


class QuoteChecksums(NamedTuple):
    length: int
    """Of the words, which says how many units to compare."""
    words: str
    """Of the whole sentences, rows or lines that the quote touches, however they are wrapped."""
    context: str
    neighbours: str
    copies: int
    """How often its longest unit stands in the same context."""


class Found(NamedTuple):
    change: Change
    units: list[Unit]
    """Where the words are now. Empty if they are gone."""


def checksums_of(layout: Layout, units: list[Unit]) -> QuoteChecksums:
    words = _words(layout, units)
    main = longest(units)
    copies = [
        unit
        for unit in layout.units_under(layout.governors[main.block])
        if unit.words == main.words and layout.enclosing(unit) == layout.enclosing(main)
    ]
    return QuoteChecksums(
        length=len(words),
        words=_checksum(words),
        context=context_checksum(layout, units),
        neighbours=_checksum(layout.neighbours_of(units)),
        copies=len(copies),
    )


def context_checksum(layout: Layout, units: list[Unit]) -> str:
    described = list(layout.context_of(units))
    # A line of code that leaves its condition keeps its words, so where the depth changes counts.
    stretches = [list(run) for _, run in groupby(units, key=layout.enclosing)]
    described += [str(len(_words(layout, stretch))) for stretch in stretches[:-1]]
    return _checksum("\0".join(described))


def find(layout: Layout, wanted: QuoteChecksums) -> Found:
    """Find the place where the quote has changed least."""
    best = Found("words", [])
    for units in _runs_with(layout, wanted):
        change = _change(layout, units, wanted)
        if _FROM_LEAST.index(change) < _FROM_LEAST.index(best.change):
            best = Found(change, units)
        if change == "none":
            break
    return best


def _change(layout: Layout, units: list[Unit], wanted: QuoteChecksums) -> Change:
    if context_checksum(layout, units) != wanted.context:
        return "context"
    now = checksums_of(layout, units)
    # With fewer copies than there were, the one that went may be the one that was cited.
    if now.copies < wanted.copies:
        return "words"
    return "none" if now.neighbours == wanted.neighbours else "neighbour"


def _runs_with(layout: Layout, wanted: QuoteChecksums) -> Iterator[list[Unit]]:
    """Yield each run of units that has the wanted words."""
    units = layout.units
    starts = [0, *accumulate(len(layout.squeezed(unit)) for unit in units)]
    position_of = {start: position for position, start in enumerate(starts)}
    for first, start in enumerate(starts):
        if end := position_of.get(start + wanted.length):
            run = units[first:end]
            if run and _checksum(_words(layout, run)) == wanted.words:
                yield run


def _words(layout: Layout, units: list[Unit]) -> str:
    return "".join(map(layout.squeezed, units))


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:DIGITS]

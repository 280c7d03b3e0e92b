"""Follow a quote from one version of a text to another."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from citevault.evidence.alignment import counterparts
from citevault.evidence.blocks import Span
from citevault.evidence.findings import Change
from citevault.evidence.layout import SPACING, Governors, Layout, Unit, longest
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import Citation
from citevault.evidence.terms import shared, term_set

# The share of their words that old and new lines need in common to be shown side by side.
ALIKE = 0.3
# The number of a clause, step or heading, as in `7.2`, `3.` or `(b)`.
_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*[.)]?|\(?(?:[a-zA-Z]|[ivxIVX]{2,4})[.)]|\(\d+\)) ")


class Place(NamedTuple):
    """Where a quote stands, and as what text."""

    start_line: int
    end_line: int
    quote: str


@dataclass(frozen=True)
class Followed:
    change: Change
    place: Place | None = None
    """Where the quote is now. None if it is stale."""
    lost: Governors = ()
    """For a change of context: what no longer governs the quote."""
    gained: Governors = ()

    @classmethod
    def into_context(cls, before: Governors, after: Governors) -> "Followed":
        lost = tuple(each for each in before if each not in after)
        gained = tuple(each for each in after if each not in before)
        return cls("context", lost=lost, gained=gained)


class Edit:
    """The step from one version of a text to another."""

    def __init__(self, old: Layout, new: Layout) -> None:
        self._old = old
        self._new = new
        self._pairs_under = cache(self._pair)
        self._new_by_words = cache(self._index_new)

    def follow(self, cited: Citation) -> Followed:
        """Find a quote in the new version. Moving, rewrapping and renumbering change nothing."""
        units = self._old.units_cited(cited)
        if not units:
            return Followed("words")
        main = longest(units)
        governors = self._old.governors[main.block]
        counterpart = self._pairs_under(governors).get(main) or self._elsewhere(main)
        if not counterpart:
            return Followed("words")
        now = self._run_like(units, counterpart)
        place = _place_of(self._new, now, cited.quote) if _words(now) == _words(units) else None
        if not place:
            return Followed("words")
        before, after = self._old.context_of(units), self._new.context_of(now)
        if before != after:
            return Followed.into_context(before, after)
        is_untouched = self._old.neighbours_of(units) == self._new.neighbours_of(now)
        return Followed("none" if is_untouched else "neighbour", place)

    def follow_into_rereading(self, cited: Citation) -> Place | None:
        """Find a quote in a better reading of the same file, unless it rested on a misreading.

        Such a reading adds numbers, labels and neighbours, none of which the author changed.
        """
        units = self._old.units_cited(cited)
        if not units:
            return None
        context = set(map(_unnumbered, self._old.context_of(units)))
        alike = self._new_by_words().get(_unnumbered(longest(units).words), [])
        for counterpart in sorted(alike, key=lambda unit: abs(unit.start - units[0].start)):
            now = self._run_like(units, counterpart)
            is_same = list(map(_unnumbered, _words(now))) == list(map(_unnumbered, _words(units)))
            if is_same and context <= set(map(_unnumbered, self._new.context_of(now))):
                whole = (now[0].start, now[-1].end)
                return _place_of(self._new, now, cited.quote) or _place(self._new, whole)
        return None

    def successor(self, cited: Citation) -> tuple[int, int] | None:
        """The lines of the block that most likely took the place of the quote's."""
        old, new = self._old, self._new
        blocks = list(dict.fromkeys(unit.block for unit in old.units_cited(cited)))
        if not blocks:
            return None
        terms = term_set(" ".join(map(old.words_of_block, blocks)))
        governors = old.governors[blocks[0]]
        unchanged = set(map(old.words_of_block, old.blocks_under[governors]))

        def similarity(at: int) -> float:
            block = new.blocks[at]
            share = shared(terms, term_set(new.text[block.start : block.end]))
            # A new block in the same place is a likely successor even with few words in common.
            if new.governors[at] == governors and new.words_of_block(at) not in unchanged:
                return share + ALIKE * 0.9
            return share

        best = max(range(len(new.blocks)), key=similarity, default=None)
        if best is None or similarity(best) < ALIKE:
            return None
        return new.lines_of(best, best)

    def _pair(self, governors: Governors) -> dict[Unit, Unit]:
        old, new = self._old.units_under(governors), self._new.units_under(governors)
        pairs = counterparts(_words(old), _words(new))
        return {old[before]: new[after] for before, after in pairs.items()}

    def _elsewhere(self, unit: Unit) -> Unit | None:
        """The same words under something new. A copy that was there all along is no counterpart."""
        for other in self._new_by_words().get(_unnumbered(unit.words), []):
            governors = self._new.governors[other.block]
            if other not in self._pairs_under(governors).values():
                return other
        return None

    def _index_new(self) -> dict[str, list[Unit]]:
        by_words: dict[str, list[Unit]] = {}
        for unit in self._new.units:
            by_words.setdefault(_unnumbered(unit.words), []).append(unit)
        return by_words

    def _run_like(self, units: list[Unit], counterpart: Unit) -> list[Unit]:
        """The new units that lie round the counterpart as the old ones do round their longest."""
        at = units.index(longest(units))
        return self._new.units_around(counterpart, before=at, after=len(units) - at - 1)


def says_the_like(text: str, quotes: Iterable[str]) -> bool:
    """Whether any sentence of the text could be an edited form of one of the quotes."""
    said = [term_set(line[a:b]) for line in text.split("\n") for a, b in sentence_spans(line)]
    return any(shared(quote, each) >= ALIKE for quote in map(term_set, quotes) for each in said)


def _place_of(layout: Layout, units: list[Unit], quote: str) -> Place | None:
    """Find a quote in the lines of these units, however it is spaced now."""
    first, last = units[0].start, units[-1].end
    # A quote of whole lines may begin with a bullet or a fence, which is part of no unit.
    spare = quote.count("\n")
    lines = max(layout.line_at(first) - spare, 1), layout.line_at(last) + spare
    pieces = re.split(SPACING, quote.strip())
    respaced = f"(?:{SPACING})".join(map(re.escape, pieces))
    for pattern in (re.escape(quote.rstrip("\n")), respaced):
        for match in re.compile(pattern).finditer(layout.text, *layout.span_of_lines(*lines)):
            if match.start() < last and first < match.end():
                return _place(layout, match.span())
    return None


def _place(layout: Layout, span: Span) -> Place:
    start, end = span
    return Place(layout.line_at(start), layout.line_at(end - 1), layout.text[start:end])


def _words(units: list[Unit]) -> list[str]:
    return [unit.words for unit in units]


def _unnumbered(words: str) -> str:
    return _NUMBERING.sub("", words)

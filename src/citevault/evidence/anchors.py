"""Follow cited lines from one version of a text to another."""

import re
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from citevault.evidence.blocks import Syntax
from citevault.evidence.syntax import scan
from citevault.evidence.terms import shared, term_set

_STEP_NUMBER = re.compile(r"\d+[.)]")
# The share of their words that old and new lines need in common to be shown side by side.
ALIKE = 0.3


class _Setting(NamedTuple):
    """A block and all that gives it its meaning."""

    headings: tuple[str, ...]
    lead: str
    marker: str
    text: str


class _Place(NamedTuple):
    first: int
    last: int
    setting: _Setting
    is_header: bool


class Layout:
    """Where each block of one version stands."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        breaks = [match.start() for match in re.finditer("\n", text)]
        headings: dict[int, str] = {}
        leads: dict[tuple[int, int] | None, str] = {None: ""}
        self._places: list[_Place] = []
        self._starts: dict[_Setting, list[int]] = defaultdict(list)
        for kind, start, end, lead, level in sorted(scan(text, syntax), key=lambda b: b.start):
            if kind == "heading":
                headings = {rank: name for rank, name in headings.items() if rank < level}
                headings[level] = text[start:end].strip("# ")
            if lead and lead not in leads:
                leads[lead] = text[lead[0] : lead[1]]
            # A ticked box changes what an item says; a new step number does not.
            marker = text[text.rfind("\n", 0, start) + 1 : start] if kind == "item" else ""
            marker = _STEP_NUMBER.sub("", marker).strip(" \t>*+-")
            setting = _Setting(tuple(headings.values()), leads[lead], marker, text[start:end])
            first, last = (bisect_left(breaks, at) + 1 for at in (start, max(start, end - 1)))
            self._places.append(_Place(first, last, setting, kind == "unspoken"))
            self._starts[setting].append(first)

    def shift(self, start_line: int, end_line: int, new: "Layout") -> int | None:
        """How far these lines have moved. None unless each of their blocks is found just once,
        unchanged, under the same headings and the same table header or opening."""
        shifts = set()
        for place in self._within(start_line, end_line):
            before, after = self._starts[place.setting], new._starts.get(place.setting, [])
            # Tables often share a header, and either copy says the same.
            if not after or (len(before + after) > 2 and not place.is_header):
                return None
            shifts.add(after[min(before.index(place.first), len(after) - 1)] - place.first)
        return shifts.pop() if len(shifts) == 1 else None

    def setting(self, start_line: int, end_line: int) -> str:
        """All that `shift` compares of these lines, as text: their blocks and what governs them."""
        settings = [place.setting for place in self._within(start_line, end_line)]
        return "\n".join(part for s in settings for part in (*s.headings, s.lead, s.marker, s.text))

    def successor(self, start_line: int, end_line: int, new: "Layout") -> tuple[int, int] | None:
        """The lines that most likely took the place of these."""
        old = self._within(start_line, end_line)
        terms = term_set(" ".join(place.setting.text for place in old))

        def likeness(place: _Place) -> float:
            share = shared(terms, term_set(place.setting.text))
            if place.setting.headings != old[0].setting.headings:
                return share
            return share + (ALIKE * 0.9 if place.setting not in self._starts else 0)

        best = max(new._places, key=likeness, default=None) if old else None
        return (best.first, best.last) if best and likeness(best) >= ALIKE else None

    def _within(self, start_line: int, end_line: int) -> list[_Place]:
        return [p for p in self._places if p.first <= end_line and start_line <= p.last]

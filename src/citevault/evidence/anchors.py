"""Follow cited lines from one version of a text to another."""

import re
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from citevault.evidence.blocks import Span, Syntax
from citevault.evidence.context_wording import of_lead
from citevault.evidence.governing import govern
from citevault.evidence.syntax.parse import scan
from citevault.evidence.terms import shared, term_set

_STEP_NUMBER = re.compile(r"\d+[.)]")
# The share of their words that old and new lines need in common to be shown side by side.
ALIKE = 0.3


class _BlockInContext(NamedTuple):
    """A block's text with all that gives it its meaning."""

    headings: tuple[str, ...]
    labels: tuple[str, ...]
    lead: str
    marker: str
    text: str


class _PlacedBlock(NamedTuple):
    first: int
    last: int
    setting: _BlockInContext
    is_header: bool


class Layout:
    """The lines on which each block of one version lies."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        breaks = [match.start() for match in re.finditer("\n", text)]
        headings: dict[int, str] = {}
        leads: dict[tuple[int, int] | None, str] = {None: ""}
        self._places: list[_PlacedBlock] = []
        self._starts: dict[_BlockInContext, list[int]] = defaultdict(list)
        labels: dict[Span, str] = {}
        blocks = sorted(govern(scan(text, syntax), text, syntax), key=lambda block: block.start)
        for kind, start, end, lead, level, under in blocks:
            if kind == "heading":
                headings = {rank: name for rank, name in headings.items() if rank < level}
                headings[level] = text[start:end].strip("# ")
            if lead and lead not in leads:
                leads[lead] = text[lead[0] : lead[1]]
            for span in under:
                if span not in labels:
                    labels[span] = " ".join(of_lead(text[span[0] : span[1]], syntax))
            # A ticked box changes what an item says; a new step number does not.
            marker = ""
            if kind == "item":
                line_start = text.rfind("\n", 0, start) + 1
                marker = _STEP_NUMBER.sub("", text[line_start:start]).strip(" \t>*+-")
            setting = _BlockInContext(
                headings=tuple(headings.values()),
                labels=tuple(labels[span] for span in under if span != lead),
                lead=leads[lead],
                marker=marker,
                text=text[start:end],
            )
            first = bisect_left(breaks, start) + 1
            last = bisect_left(breaks, max(start, end - 1)) + 1
            self._places.append(_PlacedBlock(first, last, setting, is_header=kind == "unspoken"))
            self._starts[setting].append(first)

    def shift(self, start_line: int, end_line: int, new: "Layout") -> int | None:
        """By how many lines these lines have moved in the new version.

        None unless each of their blocks is found just once, unchanged, under the same headings,
        labels, table header and list opening.
        """
        shifts = set()
        for place in self._within(start_line, end_line):
            before, after = self._starts[place.setting], new._starts.get(place.setting, [])
            # Tables often share a header, and either copy says the same.
            if not after or (len(before + after) > 2 and not place.is_header):
                return None
            shifts.add(after[min(before.index(place.first), len(after) - 1)] - place.first)
        return shifts.pop() if len(shifts) == 1 else None

    def setting(self, start_line: int, end_line: int) -> str:
        """The blocks on these lines with their headings and leads. Pages store its checksum."""
        settings = [place.setting for place in self._within(start_line, end_line)]
        return "\n".join(part for s in settings for part in (*s.headings, s.lead, s.marker, s.text))

    def labels(self, start_line: int, end_line: int) -> str:
        """What else governs the blocks on these lines. `shift` compares this and `setting`."""
        places = self._within(start_line, end_line)
        return "\n".join(label for place in places for label in place.setting.labels)

    def successor(self, start_line: int, end_line: int, new: "Layout") -> tuple[int, int] | None:
        """The lines that most likely took the place of these."""
        old = self._within(start_line, end_line)
        terms = term_set(" ".join(place.setting.text for place in old))

        def similarity(place: _PlacedBlock) -> float:
            share = shared(terms, term_set(place.setting.text))
            is_same_section = place.setting.headings == old[0].setting.headings
            # A new block in the same section is a likely successor even with few words in common.
            if is_same_section and place.setting not in self._starts:
                return share + ALIKE * 0.9
            return share

        if not old:
            return None
        best = max(new._places, key=similarity, default=None)
        return (best.first, best.last) if best and similarity(best) >= ALIKE else None

    def _within(self, start_line: int, end_line: int) -> list[_PlacedBlock]:
        return [p for p in self._places if p.first <= end_line and start_line <= p.last]

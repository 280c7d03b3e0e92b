"""What a page is written from: each source's part, fitted to the page, and single mentions."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement
from citevault.sources import formats
from citevault.wiki.compile import boilerplate
from citevault.wiki.compile.mentions import DATED
from citevault.wiki.compile.sections import (
    Document,
    Section,
    Unit,
    counts_of,
    size_of,
    with_content,
)
from citevault.wiki.text import remarks

# Longer code is pointed to.
CODE_CHARS = 900
# A list or table up to this size is never taken out of its section to make that fit.
LIST_CHARS = 1500
# To give a section whole, a part may exceed its room by this share, up to so many characters.
STRETCH, MOST_STRETCH = 0.75, 1500
# So much of a document's start says what it is about.
ENOUGH_CHARS = 200
_PERIOD = re.compile(rf"{DATED.pattern}|\bv\d+\.\d")


@dataclass(frozen=True)
class Part:
    """One source's sections on the subject, and which of their units the page has room for."""

    document: Document
    tops: Sequence[Section]
    """Each stands for its subsections too."""
    chosen: frozenset[Unit]
    is_home: bool = False
    """Whether the whole document has the page's subject as its own."""

    @cached_property
    def sections(self) -> list[Section]:
        return [section for top in self.tops for section in with_content(top)]

    @cached_property
    def whole_sections(self) -> list[Section]:
        """Its sections, and the subsections of those that it has only the start of."""
        own = {section.line: section for section in self.sections}
        return [
            own.get(section.line, section)
            for section in self.document.sections
            if any(each.line in own for each in section.ancestry)
        ]

    @cached_property
    def units(self) -> list[Unit]:
        """The chosen units, in the document's order."""
        return [unit for section in self.sections for unit in section.units if unit in self.chosen]

    @property
    def left_out(self) -> list[Unit]:
        every = (unit for section in self.whole_sections for unit in section.units)
        return [unit for unit in every if unit not in self.chosen and not unit.is_idle]

    @property
    def size(self) -> int:
        return size_of(self.units)

    @property
    def is_dated(self) -> bool:
        """Whether it tells of one time: by its document, or much of it under dates or versions."""
        if formats.is_mail(self.document.source):  # a thread is read as a course of events
            return False
        dated = [
            unit
            for section in self.sections
            if any(_PERIOD.search(each.name) for each in section.ancestry)
            for unit in section.units
            if unit in self.chosen
        ]
        return self.document.is_record or 3 * size_of(dated) > self.size

    @property
    def coverage(self) -> float:
        """The share of its sections' text that is quoted."""
        return self.size / max(self.size + size_of(self.left_out), 1)


@dataclass(frozen=True)
class Mention:
    """A sentence, item or row from elsewhere, with the sentences that it needs beside it."""

    statements: Sequence[Statement]
    unit: Unit
    section: Section


@dataclass(frozen=True)
class Material:
    parts: Sequence[Part] = ()
    """The subject's own document or section comes first."""
    mentions: Sequence[Mention] = ()
    unused: Sequence[Document] = ()
    """Further documents on the subject, for which the page has no room."""
    tied: Collection[str] = ()
    """The sources that a link or a folder ties to the first part."""
    names: Sequence[str] = ()
    """The subject's title and aliases."""
    is_anchored: bool = False
    """Whether the first part is a document or section that has just the subject's name."""
    is_named: bool = False
    """Whether any part has the name in its title or heading."""
    doubtful: Sequence[Evidence] = ()
    """Those of its passages that may have the name in another sense."""
    passed_over: int = 0
    """How many more sources have its name."""
    has_namesake: bool = False
    """Whether several documents have its name as their title, so that none speaks for all."""
    is_everywhere: bool = False
    """Whether so many sources have its name that it is the vault's subject, and no page's."""
    is_ambiguous: bool = False
    """Whether its name is an ordinary word, and no one document or section settles its sense."""

    @property
    def statements(self) -> list[Statement]:
        quoted = [s for part in self.parts for unit in part.units for s in unit.statements]
        return quoted + [s for mention in self.mentions for s in mention.statements]

    @property
    def passages(self) -> list[Evidence]:
        """The passages that hold all of it, in the page's order."""
        return list(dict.fromkeys(statement.evidence for statement in self.statements))

    @property
    def sources(self) -> set[str]:
        return {evidence.source for evidence in self.passages}

    def left_out_note(self, cited: Collection[str]) -> str | None:
        """Tell a reviewer how much the sources have on the subject that this does not.

        Only the `cited` sources are named, since a purge or a hiding finds a draft by those.
        """
        notes = []
        for part in self.parts:
            if part.left_out:
                source = part.document.source
                where = source if source in cited else "another source"
                notes.append(f"Not quoted from {where}: {remarks.sizes(counts_of(part.left_out))}.")
        if self.passed_over:
            notes.append(
                f"Other sources that have its name: {self.passed_over}. A search for it lists them."
            )
        return " ".join(notes) or None


def overview(document: Document, room: int) -> Part:
    """Choose a subject's own document up to `room` characters, its higher sections first.

    A section is taken only under one that was, since that may say when it applies. Only one may
    be given without its end.
    """
    chosen: list[Unit] = []
    taken: set[Section | None] = {None}
    too_long: list[list[Unit]] = []
    most = room
    for section in sorted(with_content(document.root), key=lambda each: len(each.ancestry)):
        if section.parent not in taken:
            continue
        units = _quotable(section, most)
        if size_of(units) <= room:
            taken.add(section)
            chosen += units
            room -= size_of(units)
        else:
            too_long.append(units)
    if too_long:
        chosen += _start_of(too_long[0], room)
    return Part(document, [document.root], frozenset(chosen), is_home=True)


def fitted(document: Document, tops: Sequence[Section], room: int) -> Part:
    """Choose the first of these sections that fit in about `room` characters."""
    return Part(document, tops, frozenset(_first_sections(tops, room, has_text=False)))


def _first_sections(sections: Sequence[Section], room: int, *, has_text: bool) -> list[Unit]:
    """Take sections with all their subsections, which may be a rule's cases or a task's stages.

    One is opened, to take its start, only if there would be next to nothing otherwise.
    """
    chosen: list[Unit] = []
    for section in sections:
        left = room - size_of(chosen)
        most = left + min(STRETCH * room, MOST_STRETCH)
        whole = [unit for each in with_content(section) for unit in _quotable(each, most)]
        if size_of(whole) <= (most if left > 0 else 0):
            chosen += whole
            continue
        # What follows may lean on it, so nothing after it is taken.
        if not has_text and size_of(chosen) < ENOUGH_CHARS:
            chosen += _opened(section, left)
        break
    return chosen


def _opened(section: Section, room: int) -> list[Unit]:
    """The start of a section that is too long: its own text, and its first subsections."""
    own = _quotable(section, room)
    if size_of(own) > room or section.has_stages:
        return _start_of(own, room)
    children = [each for each in with_content(section) if each in section.children]
    below = _first_sections(children, room - size_of(own), has_text=size_of(own) >= ENOUGH_CHARS)
    return [*own, *below] if below else _start_of(own, room)


def _quotable(section: Section, room: float) -> list[Unit]:
    """A section's units, without those that no page of this size could have, and their labels."""
    if boilerplate.is_navigation(section.name) and all(unit.is_links for unit in section.units):
        return []
    kept: list[Unit] = []
    for unit in section.units:
        if unit.line in section.off_subject:
            continue
        is_too_long = not unit.is_paragraph and unit.size > max(room, LIST_CHARS)
        if not (unit.is_idle or is_too_long or any(map(_is_awkward_code, _code_in(unit)))):
            kept.append(unit)
    has_lost_some = any(unit not in kept and not unit.is_picture for unit in section.units)
    if has_lost_some and all(unit.leads_in for unit in kept):
        return []
    return kept


def _code_in(unit: Unit) -> list[str]:
    return [s.text for s in unit.statements if s.kind in ("code", "data")]


def _is_awkward_code(code: str) -> bool:
    """Whether it is long, or has what a page would take for its own fences and footnotes."""
    return len(code) > CODE_CHARS or "[^" in code or "```" in code


def _start_of(units: Sequence[Unit], room: int) -> list[Unit]:
    """The first units that fit, up to a place where the rest does not change what they say."""
    kept = []
    for unit in units:
        room -= unit.size
        if room < 0:
            break
        kept.append(unit)
    # A section's numbered lists may be the stages of one procedure, so it gives all or none.
    if any(unit.is_steps for unit in units[len(kept) :]):
        kept = list(takewhile(lambda unit: not unit.is_steps, kept))
    while kept and (kept[-1].leads_in or any(u.qualifies for u in units[len(kept) :][:1])):
        kept.pop()
    return kept

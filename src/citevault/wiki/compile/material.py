"""What a page is written from: each source's part, fitted to the page, and single mentions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement
from citevault.wiki.compile import boilerplate
from citevault.wiki.compile.sections import CONTENTS, Document, Section, Unit, counts_of
from citevault.wiki.text import remarks

# Longer code is pointed to.
CODE_CHARS = 900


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
        return [section for top in self.tops for section in _with_content(top)]

    @cached_property
    def units(self) -> list[Unit]:
        """The chosen units, in the document's order."""
        return [unit for section in self.sections for unit in section.units if unit in self.chosen]

    @property
    def left_out(self) -> list[Unit]:
        every = (unit for section in self.sections for unit in section.units)
        return [unit for unit in every if unit not in self.chosen and not unit.is_idle]

    @property
    def size(self) -> int:
        return sum(unit.size for unit in self.units)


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

    def left_out_note(self) -> str | None:
        """Tell a reviewer how much the sources have on the subject that this does not."""
        notes = []
        if counts := counts_of(unit for part in self.parts for unit in part.left_out):
            notes.append(f"The page points to {remarks.sizes(counts)}, and does not quote them.")
        if self.passed_over:
            notes.append(f"Other sources that have its name and are not used: {self.passed_over}.")
        return " ".join(notes) or None


def fitted(
    document: Document, tops: Sequence[Section], room: int, *, is_home: bool = False
) -> Part:
    """Choose whole sections up to `room` characters. Only one may be given without its end.

    A section is taken only under one that was, since that may say when it applies.
    """
    sections = [section for top in tops for section in _with_content(top)]
    quotable = {section: _quotable(section, room) for section in sections}
    chosen: list[Unit] = []
    taken: set[Section] = set()
    too_long: list[Section] = []
    # A subject's own document gives an overview, so its higher sections come first.
    for section in sorted(sections, key=lambda each: len(each.ancestry) if is_home else 0):
        if section not in tops and section.parent not in taken:
            continue
        size = sum(unit.size for unit in quotable[section])
        if size <= room:
            taken.add(section)
            chosen += quotable[section]
            room -= size
        else:
            too_long.append(section)
            if not is_home:  # what follows may lean on it
                break
    if too_long and (is_home or sum(unit.size for unit in chosen) < room / 4):
        chosen += _start_of(quotable[too_long[0]], room)
    return Part(document, tops, frozenset(chosen), is_home)


def _with_content(top: Section) -> Iterator[Section]:
    """Yield a section and its subsections, but not a table of contents."""
    yield top
    for child in top.children:
        if not (CONTENTS.fullmatch(child.name) and _is_mostly_links(child)):
            yield from _with_content(child)


def _is_mostly_links(top: Section) -> bool:
    blocks = [block for section in top.walk() for block in section.blocks]
    return 2 * sum("](" in block.raw or "[[" in block.raw for block in blocks) >= len(blocks)


def _quotable(section: Section, room: int) -> list[Unit]:
    """A section's units, without those that no page of this size could have, and their labels."""
    if boilerplate.is_navigation(section.name) and all(unit.is_links for unit in section.units):
        return []
    kept: list[Unit] = []
    for unit in section.units:
        # One with no statements only embeds another file.
        if not unit.statements or unit.line in section.off_subject:
            continue
        is_too_long = not unit.is_paragraph and unit.size > room
        if not (unit.is_idle or is_too_long or any(map(_is_awkward_code, _code_in(unit)))):
            kept.append(unit)
    if all(unit.leads_in for unit in kept) and len(kept) < len(section.units):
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

"""Find the sections that a source's part passes over, and point to them by their headings."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from citevault.evidence.context import with_context
from citevault.evidence.source import Claim
from citevault.index.listing import cite_heading
from citevault.wiki.compile.material import Part
from citevault.wiki.compile.sections import Section, Unit, counts_of
from citevault.wiki.text import remarks
from citevault.wiki.text.outline import Block

# The most lines for one gap: for its sections on the subject, and for those on something else.
MOST_POINTERS, MOST_ASIDE = 20, 4


class Missing(NamedTuple):
    """A section of which the page has nothing."""

    section: Section
    units: Sequence[Unit]
    """With those of its subsections, unless the page has some of these."""
    is_on_subject: bool


def in_order(part: Part) -> Iterator[Section | Missing]:
    """Yield the quoted sections and the highest missing ones, in the document's order.

    What comes before the part's first heading is no gap. A section that the page has only for
    the sake of a subsection is yielded as a quoted one.
    """
    own = {section.line: section for section in part.sections}
    quoted = {line for line, each in own.items() if part.chosen.intersection(each.units)}
    above = {each.line for line in quoted for each in own[line].ancestry}
    on_subject = {section.line for section in part.whole_sections}
    root = part.document.root
    has_begun = False
    for section in part.document.sections:
        if section.line in above:
            if section is not root or section.line in own:
                has_begun = True
                yield own.get(section.line, section)
        elif section is root or (section.parent and section.parent.line in above):
            below = list(section.walk())
            is_on_subject = any(each.line in on_subject for each in below)
            units = [unit for each in below for unit in each.units if not unit.is_idle]
            if section.heading and units and (has_begun or is_on_subject):
                yield Missing(section, units, is_on_subject)


def missing_from(part: Part) -> list[Missing]:
    """The missing sections that are on the subject, or stand before a quoted one."""
    found = list(in_order(part))
    last = max((at for at, each in enumerate(found) if isinstance(each, Section)), default=0)
    return [
        each
        for at, each in enumerate(found)
        if isinstance(each, Missing) and (each.is_on_subject or at < last)
    ]


def ends_short(part: Part, rest: Sequence[Missing]) -> bool:
    """Whether what follows a part is a gap, and not just its document's next subject."""
    if not rest:
        return False
    following = rest[0]
    is_next_stage = all(any(u.is_steps for u in units) for units in (part.units, following.units))
    is_under_its_heading = following.section.parent is not part.document.root
    return is_next_stage or is_under_its_heading or any(each.is_on_subject for each in rest)


def pointers(gap: Sequence[Missing], *, said: Collection[str], is_last: bool) -> list[Block]:
    """Give each section of a gap a line. One line stands for a long run of other subjects.

    `said` are the headings that the gap stands under.
    """
    on_subject = [at for at, each in enumerate(gap, start=1) if each.is_on_subject]
    # Steps between two quoted sections may be stages that the later one needs.
    has_steps = any(unit.is_steps for each in gap for unit in each.units)
    lines = min(max(on_subject, default=0), MOST_POINTERS)
    lines += MOST_ASIDE if has_steps and not is_last else 1
    return [pointer(group, said=said) for group in grouped(gap, lines)]


def grouped(missing: Sequence[Missing], lines: int) -> list[Sequence[Missing]]:
    """Share sections out over at most so many lines. The last takes all that are left."""
    groups = [*([each] for each in missing[: lines - 1]), missing[lines - 1 :]]
    return [group for group in groups if group]


def pointer(
    sections: Sequence[Missing], *, under: Sequence[str] = (), said: Collection[str] = ()
) -> Block:
    """Point in one line to one section, or to several by the first."""
    first = sections[0]
    claim = quoted_heading(first.section, under=under, said=said)
    if len(sections) == 1:
        return Block([claim], "- ", remarks.not_quoted(counts_of(first.units)))
    return Block([claim], "- ", remarks.not_quoted_with_later(len(sections) - 1))


def quoted_heading(section: Section, *, under: Sequence[str], said: Collection[str] = ()) -> Claim:
    """Make a claim of a section's heading, after `under` and the headings above it."""
    assert section.heading
    claim = Claim(section.name, [cite_heading(section.heading)], "quoted")
    above = [*under, *(each.name for each in section.ancestry[1:-1] if each.name not in said)]
    return with_context(claim, [name for name in above if name != section.name])

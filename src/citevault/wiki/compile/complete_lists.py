"""See that a written page cuts no procedure, list or table in silence."""

import re
from collections.abc import Iterator, Mapping, Sequence

from citevault.evidence.source import Claim
from citevault.index.listing import cite_heading
from citevault.wiki.compile import gaps
from citevault.wiki.compile.gaps import quoted_heading
from citevault.wiki.compile.material import Material, Part
from citevault.wiki.compile.page_from_quotes import embedded_heading, quoted, whole
from citevault.wiki.compile.sections import Section, Unit
from citevault.wiki.text import remarks
from citevault.wiki.text.outline import Block, Heading, Outline, Piece

# The most lines for the sections of one source that the page lacks.
MOST_POINTERS = 6
# More numbered headings than this are chapters, and not the steps of a procedure.
MOST_HEADED_STEPS = 12
_NUMBERED = re.compile(r"(?:\w+ \d+[.:]|\d+[.)]) ")


def completed(written: Outline, material: Material) -> list[Piece]:
    """Add what the writer's claims only touch, and point to what the page lacks.

    Steps and code follow the claim whole. Another list or a table is pointed to at the end.
    """
    claims = [claim for piece in written if isinstance(piece, Block) for claim in piece.claims]
    if not claims:
        return list(written)
    units = [unit for part in material.parts for unit in part.units]
    units += [mention.unit for mention in material.mentions]
    waiting = [unit for unit in _each_once(units) if _is_cut(unit, claims)]
    sections = {
        unit: section
        for part in material.parts
        for section in part.sections
        for unit in section.units
    }
    sections |= {mention.unit: mention.section for mention in material.mentions}
    # The size of a list means nothing after a sentence, so it is given at the end, by its label.
    lists = [unit for unit in waiting if unit.listing and not unit.is_steps]
    sizes = [_size(unit, sections[unit]) for unit in lists if _any_cited([unit], claims)]
    waiting = [unit for unit in waiting if unit not in lists]
    numbered = [steps for part in material.parts for steps in _numbered_sections(part)]
    pieces: list[Piece] = []
    for piece in written:
        if isinstance(piece, Block):
            pieces += _with_lists(piece, waiting, sections)
            for steps in [each for each in numbered if _are_cut(each, piece.claims, claims)]:
                numbered.remove(steps)
                pieces += _as_list(steps)
        else:
            pieces.append(piece)
    missing = [block for part in material.parts for block in _passed_over(part, claims)]
    missing = [*sizes, *missing]
    return [*pieces, Heading("More in the sources"), *missing] if missing else pieces


def _numbered_sections(part: Part) -> Iterator[list[Section]]:
    """Yield each run of sibling sections that are headed "1. …", "2. …" and so on."""
    for parent in dict.fromkeys(section.parent for section in part.sections if section.parent):
        steps = [child for child in parent.children if _NUMBERED.match(child.name)]
        if 1 < len(steps) <= MOST_HEADED_STEPS:
            yield steps


def _are_cut(steps: Sequence[Section], here: Sequence[Claim], on_page: Sequence[Claim]) -> bool:
    """Whether a paragraph tells of these steps, and the page has several of them but not all."""
    told = [step for step in steps if _is_cited(step, on_page)]
    return 1 < len(told) < len(steps) and any(_is_cited(step, here) for step in steps)


def _is_cited(section: Section, claims: Sequence[Claim]) -> bool:
    return _any_cited([unit for each in section.walk() for unit in each.units], claims)


def _any_cited(units: Sequence[Unit], claims: Sequence[Claim]) -> bool:
    return any(_touches(claim, unit, 0, len(unit.blocks)) for unit in units for claim in claims)


def _as_list(steps: Sequence[Section]) -> Iterator[Block]:
    """Quote the steps' headings, under the heading that they share."""
    parent = steps[0].parent
    if parent and parent.heading:
        yield Block([quoted_heading(parent, under=[])])
    for step in steps:
        assert step.heading
        yield Block([Claim(step.name, [cite_heading(step.heading)], "quoted")], "- ")


def _each_once(units: Sequence[Unit]) -> list[Unit]:
    """Of a unit that other notes embed, keep the one in its own place if the material has that."""
    by_place: dict[tuple[str, int], Unit] = {}
    for unit in sorted(units, key=lambda unit: unit.embedded_under is not None):
        by_place.setdefault((unit.blocks[0].evidence.source, unit.line), unit)
    return list(by_place.values())


def _called_for(
    claim: Claim, waiting: Sequence[Unit], sections: Mapping[Unit, Section]
) -> list[Unit]:
    """The units that a claim touches. Steps bring their section's others, which may be halves."""
    touched = [unit for unit in waiting if _touches(claim, unit, 0, len(unit.blocks))]
    with_steps = [(sections[unit], unit.embedded_under) for unit in touched if unit.is_steps]
    return [
        unit
        for unit in waiting
        if unit in touched
        or (unit.is_steps and (sections[unit], unit.embedded_under) in with_steps)
    ]


def _with_lists(
    block: Block, waiting: list[Unit], sections: Mapping[Unit, Section]
) -> Iterator[Piece]:
    """Yield a paragraph, broken after each claim that first touches one of the `waiting` units."""
    said: list[Claim] = []
    for claim in block.claims:
        said.append(claim)
        for unit in _called_for(claim, waiting, sections):
            waiting.remove(unit)
            label = _label(unit, sections[unit])
            # A claim that only quotes a step or the label would stand twice.
            lead = [each for each in said if not _only_quotes(each, unit, label)]
            if lead:
                yield Block(lead)
            given = []
            if label:
                yield Block([label])
                given = [label.text, *label.citations[0].context]
            yield from whole(unit, said=given)
            said = []
    if said:
        yield Block(said)


def _size(unit: Unit, section: Section) -> Block:
    """Point to a list or table of which the page has only a part: by its heading, or its start."""
    assert unit.listing
    first = unit.statements[0]
    if section.heading:
        name = quoted_heading(section, under=first.evidence.passage.headings[:1])
    else:
        name = quoted(first, beside="")
    size = remarks.source_has(len(unit.listing.entries), unit.listing.of, unit.line)
    return Block([name], "- ", size)


def _label(unit: Unit, section: Section) -> Claim | None:
    """Quote what a procedure stands under, for the line above it: its lead-in, or its heading."""
    if not unit.listing:
        return None
    at = section.units.index(unit)
    if at and section.units[at - 1].leads_in:
        return quoted(section.units[at - 1].statements[-1], beside="")
    if unit.embedded_under:
        return embedded_heading(unit.embedded_under)
    return quoted_heading(section, under=[]) if section.heading else None


def _only_quotes(claim: Claim, unit: Unit, label: Claim | None) -> bool:
    if label and label.text.endswith(claim.text):
        return True
    return any(claim.text.endswith(statement.text) for statement in unit.statements)


def _is_cut(unit: Unit, claims: Sequence[Claim]) -> bool:
    """Whether claims that cite a part of it would need the rest."""
    if not unit.listing or unit.listing.of == "steps":  # retold steps lose their order
        return unit.is_code or bool(unit.listing)
    start = 0
    for entry in unit.listing.entries:
        if not any(_touches(claim, unit, start, start + len(entry)) for claim in claims):
            return True
        start += len(entry)
    return False


def _touches(claim: Claim, unit: Unit, start: int, end: int) -> bool:
    """Whether a claim cites a line of these blocks of a unit."""
    first, last = unit.blocks[start], unit.blocks[end - 1]
    last_line = last.line + last.raw.count("\n")
    return any(
        cited.source == first.evidence.source
        and cited.start_line <= last_line
        and cited.end_line >= first.line
        for cited in claim.citations
    )


def _passed_over(part: Part, claims: Sequence[Claim]) -> list[Block]:
    """Point to the sections that the writer was not shown, and to the lists that it did not use."""
    unused = []
    for section in part.sections:
        shown = [unit for unit in section.units if unit in part.chosen]
        if not _any_cited(shown, claims) and any(unit.listing for unit in shown):
            unused.append(section)
    missing = gaps.missing_from(part)
    missing += [
        gaps.Missing(section, section.units, is_on_subject=True)
        for section in unused
        if section.heading
    ]
    missing.sort(key=lambda each: each.section.line)
    title = part.document.opening.passage.headings[:1]
    return [gaps.pointer(group, under=title) for group in gaps.grouped(missing, MOST_POINTERS)]

"""Judge what a page that nobody asked for would give its reader beyond its best source."""

from typing import Literal

from citevault.sources import formats
from citevault.wiki.compile.material import Material, Part
from citevault.wiki.compile.merge_concepts import Concept
from citevault.wiki.compile.sections import size_of

# A concept that no document is about needs this many statements.
LEAST_STATEMENTS = 3
# With less of its first source than this, a reader is better off with that source.
WHOLE = 0.9
# What the other sources must add, as a share of the first one, to join it or to add to it.
JOINS, ADDS = 0.5, 0.35
LEAST_JOINED_CHARS = 1000
# A part is a scrap if it is under this share of the first one, and under this size.
SCRAP_SHARE, SCRAP_CHARS = 0.2, 800
# A shorter section under its name is seldom what explains a subject.
LEAST_ANCHOR_CHARS = 1200
Merit = Literal["joins", "adds", "little"]
"""From the most to the least."""


def merit_of(concept: Concept, material: Material) -> Merit | None:
    """Grade a concept's page. None if it is not worth a draft even in a new vault."""
    if material.is_everywhere or material.is_ambiguous:
        return None
    if not material.is_anchored:
        # A model that read the sources found it worth a page.
        return "little" if concept.vouched and material.statements and not concept.homes else None
    anchor = material.parts[0]
    others = _others(material)
    is_explained = anchor.is_home or anchor.size >= LEAST_ANCHOR_CHARS
    if sum(map(_worth, others)) >= ADDS * anchor.size:
        if not is_explained and material.passed_over > len(others):
            return None
        is_one_of_several = material.has_namesake and not formats.is_mail(anchor.document.source)
        # A page's first lines read as what holds today, and for everything with that name.
        if anchor.coverage < WHOLE or anchor.is_dated or is_one_of_several:
            return "little"
        tied = [part for part in others if part.document.source in material.tied]
        joined = sum(map(_worth, tied))
        is_joined = len(tied) > 1 and joined >= max(JOINS * anchor.size, LEAST_JOINED_CHARS)
        return "joins" if is_explained and is_joined else "adds"
    # With little from elsewhere, it must at least not be a weaker copy of its source.
    is_enough = concept.homes or concept.vouched or len(material.statements) >= LEAST_STATEMENTS
    return "little" if is_enough and not anchor.left_out else None


def gain(concept: Concept, material: Material) -> float:
    """Rank the pages of one grade, by what they add and how much their subjects matter."""
    # A source with no tie to the first one may mean something else by the name.
    worths = [
        _worth(part) * (1 if part.document.source in material.tied else 0.5)
        for part in _others(material)
    ]
    # Short passages in several sources mostly say the same, so each further one counts for less.
    in_order = enumerate(sorted(worths, reverse=True), start=1)
    return concept.salience * sum(worth / rank**2 for rank, worth in in_order)


def _others(material: Material) -> list[Part]:
    """Return the parts after the first, without the scraps.

    Scraps do not make a page more than a copy of its first source, however many they are.
    """
    least = min(SCRAP_SHARE * material.parts[0].size, SCRAP_CHARS)
    return [part for part in material.parts[1:] if part.size >= least]


def _worth(part: Part) -> float:
    """Weigh a part by its size, and by how much of its source it covers.

    A reader who gets only the start of a source has to open it all the same.
    """
    coverage = part.coverage
    if any(unit.is_steps for unit in part.units):  # what stands above steps says what they need
        own = {section.line for section in part.sections}
        above = {each for top in part.tops for each in top.ancestry[1:] if each.line not in own}
        coverage *= part.size / (part.size + sum(size_of(each.units) for each in above))
    return part.size * coverage**2

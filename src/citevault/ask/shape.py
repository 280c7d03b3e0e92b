"""Work out what an answer must hold besides its best statements, whoever then writes it."""

from dataclasses import dataclass, replace

from citevault.ask.choose_listings import Choice, choose_listings
from citevault.ask.comparison import Sides, both_sides
from citevault.ask.disagreement import Disagreement, find_disagreement
from citevault.ask.outline import Outlines
from citevault.ask.question_form import form_of
from citevault.ask.select_quotes import SubjectMatch
from citevault.encoders import Encoders
from citevault.evidence.statements import Statement

# A language model is given at most this many further passages for the sake of listings.
LISTING_PASSAGES = 8


@dataclass(frozen=True, kw_only=True)
class Shape:
    """The shape of the answer for one subject."""

    match: SubjectMatch
    required: list[Statement]
    """What is quoted whatever its rank: both sides of a comparison or of a disagreement."""
    choice: Choice
    disagreement: Disagreement | None
    gaps: list[str]
    """Sentences that name a side of a comparison on which nothing was found."""

    def for_model(self) -> SubjectMatch:
        """Give the match with the passages that this shape needs ahead of its others."""
        listed = dict.fromkeys(
            block.evidence
            for listings in self.choice.listings.values()
            for listing in listings
            for entry in listing.entries
            for block in entry
        )
        needed = [*(each.evidence for each in self.required), *[*listed][:LISTING_PASSAGES]]
        relevant = self.match.relevant
        passages = list(dict.fromkeys([*needed, *relevant.passages]))
        return replace(self.match, relevant=relevant._replace(passages=passages))


def shape_of(match: SubjectMatch, outlines: Outlines, encoders: Encoders) -> Shape:
    """Find the listings, the compared sides and the differing values for one subject."""
    ranked = match.relevant.statements
    form = form_of(match.subject.text)
    # If nothing answers, then the candidates are too weak to speak for a side.
    sides = both_sides(form, match.relevant.candidates) if ranked else Sides([], [])
    disagreement = find_disagreement(encoders, match)
    required = [*sides.statements, *(disagreement.statements if disagreement else [])]
    in_order = list(dict.fromkeys([*ranked[:1], *sides.statements, *ranked]))
    others = [candidate.statement for candidate in match.relevant.candidates]
    return Shape(
        match=match,
        required=[ranked[0], *required] if required else [],
        choice=choose_listings(form, in_order, others, outlines),
        disagreement=disagreement,
        gaps=[f"Nothing was found about “{side}” to compare." for side in sides.missing],
    )

"""Work out what an answer must hold besides its best statements, whoever then writes it."""

from dataclasses import dataclass, replace

from citevault.ask.choose_listings import Choice, choose_listings
from citevault.ask.code_lookup import CodeMatch
from citevault.ask.comparison import Sides, both_sides
from citevault.ask.disagreement import Disagreement, find_disagreement
from citevault.ask.front_matter import without_unasked_fields
from citevault.ask.question_form import Form, form_of
from citevault.ask.runs import Run
from citevault.ask.select_quotes import SubjectMatch
from citevault.encoders import Encoders
from citevault.evidence.statements import Statement
from citevault.evidence.terms import term_set
from citevault.index.outline import Outlines

# A language model is given at most this many further passages for the sake of listings.
LISTING_PASSAGES = 8


@dataclass(frozen=True, kw_only=True)
class Shape:
    """The shape of the answer for one subject."""

    match: SubjectMatch
    form: Form
    outlines: Outlines
    ranked: list[Statement]
    """The statements that may be quoted, best first."""
    required: list[Statement]
    """What is quoted whatever its rank: both sides of a comparison or of a disagreement."""
    choice: Choice
    disagreement: Disagreement | None
    gaps: list[str]
    """Sentences that name a side of a comparison on which nothing was found."""

    def run_around(self, statement: Statement) -> Run:
        """Quote a statement with what it needs of its document."""
        if isinstance(self.match, CodeMatch) and statement in self.match.located:
            return Run(passage=[statement], first=0, last=0)
        nearby = self.outlines.of(statement.evidence).nearby(statement.evidence)
        # Instructions that may be for something else are not worth their length.
        is_promising = statement in self.ranked[:1] or not self.match.relevant.doubt
        wants_steps = self.form.wants_steps and is_promising
        run = Run.around(statement, nearby, wants_steps=wants_steps)
        # Under a heading that says what was asked, the sentences after the best go on with it.
        named = self.form.terms & term_set(" ".join(statement.context[-1:]))
        if wants_steps and 2 * len(named) >= len(self.form.terms):
            run.finish_instructions()
        return run

    def for_model(self) -> SubjectMatch:
        """Give the match with the passages that this shape needs ahead of its others."""
        listed = dict.fromkeys(
            block.evidence
            for listings in self.choice.listings.values()
            for listing in listings
            for entry in listing.entries
            for block in entry
        )
        needed = [*(each.evidence for each in self.required), *list(listed)[:LISTING_PASSAGES]]
        relevant = self.match.relevant
        passages = list(dict.fromkeys([*needed, *relevant.passages]))
        return replace(self.match, relevant=relevant._replace(passages=passages))


def shape_of(match: SubjectMatch, outlines: Outlines, encoders: Encoders) -> Shape:
    """Find the listings, the compared sides and the differing values for one subject."""
    if isinstance(match, CodeMatch):
        return _with_located(match, outlines, encoders)
    form = form_of(match.subject.text)
    others = [candidate.statement for candidate in match.relevant.candidates]
    ranked = without_unasked_fields(form, match.relevant.statements, others, outlines)
    # If nothing answers, then the candidates are too weak to speak for a side.
    sides = both_sides(form, match.relevant.candidates) if ranked else Sides([], [])
    disagreement = find_disagreement(encoders, match)
    required = [*sides.statements, *(disagreement.statements if disagreement else [])]
    in_order = list(dict.fromkeys([*ranked[:1], *sides.statements, *ranked]))
    return Shape(
        match=match,
        form=form,
        outlines=outlines,
        ranked=ranked,
        required=[ranked[0], *required] if required else [],
        choice=choose_listings(form, in_order, others, outlines),
        disagreement=disagreement,
        gaps=[f"Nothing was found about “{side}” to compare." for side in sides.missing],
    )


def _with_located(match: CodeMatch, outlines: Outlines, encoders: Encoders) -> Shape:
    """Require all the code that was located, and whatever ranks before it."""
    statements = match.relevant.statements
    others = [each for each in statements if each not in match.located]
    rest = SubjectMatch(match.subject, match.relevant._replace(statements=others))
    shape = shape_of(rest, outlines, encoders)
    leading = statements[: statements.index(match.located[-1]) + 1]
    return replace(shape, match=match, required=list(dict.fromkeys([*leading, *shape.required])))

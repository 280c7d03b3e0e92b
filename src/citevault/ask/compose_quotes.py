"""Compose claims by quoting: in the shape that the question asks for, and nothing twice."""

from collections.abc import Sequence

from citevault.ask.budget import Quote, fit
from citevault.ask.choose_listings import SHORT_CHARS, Choice
from citevault.ask.composition import Composition
from citevault.ask.listing import Listing
from citevault.ask.runs import Run, size
from citevault.ask.shape import Shape
from citevault.checker.distinct_facts import differ
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement
from citevault.evidence.terms import term_set

# Nothing that is merely relevant is added once the answer has this many claims, or is this long.
MOST_CLAIMS = 4
ENOUGH_CHARS = 550
# A statement that shares this much of its terms with an earlier one may be a repeat.
SAME = 0.8


def compose_quotes(shapes: Sequence[Shape], budget: int) -> Composition:
    """Quote what answers each subject, within the budget."""
    quotes: list[Quote] = []
    for shape in shapes:
        quotes += _select(shape.required, shape.match.relevant.statements, shape.choice)
    gaps = [gap for shape in shapes for gap in shape.gaps]
    fitted = fit(quotes, budget)
    return Composition(
        claims=fitted.claims,
        complete=not fitted.left_out and not gaps,
        tokens=fitted.tokens,
        warnings=[] if fitted.claims else fitted.left_out,
        notices=[*gaps, *fitted.left_out] if fitted.claims else [],
    )


def quote(ranked: Sequence[Statement]) -> list[Claim]:
    """Quote a few of these statements, joining neighbours and skipping repeats."""
    runs = _select([], ranked, Choice(listings={}, passed_over=[]))
    return [run.claim() for run in runs if isinstance(run, Run)]


def _select(
    required: Sequence[Statement], ranked: Sequence[Statement], choice: Choice
) -> list[Quote]:
    """Quote the required statements, and then the best others until there is enough."""
    quotes = _Quotes()
    for statement in required:
        quotes.add(statement, choice.listings.get(statement, []))
    for statement in ranked:
        listings = choice.listings.get(statement, [])
        if quotes.has_listing:
            # One listing is the answer. A second one is added only if it is quickly read.
            if quotes.is_enough or any(listing.size > SHORT_CHARS for listing in listings):
                continue
        elif quotes.is_enough and not listings:
            continue
        if statement in choice.passed_over:
            quotes.add_listings(listings)
        elif not quotes.repeats(statement):
            quotes.add(statement, listings)
    return quotes.in_order()


class _Quotes:
    """The quotes for one subject so far, best first."""

    def __init__(self) -> None:
        self._quotes: list[Quote] = []

    @property
    def has_listing(self) -> bool:
        return bool(self._listings())

    @property
    def is_enough(self) -> bool:
        chars = size(self._statements()) + sum(listing.size for listing in self._listings())
        return chars > ENOUGH_CHARS or len(self._quotes) >= MOST_CLAIMS

    def repeats(self, statement: Statement) -> bool:
        """Whether it only says again what is quoted already."""
        terms = term_set(statement.text)
        for earlier in self._statements():
            # What a person wrote into a page never stands in for what a source says.
            if earlier.evidence.kind == "page" and statement.evidence.kind != "page":
                continue
            others = term_set(earlier.text)
            is_alike = len(terms & others) >= SAME * len(terms | others)
            if is_alike and not differ(statement.text, earlier.text):
                return True
        return False

    def add(self, statement: Statement, listings: Sequence[Listing]) -> None:
        """Quote a statement, unless a listing has it, and the listings that it brings."""
        if not _is_covered(statement, [*self._listings(), *listings]):
            # A detail of one step or section follows the list of them all.
            self.add_listings([each for each in listings if each.begins_before(statement)])
            self._quotes.append(Run.around(statement))
            self._join_runs()
        self.add_listings(listings)

    def add_listings(self, listings: Sequence[Listing]) -> None:
        for listing in listings:
            if not any(listing.repeats(earlier) for earlier in self._listings()):
                self._quotes.append(listing)

    def in_order(self) -> list[Quote]:
        """List the quotes, without what a listing that came later has too."""
        listings = self._listings()
        kept: list[Quote] = []
        for each in self._quotes:
            if isinstance(each, Run):
                while each.statements and _is_covered(each.statements[-1], listings):
                    each.last -= 1
                while each.statements and _is_covered(each.statements[0], listings):
                    each.first += 1
                if not each.statements:
                    continue
            kept.append(each)
        return kept

    def _join_runs(self) -> None:
        kept: list[Quote] = []
        for each in self._quotes:
            runs = (earlier for earlier in kept if isinstance(earlier, Run))
            if not (isinstance(each, Run) and any(run.absorbs(each) for run in runs)):
                kept.append(each)
        self._quotes = kept

    def _listings(self) -> list[Listing]:
        return [each for each in self._quotes if isinstance(each, Listing)]

    def _statements(self) -> list[Statement]:
        return [s for each in self._quotes if isinstance(each, Run) for s in each.statements]


def _is_covered(statement: Statement, listings: Sequence[Listing]) -> bool:
    return any(each.holds(statement) or each.is_opened_by(statement) for each in listings)

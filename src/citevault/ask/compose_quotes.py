"""Compose claims by quoting: in the shape that the question asks for, and nothing twice."""

from collections.abc import Callable, Sequence

from citevault.ask.budget import Quote, fit
from citevault.ask.choose_listings import SHORT_CHARS, Choice
from citevault.ask.composition import Composition
from citevault.ask.runs import Run
from citevault.ask.shape import Shape
from citevault.ask.surroundings import size
from citevault.checker.distinct_facts import differ
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement
from citevault.evidence.terms import term_set
from citevault.index.listing import Listing

# Nothing that is merely relevant is added once the answer has this many claims, or is this long.
MOST_CLAIMS = 4
ENOUGH_CHARS = 550
# What was brought along only to make sense of a statement counts towards this length alone.
SCREEN_CHARS = 800
# A statement that shares this much of its terms with an earlier one may be a repeat.
SAME = 0.8


def compose_quotes(shapes: Sequence[Shape], budget: int) -> Composition:
    """Quote what answers each subject, within the budget."""
    quotes: list[Quote] = []
    for shape in shapes:
        quotes += _select(shape.required, shape.ranked, _worth_reading(shape), shape.run_around)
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
    runs = _select([], ranked, Choice(listings={}, passed_over=[]), Run.around)
    return [run.claim() for run in runs if isinstance(run, Run)]


def _worth_reading(shape: Shape) -> Choice:
    """If the quotes may not answer at all, only the best statement brings a long listing."""
    if not shape.match.relevant.doubt:
        return shape.choice
    listings = {
        statement: own
        for statement, own in shape.choice.listings.items()
        if statement == shape.ranked[0] or all(each.size <= SHORT_CHARS for each in own)
    }
    return Choice(listings=listings, passed_over=shape.choice.passed_over)


def _select(
    required: Sequence[Statement],
    ranked: Sequence[Statement],
    choice: Choice,
    run_around: Callable[[Statement], Run],
) -> list[Quote]:
    """Quote the required statements, and then the best others until there is enough."""
    quotes = _Quotes(run_around)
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

    def __init__(self, run_around: Callable[[Statement], Run]) -> None:
        self._run_around = run_around
        self._chosen: list[Statement] = []
        self._quotes: list[Quote] = []

    @property
    def has_listing(self) -> bool:
        return bool(self._listings())

    @property
    def is_enough(self) -> bool:
        listed = sum(listing.size for listing in self._listings())
        return (
            len(self._quotes) >= MOST_CLAIMS
            or listed + size(self._chosen) > ENOUGH_CHARS
            or listed + size(self._statements()) > SCREEN_CHARS
        )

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
            self._chosen.append(statement)
            self._quotes.append(self._run_around(statement))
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
        # Quotes with one context follow the best of them, so that it is shown once.
        places = [_place(each) for each in kept]
        return sorted(kept, key=lambda each: places.index(_place(each)))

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


def _place(quote: Quote) -> tuple[str, list[str]]:
    """Give a quote's source, and what governs it there."""
    if isinstance(quote, Listing):
        return quote.first.evidence.source, quote.context
    first = quote.statements[0]
    return first.evidence.source, first.context


def _is_covered(statement: Statement, listings: Sequence[Listing]) -> bool:
    return any(each.holds(statement) or _only_labels(statement, each) for each in listings)


def _only_labels(statement: Statement, listing: Listing) -> bool:
    """A table's claim does not cite a whole sentence above it, which may be the answer."""
    is_left_out = listing.of == "rows" and statement.text.endswith((".", "。"))
    return listing.is_opened_by(statement) and not is_left_out

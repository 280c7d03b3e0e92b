"""Find the claims that contradict a page's in other words, as `citevault conflicts` does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from citevault.checker.assertions import Assertion, assertion_of
from citevault.checker.candidates import Candidates
from citevault.checker.rivals import RivalFinder
from citevault.context import Context
from citevault.errors import ModelUnavailable
from citevault.evidence.context import without_context
from citevault.evidence.findings import Side
from citevault.evidence.statements import within
from citevault.index import embedding, passages
from citevault.sources.track_citations import CitationTracker
from citevault.store import Transaction
from citevault.wiki import staleness

NEAREST_PASSAGES = 2
# The entailment model reads at most this many pairs for one page.
MOST_READ = 8


def passages_near(context: Context, texts: Sequence[str]) -> set[int]:
    """The passages of pages whose stored vectors are nearest to each text's."""
    encoders = context.encoders
    with context.db.read() as tx:
        if not embedding.is_in_use(tx, encoders):
            return set()
        from citevault.index.vectors import Vectors  # NumPy is slow to import

        vectors = Vectors.of_kind(tx, embedding.model_key(encoders), "page")
    if not len(vectors.ids):
        return set()
    try:
        queries = encoders.embedder().embed([text for text in texts if encoders.understands(text)])
    except ModelUnavailable:
        return set()  # the pages that share words are still compared
    return {passage for query in queries for passage in vectors.nearest(query, NEAREST_PASSAGES)}


def contradictions(
    context: Context, own: Sequence[Side], published: Sequence[Side], warnings: list[str]
) -> Iterator[tuple[Side, Side, str]]:
    """Yield each own claim with one that it contradicts, published or own, and the reason."""
    with context.db.read() as tx:
        tracker = CitationTracker(tx)
        mine, theirs = _assertions(tx, tracker, own), _assertions(tx, tracker, published)
    sides = mine | theirs
    index = Candidates(list(sides))
    neighbours = {one: index.of(one) for one in mine}
    finder = RivalFinder(context.encoders, warnings, fetches_sparingly=True)
    for rivals in finder.among(neighbours, index, most_read=MOST_READ):
        if not rivals.is_doubtful:
            yield sides[rivals.one], sides[rivals.other], rivals.reason


def _assertions(
    tx: Transaction, tracker: CitationTracker, sides: Sequence[Side]
) -> dict[Assertion, Side]:
    """Each current claim's words, in the place of the statement that it cites first."""
    found = {}
    for side in sides:
        claim = staleness.current(tracker, side.claim)
        if not claim or not claim.citations:
            continue
        cited = claim.citations[0]
        for statement in within(cited, passages.holding(tx, cited))[:1]:
            if assertion := assertion_of(replace(statement, text=without_context(side.claim))):
                found[assertion] = replace(side, claim=claim)
    return found

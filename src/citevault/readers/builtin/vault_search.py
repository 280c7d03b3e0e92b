"""The vault's published content, as operations."""

from collections import Counter
from collections.abc import Callable

from citevault import search as vault_search
from citevault.context import Context
from citevault.errors import NotFound
from citevault.evidence.passage import Evidence
from citevault.evidence.terms import content_terms
from citevault.index import passages
from citevault.index.filters import Filter
from citevault.index.search import QUERY_CHARS, Index
from citevault.readers.builtin.define import LINE, operation
from citevault.readers.operation import BETWEEN_QUERIES, Operation, Passages, ReadFailed, Request
from citevault.settings.parameters import Parameter
from citevault.sources import resolve_name
from citevault.store import marks

CANDIDATES = 60
PASSAGES = 24
MOST_QUERIES = 3
# One long file, such as a year's minutes, must not crowd out the page that answers.
FROM_ONE_SOURCE = 3


def operations(
    context: Context, index: Index, project: str | None, settle: Callable[[], list[str]]
) -> list[Operation]:
    """`settle` brings the index up to date, and returns warnings."""
    within = Filter(context.principal.visibilities, working_on=project)

    def search(request: Request) -> Passages:
        warnings, text = settle(), request.arguments["query"]
        found = [
            vault_search.evidence(context, index, within, query, CANDIDATES, asking=True)
            for query in text.split(BETWEEN_QUERIES, MOST_QUERIES - 1)
        ]
        matches = [match for each in found for match in each.matches]
        whole = all(match.state == "current" for match in matches)
        return Passages(
            "partial" if not whole else "ok" if matches else "empty",
            list(dict.fromkeys(item for each in found for item in _varied(each.quotable))),
            [*warnings, *(warning for each in found for warning in each.warnings)],
            index.rarity(content_terms(text)),
        )

    # A follow-up is searched for with the question before it.
    query = Parameter("text", "Plain words.", required=True, maximum=3 * QUERY_CHARS)
    source = Parameter("path", "A source's name, as in a citation.", required=True, maximum=1000)
    return [
        operation(
            name="search",
            description="Search the vault's documents, pages and memories.",
            policy="shared",
            parameters={"query": query},
            read=search,
            rows=PASSAGES,
        ),
        operation(
            name="read",
            description="The passages of one of the vault's sources, from a line on.",
            policy="shared",
            parameters={"source": source, "start_line": LINE(default=1)},
            read=lambda request: _read(context, request),
            rows=PASSAGES,
        ),
    ]


def _read(context: Context, request: Request) -> Passages:
    db, visible = context.db, context.principal.visibilities
    warnings = vault_search.refresh(context)
    unchecked = resolve_name.refresh(db, context.settings, request.arguments["source"])
    try:
        with db.read() as tx:
            name = resolve_name.resolve(tx, request.arguments["source"], visible)
    except NotFound as error:
        raise ReadFailed("unavailable", error.message) from error
    if unchecked:
        raise ReadFailed("unavailable", f"{name} could not be checked against its file.")
    with db.read() as tx:
        source = tx.value(
            "SELECT id FROM sources WHERE name = ? AND state = 'current' AND kind != 'page'"
            f" AND visibility IN ({marks(visible)})",
            *(name, *visible),
        )
        found = passages.of_source(tx, source)
    if not source:
        raise ReadFailed("unavailable", f"{name} is not one current document or memory.")
    found = [item for item in found if item.cite().end_line >= request.arguments["start_line"]]
    if len(found) > PASSAGES:
        more = f"It goes on at line {found[PASSAGES].passage.start_line}."
        return Passages("partial", found[:PASSAGES], [*warnings, more], {})
    return Passages("ok" if found else "empty", found, warnings, {})


def _varied(evidence: list[Evidence]) -> list[Evidence]:
    seen: Counter[str] = Counter()
    places = []
    for rank, item in enumerate(evidence):
        seen[item.source] += 1
        places.append(rank + PASSAGES / 2 * (seen[item.source] > FROM_ONE_SOURCE))
    return [evidence[i] for i in sorted(range(len(evidence)), key=places.__getitem__)[:PASSAGES]]

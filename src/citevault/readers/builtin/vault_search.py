"""The operations `vault.search` and `vault.read`, which give passages of the vault's own text."""

from citevault import search
from citevault.context import Context
from citevault.errors import NotFound
from citevault.index import passages
from citevault.index.search import QUERY_CHARS
from citevault.readers.builtin.define import LINE, operation
from citevault.readers.documents import PASSAGES, Documents
from citevault.readers.operation import Operation, Passages, ReadFailed, Request
from citevault.settings.parameters import Parameter
from citevault.sources import resolve_name
from citevault.store import marks


def operations(documents: Documents) -> list[Operation]:
    query = Parameter("text", "Plain words.", required=True, maximum=3 * QUERY_CHARS)
    source = Parameter("path", "A source's name, as in a citation.", required=True, maximum=1000)
    return [
        operation(
            name="search",
            description="Search the vault's documents, pages and memories.",
            policy="shared",
            parameters={"query": query},
            read=lambda request: documents.search([request.arguments["query"]]),
            rows=PASSAGES,
        ),
        operation(
            name="read",
            description="The passages of one of the vault's sources, from a line on.",
            policy="shared",
            parameters={"source": source, "start_line": LINE(default=1)},
            read=lambda request: _read(documents.context, request),
            rows=PASSAGES,
        ),
    ]


def _read(context: Context, request: Request) -> Passages:
    db = context.db
    visible = context.principal.visibilities
    warnings = search.refresh(context)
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
            name,
            *visible,
        )
        found = passages.of_source(tx, source)
    if not source:
        raise ReadFailed("unavailable", f"{name} is not one current document or memory.")
    found = [item for item in found if item.cite().end_line >= request.arguments["start_line"]]
    if len(found) > PASSAGES:
        more = f"It goes on at line {found[PASSAGES].passage.start_line}."
        return Passages("partial", found[:PASSAGES], [*warnings, more])
    return Passages("ok" if found else "empty", found, warnings)

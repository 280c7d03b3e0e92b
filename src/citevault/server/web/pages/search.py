"""The search page. Its address holds the words and every filter."""

from typing import Any, get_args

from citevault.errors import InvalidInput, NotFound
from citevault.index.hits import Search
from citevault.index.search import Mode
from citevault.server.errors import STATUSES
from citevault.server.web.routing import Pages, View, Visit
from citevault.sources.complete_name import completed
from citevault.sources.snippets import snippet

pages = Pages()
PAGE_HITS = 20
# Every page is cut from the same ranking, so that none repeats or skips a hit.
MOST_HITS = 200
_FILTERS = ("path", "tag", "scope", "project", "as_of", "mode")


@pages.get("/search")
def search(visit: Visit) -> View:
    visit.context.principal.require("read")
    query = visit.query("q").strip()
    filters = {name: visit.query(name).strip() for name in _FILTERS}
    # A script may repeat `tag`, as in the API. A person separates tags with commas.
    filters["tag"] = ", ".join(visit.request.query_params.getlist("tag"))
    values: dict[str, Any] = {"q": query, "filters": filters, "modes": get_args(Mode)}
    if not query:
        return View("search", values | {"found": None})
    try:
        filters["path"] = completed(visit.context, filters["path"]) or ""
        found = _search(visit, query, filters)
    except (InvalidInput, NotFound) as error:
        return View("search", values | {"found": None, "error": error}, STATUSES[error.code])
    hits = found.hits[visit.offset : visit.offset + PAGE_HITS]
    values |= {"found": found, "size": PAGE_HITS, "is_cut": len(found.hits) == MOST_HITS}
    return View("search", values | {"hits": [(hit, snippet(hit, query)) for hit in hits]})


def _search(visit: Visit, query: str, filters: dict[str, str]) -> Search:
    mode: Mode = next((mode for mode in get_args(Mode) if mode == filters["mode"]), "auto")
    return visit.vault.search(
        query,
        top_k=MOST_HITS,
        mode=mode,
        scope=filters["scope"] or "all",
        path=filters["path"] or None,
        tags=[tag.strip() for tag in filters["tag"].split(",") if tag.strip()],
        project=filters["project"] or None,
        as_of=filters["as_of"] or None,
    )

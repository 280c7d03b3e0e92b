"""The viewer, which shows a citation in its source: on the printed page, as lines, or formatted."""

from typing import Any

from starlette.responses import Response

from citevault.errors import NotFound
from citevault.evidence.lines import parse_range
from citevault.server.web import source_text
from citevault.server.web.routing import Pages, View, Visit
from citevault.sources import originals
from citevault.sources.originals import MarkedPage
from citevault.sources.viewing import Opened, change_of, open_citation

pages = Pages()
LINES_BEFORE = 40
LINES_SHOWN = 300
MOST_LINES = 1500


@pages.get("/source")
def source(visit: Visit) -> View:
    opened = _open(visit)
    views = ["text"]
    is_short = len(opened.source.text) <= source_text.FORMATTED_CHARS
    if opened.row and opened.syntax == "markdown" and is_short:
        views.append("formatted")
    values: dict[str, Any] = {"no_picture": None}
    try:
        if original := originals.original_of(visit.context, opened):
            if visit.query("view") in ("", "page"):
                values["printed"] = _printed(visit, opened, original)
                values["page_count"] = original.page_count
            views.insert(0, "page")
    except NotFound as refusal:
        values["no_picture"] = refusal.message
    view = visit.query("view") if visit.query("view") in views else views[0]
    if view == "formatted":
        values["formatted"] = source_text.formatted(opened)
    if view == "text":
        window = _window(visit, opened)
        values |= {"window": window, "stretches": source_text.stretches(opened, window)}
    values |= {"opened": opened, "change": change_of(visit.context, opened)}
    sizes = {"step": LINES_SHOWN, "most": MOST_LINES}
    return View("source", {"view": view, "views": views, **values, **sizes})


@pages.get("/source/page")
def picture(visit: Visit) -> Response:
    original = originals.original_of(visit.context, _open(visit))
    if not original:
        raise NotFound("This source has no printed pages.")
    drawn = originals.picture_of(original, visit.number("page") or 1)
    headers = {"Cross-Origin-Resource-Policy": "same-origin"}
    return Response(drawn.jpeg, media_type="image/jpeg", headers=headers)


def _open(visit: Visit) -> Opened:
    return open_citation(
        visit.context,
        visit.query("name"),
        digest=visit.query("digest") or None,
        cited=parse_range(visit.query("lines")) if visit.query("lines") else None,
        quote_key=visit.query("quote"),
    )


def _printed(visit: Visit, opened: Opened, original: originals.Original) -> list[MarkedPage]:
    """The cited pages, or the one that the reader has turned to."""
    cited = originals.cited_pages(original, opened) if opened.lines else []
    number = visit.number("page")
    if cited and (not number or number in [page.number for page in cited]):
        return cited
    number = number or originals.page_at(opened.source, visit.number("at") or 1)
    return [MarkedPage(number, originals.picture_of(original, number), marks=[])]


def _window(visit: Visit, opened: Opened) -> range:
    """The lines to show: `from` and `to` as asked, or those around the place of interest."""
    reading = opened.reading
    place = min(visit.number("at") or opened.lines.start, reading.end_line)
    start = min(max(visit.offset or place - LINES_BEFORE, reading.start_line), reading.end_line)
    end = max(visit.number("to") or start + LINES_SHOWN - 1, start)
    return range(start, min(end, start + MOST_LINES - 1, reading.end_line) + 1)

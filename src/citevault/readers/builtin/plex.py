"""The `plex` reader. It requests two exact paths, since some of Plex's GETs write."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from citevault.evidence.terms import term_set
from citevault.readers.builtin.define import OFFSET, operation
from citevault.readers.builtin.http_get import Fetcher, objects, secret
from citevault.readers.operation import ROWS, Observed, Operation, ReadFailed, Request
from citevault.settings.parameters import Parameter
from citevault.settings.readers import Service

SECTIONS = 4
# Plex's own name for each type of library.
_TYPES = {"movie": "movie", "series": "show", "music": "artist"}
Json = dict[str, Any]


def operations(reader: Service) -> list[Operation]:
    return [
        operation(
            name="plex_sections",
            description="The libraries of the Plex media server.",
            examples=(
                "Which libraries does Plex have?",
                "What sections are on the media server?",
                "List my Plex libraries.",
                "How is Plex organised?",
            ),
            words="sections categories collections",
            phrases={"available, organised, organized, configured, type, different": {}},
            nothing="Plex has no libraries.",
            read=partial(_libraries, reader),
        ),
        operation(
            name="plex_titles",
            description="The movies, TV shows and music in Plex's libraries, by title.",
            examples=(
                "Do we have Casablanca on Plex?",
                "What is in the Documentaries library?",
                "How many movies do we have?",
                "Which TV shows can I watch?",
                "What music is on the media server?",
            ),
            words="media films series episodes albums artists documentaries watch collection",
            parameters={
                "title": Parameter("text", "A part of a title."),
                "library": Parameter("text", "A library's name."),
                "type": Parameter("choice", "What a library holds.", choices=tuple(_TYPES)),
                "offset": OFFSET,
            },
            several=("title", "library", "type"),
            phrases={
                "film": {"type": "movie"},
                "shows, tv, tv show, tv series, television": {"type": "series"},
                "artist, band": {"type": "music"},
                "episode, album": None,
                "documentary, documentaries": {"library": "documentaries"},
                "watch, available, server, media, own, stored, copy, year, tonight": {},
            },
            nothing="Plex has no libraries.",
            rows=SECTIONS * (ROWS + 1),
            max_bytes=8_000_000,  # a server may ignore the paging
            read=partial(_titles, reader),
        ),
    ]


def _plex(reader: Service, request: Request) -> Fetcher:
    token = {"X-Plex-Token": secret(reader.token_env)} if reader.token_env else {}
    return Fetcher(request, reader.url, {"X-Plex-Client-Identifier": "citevault", **token})


def _container(reply: object) -> Json:
    found = reply.get("MediaContainer") if isinstance(reply, dict) else None
    if not isinstance(found, dict):
        raise ReadFailed("malformed", "The reply has no MediaContainer.")
    return found


def _sections(plex: Fetcher) -> list[Json]:
    return objects(_container(plex.json("/library/sections")).get("Directory", []), "libraries")


def _libraries(reader: Service, request: Request) -> Observed:
    sections = _sections(_plex(reader, request))
    return Observed([{"library": each.get("title"), "type": each.get("type")} for each in sections])


def _titles(reader: Service, request: Request) -> Observed:
    plex = _plex(reader, request)
    sections, missing = _wanted_sections(_sections(plex), request)
    rows: list[Mapping[str, object]] = []
    failures = []
    if len(sections) > SECTIONS:
        missing.append(f"Only {SECTIONS} of {len(sections)} libraries were read; name one.")
    for section in sections[:SECTIONS]:
        try:
            for title in request.values("title") or [""]:
                page = _page(plex, section, title, request)
                rows += page.rows
                missing += page.missing
        except ReadFailed as failure:
            failures.append(failure)
            missing.append(f"The library {section.get('title')} was not read. {failure.message}")
    if failures and not rows:
        raise failures[0]
    return Observed(rows, missing=missing)


def _wanted_sections(sections: list[Json], request: Request) -> tuple[list[Json], list[str]]:
    """Choose the libraries to read. Returns them, and a message for each name that fits none."""
    chosen = [] if "library" in request.arguments else sections
    missing = []
    for name in request.values("library"):
        titled = [(str(section.get("title")).casefold(), section) for section in sections]
        # "Movies" does not also mean "Home Movies".
        named = [section for title, section in titled if term_set(title) == term_set(name)]
        named = named or [section for title, section in titled if name.casefold() in title]
        if not named:
            missing.append(f"Plex has no library named {name}.")
        chosen += [section for section in named if section not in chosen]
    if types := [_TYPES[name] for name in request.values("type")]:
        chosen = [section for section in chosen if section.get("type") in types]
    return chosen, missing


def _page(plex: Fetcher, section: Json, title: str, request: Request) -> Observed:
    """Read one page of a library: a row with its totals, and then its titles."""
    key = str(section.get("key"))
    if not re.fullmatch(r"[0-9]{1,12}", key):
        raise ReadFailed("malformed", "Its key is not a number.")
    offset = request.arguments["offset"]
    paging = {"X-Plex-Container-Start": str(offset), "X-Plex-Container-Size": str(ROWS)}
    query = {"title": title} if title else None
    page = _container(plex.json(f"/library/sections/{key}/all", query, **paging))
    given = objects(page.get("Metadata", []), "titles")
    found = [item for item in given if title.casefold() in str(item.get("title")).casefold()]
    total = page.get("totalSize") if isinstance(page.get("totalSize"), int) else None
    name = section.get("title")
    missing = []
    is_whole = total == len(given) or (total is None and len(given) < ROWS and not offset)
    if len(given) > ROWS or (page.get("offset", 0) != offset and total in (None, len(given))):
        # The server ignored the paging, and gave everything.
        total = len(found)
        found = found[offset : offset + ROWS]
    elif is_whole:
        total = len(found)
    elif len(found) < len(given):
        total = None
        missing.append(f"Plex ignored the title, so only one page of {name} was searched.")
    if total != len(found):
        count = "an unknown number" if total is None else f"{total:,}"
        missing.append(f"Of {count} titles in {name}, {len(found)} from offset {offset} are given.")
    counts = {"library": name, "matching titles" if title else "titles": total, "given": len(found)}
    if len(request.values("title")) > 1:
        counts = {"looked for": title} | counts
    fields = ("title", "year", "type")
    titles = [{"library": name} | {field: item.get(field) for field in fields} for item in found]
    return Observed([counts, *titles], missing=missing)

"""Complete a part of a source's or a folder's name, as a person types it into a filter."""

import unicodedata
from pathlib import PurePosixPath

from citevault.context import Context
from citevault.errors import InvalidInput, NotFound
from citevault.sources import resolve_name
from citevault.store import Transaction, marks

_MOST_NAMED = 8


def completed(context: Context, typed: str) -> str | None:
    """Return the one name that this stands for, or None for a blank. Several are refused."""
    context.principal.require("read")
    if not (typed := typed.strip()):
        return None
    visible = context.principal.visibilities
    try:
        return resolve_name.resolve_afresh(context.db, context.settings, typed, visible)
    except NotFound:
        with context.db.read() as tx:
            matching = _matching(_folded(typed).strip("/"), _names(tx, visible))
        if not matching:
            raise
    if len(matching) > 1:
        more = len(matching) - _MOST_NAMED
        listed = ", ".join(matching[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
        raise InvalidInput(f"{typed!r} could be {listed}.", "Type more of its name.")
    return matching[0]


def suggestions(context: Context, limit: int) -> list[str]:
    """Names for a field to offer. If there are too many, those of the outer folders and files."""
    context.principal.require("read")
    with context.db.read() as tx:
        names = _names(tx, context.principal.visibilities)
    return sorted(sorted(names, key=lambda name: name.count("/"))[:limit])


def _names(tx: Transaction, visibilities: tuple[str, ...]) -> list[str]:
    """The names of the indexed files and pages, and of their folders."""
    rows = tx.rows(
        "SELECT name FROM sources WHERE state = 'current' AND kind IN ('file', 'page')"
        f" AND visibility IN ({marks(visibilities)})",
        *visibilities,
    )
    names = set()
    for (name,) in rows:
        while name and name not in names:
            names.add(name)
            name = name.rpartition("/")[0]
    return sorted(names)


def _matching(part: str, names: list[str]) -> list[str]:
    """The names that end in it, with or without a suffix; or else the outermost that hold it."""
    holding = [name for name in names if part in _folded(name)]
    whole = [
        name
        for name in holding
        for ending in {name, name.removesuffix(PurePosixPath(name).suffix)}
        if f"/{_folded(ending)}".endswith(f"/{part}")
    ]
    return whole or [name for name in holding if part not in _folded(name.rpartition("/")[0])]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()

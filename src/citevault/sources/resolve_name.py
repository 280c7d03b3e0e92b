"""Turn what a user typed into the name of a source or of a folder of them."""

import os

from citevault.errors import NotFound
from citevault.evidence.escaping import printable
from citevault.settings import Settings, absolute
from citevault.sources import addresses, freshness
from citevault.sources.roots import all_roots, enclosing
from citevault.sources.source_names import SourceNames
from citevault.sources.visibility import Hidden, shown_files, shown_sources
from citevault.store import Database, Transaction, marks, under


def resolve(tx: Transaction, typed: str, visibilities: tuple[str, ...]) -> str:
    """A name must be exact, or be the path of something added. Near ones are only suggested.

    A name that is hidden from the reader is refused like one that never existed.
    """
    for candidate in candidates(tx, typed):
        if _is_known(tx, candidate, visibilities):
            return candidate
    if addresses.is_address(typed):  # which may hold a password
        [typed] = candidates(tx, typed)
    raise NotFound(f"There is no source {_tidy(typed)!r}.", _suggestion(tx, typed, visibilities))


def resolve_afresh(
    db: Database, settings: Settings, typed: str, visibilities: tuple[str, ...]
) -> str:
    """Like `resolve`, after a look at the file: one that was deleted is hidden from then on."""
    refresh(db, settings, typed)
    with db.read() as tx:
        return resolve(tx, typed, visibilities)


def refresh(db: Database, settings: Settings, typed: str) -> set[str]:
    """Read the named file again if it changed. Returns the paths that are not known to be fresh."""
    with db.read() as tx:
        names = candidates(tx, typed)
        rows = tx.rows(
            f"SELECT path FROM files WHERE name IN ({marks(names)}) UNION"
            " SELECT path FROM source_names n JOIN files USING (source_id)"
            f" WHERE n.name IN ({marks(names)})",
            *names,
            *names,
        )
    paths = {path for (path,) in rows}
    return paths - freshness.refresh(db, settings, paths).keys()


def candidates(tx: Transaction, typed: str) -> list[str]:
    """The names that it may stand for: itself, and that of the file or page at that place."""
    if addresses.is_address(typed):
        return [addresses.name_of(typed, tx.value("SELECT secret FROM name_key") or "")]
    names = [_tidy(typed)]
    if names[0] and "\0" not in typed:
        path = str(absolute(typed))
        if root := enclosing(all_roots(tx), path):
            names.append(SourceNames(tx).of(root, path, is_file=not os.path.isdir(path)))  # noqa: PTH112
    return names


def typed_digest(typed: str) -> str:
    """A digest as it is stored, from one that was typed with or without its prefix."""
    return "sha256:" + printable(typed).lower().removeprefix("sha256:")


def _tidy(typed: str) -> str:
    return printable(typed).rstrip("/")


def _is_known(tx: Transaction, name: str, visibilities: tuple[str, ...]) -> bool:
    hidden = Hidden(tx, visibilities)
    sources = (
        "SELECT s.* FROM source_names n JOIN sources s ON s.id = source_id"
        f" WHERE visibility IN ({marks(visibilities)}) AND {shown_sources(visibilities)}"
    )
    others = f"SELECT 1 FROM ({_unindexed(visibilities)}) AS n"
    for condition, values in (("n.name = ?", [name]), under("n.name", name)):
        # Most names have a current source, and then the rest of a folder need not be loaded.
        if tx.row(
            f"{sources} AND state = 'current' AND {condition} LIMIT 1", *visibilities, *values
        ):
            return True
        if tx.row(f"{others} WHERE {condition} LIMIT 1", *values):
            return True
        for source in tx.rows(f"{sources} AND {condition}", *visibilities, *values):
            if not hidden.version(source, source["digest"]):
                return True
    return False


def _unindexed(visibilities: tuple[str, ...]) -> str:
    """Selects the names of the files that are no source, and of what was added."""
    shown = shown_files(visibilities)
    return (
        f"SELECT name FROM files f WHERE source_id IS NULL AND {shown} UNION ALL"
        " SELECT name FROM roots r"
        f" WHERE NOT EXISTS (SELECT 1 FROM files f WHERE f.path = r.path AND NOT ({shown}))"
    )


def _suggestion(tx: Transaction, typed: str, visibilities: tuple[str, ...]) -> str:
    import difflib

    states = "state = 'current'" if Hidden(tx, visibilities).applies else "state != 'removed'"
    rows = tx.rows(
        f"SELECT name FROM sources WHERE {states} AND visibility IN ({marks(visibilities)})"
        f" UNION ALL {_unindexed(visibilities)}",
        *visibilities,
    )
    name, names = _tidy(typed), [row[0] for row in rows]
    near = [n for n in names if n.endswith(f"/{name}")] or difflib.get_close_matches(name, names)
    if near:
        return f"Did you mean {' or '.join(list(dict.fromkeys(near))[:3])}?"
    return "`citevault status --all` lists the sources."

"""Turn what a user typed into the name of a source or of a folder of them."""

from citevault.errors import NotFound
from citevault.settings import absolute
from citevault.sources.roots import all_roots, enclosing, printable
from citevault.store import Transaction, marks, under


def resolve(tx: Transaction, typed: str, visibilities: tuple[str, ...]) -> str:
    """A name must be exact, or be the path of something added. Near ones are only suggested."""
    name = printable(typed).rstrip("/")
    shown = marks(visibilities)
    visible = (
        "SELECT n.name FROM source_names n JOIN sources s ON s.id = source_id"
        f" WHERE visibility IN ({shown})"
    )
    unindexed = "SELECT name FROM files WHERE source_id IS NULL UNION ALL SELECT name FROM roots"
    known = f"SELECT name FROM ({visible} UNION ALL {unindexed}) AS known"
    candidates = [name]
    if name and "\0" not in typed:
        path = str(absolute(typed))
        if root := enclosing(all_roots(tx), path):
            candidates.append(root.name_of(path))
    for candidate in candidates:
        for condition, values in (("name = ?", [candidate]), under("name", candidate)):
            if tx.row(f"{known} WHERE {condition} LIMIT 1", *visibilities, *values):
                return candidate
    now = f"SELECT name FROM sources WHERE state != 'removed' AND visibility IN ({shown})"
    names = [row[0] for row in tx.rows(f"{now} UNION ALL {unindexed}", *visibilities)]
    raise NotFound(f"There is no source {name!r}.", _suggestion(name, names))


def _suggestion(name: str, names: list[str]) -> str:
    import difflib

    near = [n for n in names if n.endswith(f"/{name}")] or difflib.get_close_matches(name, names)
    if near:
        return f"Did you mean {' or '.join(list(dict.fromkeys(near))[:3])}?"
    return "`citevault status --all` lists the sources."

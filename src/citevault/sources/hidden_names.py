"""The names and paths of the files that were taken out or skipped."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import PurePath

from citevault.sources.mentions import NameFinder
from citevault.sources.roots import Root, all_roots, below, enclosing
from citevault.sources.source_names import SourceNames
from citevault.store import Transaction, marks, under, versions

SOURCE_IS_OUT = "(s.kind = 'file' AND s.state != 'current')"
FILE_IS_OUT = "(f.state = 'skipped')"
_BATCH = 1000


class HiddenNames:
    """Loads them when they are first needed. It lasts for one transaction."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._source_names = SourceNames(tx)

    @cached_property
    def former(self) -> set[str]:
        """Every name that a hidden file has had. Another file may have it now."""
        rows = self._tx.rows(
            "SELECT n.name FROM source_names n JOIN sources s ON s.id = n.source_id"
            f" WHERE {SOURCE_IS_OUT} UNION SELECT name FROM files f WHERE {FILE_IS_OUT}"
        )
        return {name for (name,) in rows}

    @cached_property
    def names(self) -> set[str]:
        """The names that only hidden files have, or had."""
        return {name.rstrip("/") for name in self.former - self.known(self.former)}

    def known(self, names: Iterable[str]) -> set[str]:
        """Those of the names that something which is shown has, or had."""
        wanted = list(set(names))
        known: set[str] = set()
        for start in range(0, len(wanted), _BATCH):
            batch = wanted[start : start + _BATCH]
            rows = self._tx.rows(
                "SELECT n.name FROM source_names n JOIN sources s ON s.id = n.source_id"
                f" WHERE n.name IN ({marks(batch)}) AND NOT {SOURCE_IS_OUT} UNION"
                f" SELECT name FROM files f WHERE name IN ({marks(batch)}) AND NOT {FILE_IS_OUT}",
                *batch,
                *batch,
            )
            known.update(name for (name,) in rows)
        return known

    def in_text(self, text: str) -> set[str]:
        """The hidden names and paths that stand in a text."""
        return self._finder.in_text(text)

    def has_path(self, path: str) -> bool:
        """Whether a path is, lies in or holds something hidden, and leads to nothing else."""
        if not any(below(path, own) or below(own, path) for own in self._paths):
            return False
        if any(below(root.path, path) for root in self._roots if not root.is_file):
            return False
        inside, values = under("path", path)
        shown = f"SELECT 1 FROM files f WHERE {inside} AND NOT {FILE_IS_OUT} LIMIT 1"
        return not self._tx.value(shown, *values)

    def is_hidden_copy(self, path: str, text: str) -> bool:
        """Whether text that was read straight from a path is that of a hidden file."""
        root = enclosing(self._roots, path)
        name = self._source_names.of(root, path, is_file=True) if root else None
        places = {path, *map(str, PurePath(path).parents)}
        if places.isdisjoint(self._paths) and self._not_current.isdisjoint((path, name)):
            return False  # without a query, since a list asks for each of its rows
        sources = self._tx.rows(
            "SELECT * FROM sources WHERE kind = 'file'"
            " AND (path = ? OR id IN (SELECT source_id FROM source_names WHERE name = ?))",
            path,
            name,
        )
        current = [source for source in sources if source["state"] == "current"]
        if len(current) < len(sources):  # several files may have had this path
            return not any(
                versions.digests_with(self._tx, source["id"], text) for source in current
            )
        return not current and not places.isdisjoint(self._paths)

    @cached_property
    def _roots(self) -> list[Root]:
        return all_roots(self._tx)

    @cached_property
    def _not_current(self) -> set[str]:
        """The paths and all the names of the files' sources that are not current."""
        rows = self._tx.rows(
            "SELECT s.path, n.name FROM sources s LEFT JOIN source_names n ON n.source_id = s.id"
            " WHERE s.kind = 'file' AND s.state != 'current'"
        )
        return {value for row in rows for value in row if value}

    @cached_property
    def _finder(self) -> NameFinder:
        return NameFinder(self.names | self._paths)

    @cached_property
    def _paths(self) -> set[str]:
        rows = self._tx.rows(
            f"SELECT path FROM (SELECT path FROM sources s WHERE {SOURCE_IS_OUT}"
            f" UNION SELECT path FROM files f WHERE {FILE_IS_OUT}"
            " UNION SELECT path FROM exclusions WHERE NOT missing) AS gone WHERE path IS NOT NULL"
            f" AND NOT EXISTS (SELECT 1 FROM files f WHERE path = gone.path AND NOT {FILE_IS_OUT})"
        )
        return {path for (path,) in rows}

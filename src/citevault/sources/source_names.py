"""Give each path its source name, and keep apart the names that masking makes alike.

A key leaves its hash in a name, but a password leaves nothing, since its hash would help to guess
it. So the second file or folder with such a name gets a number, and keeps it.
"""

from functools import cached_property
from pathlib import PurePath, PurePosixPath

from citevault.evidence.markers import REMOVED_IN_NAME
from citevault.sources.roots import UPLOADED, Root, distinct
from citevault.store import Transaction


class SourceNames:
    """Names paths, and remembers the names that it gave. It lasts for one transaction."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx

    def of(self, root: Root, path: str, *, is_file: bool) -> str:
        """The name that a path in this root has, or would get."""
        name = root.name_of(path)
        if REMOVED_IN_NAME not in name or path == root.path:
            return name
        if path not in self._by_path:
            folder = self.of(root, str(PurePath(path).parent), is_file=False)
            wanted = f"{folder}/{PurePosixPath(name).name}"
            self._by_path[path] = distinct(wanted, self._taken, is_file)
            self._taken.add(self._by_path[path])
        return self._by_path[path]

    @cached_property
    def _taken(self) -> set[str]:
        return set(self._by_path.values())

    @cached_property
    def _by_path(self) -> dict[str, str]:
        """The masked names of the known files, and of their folders."""
        found = {}
        for table in ("sources", "roots", "files"):  # a later one counts
            for path, name in self._tx.rows(
                f"SELECT path, name FROM {table} WHERE name LIKE ? AND path NOT LIKE ?",
                f"%{REMOVED_IN_NAME}%",
                f"{UPLOADED}%",
            ):
                place, own = PurePath(path), PurePosixPath(name)
                while REMOVED_IN_NAME in str(own):
                    found[str(place)] = str(own)
                    place, own = place.parent, own.parent
        return found

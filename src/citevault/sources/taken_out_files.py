"""Which files of a live reader's folder were removed, purged, ignored or deleted."""

from functools import cached_property
from pathlib import PurePath

from citevault.sources import exclusions, ignore_rules
from citevault.sources.hidden_names import SOURCE_IS_OUT
from citevault.sources.mentions import NameFinder
from citevault.sources.roots import all_roots, below
from citevault.sources.walk import EXCLUDED
from citevault.store import Transaction

_TAKEN_OUT = (
    exclusions.REMOVED,
    exclusions.PURGED,
    exclusions.ALIKE,
    exclusions.COPY,
    EXCLUDED,
    ignore_rules.LISTED,
)
"""How the reasons of such files begin. One that is skipped for its format is no secret."""


class TakenOutFiles:
    """Judges the names that a reader gives. It lasts for one transaction."""

    def __init__(self, tx: Transaction, folder: str | None, *, purged_only: bool = False) -> None:
        """Names are relative to `folder`. If that is not known, they may be to any folder."""
        self._tx = tx
        self._folder = folder
        self._purged_only = purged_only

    def has(self, name: str) -> bool:
        """Whether a file is taken out, or a folder holds only such files."""
        if self._folder:
            return self._has_path(PurePath(self._folder, name))
        parts = PurePath(name).parts
        places = {place for path in self._paths for place in (path, *path.parents)}
        return any(self._has_path(place) for place in places if place.parts[-len(parts) :] == parts)

    def are_named_in(self, text: str) -> bool:
        """Whether a text, such as a commit's subject, has a name that only such a file has."""
        return any(
            not any(path.endswith(f"/{name}") for path in self._shown)
            for name in self._finder.in_text(text)
        )

    def _has_path(self, path: PurePath) -> bool:
        if path not in self._holders and self._paths.isdisjoint((path, *path.parents)):
            return False
        return not any(below(shown, str(path)) for shown in self._shown)

    @cached_property
    def _holders(self) -> set[PurePath]:
        return {folder for path in self._paths for folder in path.parents}

    @cached_property
    def _finder(self) -> NameFinder:
        """Of every ending of each path. A bare word such as "build" is not taken for a name."""
        endings = {
            "/".join(path.parts[start:])
            for path in self._paths
            for start in range(1, len(path.parts))
        }
        return NameFinder(name for name in endings if "." in name or "/" in name)

    @cached_property
    def _shown(self) -> list[str]:
        rows = self._tx.rows("SELECT path, reason FROM files")
        return [path for path, reason in rows if not (reason or "").startswith(_TAKEN_OUT)]

    @cached_property
    def _paths(self) -> set[PurePath]:
        """Every path in the folder that such a file has, or had."""
        skipped = self._tx.rows("SELECT path, reason FROM files WHERE state = 'skipped'")
        reasons = (exclusions.PURGED,) if self._purged_only else _TAKEN_OUT
        paths = {path for path, reason in skipped if reason.startswith(reasons)}
        excluded = [one for one in exclusions.load(self._tx) if one.path and not one.missing]
        paths.update(one.path for one in excluded if one.purged or not self._purged_only)
        is_out = "s.state = 'purged'" if self._purged_only else SOURCE_IS_OUT
        roots = all_roots(self._tx)
        for path, name in self._tx.rows(
            "SELECT s.path, n.name FROM sources s JOIN source_names n ON n.source_id = s.id"
            f" WHERE {is_out} AND s.path IS NOT NULL"
        ):
            paths.add(path)
            paths.update(r.path + name[len(r.name) :] for r in roots if below(name, r.name))
        if folder := self._folder:
            paths = {path for path in paths if below(path, folder) and path != folder}
            # A reader goes on working when its whole folder is removed from the vault.
            if any(one.is_folder and below(folder, one.path or "") for one in excluded):
                paths -= {one.path for one in excluded if one.with_folder}
        return set(map(PurePath, paths))

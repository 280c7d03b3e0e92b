"""The first stage of a sync: what is on disk, and what the vault knew of it."""

import json
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from citevault.settings import Settings
from citevault.sources import attachments, exclusions, file_id, moved_folders, skips
from citevault.sources.attachments import file_of, is_attached
from citevault.sources.exclusions import Exclusion
from citevault.sources.identity import Identity
from citevault.sources.roots import UPLOADED, Root, all_roots, below, enclosing
from citevault.sources.source_names import SourceNames
from citevault.sources.walk import Seen, Walk
from citevault.store import Database, Row, Transaction, stored_path

_FILES = "SELECT f.*, file_hash, digest FROM files f LEFT JOIN sources s ON s.id = source_id"
_PATHS_OF_SOURCES = (
    "SELECT f.path FROM files f LEFT JOIN sources s ON s.id = source_id WHERE s.path IS NOT NULL"
)
_EXCLUDED = (exclusions.REMOVED, exclusions.PURGED, exclusions.ALIKE)


@dataclass(frozen=True)
class Scan:
    roots: list[Root]
    seen: dict[str, Seen]
    known: dict[str, Row]
    """The rows of `files` in the listed part, by path."""
    exclusions: list[Exclusion]
    is_whole: bool
    """Whether it covers every root."""
    of_attachments: bool = False
    """It lists the attachments of mail. Files on disk have a scan of their own, before this."""
    mails: frozenset[str] = frozenset()
    """The paths in the listed part that are known to have attachments."""

    def is_for(self, path: str | None) -> bool:
        return not path or is_attached(path) == self.of_attachments

    def has_departures(self) -> bool:
        """Whether a source or an excluded file has left the scanned part."""
        return any(row["source_id"] or row["reason"] in _EXCLUDED for row in self.gone())

    def gone(self) -> list[Row]:
        return [row for path, row in self.known.items() if path not in self.seen]

    def excluded_files(self) -> dict[str, Exclusion]:
        return {
            one.path: one
            for one in self.exclusions
            if one.path and not one.is_folder and not one.missing and self.is_for(one.path)
        }

    def new_paths(self) -> list[str]:
        """The files to read that have neither a source nor an exclusion."""
        excluded = self.excluded_files()
        return [
            path
            for path, entry in self.seen.items()
            if entry.status and path not in self.known and path not in excluded
        ]

    def absent_exclusions(self) -> list[Exclusion]:
        """Those whose files have left their paths since the last sync, and not with a drive."""
        unavailable = [entry.root.path for entry in self.seen.values() if entry.unavailable]
        return [
            exclusion
            for path, exclusion in self.excluded_files().items()
            if path not in self.seen
            and self.follows(exclusion)
            and not any(below(path, root) for root in unavailable)
            and not os.path.lexists(path if self.is_whole else file_of(path))
        ]

    def follows(self, exclusion: Exclusion) -> bool:
        """The files of an added folder that was removed whole are free to be added elsewhere."""
        if not self.is_for(exclusion.path):
            return False
        if exclusion.with_folder:
            return bool(exclusion.path and enclosing(self.roots, exclusion.path))
        return not exclusion.is_folder and not exclusion.is_only_a_version


def take(
    db: Database, settings: Settings, paths: Sequence[str] | None, taken_back: Collection[str]
) -> Scan:
    """List everything at or under `paths`, or under every root. Removed folders are left out,
    under whatever name they have now, unless they are among those `taken_back`."""
    _lift_folders(db, taken_back)
    scan = _list(db, settings, paths)
    new_paths = scan.new_paths()
    if new_paths and any(one.is_folder or not one.path for one in scan.exclusions):
        with db.write() as tx:
            placed = _place_by_name(tx, scan, new_paths)
            followed = moved_folders.follow_excluded(tx, new_paths)
        if placed or followed:
            _lift_folders(db, taken_back)
            return _list(db, settings, paths)
    return scan


def take_attachments(db: Database, files: Scan, mails: Collection[str]) -> Scan:
    """List the attachments of the mail in a scan, now that its files have been recorded.

    `mails` are the paths that have attachments, or had them before.
    """
    known: dict[str, Row] = {}
    seen = {}
    with db.read() as tx:
        for path in sorted(mails):
            rows = _known(tx, [path])
            mail = rows.pop(path, None)
            known |= {inner: row for inner, row in rows.items() if file_of(inner) == path}
            if not mail or not mail["source_id"] or not (entry := files.seen.get(path)):
                continue
            if mail["state"] == "unavailable":
                for inner in (inner for inner, row in rows.items() if row["source_id"]):
                    seen[inner] = Seen(entry.root, inner, unavailable=mail["reason"])
            for name in json.loads(mail["attachments"] or "[]"):
                inner = attachments.path_of(path, name)
                secret = skips.by_name(name.rpartition("/")[2], is_folder=False, named=True)
                # It has its mail's signature, and so is looked at whenever that changes.
                seen[inner] = Seen(entry.root, inner, None if secret else entry.status, secret)
        excluded = exclusions.load(tx)
    scan = replace(files, seen=seen, known=known, exclusions=excluded, of_attachments=True)
    if (new_paths := scan.new_paths()) and any(not one.path for one in excluded):
        with db.write() as tx:
            _place_by_name(tx, scan, new_paths)
            return replace(scan, exclusions=exclusions.load(tx))
    return scan


def identities(scan: Scan, paths: Collection[str]) -> dict[str, Identity]:
    """What each of these listed paths held before, if anything."""
    excluded = scan.excluded_files()
    found = {}
    for path in paths:
        if path in excluded:
            found[path] = Identity.of_exclusion(excluded[path])
        elif path in scan.known and scan.known[path]["source_id"]:
            found[path] = _identity(scan.known[path])
    return found


def departed(db: Database, scan: Scan) -> list[Identity]:
    """The sources and exclusions whose files are not where they were, listed or not."""
    found = [_identity(row) for row in scan.gone() if row["source_id"]]
    for row in _missing_elsewhere(db, scan):
        # A whole drive may be unplugged, and to compare all its text would take too long.
        is_alone = row["path"] not in scan.seen and os.path.lexists(Path(row["path"]).parent)
        found.append(replace(_identity(row), exact_only=not is_alone))
    long_gone = [
        one for one in scan.exclusions if (one.missing or not one.path) and scan.follows(one)
    ]
    return found + [Identity.of_exclusion(one) for one in scan.absent_exclusions() + long_gone]


def _missing_elsewhere(db: Database, scan: Scan) -> list[Row]:
    """The sources whose files are missing from places that the scan did not or could not list."""
    with db.read() as tx:
        paths = tx.rows(_PATHS_OF_SOURCES)
    missing = []
    for (path,) in paths:
        entry = scan.seen.get(path)
        is_settled = not entry.unavailable if entry else path in scan.known
        if not is_settled and scan.is_for(path) and not os.path.lexists(file_of(path)):
            missing.append(path)
    select = f"{_FILES} WHERE f.path = ? AND s.path IS NOT NULL"
    with db.read() as tx:
        return [row for path in missing for row in tx.rows(select, path)]


def _identity(row: Row) -> Identity:
    return Identity(
        path=row["path"],
        file_hash=row["file_hash"],
        digest=row["digest"],
        source_id=row["source_id"],
        file_id=file_id.id_in(row["signature"]),
    )


def _lift_folders(db: Database, paths: Collection[str]) -> None:
    if folders := [path for path in paths if Path(path).is_dir()]:
        with db.write() as tx:
            for folder in folders:
                exclusions.lift_folder(tx, folder)


def _place_by_name(tx: Transaction, scan: Scan, new_paths: Sequence[str]) -> bool:
    """Give a path to each exclusion that is known only by its name. Returns whether any got one."""
    unplaced = {one.name_hash: one for one in scan.exclusions if not one.path}
    names = SourceNames(tx)
    placed = False
    for path in new_paths if unplaced else ():
        name = PurePosixPath(names.of(scan.seen[path].root, path, is_file=True))
        for own_name, own_path in zip(
            (name, *name.parents), (path, *Path(path).parents), strict=False
        ):
            if exclusion := unplaced.pop(exclusions.hash_of_name(str(own_name)), None):
                exclusions.update(tx, replace(exclusion, path=str(own_path)))
                placed = True
    return placed


def _list(db: Database, settings: Settings, paths: Sequence[str] | None) -> Scan:
    with db.read() as tx:
        roots, excluded, known = all_roots(tx), exclusions.load(tx), _known(tx, paths)
    mails = {path for path, row in known.items() if row["attachments"]}
    for path in [path for path in known if attachments.SEPARATOR in path and is_attached(path)]:
        mails.add(file_of(path))
        del known[path]
    # An excluded file is listed, so that its exclusion can keep up with its text.
    barred = skips.vault_paths(settings)
    barred |= {one.path: one.reason for one in excluded if one.path and one.is_folder}
    seen = _walk(roots, barred, [root.path for root in roots] if paths is None else paths)
    is_whole = paths is None or all(any(below(r.path, path) for path in paths) for r in roots)
    return Scan(
        roots=roots,
        seen=_with_unavailable_files(seen, known),
        known=known,
        exclusions=excluded,
        is_whole=is_whole,
        mails=frozenset(mails),
    )


def _known(tx: Transaction, paths: Sequence[str] | None) -> dict[str, Row]:
    if paths is None:
        rows = tx.rows(f"{_FILES} WHERE f.path NOT LIKE '{UPLOADED}%'")
        return {row["path"]: row for row in rows}
    # Paths in a folder sort between its name with a separator, and with the character after that.
    within = f"{_FILES} WHERE f.path = ? OR (f.path > ? AND f.path < ?)"
    after = chr(ord(os.sep) + 1)
    return {
        row["path"]: row
        for path in (path.rstrip(os.sep) for path in paths)
        for row in tx.rows(within, path, path + os.sep, path + after)
    }


def _walk(roots: list[Root], barred: dict[str, str], paths: Sequence[str]) -> dict[str, Seen]:
    asked = set(paths)
    walks = {
        root.path: root
        for root in roots
        if any(str(folder) in asked for folder in (root.path, *Path(root.path).parents))
    }
    walks |= {path: root for path in asked - set(walks) if (root := enclosing(roots, path))}
    return {
        stored_path(seen.path): seen
        for within, root in sorted(walks.items())
        for seen in Walk(root, roots, barred).entries(within)
    }


def _with_unavailable_files(seen: dict[str, Seen], known: dict[str, Row]) -> dict[str, Seen]:
    """Files known to be in a folder that cannot be listed are unavailable, not deleted."""
    for folder, entry in [(path, entry) for path, entry in seen.items() if entry.unavailable]:
        held = [p for p, row in known.items() if row["source_id"] and below(p, folder)]
        if held or (entry.path == entry.root.path and Path(folder).is_dir() and entry.is_folder):
            del seen[folder]  # an empty folder that never held a source is no fault
        seen = {path: entry._replace(path=path, is_folder=False) for path in held} | seen
    return seen

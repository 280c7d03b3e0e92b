"""Recognise a folder in a new place by the files in it, and point the records there."""

import hashlib
import os
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path, PurePath

from citevault.sources import exclusions
from citevault.sources.attachments import is_attached
from citevault.sources.roots import Root, below
from citevault.store import Transaction, under

Members = Mapping[str, str | None]
"""The hash of each of a folder's files, by its path within the folder."""

_TABLES_WITH_PATHS = ("roots", "files", "sources", "exclusions", "case_sources")
MOST_HASHED = 50


def members_of(tx: Transaction, root: Root) -> Members:
    """The indexed files of an added folder. An added file is its own only member, as "."."""
    inside, values = under("f.path", root.path)
    rows = tx.rows(
        f"SELECT f.path, file_hash FROM files f JOIN sources s ON s.id = source_id WHERE {inside}",
        *values,
    )
    return {
        os.path.relpath(path, root.path): file_hash
        for path, file_hash in rows
        if not is_attached(path)
    }


def has_the_names(folder: str, members: Members) -> bool:
    """Whether at least half of the members' names are in the folder."""
    present = sum(Path(folder, name).is_file() for name in members)
    return bool(present) and 2 * present >= len(members)


def has_the_files(folder: str, members: Members) -> bool:
    """Whether it has their names, and some of them unchanged: many folders have a README.md."""
    if not has_the_names(folder, members):
        return False
    present = [name for name in members if Path(folder, name).is_file()][:MOST_HASHED]
    unchanged = sum(hash_of_file(Path(folder, name)) == members[name] for name in present)
    return 3 * unchanged >= len(present)


def point_to(tx: Transaction, moves: Mapping[str, str]) -> None:
    """Rewrite each stored path that lies in a key of `moves`, to lie in its value."""
    for table in _TABLES_WITH_PATHS:
        _rewrite_paths(tx, table, moves)


def follow_excluded(tx: Transaction, new_paths: Collection[str]) -> bool:
    """Move the exclusion of each removed folder that was renamed. Returns whether any was."""
    known = exclusions.load(tx)
    followed = False
    for folder in known:
        if not (folder.is_folder and folder.path):
            continue
        members = {
            os.path.relpath(one.path, folder.path): one.file_hash
            for one in known
            if one.path and one.file_hash and below(one.path, folder.path)
            if not is_attached(one.path)
        }
        if has_the_names(folder.path, members):
            continue
        place = _likeliest_place(members, new_paths)
        # A folder into which the files were merged has others too, which are not to be left out.
        if place and has_the_files(place, members) and not _has_sources(tx, place):
            _rewrite_paths(tx, "exclusions", {folder.path: place})
            followed = True
    return followed


def _likeliest_place(members: Members, paths: Collection[str]) -> str | None:
    """The folder in which the most of the paths have the members' names."""
    places: Counter[str] = Counter()
    for path in paths:
        for folder in PurePath(path).parents:
            if path[len(str(folder)) :].lstrip(os.sep) in members:
                places[str(folder)] += 1
    if not places:
        return None
    [(place, count)] = places.most_common(1)
    return place if 2 * count >= sum(below(path, place) for path in paths) else None


def _has_sources(tx: Transaction, folder: str) -> bool:
    inside, values = under("path", folder)
    return bool(tx.value(f"SELECT 1 FROM files WHERE source_id > 0 AND {inside} LIMIT 1", *values))


def _rewrite_paths(tx: Transaction, table: str, moves: Mapping[str, str]) -> None:
    # In two steps, since one folder's new path may be another's old one. No real path begins
    # with the mark. Inner folders go first, as they may have moved apart from the outer.
    for old in sorted(moves, reverse=True):
        inside, values = under("path", old)
        tx.run(
            f"UPDATE {table} SET path = '>' || ? || substr(path, length(?) + 1) WHERE {inside}",
            moves[old],
            old,
            *values,
        )
    if table in ("roots", "files"):  # what was known of the new place gives way
        tx.run(f"DELETE FROM {table} WHERE '>' || path IN (SELECT path FROM {table})")
    tx.run(f"UPDATE {table} SET path = substr(path, 2) WHERE path LIKE '>%'")


def hash_of_file(file: Path) -> str | None:
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None

"""When a vault is copied or moved together with its notes, point it to those that came along."""

import os
from pathlib import Path

from citevault.settings import FILE_NAME, Settings
from citevault.sources import moved_folders, roots, skips
from citevault.sources.roots import Root
from citevault.sources.walk import Walk
from citevault.store import Database, Transaction, stored_path


def follow_vault(db: Database, settings: Settings) -> None:
    """Keep each added folder where it was, or point it to its counterpart beside the vault."""
    here = settings.vault
    with db.write() as tx:
        homes = dict(map(tuple, tx.rows("SELECT path, vault FROM roots")))
        moves = {}
        for root in roots.all_roots(tx):
            home = Path(homes[root.path]) if homes[root.path] else _earlier_home(tx, root, here)
            if home == here:
                continue
            if _is_vault(home) and not db.path.is_relative_to(here):
                return  # the other folder uses this very database
            place = os.path.normpath(here / os.path.relpath(root.path, home))
            came_along = place != root.path and _came_along(tx, settings, root, home, place)
            moves[root.path] = place if came_along else root.path
        moved_folders.point_to(tx, moves)
        tx.run("UPDATE roots SET vault = ?", stored_path(str(here)))


def _came_along(tx: Transaction, settings: Settings, root: Root, home: Path, place: str) -> bool:
    if Path(root.path).is_relative_to(home):
        # A restored backup has the vault's own files, and none of the notes.
        walk = Walk(Root(place, root.name, root.is_file), [], skips.vault_paths(settings))
        is_left_behind = Path(root.path).exists() and not any(s.status for s in walk.seen(place))
        return Path(place).exists() and not is_left_behind
    if Path(root.path).exists() and not _is_vault(home):
        return False  # the vault has moved, and this folder has stayed
    return moved_folders.has_the_names(place, moved_folders.members_of(tx, root))


def _earlier_home(tx: Transaction, root: Root, here: Path) -> Path:
    """Release 0.1.0 did not record where the vault was, so its files have to tell."""
    path = Path(root.path)
    if path.is_relative_to(here) or here.is_relative_to(path):
        return here
    members = moved_folders.members_of(tx, root)
    for folder in (path, *path.parents):
        place = str(here / path.relative_to(folder))
        if path.exists() and not _is_vault(folder):
            continue
        if folder == path and not path.exists():
            # Not even a folder's name points to this place, so the files' contents must.
            is_same = moved_folders.has_the_files(place, members)
        else:
            is_same = moved_folders.has_the_names(place, members)
        if is_same:
            return folder
    return here


def _is_vault(folder: Path) -> bool:
    return os.path.isfile(folder / FILE_NAME)  # noqa: PTH113

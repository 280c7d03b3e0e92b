"""Admit the paths that a principal names, and remember them as roots."""

import os
from collections.abc import Sequence
from dataclasses import replace

from citevault.access import Principal
from citevault.errors import Conflict, Forbidden, InvalidInput, NotFound
from citevault.settings import Settings, absolute
from citevault.sources import roots
from citevault.sources.catalog import stored_path
from citevault.sources.roots import Options, Root, enclosing
from citevault.sources.sync import barred_paths
from citevault.sources.walk import Walk
from citevault.store import Database, Transaction


def register(
    db: Database,
    settings: Settings,
    principal: Principal,
    named: Sequence[str | os.PathLike[str]],
    options: Options,
) -> list[str]:
    """The paths to sync. One that is refused leaves nothing of the others behind."""
    if not named:
        raise InvalidInput("No path was given.", "Name a folder or a file.")
    with db.write() as tx:
        require_keeper(tx)
        paths = [admit(tx, settings, principal, path) for path in named]
        for path in sorted(paths):  # outer folders first, since they name what is in them
            _remember(tx, settings, principal, path, options)
    return paths


def require_keeper(tx: Transaction, hint: str = "Do it there, or upload the files.") -> None:
    if not tx.keeps_files():
        keeper = tx.value("SELECT name FROM keeper")
        message = f"Only the node {keeper} has the vault's folders, and this is another."
        raise Conflict(message, hint)


def admit(
    tx: Transaction, settings: Settings, principal: Principal, named: str | os.PathLike[str]
) -> str:
    text = os.fspath(named)
    if not text or "\0" in text or text != stored_path(text):
        raise InvalidInput(f"{text!r} is not a usable path.", "Name a folder or a file.")
    path = absolute(text)
    # Authority comes first, so that an agent cannot learn which paths exist.
    if not principal.owner:
        _require_allowed(tx, settings, principal, str(path))
    if not os.path.exists(path):  # noqa: PTH110
        raise NotFound(f"There is no file or folder {path}.", "Check the path.")
    return str(path)


def _require_allowed(tx: Transaction, settings: Settings, principal: Principal, path: str) -> None:
    added = [root for root in roots.all_roots(tx) if root.by_owner]
    allowed = [Root(str(folder), folder.name) for folder in settings.access.allowed_folders]
    granted = enclosing(added, path) or enclosing(allowed, path)
    if not granted:
        raise Forbidden(
            f"{principal.name} may not use {path}: it is outside the added and allowed folders.",
            "The owner can add its folder, or list that under [access] allowed_folders.",
        )
    if reason := _skipped(tx, settings, granted, added, path):
        raise Forbidden(f"{principal.name} may not use {path}. {reason}", "Only the owner may.")


def _skipped(
    tx: Transaction, settings: Settings, outer: Root, known: list[Root], path: str
) -> str | None:
    """Why a walk of `outer` would not reach the path."""
    return Walk(outer, known, barred_paths(tx, settings)).obstacle(path)


def _remember(
    tx: Transaction, settings: Settings, principal: Principal, path: str, options: Options
) -> None:
    if principal.owner:
        tx.run("DELETE FROM exclusions WHERE path = ?", path)
    known = roots.all_roots(tx)
    outer = enclosing(known, path)
    is_file = not os.path.isdir(path)  # noqa: PTH112
    if outer and outer.path == path:
        root = replace(outer, is_file=is_file, by_owner=outer.by_owner or principal.owner)
    elif (
        outer
        and outer.with_options(options) == outer
        and not _skipped(tx, settings, outer, known, path)
    ):
        return  # it is covered already
    else:
        root = roots.new_root(known, path, is_file=is_file, by_owner=principal.owner)
    roots.save(tx, root.with_options(options))

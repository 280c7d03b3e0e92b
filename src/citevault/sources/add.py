"""Validate the paths that a principal names, and remember them as roots."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from citevault.access import Principal
from citevault.errors import Conflict, Forbidden, InvalidInput, NotFound
from citevault.settings import Settings, absolute
from citevault.sources import addresses, attachments, exclusions, moved_folders, roots, skips
from citevault.sources.roots import Options, Root, below, enclosing
from citevault.sources.source_names import SourceNames
from citevault.sources.walk import Walk, has_entries
from citevault.store import Database, Transaction, stored_path, under


@dataclass(frozen=True)
class Registered:
    paths: list[str]
    """To be synced."""
    warnings: list[str]


def register(
    db: Database,
    settings: Settings,
    principal: Principal,
    named: Sequence[str | os.PathLike[str]],
    options: Options,
) -> Registered:
    """Remember the paths as roots. One that is refused leaves nothing of the others behind."""
    if not named:
        raise InvalidInput("No path was given.", "Name a folder or a file.")
    warnings = []
    with db.write() as tx:
        require_keeper(tx)
        paths = [
            _attachment(tx, principal, path) or validate_path(tx, settings, principal, path)
            for path in named
        ]
        for path in sorted(paths):  # outer folders first, since they name what is in them
            if attachments.is_attached(path):
                continue
            if principal.owner and (moved := _moved_root(tx, path)):
                moved_folders.point_to(tx, {moved.path: path})
                warnings.append(f"{moved.name} was at {moved.path}, and is now read from {path}.")
            _remember(tx, settings, principal, path, options)
    return Registered(paths, warnings)


def _attachment(tx: Transaction, principal: Principal, named: str | os.PathLike[str]) -> str | None:
    """The owner takes an attachment back by naming it as if its mail were a folder."""
    text = os.fspath(named)
    if not principal.owner or "\0" in text or text != stored_path(text):
        return None
    return attachments.known_at(tx, absolute(text))


def require_keeper(tx: Transaction, hint: str = "Do it there, or upload the files.") -> None:
    """Refuse on a node that does not have the vault's folders."""
    if not tx.keeps_files():
        keeper = tx.value("SELECT name FROM keeper")
        message = f"Only the node {keeper} has the vault's folders, and this is another."
        raise Conflict(message, hint)


def validate_address(principal: Principal, address: str) -> None:
    """An agent could be led to send private text in an address, or to read the local network."""
    principal.require_owner("add a web address")
    addresses.parsed(address)


def validate_path(
    tx: Transaction, settings: Settings, principal: Principal, named: str | os.PathLike[str]
) -> str:
    """The absolute path, if it exists and the principal may use it."""
    text = os.fspath(named)
    if not text or "\0" in text or text != stored_path(text):
        raise InvalidInput(f"{text!r} is not a usable path.", "Name a folder or a file.")
    path = absolute(text)
    # Authority comes first, so that an agent cannot learn which paths exist.
    if not principal.owner:
        _require_allowed(tx, settings, principal, str(path))
    if not os.path.exists(path):  # noqa: PTH110
        raise _missing(str(path))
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
    own_files = skips.vault_paths(settings)
    if reason := Walk(granted, [], own_files, ignore_files=()).obstacle(path):
        raise Forbidden(f"{principal.name} may not use {path}. {reason}", "Only the owner may.")
    # What the owner took out or ignores is refused like a path that does not exist.
    if Walk(granted, added, exclusions.reasons_by_path(tx)).obstacle(path):
        raise _missing(path)


def _missing(path: str) -> NotFound:
    return NotFound(f"There is no file or folder {path}.", "Check the path.")


def _moved_root(tx: Transaction, path: str) -> Root | None:
    """The added folder that has left its place, and whose files are now at this path."""
    inside, values = under("path", path)
    if not Path(path).is_dir() or tx.value(f"SELECT 1 FROM files WHERE {inside} LIMIT 1", *values):
        return None
    for root in roots.all_roots(tx):
        if root.is_file or below(path, root.path):
            continue
        if has_entries(Path(root.path), count_hidden=False):
            continue
        if moved_folders.has_the_files(path, moved_folders.members_of(tx, root)):
            return root
    return None


def _remember(
    tx: Transaction, settings: Settings, principal: Principal, path: str, options: Options
) -> None:
    known = roots.all_roots(tx)
    outer = enclosing(known, path)
    is_file = not Path(path).is_dir()
    barred = skips.vault_paths(settings) | exclusions.reasons_by_path(tx)
    barred.pop(path, None)  # the sync takes it back
    if outer and outer.path == path:
        root = replace(outer, is_file=is_file, by_owner=outer.by_owner or principal.owner)
    elif (
        outer
        and outer.with_options(options) == outer
        and not Walk(outer, known, barred).obstacle(path)
    ):
        return  # it is covered already
    else:
        root = roots.new_root(known, path, is_file=is_file, by_owner=principal.owner)
        if outer:
            root = replace(root, name=SourceNames(tx).of(outer, path, is_file=is_file))
    roots.save(tx, root.with_options(options), settings.vault)

"""The keeper: of the nodes on one database, the one with the added folders and the Markdown."""

import shutil
import socket
from dataclasses import dataclass

from citevault.context import Context
from citevault.errors import InvalidInput, validate_text
from citevault.memory import files as memory_files
from citevault.store import Transaction, liveness, outbox
from citevault.store.clock import timestamp
from citevault.wiki import drafts, files, pages
from citevault.wiki.packs import current

NAME_CHARS = 100
_FOLDERS = ("wiki", "memory", current.FOLDER)


@dataclass(frozen=True)
class Keeper:
    name: str
    here: bool
    warnings: list[str]


def keeper(context: Context) -> Keeper:
    """Say which node is the keeper, and warn if it is not watching."""
    with context.db.read() as tx:
        name = tx.value("SELECT name FROM keeper") if tx.is_postgres else socket.gethostname()
        here = tx.keeps_files()
        waiting = tx.value("SELECT count(*) FROM outbox")
    if here or liveness.any_alive(context.db, liveness.WATCHER):
        return Keeper(name, here, [])
    return Keeper(name, here, [f"It is not watching now. Files that wait for it: {waiting:,}."])


def take_over(context: Context, name: str) -> Keeper:
    """Make this node the keeper. Its old files are put aside, or they would be taken for edits."""
    validate_text(name, "name", NAME_CHARS)
    db, vault = context.db, context.settings.vault
    warnings = []
    if not context.settings.store.url:
        raise InvalidInput("A vault on SQLite has only this node.", "`citevault migrate` moves it.")
    with outbox.writing(db, vault), db.write() as tx:
        if not tx.keeps_files():
            aside = vault / outbox.KEPT / timestamp(tx.now()).replace(":", "")
            for folder in _FOLDERS:
                if not (vault / folder).exists():
                    continue
                (aside / folder).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(vault / folder, aside / folder)
                warnings.append(f"The {folder} that was here is now in {aside}.")
            write_all_afresh(tx)
        appoint(tx, name)
    return Keeper(name, True, warnings + files.flush(context))


def appoint(tx: Transaction, name: str | None) -> None:
    """Record this node as the keeper."""
    tx.run("DELETE FROM keeper")
    tx.run("INSERT INTO keeper (node, name) VALUES (?, ?)", tx.node, name or socket.gethostname())


def write_all_afresh(tx: Transaction) -> None:
    """Queue every one of the vault's own files to be written."""
    tx.run("DELETE FROM vault_files")
    for path, text in texts(tx).items():
        outbox.put(tx, path, text)


def texts(tx: Transaction) -> dict[str, str]:
    """What each of the vault's own files should hold, by its path."""
    return derived(tx) | {page.path: pages.text_of(tx, page) for page in pages.live(tx)}


def derived(tx: Transaction) -> dict[str, str]:
    """What the vault's own files other than pages should hold, by path."""
    found = {drafts.path_of(item): drafts.text_of(item) for item in drafts.pending(tx)}
    found |= memory_files.wanted(tx)
    if tx.value("SELECT 1 FROM pages LIMIT 1"):
        found |= current.wanted(tx)
    return found

"""Run the steps that mask an old vault's credentials, in order."""

import json
import logging

from citevault.context import Context
from citevault.errors import StoreError
from citevault.index import passages
from citevault.maintenance import keeper
from citevault.maintenance.old_secrets import copies, originals, rows, stored_names
from citevault.maintenance.old_secrets.replacer import Replacer
from citevault.store import Transaction, outbox
from citevault.wiki import files

MASK = "mask_secrets"
SCRUB = "scrub_secrets "
"""Followed by the names to tell the user, as JSON."""
_LISTED = 10

log = logging.getLogger("citevault")


def run(context: Context) -> None:
    """Mask the secrets, rewrite the database's file, and tell the user."""
    db = context.db
    files.refresh(context)  # a hand edit of a page is taken in before that page is written again
    with outbox.writing(db, context.settings.vault), db.write() as tx:
        if tx.run("DELETE FROM upkeep WHERE task = ?", MASK):
            names = _mask(tx, context)
            tx.run("INSERT INTO upkeep (task) VALUES (?)", SCRUB + json.dumps(names))
    try:
        files.flush(context)
        # Even if none was found: the free pages may hold versions that were pruned.
        unreached = db.scrub()
    except StoreError as error:
        log.warning("Old credentials may still be on disk; the next command tries again. %s", error)
        return
    with db.write() as tx:
        done = tx.rows("DELETE FROM upkeep WHERE task LIKE ? RETURNING task", f"{SCRUB}%")
    for [task] in done:
        if names := json.loads(task.removeprefix(SCRUB)):
            log.warning("%s", _notice(names, unreached))


def _mask(tx: Transaction, context: Context) -> list[str]:
    """Mask everything. Returns the names of what held a credential, shortened for the notice."""
    vault = context.settings.vault
    replacer = Replacer()
    names = [
        *stored_names.mask_names(tx, replacer),
        *originals.mask_versions(tx, replacer),
        *originals.mask_uploads(tx, context.settings),
        *rows.learn_from_typed_text(tx, replacer),
        *copies.learn_from_packs(vault, replacer),
    ]
    if not names:
        return []
    before = keeper.texts(tx)
    waiting = {path for [path] in tx.rows("SELECT path FROM outbox")}
    rows.rewrite(tx, replacer)
    after = keeper.texts(tx)
    for path in before.keys() | after.keys():
        is_absent = path in before and path not in waiting and not (vault / path).exists()
        if is_absent and tx.keeps_files():  # as in a checkout of a branch without the wiki
            tx.run("DELETE FROM outbox WHERE path = ?", path)
        elif before.get(path) != after.get(path):
            outbox.put(tx, path, after.get(path))
    passages.forget_removed(tx)
    copies.rewrite(tx, vault, replacer)
    names = list(dict.fromkeys(map(replacer.name, names)))
    if len(names) > _LISTED:
        return [*names[:_LISTED], f"and {len(names) - _LISTED:,} more"]
    return names


def _notice(names: list[str], unreached: list[str]) -> str:
    return " ".join(
        [
            f"This vault held credentials from: {', '.join(names)}.",
            "They are now masked in its database and its files; your own files were not changed.",
            "Git history, backups and copies made elsewhere may still hold them, so change them.",
            *(f"Not reached: {place}" for place in unreached),
            "`citevault sync` computes the vectors of the masked passages.",
        ]
    )

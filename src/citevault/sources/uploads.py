"""Files that were sent to the vault. They have no folder, so the store keeps their bytes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from citevault.errors import Conflict, InvalidInput
from citevault.progress import Progress
from citevault.settings import Settings
from citevault.sources import catalog, intake, skips
from citevault.sources.catalog import FileResult
from citevault.sources.intake import Intake, Outcome
from citevault.sources.roots import UPLOADED, Options, Root, distinct, printable
from citevault.sources.workers import take_in_all
from citevault.store import Database, Row, Transaction

FOLDER = "uploads"
NAME_CHARS = 255
_UNUSABLE = re.compile(r"[\x00-\x1f\x7f\\]|(^|/)(\.{1,2}|\s*)(/|$)")


def folder_of(principal: str) -> str:
    return f"{FOLDER}/{principal}"


def names_for(principal: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Each sender has a folder of names, so that nobody replaces another's upload."""
    if not files:
        raise InvalidInput("No file was sent.", "Send each in a form field named file.")
    for name in files:
        if len(name) > NAME_CHARS or _UNUSABLE.search(name):
            hint = f"Use a relative name of up to {NAME_CHARS} characters, such as notes/tea.md."
            raise InvalidInput(f"A file cannot be named {name[:80]!r}.", hint)
        if secret := skips.by_name(name.rpartition("/")[2], is_folder=False, named=True):
            raise InvalidInput(f"{name} was refused. {secret}", "Nothing was stored.")
    named = {f"{folder_of(principal)}/{printable(name)}": data for name, data in files.items()}
    if len(named) < len(files):
        raise InvalidInput("Two files have the same name.", "Rename one.")
    return named


def stage(tx: Transaction, job: str, files: Mapping[str, bytes], options: Options) -> None:
    root = Root("", FOLDER).with_options(options)
    tx.run_many(
        "INSERT INTO uploads (name, job, namespace, doc_type, encoding, data)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        [(name, job, root.namespace, root.doc_type, root.encoding, files[name]) for name in files],
    )


def hand_on(tx: Transaction, job: str, successor: str) -> None:
    if not tx.run("UPDATE uploads SET job = ? WHERE job = ?", successor, job):
        raise Conflict(f"{job} has no upload left to read.", "Send the files that failed again.")


def drop_staged(tx: Transaction, job: str) -> None:
    tx.run("DELETE FROM uploads WHERE job = ?", job)


def take_in(
    db: Database, settings: Settings, job: str, names: list[str], progress: Progress
) -> list[FileResult]:
    """One that cannot be read is dropped, and leaves the earlier one of its name as it was."""
    results = []
    for done, name in enumerate(names):
        progress("Reading", done, len(names))
        with db.read() as tx:
            staged = tx.row("SELECT * FROM uploads WHERE name = ? AND job = ?", name, job)
        results.append(_adopt(db, settings, staged) if staged else _earlier(db, name))
    progress("Reading", len(names), len(names))
    return results


def follow(db: Database, settings: Settings) -> Iterator[FileResult]:
    """As a sync does for files: read again those that today's readers would read otherwise."""
    with db.read() as tx:
        rows = tx.rows(
            "SELECT id, f.name, namespace, doc_type, encoding, recipe, reason FROM uploads u"
            " JOIN files f ON f.path = ? || u.name WHERE job IS NULL",
            UPLOADED,
        )
    for row in rows:
        if row["recipe"] == intake.recipe(_root(row), row["name"], settings.encoders):
            yield FileResult(row["name"], "unchanged", row["reason"])
            continue
        with db.read() as tx:
            upload = tx.row("SELECT * FROM uploads WHERE id = ?", row["id"])
        if upload:
            yield _adopt(db, settings, upload)


def _adopt(db: Database, settings: Settings, upload: Row) -> FileResult:
    name, data = upload["name"], upload["data"]
    file = Intake(_root(upload), UPLOADED + name, name, len(data), None, settings.encoders, data)
    [outcome] = take_in_all([file])
    with db.write() as tx:
        if not tx.value("SELECT 1 FROM uploads WHERE id = ? AND name = ?", upload["id"], name):
            return FileResult(name, "skipped", "It was removed or replaced while it was read.")
        if not outcome.content:
            tx.run("DELETE FROM uploads WHERE id = ? AND job IS NOT NULL", upload["id"])
            if tx.value("SELECT 1 FROM files WHERE path = ?", outcome.path):
                return FileResult(name, "failed", f"{outcome.reason} The earlier version stays.")
            return catalog.unchanged(name, outcome.state, outcome.reason)
        tx.run("DELETE FROM uploads WHERE name = ? AND id < ?", name, upload["id"])
        tx.run("UPDATE uploads SET job = NULL WHERE id = ?", upload["id"])
        return catalog.record(tx, _distinct(tx, outcome))[0]


def _distinct(tx: Transaction, outcome: Outcome) -> Outcome:
    """An added folder may be called uploads too."""
    assert outcome.content
    name = tx.value("SELECT name FROM files WHERE path = ?", outcome.path) or outcome.name
    taken: set[str] = set()
    while tx.value("SELECT 1 FROM files WHERE name = ? AND path != ?", name, outcome.path):
        taken.add(name)
        name = distinct(outcome.name, taken, is_file=True)
    source = replace(outcome.content.source, name=name, path=None)
    return replace(outcome, name=name, content=replace(outcome.content, source=source))


def _earlier(db: Database, name: str) -> FileResult:
    """Of an upload whose bytes are no longer waiting."""
    with db.read() as tx:
        if tx.value("SELECT 1 FROM uploads WHERE name = ? AND job IS NULL", name):
            return FileResult(
                name, "skipped", "An earlier try or a later upload has dealt with it."
            )
    return FileResult(
        name, "failed", "It was unreadable or removed, and is not kept. Send it again."
    )


def _root(upload: Row) -> Root:
    return Root("", FOLDER, False, upload["namespace"], upload["doc_type"], upload["encoding"])

"""Files that were uploaded or fetched. They have no folder, so the store keeps their bytes."""

import json
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from citevault.errors import Conflict, InvalidInput
from citevault.evidence.escaping import printable
from citevault.progress import Progress
from citevault.settings import Settings
from citevault.sources import catalog, read_file, skips
from citevault.sources.catalog import FileResult
from citevault.sources.read_file import FileOutcome, FileToRead, Served
from citevault.sources.read_in_parallel import read_all
from citevault.sources.roots import UPLOADED, Options, Root, distinct
from citevault.store import Database, Row, Transaction
from citevault.store.outbox import hash_of

FOLDER = "uploads"
NAME_CHARS = 255
NAMED = 3
SentAs = Literal["new", "unchanged", "replacement"]
_UNUSABLE = re.compile(r"[\x00-\x1f\x7f\\]|(^|/)(\.{1,2}|\s*)(/|$)")


@dataclass(frozen=True)
class Sent:
    """A file that is ready to be stored for its job."""

    name: str
    root: Root
    """Its options."""
    file_hash: str
    """Of the bytes that were sent, which differ from `data` if a credential was masked."""
    data: bytes


@dataclass(frozen=True)
class Fetched:
    name: str
    address: str
    """Without credentials."""
    served: Served
    data: bytes


@dataclass(frozen=True)
class _Earlier:
    root: Root
    file_hash: str | None


def folder_of(principal: str) -> str:
    return f"{FOLDER}/{principal}"


def name_as_chosen(sent: str) -> str:
    """Undo the escape that browsers and curl give a quotation mark in a form's file name."""
    return sent.replace("%22", '"')


def names_for(db: Database, principal: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Check the files' names, and put them in the sender's own folder of names.

    So nobody replaces another's upload.
    """
    from citevault.evidence.secrets.typed import has_credential

    if not files:
        raise InvalidInput("No file was sent.", "Send each in a form field named file.")
    for name in files:
        if len(name) > NAME_CHARS or _UNUSABLE.search(name):
            hint = f"Use a relative name of up to {NAME_CHARS} characters, such as notes/tea.md."
            raise InvalidInput(f"A file cannot be named {name[:80]!r}.", hint)
        if secret := skips.by_name(name.rpartition("/")[2], is_folder=False, named=True):
            raise InvalidInput(f"{name} was refused. {secret}", "Nothing was stored.")
    named = {}
    for name, data in files.items():
        stored = f"{folder_of(principal)}/{printable(name)}"
        if has_credential(printable(name)):
            with db.write() as tx:
                stored = masked_name(tx, stored)
        named[stored] = data
    if len(named) < len(files):
        raise InvalidInput("Two files have the same name.", "Rename one.")
    return named


def masked_name(tx: Transaction, name: str) -> str:
    """Mask an upload's name, in the same way each time that it is sent. It may write.

    The name as it was sent is kept nowhere, so only a hash can tell two passwords apart. Its key
    is the vault's secret with the sender's name, so that another sender cannot test guesses.
    """
    from citevault.evidence.secrets.typed import masked_path

    _, principal, own_name = name.split("/", 2)
    return f"{folder_of(principal)}/{masked_path(own_name, hash_key=name_key(tx) + principal)}"


def name_key(tx: Transaction) -> str:
    """The vault's secret for hashes in names. It is made when it is first needed."""
    secret: str | None = tx.value("SELECT secret FROM name_key")
    if not secret:
        secret = secrets.token_hex(32)
        tx.run("INSERT INTO name_key (secret) VALUES (?)", secret)
    return secret


def prepare(
    db: Database, settings: Settings, files: Mapping[str, bytes], options: Options
) -> list[Sent]:
    """Mask each file's credentials, and give it the options of the earlier upload of its name."""
    prepared = []
    for name, data in files.items():
        with db.read() as tx:
            root = _inherited(_latest(tx, name), data).with_options(options)
        masked = read_file.to_stage(_file_to_read(settings, root, name, data))
        prepared.append(Sent(name=name, root=root, file_hash=hash_of(data), data=masked))
    return prepared


def compare(tx: Transaction, files: Sequence[Sent]) -> dict[str, SentAs]:
    """How each file stands to the latest upload of its name."""
    found: dict[str, SentAs] = {}
    for file in files:
        if latest := _latest(tx, file.name):
            found[file.name] = "unchanged" if latest.file_hash == file.file_hash else "replacement"
        else:
            found[file.name] = "new"
    return found


def require_no_replacement(sent_as: Mapping[str, SentAs]) -> None:
    if names := [name for name, status in sent_as.items() if status == "replacement"]:
        message = f"This would replace {listed(names)}, which had other contents."
        raise Conflict(message, "Nothing was stored. Confirm the replacement, or use another name.")


def listed(names: Sequence[str]) -> str:
    """The first few names, as their sender gave them."""
    first = ", ".join(name.split("/", 2)[2] for name in names[:NAMED])
    return f"{first} and {len(names) - NAMED:,} more" if len(names) > NAMED else first


def stage(tx: Transaction, job: str, files: Sequence[Sent]) -> None:
    """Store the files until their job runs."""
    tx.run_many(
        "INSERT INTO uploads (name, job, namespace, doc_type, encoding, data)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        [(f.name, job, f.root.namespace, f.root.doc_type, f.root.encoding, f.data) for f in files],
    )


def hand_on(tx: Transaction, job: str, successor: str) -> None:
    """Give a job's unread files to the job that retries it."""
    if not tx.run("UPDATE uploads SET job = ? WHERE job = ?", successor, job):
        raise Conflict(f"{job} has no upload left to read.", "Send the files that failed again.")


def drop_staged(tx: Transaction, job: str) -> None:
    tx.run("DELETE FROM uploads WHERE job = ?", job)


def take_in(
    db: Database, settings: Settings, job: str, names: list[str], progress: Progress
) -> list[FileResult]:
    """Index a job's files. One that cannot be read is dropped, and its earlier version stays."""
    results, held_secret = [], False
    for done, name in enumerate(names):
        progress("Reading", done, len(names))
        with db.read() as tx:
            staged = tx.row("SELECT * FROM uploads WHERE name = ? AND job = ?", name, job)
        if not staged:
            results.append(_result_without_bytes(db, name))
            continue
        outcome = _read(settings, staged)
        results.append(_record(db, staged, outcome))
        held_secret = held_secret or _held_secret(outcome)
    if held_secret:
        db.scrub()
    progress("Reading", len(names), len(names))
    return results


def keep_fetched(db: Database, settings: Settings, page: Fetched, options: Options) -> FileResult:
    """Index a page. It is read before it is stored, so no credential in it reaches the store."""
    with db.read() as tx:
        earlier = _latest(tx, page.name)
    root = _inherited(earlier, page.data) if earlier else Root("", FOLDER, namespace="world")
    root = root.with_options(options)
    file = replace(_file_to_read(settings, root, page.name, page.data), served=page.served)
    [outcome] = read_all([file])
    if not outcome.content:
        return failure(db, page.name, outcome.reason or "")
    with db.write() as tx:
        tx.run("DELETE FROM uploads WHERE name = ?", page.name)
        tx.run(
            "INSERT INTO uploads (name, namespace, doc_type, encoding, suffix, charset, data)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            page.name,
            root.namespace,
            root.doc_type,
            root.encoding,
            page.served.suffix,
            page.served.charset,
            outcome.content.kept or page.data,
        )
        result = catalog.record(tx, _distinct(tx, outcome))[0]
        _record_fetch(tx, outcome.path, page.address, tx.now())
    return result


def failure(db: Database, name: str, reason: str) -> FileResult:
    with db.read() as tx:
        is_kept = tx.value("SELECT 1 FROM files WHERE path = ?", UPLOADED + name)
    return FileResult(name, "failed", f"{reason} The earlier version stays." if is_kept else reason)


def _record_fetch(tx: Transaction, path: str, address: str, fetched_at: float) -> None:
    """Note where and when the current version was last fetched."""
    tx.run(
        "UPDATE versions SET address = ?, fetched_at = ? WHERE (source_id, digest) IN"
        " (SELECT s.id, s.digest FROM files f JOIN sources s ON s.id = f.source_id"
        " WHERE f.path = ?)",
        address,
        fetched_at,
        path,
    )


def follow(db: Database, settings: Settings) -> Iterator[FileResult]:
    """As a sync does for files: read again those that today's readers would read otherwise."""
    with db.read() as tx:
        rows = tx.rows(
            "SELECT id, f.name, namespace, doc_type, encoding, recipe, reason FROM uploads u"
            " JOIN files f ON f.path = ? || u.name WHERE job IS NULL",
            UPLOADED,
        )
    held_secret = False
    for row in rows:
        if row["recipe"] == read_file.recipe(_root(row), row["name"], settings.encoders):
            yield FileResult(row["name"], "unchanged", row["reason"])
            continue
        with db.read() as tx:
            upload = tx.row("SELECT * FROM uploads WHERE id = ?", row["id"])
        if upload:
            outcome = _read(settings, upload)
            yield _record(db, upload, outcome)
            held_secret = held_secret or _held_secret(outcome)
    if held_secret:
        db.scrub()


def _latest(tx: Transaction, name: str) -> _Earlier | None:
    """The upload that has this name, or will have it once the waiting jobs have run."""
    row = tx.row(
        "SELECT u.namespace, u.doc_type, u.encoding, j.arguments, s.file_hash FROM uploads u"
        " LEFT JOIN jobs j ON j.id = u.job"
        " LEFT JOIN files f ON f.path = ? LEFT JOIN sources s ON s.id = f.source_id"
        " WHERE u.name = ? AND j.ended_at IS NULL ORDER BY u.id DESC LIMIT 1",
        UPLOADED + name,
        name,
    )
    if not row:
        return None
    if row["arguments"]:  # it still waits for its job
        return _Earlier(_root(row), json.loads(row["arguments"]).get("uploads", {}).get(name))
    return _Earlier(_root(row), row["file_hash"] and f"sha256:{row['file_hash']}")


def _inherited(earlier: _Earlier | None, data: bytes) -> Root:
    if not earlier:
        return Root("", FOLDER)
    encoding = earlier.root.encoding
    if encoding and earlier.file_hash != hash_of(data) and _would_garble(encoding, data):
        return replace(earlier.root, encoding=None)
    return earlier.root


def _would_garble(encoding: str, data: bytes) -> bool:
    """Whether these bytes are UTF-8, and would read otherwise in that encoding."""
    import webencodings

    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return False
    if "\0" in text or "\x1b" in text:  # UTF-16 and ISO-2022 can pass for UTF-8, but have these
        return False
    return bool(text != webencodings.decode(data, encoding)[0])


def _file_to_read(settings: Settings, root: Root, name: str, data: bytes) -> FileToRead:
    return FileToRead(
        root=root,
        path=UPLOADED + name,
        name=name,
        size=len(data),
        known_hash=None,
        encoders=settings.encoders,
        data=data,
    )


def _read(settings: Settings, upload: Row) -> FileOutcome:
    file = _file_to_read(settings, _root(upload), upload["name"], upload["data"])
    if upload["suffix"]:
        file = replace(file, served=Served(suffix=upload["suffix"], charset=upload["charset"]))
    [outcome] = read_all([file])
    return outcome


def _held_secret(outcome: FileOutcome) -> bool:
    """Whether the stored bytes held a credential, which would linger in the file's free pages."""
    return bool(outcome.content.kept) if outcome.content else outcome.reason == skips.SECRET


def _record(db: Database, upload: Row, outcome: FileOutcome) -> FileResult:
    name = upload["name"]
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
        if outcome.content.kept:
            tx.run("UPDATE uploads SET data = ? WHERE id = ?", outcome.content.kept, upload["id"])
        fetch = tx.row(
            "SELECT address, fetched_at FROM files f JOIN sources s ON s.id = f.source_id"
            " JOIN versions v ON v.source_id = s.id AND v.digest = s.digest"
            " WHERE f.path = ? AND address IS NOT NULL",
            outcome.path,
        )
        result = catalog.record(tx, _distinct(tx, outcome))[0]
        if fetch:  # a better reader has made a new version of the same fetch
            _record_fetch(tx, outcome.path, fetch["address"], fetch["fetched_at"])
        return result


def _distinct(tx: Transaction, outcome: FileOutcome) -> FileOutcome:
    """Give the upload another name if an added folder called uploads has a file of that name."""
    assert outcome.content
    name = tx.value("SELECT name FROM files WHERE path = ?", outcome.path) or outcome.name
    taken: set[str] = set()
    while tx.value("SELECT 1 FROM files WHERE name = ? AND path != ?", name, outcome.path):
        taken.add(name)
        name = distinct(outcome.name, taken, is_file=True)
    source = replace(outcome.content.source, name=name, path=None)
    return replace(outcome, name=name, content=replace(outcome.content, source=source))


def _result_without_bytes(db: Database, name: str) -> FileResult:
    """What became of an upload whose bytes are no longer waiting."""
    with db.read() as tx:
        if tx.value("SELECT 1 FROM uploads WHERE name = ? AND job IS NULL", name):
            return FileResult(
                name, "skipped", "An earlier try or a later upload has dealt with it."
            )
    return FileResult(
        name, "failed", "It was unreadable or removed, and is not kept. Send it again."
    )


def _root(upload: Row) -> Root:
    return Root(
        path="",
        name=FOLDER,
        namespace=upload["namespace"],
        doc_type=upload["doc_type"],
        encoding=upload["encoding"],
    )

"""Keep `citevault-sources.jsonl` in step with the database. A clone starts from that file.

Several copies of a vault share it through git. So each copy writes only its own changes into it,
and never unlearns anything from it: an older branch brings nothing purged back.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path, PurePosixPath

from citevault.errors import InvalidInput
from citevault.evidence.escaping import printable
from citevault.settings import Settings, absolute
from citevault.sources import attachments, catalog, exclusions, roots
from citevault.sources import sources_file_lines as lines
from citevault.sources.exclusions import Exclusion
from citevault.sources.moved_folders import hash_of_file
from citevault.sources.roots import Options, Root
from citevault.sources.skips import SOURCES_FILE
from citevault.sources.sources_file_lines import Added, PurgedVersion, TakenOut
from citevault.store import Database, Row, Transaction, outbox
from citevault.store.file_stamp import signature


def import_changes(db: Database, settings: Settings) -> list[str]:
    """Apply what other copies have written into the file. Returns the new roots' paths."""
    file = settings.vault / SOURCES_FILE
    with db.read() as tx:
        seen = tx.value("SELECT signature FROM vault_files WHERE path = ?", SOURCES_FILE)
        if not tx.keeps_files() or not file.is_file():
            return []
    stamp = signature(file.stat())
    if stamp == seen:
        return []
    data = _read(file)
    entries = list(lines.parse(file, data))
    with db.write() as tx:
        own = _listed(tx)
        new = [entry for entry in entries if lines.line_of(entry) not in own]
        added = [
            path
            for entry in new
            if isinstance(entry, Added) and (path := _add_root(tx, settings.vault, entry))
        ]
        purged = {entry.purged_version for entry in new if isinstance(entry, PurgedVersion)}
        _take_out(tx, [entry for entry in new if isinstance(entry, TakenOut)], purged)
        _keep_out_versions(tx, purged)
        applied = set(map(lines.line_of, new)) & lines.of_database(tx, settings.vault)
        _record_listed(tx, own | applied)
        outbox.record_seen(tx, SOURCES_FILE, outbox.hash_of(data), stamp)
    return added


def save(db: Database, settings: Settings, *, by_command: bool) -> None:
    """Write this database's changes into the file.

    What a sync merely noticed waits while the file lacks the lines that it would replace, as on
    an older branch. Git would refuse to leave that branch with the file changed.
    """
    file = settings.vault / SOURCES_FILE
    with db.read() as tx:
        if not tx.keeps_files():
            return
        is_known = tx.value("SELECT 1 FROM vault_files WHERE path = ?", SOURCES_FILE)
        wanted = lines.of_database(tx, settings.vault)
        if wanted == _listed(tx) and (is_known or not wanted):
            return
    with outbox.writing(db, settings.vault):
        import_changes(db, settings)
        with db.write() as tx:
            before, now = _listed(tx), lines.of_database(tx, settings.vault)
            if file.is_file():
                present = set(map(lines.line_of, lines.parse(file, _read(file))))
                is_in_step = before - now <= present
            else:
                present, is_in_step = before, not is_known
            if is_in_step or by_command:
                merged = (present - (before - now)) | (now - before)
                outbox.put(tx, SOURCES_FILE, "".join(sorted(merged)))
                _record_listed(tx, now)
        outbox.flush(db, settings.vault)


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise InvalidInput(f"{file} cannot be read: {error.strerror}.") from error


def _listed(tx: Transaction) -> set[str]:
    """This database's lines as they were when it last wrote or read the file."""
    return {line for (line,) in tx.rows("SELECT line FROM listed_sources")}


def _record_listed(tx: Transaction, listed: set[str]) -> None:
    tx.run("DELETE FROM listed_sources")
    tx.run_many("INSERT INTO listed_sources (line) VALUES (?)", [(line,) for line in listed])


def _add_root(tx: Transaction, vault: Path, entry: Added) -> str | None:
    path, name = str(absolute(f"./{entry.added}", vault)), printable(entry.name)
    is_known = any(path == root.path or name == root.name for root in roots.all_roots(tx))
    if is_known or exclusions.at(tx, path):
        return None
    if not lines.travels_with(vault, path) or not Path(path).exists():
        return None
    options = Options(entry.namespace, entry.doc_type, entry.encoding, entry.exclude)
    root = Root(path, name, is_file=not Path(path).is_dir(), by_owner=entry.by_owner)
    roots.save(tx, root.with_options(options), vault)
    return path


def _keep_out_versions(tx: Transaction, digests: set[str]) -> None:
    known = {one.digest for one in exclusions.load(tx) if one.is_only_a_version}
    for digest in sorted(digests - known):
        exclusions.add(tx, Exclusion(path=None, purged=True, bars_copies=True, digest=digest))


def _take_out(tx: Transaction, entries: list[TakenOut], purged: set[str]) -> None:
    """Remove here what was taken out elsewhere. Only a person's own command erases anything."""
    if not entries:
        return
    known = {
        one.digest: one for one in exclusions.load(tx) if one.digest and not one.is_only_a_version
    }
    known_names = {entry.name_hash for entry in lines.taken_out_here(tx)} - {None}
    indexed = _indexed_by_name(tx)
    for entry in entries:
        is_purged = entry.taken_out == "purged"
        named = indexed.get(entry.name_hash or "", [])
        files = [(path, file) for path, file in named if _is_meant(tx, entry, file, purged)]
        if not files and (same := known.get(entry.digest or "")):
            if is_purged and not same.purged:
                exclusions.update(tx, replace(same, purged=True, with_folder=False))
            continue
        if not files and entry.name_hash in known_names:
            continue
        for _, file in files:
            catalog.forget(tx, file["path"])
            for _, inner in () if entry.is_folder else named:
                if attachments.file_of(inner["path"]) == file["path"]:
                    catalog.forget(tx, inner["path"])
        exclusion = Exclusion(
            path=files[0][0] if files else None,
            purged=is_purged,
            name_hash=None if named else entry.name_hash,  # else it would stop another file
            is_folder=entry.is_folder,
            with_folder=entry.with_folder,
            bars_copies=entry.bars_copies,
            only_alike=entry.only_alike,
            source_id=files[0][1]["source_id"] if files and not entry.is_folder else None,
            file_hash=entry.file_hash,
            digest=entry.digest,
        )
        exclusions.add(tx, exclusion)


def _indexed_by_name(tx: Transaction) -> dict[str, list[tuple[str, Row]]]:
    """Each indexed file under the hash of its name and of its folders' names, with that path."""
    found = defaultdict(list)
    for file in tx.rows(
        "SELECT f.* FROM files f JOIN sources s ON s.id = source_id AND s.path > ''"
    ):
        name, path = PurePosixPath(file["name"]), Path(file["path"])
        for own_name, own_path in zip(
            (name, *name.parents), (file["path"], *path.parents), strict=False
        ):
            found[exclusions.hash_of_name(str(own_name))].append((str(own_path), file))
    return found


def _is_meant(tx: Transaction, entry: TakenOut, file: Row, purged: set[str]) -> bool:
    """Whether a file with the entry's name is that file, and not a later one of the same name."""
    if entry.is_folder or not entry.digest:
        return True
    digests = {entry.digest, *purged} if entry.taken_out == "purged" else {entry.digest}
    own = tx.rows("SELECT digest FROM versions WHERE source_id = ?", file["source_id"])
    if any(digest in digests for (digest,) in own):
        return True
    return hash_of_file(Path(file["path"])) == entry.file_hash

"""Mask the retained text of files, reads and cases' sources, as it would be masked today."""

import json
import re
from collections.abc import Iterator

from citevault.errors import InvalidInput
from citevault.evidence.secrets import Found, Masked, mask, mask_at, without_credentials
from citevault.evidence.source import digest_of
from citevault.index import passages
from citevault.maintenance.old_secrets.replacer import Replacer
from citevault.settings import Settings
from citevault.sources import catalog, credential_files, mask_secrets, read_file, skips
from citevault.sources.formats.types import Extraction
from citevault.sources.roots import UPLOADED, Root
from citevault.store import Row, Transaction, versions

_ASSIGNED = re.compile(r"(?m)^[^\n:=]{1,100}[:=][ \t]*[\"']?(\w[^\n]*?)[\"']?,?$")
_CELL = re.compile(r"[^,;\t\n\"]{4,}")
_TOKEN = re.compile(r"\S{4,}")


def mask_versions(tx: Transaction, replacer: Replacer) -> list[str]:
    """Mask every retained version. Returns the names of the sources that held a credential."""
    # Files go first: a read or a case may hold a part of one, too small to show what it is.
    select = (
        "SELECT * FROM sources WHERE kind IN ('file', 'read', 'case') ORDER BY kind != 'file', id"
    )
    return [source["name"] for source in tx.rows(select) if _mask_source(tx, source, replacer)]


def set_text(tx: Transaction, source_id: int, old: str, text: str) -> None:
    """Give the version with the digest `old` this text. Two that become alike are made one."""
    new = digest_of(text)
    version = "source_id = ? AND digest = ?"
    if tx.value(f"SELECT 1 FROM versions WHERE {version}", source_id, new):
        delete = f"DELETE FROM versions WHERE {version} RETURNING retired_at"
        if tx.value(delete, source_id, old) is None:
            tx.run(f"UPDATE versions SET retired_at = NULL WHERE {version}", source_id, new)
        tx.run(f"UPDATE versions SET text = ? WHERE {version}", text, source_id, new)
    else:
        tx.run(
            f"UPDATE versions SET digest = ?, text = ? WHERE {version}", new, text, source_id, old
        )
    tx.run(
        "INSERT INTO citations (source_id, digest, holder, start_line, end_line)"
        f" SELECT source_id, ?, holder, start_line, end_line FROM citations WHERE {version}"
        " ON CONFLICT DO NOTHING",
        new,
        source_id,
        old,
    )
    tx.run(f"DELETE FROM citations WHERE {version}", source_id, old)
    tx.run(
        "INSERT INTO call_sources (call_id, source, digest)"
        " SELECT call_id, source, ? FROM call_sources WHERE digest = ? ON CONFLICT DO NOTHING",
        new,
        old,
    )
    tx.run("DELETE FROM call_sources WHERE digest = ?", old)
    tx.run("UPDATE sources SET digest = ? WHERE id = ? AND digest = ?", new, source_id, old)


def mask_uploads(tx: Transaction, settings: Settings) -> Iterator[str]:
    """Mask the stored bytes of uploads, or drop them. Yields the names of those that changed."""
    for [upload_id] in tx.rows("SELECT id FROM uploads"):
        [row] = tx.rows("SELECT * FROM uploads WHERE id = ?", upload_id)
        name, data = row["name"], row["data"]
        if data.startswith(mask_secrets.KEPT_TEXT):
            continue
        upload = read_file.FileToRead(
            root=Root("", "uploads", encoding=row["encoding"]),
            path=UPLOADED + name,
            name=name,
            size=len(data),
            known_hash=None,
            encoders=settings.encoders,
            data=data,
        )
        try:
            kept = None if _has_secret_name(name) else read_file.to_stage(upload)
        except InvalidInput:
            kept = None
        if kept is None:
            tx.run("DELETE FROM uploads WHERE id = ?", upload_id)
        elif kept != data:
            tx.run("UPDATE uploads SET data = ? WHERE id = ?", kept, upload_id)
        if kept != data:
            yield name


def _mask_source(tx: Transaction, source: Row, replacer: Replacer) -> bool:
    """Mask one source's versions, and index it again. Returns whether it held a credential."""
    current = Masked("")
    is_changed = False
    is_skipped = False
    name = source["name"].rpartition("/")[2]
    select = "SELECT digest, text FROM versions WHERE source_id = ? AND text IS NOT NULL"
    for digest, text in tx.rows(select, source["id"]):
        masked = mask(text)
        if source["kind"] != "file":
            masked = mask_at(text, [*masked.found, *replacer.find(text)])
        is_secret_file = source["kind"] != "read" and (
            _has_secret_name(name) or credential_files.is_one(name, text, masked)
        )
        if is_secret_file:
            masked = mask_at(text, [*masked.found, *_values(name, text, masked)])
        if digest == source["digest"]:
            current = masked
            is_skipped = is_secret_file
        if masked.found:
            replacer.learn(text, masked)
            set_text(tx, source["id"], digest, masked.text)
            is_changed = True
    if source["kind"] != "file" or source["state"] != "current":
        return is_changed
    if is_skipped:
        _skip(tx, source)
        return True
    return _index_again(tx, source, current, replacer) or is_changed


def _has_secret_name(name: str) -> bool:
    return bool(skips.by_name(name.rpartition("/")[2], is_folder=False, named=True))


def _values(name: str, text: str, masked: Masked) -> list[Found]:
    """The other values in a file of credentials, any of which may be secret."""
    if name.lower().endswith((".csv", ".tsv")):
        spans = [cell.span() for cell in _CELL.finditer(text, text.find("\n") + 1)]
    else:
        spans = [value.span(1) for value in _ASSIGNED.finditer(text)]
    if not spans and not masked.found:
        spans = [token.span() for token in _TOKEN.finditer(text)]
    return [Found(start, end, kind="") for start, end in spans]


def _skip(tx: Transaction, source: Row) -> None:
    """Take a file of credentials out of the index. What cites it still opens, with no values."""
    catalog.retire(tx, source["id"])
    versions.drop_uncited(tx, source["id"])
    tx.run("DELETE FROM sightings WHERE source_id = ?", source["id"])
    if tx.value("SELECT 1 FROM citations WHERE source_id = ?", source["id"]):
        tx.run("UPDATE sources SET state = 'unindexed' WHERE id = ?", source["id"])
    tx.run(
        "UPDATE files SET state = 'skipped', reason = ?, source_id = NULL WHERE source_id = ?",
        skips.SECRET,
        source["id"],
    )


def _index_again(tx: Transaction, source: Row, masked: Masked, replacer: Replacer) -> bool:
    """Index the masked text, title and tags, without the file. Returns whether it had to."""
    first = tx.row("SELECT * FROM passages WHERE source_id = ? ORDER BY id LIMIT 1", source["id"])
    if not first:
        return False
    passage = passages.passage_of(first)
    title = passage.headings[0] if passage.headings else ""
    tags = [tag for [tag] in tx.rows("SELECT tag FROM tags WHERE source_id = ?", source["id"])]
    is_renamed = source["name"] in replacer.masked_names
    if is_renamed and replacer.text(title) != title and title not in masked.text:
        title = ""  # it was the file's name, and will be the new one
    if (masked_title := mask(title)).found:
        replacer.learn(title, masked_title)
    is_masked = bool(masked.found or masked_title.found) or any(
        without_credentials(tag) != tag for tag in tags
    )
    if not is_masked and not is_renamed:
        return False
    version = source["id"], digest_of(masked.text)
    kept = tx.value("SELECT locators FROM versions WHERE source_id = ? AND digest = ?", *version)
    extraction = Extraction(
        text=masked.text,
        syntax=passage.syntax,
        locators=tuple((line, replacer.text(label)) for line, label in json.loads(kept)),
        title=replacer.text(title),
        tags=tuple(tag for tag in tags if replacer.text(without_credentials(tag)) == tag),
        warnings=(mask_secrets.warning(masked) if is_masked else mask_secrets.IN_NAME,),
    )
    content = read_file.content_of(source["name"], source["path"], extraction, source["file_hash"])
    versions.retain(tx, source["id"], content.source)
    passages.replace(tx, source["id"], content.entries, content.tags)
    tx.run("DELETE FROM sightings WHERE source_id = ?", source["id"])
    path = tx.value("SELECT path FROM files WHERE source_id = ?", source["id"]) or ""
    reason = "UPDATE files SET reason = coalesce(reason || ' ', '') || ? WHERE path = ?"
    tx.run(f"{reason} AND state = 'indexed'", extraction.warnings[0], path)
    if is_masked and path.startswith(UPLOADED):
        tx.run(
            "UPDATE uploads SET data = ? WHERE name = ? AND job IS NULL",
            mask_secrets.to_kept(extraction, source["file_hash"]),
            path.removeprefix(UPLOADED),
        )
    return True

"""Live reads, retained as versions of sources that are never indexed."""

import json
import re
import secrets
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from citevault.evidence.source import Source
from citevault.regexes import lazy_regex
from citevault.store import results, versions
from citevault.store.database import Row, Transaction, marks

KIND = "read"
PREFIX = "live:"
# Citations by answers and conversations expire with the read. Any other keeps its text alive.
_TEMPORARY_CITATION = "(holder = 'answer' OR holder LIKE 'conversation:%')"
_FILE_ROW = lazy_regex(
    r'^(?:file|folder): (?:"(?P<quoted>(?:[^"\\\n]|\\.)*)"|(?P<plain>[^;\n]+))'
    r"(?P<found>; line: \d+)?",
    re.MULTILINE,
)


class FileRow(NamedTuple):
    """A row of a read that is about a file or a folder."""

    name: str
    quotes_it: bool


def file_rows(text: str) -> list[FileRow]:
    """Find such rows in a read's text."""
    return [
        FileRow(row["plain"] or row["quoted"].replace('\\"', '"'), quotes_it=bool(row["found"]))
        for row in _FILE_ROW.finditer(text)
    ]


def retain(
    tx: Transaction, source: Source, operation: str, principal: str, record: dict[str, Any]
) -> str:
    """Store a read and return its id. Reads that gave the same text share a version."""
    source_id = tx.value(
        "SELECT id FROM sources WHERE name = ? AND kind = ? AND visibility = ?"
        " AND state != 'purged' ORDER BY id DESC",  # the newest, since `keep_only` may have run
        source.name,
        KIND,
        source.visibility,
    )
    if source_id:
        versions.retain(tx, source_id, source)
        tx.run("UPDATE sources SET digest = ? WHERE id = ?", source.digest, source_id)
    else:
        source_id = versions.add_unindexed(tx, source)
    read_id = f"read-{secrets.token_hex(6)}"
    tx.run(
        "INSERT INTO reads (id, source_id, digest, operation, principal, created_at, record)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        read_id,
        source_id,
        source.digest,
        operation,
        principal,
        tx.now(),
        json.dumps(record),
    )
    return read_id


def get(tx: Transaction, read_id: str, visibilities: Sequence[str]) -> Row | None:
    """Return a read that has one of these visibilities. Its text is None if it was purged."""
    return tx.row(
        "SELECT r.*, name, visibility, text FROM reads r JOIN sources s ON s.id = r.source_id"
        " JOIN versions v ON v.source_id = s.id AND v.digest = r.digest"
        f" WHERE r.id = ? AND visibility IN ({marks(visibilities)})",
        read_id,
        *visibilities,
    )


def prune(tx: Transaction, keep_days: int) -> None:
    """Delete old reads and inquiries, and the text of those reads unless something cites it."""
    cutoff = tx.now() - keep_days * 86_400
    tx.run("DELETE FROM inquiries WHERE updated_at < ?", cutoff)
    expired = tx.rows("DELETE FROM reads WHERE created_at < ? RETURNING source_id, digest", cutoff)
    version = "source_id = ? AND digest = ?"
    for source_id, digest in set(map(tuple, expired)):
        if tx.value(f"SELECT 1 FROM reads WHERE {version} LIMIT 1", source_id, digest):
            continue
        results.delete_citing(tx, [source_id], digest)
        tx.run(
            f"DELETE FROM citations WHERE {version} AND {_TEMPORARY_CITATION}", source_id, digest
        )
        if not tx.value(f"SELECT 1 FROM citations WHERE {version} LIMIT 1", source_id, digest):
            tx.run(f"DELETE FROM versions WHERE {version}", source_id, digest)


def keep_only(tx: Transaction, source_id: int, digests: Collection[str]) -> None:
    """Leave a source with only these versions, so that a purge of it takes no others.

    All the reads of one operation are versions of one source, though they show different things.
    The others move, with what rests on them, to a new source of the same name.
    """
    retained = "FROM versions WHERE source_id = ? AND text IS NOT NULL ORDER BY created_at"
    others = [
        one for (one,) in tx.rows(f"SELECT digest {retained}", source_id) if one not in digests
    ]
    if not others:
        return
    new_id = tx.value(
        "INSERT INTO sources (name, kind, visibility, namespace, doc_type, state, digest)"
        " SELECT name, kind, visibility, namespace, doc_type, state, ? FROM sources WHERE id = ?"
        " RETURNING id",
        others[-1],
        source_id,
    )
    tx.run(
        "INSERT INTO source_names (name, source_id) SELECT name, id FROM sources WHERE id = ?",
        new_id,
    )
    for table in ("versions", "citations", "reads"):
        tx.run_many(
            f"UPDATE {table} SET source_id = ? WHERE source_id = ? AND digest = ?",
            [(new_id, source_id, digest) for digest in others],
        )
    tx.run("UPDATE sources SET digest = ? WHERE id = ?", min(digests), source_id)
    # A case records which source it took lines from, but not which version.
    for copy, text in tx.rows(
        "SELECT source_id, text FROM case_sources JOIN versions USING (source_id)"
        " WHERE origin_id = ? AND text IS NOT NULL",
        source_id,
    ):
        is_in_these = versions.digests_with(tx, source_id, text)
        if not is_in_these or versions.digests_with(tx, new_id, text):
            tx.run("UPDATE case_sources SET origin_id = ? WHERE source_id = ?", new_id, copy)


def erase_requests(tx: Transaction, source_id: int) -> None:
    """Drop the arguments and warnings of a source's reads. A search's words are in them."""
    for read_id, record in tx.rows("SELECT id, record FROM reads WHERE source_id = ?", source_id):
        erased = json.loads(record) | {"arguments": {}, "warnings": []}
        tx.run("UPDATE reads SET record = ? WHERE id = ?", json.dumps(erased), read_id)


def of_vault_records(tx: Transaction) -> list[Row]:
    """List the source's id, digest and text of each retained read of a principal's own records.

    They are of the inbox, jobs and ingests, and are named like `live:ana/vault.jobs`.
    """
    return tx.rows(
        "SELECT id, v.digest, text FROM sources s JOIN versions v ON v.source_id = s.id"
        " WHERE kind = ? AND name LIKE ? AND visibility LIKE ? AND text IS NOT NULL",
        KIND,
        f"{PREFIX}%/vault.%",
        "private:%",
    )

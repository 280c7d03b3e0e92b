"""Live reads, retained as versions of sources that are never indexed."""

import json
import re
import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from citevault.evidence.source import Source
from citevault.store import versions
from citevault.store.database import Row, Transaction, marks

KIND = "read"
PREFIX = "live:"
# Citations by answers and conversations expire with the read. Any other keeps its text alive.
_TEMPORARY_CITATION = "(holder = 'answer' OR holder LIKE 'conversation:%')"
_FILE_ROW = re.compile(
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
        " AND state != 'purged'",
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
        tx.run(
            f"DELETE FROM citations WHERE {version} AND {_TEMPORARY_CITATION}", source_id, digest
        )
        if not tx.value(f"SELECT 1 FROM citations WHERE {version} LIMIT 1", source_id, digest):
            tx.run(f"DELETE FROM versions WHERE {version}", source_id, digest)


def erase_requests(tx: Transaction, source_id: int) -> None:
    """Drop the arguments and warnings of a source's reads. A search's words are in them."""
    for read_id, record in tx.rows("SELECT id, record FROM reads WHERE source_id = ?", source_id):
        erased = json.loads(record) | {"arguments": {}, "warnings": []}
        tx.run("UPDATE reads SET record = ? WHERE id = ?", json.dumps(erased), read_id)


def vault_record_sources(tx: Transaction) -> list[int]:
    """List the ids of the sources that hold reads of the vault's own records."""
    select = "SELECT DISTINCT source_id FROM reads WHERE operation LIKE 'vault.%'"
    return [source_id for (source_id,) in tx.rows(select)]

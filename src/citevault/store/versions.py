"""Store each version of a source's text, and record what cites it."""

import json
from collections.abc import Collection, Iterable

from citevault.errors import InvalidCitation, StoreError
from citevault.evidence.source import Citation, Claim, Source
from citevault.store.database import Database, Row, Transaction, marks

_DELETE_UNCITED = (
    "DELETE FROM versions WHERE text IS NOT NULL AND NOT EXISTS (SELECT 1 FROM citations c"
    " WHERE c.source_id = versions.source_id AND c.digest = versions.digest)"
)
# Older citations are followed through both sides of a rereading, so those stay while any is left.
_LEADS_CITATIONS_ON = (
    "EXISTS (SELECT 1 FROM versions r JOIN versions cited USING (source_id)"
    " JOIN citations c ON c.source_id = cited.source_id AND c.digest = cited.digest"
    " WHERE r.source_id = versions.source_id AND r.reread_as IS NOT NULL"
    " AND versions.digest IN (r.digest, r.reread_as) AND cited.retired_at <= r.retired_at)"
)


def retain(tx: Transaction, source_id: int, source: Source) -> None:
    """Keep this as the source's latest version. An earlier one must have been retired."""
    tx.run(
        "INSERT INTO versions (source_id, digest, created_at, locators, text)"
        " VALUES (?, ?, ?, ?, ?) ON CONFLICT (source_id, digest)"
        " DO UPDATE SET retired_at = NULL, locators = excluded.locators, text = excluded.text",
        source_id,
        source.digest,
        tx.now(),
        json.dumps(source.locators),
        source.text,
    )
    tx.run(
        "INSERT INTO source_names (name, source_id) VALUES (?, ?) ON CONFLICT DO NOTHING",
        source.name,
        source_id,
    )


def add_unindexed(tx: Transaction, source: Source) -> int:
    """Add a source that can be opened, but is never searched, compiled or exported by itself."""
    source_id: int = tx.value(
        "INSERT INTO sources (name, kind, visibility, namespace, doc_type, state, digest)"
        " VALUES (?, ?, ?, 'self', 'auto', 'unindexed', ?) RETURNING id",
        source.name,
        source.kind,
        source.visibility,
        source.digest,
    )
    retain(tx, source_id, source)
    return source_id


def add_placeholder(tx: Transaction, source_id: int, digest: str) -> None:
    """Add a version without text for a citation read from a file, so that a purge finds it."""
    tx.run(
        "INSERT INTO versions (source_id, digest, created_at, retired_at, locators)"
        " VALUES (?, ?, 0, 0, '[]') ON CONFLICT DO NOTHING",
        source_id,
        digest,
    )


def text_of(tx: Transaction, source_id: int, digest: str) -> str | None:
    """Return a version's text, or None if it is not retained."""
    select = "SELECT text FROM versions WHERE source_id = ? AND digest = ?"
    text: str | None = tx.value(select, source_id, digest)
    return text


def retire(tx: Transaction, source_id: int) -> None:
    """Mark a source's latest version as replaced, from which time it may be pruned."""
    tx.run(
        "UPDATE versions SET retired_at = ? WHERE source_id = ? AND retired_at IS NULL",
        tx.now(),
        source_id,
    )


def record_rereading(tx: Transaction, source_id: int, *, before: str, after: str) -> None:
    """Record that two versions differ only because the same bytes were read another way."""
    update = "UPDATE versions SET reread_as = ? WHERE source_id = ? AND digest = ?"
    tx.run(update, after, source_id, before)
    tx.run(update, None, source_id, after)


def rereadings(tx: Transaction, source_ids: Collection[int]) -> dict[int, list[tuple[str, str]]]:
    """The digests before and after each time that a source was read another way, oldest first."""
    found: dict[int, list[tuple[str, str]]] = {source_id: [] for source_id in source_ids}
    for source_id, before, after in tx.rows(
        "SELECT source_id, digest, reread_as FROM versions"
        f" WHERE source_id IN ({marks(source_ids)}) AND reread_as IS NOT NULL ORDER BY retired_at",
        *source_ids,
    ):
        found[source_id].append((before, after))
    return found


def resolve(tx: Transaction, citation: Citation) -> None:
    """Refuse a citation that does not open in the retained text."""
    text = tx.value(
        "SELECT text FROM source_names JOIN versions USING (source_id)"
        " WHERE name = ? AND digest = ? AND text IS NOT NULL",
        citation.source,
        citation.digest,
    )
    if text is None:
        raise InvalidCitation(f"The cited version of {citation.source} is not retained.")
    Source(citation.source, text).resolve(citation)


def source_of(tx: Transaction, name: str, digest: str) -> Row | None:
    """Return the present row of the source that once had this name and this version."""
    return sources_of(tx, [(name, digest)]).get((name, digest))


def sources_of(tx: Transaction, cited: Collection[tuple[str, str]]) -> dict[tuple[str, str], Row]:
    """Look up many (name, digest) pairs as `source_of` does."""
    names = {name for name, _ in cited}
    digests = {digest for _, digest in cited}
    rows = tx.rows(
        "SELECT s.*, n.name AS cited_name, v.digest AS cited_digest"
        " FROM source_names n JOIN versions v USING (source_id)"
        " JOIN sources s ON s.id = n.source_id"
        # `|| ''` keeps the digests off the index, where each would be tried with each name.
        f" WHERE n.name IN ({marks(names)}) AND v.digest || '' IN ({marks(digests)})"
        " ORDER BY state = 'current', s.name = n.name, s.id",  # the last one counts
        *names,
        *digests,
    )
    return {(row["cited_name"], row["cited_digest"]): row for row in rows}


def bind(tx: Transaction, holder: str, cited: Iterable[Citation]) -> None:
    """Record that `holder` cites these lines, which keeps their versions from being pruned."""
    tx.run_many(
        "INSERT INTO citations (source_id, digest, holder, start_line, end_line)"
        " SELECT source_id, digest, ?, ?, ?"
        " FROM source_names JOIN versions USING (source_id) WHERE name = ? AND digest = ?"
        " ON CONFLICT DO NOTHING",
        [(holder, c.start_line, c.end_line, c.source, c.digest) for c in cited],
    )


def release(tx: Transaction, holder: str) -> None:
    """Forget all that `holder` cites."""
    tx.run("DELETE FROM citations WHERE holder = ?", holder)


def record_citations(db: Database, holder: str, claims: Iterable[Claim]) -> list[str]:
    """Record the citations of something that is not stored, such as an answer. Returns warnings."""
    cited = [citation for claim in claims for citation in claim.citations]
    if not cited:
        return []
    try:
        with db.write() as tx:
            bind(tx, holder, cited)
    except StoreError as error:  # a full disk should not cost the reader an answer
        return [f"The citations were not recorded, so their versions may be pruned. {error}"]
    return []


def digests_with(tx: Transaction, source_id: int, text: str) -> list[str]:
    """List the digests of a source's versions that contain the text."""
    select = "SELECT digest FROM versions WHERE source_id = ? AND instr(text, ?) > 0"
    return [digest for (digest,) in tx.rows(select, source_id, text.strip())]


def prune(tx: Transaction, keep_days: int) -> None:
    """Delete the versions that nothing cites and that were replaced over `keep_days` ago."""
    tx.run(
        f"{_DELETE_UNCITED} AND retired_at <= ? AND NOT {_LEADS_CITATIONS_ON}",
        tx.now() - keep_days * 86_400,
    )


def drop_uncited(tx: Transaction, source_id: int) -> None:
    """Delete all of a source's versions that nothing cites."""
    tx.run(f"{_DELETE_UNCITED} AND source_id = ?", source_id)


def erase(tx: Transaction, source_id: int) -> None:
    """Leave each version as a tombstone: its digest and nothing else."""
    tx.run(
        "UPDATE versions SET text = NULL, locators = '[]', address = NULL WHERE source_id = ?",
        source_id,
    )

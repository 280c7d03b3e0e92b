"""A purge's search of the database for the text's copies and quotations that no citation marks."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any

from citevault.evidence.quotations import Quotations
from citevault.evidence.source import TOMBSTONE
from citevault.llm import ledger
from citevault.sources import exclusions, fingerprints, mentions
from citevault.sources.taken_out_texts import Imprint, TakenOutTexts
from citevault.store import Row, Transaction, live_reads, marks, results, versions

# Remarks about other things, and what the vault noted by itself, by table and key.
_PLAIN = (
    ("items", "id", "reason"),
    ("contradictions", "id", "reason"),
    ("conflict_decisions", "id", "reason"),
    ("revisions", "page_id, number", "note"),
    ("calls", "id", "message"),
    ("files", "path", "reason"),
    ("inquiries", "id", "question"),
    ("turns", "id", "answer"),
    ("turns", "id", "subject"),
    ("turns", "id", "topic"),
)
_JSON = (
    ("items", "id", "findings"),
    ("contradictions", "id", "finding"),
    ("revisions", "page_id, number", "provenance"),
    ("inquiries", "id", "checkpoint"),
    ("reads", "id", "record"),
    ("jobs", "id", "result"),
    ("jobs", "id", "error"),
)


def erase_copies(tx: Transaction, source_ids: Collection[int], quotations: Quotations) -> list[int]:
    """Erase the live reads and cases' sources that were taken from the files, or from copies.

    A path alone does not tell, since another file may have had it. Returns their ids.
    """
    ids = marks(source_ids)
    digests = _values(tx, f"SELECT digest FROM versions WHERE source_id IN ({ids})", *source_ids)
    names = _values(tx, f"SELECT name FROM source_names WHERE source_id IN ({ids})", *source_ids)
    file_names = {PurePosixPath(name).name for name in names}
    unshared_paths = _values(
        tx,
        f"SELECT path FROM sources s WHERE id IN ({ids}) AND path IS NOT NULL AND NOT EXISTS"
        " (SELECT 1 FROM source_names n WHERE n.name = s.name AND n.source_id != s.id)",
        *source_ids,
    )
    purged = [one for one in exclusions.load(tx) if one.source_id in source_ids]
    same = TakenOutTexts(tx, purged, likeness=fingerprints.NEARLY_IDENTICAL)
    similar = TakenOutTexts(tx, purged, likeness=fingerprints.MOSTLY_SAME)

    def is_copy(row: Row) -> bool:
        if row["digest"] in digests or row["path"] in unshared_paths:
            return True
        if _quotes_one_of(tx, row, source_ids):
            return True
        imprints = [Imprint(*one) for read in _records(tx, row) for one in read.get("imprints", ())]
        if any(map(same.has, imprints)):
            return True
        if any(map(similar.has, imprints)) and quotations.are_in(row["text"]):
            return True
        is_named = any(name in row["name"] or name in row["text"] for name in file_names)
        return is_named and quotations.are_in(row["text"])

    rows = tx.rows(
        "SELECT s.id, s.name, v.digest, text, c.path FROM sources s"
        " JOIN versions v ON v.source_id = s.id LEFT JOIN case_sources c ON c.source_id = s.id"
        " WHERE kind IN ('read', 'case') AND text IS NOT NULL AND c.origin_id IS NULL"
    )
    return _erase_versions(tx, (r for r in rows if r["id"] not in source_ids and is_copy(r)))


def erase_own_reads(
    tx: Transaction, source_ids: Collection[int], quotations: Quotations
) -> list[int]:
    """Erase the reads of the vault's own records that show the sources, or items made from them.

    Call it after the memories and plans are erased. Returns the ids of the reads' sources.
    """
    ids = marks(source_ids)
    names = _values(tx, f"SELECT name FROM source_names WHERE source_id IN ({ids})", *source_ids)
    items = _values(
        tx,
        "SELECT id FROM items WHERE title = ? OR 'draft:' || id IN"
        f" (SELECT holder FROM citations WHERE source_id IN ({ids}))",
        TOMBSTONE,
        *source_ids,
    )
    finder = mentions.NameFinder(names | items)
    reads = live_reads.of_vault_records(tx)
    return _erase_versions(
        tx, (r for r in reads if finder.in_text(r["text"]) or quotations.are_in(r["text"]))
    )


def erase_results(tx: Transaction, source_ids: Collection[int], quotations: Quotations) -> None:
    """Delete the kept answers and verdicts that cite, quote or name the sources."""
    results.delete_citing(tx, source_ids)
    select = f"SELECT name FROM source_names WHERE source_id IN ({marks(source_ids)})"
    # Another file may have the name now, and then a result that names it is about that one.
    others = "SELECT name FROM sources WHERE state = 'current'"
    names = _values(tx, select, *source_ids)
    finder = mentions.NameFinder(
        names - _values(tx, f"{others} AND id NOT IN ({marks(source_ids)})", *source_ids)
    )
    for (result_id,) in tx.rows("SELECT id FROM results"):
        [row] = tx.rows("SELECT asked, body FROM results WHERE id = ?", result_id)
        record = [json.loads(row["asked"]), json.loads(row["body"])]
        if quotations.are_in_json(record) or finder.in_text(mentions.of_record(record).text):
            results.delete(tx, "id = ?", result_id)


def _erase_versions(tx: Transaction, rows: Iterable[Row]) -> list[int]:
    """Erase these versions and no others. Returns the ids of the sources that hold them."""
    by_source = defaultdict(set)
    for row in rows:
        by_source[row["id"]].add(row["digest"])
    for source_id, digests in by_source.items():
        live_reads.keep_only(tx, source_id, digests)
        versions.erase(tx, source_id)
        ledger.erase(tx, source_id)
        live_reads.erase_requests(tx, source_id)
    return sorted(by_source)


def _quotes_one_of(tx: Transaction, read: Row, source_ids: Collection[int]) -> bool:
    """Whether a search found a line in one of the sources, however short it is."""
    found = [row.name for row in live_reads.file_rows(read["text"]) if row.quotes_it]
    if not found:
        return False
    records = _records(tx, read)
    if any(one in source_ids for record in records for one in record.get("sources", ())):
        return True
    # The file was not yet a source when it was searched, or the record does not say.
    paths = _values(tx, f"SELECT path FROM sources WHERE id IN ({marks(source_ids)})", *source_ids)
    folders = {record.get("folder", "") for record in records} or {""}
    endings = tuple(f"{folder}/{name}" for folder in folders for name in found)
    return any(path and path.endswith(endings) for path in paths)


def _records(tx: Transaction, version: Row) -> list[dict[str, Any]]:
    """The records of the reads that gave this version."""
    select = "SELECT record FROM reads WHERE source_id = ? AND digest = ?"
    return [json.loads(record) for record in _values(tx, select, version["id"], version["digest"])]


def erase_quotations(tx: Transaction, quotations: Quotations) -> None:
    """Put tombstones in reasons, findings and closed drafts, and drop model calls' bodies."""
    for table, key, column in _PLAIN:
        for row in tx.rows(f"SELECT {key}, {column} FROM {table} WHERE {column} IS NOT NULL"):
            if quotations.are_in(row[column]):
                erased = quotations.erased_from(row[column])
                _update(tx, row, table=table, key=key, column=column, value=erased)
    closed_drafts = "kind != 'memory' AND state != 'pending'"
    for table, key, column in (*_JSON, ("items", "id", "payload")):
        only = closed_drafts if column == "payload" else f"{column} IS NOT NULL"
        for row in tx.rows(f"SELECT {key}, {column} FROM {table} WHERE {only}"):
            value = json.loads(row[column])
            if (erased := quotations.erased_from_json(value)) != value:
                _update(tx, row, table=table, key=key, column=column, value=json.dumps(erased))
    # A case's calls are part of its record, and go only with it.
    others = "SELECT call_id FROM call_bodies WHERE call_id NOT IN (SELECT call_id FROM case_calls)"
    for (call,) in tx.rows(others):
        [bodies] = tx.rows("SELECT request, response FROM call_bodies WHERE call_id = ?", call)
        if any(_body_quotes(body, quotations) for body in bodies if body):
            tx.run("DELETE FROM call_bodies WHERE call_id = ?", call)


def still_quoting(tx: Transaction, quotations: Quotations, gone: Collection[int]) -> list[str]:
    """Name what people wrote that quotes the text without citing it. It is theirs, and stays."""
    return list(dict.fromkeys(_quoting(tx, quotations, gone)))


def _quoting(tx: Transaction, quotations: Quotations, gone: Collection[int]) -> Iterator[str]:
    for memory, content in tx.rows("SELECT id, content FROM memories WHERE state != 'purged'"):
        if quotations.are_in(content):
            yield f"The memory {memory}, which quotes it. `memory forget --purge` erases that."
    for path, content in tx.rows("SELECT path, content FROM pages JOIN revisions ON page_id = id"):
        if quotations.are_in_json(json.loads(content)):
            yield f"The page {path}, whose text or history quotes it without citing it."
    waiting = "SELECT id, kind, payload FROM items WHERE kind != 'memory' AND state = 'pending'"
    for item, kind, payload in tx.rows(waiting):
        if quotations.are_in_json(json.loads(payload)):
            yield f"The proposed {kind} {item}, which quotes it without citing it."
    asked = "SELECT name, question FROM turns JOIN sources s ON s.id = source_id"
    for name, question in tx.rows(asked):
        if quotations.are_in(question):
            yield f"The questions of {name}."
    for source_id, name, text in tx.rows(
        "SELECT id, name, text FROM sources JOIN versions ON source_id = id"
        " WHERE kind = 'read' AND text IS NOT NULL"
    ):
        if source_id not in gone and quotations.are_in(text):
            yield f"The retained read {name}, which has some of its words."
    for case, text in tx.rows(
        "SELECT case_id, body FROM case_bodies WHERE part != 'profile' UNION ALL"
        " SELECT case_id, body FROM case_feedback UNION ALL"
        " SELECT case_id, text FROM case_sources JOIN versions USING (source_id)"
    ):
        if text and quotations.are_in(text.replace("\\n", "\n")):
            yield f"The case {case}, which has some of its words."


def _body_quotes(body: bytes, quotations: Quotations) -> bool:
    try:
        return quotations.are_in_json(json.loads(bytes(body)))
    except ValueError:  # an error page, or a stream of events
        return quotations.are_in(bytes(body).decode(errors="replace"))


def _update(tx: Transaction, row: Row, *, table: str, key: str, column: str, value: str) -> None:
    names = key.split(", ")
    matching = " AND ".join(f"{name} = ?" for name in names)
    tx.run(f"UPDATE {table} SET {column} = ? WHERE {matching}", value, *(row[n] for n in names))


def _values(tx: Transaction, select: str, *values: Any) -> set[str]:
    return {row[0] for row in tx.rows(select, *values)}

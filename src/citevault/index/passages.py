"""Put a source's passages into the index, take them out, and load them as evidence."""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from citevault.evidence import struck
from citevault.evidence.blocks import Syntax
from citevault.evidence.markup import unescaped
from citevault.evidence.passage import Evidence, Lead, Part, Passage, Scope
from citevault.evidence.source import Citation
from citevault.evidence.terms import indexed
from citevault.index import blocks, postings, segments
from citevault.store import Row, Transaction, marks
from citevault.store.database import KEY_CHARS

# Finding the unused vectors reads every passage, so it waits until this share has been removed.
UNUSED_SHARE = 0.01

_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Entry(NamedTuple):
    """A passage ready to insert. Entries are made first, to keep the transaction short."""

    hash: bytes
    start_line: int
    shape: str
    text: str
    context_terms: str
    body_terms: str


class Terms(NamedTuple):
    """What a passage is indexed under."""

    body: set[str]
    all: set[str]
    """With those of its path and headings."""


def entry(passage: Passage, where: str) -> Entry:
    """Prepare a passage for the index. The words in `where`, such as its path, find it too."""
    context = passage.context
    body = unescaped(passage.text) if passage.syntax in ("data", "turns") else passage.text
    body = struck.blanked(body, passage.syntax, comments=False)
    shape: list[object] = [
        passage.syntax,
        passage.headings,
        passage.parts,
        passage.leads,
        passage.locators,
    ]
    if passage.scopes:
        shape.append(passage.scopes)
    return Entry(
        hash=hashlib.sha256(f"{context}\0{passage.text}".encode()).digest()[:16],
        start_line=passage.start_line,
        shape=_compact(shape),
        text=passage.text,
        context_terms=_context_terms(f"{where} {context}"),
        body_terms=indexed(body),
    )


@lru_cache(8)  # neighbouring passages share their context
def _context_terms(context: str) -> str:
    return " ".join(dict.fromkeys(indexed(context).split()))


def replace(tx: Transaction, source_id: int, entries: Sequence[Entry], tags: Iterable[str]) -> None:
    """Give a source these passages and tags in place of those that it had."""
    remove(tx, source_id)
    by_id = dict(enumerate(entries, segments.next_id(tx)))
    tx.insert(
        "passages",
        ("id", "source_id", "hash", "start_line", "shape", "text"),
        [(id_, source_id, e.hash, e.start_line, e.shape, e.text) for id_, e in by_id.items()],
    )
    segments.add(tx, [(id_, e.context_terms, e.body_terms) for id_, e in by_id.items()])
    blocks.touch(tx, by_id)
    tx.run_many(
        "INSERT INTO tags (source_id, tag) VALUES (?, ?)",
        [(source_id, key) for key in set(map(tag_key, tags))],
    )


def remove(tx: Transaction, source_id: int) -> None:
    rows = tx.rows("SELECT id FROM passages WHERE source_id = ?", source_id)
    if ids := sorted(row[0] for row in rows):
        segments.remove(tx, ids)
        tx.run("DELETE FROM passages WHERE source_id = ?", source_id)
        tx.run("DELETE FROM tags WHERE source_id = ?", source_id)
        tx.run("UPDATE index_state SET removed = removed + ?", len(ids))
        blocks.touch(tx, ids)
    changed(tx)


def changed(tx: Transaction) -> None:
    """Raise the index's generation, so that each process drops what it has cached."""
    tx.run("UPDATE index_state SET generation = generation + 1")


def drop_unused_vectors(tx: Transaction) -> None:
    """Drop the vectors that no passage has, once there may be enough of them to look for."""
    removed = tx.value("SELECT removed FROM index_state")
    if removed and removed >= UNUSED_SHARE * postings.count_passages(tx):
        _drop_all_unused_vectors(tx)


def forget_removed(tx: Transaction) -> None:
    """Erase what removed passages leave behind: their vectors, and terms in old segments."""
    _drop_all_unused_vectors(tx)
    segments.erase_removed(tx)


def _drop_all_unused_vectors(tx: Transaction) -> None:
    if tx.value("SELECT 1 FROM vectors LIMIT 1"):
        unused = "SELECT hash FROM vectors EXCEPT SELECT hash FROM passages"
        tx.run(f"DELETE FROM vectors WHERE hash IN ({unused})")
    tx.run("UPDATE index_state SET removed = 0")


def tag_key(tag: str) -> str:
    """Normalise a tag, so that case, spacing and a leading `#` do not count."""
    return " ".join(tag.split()).lstrip("#").casefold()[:KEY_CHARS]


def load(tx: Transaction, ids: Sequence[int]) -> dict[int, Evidence]:
    return _where(tx, f"p.id IN ({marks(ids)})", *ids)


def of_source(tx: Transaction, source_id: int) -> list[Evidence]:
    return list(_where(tx, "s.id = ? ORDER BY p.id", source_id).values())


def terms(tx: Transaction, ids: Sequence[int]) -> dict[int, Terms]:
    """Load the terms that these passages are indexed under."""
    found = {}
    for passage, _, context, body in _rows_of_terms(tx, ids):
        own = set(body.split())
        found[passage] = Terms(body=own, all=own.union(context.split()))
    return found


def having_terms(
    tx: Transaction, ids: Sequence[int], wanted: Collection[str]
) -> dict[int, tuple[int, set[str]]]:
    """Each passage's source, and which of a few terms it has. It is quicker than `terms`."""
    spaced = {term: f" {term} " for term in wanted}
    found = {}
    for passage, source_id, context, body in _rows_of_terms(tx, ids):
        own = f" {context} {body} "
        found[passage] = (source_id, {term for term in wanted if spaced[term] in own})
    return found


def _rows_of_terms(tx: Transaction, ids: Sequence[int]) -> list[Row]:
    return tx.rows(
        "SELECT p.id, source_id, context, body FROM passages p CROSS JOIN passage_terms t"
        f" WHERE p.id IN ({marks(ids)}) AND t.rowid = p.id",
        *ids,
    )


def count_in(tx: Transaction, source_ids: Sequence[int]) -> int:
    """Count the passages of these sources."""
    count = f"SELECT count(*) FROM passages WHERE source_id IN ({marks(source_ids)})"
    return int(tx.value(count, *source_ids))


def first_ids(tx: Transaction, source_id: int, limit: int) -> list[int]:
    """The ids of a source's first passages."""
    # The sum keeps PostgreSQL from walking all passages in the order of their ids.
    rows = tx.rows(
        "SELECT id FROM passages WHERE source_id = ? ORDER BY id + 0 LIMIT ?", source_id, limit
    )
    return [row[0] for row in rows]


def turns(tx: Transaction, ids: Sequence[int]) -> dict[int, tuple[int, Passage]]:
    """Load those of the passages that are turns of a transcript, each with its source's id."""
    rows = tx.rows(
        f"SELECT * FROM passages WHERE id IN ({marks(ids)}) AND shape LIKE ?", *ids, '["turns"%'
    )
    return {row["id"]: (row["source_id"], passage_of(row)) for row in rows}


def holding(tx: Transaction, citation: Citation) -> list[Evidence]:
    """The passages that a citation of a current version lies in."""
    own = "name = ? AND digest = ? AND state = 'current' AND start_line <= ?"
    # A passage has fewer lines than characters.
    near = f"{own} AND start_line + length(text) >= ? ORDER BY p.id"
    found = _where(
        tx, near, citation.source, citation.digest, citation.end_line, citation.start_line
    )
    return [
        evidence for evidence in found.values() if evidence.cite().end_line >= citation.start_line
    ]


def syntaxes(tx: Transaction, source_ids: Collection[int]) -> dict[int, Syntax]:
    """The syntax of each of these sources that has passages."""
    first = f"SELECT min(id) FROM passages WHERE source_id IN ({marks(source_ids)})"
    rows = tx.rows(f"SELECT * FROM passages WHERE id IN ({first} GROUP BY source_id)", *source_ids)
    return {row["source_id"]: passage_of(row).syntax for row in rows}


def _where(tx: Transaction, condition: str, *values: object) -> dict[int, Evidence]:
    rows = tx.rows(
        "SELECT p.id, start_line, shape, text, name, digest, path, kind"
        f" FROM passages p JOIN sources s ON s.id = source_id WHERE {condition}",
        *values,
    )
    return {
        row["id"]: Evidence(
            passage=passage_of(row),
            source=row["name"],
            digest=row["digest"],
            path=row["path"],
            kind=row["kind"],
        )
        for row in rows
    }


def passage_of(row: Row) -> Passage:
    syntax, headings, parts, leads, locators, *scopes = json.loads(row["shape"])
    return Passage(
        text=row["text"],
        start_line=row["start_line"],
        syntax=syntax,
        headings=tuple(headings),
        parts=tuple(Part(*part) for part in parts),
        leads=tuple(Lead(*lead) for lead in leads),
        locators=tuple((line, label) for line, label in locators),
        scopes=tuple(Scope(*scope) for scope in scopes[0]) if scopes else (),
    )

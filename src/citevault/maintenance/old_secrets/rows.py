"""Mask every row that was made from a source's text, or that a person or an agent typed."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from citevault.cases import records as cases
from citevault.cases.canonical import canonical
from citevault.cases.request import FrozenRequest
from citevault.evidence.secrets import REMOVED, mask
from citevault.evidence.source import digest_of
from citevault.maintenance.old_secrets.originals import set_text
from citevault.maintenance.old_secrets.replacer import Replacer
from citevault.memory import duplicates, records, transitions
from citevault.store import Transaction
from citevault.wiki import pages
from citevault.wiki.publish import Batch

_PROPOSED = ("proposal", "answer", "case")
# Each table's key, and its columns of free text. A table comes after those whose digests it holds.
_TEXTS = {
    "revisions": ("page_id, number", "content, provenance, note"),
    "items": ("id", "payload, findings, reason"),
    "pages": ("id", "hash, summary"),
    "contradictions": ("id", "finding, reason"),
    "memories": ("number", "content, project, project_key, tags, citations"),
    "turns": ("id", "question, answer, subject, topic"),
    "inquiries": ("id", "question, checkpoint"),
    "reads": ("id", "digest, record"),
    "cases": ("id", "question, cancelled, released"),
    "case_runs": ("job", "noncompletion"),
    "case_lineage": ("parent", "hypothesis"),
    "calls": ("id", "message"),
    "call_bodies": ("call_id", "request, response"),
    "jobs": ("id", "arguments, result, error"),
    "shares": ("job, attempt, step, subject", "outcome"),
    "sightings": ("source_id, finder", "found"),
    "acts": ("id", "subject, digest"),
}
# The same for the columns that hold a page's title or path.
_NAMES = {
    "pages": ("id", "title, path, subject"),
    "items": ("id", "title, subject"),
}


def learn_from_typed_text(tx: Transaction, replacer: Replacer) -> Iterator[str]:
    """Learn the secrets that came in by no source. Yields what held them."""
    for what, text in _typed_texts(tx):
        if (masked := mask(text)).found:
            replacer.learn(text, masked)
            yield what


def rewrite(tx: Transaction, replacer: Replacer) -> None:
    """Replace the secrets and the old digests, and index the pages and memories that changed."""
    _rewrite_versions(tx, "memory", replacer.text, replacer)
    _rewrite_versions(tx, "conversation", replacer.text, replacer)
    _rewrite_cases(tx, replacer)
    changed = {
        table: _rewrite_table(tx, table, key, columns, replacer.stored)
        for table, (key, columns) in _TEXTS.items()
    }
    _rewrite_table(tx, "revisions", "page_id, number", "raw", replacer.markdown)
    for table, (key, columns) in _NAMES.items():
        _rewrite_table(tx, table, key, columns, replacer.name)
    for [number] in changed["memories"]:
        _index_memory(tx, number)
    _rewrite_pages(tx, replacer)


def _typed_texts(tx: Transaction) -> Iterator[tuple[str, str]]:
    for memory_id, content in tx.rows("SELECT id, content FROM memories"):
        yield f"memory {memory_id}", content
    for question, answer in tx.rows("SELECT question, answer FROM turns"):
        yield "a conversation", question
        yield "a conversation", answer
    for case_id, question in tx.rows("SELECT id, question FROM cases WHERE NOT purged"):
        yield f"case {case_id}", question
    for item_id, payload in tx.rows("SELECT id, payload FROM items WHERE kind = 'page'"):
        draft = json.loads(payload)
        if draft["provenance"].get("origin") in _PROPOSED:
            content = draft["content"]
            for text in (content["title"], *content["aliases"], *content["verdicts"]):
                yield f"draft {item_id}", text


def _rewrite_table(
    tx: Transaction, table: str, key: str, columns: str, replaced: Callable[[str], str]
) -> list[tuple[Any, ...]]:
    """Mask columns, a row at a time as some are large. Returns the keys of changed rows."""
    where = " AND ".join(f"{column} = ?" for column in key.split(", "))
    assigned = ", ".join(f"{column} = ?" for column in columns.split(", "))
    changed = []
    for identity in tx.rows(f"SELECT {key} FROM {table} ORDER BY {key}"):
        [old] = tx.rows(f"SELECT {columns} FROM {table} WHERE {where}", *identity)
        new = [_replaced_value(value, replaced) for value in old]
        if new != list(old):
            tx.run(f"UPDATE {table} SET {assigned} WHERE {where}", *new, *identity)
            changed.append(tuple(identity))
    return changed


def _replaced_value(value: str | bytes | None, replaced: Callable[[str], str]) -> Any:
    if isinstance(value, bytes):
        return replaced(value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    return replaced(value) if value else value


def _rewrite_versions(
    tx: Transaction, kind: str, replaced: Callable[[str], str], replacer: Replacer
) -> set[int]:
    """Mask the versions of one kind. Returns the ids of sources whose latest one changed."""
    changed = set()
    for source_id, digest, latest in tx.rows(
        "SELECT id, v.digest, s.digest AS latest FROM sources s JOIN versions v ON source_id = id"
        " WHERE kind = ? AND text IS NOT NULL",
        kind,
    ):
        select = "SELECT text FROM versions WHERE source_id = ? AND digest = ?"
        old = tx.value(select, source_id, digest)
        if (new := replaced(old)) != old:
            replacer.note_derived(old, new)
            set_text(tx, source_id, digest, new)
            if digest == latest:
                changed.add(source_id)
    return changed


def _rewrite_pages(tx: Transaction, replacer: Replacer) -> None:
    changed = _rewrite_versions(tx, "page", replacer.markdown, replacer)
    for name, source_id in tx.rows(
        "SELECT n.name, source_id FROM source_names n JOIN pages USING (source_id)"
    ):
        if (new := replacer.name(name)) != name:
            rename = "UPDATE source_names SET name = ? WHERE name = ? AND source_id = ?"
            tx.run(rename, new, name, source_id)
            tx.run("UPDATE sources SET name = ? WHERE name = ? AND id = ?", new, name, source_id)
            tx.run("UPDATE call_sources SET source = ? WHERE source = ?", new, name)
    for table in ("page_names", "links"):
        for name, page_id in tx.rows(f"SELECT name, page_id FROM {table}"):
            if (new := replacer.name(name)) != name:
                condition = "name = ? AND page_id = ?"
                # Two names may become alike.
                tx.run(f"DELETE FROM {table} WHERE {condition}", new, page_id)
                tx.run(f"UPDATE {table} SET name = ? WHERE {condition}", new, name, page_id)
    batch = Batch(tx, "citevault")
    batch.rerender({page.id for page in pages.live(tx) if page.source_id in changed})
    batch.close()


def _index_memory(tx: Transaction, number: int) -> None:
    [memory] = records.where(tx, "number = ?", number)
    if REMOVED in memory.content:  # its title in the inbox may end in the middle of the secret
        length = len(tx.value("SELECT title FROM items WHERE id = ?", memory.id))
        title = " ".join(memory.content.split())[:length]
        tx.run("UPDATE items SET title = ? WHERE id = ?", title, memory.id)
    duplicates.unindex_terms(tx, memory)
    if memory.is_active:
        duplicates.index_terms(tx, memory)
    if memory.source_id and memory.state != "purged":
        transitions.index(tx, memory)


def _rewrite_cases(tx: Transaction, replacer: Replacer) -> None:
    """Mask each case's parts in order, since the later ones name the earlier ones' digests."""
    for [case_id] in tx.rows("SELECT id FROM cases WHERE NOT purged ORDER BY created_at"):
        [record] = cases.where(tx, "id = ?", case_id)
        select = "SELECT part, body FROM case_bodies WHERE case_id = ?"
        bodies = dict(map(tuple, tx.rows(select, case_id)))
        texts = [row["text"] for row in cases.sources(tx, record)]
        request = FrozenRequest.from_stored(replacer.stored(bodies["request"]), texts)
        old_sources = {
            source["name"]: source for source in json.loads(bodies["request"])["sources"]
        }
        for part in ("request", "candidate", "verdict", "advice"):
            if not (old := bodies.get(part)):
                continue
            new = request.body if part == "request" else _case_body(old, old_sources, replacer)
            if new == old:
                continue
            replacer.note_digest(digest_of(old), digest_of(new))
            update = "UPDATE case_bodies SET body = ? WHERE case_id = ? AND part = ?"
            tx.run(update, new, case_id, part)
            if part != "advice":
                tx.run(f"UPDATE cases SET {part}_digest = ? WHERE id = ?", digest_of(new), case_id)
        for entry_id, old in tx.rows(
            "SELECT id, body FROM case_feedback WHERE case_id = ? ORDER BY sequence", case_id
        ):
            if (new := _case_body(old, old_sources, replacer)) != old:
                replacer.note_digest(digest_of(old), digest_of(new))
                update = "UPDATE case_feedback SET body = ?, digest = ? WHERE id = ?"
                tx.run(update, new, digest_of(new), entry_id)


def _case_body(body: str, sources: dict[str, Any], replacer: Replacer) -> str:
    """Mask one part of a case. Its citations have no digest, and count from the first line."""

    def with_masked_quote(fields: dict[str, Any]) -> dict[str, Any]:
        if {"source", "start_line", "quote"} <= fields.keys() and fields["source"] in sources:
            source = sources[fields["source"]]
            line = fields["start_line"] - (source["first_line"] or 1) + 1
            return fields | {"quote": replacer.quote(source["digest"], line, fields["quote"])}
        return fields

    new = replacer.data(json.loads(body, object_hook=with_masked_quote))
    return body if new == json.loads(body) else canonical(new)

"""A shared memory's Markdown file. A private one has none."""

import json
import re

from citevault.context import Context
from citevault.errors import StoreError
from citevault.memory import records
from citevault.memory.records import Record
from citevault.store import Transaction, edits, outbox
from citevault.store.clock import timestamp

FOLDERS = {"proposed": "memory/inbox", "committed": "memory/committed"}
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


def path_of(record: Record) -> str | None:
    """Named by id, so that no listing or git log keeps a purged memory's words."""
    has_file = record.standing and not record.private
    return f"{FOLDERS[record.state]}/{record.id}.md" if has_file else None


def text_of(record: Record) -> str:
    front = {
        "id": record.id,
        "author": record.author,
        "worded_by": record.worded_by,
        "time": timestamp(record.created_at),
        "project": record.project,
        "tags": record.tags,
        "expires": record.expires_at and timestamp(record.expires_at),
        "replaces": record.replaces,
        "cites": [cited.reference for cited in record.citations],
        "approver": record.approver,
    }
    # JSON is YAML, and keeps any value a value.
    lines = [f"{key}: {json.dumps(v, ensure_ascii=False)}" for key, v in front.items() if v]
    return "\n".join(["---", *lines, "---", "", record.content, ""])


def wanted(tx: Transaction) -> dict[str, str]:
    """What each memory's file should hold, by its path."""
    standing = records.newest(tx, records.STANDING)
    return {path: text_of(record) for record in standing if (path := path_of(record))}


def put(tx: Transaction, record: Record) -> None:
    if path := path_of(record):
        outbox.put(tx, path, text_of(record))


def drop(tx: Transaction, record: Record) -> None:
    if path := path_of(record):
        outbox.put(tx, path, None)


def flush(context: Context) -> list[str]:
    """After a commit, which stands even if this fails. Returns warnings."""
    try:
        with outbox.writing(context.db, context.settings.vault):
            outbox.flush(context.db, context.settings.vault)
    except StoreError as error:
        return [str(error)]
    return []


def is_edited(tx: Transaction, context: Context, record: Record) -> bool:
    path = path_of(record)
    return bool(path and edits.unseen(tx, context.settings.vault, path))


def body_of(text: str) -> str:
    return _FRONT_MATTER.sub("", text).strip()

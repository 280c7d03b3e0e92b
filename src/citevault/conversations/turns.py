"""Store the turns of conversations. A conversation is a private source that is never indexed."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from citevault.access import Principal
from citevault.context import Context
from citevault.errors import InvalidInput, NotFound, validate_text
from citevault.evidence.secrets import without_credentials
from citevault.evidence.secrets.typed import masked_path
from citevault.evidence.source import TOMBSTONE, Citation, Source
from citevault.sources.visibility import WITHHELD, Hidden
from citevault.store import Transaction, marks, results, versions
from citevault.store.clock import day

SESSION_CHARS = 200


@dataclass(frozen=True)
class Turn:
    id: int
    source_id: int
    number: int
    created_at: float
    question: str
    answer: str
    subject: str
    """What "that" would mean in the next question."""
    topic: str
    """The question that "what about" would vary."""
    warm_at: float
    """The time at which its heat is one. Recalling the turn moves it later."""


def name_of(principal: Principal, session_id: str) -> str:
    """Validate a session id, and give the name of its conversation's source."""
    validate_text(session_id, "session id", SESSION_CHARS)
    if not session_id.isprintable():
        raise InvalidInput("The session id has control characters.", "Use plain text.")
    return f"conversations/{principal.name}/{masked_path(session_id)}"


def session_id_of(name: str) -> str:
    """The session id in the name of a conversation's source."""
    return name.split("/", 2)[2]


def source_id(tx: Transaction, name: str) -> int | None:
    select = "SELECT min(id) FROM sources WHERE name = ? AND kind = 'conversation'"
    found: int | None = tx.value(select, name)
    return found


def where(tx: Transaction, condition: str, *values: Any) -> list[Turn]:
    """Load the turns that meet an SQL condition."""
    rows = tx.rows(f"SELECT * FROM turns WHERE {condition}", *values)
    return [Turn(**dict(row)) for row in rows]


def whole(tx: Transaction, principal: Principal, session_id: str) -> list[Turn]:
    """Load all the turns of one of the caller's conversations, or raise `NotFound`."""
    conversation = source_id(tx, name_of(principal, session_id))
    if found := where(tx, "source_id = ? ORDER BY number", conversation):
        return found
    hint = "`citevault conversation list` gives yours."
    raise NotFound(f"There is no conversation {session_id!r}.", hint)


def shown(tx: Transaction, principal: Principal, turns: Sequence[Turn]) -> list[Turn]:
    """Blank those answers in one conversation's turns that cite what the caller may not see."""
    if not turns:
        return []
    hidden = Hidden(tx, principal.visibilities)
    holder = f"conversation:{turns[0].source_id}"
    withheld = {int(number) for number in hidden.holders(f"{holder}:")}
    if hidden.holder(holder):  # 0.1.0 recorded what a conversation cited, but not in which turn
        rows = tx.rows("SELECT DISTINCT holder FROM citations WHERE holder LIKE ?", f"{holder}:%")
        recorded = {int(row["holder"].rpartition(":")[2]) for row in rows}
        withheld |= {turn.number for turn in turns} - recorded
    return [
        replace(turn, answer=WITHHELD, subject="", topic="") if turn.number in withheld else turn
        for turn in turns
    ]


def begin(tx: Transaction, principal: Principal, name: str) -> int:
    """Return the id of a conversation's source, which is created if it is new."""
    conversation: int = source_id(tx, name) or tx.value(
        "INSERT INTO sources (name, kind, visibility, namespace, doc_type, state, digest)"
        " VALUES (?, 'conversation', ?, 'self', 'transcript', 'unindexed', '') RETURNING id",
        name,
        principal.private,
    )
    return conversation


def add(
    tx: Transaction,
    conversation: int,
    question: str,
    answer: str,
    subject: str,
    topic: str,
    cited: Sequence[Citation],
) -> None:
    """Append a turn, without any credentials in it, and record what its answer cites."""
    now = tx.now()
    question, answer, subject, topic = map(without_credentials, (question, answer, subject, topic))
    number = tx.value(
        "INSERT INTO turns"
        " (source_id, number, created_at, question, answer, subject, topic, warm_at)"
        " SELECT ?, coalesce(max(number), 0) + 1, ?, ?, ?, ?, ?, ? FROM turns WHERE source_id = ?"
        " RETURNING number",
        conversation,
        now,
        question,
        answer,
        subject,
        topic,
        now,
        conversation,
    )
    holder = f"conversation:{conversation}:{number}"
    versions.bind(tx, holder, cited)
    if topic != question:  # a follow-up may take its subject from the answer before it
        tx.run(
            "INSERT INTO citations (source_id, digest, holder, start_line, end_line)"
            " SELECT source_id, digest, ?, start_line, end_line FROM citations WHERE holder = ?"
            " ON CONFLICT DO NOTHING",
            holder,
            f"conversation:{conversation}:{number - 1}",
        )


def release(tx: Transaction, conversation: int) -> None:
    """Forget what its answers cite, and the copies of them that the web pages kept."""
    results.delete(tx, "conversation = ?", conversation)
    holder = f"conversation:{conversation}"
    tx.run("DELETE FROM citations WHERE holder = ? OR holder LIKE ?", holder, f"{holder}:%")


def retained(context: Context, session_id: str) -> Source:
    """Store what the caller has said so far as a transcript, so that its lines can be cited."""
    principal = context.principal
    with context.db.write() as tx:
        turns = whole(tx, principal, session_id)
        lines = [
            json.dumps({"speaker": principal.name, "text": turn.question}, ensure_ascii=False)
            for turn in turns
        ]
        source = Source(
            name=name_of(principal, session_id),
            text="\n".join(lines),
            kind="conversation",
            visibility=principal.private,
            locators=tuple(
                (turn.number, f"{principal.name}, {day(turn.created_at)}") for turn in turns
            ),
        )
        versions.retire(tx, turns[0].source_id)
        versions.retain(tx, turns[0].source_id, source)
        tx.run("UPDATE sources SET digest = ? WHERE id = ?", source.digest, turns[0].source_id)
    return source


def forgotten(tx: Transaction) -> list[int]:
    """List the ids of the conversations that have no turns."""
    rows = tx.rows(
        "SELECT id FROM sources s WHERE kind = 'conversation'"
        " AND NOT EXISTS (SELECT 1 FROM turns WHERE source_id = s.id)"
    )
    return [row[0] for row in rows]


def erase_answers(tx: Transaction, source_ids: Collection[int]) -> list[int]:
    """Erase every answer of the conversations that cited those sources. Returns their ids.

    All the answers go, since later ones build on earlier ones.
    """
    rows = tx.rows(
        f"SELECT DISTINCT holder FROM citations WHERE source_id IN ({marks(source_ids)})"
        " AND holder LIKE 'conversation:%'",
        *source_ids,
    )
    erased = sorted({int(holder.split(":")[1]) for (holder,) in rows})
    for conversation in erased:
        update = "UPDATE turns SET answer = ?, subject = '', topic = '' WHERE source_id = ?"
        tx.run(update, TOMBSTONE, conversation)
        release(tx, conversation)
    return erased

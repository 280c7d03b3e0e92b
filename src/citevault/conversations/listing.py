"""What a person has asked, as the web pages list it: conversations, answers and verdicts."""

import json
from dataclasses import dataclass

from citevault.context import Context
from citevault.conversations import turns
from citevault.store.clock import timestamp


@dataclass(frozen=True)
class Asked:
    kind: str
    """`conversation`, `answer` or `verdict`."""
    id: str
    text: str
    """The first question, or the draft."""
    time: str
    turns: int


def asked(context: Context, offset: int, limit: int) -> tuple[list[Asked], int]:
    """Return a window of what the caller has asked, the latest first, and how much there is."""
    principal = context.principal
    principal.require("read")
    everything = (
        "SELECT 'conversation' AS kind, s.name AS id, max(t.created_at) AS asked_at,"
        " max(CASE WHEN number = 1 THEN question END) AS text, count(*) AS turns"
        " FROM turns t JOIN sources s ON s.id = t.source_id WHERE visibility = ? GROUP BY s.name"
        " UNION ALL SELECT kind, id, created_at, asked, 1 FROM results"
        " WHERE principal = ? AND conversation IS NULL AND created_at >= ?"
    )
    with context.db.read() as tx:
        values = principal.private, principal.name, _oldest_kept(context, tx.now())
        total = tx.value(f"SELECT count(*) FROM ({everything}) AS asked", *values)
        rows = tx.rows(f"{everything} ORDER BY 3 DESC LIMIT ? OFFSET ?", *values, limit, offset)
    found = []
    for kind, name, asked_at, text, count in rows:
        is_conversation = kind == "conversation"
        found.append(
            Asked(
                kind=kind,
                id=turns.session_id_of(name) if is_conversation else name,
                text=text if is_conversation else json.loads(text)["text"],
                time=timestamp(asked_at),
                turns=count,
            )
        )
    return found, total


def kept_answers(context: Context, session_id: str) -> dict[int, str]:
    """The ids of a conversation's answers that are kept with their citations, by turn."""
    with context.db.read() as tx:
        rows = tx.rows(
            "SELECT turn, id FROM results WHERE conversation = ? AND created_at >= ?",
            turns.source_id(tx, turns.name_of(context.principal, session_id)),
            _oldest_kept(context, tx.now()),
        )
    return {row["turn"]: row["id"] for row in rows}


def _oldest_kept(context: Context, now: float) -> float:
    return now - context.settings.store.keep_reads_days * 86_400

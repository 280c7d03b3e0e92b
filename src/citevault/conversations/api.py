"""`vault.conversations`: list, show and forget conversations. Each caller has only their own."""

from dataclasses import dataclass

from citevault.context import Context
from citevault.conversations import history, turns
from citevault.llm import ledger
from citevault.store import versions
from citevault.store.clock import timestamp


@dataclass(frozen=True)
class Summary:
    session_id: str
    turns: int
    time: str
    """The time of its last turn."""


@dataclass(frozen=True)
class ConversationList:
    conversations: list[Summary]


@dataclass(frozen=True)
class TurnView:
    number: int
    time: str
    question: str
    answer: str
    heat: float


@dataclass(frozen=True)
class Conversation:
    session_id: str
    turns: list[TurnView]


@dataclass(frozen=True)
class Deleted:
    session_id: str
    warnings: list[str]


class Conversations:
    def __init__(self, context: Context) -> None:
        context.principal.require("read")
        self._db = context.db
        self._principal = context.principal

    def list(self) -> ConversationList:
        """List the caller's conversations, the latest first."""
        with self._db.read() as tx:
            rows = tx.rows(
                "SELECT name, count(*), max(created_at) FROM turns JOIN sources s"
                " ON s.id = source_id WHERE visibility = ? GROUP BY name ORDER BY 3 DESC",
                self._principal.private,
            )
        return ConversationList(
            [
                Summary(turns.session_id_of(name), count, timestamp(last))
                for name, count, last in rows
            ]
        )

    def show(self, session_id: str) -> Conversation:
        """Give all the turns of a conversation, oldest first."""
        with self._db.read() as tx:
            visible = turns.shown(tx, self._principal, turns.whole(tx, self._principal, session_id))
            now = tx.now()
        views = [
            TurnView(
                number=turn.number,
                time=timestamp(turn.created_at),
                question=turn.question,
                answer=turn.answer,
                heat=round(history.heat(turn, now), 3),
            )
            for turn in visible
        ]
        return Conversation(session_id, views)

    def forget(self, session_id: str) -> Deleted:
        """Delete its turns, and the bodies of the model calls that were shown them."""
        with self._db.write() as tx:
            conversation = turns.whole(tx, self._principal, session_id)[0].source_id
            tx.run("DELETE FROM turns WHERE source_id = ?", conversation)
            ledger.erase(tx, conversation)
            turns.release(tx, conversation)
            versions.drop_uncited(tx, conversation)
            kept = tx.value("SELECT 1 FROM versions WHERE source_id = ?", conversation)
        note = "Memories cite it, so what you said stays with them until they are purged."
        return Deleted(session_id, [note] if kept else [])

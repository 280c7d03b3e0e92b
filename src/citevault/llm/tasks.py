"""The tasks that wait for a connected agent. A task is a claimed call, with a taker and a deadline.

Its text and its answer are the call's request and response, so whatever erases those reaches it.
`agent_work/` decides who may take one.
"""

from citevault.settings.schema import AGENT
from citevault.store import Row, Transaction

_NAMED = f"{AGENT}:"
_OPEN = (
    "SELECT t.*, c.principal, c.purpose, c.priority, c.claimed_at FROM agent_tasks t"
    " JOIN calls c ON c.id = t.call_id JOIN call_bodies b ON b.call_id = t.call_id"
    " WHERE c.state = 'claimed' AND t.deadline > ?"
)


def model_name(principal: str) -> str:
    """Name an agent in the records that name a model."""
    return f"{_NAMED}{principal}"


def names_agent(model: str | None) -> bool:
    return model is not None and model.startswith(_NAMED)


def add(
    tx: Transaction, call: int, *, addressee: str | None, author: str | None, seconds: float
) -> None:
    """Offer a claimed call to agents. It may wait `seconds` for a taker, who then has as long."""
    actor = tx.actor
    tx.run(
        "INSERT INTO agent_tasks (call_id, work, addressee, author, seconds, deadline)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        call,
        (actor.job or actor.work) if actor else None,
        addressee,
        author,
        seconds,
        tx.now() + seconds,
    )


def unanswered(tx: Transaction) -> list[Row]:
    """List the tasks that can still be answered, oldest first."""
    return tx.rows(f"{_OPEN} ORDER BY t.call_id", tx.now())


def get(tx: Transaction, call: int) -> Row | None:
    """Load a task in any state. Its `request` is None once that is erased."""
    return tx.row(
        "SELECT t.*, c.principal, c.purpose, c.priority, c.claimed_at, c.state,"
        " b.request, b.response FROM agent_tasks t JOIN calls c ON c.id = t.call_id"
        " LEFT JOIN call_bodies b ON b.call_id = t.call_id WHERE t.call_id = ?",
        call,
    )


def calls_of(tx: Transaction, work: str) -> list[int]:
    return [call for (call,) in tx.rows("SELECT call_id FROM agent_tasks WHERE work = ?", work)]


def take(tx: Transaction, task: Row, principal: str) -> None:
    """Give a task its one taker, and start that one's time."""
    call = task["call_id"]
    update = "UPDATE agent_tasks SET taker = ?, deadline = ? WHERE call_id = ? AND taker IS NULL"
    if tx.run(update, principal, tx.now() + task["seconds"], call):
        tx.run("UPDATE calls SET model = ? WHERE id = ?", model_name(principal), call)


def answer(tx: Transaction, task: Row, output: bytes) -> None:
    """Retain the taker's output as the call's response, for the caller to read."""
    call = task["call_id"]
    tx.run("UPDATE call_bodies SET response = ? WHERE call_id = ?", output, call)
    # Readers of the ledger know by the status that there was a response.
    update = "UPDATE calls SET state = 'received', http_status = 200, seconds = ? WHERE id = ?"
    tx.run(update, tx.now() - task["claimed_at"], call)

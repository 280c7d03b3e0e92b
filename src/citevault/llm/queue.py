"""Decide which call goes next at an endpoint, from the ledger's waiting and claimed rows."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from citevault.llm import ledger
from citevault.llm.failures import CallFailed
from citevault.settings import Settings
from citevault.store import Database, Row, Transaction, liveness

Priority = Literal["chat", "compile", "audit"]
_RANK = {priority: rank for rank, priority in enumerate(get_args(Priority))}

# A waiting call goes next once this many have overtaken it. Were its age counted in seconds,
# every call of a long backlog would come to outrank an answer.
MOST_PASSED = 8
POLL_SECONDS = 0.01
SWEEP_SECONDS = 0.5
# A caller that leaves a free slot unused for this long is suspended, and is passed over.
GRACE_SECONDS = 2


@dataclass(frozen=True)
class Ticket:
    call: int
    endpoint: str
    slots: int
    seconds: float
    """How long it may wait, and then how long it may run."""
    at_claim: Callable[[Transaction, int], None] | None = None


def seconds_allowed(settings: Settings, priority: Priority) -> float:
    """Return how long a call of this priority may wait, and then how long it may run."""
    seconds: float = getattr(settings.queue, f"{priority}_seconds")
    return seconds


def claim(tx: Transaction, ticket: Ticket, skipping: int = 0) -> bool:
    """Take a slot if it is this call's turn, ignoring up to `skipping` calls ahead of it."""
    running, waiting = _load_queue(tx, ticket.endpoint)
    if not _is_due(ticket, running, waiting, skipping):
        return False
    tx.run("UPDATE calls SET state = 'claimed', claimed_at = ? WHERE id = ?", tx.now(), ticket.call)
    renew(tx, ticket)
    if ticket.at_claim:
        ticket.at_claim(tx, ticket.call)
    _count_overtaking(tx, ticket.call, waiting)
    return True


def _count_overtaking(tx: Transaction, call: int, waiting: list[Row]) -> None:
    """Note that `call` has overtaken the first waiting call of each lower priority."""
    rank = next(_RANK[row["priority"]] for row in waiting if row["id"] == call)
    first_by_priority: dict[str, int] = {}
    for row in waiting:
        if _RANK[row["priority"]] > rank:
            first_by_priority.setdefault(row["priority"], row["id"])
    overtaken = [(first,) for first in first_by_priority.values()]
    tx.run_many("UPDATE calls SET passed = passed + 1 WHERE id = ?", overtaken)


def renew(tx: Transaction, ticket: Ticket) -> None:
    """Put off the time at which a running call counts as stalled."""
    # The last read of a call may begin just before its deadline, and take as long again.
    until = tx.now() + 2 * ticket.seconds + GRACE_SECONDS
    tx.run("UPDATE calls SET expires_at = ? WHERE id = ? AND state = 'claimed'", until, ticket.call)


def wait(db: Database, ticket: Ticket) -> None:
    """Block until the call has a slot. This only reads until its turn seems to have come."""
    last_moved_at = time.monotonic()
    deadline = last_moved_at + ticket.seconds
    last_swept_at = 0.0
    last_seen = None
    while (now := time.monotonic()) < deadline:
        if now > last_swept_at + SWEEP_SECONDS:
            sweep(db)
            last_swept_at = now
        with db.read() as tx:
            running, waiting = _load_queue(tx, ticket.endpoint)
        order = [row["id"] for row in waiting]
        if ticket.call not in order:
            break
        ahead = order[: order.index(ticket.call)]
        if (running, ahead) != last_seen:
            last_moved_at = now
            last_seen = (running, ahead)
        skipping = int((now - last_moved_at) / GRACE_SECONDS)
        if _is_due(ticket, running, waiting, skipping):
            with db.write() as tx:
                if claim(tx, ticket, skipping):
                    return
        time.sleep(POLL_SECONDS * min(1 + len(ahead), 10))
    message = f"{ticket.endpoint} was busy with other calls for {ticket.seconds:g} seconds."
    raise CallFailed("queue_timeout", message)


def sweep(db: Database) -> None:
    """End the calls of dead processes, and of stalled ones that are past their time."""
    with db.read() as tx:
        rows = tx.rows(f"SELECT id, holder, expires_at FROM calls WHERE state IN {ledger.OPEN}")
        late = tx.now() - GRACE_SECONDS
    for call, holder, expires_at in rows:
        if expires_at < late or not liveness.is_alive(db, holder):
            with db.write() as tx:
                if tx.value("SELECT expires_at FROM calls WHERE id = ?", call) == expires_at:
                    ledger.give_up(tx, call)


def _load_queue(tx: Transaction, endpoint: str) -> tuple[list[int], list[Row]]:
    """Return the ids of the running calls, and the waiting calls in the order they will go."""
    rows = tx.rows(
        "SELECT id, state, priority, passed FROM calls"
        " WHERE state IN ('waiting', 'claimed') AND endpoint = ? ORDER BY id",
        endpoint,
    )
    waiting = [row for row in rows if row["state"] == "waiting"]
    waiting.sort(key=lambda row: -1 if row["passed"] >= MOST_PASSED else _RANK[row["priority"]])
    return [row["id"] for row in rows if row["state"] == "claimed"], waiting


def _is_due(ticket: Ticket, running: list[int], waiting: list[Row], skipping: int) -> bool:
    free = ticket.slots - len(running)
    return free > 0 and any(row["id"] == ticket.call for row in waiting[: free + skipping])

"""Save and load an inquiry's progress. The row names its reads, and holds none of their text."""

import json
import secrets
from dataclasses import dataclass, field
from typing import Any

from citevault.context import Context
from citevault.errors import Conflict, InvalidInput, NotFound
from citevault.evidence.escaping import printable
from citevault.sources.visibility import Hidden
from citevault.store import Transaction, liveness

LAST = "last"
Step = dict[str, Any]


@dataclass
class Inquiry:
    id: str
    question: str
    holder: str
    """Names the process that is running it."""
    steps: list[Step] = field(default_factory=list)
    """Each has an operation, its arguments and, if it was retained, the read's id."""
    pending: list[Step] = field(default_factory=list)
    finished: bool = False
    plan: str | None = None


def begin(context: Context, question: str, holder: str) -> Inquiry:
    """Record a new inquiry."""
    inquiry = Inquiry(f"inquiry-{secrets.token_hex(5)}", question, holder)
    with context.db.write() as tx:
        tx.run(
            "INSERT INTO inquiries (id, principal, question, updated_at, holder, checkpoint)"
            " VALUES (?, ?, ?, ?, ?, '{}')",
            inquiry.id,
            context.principal.name,
            question,
            tx.now(),
            holder,
        )
    return inquiry


def take(context: Context, named: str, question: str, holder: str) -> Inquiry:
    """Take over one of the caller's inquiries to resume it: by its id, or the latest."""
    with context.db.write() as tx:
        row = tx.row(
            "SELECT * FROM inquiries WHERE principal = ? AND ? IN (id, ?)"
            " ORDER BY question != ?, updated_at DESC LIMIT 1",
            context.principal.name,
            printable(named),
            LAST,
            question,
        )
        if not row:
            which = "to resume" if named == LAST else f"with the id {printable(named)[:60]!r}"
            raise NotFound(f"You have no inquiry {which}.", "`citevault ask --deep` begins one.")
        if question not in ("", row["question"]):
            raise InvalidInput(f"{row['id']} is of another question.", "Resume it with none.")
        if liveness.is_alive(context.db, row["holder"]):
            raise Conflict(f"{row['id']} is still running.", "Wait for it to end.")
        tx.run("UPDATE inquiries SET holder = ? WHERE id = ?", holder, row["id"])
        inquiry = Inquiry(row["id"], row["question"], holder, **json.loads(row["checkpoint"]))
        hidden = Hidden(tx, context.principal.visibilities)  # a step names the source that it read
        inquiry.steps = hidden.without(inquiry.steps)
        inquiry.pending = hidden.without(inquiry.pending)
    return inquiry


def save(tx: Transaction, inquiry: Inquiry) -> None:
    """Store the progress, unless another process has taken the inquiry over."""
    state = {
        "steps": inquiry.steps,
        "pending": inquiry.pending,
        "finished": inquiry.finished,
        "plan": inquiry.plan,
    }
    tx.run(
        "UPDATE inquiries SET checkpoint = ?, updated_at = ? WHERE id = ? AND holder = ?",
        json.dumps(state),
        tx.now(),
        inquiry.id,
        inquiry.holder,
    )

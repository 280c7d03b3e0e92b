"""The ledger as its readers see it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from citevault.errors import NotFound, validate_limit
from citevault.llm import queue
from citevault.store import Database, Row, marks
from citevault.store.clock import timestamp

MOST_CALLS = 100_000


@dataclass(frozen=True)
class Call:
    id: int
    time: str
    principal: str
    generation: int | None
    """Of the token that was used."""
    job: str | None
    purpose: str
    role: str
    priority: str
    endpoint: str
    model: str
    model_digest: str | None
    template_digest: str
    input_digest: str
    retry_of: int | None
    state: str
    failure: str | None
    message: str | None
    http_status: int | None
    waited_seconds: float | None
    seconds: float | None
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None


@dataclass(frozen=True)
class Totals:
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None


@dataclass(frozen=True)
class Log:
    calls: list[Call]
    """Newest first."""
    totals: Totals
    """Of all the calls that the reader may see, listed or not."""


@dataclass(frozen=True)
class CallRecord:
    call: Call
    sources: list[str]
    request: str | None
    """None once it is pruned or purged, as is the response."""
    response: str | None


def recent(db: Database, only: str | None, visibilities: Sequence[str], limit: int) -> Log:
    """`only` is the principal whose calls may be seen; None is all of them."""
    validate_limit(limit, MOST_CALLS)
    queue.sweep(db)
    visible = f"FROM calls WHERE {_seen(visibilities)}"
    with db.read() as tx:
        rows = tx.rows(f"SELECT * {visible} ORDER BY id DESC LIMIT ?", only, *visibilities, limit)
        [totals] = tx.rows(
            "SELECT count(*), coalesce(sum(input_tokens), 0), coalesce(sum(output_tokens), 0),"
            f" sum(cost) {visible}",
            *(only, *visibilities),
        )
    return Log([_call(row) for row in rows], Totals(*totals))


def record(db: Database, only: str | None, visibilities: Sequence[str], call: int) -> CallRecord:
    queue.sweep(db)
    with db.read() as tx:
        row = tx.row(
            "SELECT calls.*, request, response FROM calls LEFT JOIN call_bodies ON call_id = id"
            f" WHERE id = ? AND {_seen(visibilities)}",
            *(call if 0 < call < 2**63 else None, only, *visibilities),
        )
        if not row:
            raise NotFound(f"There is no call {call}.", "`citevault log` lists them.")
        sources = tx.rows("SELECT DISTINCT source FROM call_sources WHERE call_id = ?", call)
    request, response = (
        None if body is None else body.decode(errors="backslashreplace")
        for body in (row["request"], row["response"])
    )
    return CallRecord(_call(row), [source for (source,) in sources], request, response)


def _seen(visibilities: Sequence[str]) -> str:
    """A call is as private as the most private thing that it was shown."""
    return (
        "principal = coalesce(?, principal) AND NOT EXISTS (SELECT 1 FROM call_sources"
        " JOIN sources ON name = source WHERE call_id = calls.id"
        f" AND visibility NOT IN ({marks(visibilities)}))"
    )


def _call(row: Row) -> Call:
    values: dict[str, Any] = dict(row) | {
        "time": timestamp(row["created_at"]),
        "waited_seconds": row["claimed_at"] and round(row["claimed_at"] - row["created_at"], 3),
    }
    return Call(**{field.name: values[field.name] for field in fields(Call)})

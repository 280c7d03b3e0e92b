"""Read the ledger of model calls, for `citevault log`."""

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
    """The generation of the token that was used."""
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
    """Summed over all the calls that the reader may see, listed or not."""


@dataclass(frozen=True)
class CallRecord:
    call: Call
    sources: list[str]
    request: str | None
    """The request and the response are None once they are pruned or purged."""
    response: str | None


def recent(db: Database, principal: str | None, visibilities: Sequence[str], limit: int) -> Log:
    """List the latest calls of one principal, or of everyone if `principal` is None."""
    validate_limit(limit, MOST_CALLS)
    queue.sweep(db)
    visible = f"FROM calls WHERE {_visible_condition(visibilities)}"
    with db.read() as tx:
        select = f"SELECT * {visible} ORDER BY id DESC LIMIT ?"
        rows = tx.rows(select, principal, *visibilities, limit)
        [(calls, input_tokens, output_tokens, cost)] = tx.rows(
            "SELECT count(*), coalesce(sum(input_tokens), 0), coalesce(sum(output_tokens), 0),"
            f" sum(cost) {visible}",
            principal,
            *visibilities,
        )
    totals = Totals(calls=calls, input_tokens=input_tokens, output_tokens=output_tokens, cost=cost)
    return Log([_call(row) for row in rows], totals)


def record(
    db: Database, principal: str | None, visibilities: Sequence[str], call: int
) -> CallRecord:
    """Load one call with its request and response. `principal` is as for `recent`."""
    queue.sweep(db)
    fits_id_column = 0 < call < 2**63
    with db.read() as tx:
        row = tx.row(
            "SELECT calls.*, request, response FROM calls LEFT JOIN call_bodies ON call_id = id"
            f" WHERE id = ? AND {_visible_condition(visibilities)}",
            call if fits_id_column else None,
            principal,
            *visibilities,
        )
        if not row:
            raise NotFound(f"There is no call {call}.", "`citevault log` lists them.")
        sources = tx.rows("SELECT DISTINCT source FROM call_sources WHERE call_id = ?", call)
    return CallRecord(
        call=_call(row),
        sources=[source for (source,) in sources],
        request=_decode(row["request"]),
        response=_decode(row["response"]),
    )


def with_requests(db: Database, visibilities: Sequence[str], purpose: str, limit: int) -> list[int]:
    """List the ids of the latest calls for a purpose whose requests are kept, without repeats."""
    with db.read() as tx:
        rows = tx.rows(
            "SELECT max(id) AS latest FROM calls JOIN call_bodies ON call_id = id"
            f" WHERE purpose = ? AND {_visible_condition(visibilities)}"
            " GROUP BY input_digest ORDER BY latest DESC LIMIT ?",
            purpose,
            None,
            *visibilities,
            limit,
        )
    return [call for (call,) in rows]


def _decode(body: bytes | None) -> str | None:
    return None if body is None else body.decode(errors="backslashreplace")


def _visible_condition(visibilities: Sequence[str]) -> str:
    """SQL for the calls that a reader may see: a call is as private as any source it was shown."""
    return (
        "principal = coalesce(?, principal) AND NOT EXISTS (SELECT 1 FROM call_sources"
        " JOIN sources ON name = source WHERE call_id = calls.id"
        f" AND visibility NOT IN ({marks(visibilities)}))"
    )


def _call(row: Row) -> Call:
    waited = round(row["claimed_at"] - row["created_at"], 3) if row["claimed_at"] else None
    values: dict[str, Any] = dict(row)
    values |= {"time": timestamp(row["created_at"]), "waited_seconds": waited}
    return Call(**{field.name: values[field.name] for field in fields(Call)})

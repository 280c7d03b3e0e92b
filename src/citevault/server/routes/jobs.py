"""Routes for background jobs."""

import itertools
import json
from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass
from typing import Literal

import anyio
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event

from citevault.errors import CitevaultError, error_fields
from citevault.jobs.records import State
from citevault.jobs.views import JobEntry, Receipt
from citevault.server.inputs import Caller, JobBody, Key, Paged, Paging

router = APIRouter(prefix="/api", tags=["Jobs"])
POLL_SECONDS = 0.25
# A reverse proxy drops a stream that is silent for long.
POLLS_PER_PING = 60


@dataclass(frozen=True)
class Accepted:
    job: str
    """Its id. It is durable by now."""
    state: State
    warnings: list[str]
    uploads: dict[str, str]
    """By name, whether each file that was sent was `new`, `unchanged` or a `replacement`."""


@dataclass(frozen=True)
class JobsPage(Paged):
    jobs: list[JobEntry]


def accepted(receipt: Receipt, response: Response) -> Accepted:
    """Make the body of a 202 response, and point its Location at the job."""
    response.headers["Location"] = f"/api/jobs/{receipt.id}"
    return Accepted(
        job=receipt.id, state=receipt.state, warnings=receipt.warnings, uploads=receipt.uploads
    )


@router.get("/jobs")
def list_jobs(vault: Caller, window: Paging, state: Literal["all", State] = "all") -> JobsPage:
    """The caller's own, newest first. An operator sees everyone's."""
    rows = vault.jobs.list(state=state, limit=window.rows_needed).jobs
    return JobsPage(next_offset=window.next_offset(rows), jobs=window.page_of(rows))


@router.get("/jobs/{id}")
def show_job(vault: Caller, id: str) -> Receipt:
    return vault.jobs.show(id)


@router.get(
    "/jobs/{id}/events",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
)
def follow_job(vault: Caller, request: Request, id: str) -> StreamingResponse:
    """A `job` event with the receipt at each change, until it ends; or a last `error` event."""
    events = _events(request, vault.jobs.show(id))
    return StreamingResponse(
        events, headers={"X-Accel-Buffering": "no"}, media_type="text/event-stream"
    )


@router.post("/jobs/{id}/cancel")
def cancel_job(vault: Caller, id: str) -> Receipt:
    """It commits nothing after this. What it has committed stays."""
    return vault.jobs.cancel(id)


@router.post("/jobs/{id}/retry", status_code=202)
def retry_job(vault: Caller, response: Response, id: str) -> Accepted:
    """Queue a failed or cancelled job again, under a new id."""
    return accepted(vault.jobs.retry(id), response)


@router.post("/embed", status_code=202)
def embed(
    vault: Caller, response: Response, body: JobBody = JobBody(), key: Key = None
) -> Accepted:
    """Compute the missing vectors. The server does so by itself, unless watching is off."""
    return accepted(vault.jobs.embed(**dict(body), key=key), response)


async def _events(request: Request, receipt: Receipt) -> AsyncIterator[bytes]:
    def reload() -> Receipt:
        found: Receipt = request.state.authentication.recheck().jobs.show(receipt.id)
        return found

    sent = None
    for poll in itertools.count(1):
        if receipt != sent:
            yield format_sse_event(event="job", data_str=json.dumps(asdict(receipt)))
            sent = receipt
        elif poll % POLLS_PER_PING == 0:
            yield format_sse_event(comment="ping")
        if receipt.state not in ("queued", "running") or request.app.state.signalled.is_set():
            return
        await anyio.sleep(POLL_SECONDS)
        try:
            receipt = await run_in_threadpool(reload)
        except CitevaultError as error:
            data = json.dumps({"error": error_fields(error)})
            yield format_sse_event(event="error", data_str=data)
            return

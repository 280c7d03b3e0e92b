"""One proxied call, from its wait in the queue to its last byte."""

import json
import re
from collections.abc import Callable

import anyio
import httpx2
from fastapi import Response
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from citevault.errors import CitevaultError
from citevault.llm.failures import CallFailed
from citevault.llm.ledger import Usage
from citevault.llm.proxied_calls import Guest
from citevault.llm.queue import Priority
from citevault.llm.transport import CONNECT_SECONDS, client_options, explained
from citevault.server import errors
from citevault.server.middleware import Visit
from citevault.store import Actor, Stopped
from citevault.vault import context_of

RECHECK_SECONDS = 1
# The counts of tokens are in a response's last bytes.
TAIL_BYTES = 1024
_COUNTS = [re.compile(rb'"%s":\s*(\d{1,9})' % key) for key in (b"prompt_eval_count", b"eval_count")]


class Relay(Response):
    """It holds its place from its turn until the last byte, or until its client or token goes."""

    def __init__(
        self, visit: Visit, priority: Priority, url: str, route: str, model: str, body: bytes
    ) -> None:
        super().__init__()
        context = context_of(visit.vault)
        self._visit, self._url, self._route, self._sent = visit, url, route, body
        self._name = context.principal.name
        actor = Actor(self._name, context.principal.generation, fence=lambda _: self._go_on())
        self._guest = Guest(context.db.acting(actor), context.settings, priority, url, model)
        self._ended = False
        self._status: int | None = None
        self._tail = b""
        self._failure: CallFailed | None = CallFailed("interrupted", "Its client left.")
        self._error: CitevaultError | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            async with anyio.create_task_group() as group:
                group.start_soon(self._until_client_leaves, receive, group.cancel_scope)
                group.start_soon(self._until_token_ends, group.cancel_scope)
                await self._exchange(send)
                group.cancel_scope.cancel()
        finally:
            self._ended = True
            counts = [(found := count.search(self._tail)) and int(found[1]) for count in _COUNTS]
            with anyio.CancelScope(shield=True):
                await _in_thread(self._guest.leave, self._status, self._failure, Usage(*counts))
        if self._status:
            # Ollama, too, reports what goes wrong in mid-stream as a last line.
            last = f"\n{json.dumps({'error': str(self._error)})}\n" if self._error else ""
            await send(
                {"type": "http.response.body", "body": last.encode()[self._tail.endswith(b"\n") :]}
            )
        elif self._error:
            await errors.response(Request(scope), self._error)(scope, receive, send)
        else:
            raise ClientDisconnect

    async def _exchange(self, send: Send) -> None:
        try:
            await _in_thread(self._guest.wait, self._name, self._sent)
            async with (
                client_for(self._url, self._guest.seconds) as client,
                client.stream(
                    "POST", f"{self._url}/api/{self._route}", content=self._sent
                ) as reply,
            ):
                kind = reply.headers.get("content-type", "application/json").encode()
                headers = [(b"content-type", kind), (b"x-accel-buffering", b"no")]
                self._status = reply.status_code
                await send(
                    {"type": "http.response.start", "status": self._status, "headers": headers}
                )
                async for chunk in reply.aiter_bytes():
                    self._tail = (self._tail + chunk)[-TAIL_BYTES:]
                    with anyio.fail_after(self._guest.seconds):  # a client that has stopped reading
                        await send({"type": "http.response.body", "body": chunk, "more_body": True})
            self._failure = _failure_in(reply.status_code, self._tail)
        except (Stopped, TimeoutError):
            pass
        except httpx2.HTTPError as error:
            self._error = self._failure = explained(error, self._url, self._guest.seconds)
        except CallFailed as failure:
            self._error = self._failure = failure
        except CitevaultError as error:
            self._error = error

    async def _until_client_leaves(self, receive: Receive, work: anyio.CancelScope) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self._ended = True
        work.cancel()

    async def _until_token_ends(self, work: anyio.CancelScope) -> None:
        try:
            while True:
                await anyio.sleep(RECHECK_SECONDS)
                await _in_thread(self._visit.afresh)
                await _in_thread(self._guest.stay)
        except CitevaultError as error:
            self._error, self._ended = error, True
            work.cancel()

    def _go_on(self) -> None:
        if self._ended:
            raise Stopped


async def _in_thread(function: Callable[..., object], *arguments: object) -> None:
    """Outside the routes' pool, which a long queue would otherwise use up."""
    await anyio.to_thread.run_sync(function, *arguments, limiter=anyio.CapacityLimiter(1))


def _failure_in(status: int, tail: bytes) -> CallFailed | None:
    if status != 200:
        return CallFailed("server_error" if status >= 500 else "rejected", f"HTTP {status}.")
    if tail.strip().rpartition(b"\n")[2].startswith(b'{"error"'):
        return CallFailed("reported_error", "Its stream ended in an error.")
    return None


def client_for(url: str, seconds: float) -> httpx2.AsyncClient:
    """It sends none of the caller's headers, and so not its token."""
    return httpx2.AsyncClient(
        headers={"Content-Type": "application/json", "Accept-Encoding": "identity"},
        timeout=httpx2.Timeout(seconds, connect=CONNECT_SECONDS),
        **client_options(url),
    )

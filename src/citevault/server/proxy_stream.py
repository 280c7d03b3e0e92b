"""Stream one proxied call, from its wait in the model queue to its last byte."""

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
from citevault.llm.proxied_calls import ProxiedCall
from citevault.llm.queue import Priority
from citevault.llm.transport import CONNECT_SECONDS, client_options, to_call_failure
from citevault.server.error_responses import error_response
from citevault.server.middleware import Authentication
from citevault.store import Actor, Stopped
from citevault.vault import context_of

RECHECK_SECONDS = 1
# The counts of tokens are in a response's last bytes.
TAIL_BYTES = 1024


class ProxyResponse(Response):
    """Ollama's reply, passed through as it arrives.

    It holds its place in the queue until the last byte, the client leaves, or the token ends.
    """

    def __init__(
        self,
        authentication: Authentication,
        priority: Priority,
        url: str,
        route: str,
        model: str,
        body: bytes,
    ) -> None:
        super().__init__()
        context = context_of(authentication.vault)
        self._authentication = authentication
        self._url = url
        self._route = route
        self._request_body = body
        self._name = context.principal.name
        actor = Actor(
            self._name, context.principal.generation, fence=lambda _: self._stop_if_ended()
        )
        self._call = ProxiedCall(context.db.acting(actor), context.settings, priority, url, model)
        self._ended = False
        self._status: int | None = None
        self._tail = b""
        # The failure is for the ledger, and the error for the client.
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
            usage = Usage(
                input_tokens=_count_in(self._tail, b"prompt_eval_count"),
                output_tokens=_count_in(self._tail, b"eval_count"),
            )
            with anyio.CancelScope(shield=True):
                await _in_thread(self._call.leave, self._status, self._failure, usage)
        if self._status:
            await send({"type": "http.response.body", "body": self._last_bytes()})
        elif self._error:
            await error_response(Request(scope), self._error)(scope, receive, send)
        else:
            raise ClientDisconnect

    def _last_bytes(self) -> bytes:
        """Report a failure in mid-stream as Ollama does: as a last line of its own."""
        if not self._error:
            return b""
        line = json.dumps({"error": str(self._error)}).encode() + b"\n"
        return line if self._tail.endswith(b"\n") else b"\n" + line

    async def _exchange(self, send: Send) -> None:
        try:
            await _in_thread(self._call.wait, self._name, self._request_body)
            async with (
                client_for(self._url, self._call.seconds) as client,
                client.stream(
                    "POST", f"{self._url}/api/{self._route}", content=self._request_body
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
                    with anyio.fail_after(self._call.seconds):  # a client that has stopped reading
                        await send({"type": "http.response.body", "body": chunk, "more_body": True})
            self._failure = _failure_in(reply.status_code, self._tail)
        except (Stopped, TimeoutError):
            pass
        except httpx2.HTTPError as error:
            self._error = self._failure = to_call_failure(error, self._url, self._call.seconds)
        except CallFailed as failure:
            self._error = self._failure = failure
        except CitevaultError as error:
            self._error = error

    async def _until_client_leaves(self, receive: Receive, cancel_scope: anyio.CancelScope) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self._ended = True
        cancel_scope.cancel()

    async def _until_token_ends(self, cancel_scope: anyio.CancelScope) -> None:
        try:
            while True:
                await anyio.sleep(RECHECK_SECONDS)
                await _in_thread(self._authentication.recheck)
                await _in_thread(self._call.stay)
        except CitevaultError as error:
            self._error = error
            self._ended = True
            cancel_scope.cancel()

    def _stop_if_ended(self) -> None:
        if self._ended:
            raise Stopped


async def _in_thread(function: Callable[..., object], *arguments: object) -> None:
    """Run a function in a thread outside the routes' pool, which a long queue would use up."""
    await anyio.to_thread.run_sync(function, *arguments, limiter=anyio.CapacityLimiter(1))


def _count_in(tail: bytes, key: bytes) -> int | None:
    found = re.search(rb'"%s":\s*(\d{1,9})' % key, tail)
    return int(found[1]) if found else None


def _failure_in(status: int, tail: bytes) -> CallFailed | None:
    if status != 200:
        return CallFailed("server_error" if status >= 500 else "rejected", f"HTTP {status}.")
    if tail.strip().rpartition(b"\n")[2].startswith(b'{"error"'):
        return CallFailed("reported_error", "Its stream ended in an error.")
    return None


def client_for(url: str, seconds: float) -> httpx2.AsyncClient:
    """Make a client for Ollama. It sends none of the caller's headers, so never its token."""
    return httpx2.AsyncClient(
        headers={"Content-Type": "application/json", "Accept-Encoding": "identity"},
        timeout=httpx2.Timeout(seconds, connect=CONNECT_SECONDS),
        **client_options(url),
    )

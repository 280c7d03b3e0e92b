"""What every request passes, in this order: host, token, rate, body. Then it is logged."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import anyio
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from citevault import logs
from citevault.access import Principal, sign_ins, tokens
from citevault.errors import CitevaultError, Unauthenticated, unexpected
from citevault.evidence import strict_json
from citevault.mcp.tools import caller
from citevault.server import bodies, errors, hosts
from citevault.server.rates import Rates
from citevault.server.web import cookies, routing
from citevault.store import Transaction
from citevault.vault import Vault, acting, context_of

OPEN = ("/healthz", "/openapi.json")
STATIC = "/static/"
_NO_STORE, _NO_SNIFF = (b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")


@dataclass(frozen=True)
class Visit:
    vault: Vault
    """As the token's holder has it."""
    afresh: Callable[[], Vault]
    """The same, with the token checked again: for a response that goes on."""


class RequestMiddleware:
    def __init__(self, app: ASGIApp, vault: Vault) -> None:
        self._app, self._vault, self._context = app, vault, context_of(vault)
        self._settings = self._context.settings.server
        self._rates = Rates(self._settings.requests_per_minute)
        # Threads of its own, so that a refusal does not wait behind slow answers.
        self._threads = anyio.CapacityLimiter(8)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, told = time.monotonic(), dict[str, object]()

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                told["status"] = message["status"]
                added = [_NO_SNIFF] if scope["path"].startswith(STATIC) else [_NO_SNIFF, _NO_STORE]
                message["headers"] = [*message.get("headers", ()), *added]
            await send(message)

        try:
            await self._app(scope, await self._admitted(Request(scope, receive), told), sending)
        except ClientDisconnect:
            pass
        except Exception as error:
            if not isinstance(error, CitevaultError):
                logs.failure("request crashed", error)
            if "status" not in told:
                explained = error if isinstance(error, CitevaultError) else unexpected(error)
                await errors.response(Request(scope), explained)(scope, receive, sending)
        # The route's pattern, since a path and its query hold users' words.
        route = getattr(scope.get("route"), "path", None)
        milliseconds = round(1000 * (time.monotonic() - began), 1)
        logs.event("request", method=scope["method"], route=route, **told, ms=milliseconds)
        return None

    async def _admitted(self, request: Request, told: dict[str, object]) -> Receive:
        hosts.check(request, self._settings.hosts)
        if request.scope["path"] in OPEN or request.scope["path"].startswith(STATIC):
            return request.receive
        is_page = errors.is_page(request)

        def afresh() -> Vault:
            with self._context.db.read() as tx:
                return acting(self._vault, _holder(tx, request, is_page))

        try:
            vault = await anyio.to_thread.run_sync(afresh, limiter=self._threads)
        except Unauthenticated as error:
            if not is_page:
                raise
            request.state.visit = error  # the page refuses, and can give back what was typed
            return _replaying(await bodies.read(request, bodies.JSON_BYTES), request.receive)
        principal = context_of(vault).principal
        told |= {"principal": principal.name, "generation": principal.generation}
        self._rates.spend(principal.name)
        request.state.visit = Visit(vault, afresh)
        caller.set(vault)  # each request has a context of its own
        return _replaying(await self._body(request, principal), request.receive)

    async def _body(self, request: Request, principal: Principal) -> bytes:
        path, large = request.scope["path"], self._settings.upload_megabytes * bodies.MEGABYTE
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if path.startswith("/ollama/"):  # images are large, and Ollama takes any content type
            principal.require("proxy")
            return await bodies.read(request, large)
        if path in ("/api/ingest", "/sources") and kind == "multipart/form-data":
            principal.require("ingest")
            return await bodies.read(request, large)
        if errors.is_page(request):
            return await bodies.read(request, routing.FORM_BYTES)
        if body := await bodies.read(request, bodies.JSON_BYTES):
            if kind != "application/json":
                hint = "Send JSON, with the header Content-Type: application/json."
                hint += " Or upload a form: curl -F file=@notes.md." * (path == "/api/ingest")
                raise errors.Refused(
                    "wrong_media_type", f"The body is sent as {kind[:60]!r}.", hint
                )
            strict_json.parsed(body)
        return body


def _holder(tx: Transaction, request: Request, is_page: bool) -> Principal:
    """The cookie opens only the pages, whose forms are guarded against forgery."""
    if not is_page or "authorization" in request.headers:
        return tokens.holder(tx, _bearer(request))
    if secret := cookies.secret_of(request):
        return sign_ins.holder(tx, secret)
    raise Unauthenticated("You are not signed in.")


def _bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").strip().partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Unauthenticated(
            "The request has no token.",
            "Send Authorization: Bearer TOKEN. `citevault token create NAME` makes one.",
        )
    return token.strip()


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay

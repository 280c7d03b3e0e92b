"""Check each request's host, token, rate and body, in that order, and then log it."""

import math
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

import anyio
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from citevault import logs
from citevault.access import Principal, sign_ins, tokens
from citevault.errors import CitevaultError, Forbidden, TooLarge, Unauthenticated, unexpected
from citevault.evidence import strict_json
from citevault.mcp.caller import caller
from citevault.server.error_responses import error_response, is_page
from citevault.server.errors import Refused
from citevault.server.web import cookies, routing
from citevault.store import Transaction
from citevault.vault import Vault, acting, context_of

WITHOUT_TOKEN = ("/healthz", "/openapi.json")
STATIC = "/static/"
LOOPBACK = {"localhost", "127.0.0.1", "::1"}
MEGABYTE = 1_000_000
JSON_BYTES = MEGABYTE
_PROXY_WITH_TOKEN = re.compile(rf"/ollama/({tokens.PREFIX}[\w-]+)(/.*)?", re.ASCII)
_HOSTS_HINT = "The vault's owner can list its names as hosts, under [server] in citevault.toml."


@dataclass(frozen=True)
class Authentication:
    """What a route finds in `request.state.authentication`."""

    vault: Vault
    """Bound to the token's holder."""
    recheck: Callable[[], Vault]
    """Checks the token again and returns the same, for a response that streams."""


class RequestMiddleware:
    def __init__(self, app: ASGIApp, vault: Vault) -> None:
        self._app = app
        self._vault = vault
        self._context = context_of(vault)
        self._settings = self._context.settings.server
        self._rate_limit = _RateLimit(self._settings.requests_per_minute)
        # Threads of its own, so that a refusal does not wait behind slow answers.
        self._threads = anyio.CapacityLimiter(8)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        _take_token_from_path(scope)
        began = time.monotonic()
        log_fields: dict[str, object] = {}

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                log_fields["status"] = message["status"]
                headers = [*message.get("headers", ()), (b"x-content-type-options", b"nosniff")]
                if not scope["path"].startswith(STATIC):
                    headers.append((b"cache-control", b"no-store"))
                message["headers"] = headers
            await send(message)

        try:
            receive_body = await self._check(Request(scope, receive), log_fields)
            await self._app(scope, receive_body, send_with_headers)
        except ClientDisconnect:
            pass
        except Exception as error:
            if not isinstance(error, CitevaultError):
                logs.failure("request crashed", error)
            if "status" not in log_fields:  # no response has begun
                explained = error if isinstance(error, CitevaultError) else unexpected(error)
                await error_response(Request(scope), explained)(scope, receive, send_with_headers)
        # The route's pattern, since a path and its query hold users' words.
        route = getattr(scope.get("route"), "path", None)
        milliseconds = round(1000 * (time.monotonic() - began), 1)
        logs.event("request", method=scope["method"], route=route, **log_fields, ms=milliseconds)

    async def _check(self, request: Request, log_fields: dict[str, object]) -> Receive:
        """Run the checks. They read the body, so this returns a `receive` that gives it again."""
        _check_host(request, self._settings.hosts)
        if request.scope["path"] in WITHOUT_TOKEN or request.scope["path"].startswith(STATIC):
            return request.receive

        def authenticate() -> Vault:
            with self._context.db.read() as tx:
                return acting(self._vault, _principal(tx, request))

        try:
            vault = await anyio.to_thread.run_sync(authenticate, limiter=self._threads)
        except Unauthenticated as error:
            if not is_page(request):
                raise
            # The page itself refuses, so that it can show again what was typed.
            request.state.authentication = error
            return _replaying(await _read_body(request, JSON_BYTES), request.receive)
        principal = context_of(vault).principal
        log_fields |= {"principal": principal.name, "generation": principal.generation}
        self._rate_limit.spend(principal.name)
        request.state.authentication = Authentication(vault, recheck=authenticate)
        caller.set(vault)  # each request has a context of its own
        try:
            body = await self._body(request, principal)
        except TooLarge as error:
            if not is_page(request):
                raise
            request.state.too_large = error  # the page refuses, on the screen that has the form
            body = b""
        return _replaying(body, request.receive)

    async def _body(self, request: Request, principal: Principal) -> bytes:
        """Read the body, within the limit for its route."""
        path = request.scope["path"]
        upload_bytes = self._settings.upload_megabytes * MEGABYTE
        media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        # Images are large, and Ollama takes any content type.
        if path == "/ollama" or path.startswith("/ollama/"):
            principal.require("proxy")
            return await _read_body(request, upload_bytes)
        if path in ("/api/ingest", "/sources") and media_type == "multipart/form-data":
            principal.require("ingest")
            return await _read_body(request, upload_bytes)
        if is_page(request):
            return await _read_body(request, routing.FORM_BYTES)
        body = await _read_body(request, JSON_BYTES)
        if not body:
            return body
        if media_type != "application/json":
            hint = "Send JSON, with the header Content-Type: application/json."
            if path == "/api/ingest":
                hint += " Or upload a form: curl -F file=@notes.md."
            raise Refused("wrong_media_type", f"The body is sent as {media_type[:60]!r}.", hint)
        strict_json.parsed(body)  # refuses what FastAPI would let by, such as a key given twice
        return body


class _RateLimit:
    """Lets a principal send a minute's requests at once, and earn them back evenly.

    It needs no lock, since only the event loop uses it.
    """

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._spent_until: dict[str, float] = {}

    def spend(self, principal: str) -> None:
        now = time.monotonic()
        until = max(self._spent_until.get(principal, now), now) + 60 / self._per_minute
        wait = math.ceil(until - now - 60 - 1e-6)
        if wait > 0:
            message = f"{principal} is over the limit of {self._per_minute:,} requests a minute."
            raise Refused("too_many", message, "Slow down.", **{"Retry-After": str(wait)})
        self._spent_until[principal] = until


def _take_token_from_path(scope: Scope) -> None:
    """Read /ollama/TOKEN/… as /ollama/…, for the `ollama` command, which can send no header."""
    if found := _PROXY_WITH_TOKEN.fullmatch(scope["path"]):
        scope["path_token"] = found[1]
        scope["path"] = f"/ollama{found[2] or '/'}"
        scope["raw_path"] = scope["path"].encode()


def _check_host(request: Request, names: tuple[str, ...]) -> None:
    """Refuse another site's `Host` or `Origin`: its pages can reach loopback through a browser."""
    host = request.headers.get("host", "").lower()
    origin = request.headers.get("origin")
    listed = {name.lower() for name in names}
    own_address, _ = request.scope["server"]
    if _without_port(host) not in {*LOOPBACK, *listed, own_address}:
        raise Refused("wrong_host", f"This server is not {host[:100]!r}.", _HOSTS_HINT)
    if origin is None or origin.lower() in (f"http://{host}", f"https://{host}"):
        return
    # A reverse proxy may have put its own Host in place of the browser's.
    if origin.lower() not in {f"https://{name}" for name in listed}:
        raise Forbidden(f"Pages from {origin[:100]!r} may not use this server.", _HOSTS_HINT)


def _without_port(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _principal(tx: Transaction, request: Request) -> Principal:
    """Find who sent the request. A cookie counts only for pages, whose forms have a CSRF token."""
    if token := request.scope.get("path_token"):
        principal = tokens.holder(tx, token)
        if principal.scopes != {"proxy"}:  # addresses end up in other programs' logs
            hint = "Make one with `citevault token create NAME --agent --scope proxy`."
            raise Forbidden("A token in the address may have only the proxy scope.", hint)
        return principal
    if not is_page(request) or "authorization" in request.headers:
        return tokens.holder(tx, _bearer_token(request))
    if secret := cookies.secret_of(request):
        return sign_ins.holder(tx, secret)
    raise Unauthenticated("You are not signed in.")


def _bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").strip().partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Unauthenticated(
            "The request has no token.",
            "Send Authorization: Bearer TOKEN. `citevault token create NAME` makes one.",
        )
    return token.strip()


async def _read_body(request: Request, limit: int) -> bytes:
    too_large = TooLarge(f"The body is over the limit of {limit:,} bytes.", "Send less at a time.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    """Return a `receive` that first gives the body that was already read."""
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay

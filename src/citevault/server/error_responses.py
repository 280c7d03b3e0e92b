"""Turn any failure into a response: a page for a browser, and JSON for a program."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from citevault.errors import CitevaultError, NotFound, error_fields
from citevault.server.errors import STATUSES, Refused, from_validation
from citevault.server.web import rendering

# The first part of a path tells a program's address from a page's.
_FOR_PROGRAMS = ("api", "mcp", "ollama")
_PAGES = (
    "",
    "search",
    "verify",
    "answers",
    "verdicts",
    "conversation",
    "conversations",
    "wiki",
    "review",
    "source",
    "sources",
    "memories",
    "audit",
    "conflicts",
    "pins",
    "tokens",
    "activity",
    "cases",
    "signin",
    "signout",
)
_USUAL_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


def is_page(request: Request) -> bool:
    """Whether the request is for a web page, or is a browser's for an unknown address."""
    parts = request.scope["path"].split("/")
    first = parts[1] if len(parts) > 1 else None
    if first in _FOR_PROGRAMS:
        return False
    return first in _PAGES or "text/html" in request.headers.get("accept", "")


def error_response(request: Request, error: CitevaultError) -> Response:
    status = STATUSES.get(error.code, 500)
    if is_page(request):
        return rendering.error_page(error, status)
    headers = _USUAL_HEADERS.get(status, {}) | getattr(error, "headers", {})
    if _is_from_ollama_client(request):  # they expect a string
        return JSONResponse({"error": str(error)}, status, headers)
    return JSONResponse({"error": error_fields(error)}, status, headers)


def _is_from_ollama_client(request: Request) -> bool:
    """Whether the request is from a program that expects Ollama's errors.

    Ollama's command and libraries name themselves. Others can put the token in the address.
    """
    user_agent = request.headers.get("user-agent", "")
    return user_agent.startswith("ollama") or "path_token" in request.scope


def install(app: FastAPI) -> None:
    """Make the application answer its own failures in our form too."""

    @app.exception_handler(CitevaultError)
    async def on_our_error(request: Request, error: CitevaultError) -> Response:
        return error_response(request, error)

    @app.exception_handler(RequestValidationError)
    async def on_invalid_request(request: Request, error: RequestValidationError) -> Response:
        # Each location begins with "body" or "query".
        return error_response(request, from_validation(error.errors(), skip=1))

    @app.exception_handler(HTTPException)
    async def on_framework_error(request: Request, error: HTTPException) -> Response:
        what = "page" if is_page(request) else "route"
        hint = "" if is_page(request) else "/openapi.json lists the routes."
        if error.status_code == 404:
            return error_response(request, NotFound(f"There is no such {what}.", hint))
        code = "wrong_method" if error.status_code == 405 else "malformed"
        refused = Refused(code, f"{error.detail.rstrip('.')}.", hint, **error.headers or {})
        return error_response(request, refused)

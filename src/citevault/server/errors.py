"""Every failure leaves in one shape, with a status that follows from its code."""

from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from citevault.errors import CitevaultError, InvalidInput, NotFound, error_fields
from citevault.jobs.views import Failure
from citevault.server.web import rendering

PAGES = (
    *("", "search", "verify", "wiki", "review", "source", "sources"),
    *("activity", "cases", "signin", "signout"),
)
STATUSES = {
    "malformed": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "wrong_method": 405,
    "conflict": 409,
    "invalid_settings": 409,  # what was asked for needs something that the owner has not set up
    "purged": 410,
    "too_large": 413,
    "wrong_media_type": 415,
    "wrong_host": 421,
    "invalid_input": 422,
    "invalid_citation": 422,
    "unreadable_file": 422,
    "too_many": 429,
    "model_failed": 502,
    "model_unavailable": 503,
    "store_error": 503,
}


@dataclass(frozen=True)
class Error:
    error: Failure


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Error, "description": "Refused, and nothing was written."},
    "5XX": {"model": Error, "description": "The store or a model failed."},
}


class Refused(CitevaultError):
    """For what only HTTP can get wrong."""

    def __init__(self, code: str, message: str, hint: str = "", **headers: str) -> None:
        super().__init__(message, hint)
        self.code, self.headers = code, headers


def is_page(request: Request) -> bool:
    """Also an unknown address that a browser asks for."""
    first = request.scope["path"].split("/")[1:2]
    if first and first[0] in ("api", "mcp", "ollama"):
        return False
    return bool(first and first[0] in PAGES) or "text/html" in request.headers.get("accept", "")


def response(request: Request, error: CitevaultError) -> Response:
    status = STATUSES.get(error.code, 500)
    if is_page(request):
        return rendering.refusal(error, status)
    usual = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(status, {})
    headers = usual | getattr(error, "headers", {})
    return JSONResponse({"error": error_fields(error)}, status, headers)


def invalid(problems: Any, skipping: int = 0) -> InvalidInput:
    """From pydantic's list. The values are not repeated, since one may be a secret."""
    told = []
    for problem in problems[:5]:
        where = ".".join(str(part)[:60] for part in problem["loc"][skipping:])
        what = (
            "It is not known here"
            if "extra" in problem["type"] or "unexpected" in problem["type"]
            else problem["msg"]
        )
        told.append(f"{where or 'The body'}: {what}.")
    return InvalidInput(" ".join(told), "/openapi.json describes each route.")


def install(app: FastAPI) -> None:
    @app.exception_handler(CitevaultError)
    async def ours(request: Request, error: CitevaultError) -> Response:
        return response(request, error)

    @app.exception_handler(RequestValidationError)
    async def unfit(request: Request, error: RequestValidationError) -> Response:
        # Each place begins with "body" or "query".
        return response(request, invalid(error.errors(), 1))

    @app.exception_handler(HTTPException)
    async def frameworks(request: Request, error: HTTPException) -> Response:
        what, hint = (
            ("page", "") if is_page(request) else ("route", "/openapi.json lists the routes.")
        )
        if error.status_code == 404:
            return response(request, NotFound(f"There is no such {what}.", hint))
        code = "wrong_method" if error.status_code == 405 else "malformed"
        refused = Refused(code, f"{error.detail.rstrip('.')}.", hint, **error.headers or {})
        return response(request, refused)

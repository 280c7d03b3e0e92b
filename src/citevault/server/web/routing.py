"""What every page and form has in common: the sign-in, the CSRF check and how errors are shown."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from markupsafe import escape
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from citevault.context import Context
from citevault.errors import CitevaultError, InvalidInput, Unauthenticated
from citevault.evidence.lines import with_lf
from citevault.review.listing import count_waiting
from citevault.server.errors import STATUSES
from citevault.server.web import cookies, rendering
from citevault.vault import Vault, context_of

ROWS = 50
FORM_BYTES = 4_000_000
MOST_FIELDS = 1100
# A form's own bookkeeping, which nobody typed.
_UNTYPED = ("csrf", "form", "id", "next", "token", "item", "action", "revision")


@dataclass(frozen=True)
class Visit:
    request: Request
    form: FormData
    files: list[tuple[str, bytes]]

    @property
    def vault(self) -> Vault:
        if isinstance(visit := self.request.state.visit, Unauthenticated):
            raise visit
        vault: Vault = visit.vault
        return vault

    @property
    def context(self) -> Context:
        return context_of(self.vault)

    @property
    def offset(self) -> int:
        return self.number("from") or 0

    def query(self, name: str, otherwise: str = "") -> str:
        return self.request.query_params.get(name, otherwise)

    def number(self, name: str) -> int | None:
        if not (typed := self.query(name) or self.typed(name)):
            return None
        if not typed.isdecimal() or len(typed) > 9:
            raise InvalidInput(f"{name} must be a whole number.")
        return int(typed)

    def typed(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def all(self, name: str) -> list[str]:
        """A browser sends each line break as CRLF."""
        return [with_lf(value) for value in self.form.getlist(name) if isinstance(value, str)]

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self.typed(name).split("\n") if line.strip()]

    def again(self, form: str, name: str, otherwise: str = "") -> str:
        """What was typed into that field, if that form has just been refused."""
        return self.typed(name) if self.typed("form") == form else otherwise

    def with_query(self, **changes: object) -> str:
        query = {**self.request.query_params, **changes}
        return "?" + urlencode({name: value for name, value in query.items() if value})


@dataclass(frozen=True)
class View:
    template: str
    values: dict[str, Any] = field(default_factory=dict)
    status: int = 200


@dataclass(frozen=True)
class Go:
    path: str
    notice: str = ""


Handler = Callable[..., View | Go | Response]


class Pages:
    def __init__(self) -> None:
        self.routes: list[Route] = []

    def get(self, path: str, *, signed_in: bool = True) -> Callable[[Handler], Handler]:
        return self._add("GET", path, None, signed_in)

    def post(
        self, path: str, back: Handler | None = None, *, signed_in: bool = True
    ) -> Callable[[Handler], Handler]:
        """If it is refused, `back` is shown with the cause and what was typed."""
        return self._add("POST", path, back, signed_in)

    def _add(
        self, method: str, path: str, back: Handler | None, signed_in: bool
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            async def endpoint(request: Request) -> Response:
                async with request.form(max_fields=MOST_FIELDS, max_part_size=FORM_BYTES) as form:
                    sent = [part for part in form.getlist("file") if not isinstance(part, str)]
                    files = [(part.filename, await part.read()) for part in sent if part.filename]
                    visit = Visit(request, form, files)
                    return await run_in_threadpool(_answer, visit, handler, back, signed_in)

            self.routes.append(Route(path, endpoint, methods=[method]))
            return handler

        return register


def _answer(visit: Visit, handler: Handler, back: Handler | None, signed_in: bool) -> Response:
    request = visit.request
    try:
        if signed_in and visit.vault and request.method == "POST":
            cookies.require_csrf(request, visit.typed("csrf"))
        return _response(visit, handler(visit, **request.path_params), None)
    except CitevaultError as error:
        response = _refused(visit, error, back)
        response.status_code = STATUSES.get(error.code, 500)
        response.headers[rendering.ERROR_HEADER] = error.code
        if isinstance(error, Unauthenticated):
            response.headers["WWW-Authenticate"] = "Bearer"
        return response


def _refused(visit: Visit, error: CitevaultError, back: Handler | None) -> Response:
    kept = [
        (name, text)
        for name in visit.form
        if name not in _UNTYPED
        for text in visit.all(name)
        if text
    ]
    if isinstance(error, Unauthenticated):
        return _response(visit, View("sign_in", {"kept": kept}), error)
    with suppress(CitevaultError):
        if back and isinstance(view := back(visit, **visit.request.path_params), View):
            page = _response(visit, view, error)
            # The form is gone if, say, another person has decided on its item meanwhile.
            if all(escape(text).encode() in page.body for name, text in kept if text != "on"):
                return page
    return _response(visit, View("error", {"kept": kept}), error)


def _response(visit: Visit, result: View | Go | Response, error: CitevaultError | None) -> Response:
    request = visit.request
    if isinstance(result, Response):
        return result
    if isinstance(result, Go):
        redirect = RedirectResponse(result.path, 303)
        cookies.leave_notice(request, redirect, result.notice)
        return redirect
    known = result.template != "sign_in" and not isinstance(request.state.visit, Unauthenticated)
    notice = "" if "x-citevault-part" in request.headers else cookies.notice_of(request)
    shared: dict[str, Any] = {
        "visit": visit,
        "error": error,
        "notice": notice,
        "csrf": cookies.csrf_of(request),
    }
    shared["me"] = visit.context.principal if known else None
    shared["waiting"] = count_waiting(visit.context) if known else 0
    response = rendering.html(result.template, result.status, **shared | result.values)
    if notice:
        cookies.leave_notice(request, response, None)
    return response

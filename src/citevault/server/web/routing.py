"""What every page and form has in common: the sign-in, the CSRF check and how errors are shown."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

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
_HIDDEN_FIELDS = {"csrf", "form", "id", "next", "token", "item", "action", "revision", "claim"}
_HIDDEN_FIELDS |= {"assessment", "assessment_digest", "decision", "decision_digest"}
_SCRIPT_HEADER = "x-citevault-part"
_IN_URL = "/%#?=&+:,;@"

Typed = Sequence[tuple[str, str]]
"""The names of a form's fields, each with what was typed into it."""


@dataclass(frozen=True)
class Visit:
    """One request for a page, with its form and its uploaded files."""

    request: Request
    form: FormData
    files: list[tuple[str, bytes]]

    @property
    def vault(self) -> Vault:
        """The vault, bound to whoever is signed in. It raises if nobody is."""
        authentication = self.request.state.authentication
        if isinstance(authentication, Unauthenticated):
            raise authentication
        vault: Vault = authentication.vault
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
        """Return a whole number from the query or the form, or None if it is absent."""
        text = self.query(name) or self.typed(name)
        if not text:
            return None
        if not text.isdecimal() or len(text) > 9:
            raise InvalidInput(f"{name} must be a whole number.")
        return int(text)

    def typed(self, name: str) -> str:
        """Return a form field's first value, or "" if it is absent."""
        return next(iter(self.all(name)), "")

    def all(self, name: str) -> list[str]:
        """Return all of a form field's values, with a browser's CRLF turned into LF."""
        return [with_lf(value) for value in self.form.getlist(name) if isinstance(value, str)]

    def lines(self, name: str) -> list[str]:
        """Return the lines of a form field that are not blank."""
        return [line.strip() for line in self.typed(name).split("\n") if line.strip()]

    def again(self, form: str, name: str, otherwise: str = "") -> str:
        """Return what was typed into a field, if its form has just been refused."""
        return self.typed(name) if self.typed("form") == form else otherwise

    def with_query(self, **changes: object) -> str:
        """Return this page's query string with some values changed. Empty ones are dropped."""
        query = {**self.request.query_params, **changes}
        return "?" + urlencode({name: value for name, value in query.items() if value})


@dataclass(frozen=True)
class View:
    """A template to render, with its values."""

    template: str
    values: dict[str, Any] = field(default_factory=dict)
    status: int = 200


@dataclass(frozen=True)
class Redirect:
    """A redirect, perhaps with a notice for the next page to show."""

    path: str
    notice: str = ""


Handler = Callable[..., View | Redirect | Response]
AnyHandler = TypeVar("AnyHandler", bound=Handler)


class Pages:
    """Collects routes. A handler takes a `Visit` and the parameters of its path."""

    def __init__(self) -> None:
        self.routes: list[Route] = []

    def get(self, path: str, *, signed_in: bool = True) -> Callable[[AnyHandler], AnyHandler]:
        return self._add("GET", path, None, signed_in)

    def post(
        self, path: str, back: Handler | None = None, *, signed_in: bool = True
    ) -> Callable[[AnyHandler], AnyHandler]:
        """Register a form's handler. After a refusal, the page `back` is shown with the cause."""
        return self._add("POST", path, back, signed_in)

    def _add(
        self, method: str, path: str, back: Handler | None, signed_in: bool
    ) -> Callable[[AnyHandler], AnyHandler]:
        def register(handler: AnyHandler) -> AnyHandler:
            async def endpoint(request: Request) -> Response:
                async with request.form(max_fields=MOST_FIELDS, max_part_size=FORM_BYTES) as form:
                    sent = [part for part in form.getlist("file") if not isinstance(part, str)]
                    files = [(part.filename, await part.read()) for part in sent if part.filename]
                    visit = Visit(request, form, files)
                    return await run_in_threadpool(_handle, visit, handler, back, signed_in)

            self.routes.append(Route(path, endpoint, methods=[method]))
            return handler

        return register


def _handle(visit: Visit, handler: Handler, back: Handler | None, signed_in: bool) -> Response:
    request = visit.request
    try:
        if signed_in:
            if isinstance(request.state.authentication, Unauthenticated):
                raise request.state.authentication
            if too_large := getattr(request.state, "too_large", None):
                raise too_large
            if request.method == "POST":
                cookies.require_csrf(request, visit.typed("csrf"))
        return _response(visit, handler(visit, **request.path_params), None)
    except CitevaultError as error:
        response = _refusal(visit, error, back)
        response.status_code = STATUSES.get(error.code, 500)
        response.headers[rendering.ERROR_HEADER] = error.code
        if isinstance(error, Unauthenticated):
            response.headers["WWW-Authenticate"] = "Bearer"
        return response


def _refusal(visit: Visit, error: CitevaultError, back: Handler | None) -> Response:
    """Show an error on a page that also has all that was typed, so that none of it is lost."""
    kept = [
        (name, text)
        for name in visit.form
        if name not in _HIDDEN_FIELDS
        for text in visit.all(name)
        if text and text != "on"  # which is a ticked box
    ]
    if isinstance(error, Unauthenticated):
        return _response(visit, View("sign_in"), error, kept)
    with suppress(CitevaultError):
        view = back(visit, **visit.request.path_params) if back else None
        if isinstance(view, View):
            page = _response(visit, view, error)
            # The form is gone if, say, another person has decided on its item meanwhile.
            if not kept or _has_form(page, kept):
                return page
            return _response(visit, view, error, kept)
    return _response(visit, View("error"), error, kept)


def _has_form(page: Response, kept: Typed) -> bool:
    """Whether the page has the refused form, with all that was typed into it."""
    body = bytes(page.body).decode()
    return " data-refused" in body and all(escape(text) in body for _, text in kept)


def _response(
    visit: Visit, result: View | Redirect | Response, error: CitevaultError | None, kept: Typed = ()
) -> Response:
    request = visit.request
    if isinstance(result, Response):
        return result
    if isinstance(result, Redirect):
        if request.method == "POST" and _SCRIPT_HEADER in request.headers:
            # A script cannot read a redirect's address, and following it would load the page twice.
            redirect = Response(headers={"X-Citevault-Location": quote(result.path, safe=_IN_URL)})
        else:
            redirect = RedirectResponse(result.path, 303)
        cookies.leave_notice(request, redirect, result.notice)
        return redirect
    is_signed_in = result.template != "sign_in" and not isinstance(
        request.state.authentication, Unauthenticated
    )
    notice = "" if _SCRIPT_HEADER in request.headers else cookies.notice_of(request)
    shared: dict[str, Any] = {
        "visit": visit,
        "error": error,
        "notice": notice,
        "kept": kept,
        "csrf": cookies.csrf_of(request),
        "me": visit.context.principal if is_signed_in else None,
        "waiting": count_waiting(visit.context) if is_signed_in else 0,
    }
    response = rendering.html(result.template, result.status, **shared | result.values)
    if notice:
        cookies.leave_notice(request, response, None)
    return response

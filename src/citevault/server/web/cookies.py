"""The sign-in cookie, the CSRF token that is bound to it, and a notice for the next page."""

import hmac
from urllib.parse import quote, unquote

from starlette.requests import Request
from starlette.responses import Response

from citevault.access import sign_ins
from citevault.errors import Forbidden

NOTICE_CHARS = 300


def secret_of(request: Request) -> str | None:
    """Return the sign-in cookie's secret, if the request has one."""
    return request.cookies.get(_name(request, "sign_in"))


def csrf_of(request: Request) -> str:
    """Return the token that this sign-in's forms must carry."""
    return hmac.new((secret_of(request) or "").encode(), b"csrf", "sha256").hexdigest()


def require_csrf(request: Request, given: str) -> None:
    """Refuse a form without its CSRF token, unless it has a bearer token, which no browser adds."""
    if "authorization" in request.headers:
        return
    if not hmac.compare_digest(given.encode(), csrf_of(request).encode()):
        raise Forbidden(
            "This form is not from your sign-in.", "Open the page afresh, and send it again."
        )


def sign_in(request: Request, response: Response, secret: str | None) -> None:
    """Set the sign-in cookie, or with None delete it."""
    _set(request, response, "sign_in", secret, sign_ins.SIGN_IN_SECONDS)


def leave_notice(request: Request, response: Response, text: str | None) -> None:
    """Set a message for the next page to show, or with None delete it."""
    if text and len(text) > NOTICE_CHARS:  # a cookie holds 4 KB
        text = f"{text[:NOTICE_CHARS]}…"
    _set(request, response, "notice", quote(text or ""), seconds=60)


def notice_of(request: Request) -> str:
    return unquote(request.cookies.get(_name(request, "notice"), ""))


def _set(request: Request, response: Response, what: str, value: str | None, seconds: int) -> None:
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    age = seconds if value else 0
    response.set_cookie(
        _name(request, what), value or "", max_age=age, secure=secure, httponly=True, samesite="lax"
    )


def _name(request: Request, what: str) -> str:
    """Name a cookie by port, since a browser shares cookies among a host's ports and vaults."""
    return f"citevault_{what}_{request.url.port or 0}"

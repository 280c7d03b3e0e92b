"""The pages for signing in and out."""

import re

from starlette.responses import RedirectResponse, Response

from citevault.access import sign_ins
from citevault.errors import Unauthenticated
from citevault.server.web import cookies
from citevault.server.web.routing import Pages, Redirect, View, Visit
from citevault.store import Database

pages = Pages()


@pages.get("/signin", signed_in=False)
def by_link(visit: Visit) -> View | Redirect | Response:
    if not (code := visit.query("code")):
        return View("sign_in")
    try:
        with _database(visit).write() as tx:
            return _redirect_with_cookie(visit, sign_ins.by_link(tx, code), "/")
    except Unauthenticated:
        if isinstance(visit.request.state.authentication, Unauthenticated):
            raise
        return Redirect("/", f"You are already signed in, as {visit.context.principal.name}.")


@pages.post("/signin", signed_in=False)
def by_token(visit: Visit) -> Response:
    # Only a path on this server, so that a link cannot send the visitor on to another site.
    local_path = re.fullmatch(r"/(?![/\\])[!-~]*", visit.typed("next"))
    with _database(visit).write() as tx:
        secret = sign_ins.by_token(tx, visit.typed("token").strip())
    return _redirect_with_cookie(visit, secret, local_path[0] if local_path else "/")


@pages.post("/signout")
def sign_out(visit: Visit) -> Response:
    with _database(visit).write() as tx:
        sign_ins.end(tx, cookies.secret_of(visit.request) or "")
    return _redirect_with_cookie(visit, None, "/signin")


def _database(visit: Visit) -> Database:
    db: Database = visit.request.app.state.db
    return db


def _redirect_with_cookie(visit: Visit, secret: str | None, path: str) -> Response:
    response = RedirectResponse(path, 303)
    cookies.sign_in(visit.request, response, secret)
    return response

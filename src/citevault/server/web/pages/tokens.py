"""The page on which the owner makes, replaces and revokes tokens."""

from citevault.access.tokens import NewToken
from citevault.errors import InvalidInput
from citevault.server.web.routing import Pages, Redirect, View, Visit

pages = Pages()


@pages.get("/tokens")
def listing(visit: Visit, name: str = "") -> View:
    """`name` is that of a refused form's address."""
    return _view(visit, created=None)


@pages.post("/tokens", listing)
def create(visit: Visit) -> View:
    created = visit.vault.tokens.create(
        visit.typed("name"),
        agent=visit.typed("kind") == "agent",
        operator=bool(visit.typed("operator")),
        scopes=visit.all("scope"),
        expires=visit.typed("expires").strip() or None,
        replaces=0,
    )
    return _view(visit, created)


@pages.post("/tokens/{name}/replace", listing)
def replace(visit: Visit, name: str) -> View:
    tokens = visit.vault.tokens
    if not (generation := visit.number("revision")):
        raise InvalidInput("The form does not say which token it replaces.")
    return _view(visit, tokens.create(name, replaces=generation))


@pages.post("/tokens/{name}/revoke", listing)
def revoke(visit: Visit, name: str) -> Redirect:
    revoked = visit.vault.tokens.revoke(name)
    return Redirect("/tokens", f"The token of {revoked.name} no longer works.")


def _view(visit: Visit, created: NewToken | None) -> View:
    """Show the list of tokens.

    A new token is shown in the reply itself, so that it gets into no address or cookie.
    """
    return View("tokens", {"tokens": visit.vault.tokens.list().tokens, "created": created})

"""Sign browsers in and out. A sign-in is tied to one token, and ends when that token does.

Only someone who can open the vault's files can make the owner's link, so a sign-in by that link
has the owner's rights. One by a pasted token never has, whatever the token's name.
"""

import secrets
from contextlib import suppress
from dataclasses import replace

from citevault.access import tokens
from citevault.access.principal import OWNER, Principal
from citevault.errors import Unauthenticated
from citevault.store import Database, Row, Transaction

LINK_SECONDS = 600
SIGN_IN_SECONDS = 14 * 86_400
# It begins the secret of the owner's sign-in. The stored hash covers it, so nobody can add it.
_OWNERS_MARK = "owner."


def owners_link(db: Database) -> str:
    """Make a one-time sign-in code for the owner, and an operator's token if they have none."""
    with suppress(Unauthenticated), db.write() as tx:
        return _new_secret(tx, tokens.current(tx, OWNER.name), is_link=True)
    tokens.Tokens(db, OWNER).create(OWNER.name, operator=True)
    with db.write() as tx:
        return _new_secret(tx, tokens.current(tx, OWNER.name), is_link=True)


def by_link(tx: Transaction, code: str) -> str:
    """Sign in with a one-time code, which is used up. Returns the cookie's secret."""
    row = tx.row(
        "DELETE FROM sign_ins WHERE hash = ? AND is_link AND expires_at > ? RETURNING *",
        tokens.hashed(code),
        tx.now(),
    )
    if not row:
        raise Unauthenticated("That link has been used, or has expired.")
    return _new_secret(tx, replace(_principal(tx, row), owner=True), is_link=False)


def by_token(tx: Transaction, token: str) -> str:
    """Sign in with a token. Returns the cookie's secret."""
    return _new_secret(tx, tokens.holder(tx, token), is_link=False)


def holder(tx: Transaction, secret: str) -> Principal:
    """Return who is signed in with this cookie's secret."""
    select = "SELECT * FROM sign_ins WHERE hash = ? AND NOT is_link AND expires_at > ?"
    row = tx.row(select, tokens.hashed(secret), tx.now())
    if not row:
        raise Unauthenticated("Your sign-in has ended.")
    return replace(_principal(tx, row), owner=secret.startswith(_OWNERS_MARK))


def end(tx: Transaction, secret: str) -> None:
    tx.run("DELETE FROM sign_ins WHERE hash = ?", tokens.hashed(secret))


def _principal(tx: Transaction, row: Row) -> Principal:
    principal = tokens.current(tx, row["principal"])
    if principal.generation != row["generation"]:
        raise Unauthenticated("The token that you signed in with was replaced.")
    return principal


def _new_secret(tx: Transaction, principal: Principal, *, is_link: bool) -> str:
    secret = secrets.token_urlsafe(32)
    if principal.owner:
        secret = _OWNERS_MARK + secret
    now = tx.now()
    tx.run("DELETE FROM sign_ins WHERE expires_at < ?", now)
    tx.run(
        "INSERT INTO sign_ins (hash, is_link, principal, generation, expires_at)"
        " VALUES (?, ?, ?, ?, ?)",
        tokens.hashed(secret),
        is_link,
        principal.name,
        principal.generation,
        now + (LINK_SECONDS if is_link else SIGN_IN_SECONDS),
    )
    return secret

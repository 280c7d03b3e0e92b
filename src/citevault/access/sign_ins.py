"""A browser's sign-in stands for one generation of one token, and ends with it."""

import secrets
from contextlib import suppress

from citevault.access import tokens
from citevault.access.principal import OWNER, Principal
from citevault.errors import Unauthenticated
from citevault.store import Database, Row, Transaction

LINK_SECONDS = 600
SECONDS = 14 * 86_400


def owners_link(db: Database) -> str:
    """A code that works once. The owner gets an operator's token if they have none."""
    with suppress(Unauthenticated), db.write() as tx:
        return _add(tx, tokens.current(tx, OWNER.name), is_link=True)
    tokens.Tokens(db, OWNER).create(OWNER.name, operator=True)
    with db.write() as tx:
        return _add(tx, tokens.current(tx, OWNER.name), is_link=True)


def by_link(tx: Transaction, code: str) -> str:
    """Returns the cookie's secret, as does `by_token`."""
    spend = "DELETE FROM sign_ins WHERE hash = ? AND is_link AND expires_at > ? RETURNING *"
    if not (row := tx.row(spend, tokens.hashed(code), tx.now())):
        raise Unauthenticated("That link has been used, or has expired.")
    return _add(tx, _principal(tx, row), is_link=False)


def by_token(tx: Transaction, token: str) -> str:
    return _add(tx, tokens.holder(tx, token), is_link=False)


def holder(tx: Transaction, secret: str) -> Principal:
    select = "SELECT * FROM sign_ins WHERE hash = ? AND NOT is_link AND expires_at > ?"
    if not (row := tx.row(select, tokens.hashed(secret), tx.now())):
        raise Unauthenticated("Your sign-in has ended.")
    return _principal(tx, row)


def end(tx: Transaction, secret: str) -> None:
    tx.run("DELETE FROM sign_ins WHERE hash = ?", tokens.hashed(secret))


def _principal(tx: Transaction, row: Row) -> Principal:
    principal = tokens.current(tx, row["principal"])
    if principal.generation != row["generation"]:
        raise Unauthenticated("The token that you signed in with was replaced.")
    return principal


def _add(tx: Transaction, principal: Principal, *, is_link: bool) -> str:
    secret, now = secrets.token_urlsafe(32), tx.now()
    tx.run("DELETE FROM sign_ins WHERE expires_at < ?", now)
    tx.run(
        "INSERT INTO sign_ins VALUES (?, ?, ?, ?, ?)",
        *(tokens.hashed(secret), is_link, principal.name, principal.generation),
        now + (LINK_SECONDS if is_link else SECONDS),
    )
    return secret

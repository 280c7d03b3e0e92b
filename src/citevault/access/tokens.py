"""A principal has one live token. A new one is its next generation, and ends the one before.

A token has 256 random bits, so a plain hash keeps it safe and can be looked up.
"""

import hashlib
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from citevault.access.principal import OWNER, SCOPES, Principal, Scope, validate_name
from citevault.errors import InvalidInput, NotFound, Unauthenticated
from citevault.store import Database, Row, Transaction
from citevault.store.clock import expiry, timestamp

PREFIX = "cvt_"
AGENT_SCOPES = frozenset({"read", "propose"})
PERSON_SCOPES = SCOPES - {"proxy"}
_ASK = "The vault's owner makes one with `citevault token create NAME`."


@dataclass(frozen=True)
class TokenEntry:
    name: str
    kind: Literal["person", "agent"]
    operator: bool
    scopes: list[str]
    generation: int
    state: Literal["live", "expired", "revoked"]
    created: str
    expires: str | None


@dataclass(frozen=True)
class NewToken(TokenEntry):
    token: str
    """Shown this once."""
    warnings: list[str]


@dataclass(frozen=True)
class TokenList:
    tokens: list[TokenEntry]
    """The latest of each principal."""


class Tokens:
    def __init__(self, db: Database, principal: Principal) -> None:
        principal.require_owner("manage tokens")
        self._db = db

    def create(
        self,
        name: str,
        *,
        agent: bool = False,
        operator: bool | None = None,
        scopes: Sequence[str] = (),
        expires: str | None = None,
    ) -> NewToken:
        """For a name that has a token, this rotates it, and keeps the rights that are not given."""
        name, expires_at = validate_name(name), expiry(expires)
        secret = PREFIX + secrets.token_urlsafe(32)
        with self._db.write() as tx:
            now, before = tx.now(), _latest(tx, name)
            name, person = _identity(name, before, agent=agent)
            kept = before if before and not before["revoked_at"] else None
            usual = PERSON_SCOPES if person else AGENT_SCOPES
            granted = _granted(scopes or (kept["scopes"].split() if kept else [*usual]), person)
            if kept and kept["expires_at"] and not expires_at:
                expires_at = now + kept["expires_at"] - kept["created_at"]
            if operator is None:
                operator = bool(kept and kept["operator"])
            _revoke(tx, name)
            [row] = tx.rows(
                "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL) RETURNING *",
                *(_key(name), before["generation"] + 1 if before else 1, name, hashed(secret)),
                *(person, operator, granted, now, expires_at),
            )
        warnings = [f"The token that {name} had no longer works."] if kept else []
        return NewToken(**vars(_entry(row, now)), token=secret, warnings=warnings)

    def list(self) -> TokenList:
        with self._db.read() as tx:
            rows, now = tx.rows("SELECT * FROM tokens ORDER BY name_key, generation"), tx.now()
        return TokenList([*{row["name_key"]: _entry(row, now) for row in rows}.values()])

    def revoke(self, name: str) -> TokenEntry:
        """Its streams end, and its jobs commit nothing more."""
        with self._db.write() as tx:
            _revoke(tx, validate_name(name))
            if not (row := _latest(tx, name)):
                raise NotFound(f"{name} has no token.", "`citevault token list` gives the names.")
            return _entry(row, tx.now())


def holder(tx: Transaction, token: str) -> Principal:
    row = tx.row("SELECT * FROM tokens WHERE hash = ?", hashed(token))
    if not row:
        raise Unauthenticated("The token is not one of this vault's.", _ASK)
    if (latest := _latest(tx, row["name"])) and latest["generation"] > row["generation"]:
        raise Unauthenticated(f"This token of {row['name']} was replaced.", "Use the newer one.")
    return _live(tx, row)


def current(tx: Transaction, name: str) -> Principal:
    """With the rights of the token that the name has now, whichever generation that is."""
    if not (row := _latest(tx, name)):
        raise Unauthenticated(f"{name} has no token.", _ASK)
    return _live(tx, row)


def revalidate(tx: Transaction, principal: Principal) -> None:
    """Refuse one whose token has ended since it was shown. Rights change only with the token."""
    if principal.generation and current(tx, principal.name).generation != principal.generation:
        raise Unauthenticated(f"This token of {principal.name} was replaced.", "Use the newer one.")


def refuse_person(tx: Transaction, name: str) -> None:
    """An agent under a person's name would have that person's private memories."""
    if (row := _latest(tx, name)) and row["person"]:
        raise InvalidInput(f"{row['name']} is a person.", "Give the agent another name.")


def _live(tx: Transaction, row: Row) -> Principal:
    if (state := _entry(row, tx.now()).state) != "live":
        raise Unauthenticated(f"The token of {row['name']} is {state}.", _ASK)
    scopes = cast("frozenset[Scope]", frozenset(row["scopes"].split()))
    return Principal(
        row["name"],
        scopes,
        bool(row["person"]),
        bool(row["operator"]),
        generation=row["generation"],
    )


def _identity(name: str, before: Row | None, *, agent: bool) -> tuple[str, bool]:
    """A name keeps its spelling and its kind for good, since records go by it."""
    if _key(name) == OWNER.name:
        name, person = OWNER.name, True
    else:
        name, person = (before["name"], bool(before["person"])) if before else (name, not agent)
    if agent and person:
        raise InvalidInput(f"{name} is a person.", "Give the agent another name.")
    return name, person


def _granted(scopes: Sequence[str], person: bool) -> str:
    if unknown := set(scopes) - SCOPES:
        hint = f"Give each of these by itself: {', '.join(sorted(SCOPES))}."
        raise InvalidInput(f"There is no scope {min(unknown)!r}.", hint)
    if "review" in scopes and not person:
        raise InvalidInput("Only a person can hold review.", "An agent proposes; a person admits.")
    return " ".join(sorted(set(scopes)))


def _revoke(tx: Transaction, name: str) -> None:
    tx.run(
        "UPDATE tokens SET revoked_at = ? WHERE name_key = ? AND revoked_at IS NULL",
        *(tx.now(), _key(name)),
    )


def _latest(tx: Transaction, name: str) -> Row | None:
    return tx.row(
        "SELECT * FROM tokens WHERE name_key = ? ORDER BY generation DESC LIMIT 1", _key(name)
    )


def _entry(row: Row, now: float) -> TokenEntry:
    ends = row["expires_at"]
    return TokenEntry(
        row["name"],
        "person" if row["person"] else "agent",
        *(bool(row["operator"]), row["scopes"].split(), row["generation"]),
        "revoked" if row["revoked_at"] else "expired" if ends and ends <= now else "live",
        *(timestamp(row["created_at"]), ends and timestamp(ends)),
    )


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()

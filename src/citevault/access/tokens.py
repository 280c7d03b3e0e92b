"""Create, revoke and check the tokens with which people and agents use the server.

A principal has one live token. A new one is its next generation, and ends the one before.
A token has 256 random bits, so a plain hash keeps it safe and can be looked up.
"""

import hashlib
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from citevault.access.principal import OWNER, SCOPES, Principal, Scope, validate_name
from citevault.errors import Conflict, InvalidInput, NotFound, Unauthenticated
from citevault.store import Database, Row, Transaction
from citevault.store.clock import parse_expiry, timestamp

PREFIX = "cvt_"
AGENT_SCOPES = frozenset({"read", "propose"})
PERSON_SCOPES = SCOPES - {"proxy"}
_CREATE_HINT = "The vault's owner makes one with `citevault token create NAME`."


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
        replaces: int | None = None,
    ) -> NewToken:
        """Make a token. If the name has one, replace it, keeping whatever is not given here.

        With `replaces`, no live token is ended but the one of that generation: with 0, none.
        """
        name = validate_name(name)
        expires_at = parse_expiry(expires)
        secret = PREFIX + secrets.token_urlsafe(32)
        warnings = []
        with self._db.write() as tx:
            now = tx.now()
            previous = _latest(tx, name)
            name, person = _name_and_kind(name, previous, agent=agent)
            if previous and replaces is not None:
                _require_replaceable(_entry(previous, now), replaces)
            if previous and not previous["revoked_at"]:
                warnings.append(f"The token that {name} had no longer works.")
                scopes = scopes or previous["scopes"].split()
                if operator is None:
                    operator = previous["operator"]
                if previous["expires_at"] and not expires_at:
                    expires_at = now + previous["expires_at"] - previous["created_at"]
            if not scopes:
                scopes = sorted(PERSON_SCOPES if person else AGENT_SCOPES)
            _validate_scopes(scopes, person)
            _revoke(tx, name)
            [row] = tx.rows(
                "INSERT INTO tokens (name_key, generation, name, hash, person, operator, scopes,"
                " created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *",
                _key(name),
                previous["generation"] + 1 if previous else 1,
                name,
                hashed(secret),
                person,
                bool(operator),
                " ".join(sorted(set(scopes))),
                now,
                expires_at,
            )
        return NewToken(**vars(_entry(row, now)), token=secret, warnings=warnings)

    def list(self) -> TokenList:
        """List each principal's latest token."""
        with self._db.read() as tx:
            rows = tx.rows("SELECT * FROM tokens ORDER BY name_key, generation")
            now = tx.now()
        latest = {row["name_key"]: row for row in rows}
        return TokenList([_entry(row, now) for row in latest.values()])

    def revoke(self, name: str) -> TokenEntry:
        """End a principal's token. Its streams end, and its jobs commit nothing more."""
        with self._db.write() as tx:
            _revoke(tx, validate_name(name))
            if not (row := _latest(tx, name)):
                raise NotFound(f"{name} has no token.", "`citevault token list` gives the names.")
            return _entry(row, tx.now())


def holder(tx: Transaction, token: str) -> Principal:
    """Return whose token this is. Refuse one that is unknown or has ended."""
    row = tx.row("SELECT * FROM tokens WHERE hash = ?", hashed(token))
    if not row:
        raise Unauthenticated("The token is not one of this vault's.", _CREATE_HINT)
    if (latest := _latest(tx, row["name"])) and latest["generation"] > row["generation"]:
        raise Unauthenticated(f"This token of {row['name']} was replaced.", "Use the newer one.")
    return _live_principal(tx, row)


def current(tx: Transaction, name: str) -> Principal:
    """Return the named principal, with the rights of the token that it has now."""
    if not (row := _latest(tx, name)):
        raise Unauthenticated(f"{name} has no token.", _CREATE_HINT)
    return _live_principal(tx, row)


def revalidate(tx: Transaction, principal: Principal) -> None:
    """Refuse a principal whose token has ended since it was checked.

    Its rights need no second check, since they change only with a new token.
    """
    if principal.generation and current(tx, principal.name).generation != principal.generation:
        raise Unauthenticated(f"This token of {principal.name} was replaced.", "Use the newer one.")


def refuse_person(tx: Transaction, name: str) -> None:
    """Refuse a person's name for an agent, which would get that person's private memories."""
    if (row := _latest(tx, name)) and row["person"]:
        raise InvalidInput(f"{row['name']} is a person.", "Give the agent another name.")


def _live_principal(tx: Transaction, row: Row) -> Principal:
    state = _state(row, tx.now())
    if state != "live":
        raise Unauthenticated(f"The token of {row['name']} is {state}.", _CREATE_HINT)
    return Principal(
        name=row["name"],
        scopes=cast("frozenset[Scope]", frozenset(row["scopes"].split())),
        person=bool(row["person"]),
        operator=bool(row["operator"]),
        generation=row["generation"],
    )


def _name_and_kind(name: str, previous: Row | None, *, agent: bool) -> tuple[str, bool]:
    """Return the name as first spelled, and whether it is a person's.

    Neither ever changes, since records refer to a principal by name.
    """
    if _key(name) == OWNER.name:
        name = OWNER.name
        person = True
    elif previous:
        name = previous["name"]
        person = bool(previous["person"])
    else:
        person = not agent
    if agent and person:
        raise InvalidInput(f"{name} is a person.", "Give the agent another name.")
    return name, person


def _require_replaceable(previous: TokenEntry, generation: int) -> None:
    if generation and (previous.generation != generation or previous.state == "revoked"):
        message = f"That token of {previous.name} was replaced or revoked meanwhile."
        raise Conflict(message, "Nothing was changed.")
    if not generation and previous.state == "live":
        raise Conflict(f"{previous.name} has a token already.", "Replace or revoke that one.")


def _validate_scopes(scopes: Sequence[str], person: bool) -> None:
    if unknown := set(scopes) - SCOPES:
        hint = f"Give each of these by itself: {', '.join(sorted(SCOPES))}."
        raise InvalidInput(f"There is no scope {min(unknown)!r}.", hint)
    if "review" in scopes and not person:
        raise InvalidInput(
            "Only a person can hold review.", "An agent proposes; a person approves."
        )


def _revoke(tx: Transaction, name: str) -> None:
    tx.run(
        "UPDATE tokens SET revoked_at = ? WHERE name_key = ? AND revoked_at IS NULL",
        tx.now(),
        _key(name),
    )


def _latest(tx: Transaction, name: str) -> Row | None:
    return tx.row(
        "SELECT * FROM tokens WHERE name_key = ? ORDER BY generation DESC LIMIT 1", _key(name)
    )


def _entry(row: Row, now: float) -> TokenEntry:
    return TokenEntry(
        name=row["name"],
        kind="person" if row["person"] else "agent",
        operator=bool(row["operator"]),
        scopes=row["scopes"].split(),
        generation=row["generation"],
        state=_state(row, now),
        created=timestamp(row["created_at"]),
        expires=timestamp(row["expires_at"]) if row["expires_at"] else None,
    )


def _state(row: Row, now: float) -> Literal["live", "expired", "revoked"]:
    if row["revoked_at"]:
        return "revoked"
    if row["expires_at"] and row["expires_at"] <= now:
        return "expired"
    return "live"


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()

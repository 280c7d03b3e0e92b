"""A person or an agent, with its rights."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, get_args

from citevault.errors import Forbidden, InvalidInput

Scope = Literal["read", "propose", "ingest", "compile", "investigate", "review", "proxy"]
SCOPES = frozenset(get_args(Scope))
TAKEN_OUT = "taken out"
"""The visibility of what was removed, ignored or deleted. `sources/visibility.py` applies it."""


@dataclass(frozen=True)
class Principal:
    name: str
    scopes: frozenset[Scope]
    person: bool = False
    operator: bool = False
    owner: bool = False
    """Whoever can open the vault's files. Only the owner may name any path on the machine."""
    generation: int | None = None
    """Which of its tokens it came with: 1 for the first, 2 after one rotation."""

    @property
    def private(self) -> str:
        """The visibility of what is this principal's alone."""
        return f"private:{self.name}"

    @property
    def visibilities(self) -> tuple[str, ...]:
        """What this principal may read. A case's submitter reads its sources through the case."""
        visible = ["shared", self.private]
        if self.operator:
            visible.append("operator")
        if self.operator and "investigate" in self.scopes:
            visible.append("cases")
        # The owner signs in to the web pages with a token, whose name nobody else can have.
        if self.owner or self.name == OWNER.name:
            visible.append(TAKEN_OUT)
        return tuple(visible)

    @property
    def confined_to(self) -> str | None:
        """Whose records this principal may see. None is everyone's."""
        return None if self.operator else self.name

    def require(self, scope: Scope) -> None:
        if scope not in self.scopes:
            raise Forbidden(f"{self.name} lacks the {scope} scope.", "Ask the vault's owner.")

    def require_operator(self, action: str) -> None:
        if not self.operator:
            raise Forbidden(f"Only an operator may {action}.", "Ask the vault's owner.")

    def require_person(self, action: str) -> None:
        if not self.person:
            raise Forbidden(f"Only a person may {action}.", "Propose the change instead.")

    def require_owner(self, action: str) -> None:
        if not self.owner:
            raise Forbidden(f"Only the vault's owner may {action}.", "Ask them to.")


OWNER = Principal("owner", SCOPES, person=True, operator=True, owner=True)
CARETAKER = Principal("citevault", frozenset({"read", "ingest", "compile"}))
"""The principal of the jobs that the vault starts by itself."""
# Records already use these names for the vault itself and for automatic approval.
_RESERVED = (CARETAKER.name, "policy")


def validate_name(typed: str) -> str:
    """Return a principal's name in its normal form, or refuse it."""
    name = unicodedata.normalize("NFKC", typed).strip()
    if not re.fullmatch(r"\w[\w .@+-]{0,63}", name) or name.casefold() in _RESERVED:
        hint = "Use up to 64 letters, digits, spaces and . @ + - _, but not citevault or policy."
        raise InvalidInput(f"Nobody can be named {typed[:80]!r}.", hint)
    return name


def agent(typed: str, *, operator: bool = False) -> Principal:
    """Make the principal of a local agent. Its name selects its private memories and its policy."""
    name = validate_name(typed)
    if name.casefold() == OWNER.name:
        raise InvalidInput(f"An agent cannot be named {name!r}.", "That is the vault's owner.")
    return Principal(name, SCOPES - {"review"}, operator=operator)

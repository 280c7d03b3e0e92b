"""Decide who may run which operation. One that does not declare itself safe is never run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

from citevault.context import Context
from citevault.errors import Forbidden, NotFound
from citevault.readers.documents import Documents
from citevault.readers.operation import OWN, Operation, Policy, reader_of
from citevault.readers.routing.plan import Plan, plan
from citevault.settings import load
from citevault.settings.parameters import MOST_ROWS, MOST_SECONDS, Parameter, flaw_of


@dataclass(frozen=True)
class Registry:
    """All that one caller can ask about: the documents, and the operations of every reader."""

    context: Context
    documents: Documents
    operations: Sequence[Operation]
    problems: Mapping[str, str] = field(default_factory=dict)
    """By reader: why none of its operations can be invoked."""

    def plan(self, question: str) -> Plan:
        """Choose the live reads for a question, and what to look for in the documents."""
        return plan(question, self.live(), self.context.encoders)

    def objection(self, operation: Operation) -> str | None:
        """Say why nobody may run an operation, or None if it is sound."""
        return self.problems.get(reader_of(operation)) or _flaw(operation)

    def is_allowed(self, operation: Operation) -> bool:
        """Whether the operation's policy lets the caller use it."""
        # With the policy "owner", anyone may run it, and is given only their own rows.
        return operation.policy in ("shared", "owner") or self.context.principal.operator

    def usable(self) -> list[Operation]:
        """List the operations that the caller may run."""
        return [o for o in self.operations if self.is_allowed(o) and not self.objection(o)]

    def live(self) -> list[Operation]:
        """List the usable operations that read something other than the vault's own text."""
        return [operation for operation in self.usable() if operation.policy != "shared"]

    def revalidate_caller(self) -> None:
        """Raise if the caller's token has been revoked since the request began."""
        if self.context.principal.generation:
            from citevault.access import tokens

            with self.context.db.read() as tx:
                tokens.revalidate(tx, self.context.principal)

    def named(self, name: str) -> Operation:
        """Find an operation by its full name, or raise `NotFound`."""
        for operation in self.operations:
            if operation.name == name:
                return operation
        hint = "`citevault operations` lists those that you may use."
        if near := [o.name for o in self.usable() if o.name.partition(".")[2] == name]:
            hint = f"Did you mean {' or '.join(near)}?"
        problem = self.problems.get(name.partition(".")[0])
        if problem and self.context.principal.operator:
            hint = f"Its reader is withheld. {problem}"
        raise NotFound(f"There is no operation {name[:90]!r}.", hint)

    def authorise(self, operation: Operation) -> None:
        """Raise unless the caller may run an operation now.

        It is called for every read, since a token or a reader may have been withdrawn meanwhile.
        """
        self.revalidate_caller()
        if not self.is_allowed(operation):
            self.context.principal.require_operator(f"use {operation.name}")
        if objection := self.objection(operation):
            raise Forbidden(f"{operation.name} cannot be invoked. {objection}")
        if (reader := reader_of(operation)) == OWN:
            return
        settings = self.context.settings
        if load(settings.vault, settings.file).readers.get(reader) != settings.readers[reader]:
            raise Forbidden(
                f"The settings of the reader {reader} changed after citevault was started.",
                "Restart it to use the new ones.",
            )


def _flaw(operation: Operation) -> str | None:
    if operation.read_only is not True or operation.mutation_allowed is not False:
        return "It does not declare read_only = True and mutation_allowed = False."
    if operation.policy not in get_args(Policy):
        return "It declares no known policy."
    if operation.policy == "shared" and reader_of(operation) != OWN:
        return "Only the vault's published content can be shared."
    if not re.fullmatch(r"[\w-]+\.[\w-]{1,40}", operation.name) or not operation.description:
        return "It needs a one-word name and a description."
    if not (0 < operation.seconds <= MOST_SECONDS and 0 < operation.rows <= MOST_ROWS):
        return f"Its limits must be within {MOST_SECONDS} seconds and {MOST_ROWS} rows."
    for name, parameter in operation.parameters.items():
        flaw = flaw_of(parameter) if isinstance(parameter, Parameter) else "is no Parameter"
        if flaw:
            return f"Its parameter {name} {flaw}."
    return None

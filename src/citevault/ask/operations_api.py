"""`vault.operations`: list the read operations, run one, or reopen an earlier read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from citevault.ask import layout
from citevault.evidence.source import Claim
from citevault.readers import operation
from citevault.readers.execution import save
from citevault.readers.execution.outcome import ReadOutcome, Retained
from citevault.readers.execution.run import Reads
from citevault.readers.operation import (
    Arguments,
    Call,
    Contract,
    ReadStatus,
    contract,
    reader_of,
)
from citevault.readers.permissions import Registry


@dataclass(frozen=True)
class Withheld:
    name: str
    """The name of an operation or of a reader."""
    reason: str
    operations: list[Contract]


@dataclass(frozen=True)
class OperationList:
    operations: list[Contract]
    withheld: list[Withheld]
    """Only an operator is shown these."""


@dataclass(frozen=True)
class ReadResult:
    operation: str
    status: ReadStatus
    text: str
    claims: list[Claim]
    warnings: list[str]
    retained: Retained | None


class Operations:
    def __init__(self, registry: Registry) -> None:
        registry.context.principal.require("read")
        self._registry = registry
        self._context = registry.context

    def list(self) -> OperationList:
        """List the operations that the caller may use. Their sources may still be unreachable."""
        registry = self._registry
        usable = [contract(each) for each in registry.usable()]
        if not self._context.principal.operator:
            return OperationList(usable, withheld=[])
        withheld = []
        for reader, problem in registry.problems.items():
            its_own = [contract(each) for each in registry.operations if reader_of(each) == reader]
            withheld.append(Withheld(reader, problem, its_own))
        for each in registry.operations:
            objection = registry.objection(each)
            if objection and reader_of(each) not in registry.problems:
                withheld.append(Withheld(each.name, objection, operations=[]))
        return OperationList(usable, withheld)

    def run(self, name: str, arguments: Mapping[str, object] | None = None) -> ReadResult:
        """Make one read, by the name of its operation."""
        chosen = self._registry.named(name)
        self._registry.authorise(chosen)
        call = Call(chosen, operation.validated_arguments(chosen, arguments or {}))
        return _result(Reads(self._registry).run([call])[0])

    def show(self, read_id: str) -> ReadResult:
        """Reopen a retained read as it was, if its policy lets the caller see it."""
        with self._context.db.read() as tx:
            return _result(save.reopen(tx, self._context, read_id))


def from_text(operations: Operations, name: str, typed: Sequence[tuple[str, str]]) -> Arguments:
    """Convert arguments that were typed as text to the kinds of the operation's parameters."""
    return operation.parsed(operations._registry.named(name), typed)


def _result(outcome: ReadOutcome) -> ReadResult:
    laid_out = layout.lay_out(
        [layout.section_of(outcome)], outcome.warnings, complete=True, context_budget=layout.CHARS
    )
    status = outcome.status
    if status in operation.COMPLETE and not laid_out.complete:
        status = "partial"
    return ReadResult(
        operation=outcome.operation,
        status=status,
        text=laid_out.text,
        claims=laid_out.claims,
        warnings=laid_out.warnings,
        retained=outcome.retained,
    )

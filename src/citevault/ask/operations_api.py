"""Operations as a vault offers them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from citevault.ask import report
from citevault.evidence.source import Claim
from citevault.readers import operation
from citevault.readers.execution import save
from citevault.readers.execution.outcome import ReadOutcome, Retained
from citevault.readers.execution.run import Call, Reads
from citevault.readers.operation import (
    Arguments,
    Contract,
    ReadStatus,
    contract,
    reader_of,
)
from citevault.readers.registry import Registry


@dataclass(frozen=True)
class Withheld:
    name: str
    """Of an operation or a reader."""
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
        self._registry, self._context = registry, registry.context

    def list(self) -> OperationList:
        """Those that the caller may use. Being listed does not show that a source is ready."""
        registry = self._registry
        withheld = [
            Withheld(name, why, [contract(o) for o in registry.operations if reader_of(o) == name])
            for name, why in registry.problems.items()
        ]
        withheld += [
            Withheld(o.name, why, [])
            for o in registry.operations
            if reader_of(o) not in registry.problems and (why := registry.objection(o))
        ]
        is_operator = self._context.principal.operator
        return OperationList([*map(contract, registry.usable())], withheld if is_operator else [])

    def run(self, name: str, arguments: Mapping[str, object] | None = None) -> ReadResult:
        chosen = self._registry.named(name)
        self._registry.authorise(chosen)
        call = Call(chosen, operation.validated_arguments(chosen, arguments or {}))
        return _result(Reads(self._registry).run([call])[0])

    def show(self, read_id: str) -> ReadResult:
        """A retained read as it was, to those whom its policy admitted."""
        with self._context.db.read() as tx:
            return _result(save.reopen(tx, self._context, read_id))


def from_text(operations: Operations, name: str, typed: Sequence[tuple[str, str]]) -> Arguments:
    return operation.parsed(operations._registry.named(name), typed)


def _result(outcome: ReadOutcome) -> ReadResult:
    made = report.report(
        [report.section_of(outcome)], outcome.warnings, whole=True, context_budget=report.CHARS
    )
    status = outcome.status if made.whole or not outcome.is_whole else "partial"
    return ReadResult(
        outcome.operation, status, made.text, made.claims, made.warnings, outcome.retained
    )

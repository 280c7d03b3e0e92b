"""Operations as a vault offers them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from citevault.ask import operation, report
from citevault.ask.operation import Arguments, Operation, Policy, ReadStatus, reader_of
from citevault.ask.reads import retaining
from citevault.ask.reads.outcome import Outcome, Retained
from citevault.ask.reads.running import Call, Reads
from citevault.ask.registry import Registry
from citevault.evidence.source import Claim
from citevault.settings.parameters import Parameter


@dataclass(frozen=True)
class Contract:
    name: str
    description: str
    policy: Policy | None
    read_only: bool | None
    mutation_allowed: bool | None
    parameters: dict[str, Parameter]
    rows: int
    seconds: float
    max_bytes: int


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
        call = Call(chosen, operation.admitted(chosen, arguments or {}))
        return _result(Reads(self._registry).run([call])[0])

    def show(self, read_id: str) -> ReadResult:
        """A retained read as it was, to those whom its policy admitted."""
        with self._context.db.read() as tx:
            return _result(retaining.reopen(tx, self._context, read_id))


def from_text(operations: Operations, name: str, typed: Sequence[tuple[str, str]]) -> Arguments:
    return operation.parsed(operations._registry.named(name), typed)


def contract(o: Operation) -> Contract:
    parameters = {name: p for name, p in o.parameters.items() if isinstance(p, Parameter)}
    return Contract(
        *(o.name, o.description, o.policy, o.read_only, o.mutation_allowed, parameters),
        *(o.rows, o.seconds, o.max_bytes),
    )


def _result(outcome: Outcome) -> ReadResult:
    made = report.report(
        [report.section_of(outcome)], outcome.warnings, whole=True, context_budget=report.CHARS
    )
    status = outcome.status if made.whole or not outcome.is_whole else "partial"
    return ReadResult(
        outcome.operation, status, made.text, made.claims, made.warnings, outcome.retained
    )

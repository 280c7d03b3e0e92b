"""A read operation: what it declares, what it is given, and what it may return."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from citevault.errors import CitevaultError, InvalidInput
from citevault.evidence.passage import Evidence
from citevault.settings.parameters import Parameter, Scalar, expected, takes, value_of
from citevault.sources.taken_out_texts import Imprint

ReadStatus = Literal["ok", "empty", "partial", "unavailable", "forbidden", "malformed"]
Policy = Literal["shared", "owner", "operator"]
Arguments = dict[str, Scalar]

OWN = "vault"
"""The reader of the vault's own content and records, which no setting registers."""
SEARCH = "vault.search"
COMPLETE = ("ok", "empty")
"""The statuses of a read that missed nothing."""
MOST_READS = 5
"""For one question."""
ROWS = 20
OR = " | "
MOST_VALUES = 8
"""For a parameter that takes several."""


class ReadFailed(CitevaultError):
    """A reader raises it to say why there is no evidence."""

    code = "read_failed"

    def __init__(
        self, status: Literal["unavailable", "forbidden", "malformed"], message: str
    ) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Request:
    arguments: Mapping[str, Any]
    """Validated, with defaults filled in."""
    caller: str
    """The principal's name, by which an `owner` operation filters its rows."""
    seconds: float
    max_bytes: int

    def values(self, name: str) -> list[str]:
        """List the values of a parameter that takes several. It is empty if none was given."""
        return self.arguments[name].split(OR) if name in self.arguments else []


@dataclass(frozen=True)
class Observed:
    rows: Sequence[Mapping[str, object]] = ()
    total: int | None = None
    """How many rows there are in all, if that is known and these are not all."""
    observed_at: str | None = None
    """When the source saw this, if that was before the read."""
    notes: Sequence[str] = ()
    missing: Sequence[str] = ()
    """What could not be read. Any of these makes the read partial."""
    folder: str | None = None
    """Set by the project and git readers: what the names of files in the rows are relative to."""
    imprints: Sequence[Imprint] = ()
    """Set by the same readers: of the files that were read for the rows."""


class Excerpt(NamedTuple):
    """Some lines of a file, which is retained whole so that they keep their numbers."""

    name: str
    path: str
    text: str
    start_line: int
    end_line: int
    imprint: Imprint
    missing: Sequence[str] = ()


class Passages(NamedTuple):
    """Passages of the vault's own text, which is retained already."""

    status: ReadStatus
    evidence: Sequence[Evidence] = ()
    """Best first."""
    warnings: Sequence[str] = ()
    rarity: Mapping[str, float] = MappingProxyType({})
    """A weight for each term of the query, higher if few passages have it."""
    by_query: Mapping[str, Sequence[Evidence]] = MappingProxyType({})
    """If several queries were searched for, the passages of each, best first."""
    vault_size: int = 0
    """How many passages there were to choose from."""


@dataclass(frozen=True, kw_only=True)
class Operation:
    name: str
    description: str
    read: Callable[[Request], Observed | Excerpt | Passages]
    policy: Policy | None = None
    read_only: bool | None = None
    mutation_allowed: bool | None = None
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    words: str = ""
    """Other words that people use for its subject. They help to choose it, and apply no filter."""
    examples: Sequence[str] = ()
    """Questions that it answers, which help to choose it."""
    phrases: Mapping[str, Arguments | None] = field(default_factory=dict)
    """The arguments that phrases stand for, as in {"down, not up": {"state": "stopped"}}.

    A phrase with no arguments needs none: it is true of every row, or every row tells it.
    One with None is a filter that it cannot apply, though it may look like its subject.
    """
    several: Sequence[str] = ()
    """The text and choice parameters that take several values, with `OR` between them."""
    subject: str | None = None
    """The field that says what a row is about, by which rows of other reads are compared."""
    caveat: str = ""
    """What its rows do not prove."""
    nothing: str = "It has no rows."
    """What an empty read says."""
    rows: int = ROWS
    seconds: float = 10
    max_bytes: int = 1_000_000


class Call(NamedTuple):
    """A read that is still to be made."""

    operation: Operation
    arguments: Arguments


def reader_of(operation: Operation) -> str:
    """Give the name of an operation's reader: "app" for "app.git_history"."""
    return operation.name.partition(".")[0]


def fits(operation: Operation, name: str, value: object) -> bool:
    """Whether a value is valid for one of an operation's parameters."""
    parameter = operation.parameters[name]
    if name in operation.several and isinstance(value, str):
        values = value.split(OR)
        return len(values) <= MOST_VALUES and all(takes(parameter, each) for each in values)
    return takes(parameter, value)


def validated_arguments(operation: Operation, given: Mapping[str, object]) -> Arguments:
    """Check arguments, whoever gave them. Returns them without those that equal their default."""
    known = operation.parameters
    for name, value in given.items():
        if name not in known:
            hint = f"It takes: {', '.join(known) or 'nothing'}."
            raise InvalidInput(f"{operation.name} has no parameter {str(name)[:60]!r}.", hint)
        if not fits(operation, name, value):
            raise InvalidInput(f"{name} of {operation.name} must be {expected(known[name])}.")
    for name, parameter in known.items():
        if parameter.required and name not in given:
            raise InvalidInput(f"{operation.name} needs {name}.", parameter.description)
    values: dict[str, Any] = {name: given.get(name) for name in known}
    return {
        name: value
        for name, value in values.items()
        if value is not None and (known[name].required or value != known[name].default)
    }


def parsed(operation: Operation, typed: Sequence[tuple[str, str]]) -> Arguments:
    """Convert text arguments to their parameters' kinds. They must still be validated."""
    if len(dict(typed)) < len(typed):
        raise InvalidInput(f"An argument of {operation.name} is given twice.", "Give it once.")
    known = operation.parameters
    return {name: value_of(known[name], text) if name in known else text for name, text in typed}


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


def contract(operation: Operation) -> Contract:
    """Describe what an operation declares about itself, without its code."""
    parameters = {
        name: parameter
        for name, parameter in operation.parameters.items()
        if isinstance(parameter, Parameter)  # a plug-in may have put anything there
    }
    return Contract(
        name=operation.name,
        description=operation.description,
        policy=operation.policy,
        read_only=operation.read_only,
        mutation_allowed=operation.mutation_allowed,
        parameters=parameters,
        rows=operation.rows,
        seconds=operation.seconds,
        max_bytes=operation.max_bytes,
    )

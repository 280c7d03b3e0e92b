"""The result of a read, whether it succeeded or failed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from citevault.evidence.passage import Evidence
from citevault.evidence.source import Claim
from citevault.evidence.statements import statements_of
from citevault.readers.operation import Arguments, ReadStatus


@dataclass(frozen=True)
class Retained:
    id: str
    operation: str
    arguments: Arguments
    source: str
    digest: str
    read_at: str
    observed_at: str
    """When the source saw what it gave. Unless it says otherwise, the time of the read."""


@dataclass(frozen=True)
class ReadOutcome:
    operation: str
    arguments: Arguments
    status: ReadStatus
    warnings: Sequence[str] = ()
    evidence: Sequence[Evidence] = ()
    retained: Retained | None = None
    rarity: Mapping[str, float] = field(default_factory=dict)
    vault_size: int = 0
    rows: Sequence[Mapping[str, str]] = ()
    subject: str | None = None
    """The field that says what each row is about."""

    @property
    def named_warnings(self) -> list[str]:
        """Its warnings, each with the operation's name in front."""
        return [f"{self.operation}: {warning}" for warning in self.warnings]

    @property
    def claims(self) -> list[Claim]:
        """Every statement of its evidence, as a quoted claim."""
        return [
            Claim(statement.text, [statement.citation], "quoted")
            for passage in self.evidence
            for statement in statements_of(passage)
        ]

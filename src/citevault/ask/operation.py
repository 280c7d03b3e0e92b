"""What ask can read from. Readers implement this, and the vault hands them over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from citevault.evidence.passage import Evidence

ReadStatus = Literal["ok", "empty", "partial", "unavailable", "forbidden", "malformed"]


@dataclass(frozen=True)
class Observation:
    status: ReadStatus
    evidence: Sequence[Evidence] = ()
    """Best first."""
    warnings: Sequence[str] = ()
    rarity: Mapping[str, float] = field(default_factory=dict)
    """How much each of the question's terms tells, where the reader knows."""


class Operation(Protocol):
    name: str

    def read(self, question: str) -> Observation: ...

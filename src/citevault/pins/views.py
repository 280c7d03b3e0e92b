"""The records in which pins are returned to users."""

from dataclasses import dataclass, field
from typing import Literal

from citevault.evidence.source import Citation, JudgedBy

State = Literal["pinned", "renewed", "stale", "open", "skipped"]


@dataclass(frozen=True, kw_only=True)
class PinnedStatement:
    file: str
    """Relative to the vault's folder."""
    line: int
    text: str
    state: State
    """`renewed`: its evidence had changed, and still bears it out. `open`: it has none."""
    judged_by: JudgedBy | None = None
    citations: list[Citation] = field(default_factory=list)
    reason: str | None = None
    """Why it is open, or what its source says now."""
    nearest: list[Citation] = field(default_factory=list)
    """For one that is open or stale: the lines that are most likely to be its evidence."""

    @property
    def is_settled(self) -> bool:
        return self.state not in ("open", "stale")


@dataclass(frozen=True)
class Pinning:
    statements: list[PinnedStatement]
    warnings: list[str]
    proposal: str | None = None
    """The id of the item that awaits review, if pins were proposed."""

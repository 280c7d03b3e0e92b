"""What a person decided about two statements that disagree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from citevault.errors import InvalidInput
from citevault.evidence.findings import Finding, Side
from citevault.evidence.source import digest_of

Stands = Literal["first", "second", "both"]
OUTCOMES: dict[Stands, str] = {
    "first": "the first stands",
    "second": "the second stands",
    "both": "both stand",
}


@dataclass(frozen=True)
class Decision:
    stands: Stands
    """Which of the finding's two sides."""
    by: str
    reason: str

    def reversed(self) -> "Decision":
        """The same decision, for the sides in the other order."""
        other: dict[Stands, Stands] = {"first": "second", "second": "first", "both": "both"}
        return Decision(stands=other[self.stands], by=self.by, reason=self.reason)

    def __str__(self) -> str:
        return f"Decided by {self.by}: {OUTCOMES[self.stands]}. {self.reason}".rstrip()


@dataclass(frozen=True, kw_only=True)
class Decided(Finding):
    """A finding with two sides, and the decision on it."""

    decision: Decision

    @property
    def overruled(self) -> Side | None:
        """The side that does not stand."""
        if self.decision.stands == "both":
            return None
        return self.sides[1 if self.decision.stands == "first" else 0]


def id_of(one: str, other: str) -> str:
    """Identify a disagreement by its two texts, wherever they stand and in either order."""
    return digest_of("\0".join(sorted([one, other])))[-10:]


def side_named(sides: Sequence[Side], typed: str) -> Stands:
    """Read "first", "second" or "both", or the name of one side's page or source."""
    wanted = typed.strip().casefold()
    for stands in OUTCOMES:
        if wanted == stands:
            return stands
    matches = [wanted in _names_of(side) for side in sides]
    if matches == [True, False]:
        return "first"
    if matches == [False, True]:
        return "second"
    first, second = (side.origin for side in sides)
    raise InvalidInput(
        f"{typed[:200]!r} names {'both sides' if all(matches) else 'neither side'}.",
        f"Say first ({first}), second ({second}) or both.",
    )


def _names_of(side: Side) -> set[str]:
    names = [side.page, side.page_id, side.origin, *(c.source for c in side.claim.citations)]
    return {name.casefold() for name in names if name}

"""An answer, and which of its claims a reader is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from citevault.evidence.source import BY_HAND, Citation, Claim, with_calculation
from citevault.readers.execution.outcome import Retained
from citevault.readers.operation import ReadStatus

Status = Literal["answered", "partial", "no_evidence", "refused"]
OLDER = "A newer memory differs."
"""The reason on a claim that rests on the older of two memories."""


@dataclass(frozen=True)
class Read:
    operation: str
    status: ReadStatus


@dataclass(frozen=True)
class Answer:
    status: Status
    text: str
    claims: list[Claim] = field(default_factory=list)
    reads: list[Read] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    context_tokens: int = 0
    """How much of the context budget the evidence used."""
    history_tokens: int = 0
    """How much of the history budget earlier turns used."""
    taken_as: str | None = None
    """For a follow-up, the question that was searched for."""
    model: str | None = None
    """The language model that wrote claims for it; None if it is all quotes."""
    proposal: str | None = None
    """The id of its item in the inbox, if it was saved or has a plan."""
    retained: list[Retained] = field(default_factory=list)
    """The live reads that gave something."""
    inquiry: str | None = None
    """The id by which a deep inquiry is resumed."""
    nearest: list[Citation] = field(default_factory=list)
    """If no claim is given, the closest passages. They are not claims, and are not in `text`."""
    notices: list[str] = field(default_factory=list)
    """The warnings that open `text`, such as that the quotes may not answer."""
    yes_or_no: str | None = None
    """The "Yes" or "No" before the claims in `text`, if a model gave one and they all hold."""


def shown(claims: Sequence[Claim]) -> list[Claim]:
    """Keep the claims that hold, and those that a person wrote into a page."""
    return [claim for claim in claims if claim.holds or claim.reason == BY_HAND]


def stated(claim: Claim) -> str:
    """Give a claim's text, with its calculation, and a label unless it is an observation."""
    if claim.reason == BY_HAND:
        return f"Hand-written, unchecked: {claim.text}"
    if claim.reason == OLDER:
        return f"Older: {with_calculation(claim)}"
    if claim.kind == "observation":
        return with_calculation(claim)
    return f"{claim.kind.title()}: {with_calculation(claim)}"

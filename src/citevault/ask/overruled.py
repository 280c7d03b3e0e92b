"""Say so when an answer cites a statement that a person decided against, in a conflict."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from citevault.ask.composition import Composition
from citevault.conflicts.resolved import cites, resolved
from citevault.context import Context
from citevault.evidence.source import Claim
from citevault.sources.visibility import Hidden

if TYPE_CHECKING:
    from citevault.evidence.findings import Side


def with_resolved_conflicts(context: Context, composed: Composition) -> Composition:
    """Add a notice for each such decision, and put the quote that stands before the other."""
    with context.db.read() as tx:
        conflicts = resolved(tx, Hidden(tx, context.principal.visibilities))
    claims = list(composed.claims)
    notices = []
    for conflict in conflicts:
        stands, overruled = conflict.sides
        if conflict.decision.stands == "second":
            stands, overruled = overruled, stands
        overruled_at, stands_at = _position(claims, overruled), _position(claims, stands)
        if overruled_at is None:
            continue
        notices.append(
            f"{conflict.decision.by} decided against {_described(overruled)}"
            f" and for {_described(stands)}."
        )
        # A model's sentences may rest on their order.
        if not composed.model and stands_at is not None and stands_at > overruled_at:
            claims.insert(overruled_at, claims.pop(stands_at))
    if not notices:
        return composed
    return replace(composed, claims=claims, notices=[*composed.notices, *notices], yes_or_no=None)


def _position(claims: list[Claim], side: Side) -> int | None:
    """Find the first claim that cites a side's words."""
    for position, claim in enumerate(claims):
        if cites(claim, side):
            return position
    return None


def _described(side: Side) -> str:
    return f"{side.claim.citations[0].reference} (“{side.claim.text}”)"

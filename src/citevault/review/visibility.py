"""Who may see an item of the inbox. Every query for a principal's items takes its rule here."""

from citevault.access import Principal
from citevault.sources.visibility import Hidden
from citevault.store import marks

Condition = tuple[str, list[str]]
"""An SQL condition on `items`, with its values."""


def visible(principal: Principal) -> Condition:
    """Select the items that a principal may open. Without the review scope, only its own."""
    conditions, values = ["TRUE"], list[str]()
    # A private proposal needs approval too, so the owner sees every visibility.
    if not principal.owner:
        conditions.append(f"visibility IN ({marks(principal.visibilities)})")
        values += principal.visibilities
    if "review" not in principal.scopes:
        conditions.append("author = ?")
        values.append(principal.name)
    return " AND ".join(conditions), values


def pending(principal: Principal, hidden: Hidden) -> Condition:
    """Select the visible items that await review, without those that rest on a hidden source."""
    condition, values = visible(principal)
    if hidden_ids := hidden.pending_items():
        condition += f" AND id NOT IN ({marks(hidden_ids)})"
        values += hidden_ids
    return f"state = 'pending' AND {condition}", values

"""Routes for the review inbox."""

from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from citevault.errors import Conflict, InvalidInput
from citevault.review.inbox import Approval, Entry, ItemView
from citevault.server.inputs import MOST_ROWS, Body, Caller, Paged, Paging

router = APIRouter(prefix="/api", tags=["Review"])


class Approving(Body):
    id: str | None = None
    ids: list[str] = Field([], max_length=MOST_ROWS)
    override: str | None = None
    keep_both: bool = False


class Rejecting(Body):
    id: str
    reason: str
    drop: bool = False


class Editing(Body):
    text: str


class Overruling(Body):
    claim: int
    reason: str
    support: Literal["supported", "unsupported"] = "supported"


@dataclass(frozen=True)
class ItemsPage(Paged):
    items: list[Entry]


@router.get("/review")
def list_items(vault: Caller, window: Paging) -> ItemsPage:
    """What is pending. Without the review scope, only one's own."""
    rows = vault.review.items().items
    return ItemsPage(next_offset=window.next_offset(rows), items=window.page_of(rows))


@router.get("/review/{id}")
def show_item(vault: Caller, id: str) -> ItemView:
    return vault.review.show(id)


@router.post("/review/{id}/edit")
def edit_item(vault: Caller, id: str, body: Editing) -> ItemView:
    """A new item with this text takes its place."""
    return vault.review.edit(id, body.text)


@router.post("/review/{id}/overrule")
def overrule_claim(vault: Caller, id: str, body: Overruling) -> ItemView:
    """A person's verdict on one of its `claims`, counted from one. A new item takes its place."""
    return vault.review.overrule(id, body.claim, body.reason, support=body.support)


@router.post("/approve")
def approve(vault: Caller, body: Approving) -> Approval:
    """One `id`, or `ids` as one batch. If any is refused, none is published and it is a 409."""
    if (body.id is not None) == bool(body.ids):
        raise InvalidInput("Give either id or ids.", "GET /api/review lists them.")
    ids = body.ids if body.id is None else [body.id]
    approval = vault.review.approve(*ids, override=body.override, keep_both=body.keep_both)
    if approval.refused:
        reasons = (f"{item.id}: {' '.join(item.reasons)}" for item in approval.refused)
        raise Conflict(" ".join(reasons), "Nothing was published.")
    return approval


@router.post("/reject")
def reject(vault: Caller, body: Rejecting) -> ItemView:
    return vault.review.reject(body.id, body.reason, drop=body.drop)

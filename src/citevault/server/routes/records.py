"""Routes for the caller's identity, the activity log and the calls to models."""

from dataclasses import dataclass

from fastapi import APIRouter

from citevault.llm.log import Call, CallRecord, Totals
from citevault.llm.roles import ModelList
from citevault.server.inputs import Caller, Paged, Paging
from citevault.store.activity_log import Act
from citevault.vault import context_of

router = APIRouter(prefix="/api", tags=["Records"])


@dataclass(frozen=True)
class Identity:
    name: str
    person: bool
    operator: bool
    scopes: list[str]
    generation: int | None


@dataclass(frozen=True)
class ActsPage(Paged):
    acts: list[Act]


@dataclass(frozen=True)
class CallsPage(Paged):
    calls: list[Call]
    totals: Totals


@router.get("/me")
def identify(vault: Caller) -> Identity:
    """Whose token this is, and what it may do."""
    principal = context_of(vault).principal
    return Identity(
        name=principal.name,
        person=principal.person,
        operator=principal.operator,
        scopes=sorted(principal.scopes),
        generation=principal.generation,
    )


@router.get("/activity")
def list_acts(vault: Caller, window: Paging) -> ActsPage:
    """Who did what, newest first. Only an operator sees that of others."""
    rows = vault.activity(limit=window.rows_needed).acts
    return ActsPage(next_offset=window.next_offset(rows), acts=window.page_of(rows))


@router.get("/calls")
def list_calls(vault: Caller, window: Paging) -> CallsPage:
    """The calls to language models, newest first. Only an operator sees those of others."""
    log = vault.log(limit=window.rows_needed)
    return CallsPage(
        next_offset=window.next_offset(log.calls),
        calls=window.page_of(log.calls),
        totals=log.totals,
    )


@router.get("/calls/{id}")
def show_call(vault: Caller, id: int) -> CallRecord:
    return vault.call_record(id)


@router.get("/models")
def list_models(vault: Caller) -> ModelList:
    """Each role's model, as its server has it now. For operators."""
    return vault.models()

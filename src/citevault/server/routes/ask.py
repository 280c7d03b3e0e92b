"""Routes for asking, searching, verifying, live reads and conversations."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query

from citevault.ask.answer import Answer
from citevault.ask.operations_api import OperationList, ReadResult
from citevault.checker.verify import Verification
from citevault.conversations.api import Conversation, Deleted, Summary
from citevault.index.hits import Search
from citevault.index.search import Mode
from citevault.server.inputs import Body, Caller, Paged, Paging, Scope
from citevault.vault import CONTEXT_BUDGET, HISTORY_BUDGET

router = APIRouter(prefix="/api", tags=["Ask"])


class Question(Body):
    question: str = ""
    session_id: str | None = None
    project: str | None = None
    context_budget: int = CONTEXT_BUDGET
    history_budget: int = HISTORY_BUDGET
    quote: bool = False
    save: bool = False
    deep: bool = False
    plan: bool = False
    resume: str | None = None


class ReadRequest(Body):
    arguments: dict[str, str | int | bool] = {}


class Claims(Body):
    text: str
    against: str | None = None
    reviewer: bool | None = None


@dataclass(frozen=True)
class ConversationsPage(Paged):
    conversations: list[Summary]


@router.post("/query")
def ask(vault: Caller, body: Question) -> Answer:
    """A bounded, cited answer."""
    return vault.ask(**dict(body))


@router.get("/search")
def search(
    vault: Caller,
    q: str,
    tag: Annotated[list[str], Query(default_factory=list)],
    mode: Mode = "auto",
    top_k: int = 10,
    scope: Scope = "all",
    path: str | None = None,
    project: str | None = None,
    as_of: str | None = None,
) -> Search:
    """The best passages, pages and memories."""
    return vault.search(
        q, mode=mode, top_k=top_k, scope=scope, path=path, tags=tag, project=project, as_of=as_of
    )


@router.post("/verify")
def verify(vault: Caller, body: Claims) -> Verification:
    """A verdict for each claim in the text."""
    return vault.verify(**dict(body))


@router.get("/operations")
def list_operations(vault: Caller) -> OperationList:
    """The reads that the caller may use."""
    return vault.operations.list()


@router.post("/operations/{name}")
def run_operation(vault: Caller, name: str, body: ReadRequest | None = None) -> ReadResult:
    """Perform one read. A source that fails gives a status, and no error."""
    return vault.operations.run(name, body.arguments if body else {})


@router.get("/reads/{id}")
def show_read(vault: Caller, id: str) -> ReadResult:
    """A retained read, as it was."""
    return vault.operations.show(id)


@router.get("/conversations")
def list_conversations(vault: Caller, window: Paging) -> ConversationsPage:
    """The caller's own, latest first."""
    rows = vault.conversations.list().conversations
    return ConversationsPage(
        next_offset=window.next_offset(rows), conversations=window.page_of(rows)
    )


@router.get("/conversations/{session_id:path}")
def show_conversation(vault: Caller, session_id: str) -> Conversation:
    return vault.conversations.show(session_id)


@router.delete("/conversations/{session_id:path}")
def forget_conversation(vault: Caller, session_id: str) -> Deleted:
    return vault.conversations.forget(session_id)

"""Routes for memories."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from citevault.memory import BRIEF_BUDGET
from citevault.memory.api import Forgotten
from citevault.memory.brief import Brief
from citevault.memory.from_conversation import Learned
from citevault.memory.records import State
from citevault.memory.remember import Remembered
from citevault.memory.views import Memory, MemoryList
from citevault.server.inputs import Body, Caller, Paged, Paging
from citevault.sources.find_quote import Quote

router = APIRouter(prefix="/api", tags=["Memory"])


class Quoted(Body):
    source: str
    quote: str

    def as_quote(self) -> Quote:
        return Quote(self.source, self.quote)


class Correction(Body):
    content: str


class NewMemory(Correction):
    tags: list[str] = []
    project: str | None = None
    citations: list[Quoted] = []
    expires: str | None = None
    private: bool = False
    replaces: str | None = None
    approve: bool = False


class Learning(Body):
    session_id: str
    project: str | None = None
    share: bool = False


@dataclass(frozen=True)
class MemoriesPage(Paged):
    memories: list[Memory]


@router.post("/remember")
def remember(vault: Caller, body: NewMemory) -> Remembered:
    """Propose a memory. A repeat changes nothing, so a retry is safe."""
    citations = [cited.as_quote() for cited in body.citations]
    return vault.memory.remember(**body.model_dump(exclude={"citations"}), citations=citations)


@router.post("/learn")
def learn(vault: Caller, body: Learning) -> Learned:
    """Propose the lasting facts of one's conversation. It needs a language model."""
    return vault.memory.learn(**dict(body))


@router.get("/brief")
def brief(
    vault: Caller, project: str | None = None, budget: int = BRIEF_BUDGET, outline: bool = False
) -> Brief:
    """What to know at the start of some work, within a budget of tokens.

    It has the memories and, with `outline`, an outline of the vault.
    """
    write = vault.brief if outline else vault.memory.brief
    return write(project=project, budget=budget)


@router.get("/memories")
def list_memories(
    vault: Caller,
    window: Paging,
    tag: Annotated[list[str], Query(default_factory=list)],
    state: Literal["all", State] = "committed",
    project: str | None = None,
) -> MemoriesPage:
    """Newest first."""
    rows = vault.memory.list(
        state=state, project=project, tags=tag, limit=window.rows_needed
    ).memories
    return MemoriesPage(next_offset=window.next_offset(rows), memories=window.page_of(rows))


@router.get("/memories/{id}")
def memory_history(vault: Caller, id: str) -> MemoryList:
    """The memory with all that came before and after it, oldest first."""
    return vault.memory.history(id)


@router.post("/memories/{id}/correct")
def correct_memory(vault: Caller, id: str, body: Correction) -> Remembered:
    return vault.memory.correct(id, body.content)


@router.delete("/memories/{id}")
def forget_memory(vault: Caller, id: str) -> Forgotten:
    """Archive it. Only the owner can purge one, from the command line."""
    return vault.memory.forget(id)

"""Run a tool's work in a thread, while its caller answers the tasks that it makes.

This is for work that is no job. A job's result is stored and operators see it, but an answer may
quote what only its asker can read. So the result stays in memory, for the asker alone.
"""

import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from citevault.errors import TooMany
from citevault.mcp.results import Json
from citevault.store import Actor
from citevault.vault import Vault, acting, context_of

MOST_RUNNING = 64
"""For each principal."""
KEEP_SECONDS = 3600


@dataclass
class _Work:
    principal: str
    result: Future[Json] = field(default_factory=Future)
    ended_at: float | None = None


_works: dict[str, _Work] = {}
_lock = threading.Lock()


def start(vault: Vault, do: Callable[[Vault], Json]) -> str:
    """Call `do` in a new thread, and return the id that its tasks and its result go by."""
    context = context_of(vault)
    principal = context.principal
    work_id = f"work-{secrets.token_hex(6)}"
    work = _Work(principal.name)
    with _lock:
        _forget_old()
        own = [other for other in _works.values() if other.principal == principal.name]
        if sum(other.ended_at is None for other in own) >= MOST_RUNNING:
            message = f"{principal.name} has {MOST_RUNNING} requests that wait for an agent."
            raise TooMany(message, "Answer their tasks with kb_work.")
        _works[work_id] = work
    actor = Actor(name=principal.name, generation=principal.generation, work=work_id)
    view = acting(vault, principal, actor, settings=context.settings)

    def run() -> None:
        try:
            work.result.set_result(do(view))
        except Exception as error:  # it is raised to whoever collects the result
            work.result.set_exception(error)
        work.ended_at = time.monotonic()

    # A daemon, so that an abandoned task does not keep the process from ending.
    threading.Thread(target=run, name=work_id, daemon=True).start()
    return work_id


def find(vault: Vault, work_id: str) -> Future[Json] | None:
    """Return the result to come, if the caller began this work in this process."""
    with _lock:
        _forget_old()
        work = _works.get(work_id)
    return work.result if work and work.principal == context_of(vault).principal.name else None


def _forget_old() -> None:
    for work_id, work in list(_works.items()):
        if work.ended_at and time.monotonic() > work.ended_at + KEEP_SECONDS:
            del _works[work_id]

"""`kb_work`, and how other tools begin work in which an agent plays a model's role.

Most clients make one call at a time, so no tool may wait for an answer from its own caller. The
work runs in a job or a thread, and a call returns once the work needs an agent or has ended.
"""

import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any, get_args

from pydantic import Field

from citevault.access.principal import validate_name
from citevault.agent_work.api import TASK_ID, Task, Tasks
from citevault.errors import Conflict, InvalidInput, NotFound
from citevault.jobs.views import Receipt
from citevault.mcp import results, threads
from citevault.mcp.caller import caller
from citevault.mcp.results import WAIT_SECONDS, Json
from citevault.settings import Role
from citevault.vault import Vault, acting, context_of

Write = Annotated[bool, Field(description="Written text, by you if no model is set.")]
SecondAgent = Annotated[str | None, Field(description="Another agent, to check you.")]

# The checker may need a while between two tasks. Clients give up on a call after a minute.
BUSY_SECONDS = 40
POLL_SECONDS = 0.1
_DO_IT = "Follow the task's instructions, then call kb_work with its id and your output."


def kb_work(
    id: Annotated[str | None, Field(description="A task's; or a `work`, to follow it.")] = None,
    output: dict[str, Any] | None = None,
) -> Json:
    """Act as the vault's model. With no arguments, get a task. Send JSON that fits its schema, and
    get the next task or the `result`."""
    vault = caller.get()
    tasks = Tasks(context_of(vault))
    if output is not None:
        if id is None:
            raise InvalidInput("An output needs the id of its task.")
        work = tasks.submit(id, output)
        return {"submitted": id} | _after_output(vault, tasks, work)
    if id is None or TASK_ID.fullmatch(id):
        work = tasks.work_of(id) if id else None
    elif _may_follow(vault, id):
        work = id
    else:
        hint = "An answer is kept for an hour, by the process that began it. Ask again."
        raise NotFound(f"You have no work {id[:40]!a}.", hint)
    if not (work and _may_follow(vault, work)):
        return _with_task({}, _wait_for_task(tasks, work))
    if task := _wait(vault, work, for_others=WAIT_SECONDS):
        return _with_task({"work": work}, task)
    return _with_task(_result_or_progress(vault, work), None)


def _after_output(vault: Vault, tasks: Tasks, work: str | None) -> Json:
    """Say what follows an output. A task that the caller has already is named, not sent again."""
    if not (work and _may_follow(vault, work)):
        task = tasks.take(only_new=True) if tasks.in_hand() else _wait_for_task(tasks, work)
        reply = _with_task({}, task)
    # Just after its own part, the caller has better things to do than wait for another agent.
    elif task := _wait(vault, work, for_others=0):
        reply = _with_task({"work": work}, task)
    else:
        fields = _result_or_progress(vault, work)
        task = tasks.take(only_new=True)
        if task:
            fields["next"] = (
                f"{fields.get('next', '')} The task is for other work. {_DO_IT}".strip()
            )
        reply = _with_task(fields, task)
    if others := [each for each in tasks.in_hand() if not task or each != task.id]:
        reply["open_tasks"] = others
    return reply


def standing_in(vault: Vault, writer: Role, second_agent: str | None) -> Vault:
    """Return the vault with its caller in the writer's and the reviewer's role, if they are unset.

    `second_agent` gets the reviewer's role instead.
    """
    context = context_of(vault)
    settings = context.settings
    roles: dict[Role, str | None] = {}
    for role in (writer, "reviewer"):
        if not settings.model(role):
            roles[role] = context.principal.name
    if second_agent is not None:
        roles["reviewer"] = name = validate_name(second_agent)
        reviewer = settings.model("reviewer")
        if reviewer and (reviewer.api != "agent" or reviewer.principal not in (None, name)):
            message = "The vault's settings already say who has the reviewer's role."
            raise InvalidInput(message, f"Leave out {name}.")
    return acting(vault, context.principal, settings=settings.with_agents(roles))


def for_writing(vault: Vault, writer: Role, *, write: bool, reviewer: str | None) -> Vault:
    """Like `standing_in`, but only if written text is asked for and no model would write it."""
    if reviewer is not None and not write:
        raise InvalidInput("Only written text has a reviewer.", "Set write to true.")
    has_model = context_of(vault).settings.model(writer)
    if write and (reviewer is not None or not has_model):
        return standing_in(vault, writer, reviewer)
    return vault


def run(vault: Vault, do: Callable[[Vault], Json]) -> Json:
    """Return what `do` returns or, if it comes to need an agent, the first task."""
    if not context_of(vault).settings.agent_roles(*get_args(Role)):
        return do(vault)
    return _first_task_or_result(vault, threads.start(vault, do))


def follow_job(vault: Vault, receipt: Receipt) -> Json:
    """Return a new job's result or, if it comes to need an agent, the first task."""
    if "agents" not in receipt.arguments:
        return results.wait_for_job(vault, receipt)
    return {"job": receipt.id} | _first_task_or_result(vault, receipt.id)


def follow_case(vault: Vault, case_id: str) -> Json:
    """Return a new case, with its first task if an agent has a role in it."""
    case = vault.cases.show(case_id)
    if not any(binding.api == "agent" for binding in case.bindings.values()):
        return results.case(vault, case_id)
    begun = _first_task_or_result(vault, case.runs[-1].job)
    return results.case_in_brief(vault, case_id) | begun


def _first_task_or_result(vault: Vault, work: str) -> Json:
    if task := _wait(vault, work, for_others=0):
        return _with_task({"work": work}, task)
    return _with_task(_result(vault, work) or _progress(vault, work), None)


def _with_task(fields: Json, task: Task | None) -> Json:
    if task:
        fields = {"next": _DO_IT} | fields
    return {"task": asdict(task) if task else None} | fields


def _result_or_progress(vault: Vault, work: str) -> Json:
    result = _result(vault, work)
    return {"work": work, "result": result} if result else _progress(vault, work)


def _progress(vault: Vault, work: str) -> Json:
    awaited = Tasks(context_of(vault)).awaited(work)
    state = f"{work} waits for {awaited} to do its task" if awaited else f"{work} goes on"
    return {"work": work, "next": f'{state}. kb_work(id="{work}") gives what follows.'}


def _wait_for_task(tasks: Tasks, work: str | None) -> Task | None:
    """Wait briefly for any task, unless the other's `work` that the caller helped with is over."""
    deadline = time.monotonic() + WAIT_SECONDS
    while not (task := tasks.take()) and time.monotonic() < deadline:
        if work and tasks.job_has_ended(work):
            break
        time.sleep(POLL_SECONDS)
    return task


def _wait(vault: Vault, work: str, *, for_others: float) -> Task | None:
    """Wait until the work has a task for the caller, has ended, or needs another agent.

    `for_others` is how many seconds to wait for another agent all the same.
    """
    tasks = Tasks(context_of(vault))
    began = time.monotonic()
    while not (task := tasks.take(work)) and not _has_ended(vault, work):
        limit = for_others if tasks.awaited(work) else BUSY_SECONDS
        if time.monotonic() - began >= limit:
            break
        time.sleep(POLL_SECONDS)
    return task


def _may_follow(vault: Vault, work: str) -> bool:
    if threads.find(vault, work):
        return True
    try:
        receipt = vault.jobs.show(work)
    except NotFound:
        return False
    return receipt.kind != "investigate" or receipt.case is not None


def _has_ended(vault: Vault, work: str) -> bool:
    if future := threads.find(vault, work):
        return future.done()
    return vault.jobs.show(work).state not in ("queued", "running")


def _result(vault: Vault, work: str) -> Json | None:
    """Return what the tool that began the work would have returned. None until it has ended."""
    if not _has_ended(vault, work):
        return None
    if future := threads.find(vault, work):
        result = future.result()
        if Tasks(context_of(vault)).is_withdrawn(work):
            raise Conflict("A source of its result was taken out meanwhile.", "Ask again.")
        return result
    receipt = vault.jobs.show(work)
    if receipt.case:
        return results.case_in_brief(vault, receipt.case.case)
    return results.wait_for_job(vault, receipt)

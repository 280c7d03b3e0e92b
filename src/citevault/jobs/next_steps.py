"""Work out what each job waits for, and whether it can be cancelled or retried."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from citevault.access import tokens
from citevault.context import Context
from citevault.errors import CitevaultError
from citevault.jobs import records
from citevault.jobs.api import WORKER
from citevault.jobs.kinds import FOLDERS, KINDS, Lane, lane_of
from citevault.jobs.views import JobEntry
from citevault.llm import tasks
from citevault.store import Row, liveness, marks


@dataclass(frozen=True)
class NextStep:
    waits_for: str | None
    """Words that follow "It waits for"."""
    waits_for_agent: bool
    can_cancel: bool
    can_retry: bool
    retried_as: str | None
    """The id of the job that runs it again."""


def of(context: Context, jobs: Sequence[JobEntry]) -> dict[str, NextStep]:
    """Return the next step of each job, by its id, for the context's principal."""
    queued = any(job.state == "queued" for job in jobs)
    running = any(job.state == "running" for job in jobs)
    stopped = [job.id for job in jobs if job.state in ("failed", "cancelled")]
    has_worker = queued and liveness.any_alive(context.db, WORKER)
    with context.db.read() as tx:

        @cache
        def scopes_of(principal: str) -> frozenset[str]:
            try:
                return tokens.current(tx, principal).scopes
            except CitevaultError:  # its token has ended
                return frozenset()

        select = f"SELECT retry_of, id FROM jobs WHERE retry_of IN ({marks(stopped)})"
        retries = {row["retry_of"]: row["id"] for row in tx.rows(select, *stopped)}
        at_work = records.where_without_results(tx, "state = 'running'") if queued else []
        busy_lanes = [lane_of(job.kind, job.arguments) for job in at_work]
        with_agents = {task["work"]: task for task in tasks.unanswered(tx)} if running else {}
        steps = {}
        for job in jobs:
            kind = KINDS[job.kind]
            is_allowed = kind.scope in context.principal.scopes
            can_retry = job.id in stopped and kind.repeatable and job.id not in retries
            if can_retry and job.generation is not None:  # it would run with that token's rights
                can_retry = kind.scope in scopes_of(job.principal)
            task = with_agents.get(job.id) if job.state == "running" else None
            waits_for = _agent_of(task) if task else None
            if job.state == "queued":
                waits_for = _turn(lane_of(job.kind, job.arguments), busy_lanes, has_worker)
            steps[job.id] = NextStep(
                waits_for=waits_for,
                waits_for_agent=task is not None,
                can_cancel=is_allowed and job.state in ("queued", "running"),
                can_retry=is_allowed and can_retry,
                retried_as=retries.get(job.id),
            )
    return steps


def _agent_of(task: Row) -> str:
    if task["taker"]:
        return f"the agent {task['taker']} to answer the task that it has taken"
    who = f"the agent {task['addressee']}" if task["addressee"] else "an agent"
    return f"{who} to take a task. Ask the agent to do the vault's waiting work"


def _turn(lane: Lane, busy_lanes: list[Lane], has_worker: bool) -> str:
    if not has_worker:
        return "a worker, and none is running"
    if busy_lanes.count(lane) >= (lane.per_vault or lane.per_worker):
        return "a job of the same sort, which is running, to end"
    if lane == FOLDERS:
        return "the worker that has the folders to take it up"
    return "a worker to take it up"

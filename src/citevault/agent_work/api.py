"""Give an agent the tasks that it may take, and retain its answers."""

import json
import re
from dataclasses import dataclass
from typing import Any

from citevault.access import tokens
from citevault.agent_work import permissions, submission
from citevault.context import Context
from citevault.errors import Conflict, NotFound
from citevault.jobs import records as jobs
from citevault.llm import ledger, queue, tasks
from citevault.llm.failures import CallFailed
from citevault.sources.visibility import Hidden
from citevault.store import Row, Transaction
from citevault.store.clock import timestamp

TASK_ID = re.compile(r"task-([0-9]{1,18})")
# The ledger says what a call is for. A case's purposes are the names of its roles already.
_ROLES = {"answer": "writer", "page": "writer", "audit": "reviewer", "second_opinion": "reviewer"}
_OWN_WORK = (
    "You wrote what this judges, so your verdict will be recorded as not independent."
    " Until you answer, another agent may take it instead."
)


@dataclass(frozen=True)
class Task:
    id: str
    work: str | None
    role: str
    instructions: str
    input: str
    schema: dict[str, Any]
    deadline: str
    warnings: list[str]


class Tasks:
    """The tasks of one principal. `work` is the id of the job or other work that made a task."""

    def __init__(self, context: Context) -> None:
        if not context.principal.scopes & permissions.SCOPES:
            context.principal.require("read")
        self._db = context.db
        self._principal = context.principal
        self._keeps_calls = context.settings.store.keep_calls_days > 0

    def take(self, work: str | None = None, *, only_new: bool = False) -> Task | None:
        """Take the next task, of this work or of any.

        Until it is answered, it is given again, unless `only_new` is set.
        """
        self._end_hopeless()
        with self._db.read() as tx:  # most looks find nothing, and should not lock the vault
            if not self._next(tx, work, only_new=only_new):
                return None
        with self._db.write() as tx:
            task = self._next(tx, work, only_new=only_new)
            if not task:
                return None
            # A review of one's own work is only shown, so that an independent agent can take it.
            if not permissions.is_own_work(self._principal.name, task):
                tasks.take(tx, task, self._principal.name)
            return self._view(tx, task["call_id"])

    def submit(self, task_id: str, output: dict[str, Any]) -> str | None:
        """Retain a task's one answer, and return the task's work."""
        queue.sweep(self._db)
        with self._db.read() as tx:
            task = self._require_open(tx, task_id)
        encoded = submission.encode(output, json.loads(task["request"])["schema"])
        with self._db.write() as tx:
            task = self._require_open(tx, task_id)
            tasks.take(tx, task, self._principal.name)
            tasks.answer(tx, task, encoded)
        work: str | None = task["work"]
        return work

    def in_hand(self) -> list[str]:
        """List the ids of the tasks that the principal has taken and not answered."""
        with self._db.read() as tx:
            taken = [task for task in tasks.unanswered(tx) if task["taker"] == self._principal.name]
        return [f"task-{task['call_id']}" for task in taken]

    def work_of(self, task_id: str) -> str | None:
        with self._db.read() as tx:
            work: str | None = self._find(tx, task_id)["work"]
        return work

    def awaited(self, work: str) -> str | None:
        """Say whom a task of this work waits for. None if it has none, or one for the caller."""
        with self._db.read() as tx:
            for task in tasks.unanswered(tx):
                if task["work"] == work and not permissions.may_take(tx, self._principal, task):
                    name: str = task["taker"] or task["addressee"] or "another agent"
                    return name
        return None

    def job_has_ended(self, work: str) -> bool:
        with self._db.read() as tx:
            job = jobs.get(tx, work)
        return job is not None and not job.is_open

    def is_withdrawn(self, work: str) -> bool:
        """Whether something that a work's tasks showed has been taken out or erased since."""
        with self._db.read() as tx:
            hidden = Hidden(tx, self._principal.visibilities)
            for call in tasks.calls_of(tx, work):
                task = tasks.get(tx, call)
                is_erased = not task or task["request"] is None
                if hidden.call(call) or (is_erased and self._keeps_calls):
                    return True
        return False

    def _end_hopeless(self) -> None:
        """End the tasks of dead processes, and those that show a source which was taken out."""
        queue.sweep(self._db)
        with self._db.read() as tx:
            hidden = Hidden(tx, visibilities=("shared",))
            calls = [t["call_id"] for t in tasks.unanswered(tx) if hidden.call(t["call_id"])]
        for call in calls:
            with self._db.write() as tx:
                failure = CallFailed("withdrawn", "A source of its task was taken out.")
                ledger.finish_call(tx, call, failure, ledger.Usage())

    def _next(self, tx: Transaction, work: str | None, *, only_new: bool) -> Row | None:
        tokens.revalidate(tx, self._principal)
        name = self._principal.name
        waiting = [task for task in tasks.unanswered(tx) if work in (None, task["work"])]
        if only_new:
            waiting = [task for task in waiting if task["taker"] != name]
        # What it took comes first, and what another agent would do better comes last.
        waiting.sort(key=lambda task: (task["taker"] != name, permissions.is_own_work(name, task)))
        allowed = (task for task in waiting if permissions.may_take(tx, self._principal, task))
        return next(allowed, None)

    def _view(self, tx: Transaction, call: int) -> Task:
        task = tasks.get(tx, call)
        assert task
        request = json.loads(task["request"])
        return Task(
            id=f"task-{call}",
            work=task["work"],
            role=_ROLES.get(task["purpose"], task["purpose"]),
            instructions=request["instructions"],
            input=request["input"],
            schema=request["schema"],
            deadline=timestamp(task["deadline"]),
            warnings=[_OWN_WORK] if permissions.is_own_work(self._principal.name, task) else [],
        )

    def _find(self, tx: Transaction, task_id: str) -> Row:
        """Load a task that the principal has, or could have, been given."""
        tokens.revalidate(tx, self._principal)
        number = TASK_ID.fullmatch(task_id)
        task = tasks.get(tx, int(number[1])) if number else None
        name = self._principal.name
        if task and (name == task["taker"] or permissions.is_own_work(name, task)):
            return task
        if task and task["request"] and permissions.may_take(tx, self._principal, task):
            return task
        hint = "kb_work with no arguments gives your next one."
        raise NotFound(f"You have no task {task_id[:40]!a}.", hint)

    def _require_open(self, tx: Transaction, task_id: str) -> Row:
        task = self._find(tx, task_id)
        if task["taker"] not in (None, self._principal.name):
            why = f"{task['taker']} has taken it"
        elif task["response"] is not None:
            why = "it has its answer already"
        elif task["request"] is None or not permissions.may_take(tx, self._principal, task):
            why = "it was withdrawn, or is not yours to answer"
        elif tx.now() >= task["deadline"]:
            why = "its deadline has passed"
        elif task["state"] != "claimed":
            why = "its work was stopped"
        else:
            return task
        hint = f'Nothing was changed. kb_work(id="{task_id}") tells how its work stands.'
        raise Conflict(f"{task_id} takes no output: {why}.", hint)

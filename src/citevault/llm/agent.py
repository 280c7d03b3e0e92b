"""The client for `api = "agent"`: a call becomes a task, and waits for a connected agent."""

import sys
import time
from dataclasses import replace
from typing import cast

from citevault.llm import ledger, queue, tasks
from citevault.llm.call_limits import CallLimits
from citevault.llm.client import Client, Completion, Json, Server, encode_body
from citevault.llm.failures import CallFailed
from citevault.llm.model import Model, Request
from citevault.llm.prompt import Output, Prompt, schema_of
from citevault.llm.transport import Response
from citevault.settings import Role, Settings
from citevault.store import Database, Row, Transaction

# A task then stays under the 50,000 characters that MCP clients show of one result.
CONTEXT = 16_000
SHORTEST_POLL_SECONDS = 0.02
LONGEST_POLL_SECONDS = 0.25


class _Client:
    """An agent has no server to ask about it, and its response is its bare output."""

    def __init__(self, context: int) -> None:
        self._context = context

    def probe(self) -> Server:
        return Server(window=self._context)

    def count(self, server: Server, text: str) -> int | None:
        return None

    def completion(self, response: Response) -> Completion:
        content = response.body.decode()
        return Completion(content=content, cut=False, input_tokens=None, output_tokens=None)


class AgentModel(Model):
    """A role that an agent plays. Only the request's form, and how it travels, differ."""

    def __init__(self, db: Database, settings: Settings, principal: str, role: Role) -> None:
        client = _Client(settings.require_model(role).context or CONTEXT)
        super().__init__(db, settings, principal, role, cast(Client, client))
        # No call queues, so one that an agent abandons keeps no other waiting.
        self.slots = sys.maxsize
        self._seconds = settings.queue.agent_seconds

    def _body(self, prompt: Prompt, shape: type[Output], limits: CallLimits | None) -> bytes:
        body: Json = {
            "instructions": prompt.instructions,
            "input": prompt.material,
            "schema": schema_of(shape, prompt.choices),
            # So that one agent's stored answer never stands in for that of another who is named.
            "principal": self.settings.principal,
        }
        return encode_body(body)

    def _join_queue(self, tx: Transaction, request: Request, holder: str) -> queue.Ticket:
        """Add the task with its call. An agent needs more time than callers allow a server."""
        ticket = super()._join_queue(tx, replace(request, seconds=self._seconds), holder)
        tasks.add(
            tx,
            ticket.call,
            addressee=self.settings.principal,
            author=request.prompt.author,
            seconds=self._seconds,
        )
        return ticket

    def _send(self, call: int, request: Request) -> Response:
        """Wait for the output, which the agent's own transaction retains."""
        pause = SHORTEST_POLL_SECONDS
        while True:
            with self._db.read() as tx:
                task = tasks.get(tx, call)
                now = tx.now()
            assert task
            if task["request"] is None:
                raise CallFailed("withdrawn", "What its task showed was erased meanwhile.")
            if task["state"] == "received":
                return Response(status=200, body=task["response"])
            if task["state"] != "claimed":
                raise CallFailed("withdrawn", "Its task was withdrawn.")
            if now >= task["deadline"]:
                self._expire(call)
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_POLL_SECONDS)

    def _expire(self, call: int) -> None:
        """End the call, unless a taker or an answer came at the last moment."""
        with self._db.write() as tx:
            task = tasks.get(tx, call)
            if not task or task["state"] != "claimed" or tx.now() < task["deadline"]:
                return
            failure = _late(task)
            ledger.finish_call(tx, call, failure, ledger.Usage())
        raise failure

    def _answered_by(self, call: int) -> str:
        with self._ledger_db.read() as tx:
            name: str = tx.value("SELECT model FROM calls WHERE id = ?", call)
        return name


def _late(task: Row) -> CallFailed:
    within = f"within {task['seconds']:g} seconds"
    if task["taker"]:
        return CallFailed(
            "unanswered", f"{task['taker']} took its task, and gave no output {within}."
        )
    if task["addressee"]:
        return CallFailed("untaken", f"{task['addressee']} did not take its task {within}.")
    return CallFailed("untaken", f"No agent that may read its evidence took its task {within}.")

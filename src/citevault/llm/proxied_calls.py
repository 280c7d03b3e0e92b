"""Queue and record the calls that other programs make through the proxy, but not their text."""

import time
from contextlib import ExitStack

from citevault.llm import ledger, queue
from citevault.llm.failures import CallFailed
from citevault.settings import Settings
from citevault.settings.addresses import endpoint_of
from citevault.store import Database, liveness
from citevault.store.outbox import hash_of


class ProxiedCall:
    """One proxied call's place in the queue. Once `wait` has begun, `leave` must be called."""

    def __init__(
        self, db: Database, settings: Settings, priority: queue.Priority, url: str, model: str
    ) -> None:
        self._db = db
        # Not tied to the caller, so that the outcome is recorded even if the caller was stopped.
        self._ledger_db = db.acting(None)
        self._settings = settings
        self._priority = priority
        self._model = model
        self._endpoint = endpoint_of(url)
        self.seconds = queue.seconds_allowed(settings, priority)
        self._cleanup = ExitStack()
        self._ticket: queue.Ticket | None = None
        self._started_at: float | None = None
        self._renewed_at = time.monotonic()

    def wait(self, principal: str, body: bytes) -> None:
        """Record the call and block until its turn. Raises if the caller is stopped first."""
        holder = self._cleanup.enter_context(liveness.present(self._db))
        entry = ledger.Entry(
            principal=principal,
            purpose="proxy",
            role="proxy",
            priority=self._priority,
            endpoint=self._endpoint,
            model=self._model,
            model_digest=None,
            template_digest="",
            input_digest=hash_of(body),
        )
        with self._db.write() as tx:
            call = ledger.add_call(
                tx, entry, request=None, sources=(), holder=holder, seconds=self.seconds
            )
            ticket = queue.Ticket(
                call=call,
                endpoint=self._endpoint,
                slots=self._settings.slots(self._endpoint),
                seconds=self.seconds,
            )
            claimed = queue.claim(tx, ticket)
        self._ticket = ticket
        if not claimed:
            queue.wait(self._db, ticket)
        self._started_at = self._renewed_at = time.monotonic()

    def stay(self) -> None:
        """Extend the call's time, so that a stream may last for as long as data keeps coming."""
        is_due = time.monotonic() > self._renewed_at + self.seconds / 2
        if self._ticket and self._started_at and is_due:
            self._renewed_at = time.monotonic()
            with self._ledger_db.write() as tx:
                queue.renew(tx, self._ticket)

    def leave(self, status: int | None, failure: CallFailed | None, usage: ledger.Usage) -> None:
        """Record how the call ended, and free its slot."""
        with self._cleanup:
            if not self._ticket:
                return
            if self._started_at:
                elapsed = time.monotonic() - self._started_at
                ledger.store_response(self._ledger_db, self._ticket.call, status, b"", elapsed)
            elif not failure or failure.outcome != "not_sent":
                failure = CallFailed("abandoned", "Its client left while it waited.")
            with self._ledger_db.write() as tx:
                ledger.finish_call(tx, self._ticket.call, failure, usage)

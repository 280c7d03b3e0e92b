"""Other programs' calls, which share the queue and the ledger. Their text is not retained."""

import time
from contextlib import ExitStack

from citevault.llm import ledger, queue
from citevault.llm.failures import CallFailed
from citevault.settings import Settings
from citevault.settings.addresses import endpoint_of
from citevault.store import Database, liveness
from citevault.store.outbox import hash_of


class Guest:
    """One call's place in a queue. Whatever happens after `wait` begins, `leave` must follow."""

    def __init__(
        self, db: Database, settings: Settings, priority: queue.Priority, url: str, model: str
    ) -> None:
        self._db, self._record = db, db.acting(None)
        self._settings, self._priority, self._model = settings, priority, model
        self._endpoint = endpoint_of(url)
        self.seconds: float = getattr(settings.queue, f"{priority}_seconds")
        self._held = ExitStack()
        self._ticket: queue.Ticket | None = None
        self._began: float | None = None
        self._renewed = time.monotonic()

    def wait(self, principal: str, body: bytes) -> None:
        """Until it is this call's turn, or the database's fence stops it."""
        holder = self._held.enter_context(liveness.present(self._db))
        entry = ledger.Entry(
            *(principal, "proxy", "proxy", self._priority, self._endpoint, self._model, None),
            *("", hash_of(body)),
        )
        with self._db.write() as tx:
            call = ledger.enter(tx, entry, None, (), holder, self.seconds)
            slots = self._settings.slots(self._endpoint)
            ticket = queue.Ticket(call, self._endpoint, slots, self.seconds)
            claimed = queue.claim(tx, ticket)
        self._ticket = ticket
        if not claimed:
            queue.wait(self._db, ticket)
        self._began = self._renewed = time.monotonic()

    def stay(self) -> None:
        """A stream may go on for as long as it keeps coming."""
        if self._ticket and self._began and time.monotonic() > self._renewed + self.seconds / 2:
            self._renewed = time.monotonic()
            with self._record.write() as tx:
                queue.renew(tx, self._ticket)

    def leave(self, status: int | None, failure: CallFailed | None, usage: ledger.Usage) -> None:
        with self._held:
            if not self._ticket:
                return
            if self._began:
                ledger.retain(
                    self._record, self._ticket.call, status, b"", time.monotonic() - self._began
                )
            elif not failure or failure.outcome != "not_sent":
                failure = CallFailed("abandoned", "Its client left while it waited.")
            with self._record.write() as tx:
                ledger.finish_call(tx, self._ticket.call, failure, usage)

"""Run reads side by side, within the bounds of one question."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from citevault.errors import CitevaultError, TooLarge
from citevault.readers.execution import save
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.execution.redact import Sanitiser
from citevault.readers.operation import (
    MOST_READS,
    Call,
    Excerpt,
    Observed,
    Operation,
    Passages,
    ReadFailed,
    Request,
    validated_arguments,
)
from citevault.readers.permissions import Registry

# No read of a question begins later than this after the first.
START_WITHIN_SECONDS = 25.0
# A reader that keeps to its own time gets this long to say what it has.
GRACE_SECONDS = 1.0
MESSAGE_CHARS = 500


class Reads:
    """Makes the reads of one question, and counts them against its limits."""

    def __init__(
        self,
        registry: Registry,
        *,
        most: int = MOST_READS,
        seconds: float | None = None,
    ) -> None:
        self._registry = registry
        self._context = registry.context
        self._most = most
        self._seconds = seconds or START_WITHIN_SECONDS
        self._began = time.monotonic()
        self.count = 0

    @property
    def limit_reached(self) -> str | None:
        """A message that names the limit, once no more reads may begin."""
        if self.count >= self._most:
            return f"The limit of {self._most} reads was reached."
        if time.monotonic() - self._began > self._seconds:
            return f"The limit of {self._seconds:g} seconds was reached."
        return None

    def run(self, calls: Sequence[Call]) -> list[ReadOutcome]:
        """Start all the reads, and wait for each. A read that fails has an outcome that says so."""
        waits = [
            self._begin(Call(operation, validated_arguments(operation, arguments)))
            for operation, arguments in calls
        ]
        return [wait() for wait in waits]

    def _begin(self, call: Call) -> Callable[[], ReadOutcome]:
        """Start a read if it is allowed. Returns a function that waits for its outcome."""
        operation, arguments = call
        if limit := self.limit_reached:
            return lambda: self._failed(call, ReadFailed("unavailable", f"Not read. {limit}"))
        try:
            self._registry.authorise(operation)
        except CitevaultError as error:
            refusal = ReadFailed("forbidden", str(error))
            return lambda: self._failed(call, refusal)
        self.count += 1
        defaults = {
            name: parameter.default
            for name, parameter in operation.parameters.items()
            if parameter.default is not None
        }
        request = Request(
            arguments=defaults | arguments,
            caller=self._context.principal.name,
            seconds=operation.seconds,
            max_bytes=operation.max_bytes,
        )
        if operation.policy == "shared":
            return lambda: self._read_vault_text(call, request)
        result: Future[object] = Future()
        # A daemon, since a reader that hangs cannot be stopped and must not hold up the exit.
        threading.Thread(target=_perform, args=(operation, request, result), daemon=True).start()
        deadline = time.monotonic() + operation.seconds + GRACE_SECONDS
        return lambda: self._wait_for(call, result, deadline)

    def _read_vault_text(self, call: Call, request: Request) -> ReadOutcome:
        """Read the vault's own text. It needs no thread, and is not redacted or retained again."""
        try:
            found = call.operation.read(request)
        except ReadFailed as failure:
            return self._failed(call, failure)
        assert isinstance(found, Passages)
        return ReadOutcome(
            operation=call.operation.name,
            arguments=call.arguments,
            status=found.status,
            warnings=found.warnings,
            evidence=found.evidence,
            rarity=found.rarity,
            vault_size=found.vault_size,
        )

    def _wait_for(self, call: Call, result: Future[object], deadline: float) -> ReadOutcome:
        try:
            returned = result.result(max(0, deadline - time.monotonic()))
        except TimeoutError:
            late = f"It gave nothing in {call.operation.seconds:g} seconds."
            returned = ReadFailed("unavailable", late)
        if isinstance(returned, ReadFailed):
            return self._failed(call, returned)
        try:
            self._registry.authorise(call.operation)  # what was revoked meanwhile gets nothing
        except CitevaultError as error:
            return self._failed(call, ReadFailed("forbidden", str(error)))
        try:
            if isinstance(returned, Observed | Excerpt):
                return save.retain(self._context, call, returned)
        except CitevaultError as error:  # what is not retained cannot be cited
            return self._failed(call, ReadFailed("unavailable", str(error)))
        except (TypeError, AttributeError, ValueError):  # a plug-in's rows may be anything
            pass
        return self._failed(call, ReadFailed("malformed", "Its reader gave no rows of fields."))

    def _failed(self, call: Call, failure: ReadFailed) -> ReadOutcome:
        message = failure.message
        if len(message) > MESSAGE_CHARS:
            message = "[omitted: its error]"
        warning = Sanitiser(self._context.settings).line(message)
        return ReadOutcome(
            operation=call.operation.name,
            arguments=call.arguments,
            status=failure.status,
            warnings=[warning],
        )


def _perform(operation: Operation, request: Request, result: Future[object]) -> None:
    try:
        result.set_result(operation.read(request))
    except ReadFailed as failure:
        result.set_result(failure)
    except CitevaultError as error:
        too_large = isinstance(error, TooLarge)
        result.set_result(ReadFailed("malformed" if too_large else "unavailable", str(error)))
    except Exception as error:  # one reader's fault must not cost the others' evidence
        result.set_result(ReadFailed("unavailable", f"Its reader failed: {type(error).__name__}."))

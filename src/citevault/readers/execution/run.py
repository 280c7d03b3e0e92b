"""Run reads side by side, within the bounds of one question."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from citevault.errors import CitevaultError, TooLarge
from citevault.readers.execution import save
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.execution.redact import Sanitiser
from citevault.readers.operation import (
    Arguments,
    Excerpt,
    Observed,
    Operation,
    Passages,
    ReadFailed,
    Request,
    validated_arguments,
)
from citevault.readers.registry import Registry

MOST_READS = 5
ADMIT_SECONDS = 25.0
# A reader that keeps to its own time gets this long to say what it has.
GRACE_SECONDS = 1.0
MESSAGE_CHARS = 500


class Call(NamedTuple):
    operation: Operation
    arguments: Arguments


class Reads:
    def __init__(self, registry: Registry, most: int = 0, seconds: float = 0) -> None:
        self._registry, self._context = registry, registry.context
        self._most, self._seconds = most or MOST_READS, seconds or ADMIT_SECONDS
        self._began = time.monotonic()
        self.count = 0

    @property
    def spent(self) -> str | None:
        """Why no more reads are admitted."""
        if self.count >= self._most:
            return f"The limit of {self._most} reads was reached."
        if time.monotonic() - self._began > self._seconds:
            return f"The limit of {self._seconds:g} seconds was reached."
        return None

    def run(self, calls: Sequence[Call]) -> list[ReadOutcome]:
        begun = [self._begin(Call(c.operation, validated_arguments(*c))) for c in calls]
        # The vault's text is read in this thread, while the live reads go on in theirs.
        order = sorted(range(len(calls)), key=lambda at: calls[at].operation.policy != "shared")
        ended = {at: begun[at]() for at in order}
        return [ended[at] for at in range(len(calls))]

    def _begin(self, call: Call) -> Callable[[], ReadOutcome]:
        operation, arguments = call
        if spent := self.spent:
            return lambda: self._failed(call, ReadFailed("unavailable", f"Not read. {spent}"))
        try:
            self._registry.authorise(operation)
        except CitevaultError as error:
            refusal = ReadFailed("forbidden", str(error))
            return lambda: self._failed(call, refusal)
        self.count += 1
        caller = self._context.principal.name
        usual = {
            name: p.default for name, p in operation.parameters.items() if p.default is not None
        }
        request = Request(usual | arguments, caller, operation.seconds, operation.max_bytes)
        if operation.policy == "shared":
            return lambda: self._of_the_vault(call, request)
        result: Future[object] = Future()
        # A daemon, since a reader that hangs cannot be stopped and must not hold up the exit.
        threading.Thread(target=_perform, args=(operation, request, result), daemon=True).start()
        deadline = time.monotonic() + operation.seconds + GRACE_SECONDS
        return lambda: self._live(call, result, deadline)

    def _of_the_vault(self, call: Call, request: Request) -> ReadOutcome:
        try:
            found = call.operation.read(request)
        except ReadFailed as failure:
            return self._failed(call, failure)
        assert isinstance(found, Passages)
        return ReadOutcome(
            *(call.operation.name, call.arguments, found.status, found.warnings, found.evidence),
            rarity=found.rarity,
        )

    def _live(self, call: Call, result: Future[object], deadline: float) -> ReadOutcome:
        try:
            seen = result.result(max(0, deadline - time.monotonic()))
        except TimeoutError:
            late = f"It gave nothing in {call.operation.seconds:g} seconds."
            seen = ReadFailed("unavailable", late)
        if isinstance(seen, ReadFailed):
            return self._failed(call, seen)
        try:
            self._registry.authorise(call.operation)  # what was revoked meanwhile gets nothing
        except CitevaultError as error:
            return self._failed(call, ReadFailed("forbidden", str(error)))
        try:
            if isinstance(seen, Observed | Excerpt):
                return save.keep(self._context, *call, seen)
        except CitevaultError as error:  # what is not retained cannot be cited
            return self._failed(call, ReadFailed("unavailable", str(error)))
        except (TypeError, AttributeError, ValueError):  # a plug-in's rows may be anything
            pass
        return self._failed(call, ReadFailed("malformed", "Its reader gave no rows of fields."))

    def _failed(self, call: Call, failure: ReadFailed) -> ReadOutcome:
        said = failure.message if len(failure.message) <= MESSAGE_CHARS else "[omitted: its error]"
        warning = Sanitiser(self._context.settings).line(said)
        return ReadOutcome(call.operation.name, call.arguments, failure.status, [warning])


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

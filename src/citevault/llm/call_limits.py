"""Limits for a call that a model runs at most once. Cases use them."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from citevault.llm.client import Json
from citevault.store import Transaction

# Request fields that the `extra` and `omit` settings cannot change.
_FIXED_FIELDS = {
    "temperature",
    "format",
    "response_format",
    "options",
    "think",
    "reasoning",
    "reasoning_effort",
    "chat_template_kwargs",
    "functions",
    "max_tokens",
    "max_completion_tokens",
    "truncate",
    "shift",
}


@dataclass(frozen=True)
class CallLimits:
    context_tokens: int
    output_tokens: int
    response_bytes: int
    deadline: float
    """On the monotonic clock. It covers waiting and running together."""
    at_claim: Callable[[Transaction, int], None]
    """Called with the call's id in the transaction that claims it. Raising undoes the claim."""
    after_wait: Callable[[], None]
    """Called before sending, if the call had to wait for its turn."""
    fixed: bool
    """If so, no setting can loosen the request, and a busy server is not waited for."""

    def seconds_left(self) -> float:
        return max(round(self.deadline - time.monotonic(), 1), 0.1)


def restore_fixed_fields(original: Json, adjusted: Json) -> Json:
    """Undo what `extra` and `omit` did to a request's temperature, schema, thinking and sizes."""
    request = {key: value for key, value in adjusted.items() if key not in _FIXED_FIELDS}
    request |= {key: value for key, value in original.items() if key in _FIXED_FIELDS}
    if "options" in original:
        request["options"] = adjusted.get("options", {}) | original["options"]
    return request

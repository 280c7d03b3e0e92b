"""The terms of a call that is made once, under limits that no setting can loosen."""

from collections.abc import Callable
from dataclasses import dataclass

from citevault.llm.client import Json
from citevault.store import Transaction

# `extra` cannot set these, and `omit` cannot drop the first five.
_KEPT = ("temperature", "format", "response_format", "options", "think")
_FIXED = (
    *(*_KEPT, "reasoning", "reasoning_effort", "chat_template_kwargs"),
    *("functions", "max_tokens", "truncate", "shift"),
)


@dataclass(frozen=True)
class Terms:
    window: int
    output: int
    response_bytes: int
    until: float
    """By the monotonic clock, for waiting and running together."""
    at_claim: Callable[[Transaction, int], None]
    """Called with the call's id in the transaction that claims it, which it may undo."""
    after_wait: Callable[[], None]
    """Called before sending, if the call had to wait for its turn."""


def enforced(ours: Json, adjusted: Json) -> Json:
    """The request as `extra` and `omit` made it, but at temperature 0 and with no thinking."""
    free = {key: value for key, value in adjusted.items() if key not in _FIXED}
    fixed = {k: v for k, v in ours.items() if k in _KEPT or (k in _FIXED and k in adjusted)}
    if "options" in ours:
        fixed["options"] = adjusted.get("options", {}) | ours["options"]
    return free | fixed

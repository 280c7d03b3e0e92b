"""The ways a model call can fail, and whether the model ran in each."""

from typing import Literal

from citevault.errors import CitevaultError

CallOutcome = Literal["not_sent", "failed", "unknown"]

_SERVER_LOG = "See the server's log."
_SCHEMA = "Use a server and a model that keep to a JSON schema."
_CONTEXT = "Set context to the window that the server really has."
# For each failure: the state that the ledger records, and the hint that the user is shown.
_CLASSES: dict[str, tuple[CallOutcome, str]] = {
    "no_key": ("not_sent", "Export the key under the name that api_key_env gives."),
    "too_long": ("not_sent", "Raise context, or ask for less."),
    "digest_mismatch": ("not_sent", "`citevault models` shows the digest that the server gives."),
    "queue_timeout": ("not_sent", "`citevault log` shows the other calls; [queue] sets the time."),
    "unready": ("not_sent", "`citevault models` shows what each server says."),
    "not_repeated": ("not_sent", "`citevault jobs retry` sends it again."),
    "abandoned": ("not_sent", ""),
    "untaken": ("not_sent", "Have an agent that may read its evidence call kb_work."),
    "unanswered": ("failed", "agent_seconds under [queue] sets the time."),
    "withdrawn": ("failed", ""),
    "unreachable": ("not_sent", "Start the server, or correct url in citevault.toml."),
    "wrong_url": (
        "failed",
        "Check service and url in citevault.toml. Except for Ollama, url mostly ends in /v1.",
    ),
    "missing_model": ("failed", "Correct name in citevault.toml, or install it on a local server."),
    "unauthorised": ("failed", "Check the key, and that api_key_env names its variable."),
    "rate_limited": ("failed", "Try again later, or raise the account's limit at the service."),
    "overloaded": ("failed", "Try again later."),
    "over_allowance": ("failed", "Lower context and max_output, or raise the account's limit."),
    "no_credit": ("failed", "Add credit to the account at the service."),
    "refused": ("failed", "Try another model."),
    "context_overflow": ("failed", _CONTEXT),
    "rejected": ("failed", "If it names a field, omit or extra in citevault.toml can change that."),
    "server_error": ("failed", _SERVER_LOG),
    "reported_error": ("failed", _SERVER_LOG),
    "oversized": ("failed", _SERVER_LOG),
    "invalid_response": ("failed", "Check service and url in citevault.toml."),
    "input_cut": ("failed", f'{_CONTEXT} With Ollama, use service = "ollama".'),
    "over_context": ("failed", _CONTEXT),
    "length_cut": ("failed", "Raise max_output, or use a stronger model."),
    "empty_output": (
        "failed",
        "The model may have spent its output on thinking: raise max_output.",
    ),
    "invalid_json": ("failed", _SCHEMA),
    "invalid_output": ("failed", _SCHEMA),
    "unread": ("failed", ""),
    "timeout": ("unknown", "Allow more time under [queue], or use a faster model."),
    "dropped": ("unknown", _SERVER_LOG),
    "interrupted": ("unknown", ""),
}


class CallFailed(CitevaultError):
    """A model call gave no usable output. `failure` names the way in which it failed."""

    code = "model_failed"

    def __init__(self, failure: str, message: str) -> None:
        self.failure = failure
        self.call: int | None = None
        """The call's id in the ledger."""
        self.retry_after = 0
        """How many seconds the server asked us to wait."""
        self.outcome, hint = _CLASSES[failure]
        super().__init__(message, hint)

    @property
    def is_busy(self) -> bool:
        """Whether the server turned the call away for now, without running the model."""
        return self.failure in ("rate_limited", "overloaded")

    @property
    def retryable(self) -> bool:
        """Whether the model produced nothing, and another try soon may succeed."""
        return self.failure in ("unreachable", "server_error")

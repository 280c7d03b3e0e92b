"""How the model services differ. The `service` setting picks a row, and the clients follow it."""

from dataclasses import dataclass, field
from typing import Any, Literal

ServiceName = Literal[
    "openai", "claude", "gemini", "openrouter", "lmstudio", "vllm", "llamacpp", "ollama"
]


@dataclass(frozen=True)
class Service:
    """The defaults make the request that most services accept."""

    api: Literal["openai", "ollama", "claude"] = "openai"
    hosted: bool = False
    """If so, `context` is a budget: the model's real window is large enough to think in too."""
    context: int = 8192
    """The window, if neither the settings nor the server give one."""
    output_field: str = "max_completion_tokens"
    """The request field that limits the output."""
    thinking_tokens: int = 6144
    """Added to that limit, since a model that cannot be told not to think spends it on that too."""
    fields: dict[str, Any] = field(default_factory=dict)
    """Added to every request."""
    takes_bounds: bool = False
    """Whether a schema may limit the lengths of lists and texts, and the range of numbers."""
    owned_by: str | None = None
    """What the server calls itself in its list of models, which stands in for the setting."""
    tokenize_field: str | None = None
    """The name of the text in a request to /tokenize, if it has that route."""
    details_path: str | None = None
    """A second list of models, which says what is loaded and with what window."""


UNNAMED = Service()

# With the reply's 2,048 this makes 16,384, the most that GPT-4o accepts.
_HOSTED_THINKING = 14_336
_NO_THINKING = {"temperature": 0, "chat_template_kwargs": {"enable_thinking": False}}

# No hosted service is sent a temperature: their reasoning models refuse it, or loop at 0.
SERVICES: dict[ServiceName, Service] = {
    "openai": Service(hosted=True, context=128_000, thinking_tokens=_HOSTED_THINKING),
    # Its OpenAI-compatible endpoint may ignore the schema, so its own API is used.
    "claude": Service(
        api="claude",
        hosted=True,
        context=128_000,
        output_field="max_tokens",
        thinking_tokens=_HOSTED_THINKING,
    ),
    "gemini": Service(
        hosted=True, context=128_000, output_field="max_tokens", thinking_tokens=_HOSTED_THINKING
    ),
    "openrouter": Service(
        hosted=True, context=32_000, output_field="max_tokens", thinking_tokens=_HOSTED_THINKING
    ),
    "lmstudio": Service(
        context=4096,  # what it loads a model with on demand, unless it is told otherwise
        output_field="max_tokens",
        fields=_NO_THINKING,
        takes_bounds=True,
        owned_by="organization_owner",
        details_path="/api/v0/models",
    ),
    "vllm": Service(
        output_field="max_tokens",
        fields=_NO_THINKING,
        takes_bounds=True,
        owned_by="vllm",
        tokenize_field="prompt",
    ),
    "llamacpp": Service(
        output_field="max_tokens",
        fields=_NO_THINKING,
        takes_bounds=True,
        owned_by="llamacpp",
        tokenize_field="content",
    ),
    # The fields are for its /v1, which `api = "openai"` reaches.
    "ollama": Service(
        api="ollama",
        output_field="max_tokens",
        fields={"temperature": 0, "reasoning_effort": "none"},
        takes_bounds=True,
        owned_by="library",
    ),
}

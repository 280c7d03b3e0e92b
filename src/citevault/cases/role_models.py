"""Choose the model for each role of a case, and work out how much it may be sent."""

from dataclasses import dataclass

from citevault.cases.profiles import CaseRole, Limits
from citevault.context import Context
from citevault.errors import ModelUnavailable
from citevault.llm.model import Model
from citevault.settings import Role
from citevault.settings.schema import AGENT

ROLES: dict[CaseRole, Role] = {"constructor": "heavy", "verifier": "reviewer"}
# About 3.4: the strict profile allows 12,288 bytes for 3,584 input tokens.
BYTES_PER_TOKEN = 24 / 7
_SEE_MODELS = "`citevault models` shows what each server says."


@dataclass(frozen=True)
class Binding:
    api: str
    endpoint: str
    model: str
    digest: str | None
    local: bool
    """Whether the model runs on this machine."""
    input_tokens: int
    output_tokens: int
    packet_bytes: int
    body_bytes: int

    @property
    def is_agent(self) -> bool:
        return self.api == AGENT

    def shares_model_with(self, other: "Binding") -> bool:
        if self.model == AGENT and self.is_agent:  # nobody has taken the role yet
            return False
        named = (self.endpoint, self.model) == (other.endpoint, other.model)
        return named or bool(self.digest and self.digest == other.digest)


def bind(context: Context, role: CaseRole, limits: Limits) -> tuple[Model, Binding]:
    """Return the role's model, and the identity and sizes that a new case records for it."""
    model = _available_model(context, role)
    window = limits.context_tokens or model.context
    _require_ready(model, limits, window)
    # A small window would otherwise have no room left for the sources.
    output_tokens = min(limits.output_tokens, window // 4)
    input_tokens = window - output_tokens
    if model.settings.max_output and not limits.guarded:
        # What it allows beyond the profile's limit is for thinking.
        output_tokens = min(output_tokens, model.settings.max_output)
        input_tokens = window - model.settings.max_output
    return model, Binding(
        api=model.settings.api,
        endpoint=model.settings.endpoint,
        model=model.settings.name,
        digest=model.server.digest,
        local=is_local(model),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        packet_bytes=round(input_tokens * BYTES_PER_TOKEN),
        body_bytes=limits.body_bytes * output_tokens // limits.output_tokens,
    )


def require_same(
    context: Context, role: CaseRole, binding: Binding, limits: Limits | None
) -> Model:
    """Return the role's model, or raise if it has changed since the case was opened.

    With `limits`, the model must also be ready for a call.
    """
    model = _available_model(context, role)
    is_same = (
        model.settings.api == binding.api
        and model.settings.endpoint == binding.endpoint
        and model.settings.name == binding.model
        and model.server.digest == binding.digest
        and is_local(model) == binding.local
    )
    if not is_same:
        message = f"The {role}'s model has changed since the case was admitted."
        raise ModelUnavailable(message, _SEE_MODELS)
    if limits:
        _require_ready(model, limits, binding.input_tokens + binding.output_tokens)
    return model


def agent_seconds(context: Context, binding: Binding) -> float:
    """Return the time that an agent adds to a case: to take its task, and then to answer."""
    return 2 * context.settings.queue.agent_seconds if binding.is_agent else 0


def window_for(model: Model, binding: Binding, limits: Limits) -> int:
    """Return the context size to ask for. A strict case must not make the server reload."""
    if not limits.guarded:
        return model.context
    return model.server.loaded_window or binding.input_tokens + binding.output_tokens


def _available_model(context: Context, role: CaseRole) -> Model:
    model = context.models().bind(ROLES[role])
    if failure := model.unready():
        raise ModelUnavailable(f"The {role}'s model is not ready. {failure.message}", failure.hint)
    return model


def is_local(model: Model) -> bool:
    return model.settings.endpoint.startswith("localhost:") and not model.server.relayed


def _require_ready(model: Model, limits: Limits, window: int) -> None:
    name = model.settings.name
    server = model.server
    if limits.guarded and not is_local(model):
        raise ModelUnavailable(f"{name} is not on this machine, which this profile requires.")
    if limits.guarded and not server.loaded:
        problem = "is not loaded" if server.loaded is False else "is not known to be loaded"
        hint = "Load it yourself. Ollama, llama.cpp, vLLM and LM Studio say whether it is."
        raise ModelUnavailable(f"{name} {problem}, which this profile requires.", hint)
    actual = model.context
    if limits.guarded and server.loaded_window:
        actual = server.loaded_window
    if actual < window:
        raise ModelUnavailable(f"{name} has a context of {actual:,} tokens; {window:,} are needed.")

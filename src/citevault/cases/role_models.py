"""Which model has each role in a case, and how much it may be sent."""

from dataclasses import dataclass

from citevault.cases.profiles import CaseRole, Limits
from citevault.context import Context
from citevault.errors import ModelUnavailable
from citevault.llm.model import Model
from citevault.settings import Role

ROLES: dict[CaseRole, Role] = {"constructor": "heavy", "verifier": "reviewer"}
# Strict's 12,288 bytes for 3,584 tokens.
BYTES_PER_TOKEN = 24 / 7
_LOOK = "`citevault models` shows what each server says."


@dataclass(frozen=True)
class Binding:
    api: str
    endpoint: str
    model: str
    digest: str | None
    local: bool
    input_tokens: int
    output_tokens: int
    packet_bytes: int
    body_bytes: int

    def shares_model_with(self, other: "Binding") -> bool:
        named = (self.endpoint, self.model) == (other.endpoint, other.model)
        return named or bool(self.digest and self.digest == other.digest)


def bind(context: Context, role: CaseRole, limits: Limits) -> tuple[Model, Binding]:
    model = _present(context, role)
    window = limits.context_tokens or model.context
    _require_ready(model, limits, window)
    # A small window would otherwise have no room left for the sources.
    output = min(limits.output_tokens, window // 4)
    return model, Binding(
        *_identity(model),
        *(window - output, output, round((window - output) * BYTES_PER_TOKEN)),
        limits.body_bytes * output // limits.output_tokens,
    )


def again(context: Context, role: CaseRole, bound: Binding, limits: Limits | None) -> Model:
    """The same model still. With `limits`, it must also be ready for a call."""
    model = _present(context, role)
    if _identity(model) != (bound.api, bound.endpoint, bound.model, bound.digest, bound.local):
        raise ModelUnavailable(
            f"The {role}'s model has changed since the case was admitted.", _LOOK
        )
    if limits:
        _require_ready(model, limits, bound.input_tokens + bound.output_tokens)
    return model


def window_for(model: Model, bound: Binding, limits: Limits) -> int:
    loaded = model.server.loaded_window if limits.guarded else None
    return loaded or bound.input_tokens + bound.output_tokens


def _present(context: Context, role: CaseRole) -> Model:
    model = context.models().bind(ROLES[role])
    failure = model.probe_failure
    # A server need not list its models.
    if failure := (failure if failure and failure.failure != "wrong_url" else None):
        raise ModelUnavailable(f"The {role}'s model is not ready. {failure.message}", failure.hint)
    if model.server.listed is False:
        raise ModelUnavailable(f"The server does not list {model.settings.name}.", _LOOK)
    if changed := model.pin_failure(model.server):
        raise ModelUnavailable(changed.message, changed.hint)
    return model


def _identity(model: Model) -> tuple[str, str, str, str | None, bool]:
    settings, server = model.settings, model.server
    local = settings.endpoint.startswith("localhost:") and not server.relayed
    return settings.api, settings.endpoint, settings.name, server.digest, local


def _require_ready(model: Model, limits: Limits, window: int) -> None:
    name, server = model.settings.name, model.server
    if limits.guarded and not _identity(model)[-1]:
        raise ModelUnavailable(f"{name} is not on this machine, which this profile requires.")
    if limits.guarded and not server.loaded:
        said = "is not loaded" if server.loaded is False else "is not known to be loaded"
        hint = "Load it yourself. Ollama, llama.cpp and vLLM say whether it is."
        raise ModelUnavailable(f"{name} {said}, which this profile requires.", hint)
    has = (limits.guarded and server.loaded_window) or model.context
    if has < window:
        raise ModelUnavailable(f"{name} has a context of {has:,} tokens; {window:,} are needed.")

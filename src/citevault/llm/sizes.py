"""Share a model's window between its input, its reply and its thinking."""

from citevault.llm.client import Server
from citevault.settings import ModelSettings
from citevault.settings.services import SERVICES, UNNAMED, Service

MAX_OUTPUT = 2048
# Kept free of thinking, since some chat templates add a long preamble that we cannot count.
_SPARE_TOKENS = 512


def service_of(model: ModelSettings, server: Server) -> Service:
    """Return the service that the settings name, or else the one that the server says it is."""
    return SERVICES[model.service] if model.service else server.service


def default_context(model: ModelSettings) -> int:
    """Return the window to assume. A large `max_output` leaves the input its usual room."""
    service = SERVICES[model.service] if model.service else UNNAMED
    return service.context + max((model.max_output or 0) - MAX_OUTPUT, 0)


def context(model: ModelSettings, server: Server) -> int:
    """Return the window: the smaller of the setting and the server's, or else the default."""
    known = [size for size in (model.context, server.window) if size]
    return min(known, default=default_context(model))


def output_limit(model: ModelSettings, server: Server, reply: int, input_tokens: int) -> int:
    """Return the limit to send: `max_output`, or else the reply's tokens and room to think."""
    if model.max_output:
        return model.max_output
    service = service_of(model, server)
    limit = reply + service.thinking_tokens if server.may_think else reply
    # Servers refuse a request whose input and limit together are more than the real window.
    window = server.window
    if not window and not service.hosted:  # a hosted service's `context` is only a budget
        window = model.context
    if window:
        limit = max(min(limit, window - input_tokens - _SPARE_TOKENS), reply)
    return min(limit, server.most_output or limit)

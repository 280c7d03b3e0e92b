"""The interface that a client of a model server implements, and the parsing that both share."""

import json
import re
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from citevault.llm.failures import CallFailed
from citevault.llm.transport import Response, Transport

Json = dict[str, Any]
Shape = TypeVar("Shape", bound=BaseModel)

PROBE_SECONDS = 5
DEFAULT_CONTEXT = 8192
_SHOWN_CHARS = 300
_OVERFLOW = re.compile(r"context[ _](?:length|size|window)|too many tokens", re.IGNORECASE)
_NO_MODEL = re.compile(r"model.{0,200}(?:not[ _]found|does not exist)|no models? loaded", re.I)


@dataclass(frozen=True)
class Server:
    """What a server reports about a model without running it. None means "not reported"."""

    listed: bool | None = None
    loaded: bool | None = None
    window: int | None = None
    digest: str | None = None
    owned_by: str | None = None
    """The field of that name in an OpenAI model list. It tells which program the server is."""
    loaded_window: int | None = None
    """The context size it is loaded with. Asking for another size reloads the model."""
    relayed: bool = False
    """Whether the server passes its calls on to another machine."""


@dataclass(frozen=True)
class Completion:
    content: str
    cut: bool
    """Whether the output stopped at its length limit."""
    input_tokens: int | None
    output_tokens: int | None


class Client(Protocol):
    chat_url: str
    transport: Transport

    def probe(self) -> Server:
        """Ask the server about the model, without running it."""

    def count(self, server: Server, text: str) -> int | None:
        """Count tokens with the server's tokenizer. None if it offers none."""

    def request(
        self, server: Server, messages: list[Json], schema: Json, context: int, output: int
    ) -> Json:
        """Build the body of a chat request. `context` and `output` are in tokens."""

    def completion(self, response: Response) -> Completion:
        """Parse the response to a chat request, or raise `CallFailed`."""


def encode_body(body: Json) -> bytes:
    return json.dumps(body, ensure_ascii=False, default=str).encode()


def parse_response(response: Response, shape: type[Shape]) -> Shape:
    """Parse a successful response as `shape`. Raise `CallFailed` for any other response."""
    if response.broken:
        raise response.broken
    server_message = _error_in(response.body)
    if response.status != 200 or server_message is not None:
        refusal = _refusal(response.status or 0, server_message or "")
        refusal.retry_after = response.retry_after
        raise refusal
    try:
        return shape.model_validate_json(response.body)
    except ValidationError as error:
        message = f"The response is not what this API gives: {describe_error(error)}."
        raise CallFailed("invalid_response", message) from None


def describe_error(error: ValidationError) -> str:
    """Say where validation failed, without the faulty text, which may come from a source."""
    first = error.errors()[0]
    location = first["loc"]
    if first["type"] == "extra_forbidden":
        location = location[:-1]  # the last part is a key that the model made up
    path = ".".join(str(part) for part in location)
    return f"{path}: {first['msg']}" if path else first["msg"]


def _error_in(body: bytes) -> str | None:
    """Return the error message in a JSON body, on one line. None if there is none."""
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return None
    if not isinstance(data, dict):
        return None
    error = data if data.get("object") == "error" else data.get("error")
    if isinstance(error, dict):
        error = error.get("message") or error
    if not error:
        return None
    one_line = " ".join(str(error).split())
    return one_line.encode(errors="replace").decode()  # JSON can hold lone surrogates


def _refusal(status: int, server_message: str) -> CallFailed:
    """Classify an error response by its status and message."""
    if status in (401, 403):
        failure, summary = "unauthorised", "The server refused the key, or wants one"
    elif status == 429:
        failure, summary = "rate_limited", "The server limits the rate of calls"
    elif _NO_MODEL.search(server_message):
        failure, summary = "missing_model", "The server does not have the model"
    elif _OVERFLOW.search(server_message):
        failure, summary = "context_overflow", "The input is more than the model's window"
    elif status in (404, 405, 501) or 300 <= status < 400:
        failure, summary = "wrong_url", "This API is not at that address"
    elif status >= 500:
        failure, summary = "server_error", "The server failed"
    elif status == 200:
        failure, summary = "reported_error", "The server reported an error"
    else:
        failure, summary = "rejected", "The server rejected the request"
    detail = f": {server_message[:_SHOWN_CHARS].rstrip('.')}" if server_message else ""
    return CallFailed(failure, f"{summary} (HTTP {status}){detail}.")

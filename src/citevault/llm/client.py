"""The seam between the rest of the package and a server's API, and what both APIs share."""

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
    """What a server says of the model, without running it. None is what it does not say."""

    listed: bool | None = None
    loaded: bool | None = None
    window: int | None = None
    digest: str | None = None
    maker: str | None = None
    loaded_window: int | None = None
    """Asking for any other loads the model again."""
    relayed: bool = False
    """Whether the server passes its calls on to another machine."""


@dataclass(frozen=True)
class Completion:
    content: str
    cut: bool
    input_tokens: int | None
    output_tokens: int | None


class Client(Protocol):
    chat_url: str
    transport: Transport

    def probe(self) -> Server: ...

    def count(self, server: Server, text: str) -> int | None:
        """By the server's tokenizer, if it offers one."""

    def request(
        self, server: Server, messages: list[Json], schema: Json, context: int, output: int
    ) -> Json: ...

    def completion(self, response: Response) -> Completion: ...


def encoded(body: Json) -> bytes:
    return json.dumps(body, ensure_ascii=False, default=str).encode()


def parsed(response: Response, shape: type[Shape]) -> Shape:
    """The body of a success; for anything else, the failure that it amounts to."""
    if response.broken:
        raise response.broken
    said = _error_in(response.body)
    if response.status != 200 or said is not None:
        refusal = _refusal(response.status or 0, said or "")
        refusal.retry_after = response.retry_after
        raise refusal
    try:
        return shape.model_validate_json(response.body)
    except ValidationError as error:
        message = f"The response is not what this API gives: {problem(error)}."
        raise CallFailed("invalid_response", message) from None


def problem(error: ValidationError) -> str:
    """Without the text at fault, which may be a source's or an invention."""
    first = error.errors()[0]
    place = first["loc"][:-1] if first["type"] == "extra_forbidden" else first["loc"]
    return ": ".join(filter(None, [".".join(map(str, place)), first["msg"]]))


def _error_in(body: bytes) -> str | None:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return None
    if not isinstance(data, dict):
        return None
    error = data if data.get("object") == "error" else data.get("error")
    if isinstance(error, dict):
        error = error.get("message") or error
    return " ".join(str(error).split()).encode(errors="replace").decode() if error else None


def _refusal(status: int, said: str) -> CallFailed:
    if status in (401, 403):
        failure, what = "unauthorised", "The server refused the key, or wants one"
    elif status == 429:
        failure, what = "rate_limited", "The server limits the rate of calls"
    elif _NO_MODEL.search(said):
        failure, what = "missing_model", "The server does not have the model"
    elif _OVERFLOW.search(said):
        failure, what = "context_overflow", "The input is more than the model's window"
    elif status in (404, 405, 501) or 300 <= status < 400:
        failure, what = "wrong_url", "This API is not at that address"
    elif status >= 500:
        failure, what = "server_error", "The server failed"
    elif status == 200:
        failure, what = "reported_error", "The server reported an error"
    else:
        failure, what = "rejected", "The server rejected the request"
    detail = f": {said[:_SHOWN_CHARS].rstrip('.')}" if said else ""
    return CallFailed(failure, f"{what} (HTTP {status}){detail}.")

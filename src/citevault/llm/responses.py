"""Parse a server's response, and find its own words in an error, wherever the service puts them."""

import json
import math
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from citevault.llm.failures import CallFailed
from citevault.llm.transport import Response

Shape = TypeVar("Shape", bound=BaseModel)

_SHOWN_CHARS = 500
_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|too many tokens|prompt is too long|token count.* exceeds",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(
    r"model.{0,200}(?:not[ _]found|does not exist)|no models? loaded|not a valid model|^model: ",
    re.IGNORECASE,
)
# Gemini answers a wrong key with HTTP 400, and Claude an empty account.
_BAD_KEY = re.compile(r"API key not valid|valid API key", re.IGNORECASE)
_NO_CREDIT = re.compile(r"credit balance", re.IGNORECASE)


def parse_response(response: Response, shape: type[Shape]) -> Shape:
    """Parse a successful response as `shape`. Raise `CallFailed` for any other response."""
    if response.broken:
        raise response.broken
    error = _error_in(response)
    if response.status != 200 or error:
        refusal = _refusal(response.status or 0, error)
        refusal.retry_after = response.retry_after or _retry_delay(error)
        raise refusal
    try:
        return shape.model_validate_json(response.body)
    except ValidationError as invalid:
        message = f"The response is not what this API gives: {describe_error(invalid)}."
        raise CallFailed("invalid_response", message) from None


def describe_error(error: ValidationError) -> str:
    """Say where validation failed, without the faulty text, which may come from a source."""
    first = error.errors()[0]
    location = first["loc"]
    if first["type"] == "extra_forbidden":
        location = location[:-1]  # the last part is a key that the model made up
    path = ".".join(str(part) for part in location)
    return f"{path}: {first['msg']}" if path else first["msg"]


def one_line(text: object) -> str:
    """Shorten what a server said, so that it fits in a message."""
    line = " ".join(str(text).split())[:_SHOWN_CHARS].rstrip(".")
    return line.encode(errors="replace").decode()  # JSON can hold lone surrogates


def _error_in(response: Response) -> dict[str, Any]:
    """Return the error in a response as an object. Empty if there is none."""
    failed = response.status != 200
    try:
        data = json.loads(response.body)
    except (ValueError, RecursionError):
        text = response.body.decode(errors="replace").strip()
        is_plain_text = text and not text.startswith("<")
        return {"message": text} if failed and is_plain_text else {}
    data = _first(data)  # Gemini's errors come in a list
    # OpenRouter reports a failure in mid-output inside the choice. The model has run by then,
    # so the code is dropped: it must not pass for a call that was turned away.
    if in_choice := _first(_first(data.get("choices")).get("error")):
        return in_choice | {"code": None}
    error = data.get("error")
    if not error and (failed or data.get("object") == "error"):
        error = data
    if not error:
        return {}
    return error if isinstance(error, dict) else {"message": error}


def _first(data: Any) -> dict[str, Any]:
    """Return an object, or the first of a list of objects. Empty for anything else."""
    if isinstance(data, list) and data:
        data = data[0]
    return data if isinstance(data, dict) else {}


def _message(error: dict[str, Any]) -> str:
    message = error.get("message") or error.get("detail") or error or ""
    # OpenRouter's message only says that the provider failed.
    if cause := _first(error.get("metadata")).get("raw"):
        message = f"{message}: {cause}"
    return one_line(message)


def _retry_delay(error: dict[str, Any]) -> int:
    """Return the seconds that Gemini asks for, which it does not give in a header."""
    found = re.search(r"'retryDelay': '(\d{1,6}(?:\.\d+)?)s'", str(error.get("details")))
    return math.ceil(float(found[1])) if found else 0


def _refusal(status: int, error: dict[str, Any]) -> CallFailed:
    """Classify an error response by its status and message."""
    said = _message(error)
    code = error.get("code")
    if status == 402 or code == "insufficient_quota" or _NO_CREDIT.search(said):
        failure, summary = "no_credit", "The account has no credit left"
    elif status in (401, 403) or _BAD_KEY.search(said):
        failure, summary = "unauthorised", "The server refused the key, or wants one"
    elif status == 429 and said.startswith("Request too large"):  # OpenAI; no wait would help
        failure, summary = "over_allowance", "One call is more than the account may send"
    elif 429 in (status, code):
        failure, summary = "rate_limited", "The server limits the rate of calls"
    elif _NO_MODEL.search(said):
        failure, summary = "missing_model", "The server does not have the model"
    elif _OVERFLOW.search(said):
        failure, summary = "context_overflow", "The input is more than the model's window"
    elif status in (404, 405, 501) or 300 <= status < 400:
        failure, summary = "wrong_url", "This API is not at that address"
    elif status == 529 or (status == 503 and said):  # a bare 503 may be a broken gateway
        failure, summary = "overloaded", "The server is too busy"
    elif status in (408, 504, 524):  # behind the gateway, the model may still be running
        failure, summary = "timeout", "The server gave up waiting for the model"
    elif status >= 500:
        failure, summary = "server_error", "The server failed"
    elif status == 200:
        failure, summary = "reported_error", "The server reported an error"
    else:
        failure, summary = "rejected", "The server rejected the request"
    detail = f": {said}" if said else ""
    return CallFailed(failure, f"{summary} (HTTP {status}){detail}.")

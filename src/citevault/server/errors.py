"""The HTTP status of each error code, and the errors that only HTTP has."""

from dataclasses import dataclass
from typing import Any

from citevault.errors import CitevaultError, InvalidInput
from citevault.jobs.views import Failure

LISTED_PROBLEMS = 5
STATUSES = {
    "malformed": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "wrong_method": 405,
    "conflict": 409,
    "invalid_settings": 409,  # what was asked for needs something that the owner has not set up
    "purged": 410,
    "too_large": 413,
    "wrong_media_type": 415,
    "wrong_host": 421,
    "invalid_input": 422,
    "invalid_citation": 422,
    "unreadable_file": 422,
    "too_many": 429,
    "model_failed": 502,
    "model_unavailable": 503,
    "store_error": 503,
}


@dataclass(frozen=True)
class Error:
    error: Failure


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Error, "description": "Refused, and nothing was written."},
    "5XX": {"model": Error, "description": "The store or a model failed."},
}


class Refused(CitevaultError):
    """A refusal for a reason that only HTTP has, perhaps with headers for the response."""

    def __init__(self, code: str, message: str, hint: str = "", **headers: str) -> None:
        super().__init__(message, hint)
        self.code = code
        self.headers = headers


def from_validation(problems: Any, skip: int = 0) -> InvalidInput:
    """Turn pydantic's problems into one error, without their values, which may be secrets.

    The first `skip` parts of each problem's location are left out.
    """
    sentences = []
    for problem in problems[:LISTED_PROBLEMS]:
        where = ".".join(str(part)[:60] for part in problem["loc"][skip:])
        is_unknown = "extra" in problem["type"] or "unexpected" in problem["type"]
        what = "It is not known here" if is_unknown else problem["msg"]
        sentences.append(f"{where or 'The body'}: {what}.")
    return InvalidInput(" ".join(sentences), "/openapi.json describes each route.")

"""Parse JSON, and refuse what two parsers could read differently."""

import json
import math
from collections import Counter
from typing import Any, NoReturn

from citevault.errors import Malformed

DEPTH = 64


def parsed(body: bytes, what: str = "The body") -> Any:
    """Parse a body. Repeated keys, infinite numbers and deep nesting raise Malformed."""
    try:
        value = json.loads(
            body.decode("utf-8-sig"),
            object_pairs_hook=_without_repeated_keys,
            parse_float=_finite,
            parse_constant=_refuse,
        )
        _validate(value, DEPTH)
    except UnicodeError as error:
        raise Malformed(f"{what} is not valid Unicode.", "Send UTF-8.") from error
    except RecursionError as error:
        raise Malformed(f"{what} is nested more than {DEPTH} deep.") from error
    except ValueError as error:
        raise Malformed(f"{what} is not valid JSON: {error}.") from error
    return value


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key[:60]!a} is given twice")
    return found


def _finite(written: str) -> float:
    if math.isinf(number := float(written)):
        raise ValueError(f"{written[:60]} is too large a number")
    return number


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")


def _validate(value: Any, depth: int) -> None:
    if isinstance(value, str):
        value.encode()  # half of a surrogate pair cannot be stored
    elif isinstance(value, dict | list):
        if not depth:
            raise RecursionError
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        for part in parts:
            _validate(part, depth - 1)

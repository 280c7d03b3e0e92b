"""Write a case's values as canonical JSON (RFC 8785), and check their sizes."""

from collections.abc import Sized
from typing import Any
from uuid import UUID

import rfc8785

from citevault.errors import InvalidInput, TooLarge


def canonical(value: Any) -> str:
    """Serialise a value so that equal values always have the same size and digest."""
    try:
        return rfc8785.dumps(value).decode()
    except rfc8785.CanonicalizationError as error:
        raise InvalidInput(f"A value cannot be stored: {error}.") from error


def size(text: str, what: str = "A text") -> int:
    """Return a text's length in UTF-8 bytes. `what` names the text in an error."""
    try:
        return len(text.encode())
    except UnicodeError as error:
        raise InvalidInput(f"{what} is not valid UTF-8, at character {error.args[2]:,}.") from error


def validate_bytes(count: int, what: str, limit: int, hint: str = "") -> None:
    if count > limit:
        raise TooLarge(f"{what} has {count:,} bytes; the limit is {limit:,}.", hint)


def validate_words(text: str, what: str, limit: int) -> None:
    """Require a text that is not blank, has no NUL, and has at most `limit` bytes."""
    validate_bytes(size(text, what), what, limit)
    if not text.strip() or "\0" in text:
        raise InvalidInput(f"{what} is empty, or has a NUL character.")


def validate_count(items: Sized, what: str, limit: int) -> None:
    if len(items) > limit:
        raise TooLarge(f"There are {len(items):,} {what}; the limit is {limit:,}.")


def validate_id(text: str) -> str:
    """Require a UUID, and return it in its standard spelling."""
    try:
        return str(UUID(text.strip()))
    except ValueError as error:
        hint = "Write it as 8-4-4-4-12 hexadecimal digits."
        raise InvalidInput(f"The id {text[:60]!a} is not a UUID.", hint) from error

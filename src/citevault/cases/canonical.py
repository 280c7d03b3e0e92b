"""One spelling for each value (RFC 8785), so that its size and digest mean something."""

from collections.abc import Sized
from typing import Any
from uuid import UUID

import rfc8785

from citevault.errors import InvalidInput, TooLarge


def canonical(value: Any) -> str:
    try:
        return rfc8785.dumps(value).decode()
    except rfc8785.CanonicalizationError as error:
        raise InvalidInput(f"A value cannot be stored: {error}.") from error


def size(text: str, what: str = "A text") -> int:
    try:
        return len(text.encode())
    except UnicodeError as error:
        raise InvalidInput(f"{what} is not valid UTF-8, at character {error.args[2]:,}.") from error


def validate_bytes(count: int, what: str, most: int, hint: str = "") -> None:
    if count > most:
        raise TooLarge(f"{what} has {count:,} bytes; the limit is {most:,}.", hint)


def validate_words(text: str, what: str, most: int) -> None:
    validate_bytes(size(text, what), what, most)
    if not text.strip() or "\0" in text:
        raise InvalidInput(f"{what} is empty, or has a NUL character.")


def validate_count(given: Sized, what: str, most: int) -> None:
    if len(given) > most:
        raise TooLarge(f"There are {len(given):,} {what}; the limit is {most:,}.")


def validate_id(typed: str) -> str:
    try:
        return str(UUID(typed.strip()))
    except ValueError as error:
        hint = "Write it as 8-4-4-4-12 hexadecimal digits."
        raise InvalidInput(f"The id {typed[:60]!a} is not a UUID.", hint) from error

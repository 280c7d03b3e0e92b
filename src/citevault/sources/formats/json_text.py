"""Parse the JSON of a format whose fields may be missing or of the wrong type."""

import json
from typing import Any

from citevault.errors import UnreadableFile

Record = dict[str, Any]


def parse(text: str, kind: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise damaged(kind, str(error)[:200]) from error


def damaged(kind: str, cause: str) -> UnreadableFile:
    return UnreadableFile(
        f"It is damaged or is no {kind}: {cause}.",
        "Check that it opens in the program that made it, and save it again.",
    )


def record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def records(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    """Return a string that can be stored: an escape in JSON can give half of a surrogate pair."""
    if not isinstance(value, str):
        return ""
    return value.encode(errors="replace").decode().replace("\0", "")

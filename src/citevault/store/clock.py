"""A stored time, as users get it."""

from datetime import UTC, datetime


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")

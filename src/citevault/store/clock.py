"""Format times for users, and parse the dates and spans that they type."""

import re
import time
from datetime import UTC, datetime, timedelta

from citevault.errors import InvalidInput
from citevault.regexes import lazy_regex

_SPAN = lazy_regex(r"(\d{1,5}) ?([hdw])", re.IGNORECASE)
_SECONDS = {"h": 3600, "d": 86_400, "w": 604_800}


def timestamp(seconds: float) -> str:
    """Format a Unix time as ISO 8601, in UTC."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def day(seconds: float) -> str:
    """Format a Unix time as a date in this machine's time zone."""
    return datetime.fromtimestamp(seconds).date().isoformat()


def parse_time(typed: str, what: str, or_else: str = "") -> float:
    """Parse a date or a time, and return the Unix time at which that day or second ends.

    With no zone it is local time. `what` names the value in an error, and `or_else` ends its hint.
    """
    text = typed.strip().upper()
    try:
        start = datetime.fromisoformat(text)
        if start.microsecond:
            return start.timestamp()
        length = timedelta(seconds=1) if "T" in text or " " in text else timedelta(days=1)
        return (start + length).timestamp() - 0.001
    except (ValueError, OverflowError, OSError) as error:
        hint = f"Write it as 2031-04-12 or 2031-04-12T09:30{or_else}."
        raise InvalidInput(
            f"The {what} {typed[:40]!r} is not a date within reach.", hint
        ) from error


def parse_expiry(typed: str | None) -> float | None:
    """Parse a future date, or a span such as 12h, 7d or 2w, into a Unix time."""
    if typed is None:
        return None
    span = _SPAN.fullmatch(typed.strip())
    now = time.time()
    if span:
        expires_at = now + int(span[1]) * _SECONDS[span[2].lower()]
    else:
        expires_at = parse_time(typed, "expiry", ", or as a span such as 12h, 7d or 2w")
    if expires_at <= now:
        raise InvalidInput(f"The expiry {typed!r} has passed.", "Give a later date, or such as 7d.")
    return expires_at

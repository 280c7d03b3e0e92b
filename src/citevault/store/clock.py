"""Times as users get them and type them."""

from datetime import UTC, datetime, timedelta

from citevault.errors import InvalidInput


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def day(seconds: float) -> str:
    """On this machine's calendar."""
    return datetime.fromtimestamp(seconds).date().isoformat()


def moment(typed: str, what: str, or_else: str = "") -> float:
    """The end of the day or the second that is named. With no zone, it is local time."""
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

"""Write the number of a day as a date or time, with the parts that its format shows."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

_EPOCH = datetime(1899, 12, 30)
_EPOCH_1904 = datetime(1904, 1, 1)
_FIELD = re.compile(r"y+|m+|d+|h+|s+|e|\[(h+|m+|s+)\]", re.IGNORECASE)
# The `calendar` module's names would change with the machine's locale.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def is_date(tokens: Sequence[str]) -> bool:
    return any(_FIELD.fullmatch(token) for token in tokens)


def days(iso: str, *, from_1904: bool = False) -> float:
    """Return the number that a spreadsheet gives to a date or time in ISO form."""
    epoch = _EPOCH_1904 if from_1904 else _EPOCH
    if iso[2:3] == ":":
        iso = f"{epoch.date()}T{iso}"
    return (datetime.fromisoformat(iso).replace(tzinfo=None) - epoch) / timedelta(days=1)


def text(
    value: float, tokens: Sequence[str], literal: Callable[[str], str], *, from_1904: bool
) -> str:
    """Write a date or time. `literal` gives the text of a token that is no field."""
    fields = _fields(tokens)
    shown = set(fields.values())
    decimals = tokens.count("0") if "second" in shown else 0
    span = timedelta(seconds=round(value * 86400, decimals))
    is_elapsed = any(tokens[at].startswith("[") for at in fields)
    if is_elapsed or shown <= {"minute", "second"}:
        return _duration(span.total_seconds(), shown, decimals)
    moment = (_EPOCH_1904 if from_1904 else _EPOCH) + span
    if not from_1904 and 1 <= value < 60:  # Excel counts a 29 February 1900, which never was
        moment += timedelta(days=1)
    if {"year", "month", "day"} <= shown:
        date = moment.date().isoformat()
    elif {"month", "day"} <= shown:  # 4/5 would be ambiguous
        date = f"{moment.day} {_MONTHS[moment.month - 1]}"
    else:
        parts = [at for at, name in fields.items() if name in ("year", "month", "day", "weekday")]
        end = len(tokens) if "hour" not in shown else max(parts, default=-1) + 1
        date = "".join(
            _date_part(moment, fields[at], len(token)) if at in parts else literal(token)
            for at, token in enumerate(tokens[:end])
        )
    if "hour" not in shown:
        return date
    time = f"{moment:%H:%M}"
    if "second" in shown and (moment.second or decimals):
        time += f":{_seconds(moment.second + moment.microsecond / 1e6, decimals)}"
    return f"{date} {time}".strip()


def _fields(tokens: Sequence[str]) -> dict[int, str]:
    """Name the tokens that stand for a part of the value, by their index."""
    codes = {
        at: token.strip("[]").lower() for at, token in enumerate(tokens) if _FIELD.fullmatch(token)
    }
    letters = f" {''.join(code[0] for code in codes.values())} "
    names = {"y": "year", "e": "year", "m": "month", "d": "day", "h": "hour", "s": "second"}
    fields = {}
    for number, (at, code) in enumerate(codes.items(), start=1):
        beside_time = letters[number - 1] == "h" or letters[number + 1] == "s"
        if code in ("m", "mm") and (beside_time or tokens[at].startswith("[")):
            fields[at] = "minute"
        elif code.startswith("ddd"):
            fields[at] = "weekday"
        else:
            fields[at] = names[code[0]]
    return fields


def _date_part(moment: datetime, field: str, letters: int) -> str:
    if field == "year":  # always in full, since Apr-31 would read as a day
        return str(moment.year)
    if field == "day":
        return str(moment.day).zfill(letters)
    if letters < 3:
        return str(moment.month).zfill(letters)
    name = _MONTHS[moment.month - 1] if field == "month" else _WEEKDAYS[moment.weekday()]
    return name[:3] if letters == 3 else name


def _duration(total: float, shown: set[str], decimals: int) -> str:
    seconds = abs(total)
    parts: list[str] = []
    for unit, length in (("hour", 3600), ("minute", 60)):
        if unit in shown:
            count, seconds = divmod(seconds, length)
            parts.append(str(int(count)).zfill(2 if parts else 1))
    if "second" in shown:
        parts.append(_seconds(seconds, decimals))
    sign = "-" if total < 0 else ""
    return sign + ":".join(parts)


def _seconds(seconds: float, decimals: int) -> str:
    return f"{seconds:.{decimals}f}".zfill(decimals + 3 if decimals else 2)

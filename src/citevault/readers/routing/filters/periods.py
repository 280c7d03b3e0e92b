"""Take a period, such as "since Monday" or "in March", for the parameters `since` and `until`."""

import calendar
import re
from datetime import date, timedelta

from citevault.readers.routing.filters.wording import Wording
from citevault.regexes import lazy_regex
from citevault.settings.parameters import Scalar

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
NUMBER = rf"\d{{1,9}}|{'|'.join(_NUMBERS)}"
_DAYS = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_MONTHS = (  # noqa: SIM905
    "january february march april may june july august september october november december"
).split()
_UNIT = "|".join(_DAYS)
_PERIOD = lazy_regex(
    r"(?ai)\b(?:(?P<link>since|after|before|until|between|from|in|on|during|and|to) )?(?:the )?"
    rf"(?:(?:last|past) (?:(?P<count>{NUMBER}) )?(?P<unit>{_UNIT})s?"
    rf"|(?P<ago>{NUMBER}|a) (?P<unit_ago>{_UNIT})s? ago"
    r"|this (?P<current>week|month|year)|(?P<today>today)|(?P<yesterday>yesterday)"
    rf"|(?:last )?(?P<weekday>{'|'.join(_WEEKDAYS)})|(?P<iso>\d{{4}}-\d\d-\d\d)"
    rf"|(?:(?P<day>\d\d?)(?:st|nd|rd|th)? )?(?P<month>{'|'.join(_MONTHS)})"
    r"(?: (?P<day_after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? (?P<of_year>\d{4}))?"
    r"|(?P<year>(?:19|20)\d\d))\b"
)
_DAY = timedelta(1)


def take_periods(wording: Wording) -> None:
    in_range = False
    for found, start, end in wording.find(_PERIOD):
        link = (found["link"] or "").lower()
        if (found["month"] or found["year"]) and not link:
            continue  # "may" is a verb too, and a number may be anything
        if wording.at(end).in_name and wording.at(end - 1).in_name:
            continue
        if not any(each.kind == "date" for each in wording.operation.parameters.values()):
            continue
        opens_range = link == "between" or (
            link == "from" and wording.at(end).lower in ("to", "until")
        )
        if opens_range:
            link = "since"
        elif in_range and link in ("and", "to"):
            link = "until"
        in_range = opens_range
        try:
            bounds = _bounds(link, *_days(found))
        except (ValueError, OverflowError):  # no such day, so its words are reported
            continue
        values: dict[str | None, Scalar] = {
            wording.free_parameter("date", name): day.isoformat() for name, day in bounds.items()
        }
        wording.assign(values, start, end)


def number(word: str) -> int:
    return int(word) if word.isdecimal() else _NUMBERS.index(word.lower()) + 1


def _bounds(link: str, first: date, last: date) -> dict[str, date]:
    match link:
        case "since":
            return {"since": first}
        case "after":
            return {"since": last + _DAY}
        case "before":
            return {"until": first - _DAY}
        case "until":
            return {"until": last}
    return {"since": first} if last >= date.today() else {"since": first, "until": last}


def _days(found: re.Match[str]) -> tuple[date, date]:
    """Give a period's first and last day. One with no year is the latest that has begun."""
    part = {name: text.lower() for name, text in found.groupdict().items() if text}
    today = date.today()
    if "unit" in part:
        return today - _DAY * number(part.get("count", "1")) * _DAYS[part["unit"]], today
    if "current" in part:
        firsts = {
            "week": today - _DAY * today.weekday(),
            "month": today.replace(day=1),
            "year": today.replace(month=1, day=1),
        }
        return firsts[part["current"]], today
    if "year" in part:
        return date(int(part["year"]), 1, 1), date(int(part["year"]), 12, 31)
    if "month" in part:
        month = _MONTHS.index(part["month"]) + 1
        named_day = int(part.get("day") or part.get("day_after") or 0)
        has_begun = (month, named_day) <= (today.month, today.day)
        year = int(part.get("of_year") or (today.year if has_begun else today.year - 1))
        last_day = named_day or calendar.monthrange(year, month)[1]
        return date(year, month, named_day or 1), date(year, month, last_day)
    if "iso" in part:
        day = date.fromisoformat(part["iso"])
    elif "ago" in part:
        count = 1 if part["ago"] == "a" else number(part["ago"])
        day = today - _DAY * count * _DAYS[part["unit_ago"]]
    elif "weekday" in part:
        day = today - _DAY * ((today.weekday() - _WEEKDAYS.index(part["weekday"])) % 7)
    else:
        day = today - _DAY if "yesterday" in part else today
    return day, day

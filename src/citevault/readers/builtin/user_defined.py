"""Operations that the operator declares in the settings, for the http-json and sql readers."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from itertools import islice
from typing import Any

from citevault.readers.builtin.define import operation, when
from citevault.readers.operation import OR, Observed, Operation, ReadFailed, Request
from citevault.settings.readers import Declared

_ABSENT = object()
_YEAR_5000 = 10**11


def declared_operation(
    name: str, declared: Declared, read: Callable[[Request], Observed]
) -> Operation:
    """Make an operation from its table in the settings."""
    return operation(
        name=name,
        description=declared.description,
        read=read,
        policy=declared.policy,
        parameters=declared.parameters,
        words=declared.words,
        examples=declared.examples,
        phrases=declared.phrases,
        several=[name for name in declared.where if name not in declared.placeholders],
        subject=declared.subject,
        caveat=declared.caveat,
        rows=declared.limit,
        seconds=declared.seconds,
    )


def value_at(value: Any, path: str, otherwise: Any = None) -> Any:
    """Look up a key, or else nested keys with dots between them, such as "user.name"."""
    if isinstance(value, Mapping) and path in value:
        return value[path]
    for key in path.split("."):
        if not isinstance(value, Mapping) or key not in value:
            return otherwise
        value = value[key]
    return value


def allowed_rows(
    declared: Declared,
    rows: Iterable[Mapping[str, Any]],
    request: Request,
    owner: str,
    observed_at: object = None,
) -> Observed:
    """Keep the owner's rows that meet `where`, up to the limit, with only the declared fields.

    Other owners' rows are not even counted or dated, so that nothing tells of them.
    """
    if owner_field := declared.owner_field:
        rows = (row for row in rows if _owner(row, owner_field) == owner)
    unchecked: set[str] = set()
    kept = list(islice(_matching(declared, rows, request, unchecked), declared.limit + 1))
    missing = [
        f"The filter {name} was not applied to some rows, whose fields do not tell."
        for name in sorted(unchecked)
    ]
    if len(kept) > declared.limit:
        missing.append(f"It has more rows than these {declared.limit}.")
        kept.pop()
    fields = declared.fields
    absent = [
        field for field in fields if all(value_at(row, field, _ABSENT) is _ABSENT for row in kept)
    ]
    if kept and len(absent) == len(fields):
        raise ReadFailed("malformed", f"No row has any of the fields {', '.join(fields)}.")

    times = []
    if declared.observed_at:
        given = [observed_at, *(value_at(row, declared.observed_at) for row in kept)]
        times = sorted({_time(time) for time in given if time not in (None, "")})
    notes = []
    if len(times) > 1:
        notes.append(f"Its rows were observed from {times[0]} on.")
    if kept:
        notes += [f"No row has the field {field}." for field in absent]
        if declared.observed_at and not times:
            notes.append("It does not say when its rows were observed.")
    return Observed(
        rows=[{field: value_at(row, field) for field in fields} for row in kept],
        observed_at=times[-1] if times else None,
        notes=notes,
        missing=missing,
    )


def _matching(
    declared: Declared, rows: Iterable[Mapping[str, Any]], request: Request, unchecked: set[str]
) -> Iterator[Mapping[str, Any]]:
    """Yield the rows that meet `where`. Filters that cannot judge one go into `unchecked`."""
    given = [name for name in declared.where if name in request.arguments]
    for row in rows:
        met = {name: _meets(declared, name, row, request.arguments[name]) for name in given}
        unchecked.update(name for name in given if met[name] is None)
        if False not in met.values():
            yield row


def _meets(declared: Declared, name: str, row: Mapping[str, Any], wanted: object) -> bool | None:
    """Whether a row meets one filter. None if its fields do not tell."""
    where = declared.where[name]
    if where.field:
        if (value := value_at(row, where.field, _ABSENT)) is _ABSENT:
            return None
        text = str(value).casefold()
        values = str(wanted).casefold().split(OR)
        if declared.parameters[name].kind == "text":
            return value is not None and any(part in text for part in values)
        return text in values
    if any(value_at(row, field, _ABSENT) is _ABSENT for field in where.equals):
        return None
    holds = all(
        str(value_at(row, field)).casefold() == value.casefold()
        for field, value in where.equals.items()
    )
    if holds and where.before_today:
        day = value_at(row, where.before_today)
        try:
            holds = bool(day) and date.fromisoformat(_time(day)[:10]) < date.today()
        except ValueError:
            return None
    return holds == wanted


def _owner(row: Mapping[str, Any], field: str) -> str | None:
    if (owner := value_at(row, field, _ABSENT)) is _ABSENT:
        raise ReadFailed("malformed", f"A row has no {field}, so its owner is not known.")
    return None if owner is None else str(owner)


def _time(value: object) -> str:
    """Write a time as text. A number is seconds since 1970, or milliseconds if it is too large."""
    if isinstance(value, int | float) and math.isfinite(value) and 0 < value < 1000 * _YEAR_5000:
        return when(value if value < _YEAR_5000 else value / 1000)
    return str(value)

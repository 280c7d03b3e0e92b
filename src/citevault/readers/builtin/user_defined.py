"""Operations that the operator declares in the settings, for the http-json and sql readers."""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any

from citevault.readers.builtin.define import operation, when
from citevault.readers.operation import Observed, Operation, ReadFailed, Request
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
    declared: Declared, rows: Iterable[Mapping[str, Any]], owner: str, observed_at: object = None
) -> Observed:
    """Keep the owner's rows, up to the limit, with only the declared fields.

    Other owners' rows are not even counted or dated, so that nothing tells of them.
    """
    if owner_field := declared.owner_field:
        rows = (row for row in rows if _owner(row, owner_field) == owner)
    kept = list(islice(rows, declared.limit + 1))
    missing = []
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


def _owner(row: Mapping[str, Any], field: str) -> str | None:
    if (owner := value_at(row, field, _ABSENT)) is _ABSENT:
        raise ReadFailed("malformed", f"A row has no {field}, so its owner is not known.")
    return None if owner is None else str(owner)


def _time(value: object) -> str:
    """Write a time as text. A number is seconds since 1970, or milliseconds if it is too large."""
    if isinstance(value, int | float) and math.isfinite(value) and 0 < value < 1000 * _YEAR_5000:
        return when(value if value < _YEAR_5000 else value / 1000)
    return str(value)

"""What http-json and sql share: an operation that the operator wrote, and its allowed fields."""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any

from citevault.readers.builtin.define import operation, when
from citevault.readers.operation import Observed, Operation, ReadFailed, Request
from citevault.settings.readers import Declared

_ABSENT = object()
_YEAR_5000 = 10**11


def declared(name: str, given: Declared, read: Callable[[Request], Observed]) -> Operation:
    kept = ("description", "policy", "parameters", "words", "subject", "caveat", "seconds")
    fields = {key: getattr(given, key) for key in kept}
    return operation(name=name, read=read, rows=given.limit, **fields)


def at(value: Any, path: str, otherwise: Any = None) -> Any:
    """By a key, or by keys with dots between."""
    for key in [path] if isinstance(value, Mapping) and path in value else path.split("."):
        if not isinstance(value, Mapping) or key not in value:
            return otherwise
        value = value[key]
    return value


def projected(
    given: Declared, rows: Iterable[Mapping[str, Any]], owner: str, observed: object = None
) -> Observed:
    """Only `owner`'s rows are counted or dated, so that nothing tells of the others'."""
    own = (row for row in rows if not given.owner_field or _owner(row, given.owner_field) == owner)
    kept = list(islice(own, given.limit + 1))
    missing = [f"It has more rows than these {given.limit}."] * (len(kept) > given.limit)
    del kept[given.limit :]
    absent = [f for f in given.fields if all(at(row, f, _ABSENT) is _ABSENT for row in kept)]
    if kept and len(absent) == len(given.fields):
        raise ReadFailed("malformed", f"No row has any of the fields {', '.join(given.fields)}.")
    times = [observed, *(at(row, given.observed_at) for row in kept)] if given.observed_at else []
    known = sorted({_time(time) for time in times if time not in (None, "")})
    notes = [f"Its rows were observed from {known[0]} on."] if len(known) > 1 else []
    notes += [f"No row has the field {field}." for field in absent if kept]
    if given.observed_at and kept and not known:
        notes.append("It does not say when its rows were observed.")
    shown = [{field: at(row, field) for field in given.fields} for row in kept]
    return Observed(shown, None, known[-1] if known else None, notes, missing)


def _owner(row: Mapping[str, Any], field: str) -> str | None:
    if (owner := at(row, field, _ABSENT)) is _ABSENT:
        raise ReadFailed("malformed", f"A row has no {field}, so its owner is not known.")
    return None if owner is None else str(owner)


def _time(value: object) -> str:
    """A number is in seconds since 1970, or in milliseconds."""
    if isinstance(value, int | float) and math.isfinite(value) and 0 < value < 1000 * _YEAR_5000:
        return when(value if value < _YEAR_5000 else value / 1000)
    return str(value)

"""Rows that give different values for the same field of the same thing."""

from collections import defaultdict
from collections.abc import Sequence

from citevault.readers.execution.outcome import ReadOutcome


def flagged(outcomes: Sequence[ReadOutcome]) -> list[str]:
    """The subject's field must match too: a task and a container may share a name."""
    given: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for outcome in outcomes:
        kind = outcome.subject
        for row in outcome.rows:
            for field, value in row.items():
                if kind and kind in row and not any(map(_is_marker, (value, row[kind]))):
                    values = given[kind.casefold(), row[kind].casefold(), field.casefold()]
                    values.setdefault(value.casefold(), f"{outcome.operation} gives “{value}”")
    return [
        f"The {field} of {kind} {name} differs: {', and '.join(values.values())}."
        for (kind, name, field), values in given.items()
        if len(values) > 1
    ]


def _is_marker(value: str) -> bool:
    return value.startswith(("[omitted", "[removed"))

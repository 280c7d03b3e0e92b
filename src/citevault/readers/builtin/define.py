"""Defaults for declaring a built-in operation, and the parameters that several of them take."""

from datetime import UTC, datetime
from functools import partial

from citevault.readers.operation import Operation
from citevault.settings.parameters import Parameter

operation = partial(Operation, policy="operator", read_only=True, mutation_allowed=False)
OFFSET = Parameter("integer", "How many rows to skip.", default=0, maximum=1_000_000)
LINE = partial(Parameter, "integer", minimum=1, maximum=100_000_000)


def when(seconds: float) -> str:
    """Write a Unix time as a date and time in UTC."""
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")

"""The callback through which long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the units done and the units in all."""


def silent(step: str, done: int, total: int) -> None:
    """Ignore progress. This is the default callback."""

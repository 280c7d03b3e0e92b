"""How long work tells its caller where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the units done and the units in all."""


def silent(step: str, done: int, total: int) -> None:
    """The progress of a caller that does not watch."""

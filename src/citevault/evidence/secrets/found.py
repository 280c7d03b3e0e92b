"""Where a credential stands in a text."""

from typing import NamedTuple

from citevault.evidence.markers import REMOVED

NAMED = "a password or key with its value"


class Found(NamedTuple):
    start: int
    end: int
    kind: str
    """What sort of credential it is, in words that do not repeat it."""
    marker: str = REMOVED

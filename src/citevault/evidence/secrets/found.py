"""Where a credential stands in a text."""

from typing import NamedTuple

REMOVED = "[removed: credential]"
REMOVED_IN_NAME = "(removed)"
"""The marker in a page's title, which is also a file's name and the target of links."""
NAMED = "a password or key with its value"


class Found(NamedTuple):
    start: int
    end: int
    kind: str
    """What sort of credential it is, in words that do not repeat it."""
    marker: str = REMOVED

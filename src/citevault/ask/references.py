"""Open a reference as an answer prints it, such as `paper.pdf:12-14 (p. 3)`."""

from collections.abc import Callable
from contextlib import suppress

from citevault.errors import NotFound
from citevault.evidence.lines import parse_range, split_reference
from citevault.sources.open_version import Reading


def opened(read: Callable[..., Reading], typed: str, lines: str | None) -> Reading:
    """Open a reference with a vault's `read`. `lines`, if given, replaces its line range."""
    wanted = parse_range(lines) if lines else None
    name, own_lines = split_reference(typed)
    if not own_lines:
        return read(typed, lines=wanted)
    try:
        return read(name, lines=wanted or parse_range(own_lines))
    except NotFound:
        with suppress(NotFound):  # a name can itself end so, as "standup 9:30" does
            return read(typed, lines=wanted)
        raise

"""Open a reference as an answer prints it, such as `paper.pdf:12-14 (p. 3)`."""

import re
from collections.abc import Callable
from contextlib import suppress

from citevault.errors import NotFound
from citevault.evidence.lines import parse_range
from citevault.sources.open_version import Reading

_REFERENCE = re.compile(r"(?P<source>.+?):(?P<lines>\d+(?:-\d*)?)(?: \(.*\))?")


def opened(read: Callable[..., Reading], typed: str, lines: str | None) -> Reading:
    """Open a reference with a vault's `read`. `lines`, if given, replaces its line range."""
    wanted = parse_range(lines) if lines else None
    if not (reference := _REFERENCE.fullmatch(typed)):
        return read(typed, lines=wanted)
    try:
        return read(reference["source"], lines=wanted or parse_range(reference["lines"]))
    except NotFound:
        with suppress(NotFound):  # a name can itself end so, as "standup 9:30" does
            return read(typed, lines=wanted)
        raise

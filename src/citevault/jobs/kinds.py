"""The kinds of job. Stored jobs name them and their arguments, so neither is ever renamed."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

from citevault.access import Scope
from citevault.settings.schema import MOST_CASES_AT_ONCE

Priority = Literal["high", "normal", "low"]


@dataclass(frozen=True)
class Lane:
    """A queue of its own, so that a long compile holds up no ingest."""

    name: str
    per_worker: int
    in_all: int | None = None


FILES = Lane("files", 2)
FOLDERS = Lane("folders", 2)
"""Only the node that keeps the files serves it."""
# Two of these at once would do the same work twice.
VECTORS = Lane("vectors", 1, 1)
WIKI = Lane("wiki", 1, 1)
# The cases' own slot is what limits these.
CASES = Lane("cases", MOST_CASES_AT_ONCE)
LANES = (FILES, FOLDERS, VECTORS, WIKI, CASES)


@dataclass(frozen=True)
class Kind:
    scope: Scope
    lane: Lane
    repeatable: bool = True
    """If not, it gets one run: no recovery, no takeover and no retry."""


KINDS = {
    "ingest": Kind("ingest", FILES),
    "embed": Kind("ingest", VECTORS),
    "compile": Kind("compile", WIKI),
    "audit": Kind("compile", WIKI),
    "investigate": Kind("investigate", CASES, repeatable=False),
}


def lane_of(kind: str, arguments: Container[str]) -> Lane:
    return FOLDERS if "path" in arguments else KINDS[kind].lane

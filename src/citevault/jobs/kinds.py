"""The kinds of job. Stored jobs name them and their arguments, so neither is ever renamed."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

from citevault.access import Scope
from citevault.settings.schema import MOST_CASES_AT_ONCE

Priority = Literal["high", "normal", "low"]


@dataclass(frozen=True)
class Lane:
    """A queue for one sort of work, so that a long compile does not hold up an ingest."""

    name: str
    per_worker: int
    """How many of its jobs each worker may run at once."""
    per_vault: int | None = None
    """How many all workers together may run at once. None sets no limit."""


FILES = Lane("files", per_worker=2)
# Only the node that keeps the files serves this lane.
FOLDERS = Lane("folders", per_worker=2)
# Two of these at once would do the same work twice.
VECTORS = Lane("vectors", per_worker=1, per_vault=1)
WIKI = Lane("wiki", per_worker=1, per_vault=1)
# The real limit is the `cases.at_once` setting, which is checked when a case is opened.
CASES = Lane("cases", per_worker=MOST_CASES_AT_ONCE)
# These mostly wait, perhaps for an agent that has gone, so they keep out of the other lanes.
AGENTS = Lane("agents", per_worker=256)
LANES = (FILES, FOLDERS, VECTORS, WIKI, CASES, AGENTS)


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
    "conflicts": Kind("compile", WIKI),
    "pin": Kind("ingest", FOLDERS),
    "investigate": Kind("investigate", CASES, repeatable=False),
}


def lane_of(kind: str, arguments: Container[str]) -> Lane:
    """Return a job's lane. An ingest of a path has a lane apart from that of uploads."""
    if "agents" in arguments:
        return AGENTS
    return FOLDERS if "path" in arguments else KINDS[kind].lane

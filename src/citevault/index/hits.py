"""Search results as users get them."""

from dataclasses import dataclass
from typing import Literal

from citevault.evidence.source import Citation
from citevault.index.search import Found, Mode, State

Kind = Literal["source", "page", "memory"]
_KINDS: dict[str, Kind] = {"page": "page", "memory": "memory"}


@dataclass(frozen=True, kw_only=True)
class Hit(Citation):
    kind: Kind
    score: float
    state: State
    stale: list[str]
    """For a page or a memory: its sentences here whose sources have changed."""
    unchecked: list[str]
    """For a page: its sentences here that no source was found to bear out."""


@dataclass(frozen=True)
class Search:
    hits: list[Hit]
    mode: Mode
    """The mode that was really used."""
    warnings: list[str]


def as_search(found: Found) -> Search:
    hits = [
        Hit(
            **vars(match.evidence.cite()),
            kind=_KINDS.get(match.evidence.kind, "source"),
            score=round(match.score, 4),
            state=match.state,
            stale=[*match.stale],
            unchecked=[*match.unchecked],
        )
        for match in found.matches
    ]
    return Search(hits, found.mode, found.warnings)

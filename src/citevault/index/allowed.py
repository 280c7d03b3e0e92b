"""Apply a filter to a ranking, without listing all the passages that a wide filter allows."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from citevault.index.filters import Filter
from citevault.store import Transaction, in_batches, marks

# Listing this many of a filter's passages costs as much as checking one passage against it.
LISTED_PER_CHECK = 8
GROWTH = 4

Score = TypeVar("Score")


def hidden(tx: Transaction, within: Filter) -> list[int]:
    """The ids of the passages to leave out."""
    select, values = within.hidden()
    return [row[0] for row in tx.rows(select, *values)]


def sources_of(tx: Transaction, ids: Sequence[int], within: Filter) -> dict[int, int]:
    """The source of each of these passages that the filter asks for. It may still be `hidden`."""
    condition, values = within.condition()
    sources: dict[int, int] = {}
    for batch in in_batches(ids):
        rows = tx.rows(
            "SELECT p.id, s.id FROM passages p CROSS JOIN sources s"
            f" WHERE p.id IN ({marks(batch)}) AND s.id = p.source_id AND {condition}",
            *batch,
            *values,
        )
        sources |= {row[0]: row[1] for row in rows}
    return sources


def best(
    tx: Transaction,
    within: Filter,
    rank: Callable[[int, list[int] | None], Mapping[int, Score]],
    limit: int,
) -> dict[int, Score]:
    """Find the best passages that the filter asks for.

    `rank(count, only)` gives the best ones that are not `hidden`, in order. A narrow filter is
    quick to list, and a wide one soon passes enough of the ranking. So both are tried, ever deeper.
    """
    wanted = within.wanted()
    if not wanted:
        return dict(rank(limit, None))
    select, values = wanted
    if within.shortlist:
        return dict(rank(limit, sorted({row[0] for row in tx.rows(select, *values)})))
    passes: dict[int, bool] = {}
    depth = limit
    while True:
        most = LISTED_PER_CHECK * depth
        listed = [row[0] for row in tx.rows(f"{select} LIMIT ?", *values, most + 1)]
        if len(listed) <= most:
            return dict(rank(limit, listed))
        ranked = rank(depth, None)
        unchecked = [passage for passage in ranked if passage not in passes]
        passing = sources_of(tx, unchecked, within)
        passes |= {passage: passage in passing for passage in unchecked}
        kept = [(passage, score) for passage, score in ranked.items() if passes[passage]]
        if len(kept) >= limit or len(ranked) < depth:
            return dict(kept[:limit])
        depth *= GROWTH

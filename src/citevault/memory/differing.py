"""Put the newest first, among committed memories that their audits found to differ."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from citevault.checker.conflicts import Comparison
from citevault.context import Context
from citevault.memory import records, staleness
from citevault.memory.records import Record

Entry = TypeVar("Entry")


def newer_than(context: Context, names: Collection[str]) -> dict[str, Record]:
    """For each of these sources that is a memory, the newest current one that differs from it.

    An audit compares only memories of one scope, so whoever sees the one may see the other.
    """
    wanted = {name for name in names if name.startswith(records.PREFIX)}
    if not wanted:
        return {}
    later = (
        "state = 'committed' AND id IN (SELECT later FROM memory_pairs"
        " WHERE earlier = ? AND relation IN ('conflict', 'partial_conflict')) ORDER BY number"
    )
    with context.db.read() as tx:
        pairs = [
            (name, newer)
            for name in wanted
            for newer in records.where(tx, later, name.removeprefix(records.PREFIX))
            if not _is_of_another_thing(newer, records.get(tx, name))
        ]
    stale = staleness.among(context, [newer for _, newer in pairs])
    return {name: newer for name, newer in pairs if newer.id not in stale}


def _is_of_another_thing(newer: Record, older: Record) -> bool:
    """Whether the two say alike things of different subjects.

    The audit also shows a reviewer such pairs as "backups" and "staging backups".
    """
    pair = Comparison(newer.content, older.content)
    return pair.is_alike() and pair.may_conflict() and pair.may_both_hold()


def newest_first(
    entries: Sequence[Entry], name_of: Callable[[Entry], str], newer: Mapping[str, Record]
) -> list[Entry]:
    """Gather the memories that differ where the first of them stands, with the newest in front."""

    def succession(entry: Entry) -> list[str]:
        names = [name_of(entry)]
        while names[-1] in newer:
            names.append(newer[names[-1]].name)
        return names

    groups: dict[str | int, list[Entry]] = {}
    differing = {*newer, *(memory.name for memory in newer.values())}
    for at, entry in enumerate(entries):
        key = succession(entry)[-1] if name_of(entry) in differing else at
        groups.setdefault(key, []).append(entry)
    return [
        entry
        for group in groups.values()
        for entry in sorted(group, key=lambda entry: len(succession(entry)))
    ]


def notice(name: str, newer: Record) -> str:
    """Tell a reader that a memory is the older of two."""
    return f"Memories differ: {name} is older than {newer.name} ({newer.attribution})."

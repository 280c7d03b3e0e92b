"""Pair the items of an old list with those of its edited form."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher


def counterparts(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each position of `old` whose item is still there, its position in `new`.

    An item that moved is found. One that occurs several times is told from its copies by what
    stands around it, so a copy that was edited has no counterpart although the others remain.
    """
    old_counts = Counter(old)
    positions: dict[str, list[int]] = defaultdict(list)
    for position, item in enumerate(new):
        positions[item].append(position)
    has_copies = any(count > 1 for count in old_counts.values()) or len(positions) < len(new)
    found, replaced = _in_place(old, new) if has_copies else ({}, set())
    seen: Counter[str] = Counter()
    for position, item in enumerate(old):
        copies = positions.get(item, [])
        was_edited = position in replaced and len(copies) < old_counts[item]
        if copies and position not in found and not was_edited:
            found[position] = copies[min(seen[item], len(copies) - 1)]
        seen[item] += 1
    return found


def _in_place(old: Sequence[str], new: Sequence[str]) -> tuple[dict[int, int], set[int]]:
    """Return the pairs that kept their order, and the old positions that were overwritten."""
    # Most edits are in one spot. Setting both ends aside keeps the comparison short and exact.
    head = common_start(old, new)
    tail = common_start(old[head:][::-1], new[head:][::-1])
    pairs = {position: position for position in range(head)}
    pairs |= {len(old) - back: len(new) - back for back in range(1, tail + 1)}
    replaced: set[int] = set()
    matcher = SequenceMatcher(a=old[head : len(old) - tail], b=new[head : len(new) - tail])
    for change, old_start, old_end, new_start, _ in matcher.get_opcodes():
        stretch = range(head + old_start, head + old_end)
        if change == "equal":
            pairs |= {position: position - old_start + new_start for position in stretch}
        elif change == "replace":
            replaced.update(stretch)
    return pairs, replaced


def common_start(one: Sequence[str], other: Sequence[str]) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))

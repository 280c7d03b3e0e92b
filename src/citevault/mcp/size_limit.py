"""Cut any tool's result to a size that clients accept, and say what was left out.

A part of a result is named by its keys and where to start, as in `result.findings:40`. Nothing is
kept between calls: a tool that is safe to repeat takes that name as its `part`, and runs again.
"""

import json
from bisect import bisect_right
from dataclasses import asdict, dataclass
from typing import Any

from citevault.errors import InvalidInput

Json = dict[str, Any]

# In characters of JSON. At about 50,000, clients put a result in a file or drop its end.
LIMIT = 32_000
# A model cannot do a task of which it has only some of the instructions or evidence.
NEVER_CUT = "task"
# The other fields have this much room, however long a task is.
LEAST_ROOM = 6_000
# A dictionary with more keys than this is data, not a record, and is cut as a list is.
MOST_FIELDS = 60


@dataclass(frozen=True)
class Omission:
    part: str
    """The name of what was left out."""
    left_out: int
    unit: str
    """Items or characters."""


def bounded(result: Json, remedy: str) -> Json:
    """Fit a result into the limit. `remedy` tells the agent how to get what is left out."""
    whole = {key: value for key, value in result.items() if key == NEVER_CUT}
    rest = {key: value for key, value in result.items() if key != NEVER_CUT}
    limit = max(LIMIT - size(whole), LEAST_ROOM)
    shown, room = rest, limit
    while size(shown) > limit and room > 0:
        room -= limit // 20  # for the notice, whose length is known only after cutting
        omissions: list[Omission] = []
        shown = _with_notice(_cut(rest, room, "", omissions), omissions, remedy)
    return result if shown is rest else shown | whole


def part_of(result: Json, part: str, remedy: str) -> Json:
    """Give the part of a result that an omission named, itself within the limit."""
    path, _, offset = part.rpartition(":")
    try:
        value: Any = result
        for key in path.split("."):
            value = value[int(key)] if isinstance(value, list) else value[key]
        start = int(offset)
        if start < 0 or start > len(value):
            raise IndexError(start)
    except (LookupError, TypeError, ValueError):
        hint = "Give a `part` from `omitted`, with the other arguments as they were."
        raise InvalidInput(f"The result has no part {part[:90]!r}.", hint) from None
    omissions: list[Omission] = []
    content = _beginning(value, start, LIMIT - LEAST_ROOM, path, omissions)
    return _with_notice({"part": part, "content": content, "warnings": []}, omissions, remedy)


def size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False))


def _with_notice(result: Json, omissions: list[Omission], remedy: str) -> Json:
    if not omissions:
        return result
    counts = ", ".join(
        f"{each.left_out:,} {each.unit} of {each.part.rpartition(':')[0]}" for each in omissions
    )
    notice = f"To fit {LIMIT:,} characters, this leaves out the last {counts}. {remedy}"
    warnings = [*result.get("warnings", []), notice]
    return result | {"warnings": warnings, "omitted": [asdict(each) for each in omissions]}


def _cut(value: Any, room: int, path: str, omissions: list[Omission]) -> Any:
    if size(value) <= room or not isinstance(value, str | list | dict):
        return value
    if isinstance(value, dict) and len(value) <= MOST_FIELDS:
        return _cut_record(value, room, path, omissions)
    return _beginning(value, 0, room, path, omissions)


def _cut_record(record: Json, room: int, path: str, omissions: list[Omission]) -> Json:
    """Share the room among the fields. The short ones stay whole, and leave more for the long."""
    room -= size(dict.fromkeys(record))
    kept: Json = {}
    for key in sorted(record, key=lambda key: size(record[key])):
        share = room // (len(record) - len(kept))
        kept[key] = _cut(record[key], share, f"{path}.{key}" if path else key, omissions)
        room -= size(kept[key])
    return {key: kept[key] for key in record}


def _beginning(value: Any, start: int, room: int, path: str, omissions: list[Omission]) -> Any:
    """Keep the characters or whole items that fit, from `start` on."""
    items = list(value.items()) if isinstance(value, dict) else value
    # No item is shorter than a character, which bounds the search.
    ends = range(start + 1, min(len(items), start + room) + 1)
    end = start + bisect_right(ends, room, key=lambda end: size(items[start:end]))
    kept = items[start:end]
    if not kept and start < len(items) and not isinstance(value, str):
        # The first item alone is too long. Without some of it, the agent could never get past it.
        if isinstance(value, dict):
            key, first = items[start]
            kept = [(key, _cut(first, room - size(key), f"{path}.{key}", omissions))]
        else:
            kept = [_cut(items[start], room, f"{path}.{start}", omissions)]
        end += 1
    if end < len(items):
        unit = "characters" if isinstance(value, str) else "items"
        omissions.append(Omission(part=f"{path}:{end}", left_out=len(items) - end, unit=unit))
    return dict(kept) if isinstance(value, dict) else kept

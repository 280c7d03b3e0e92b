"""Show as much of the code around a diff's changes as fits, and say what is left out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from citevault.cases.profiles import Limits, limits_of
from citevault.cases.request import CaseSource, FrozenRequest
from citevault.cases.snapshot_sources import Snapshot
from citevault.cases.whole_patch import WholePatch
from citevault.errors import TooLarge
from citevault.evidence.secrets import without_credentials

CLOSE_ENOUGH_BYTES = 32

Shown = dict[WholePatch, frozenset[int]]
"""The positions of the lines that are shown of each patch."""


def fullest(snapshot: Snapshot, require_fits: Callable[[FrozenRequest], None]) -> Snapshot:
    """Return the fullest form of a snapshot that fits. Raises if not even its changes do.

    The limits are in different units, and only the model's server can count tokens, so the room
    is found by halving.
    """

    def tried(room: int) -> Snapshot:
        candidate = _showing(snapshot, _chosen(snapshot.patches, room))
        require_fits(candidate.request)
        return candidate

    too_much = limits_of(snapshot.request.profile).source_bytes
    try:
        return tried(too_much)
    except TooLarge:
        best = tried(0)
    enough = 0
    while too_much - enough > CLOSE_ENOUGH_BYTES:
        middle = (enough + too_much) // 2
        try:
            best = tried(middle)
            enough = middle
        except TooLarge:
            too_much = middle
    return best


def like(snapshot: Snapshot, earlier: FrozenRequest | None) -> Snapshot:
    """Show the lines that an earlier request showed, so that a repeat is known without a model.

    Once that request is purged, all that can be assumed is that its profile set the limit.
    """
    shown = _chosen(snapshot.patches, limits_of(snapshot.request.profile).source_bytes)
    if earlier:
        for copy, source in zip(snapshot.copies, earlier.sources, strict=False):
            if copy.patch:
                shown[copy.patch] = copy.patch.positions_in(source.text)
    return _showing(snapshot, shown)


def _chosen(patches: Sequence[WholePatch], room: int) -> Shown:
    """Add whole parts while there is room: the most needed first, and of those the smallest."""
    shown = {patch: set(patch.essential) for patch in patches}
    offered = [(patch, part) for patch in patches for part in patch.parts]
    offered.sort(key=lambda each: (each[1].need, len(each[1].positions)))
    for patch, part in offered:
        size = patch.size_of(part.positions - shown[patch])
        if size <= room and patch.can_show(part):
            shown[patch] |= part.positions
            room -= size
    return {patch: frozenset(positions) for patch, positions in shown.items()}


def _showing(snapshot: Snapshot, shown: Shown) -> Snapshot:
    copies = []
    for copy in snapshot.copies:
        source = copy.source
        if copy.patch:
            source = CaseSource.of(source.name, copy.patch.write(shown[copy.patch]))
        copies.append(replace(copy, source=source))
    missing = [
        part for patch in shown for part in patch.parts if not part.positions <= shown[patch]
    ]
    missing.sort(key=lambda part: part.need)
    request = snapshot.request
    limits = limits_of(request.profile)
    left_out = {
        **snapshot.left_out,
        "parts that do not fit": list(dict.fromkeys(part.label for part in missing)),
    }
    omissions = _omissions(left_out, limits, most=limits.criteria - len(request.omissions))
    request = replace(
        request,
        sources=[copy.source for copy in copies],
        omissions=[*request.omissions, *omissions],
    )
    return replace(snapshot, request=request, copies=copies)


def _omissions(left_out: Mapping[str, Sequence[str]], limits: Limits, most: int) -> list[str]:
    """Write a note for each kind of thing that is left out. With too many, write one of counts."""
    kinds = {what: names for what, names in left_out.items() if names}
    if len(kinds) > max(most, 1):
        counts = [f"{what} ({len(names):,})" for what, names in kinds.items()]
        return [f"The diff leaves out {', '.join(counts)}."]
    return [_note(what, names, limits.criterion_bytes) for what, names in kinds.items()]


def _note(what: str, names: Sequence[str], most_bytes: int) -> str:
    """Name as many as there is room for, and count the rest."""
    note = f"The diff leaves out {what} ({len(names):,})."
    for count in range(1, min(len(names), most_bytes) + 1):
        more = f" and {len(names) - count:,} more" if count < len(names) else ""
        longer = without_credentials(
            f"The diff leaves out {what}: {', '.join(names[:count])}{more}"
        )
        if len(longer.encode()) <= most_bytes:
            note = longer
        elif len(longer) - len(more) > most_bytes:
            break
    return note

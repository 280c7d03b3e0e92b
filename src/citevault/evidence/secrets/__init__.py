"""Find credentials in text, and mask them. All text that comes into a vault passes here.

A credential is known in one of five ways, each with its module: by the format that a service gives
its keys (`shapes`), as the body of a private key (`private_keys`), by the name that it is assigned
to (`assignments`), by the heading above its list (`lists`), or by that of its column (`tables`).
`values` tells a secret from a stand-in for one. Every step costs time in proportion to the text.
`typed` masks questions, reasons and names.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from citevault.evidence.markers import REMOVED, REMOVED_IN_NAME
from citevault.evidence.secrets import (
    assignments,
    lists,
    names,
    private_keys,
    shapes,
    tables,
    values,
)
from citevault.evidence.secrets.found import Found
from citevault.regexes import lazy_regex

__all__ = [
    "REMOVED",
    "REMOVED_IN_NAME",
    "Found",
    "Masked",
    "credential_in",
    "mask",
    "mask_at",
    "name_lines",
    "without_credentials",
]

_LINE_END = lazy_regex(r"\r\n?|\n")
_WORD = lazy_regex(r"[^\s\"'`“”‘’<>()\[\]{}|,;:=\\]{8,}")
_ODD_SPACES = "\u00a0\u202f"  # as word processors put them
_LISTED_LINES = 10


@dataclass(frozen=True)
class Masked:
    text: str
    """With a marker in the place of each credential, and as many lines."""
    lines: tuple[int, ...] = ()
    """Where the markers were put, counted from one."""
    found: tuple[Found, ...] = ()
    """Where the credentials stood in the original."""
    secrets: frozenset[str] = frozenset()

    def elsewhere(self, words: str) -> str:
        """Mask a title or a tag of the same document, where a secret may appear with no name."""
        for secret in self.secrets:
            if secret in words and values.is_distinctive(secret):
                words = words.replace(secret, REMOVED)
        return without_credentials(words)


def mask(text: str) -> Masked:
    """Replace each credential with a marker. Masking the result again changes nothing."""
    return mask_at(text, _find(text))


def mask_at(text: str, places: Iterable[Found]) -> Masked:
    """Put a marker in each of these places, which may overlap."""
    found = _joined(places)
    if not found:
        return Masked(text)
    pieces = []
    lines = []
    position = 0
    line = 1
    for place in found:
        line += len(_LINE_END.findall(text, position, place.start))
        lines.append(line)
        pieces += [text[position : place.start], place.marker]
        position = place.end
    return Masked(
        text="".join([*pieces, text[position:]]),
        lines=tuple(dict.fromkeys(lines)),
        found=tuple(found),
        secrets=frozenset(text[place.start : place.end] for place in found),
    )


def name_lines(lines: Sequence[int]) -> str:
    """Name ascending line numbers for a warning, as in "lines 3, 7-9"."""
    runs: list[list[int]] = []
    for line in lines:
        if runs and runs[-1][1] == line - 1:
            runs[-1][1] = line
        else:
            runs.append([line, line])
    listed = [str(first) if first == last else f"{first}-{last}" for first, last in runs]
    more = " and more" if len(listed) > _LISTED_LINES else ""
    noun = "line" if len(lines) == 1 else "lines"
    return f"{noun} {', '.join(listed[:_LISTED_LINES])}{more}"


def without_credentials(text: str) -> str:
    """Return the text with each credential masked."""
    return mask(text).text


def credential_in(text: str) -> str | None:
    """Name the kind of the first credential, without repeating it. None if there is none."""
    return next((found.kind for found in _joined(_find(text))), None)


def _find(text: str) -> list[Found]:
    """Find every credential. None crosses the end of a line."""
    for space in _ODD_SPACES:
        text = text.replace(space, " ")
    # One byte for each character, so positions agree. Bytes are the quickest to search.
    folded = text.encode("ascii", errors="replace").lower()
    named = names.find(text, folded)
    found = [
        *private_keys.find(text),
        *shapes.find(text, folded),
        *assignments.find(text, named),
        *lists.find(text, named),
        *tables.find(text, named),
    ]
    return found + _repeats(text, found)


def _joined(found: Iterable[Found]) -> list[Found]:
    """Sort the places, and merge those that overlap."""
    merged: list[Found] = []
    for place in sorted(found, key=lambda place: (place.start, -place.end)):
        if not merged or place.start >= merged[-1].end:
            merged.append(place)
        elif place.end > merged[-1].end:
            merged[-1] = merged[-1]._replace(end=place.end)
    return merged


def _repeats(text: str, found: list[Found]) -> list[Found]:
    """Find the same secrets in other places, where nothing says what they are."""
    kinds = {text[place.start : place.end]: place.kind for place in found}
    kinds = {secret: kind for secret, kind in kinds.items() if values.is_distinctive(secret)}
    if not kinds:
        return []
    repeats = []
    for word in _WORD.finditer(text):
        for secret in (word[0], word[0].rstrip("."), word[0].strip("*_.!?")):
            if secret in kinds:
                start = word.start() + word[0].index(secret)
                repeats.append(Found(start, start + len(secret), kinds[secret]))
                break
    return repeats

"""Read the colours in the formatting instructions of a DOC file."""

from collections.abc import Sequence

from citevault.sources.formats import colours
from citevault.sources.formats.colours import NONE, UNKNOWN, Colour
from citevault.sources.formats.word import backgrounds
from citevault.sources.formats.word.doc_file import Properties, number

# Most have two codes: one for any colour, and one from Word 97 for its sixteen.
TEXT_SHADING, PARAGRAPH_SHADING = (0xCA71, 0x4866), (0xC64D, 0x442D)
_COLOUR, _OLD_COLOUR, _HIGHLIGHT = 0x6870, 0x2A42, 0x2A0C
_CELL_SHADINGS, _OLD_CELL_SHADINGS = (0xD612, 0xD616, 0xD60C), 0xD609
_CELLS_IN_ONE_CODE = 22
_TABLE_STYLE, _TABLE_SHADING = 0x563A, 0xD660
_NO_PATTERN, _OLD_NO_PATTERN = 0xFFFF, 0x3F
_NUMBERED = dict(enumerate(backgrounds.HIGHLIGHTS.values(), start=1))


def text(layers: Sequence[Properties]) -> Colour:
    """Return the colour of text. The last of the layers is the strongest."""
    for layer in reversed(layers):
        if _COLOUR in layer:
            return _colour(layer[_COLOUR])
        if _OLD_COLOUR in layer:
            return _NUMBERED.get(number(layer[_OLD_COLOUR]), NONE)
    return NONE


def highlight(found: Properties) -> Colour:
    return _NUMBERED.get(number(found.get(_HIGHLIGHT, b"")), NONE)


def shading(layers: Sequence[Properties], codes: tuple[int, int]) -> Colour:
    operands = (layer[code] for layer in reversed(layers) for code in codes if code in layer)
    return _shading(next(operands, b""))


def cell(row: Properties, index: int) -> Colour:
    group, at = divmod(index, _CELLS_IN_ONE_CODE)
    shadings = row.get(_CELL_SHADINGS[min(group, 2)], b"")
    old_shadings = row.get(_OLD_CELL_SHADINGS, b"")
    own = _shading(shadings[10 * at : 10 * at + 10] or old_shadings[2 * index : 2 * index + 2])
    if not own and (_TABLE_STYLE in row or _TABLE_SHADING in row):
        return UNKNOWN
    return own


def _colour(data: bytes) -> Colour:
    is_automatic = data[3:] != b"\0"
    return NONE if is_automatic else colours.from_rgb(*data[:3])


def _shading(data: bytes) -> Colour:
    if len(data) == 2:
        bits = number(data)
        pattern = _NUMBERED.get(bits & 31, NONE)
        fill = _NUMBERED.get(bits >> 5 & 31, NONE)
        kind = bits >> 10
    else:
        pattern = _colour(data[:4])
        fill = _colour(data[4:8])
        kind = number(data[8:])
    if kind in (_NO_PATTERN, _OLD_NO_PATTERN):
        return NONE
    return backgrounds.shading(fill=fill, pattern=pattern, is_clear=kind == 0, is_solid=kind == 1)

"""Read the options of a shape in a PPT or DOC file, as Microsoft's [MS-ODRAW] has them."""

import struct
from collections.abc import Sequence

from citevault.sources.formats import colours
from citevault.sources.formats.colours import NONE, UNKNOWN, Colour
from citevault.sources.formats.slides.ppt_records import Record

GROUP, SHAPE = 0xF003, 0xF004
_OUTLINE = 0xF00A
_RECTANGLES = (1, 202)  # a plain one, and a text box
_OPTIONS, _MORE_OPTIONS = 0xF00B, 0xF122
_ROTATION, _WORD_ART, _PICTURE, _DESCRIPTION = 0x0004, 0x00C0, 0x0104, 0x0381
_FILL_KIND, _FILL_COLOUR, _FILL_OPACITY, _FILL_FLAGS = 0x0180, 0x0181, 0x0182, 0x01BF
_MODEL, _TABLE_FLAGS, _FLAGS = 0x0301, 0x039F, 0x03BF
_HIDDEN = 0x20002  # the flag, and the one that says it is set
_FILLED, _FILLED_IS_SET = 0x10, 0x100000
_HAS_DATA, _OPAQUE, _FROM_SCHEME = 0x8000, 0x10000, 0x08


class Options:
    def __init__(self, shape: Record) -> None:
        numbers: dict[int, int] = {}
        texts: dict[int, str] = {}
        for record in (*shape.all(_OPTIONS), *shape.all(_MORE_OPTIONS)):
            end = 6 * record.instance
            for key, value in struct.iter_unpack("<HI", record.data[:end]):
                numbers[key & 0x3FFF] = value
                if key & _HAS_DATA:  # the value is the size of data that follows the options
                    data = bytes(record.data[end : end + value])
                    texts[key & 0x3FFF] = data.decode("utf-16-le", "replace").rstrip("\0")
                    end += value
        self._numbers = numbers
        self.is_hidden = numbers.get(_FLAGS, 0) & _HIDDEN == _HIDDEN
        self.is_picture = _PICTURE in numbers
        self.is_table = bool(numbers.get(_TABLE_FLAGS, 0) & 1)
        self.is_turned = bool(numbers.get(_ROTATION))
        self.is_rectangle = any(each.instance in _RECTANGLES for each in shape.all(_OUTLINE))
        self.description = texts.get(_DESCRIPTION, "")
        self.word_art = texts.get(_WORD_ART, "")

    def fill(self, scheme: Sequence[Colour] = ()) -> Colour:
        numbers = self._numbers
        if self.is_picture:
            return UNKNOWN
        if numbers.get(_FILL_FLAGS, 0) & (_FILLED_IS_SET | _FILLED) == _FILLED_IS_SET:
            return NONE
        if _MODEL in numbers or numbers.get(_FILL_KIND):  # it is inherited, or is not solid
            return UNKNOWN
        if numbers.get(_FILL_OPACITY, _OPAQUE) != _OPAQUE:
            return UNKNOWN
        red, green, blue, kind = numbers.get(_FILL_COLOUR, 0xFFFFFF).to_bytes(4, "little")
        if kind == _FROM_SCHEME and red < len(scheme):
            return scheme[red]
        return colours.from_rgb(red, green, blue) if kind < _FROM_SCHEME else UNKNOWN

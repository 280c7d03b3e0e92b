"""Compare the colour of text with that of what lies behind it."""

import colorsys
import re
from functools import lru_cache
from typing import TypeAlias

Colour: TypeAlias = str
"""Six hexadecimal digits in capitals, `NONE` or `UNKNOWN`."""

NONE = ""
"""Nothing is set, so what lies further back shows through."""
UNKNOWN = "?"
"""A picture, a pattern, or whatever else we cannot work out. Text on it is kept."""
WHITE = "FFFFFF"
BLACK = "000000"

_HEX = re.compile("#?([0-9A-Fa-f]{6})")
_LARGEST_UNSEEN_DIFFERENCE = 6  # of 255. The palest grey that Office offers differs by 13.


def from_hex(text: str) -> Colour:
    if text in ("", "auto", "none", "transparent"):
        return NONE
    digits = _HEX.fullmatch(text)
    return digits[1].upper() if digits else UNKNOWN


def from_rgb(red: int, green: int, blue: int) -> Colour:
    return from_hex(f"{red:02X}{green:02X}{blue:02X}")


def with_lightness(colour: Colour, *, times: float, plus: float) -> Colour:
    """Return a lighter or darker variant of a theme's colour. Lightness runs from 0 to 1."""
    if colour in (NONE, UNKNOWN):
        return colour
    hue, lightness, saturation = colorsys.rgb_to_hls(*(at / 255 for at in bytes.fromhex(colour)))
    lightness = min(1, max(0, lightness * times + plus))
    return from_rgb(*(round(255 * at) for at in colorsys.hls_to_rgb(hue, lightness, saturation)))


@lru_cache(maxsize=1024)
def look_alike(first: Colour, second: Colour) -> bool:
    if first in (NONE, UNKNOWN) or second in (NONE, UNKNOWN):
        return False
    pairs = zip(bytes.fromhex(first), bytes.fromhex(second), strict=True)
    return all(abs(one - other) <= _LARGEST_UNSEEN_DIFFERENCE for one, other in pairs)

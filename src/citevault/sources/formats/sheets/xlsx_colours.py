"""Read the colours and fills of an XLSX workbook."""

from typing import Any

from citevault.sources.formats import colours, themes
from citevault.sources.formats.colours import BLACK, UNKNOWN, WHITE, Colour

_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))
_NUMBERED = (BLACK, WHITE, "FF0000", "00FF00", "0000FF", "FFFF00", "FF00FF", "00FFFF") * 2


class Palette:
    def __init__(self, *, theme: Any = None, styles: Any = None) -> None:
        self.named = {"lt1": WHITE, "dk1": BLACK} if theme is None else themes.palette(theme)
        own = [] if styles is None else styles.findall("{*}colors/{*}indexedColors/{*}rgbColor")
        self._numbered = dict(enumerate([_rgb(each) for each in own] or _NUMBERED))

    def colour(self, element: Any) -> Colour:
        if element is None:
            return UNKNOWN
        if "theme" in element.attrib:
            name = dict(enumerate(_THEME_ORDER)).get(int(element.get("theme")), "")
            base = self.named.get(name, UNKNOWN)
        elif "indexed" in element.attrib:
            base = self._numbered.get(int(element.get("indexed")), UNKNOWN)
        else:
            base = _rgb(element)
        tint = float(element.get("tint", 0))
        return colours.with_lightness(base, times=1 - abs(tint), plus=max(tint, 0))

    def fill(self, element: Any) -> Colour:
        """Return the colour of a cell that has this fill."""
        pattern = element.find("{*}patternFill")
        if pattern is None:
            return UNKNOWN
        kind = pattern.get("patternType", "none")
        if kind == "solid":
            return self.colour(pattern.find("{*}fgColor"))
        return WHITE if kind == "none" else UNKNOWN


def _rgb(element: Any) -> Colour:
    return colours.from_hex(element.get("rgb", "")[-6:]) or UNKNOWN  # Excel ignores the opacity

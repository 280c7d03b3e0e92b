"""Work out the colours and fills of DrawingML, which mostly refer to the file's theme."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from citevault.sources.formats import colours
from citevault.sources.formats.colours import NONE, UNKNOWN, Colour

Palette: TypeAlias = Mapping[str, Colour]
"""A theme's colours by their names, such as `accent1`."""

_FILLS = [f"{{*}}{kind}Fill" for kind in ("no", "solid", "grad", "blip", "patt", "grp")]
_PRESETS = {"white": colours.WHITE, "black": colours.BLACK}
_ALIASES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_WHOLE = 100_000


def palette(theme: Any) -> Palette:
    entries = theme.iterfind("{*}themeElements/{*}clrScheme/{*}*")
    named = {_name(entry): colour(entry, {}) for entry in entries}
    return named | {alias: named.get(name, UNKNOWN) for alias, name in _ALIASES.items()}


def colour(parent: Any, named: Palette) -> Colour:
    """Return the colour that an element such as `solidFill` holds."""
    element = parent.find("{*}*")
    if element is None:
        return UNKNOWN
    value = element.get("val", "")
    base = {
        "srgbClr": colours.from_hex(value),
        "sysClr": colours.from_hex(element.get("lastClr", "")),
        "schemeClr": named.get(value),
        "prstClr": _PRESETS.get(value),
    }.get(_name(element)) or UNKNOWN
    changes = {_name(each): each.get("val", "") for each in element.iterchildren("{*}*")}
    if not changes:
        return base
    if changes.keys() - {"lumMod", "lumOff"} or not all(map(str.isdecimal, changes.values())):
        return UNKNOWN
    return colours.with_lightness(
        base,
        times=int(changes.get("lumMod", _WHOLE)) / _WHOLE,
        plus=int(changes.get("lumOff", 0)) / _WHOLE,
    )


def fill(properties: Any, named: Palette) -> Colour | None:
    """Return the fill that the properties of a shape, cell or run set, or None if they set none."""
    element = None if properties is None else next(properties.iterchildren(*_FILLS), None)
    if element is None:
        return None
    if _name(element) == "solidFill":
        return colour(element, named)
    return NONE if _name(element) == "noFill" else UNKNOWN


def _name(element: Any) -> str:
    return str(element.tag.rpartition("}")[2])

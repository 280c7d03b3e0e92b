"""Work out the colours of a PPTX slide. `pages` are the roots of it, its layout and its master."""

from collections.abc import Sequence
from typing import Any

from citevault.sources.formats import drawingml, themes
from citevault.sources.formats.colours import NONE, UNKNOWN, WHITE, Colour
from citevault.sources.formats.themes import Palette

_FIRST_BACKGROUND_STYLE = "1001"


def palette(pages: Sequence[Any], theme: Any) -> Palette:
    """Return the theme's colours, also under the names such as `bg1` that the slide gives them."""
    named = {} if theme is None else dict(themes.palette(theme))
    for page in pages:
        for mapping in page.iter("{*}overrideClrMapping", "{*}clrMap"):
            return named | {alias: named.get(name, UNKNOWN) for alias, name in mapping.items()}
    return named


def background(pages: Sequence[Any], theme: Any, named: Palette) -> Colour:
    settings = (each for page in pages for each in page.iterfind("{*}cSld/{*}bg/{*}*"))
    setting = next(settings, None)
    if setting is None:
        return named.get("bg1", UNKNOWN)
    if drawingml.name(setting) == "bgPr":
        return themes.fill(setting, named) or WHITE
    if theme is None or setting.get("idx") != _FIRST_BACKGROUND_STYLE:
        return UNKNOWN
    # The theme's style is a fill in which `phClr` stands for the colour that the slide names.
    styles = theme.find(".//{*}bgFillStyleLst")
    return themes.fill(styles, {**named, "phClr": themes.colour(setting, named)}) or UNKNOWN


def fill(shapes: Sequence[Any], named: Palette) -> Colour:
    """Return the fill of a shape, which is given with the placeholders that it inherits from."""
    if drawingml.name(shapes[0]) not in ("sp", "cxnSp") or shapes[0].get("useBgFill"):
        return UNKNOWN
    for shape in shapes:
        if (own := themes.fill(shape.find("{*}spPr"), named)) is not None:
            return own
        for style in shape.iterfind("{*}style/{*}fillRef"):
            if style.get("idx") != "0":
                # A theme's first fill is the plain colour. The others are gradients of it.
                return themes.colour(style, named) if style.get("idx") == "1" else UNKNOWN
    return NONE

"""Read the strings and fonts of an XLSX workbook, which cells and comments share."""

from dataclasses import replace
from typing import Any

from citevault.sources.formats import drawingml
from citevault.sources.formats.colours import NONE
from citevault.sources.formats.rich_text import Position, Run, Style
from citevault.sources.formats.sheets.xlsx_colours import Palette

_TRUE = ("1", "true")
_POSITIONS: dict[str, Position] = {"superscript": "raised", "subscript": "lowered"}

String = list[tuple[str, Style | None]]
"""Its runs. One with no style of its own has that of the cell."""


def string(item: Any, palette: Palette | None = None) -> String:
    """Read a string, without the guide to pronunciation that Japanese text carries in `rPh`."""
    runs: String = []
    for child in item.iterchildren("{*}t", "{*}r"):
        if child.tag.endswith("t"):
            runs.append((drawingml.unescape(child.text or ""), None))
        else:
            font = child.find("{*}rPr")
            text = drawingml.unescape(child.findtext("{*}t", ""))
            runs.append((text, None if font is None else style(font, palette)))
    return runs


def style(font: Any, palette: Palette | None = None) -> Style:
    settings = {drawingml.name(each): each.get("val", "1") for each in font.iterchildren("{*}*")}
    return Style(
        font=settings.get("name") or settings.get("rFont", ""),
        bold=settings.get("b") in _TRUE,
        struck=settings.get("strike") in _TRUE,
        position=_POSITIONS.get(settings.get("vertAlign", ""), "normal"),
        points=float(settings.get("sz") or 0),
        colour=palette.colour(font.find("{*}color")) if palette else NONE,
    )


def strikes(look: Any) -> bool:
    """Whether the look of a conditional format or of a table's style strikes text out."""
    return any(style(font).struck for font in look.iter("{*}font"))


def runs(text: String, around: Style) -> list[Run]:
    return [
        Run(piece, replace(own, background=around.background) if own else around)
        for piece, own in text
    ]

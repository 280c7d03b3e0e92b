"""Read the strings and fonts of an XLSX workbook, which cells and comments share."""

from typing import Any

from citevault.sources.formats import drawingml
from citevault.sources.formats.rich_text import Position, Run, Style

_TRUE = ("1", "true")
_POSITIONS: dict[str, Position] = {"superscript": "raised", "subscript": "lowered"}

String = list[tuple[str, Style | None]]
"""Its runs. One with no style of its own has that of the cell."""


def string(item: Any) -> String:
    """Read a string, without the guide to pronunciation that Japanese text carries in `rPh`."""
    runs: String = []
    for child in item.iterchildren("{*}t", "{*}r"):
        if child.tag.endswith("t"):
            runs.append((drawingml.unescape(child.text or ""), None))
        else:
            font = child.find("{*}rPr")
            text = drawingml.unescape(child.findtext("{*}t", ""))
            runs.append((text, None if font is None else style(font)))
    return runs


def style(font: Any) -> Style:
    settings = {drawingml.name(each): each.get("val", "1") for each in font.iterchildren("{*}*")}
    return Style(
        font=settings.get("name") or settings.get("rFont", ""),
        bold=settings.get("b") in _TRUE,
        struck=settings.get("strike") in _TRUE,
        position=_POSITIONS.get(settings.get("vertAlign", ""), "normal"),
    )


def runs(text: String, around: Style) -> list[Run]:
    return [Run(piece, own or around) for piece, own in text]

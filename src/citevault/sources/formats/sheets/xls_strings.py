"""Read the fonts and formatted strings of an XLS workbook, which cells and text boxes share."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from citevault.sources.formats import colours
from citevault.sources.formats.colours import UNKNOWN, Colour
from citevault.sources.formats.rich_text import Position, Run, Style

_POSITIONS: dict[int, Position] = {1: "raised", 2: "lowered"}


def colour(index: int, book: Any) -> Colour:
    values = book.colour_map.get(index)
    return colours.from_rgb(*values) if values else UNKNOWN


def style(font_index: int, book: Any, background: Colour) -> Style:
    font = book.font_list[font_index]
    return Style(
        font=font.name,
        bold=font.weight > 400,
        struck=bool(font.struck_out),
        position=_POSITIONS.get(font.escapement, "normal"),
        points=font.height / 20,
        colour=colour(font.colour_index, book),
        background=background,
    )


def runs(text: str, first: Style, changes: Sequence[tuple[int, int]], book: Any) -> list[Run]:
    """Split a string where its font changes. Each change is a place and the index of a font."""
    if not changes:
        return [Run(text, first)]
    units = text.encode("utf-16-le", "surrogatepass")  # which is what the places count
    starts = [
        (0, first),
        *((at, style(font, book, first.background)) for at, font in changes if 2 * at < len(units)),
    ]
    return [
        Run(units[2 * start : 2 * end].decode("utf-16-le", "replace"), look)
        for (start, look), (end, _) in pairwise([*starts, (len(units), first)])
    ]

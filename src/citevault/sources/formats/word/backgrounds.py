"""Work out the colour behind the text of a word processor's file."""

from collections.abc import Sequence

from citevault.sources.formats import colours, rich_text
from citevault.sources.formats.colours import UNKNOWN, Colour
from citevault.sources.formats.word.content import Aside, Block, Paragraph, Table

HIGHLIGHTS = {
    "black": "000000",
    "blue": "0000FF",
    "cyan": "00FFFF",
    "green": "00FF00",
    "magenta": "FF00FF",
    "red": "FF0000",
    "yellow": "FFFF00",
    "white": "FFFFFF",
    "darkBlue": "000080",
    "darkCyan": "008080",
    "darkGreen": "008000",
    "darkMagenta": "800080",
    "darkRed": "800000",
    "darkYellow": "808000",
    "darkGray": "808080",
    "lightGray": "C0C0C0",
}
"""Word's sixteen colours, in the order in which DOC numbers them from 1."""


def shading(*, fill: Colour, pattern: Colour, is_clear: bool, is_solid: bool) -> Colour:
    """Return the colour of Word's shading, which draws a pattern over a fill."""
    if is_clear:
        return fill
    return (pattern or colours.BLACK) if is_solid else UNKNOWN


def apply(blocks: Sequence[Block], background: Colour) -> None:
    """Give text that has no shading of its own the colour of its cell, or else this one."""
    for block in blocks:
        match block:
            case Paragraph():
                block.runs = rich_text.on_background(block.runs, background)
                for attached in block.attached:
                    # A text box may float over anything.
                    apply([attached], background if isinstance(attached, Aside) else UNKNOWN)
            case Table():
                for row in block.rows:
                    for cell in row.cells:
                        apply(cell.blocks, cell.fill or background)
            case Aside():
                apply(block.blocks, background)

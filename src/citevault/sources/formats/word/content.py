"""What a word processor's file holds, in the same terms for each format."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from citevault.sources.formats.colours import NONE, UNKNOWN, Colour
from citevault.sources.formats.rich_text import Position, Run, position

PICTURE = "\ufffc"
"""Stands in a run for a picture that is set in the line."""
LINE_BREAK = "\u2028"
"""Stands in a run where its author broke the line. It is white space."""
TWIPS_IN_POINT = 20
_SMALLEST_SHIFT = 4


@dataclass(frozen=True)
class Role:
    """What a paragraph is to the document."""

    heading: int = 0
    """Its level from 1, or 0 for body text."""
    is_title: bool = False
    is_caption: bool = False
    in_contents: bool = False
    """Whether it is an entry in the table of contents."""
    label: str | None = None
    """The number or bullet of a list item or a heading."""
    depth: int = 0
    indent: float = 0
    """Where the text of a list item starts, in points."""


@dataclass
class Paragraph:
    runs: list[Run]
    role: Role = field(default_factory=Role)
    attached: list["Block"] = field(default_factory=list)
    """The notes, comments, text boxes and charts that are anchored in it."""


@dataclass
class Cell:
    blocks: list["Block"]
    left: float
    right: float
    """Its edges, in any unit that the whole table shares."""
    joins_above: bool = False
    joins_left: bool = False
    fill: Colour = NONE


@dataclass
class Row:
    cells: list[Cell]
    is_header: bool = False


@dataclass
class Table:
    rows: list[Row]


@dataclass
class Aside:
    """Text that is not part of the body, and is labelled as what it is."""

    label: str
    blocks: list["Block"]


@dataclass
class Picture:
    description: str = ""


@dataclass
class Written:
    """Markdown that another reader wrote, such as a chart's."""

    blocks: list[str]
    warnings: tuple[str, ...] = ()


Block: TypeAlias = Paragraph | Table | Aside | Picture | Written


@dataclass
class Content:
    body: list[Block]
    headers: list[list[Block]] = field(default_factory=list)
    footers: list[list[Block]] = field(default_factory=list)
    title: str | None = None
    """As the file's properties give it."""
    page_colour: Colour = UNKNOWN
    """It is unknown if a shape floats in the text, since any line could be drawn over that."""


def plain(text: str) -> list[Block]:
    return [Paragraph([Run(text)])]


def comment(author: str, blocks: list[Block]) -> Aside:
    return Aside(f"Comment by {author.strip()}" if author.strip() else "Comment", blocks)


def role(
    style_name: str, outline_level: int | None, *, label: str | None, depth: int, indent: float
) -> Role:
    """Tell a paragraph's role. Word stores its own styles' names in English, in any language.

    `outline_level` counts from 0, and is 9 for body text.
    """
    name = style_name.lower()
    kind, _, number = name.partition(" ")
    heading = 0
    if kind == "heading" and number.isdecimal():
        heading = int(number)
    elif outline_level is not None and 0 <= outline_level < 9:
        heading = outline_level + 1
    return Role(
        heading=heading,
        is_title=name == "title",
        is_caption=name == "caption",
        in_contents=kind in ("toc", "contents") and number.isdecimal(),
        label=label,
        depth=depth,
        indent=indent,
    )


def shifted(half_points: int) -> Position:
    """Name the position of text that was moved up or down by hand. A nudge changes no meaning."""
    return position(half_points) if abs(half_points) >= _SMALLEST_SHIFT else "normal"


def placeholder(prompt: str) -> str:
    """Write the prompt of a control that nobody filled in, which must not pass for an answer."""
    return f"[placeholder: {prompt.strip()}]" if prompt.strip() else ""


def choice(entries: Sequence[str], chosen: int) -> str:
    """Return what a drop-down list shows."""
    return entries[chosen] if 0 <= chosen < len(entries) else ""

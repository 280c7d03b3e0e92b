"""Where to draw the pages that lead to one, and those that it leads to."""

from collections.abc import Sequence
from dataclasses import dataclass

from citevault.wiki.pages import Page

MOST = 12
"""On each side."""
WIDTH, ROW, LABEL_CHARS = 640, 30, 24
LEFT, RIGHT = 190, 450


@dataclass(frozen=True)
class Node:
    id: str
    title: str
    x: int
    y: int

    @property
    def label(self) -> str:
        return self.title if len(self.title) <= LABEL_CHARS else f"{self.title[: LABEL_CHARS - 1]}…"


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    nodes: list[Node]
    left_out: int


def drawn(incoming: Sequence[Page], outgoing: Sequence[Page]) -> Drawing:
    sides = {LEFT: incoming[:MOST], RIGHT: outgoing[:MOST]}
    height = ROW * (max(2, *map(len, sides.values())) + 1)
    nodes = [
        Node(page.id, page.title, x, (height + ROW * (2 * at + 1 - len(side))) // 2)
        for x, side in sides.items()
        for at, page in enumerate(side)
    ]
    return Drawing(WIDTH, height, nodes, len(incoming) + len(outgoing) - len(nodes))

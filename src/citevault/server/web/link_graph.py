"""Lay out a page's link graph: pages that link to it on the left, and its links on the right."""

from collections.abc import Sequence
from dataclasses import dataclass

from citevault.wiki.pages import Page

MOST_PER_SIDE = 12
LABEL_CHARS = 24
# In pixels.
WIDTH = 640
ROW_HEIGHT = 30
LEFT_X = 190
RIGHT_X = 450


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


def lay_out(incoming: Sequence[Page], outgoing: Sequence[Page]) -> Drawing:
    """Place each side's pages in a column, centred vertically."""
    columns = {LEFT_X: incoming[:MOST_PER_SIDE], RIGHT_X: outgoing[:MOST_PER_SIDE]}
    rows = max(2, len(columns[LEFT_X]), len(columns[RIGHT_X]))
    height = ROW_HEIGHT * (rows + 1)
    nodes = []
    for x, pages in columns.items():
        top = (height - ROW_HEIGHT * (len(pages) - 1)) // 2
        for row, page in enumerate(pages):
            nodes.append(Node(id=page.id, title=page.title, x=x, y=top + ROW_HEIGHT * row))
    left_out = len(incoming) + len(outgoing) - len(nodes)
    return Drawing(width=WIDTH, height=height, nodes=nodes, left_out=left_out)

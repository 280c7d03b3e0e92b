"""Extract an Obsidian canvas: its cards under their groups' names, then the arrows between them."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from citevault.errors import TooLarge
from citevault.evidence.markup import plain
from citevault.sources.formats import json_text, markdown_html, writer
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.json_text import Record, record, records, string
from citevault.sources.formats.nesting import has_heading, nested
from citevault.sources.formats.types import Document, Extraction

# Each card is compared with each group.
MOST_COMPARISONS = 5_000_000
_NAME_CHARS = 100

Box = tuple[float, float, float, float]
"""Its top, left, bottom and right."""


def extract(document: Document) -> Extraction:
    canvas = json_text.parse(decode(document), "canvas")
    if not isinstance(canvas, dict):
        raise json_text.damaged("canvas", "it has no cards")
    nodes = sorted(records(canvas.get("nodes")), key=_box)
    by_id = {string(node.get("id")): node for node in nodes}
    arrows = "\n".join(_arrow(edge, by_id) for edge in records(canvas.get("edges")))
    blocks = list(_grouped_cards(nodes))
    if arrows:
        blocks += ["# Connections", arrows]
    return writer.assemble([(None, blocks)])


def _grouped_cards(nodes: list[Record]) -> Iterator[str]:
    groups = [
        (_box(node), label)
        for node in nodes
        if node.get("type") == "group" and (label := writer.clean(string(node.get("label"))))
    ]
    if len(groups) * len(nodes) > MOST_COMPARISONS:
        raise TooLarge(
            f"It has {len(nodes):,} cards and {len(groups):,} groups; the limit on one number"
            f" times the other is {MOST_COMPARISONS:,}.",
            "Split it.",
        )
    groups.sort(key=lambda group: group[0][0] - group[0][2])  # the outermost first
    cards: dict[str, list[str]] = {"": []}
    for node in nodes:
        own = _box(node)
        heading = " › ".join(label for box, label in groups if _holds(box, own))
        if node.get("type") != "group":
            cards.setdefault(heading, []).append(_card(node))
        elif heading:
            cards.setdefault(heading, [])
    for heading, texts in cards.items():
        yield writer.heading(1, heading)
        for text in texts:
            yield text
            # What heads one card says nothing of the next. A rule ends a label, and an empty
            # heading ends a heading.
            yield "##" if has_heading(text) else "---"


def _card(node: Record) -> str:
    if node.get("type") == "text":
        text, _ = markdown_html.resolved(string(node.get("text")), read_linked=None)
        return nested(text, 1).strip("\n")
    if node.get("type") == "file":
        return f"Note: [[{writer.clean(string(node.get('file')) + string(node.get('subpath')))}]]"
    if node.get("type") == "link":
        return writer.paragraph(f"Link: {string(node.get('url'))}")
    return writer.not_read("card")


def _arrow(edge: Record, nodes: dict[str, Record]) -> str:
    start, end = (_name(record(nodes.get(string(edge.get(at))))) for at in ("fromNode", "toNode"))
    points_back = edge.get("fromEnd") == "arrow"
    points_on = edge.get("toEnd") != "none"
    if points_back and not points_on:
        start, end = end, start
    sign = "↔" if points_back and points_on else "→" if points_back or points_on else "—"
    steps = filter(None, [start, writer.clean(string(edge.get("label"))), end])
    return "- " + f" {sign} ".join(steps)


def _name(node: Record) -> str:
    """What a card is called: its first line, its label, or what it shows."""
    first_line = plain(string(node.get("text")).strip().partition("\n")[0], "markdown")
    file = PurePosixPath(string(node.get("file"))).stem
    name = writer.clean(first_line or string(node.get("label")) or file or string(node.get("url")))
    if len(name) > _NAME_CHARS:
        return name[:_NAME_CHARS].rsplit(" ", 1)[0] + " …"
    return name or "(empty card)"


def _box(node: Record) -> Box:
    y, x, height, width = (float(node.get(name) or 0) for name in ("y", "x", "height", "width"))
    return y, x, y + height, x + width


def _holds(outer: Box, inner: Box) -> bool:
    starts_before = outer[0] <= inner[0] and outer[1] <= inner[1]
    return starts_before and inner[2] <= outer[2] and inner[3] <= outer[3]

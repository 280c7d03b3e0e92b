"""Put a slide's shapes in reading order, by cutting it along the empty strips between them."""

from collections.abc import Callable
from itertools import pairwise
from statistics import median
from typing import NamedTuple

# Cutting takes time that grows faster than the number of shapes. More than this are a drawing.
_MOST_SHAPES = 200
# Boxes are drawn larger than their text, so neighbours often overlap by this share of their size.
_OVERLAP = 0.08


class Box(NamedTuple):
    """In any unit."""

    left: float
    top: float
    width: float
    height: float


class Placed(NamedTuple):
    box: Box | None
    blocks: list[str]


class _Item(NamedTuple):
    box: Box
    made: int
    """Its place in the file, which is mostly the order in which the shapes were made."""
    is_label: bool


def reading_order(shapes: list[Placed]) -> list[Placed]:
    items = [
        _Item(box=shape.box, made=index, is_label=shape.blocks[-1].endswith(":"))
        for index, shape in enumerate(shapes)
        if shape.box
    ]
    unplaced = [shape for shape in shapes if not shape.box]
    return unplaced + [shapes[item.made] for item in _in_order(items)]


def order_of(boxes: list[Box]) -> list[int]:
    """Return the indexes of some boxes, in reading order."""
    items = [_Item(box=box, made=index, is_label=False) for index, box in enumerate(boxes)]
    return [item.made for item in _in_order(items)]


def _in_order(items: list[_Item]) -> list[_Item]:
    return _ordered(items) if len(items) <= _MOST_SHAPES else _from_the_top(items)


def _from_the_top(items: list[_Item]) -> list[_Item]:
    return sorted(items, key=lambda item: (item.box.top, item.box.left))


def _ordered(items: list[_Item]) -> list[_Item]:
    rows = _rows(items)
    columns = _columns(items)
    if len(columns) > 1:
        parts = rows if len(rows) > 1 and _reads_across(rows, columns) else columns
    elif len(rows) > 1:
        parts = _sections(rows)
    else:
        return _from_the_top(items)
    return [item for part in parts for item in _ordered(part)]


def _sections(rows: list[list[_Item]]) -> list[list[_Item]]:
    """Join the rows that share columns, between the wide shapes above and below them."""
    sections = [rows[0]]
    for row in rows[1:]:
        if len(_columns(sections[-1])) > 1 and len(_columns(sections[-1] + row)) > 1:
            sections[-1] = sections[-1] + row
        else:
            sections.append(row)
    return sections


def _reads_across(rows: list[list[_Item]], columns: list[list[_Item]]) -> bool:
    """Whether a grid holds labels with their values, and not captions with text under them."""
    first, second = columns[:2]
    if not all(len(row) > 1 for row in rows):
        return False
    if all(item.is_label for item in first) and not any(item.is_label for item in second):
        return True
    if median(item.box.width for item in first) < 0.6 * median(item.box.width for item in second):
        return True
    was_made_by_row = all(
        max(item.made for item in above) < min(item.made for item in below)
        for above, below in pairwise(rows)
    )
    return was_made_by_row and len(rows) > 2 and _gap(columns, _across) < _gap(rows, _down)


def _across(item: _Item) -> tuple[float, float]:
    return item.box.left, item.box.width


def _down(item: _Item) -> tuple[float, float]:
    return item.box.top, item.box.height


def _rows(items: list[_Item]) -> list[list[_Item]]:
    return _strips(items, _down)


def _columns(items: list[_Item]) -> list[list[_Item]]:
    return _strips(items, _across)


def _strips(items: list[_Item], span: Callable[[_Item], tuple[float, float]]) -> list[list[_Item]]:
    strips: list[list[_Item]] = []
    end = float("-inf")
    for item in sorted(items, key=span):
        start, length = span(item)
        if start + _OVERLAP * length > end:
            strips.append([])
        strips[-1].append(item)
        end = max(end, start + (1 - _OVERLAP) * length)
    return strips


def _gap(strips: list[list[_Item]], span: Callable[[_Item], tuple[float, float]]) -> float:
    return median(
        min(span(item)[0] for item in after) - max(sum(span(item)) for item in before)
        for before, after in pairwise(strips)
    )

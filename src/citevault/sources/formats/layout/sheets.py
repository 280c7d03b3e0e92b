"""Part tables that stand side by side, as in a printed sheet, and cells that overflow there."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from citevault.sources.formats.layout.runs import NUMBER, Line, Run
from citevault.sources.formats.layout.wrapping import unwrap

_NARROWEST_EMPTY_COLUMN = 2.5
"""In font sizes."""


def without_overprinting(lines: list[Line]) -> list[Line]:
    """Join the top of a cell that is printed over the row above to the rest of that cell."""
    by_order = {run.order: run for line in lines for run in line}
    tops: dict[int, Run] = {}  # by the order of the run that each stands above
    found = []
    for printed in lines:
        line = [
            replace(run, text=unwrap([tops[run.order].text, run.text]))
            if run.order in tops
            else run
            for run in printed
        ]
        overflowing = [
            max(pair, key=lambda run: run.order)
            for pair in pairwise(line)
            if pair[1].left < pair[0].right - pair[0].size
        ]
        moved = [run for run in overflowing if _is_above(run, by_order.get(run.order + 1))]
        found.append([run for run in line if run not in moved])
        tops |= {run.order + 1: run for run in moved}
    return found


def side_by_side(
    lines: list[Line], columns: list[tuple[float, float]], *, is_sheet: bool
) -> Iterator[list[Line]]:
    """Yield the lines of each table, from left to right. Each has two columns or more."""
    for at in range(2, len(columns) - 1):
        end, start = columns[at - 1][1], columns[at][0]
        is_wide = start - end >= _NARROWEST_EMPTY_COLUMN * lines[0][0].size
        is_drawn_late = lines[0][-1].order > lines[-1][0].order
        if not (is_wide or is_drawn_late or lines[0][0].estimated):
            continue
        left = [part for line in lines if (part := [run for run in line if run.left < end])]
        right = [part for line in lines if (part := [run for run in line if run.left >= end])]
        last = [line[-1] for line in left if line[-1].right > columns[at - 1][0]]
        first = [line[0] for line in right if line[0].left < columns[at][1]]
        # Figures with no labels of their own belong to the table on their left.
        has_labels = len(first) > 1 and all(map(_is_label, first))
        if not has_labels or len(last) < 2 or any(run.right > start for run in last):
            continue
        is_set_apart = is_wide and (
            (is_sheet and _are_set_apart(left, right, last, first))
            or _are_ruled_apart(last, first)
            or _are_two_tables(left, right)
        )
        # A scan has no order of drawing, so there the words and the room between them must tell.
        if first[0].estimated and not is_set_apart:
            is_set_apart = _look_like_two(left, right, columns[at - 2 : at + 2], is_wide=is_wide)
        if is_set_apart or _are_drawn_in_turn(left, right):
            yield left
            yield from side_by_side(right, columns[at:], is_sheet=is_sheet)
            return
    yield lines


def _is_above(run: Run, other: Run | None) -> bool:
    if other is None or not 0.8 * run.size < other.baseline - run.baseline < 1.5 * run.size:
        return False
    return other.left < run.right and run.left < other.right


def _is_label(run: Run) -> bool:
    return sum(map(str.isalpha, run.text)) > sum(map(str.isdigit, run.text))


def _have_rows(left: list[Line], right: list[Line]) -> bool:
    return min(sum(len(line) > 1 for line in half) for half in (left, right)) > 1


def _are_drawn_in_turn(left: list[Line], right: list[Line]) -> bool:
    if not _have_rows(left, right):
        return False
    orders = [[run.order for line in half for run in line] for half in (left, right)]
    is_drawn_by_rows = left[0][-1].order < left[-1][0].order
    return is_drawn_by_rows and max(orders[0]) < min(orders[1])


def _are_two_tables(left: list[Line], right: list[Line]) -> bool:
    """Whether the second has the same header, or rows of its own."""
    if not _have_rows(left, right):
        return False
    if len(left[0]) > 1 and [run.text for run in left[0]] == [run.text for run in right[0]]:
        return True
    # Each is a list of labels with their figures, and they are not equally long.
    has_figures = all(NUMBER.fullmatch(line[-1].text) for line in (*left[1:], *right[1:]))
    return has_figures and len(right) > len(left) and all(len(line) > 1 for line in right)


def _look_like_two(
    left: list[Line], right: list[Line], columns: list[tuple[float, float]], *, is_wide: bool
) -> bool:
    """Whether the halves of a scan are two tables. `columns` are two on each side of the gap."""
    halves = [[line for line in half if len(line) > 1] for half in (left, right)]
    if min(map(len, halves)) < 2:
        return False
    # One table would give no two columns the same name.
    left_names, right_names = ([run.text.casefold() for run in half[0]] for half in halves)
    is_header = all(map(_is_label, (*halves[0][0], *halves[1][0])))
    if is_header and left_names[1:] == right_names[1:]:
        return True
    before, middle, after = (other[0] - one[1] for one, other in pairwise(columns))
    steps = [other[0] - one[0] for one, other in pairwise(columns)]
    # Among equally wide columns, one with short entries leaves a wide gap too.
    are_equally_wide = max(steps) < 1.15 * min(steps)
    if is_wide and middle > 2 * max(before, after) and not are_equally_wide:
        return True
    if not all(map(_has_labels_and_figures, halves)):
        return False
    # Where the labels fill their columns, it is chance that those are as wide as the others.
    are_equally_wide = are_equally_wide and max(before, after) > 2 * left[0][0].size
    have_titles = len(left[0]) == len(right[0]) == 1
    have_totals = halves[0][-1][0].text == halves[1][-1][0].text
    return (
        have_titles or have_totals or (middle > 1.2 * max(before, after) and not are_equally_wide)
    )


def _has_labels_and_figures(lines: list[Line]) -> bool:
    return all(_is_label(label) and not any(map(_is_label, values)) for label, *values in lines[1:])


def _are_ruled_apart(last: list[Run], first: list[Run]) -> bool:
    """Whether the cells of two columns have rules of their own, with room between them."""
    ends = [run.cell[1] for run in last if run.cell]
    starts = [run.cell[0] for run in first if run.cell]
    is_ruled = len(ends) == len(last) and len(starts) == len(first)
    return is_ruled and min(starts) - max(ends) > last[0].size


def _are_set_apart(left: list[Line], right: list[Line], last: list[Run], first: list[Run]) -> bool:
    """Whether the gap between two columns is an empty column, and not the rest of a wide one."""
    if left[0][0].text == right[0][0].text:  # the same header again
        return True
    steps = [other.left - run.left for run, other in pairwise([*left[0], *right[0]])]
    if len(left[0]) > 1 and len(right[0]) > 1:
        steps[len(left[0]) - 1] /= 2
        if _are_equal(steps):  # the columns are equally wide, and one of them is missing
            return True
    if len(right) > len(left):  # it has rows of its own
        return True
    # A sheet sets figures at their cell's right edge and text at its left, so the two would meet.
    figures = last[1:]
    is_left_aligned = _are_equal([run.left for run in last])
    is_centred = _are_equal([(run.left + run.right) / 2 for run in last])
    return (
        not any(map(_is_label, figures))
        and _are_equal([run.right for run in figures])
        and _are_equal([run.left for run in first])
        and not (is_left_aligned or is_centred)
    )


def _are_equal(places: list[float]) -> bool:
    return max(places) - min(places) < 1

"""Tell the columns of a slide from a table, so that each stays under its caption."""

from collections.abc import Iterator
from itertools import pairwise

from citevault.sources.formats.layout.paragraphs import same_size
from citevault.sources.formats.layout.runs import BULLET, NUMBER, Line, Run, into_lines, joined

_MOST_LINES = 60


def is_slide(*, width: float, height: float, size: float) -> bool:
    """Whether the page is wide and its letters large: 12 points on a slide of the usual size."""
    return width > 1.25 * height and size > 0.022 * height


def parts(runs: list[Run]) -> Iterator[list[Run]]:
    """Yield each column alone, and what lies above and below the columns, in reading order."""
    lines = [_join_bullets(line) for line in into_lines(runs)]
    if len(lines) <= _MOST_LINES:
        for start in range(len(lines)):
            if columns := _columns_from(lines[start:]):
                top = min(run.baseline for column in columns for run in column)
                bottom = max(run.baseline for column in columns for run in column)
                rest = sorted((run for line in lines for run in line), key=lambda run: run.order)
                yield [run for run in rest if run.baseline < top]
                yield from columns
                yield from parts([run for run in rest if run.baseline > bottom])
                return
            if len(lines[start]) > 1 and lines[start + 1 :] and len(lines[start + 1]) > 1:
                break  # a table has begun, and its later rows are no captions
    yield runs


def _join_bullets(line: Line) -> Line:
    found: Line = []
    for run in line:
        if found and BULLET.fullmatch(f"{found[-1].text} "):
            found[-1] = joined([found[-1], run])
        else:
            found.append(run)
    return found


def _columns_from(lines: list[Line]) -> list[list[Run]]:
    """Return the columns that start with the runs of the first line, if there are such."""
    columns = [[run] for run in lines[0]]
    if len(columns) < 2:
        return []
    found: list[list[Run]] = []
    for line in lines[1:]:
        for run in line:
            above = [column for column in columns if any(_overlap(run, each) for each in column)]
            if len(above) != 1 or run.cell:
                return found
            above[0].append(run)
        if _are_columns(columns):
            found = [list(column) for column in columns]
        elif len(line) > 1 and not _are_drawn_in_turn(columns):
            # A further row shows that the first ones were a table's too, unless it has captions.
            return found if found and _starts_anew(line, found[0]) else []
    return found


def _starts_anew(line: Line, column: list[Run]) -> bool:
    """Whether the line is set like the column's caption, and unlike the text beneath that."""
    caption, first = column[:2]
    if BULLET.match(first.text):
        return not BULLET.match(line[0].text)
    return all(_are_alike(run, caption) and not _are_alike(run, first) for run in line)


def _are_alike(one: Run, other: Run) -> bool:
    return same_size(one, other) and one.bold == other.bold


def _overlap(one: Run, other: Run) -> bool:
    return one.left < other.right and other.left < one.right


def _are_drawn_in_turn(columns: list[list[Run]]) -> bool:
    """Whether the text beneath the captions is drawn one column after the other."""
    if columns[0][0].estimated:  # a scan has no order, so the text must show it
        return all(len(column) <= 2 or _is_running_text(column[1:]) for column in columns)
    orders = sorted([run.order for run in column[1:]] for column in columns if column[1:])
    return all(max(one) < min(other) for one, other in pairwise(orders))


def _is_running_text(runs: list[Run]) -> bool:
    """Whether the lines are a list or a wrapped sentence, and so no cells of a table."""
    first, second = runs[0].text, runs[1].text
    return bool(BULLET.match(first)) or (first[0].isupper() and second[0].islower())


def _are_columns(columns: list[list[Run]]) -> bool:
    if min(map(len, columns)) < 2 or not _are_drawn_in_turn(columns):
        return False
    if all(BULLET.match(column[1].text) or BULLET.match(column[0].text) for column in columns):
        return True
    # Bare figures need the labels on their left.
    has_figures = [all(NUMBER.fullmatch(run.text) for run in column[1:]) for column in columns]
    if any(has_figures) and not all(has_figures):
        return False
    captions = [column[0] for column in columns]
    if not all(_are_alike(one, other) for one, other in pairwise(captions)):
        return False
    if _share_a_word(captions) or _share_a_word([column[1] for column in columns]):
        return True
    if max(map(len, columns)) == 2:  # with no more to go by, it may be a header and one row
        return False
    # Lines that stand level may be the rows of a table, and are safe to read as such.
    levels = {tuple(round(run.baseline) for run in column) for column in columns}
    is_wrapped = any(run.text[0].islower() for run in columns[0][2:])
    return (len(levels) > 1 or is_wrapped) and all(map(_has_caption, columns))


def _has_caption(column: list[Run]) -> bool:
    caption, first = column[:2]
    is_apart = first.baseline - caption.baseline > 2 * first.size
    return is_apart or caption.size > 1.1 * first.size or (caption.bold and not first.bold)


def _share_a_word(runs: list[Run]) -> bool:
    """Whether the runs are worded alike, as "Option A" and "Option B" are."""
    firsts = {run.text.split()[0] for run in runs}
    lasts = {run.text.split()[-1] for run in runs}
    return len(firsts) == 1 or len(lasts) == 1

"""Group the lines of a table into its rows, by their spacing and by how their cells wrap."""

from itertools import pairwise

from citevault.sources.formats.layout.columns import Columns
from citevault.sources.formats.layout.runs import NUMBER, Line, Run
from citevault.sources.formats.layout.wrapping import goes_on, is_full

# In font sizes.
_NARROWEST_LINE_SPACING = 0.85
_WIDEST_LINE_SPACING = 1.5


def drop(above: Line, below: Line) -> float:
    return below[0].baseline - above[0].baseline - above[0].depth


def group(lines: list[Line], columns: Columns) -> list[list[Line]]:
    """Return the lines of each row. A cell that is centred beside two rows is in both."""
    drops = [0, *(drop(above, below) for above, below in pairwise(lines))]
    row_drop = sorted(drops[1:])[(len(drops) - 1) * 3 // 4]
    in_bands = _lines_within_bands(lines, drops, columns)
    rows: list[list[Line]] = []
    row_is_open = False
    for at, line in enumerate(lines):
        if _is_between_rows(lines, at, columns):
            rows[-1].append(line)
            rows.append([line])
            row_is_open = True
            continue
        starts_next_row = at not in in_bands and _starts_next_row(lines, at, columns)
        wraps = at in in_bands
        if rows and not (wraps or starts_next_row):
            wraps = _wraps(line, rows[-1], drops[at], row_drop, columns)
            wraps = wraps or (len(rows) > 1 and _completes(line, rows[-1], columns))
        if not (wraps or row_is_open):
            rows.append([])
        rows[-1].append(line)
        row_is_open = starts_next_row
    return rows


def _lines_within_bands(lines: list[Line], drops: list[float], columns: Columns) -> set[int]:
    """Return the lines that go on with a row which a wider gap sets off from the next."""
    spacings = [each for each in drops[1:] if each > 0.9 * lines[0][0].size]
    margin = 1.3 if lines[0][0].estimated else 1.15
    widest = margin * min(spacings, default=0)
    starts = [at for at, each in enumerate(drops) if not at or each > widest]
    if len(starts) < 2:
        return set()
    return {
        at
        for start, end in pairwise([*starts, len(lines)])
        if _is_one_row(lines[start:end], columns)
        for at in range(start + 1, end)
    }


def _is_one_row(band: list[Line], columns: Columns) -> bool:
    """Whether some cell has only one line, and the tallest is a text that wraps."""
    if len(band) < 2 or any(run.depth for line in band for run in line):
        return False
    cells: dict[int, list[Run]] = {}
    for line in band:
        for run in line:
            cells.setdefault(columns.first(run), []).append(run)
    if any(run.starts_cell for cell in cells.values() for run in cell[1:]):
        return False
    tallest = max(cells.values(), key=len)
    right = columns.edges[columns.first(tallest[0])][1]
    return (
        min(map(len, cells.values())) == 1
        and all(sum(map(_is_figure, cell)) < 2 for cell in cells.values())
        and any(run.text[0].islower() for run in tallest[1:])
        and all(goes_on(above, below, right=right) for above, below in pairwise(tallest))
    )


def _is_between_rows(lines: list[Line], at: int, columns: Columns) -> bool:
    """Whether the line lies between two rows of figures, in columns that they leave free."""
    if not 0 < at < len(lines) - 1:
        return False
    above, line, below = lines[at - 1 : at + 2]
    if max(drop(above, line), drop(line, below)) > _NARROWEST_LINE_SPACING * line[0].size:
        return False
    if not (any(map(_is_figure, above)) and any(map(_is_figure, below))):
        return False
    return max(map(columns.first, line)) < min(map(columns.first, above + below))


def _starts_next_row(lines: list[Line], at: int, columns: Columns) -> bool:
    """Whether a lone line is the top of a tall cell in the row beneath it."""
    if not 0 < at < len(lines) - 1 or len(lines[at]) > 1:
        return False
    below = next((line for line in lines[at + 1 : at + 8] if len(line) > 1), None)
    if below is None:
        return False
    run, following = lines[at][0], lines[at + 1][0]
    is_drawn_by_rows = lines[0][-1].order < below[0].order
    if is_drawn_by_rows and below[0].order < run.order < below[-1].order:
        return True
    # Accounts set the figures beside the last line of a long label.
    if columns.first(run) or columns.first(following) or run.text[0].islower():
        return False
    is_nearer = drop(lines[at], lines[at + 1]) < 0.95 * drop(lines[at - 1], lines[at])
    is_long = run.right - run.left > 0.6 * (columns.edges[0][1] - columns.edges[0][0])
    return (
        (following.text[0].islower() or is_nearer)
        and is_long
        and " " in run.text
        and not following.starts_cell
        and goes_on(run, following, right=columns.edges[0][1])
    )


def _wraps(
    line: Line, row: list[Line], line_drop: float, row_drop: float, columns: Columns
) -> bool:
    """Whether the line only holds the rest of the cells above it."""
    if all(run.starts_cell for run in line) or line_drop > _WIDEST_LINE_SPACING * line[0].size:
        return False
    above = {columns.first(run): run for each in row for run in each}
    places = list(map(columns.first, line))
    if len(line) == 1 and places[0] in above and not _are_aligned(above[places[0]], line[0]):
        return False
    has_label = places[0] == 0
    is_wrapped = all(
        at in above
        and " " in above[at].text
        and goes_on(above[at], run, right=columns.edges[at][1])
        for at, run in zip(places, line, strict=True)
    )
    if is_wrapped and not has_label and len(line) < len(above) - 1 + (len(line) == 1):
        return True
    if any(map(_is_figure, line)):
        return False
    lower_case = all(run.text[0].islower() for run in line)
    return line_drop < 0.85 * row_drop or (len(set(places)) < len(columns.edges) and lower_case)


def _completes(line: Line, row: list[Line], columns: Columns) -> bool:
    """Whether the line goes on with the sentences of a row that still lacks some cells."""
    above = {columns.first(run): run for each in row for run in each}
    pairs = [(above[at], run, at) for run in line if (at := columns.first(run)) in above]
    line_drop = drop(row[-1], line) / line[0].size
    if not pairs:  # it fills the cells that are centred beside the others
        return line_drop < _NARROWEST_LINE_SPACING
    if not row[0][0].text[0].isupper():
        return False
    is_open = len(above) < len(columns.edges) or line_drop < _NARROWEST_LINE_SPACING
    return (
        is_open
        and line_drop < _WIDEST_LINE_SPACING
        and all(
            run.text[0].islower()
            and not run.starts_cell
            and is_full(last, run, right=columns.edges[at][1])
            for last, run, at in pairs
        )
    )


def _are_aligned(one: Run, other: Run) -> bool:
    """Whether they start, end or are centred at the same place, but for an indent."""
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right)) < 3 * one.size


def _is_figure(run: Run) -> bool:
    return NUMBER.fullmatch(run.text) is not None

"""Mend a table's row that a page break has cut in two."""

from dataclasses import replace

from citevault.sources.formats.layout import rows
from citevault.sources.formats.layout.paragraphs import ends_sentence, same_size
from citevault.sources.formats.layout.runs import NUMBER, Line, Run
from citevault.sources.formats.layout.tables import Table
from citevault.sources.formats.layout.wrapping import unwrap

_WIDEST_PARAGRAPH_SPACING = 2.5
"""In font sizes."""


def take_tails(table: Table, lines: list[Line]) -> tuple[dict[int, str], list[Line]]:
    """Return the whole last row of `table`, and the next page's `lines` without its cells' ends."""
    row = table.rows[-1]
    start = _lines_of_repeated_header(table, lines)
    if start == len(lines) or not _starts_tails(lines[start], table):
        return row, lines
    tails: dict[int | None, list[str]] = {_column(run, table): [] for run in lines[start]}
    end = start + 1
    while end < len(lines) and _goes_on(lines[end - 1], lines[end], table, columns=set(tails)):
        end += 1
    for line in lines[start:end]:
        for run in line:
            tails[_column(run, table)].append(run.text)
    whole = {column: unwrap([text, *tails.get(column, [])]) for column, text in row.items()}
    rest = lines[end:]
    if not rest or len(rest[0]) == 1:  # no row is left for a header to name
        return whole, rest
    # The header moves down to the next row, so that no gap parts the two.
    height = rest[0][0].baseline - lines[start][0].baseline
    header = [
        [replace(run, baseline=run.baseline + height) for run in line] for line in lines[:start]
    ]
    return whole, [*header, *rest]


def _lines_of_repeated_header(table: Table, lines: list[Line]) -> int:
    names = " ".join(table.rows[0].values())
    count = 0
    while count < len(lines) and all(run.text in names for run in lines[count]):
        count += 1
    return count if any(len(line) > 1 for line in lines[:count]) else 0


def _starts_tails(line: Line, table: Table) -> bool:
    """Whether each run goes on with the cell above it, and so the line is no row of its own."""
    row = table.rows[-1]
    columns = [at for run in line if (at := _column(run, table)) is not None and at in row]
    if len(columns) < len(line):
        return False
    cells = list(zip(line, columns, strict=True))
    if any(_holds_figures(table, column) for column in columns):
        return False
    # A line that lacks what every row has, such as a label, is no row.
    required = set.intersection(*(set(each) for each in table.rows[1:] or [row]))
    lacking = required.difference(columns)
    is_cut = 0 in lacking or any(_is_broken_off(run, table, column) for run, column in cells)
    if lacking and is_cut and all(_may_be_tail(run, table, column) for run, column in cells):
        return True
    is_alone = len(line) < len(row) - 1
    return all(_is_tail(run, table, column, is_alone=is_alone) for run, column in cells)


def _is_broken_off(run: Run, table: Table, column: int) -> bool:
    """Whether the cell is unfinished: a label that wraps, or a sentence among whole ones."""
    *earlier, cell = [row[column] for row in table.rows[1:] if column in row] or [""]
    if ends_sentence(cell):
        return False
    if column == 0:
        return _lines_filled(run, table, column) > 1.5 and run.right < table.edges[1][0]
    return bool(earlier) and all(map(ends_sentence, earlier))


def _holds_figures(table: Table, column: int) -> bool:
    return NUMBER.fullmatch(table.rows[-1][column]) is not None


def _may_be_tail(run: Run, table: Table, column: int) -> bool:
    """Whether the run is set like the cell above, and that reached the last line of its page."""
    above = [each for line in table.last_row for each in line if _column(each, table) == column]
    if not above:
        return False
    left, right = table.edges[column]
    is_aligned = abs(run.left - left) < 2 * run.size or abs(run.left + run.right - left - right) < 2
    first, last = table.last_row[0][0], table.last_row[-1][0]
    row_lines = 1 + (last.baseline + last.depth - first.baseline) / (1.5 * run.size)
    is_as_tall = _lines_filled(run, table, column) > 0.6 * row_lines
    return is_aligned and run.bold == above[-1].bold and is_as_tall


def _is_tail(run: Run, table: Table, column: int, *, is_alone: bool) -> bool:
    cell = table.rows[-1][column]
    if " " not in cell or NUMBER.fullmatch(run.text):
        return False
    if run.text[0].islower() and not ends_sentence(cell) and not cell[0].islower():
        return True
    # With no lower-case start to go by, the cell must have filled its line, and either
    # be broken off or stand beside cells that a new row would have filled too.
    cell_lines = _lines_filled(run, table, column)
    is_broken_off = cell_lines > 1.5 and not ends_sentence(cell)
    is_aligned = abs(run.left - table.edges[column][0]) < run.size / 2
    return (is_broken_off or (is_alone and cell_lines > 0.8)) and is_aligned and column > 0


def _lines_filled(run: Run, table: Table, column: int) -> float:
    """Estimate how many lines the column's last cell fills, in letters as wide as the run's."""
    left, right = table.edges[column]
    width = (run.right - run.left) / len(run.text)
    if run.depth:  # its lines are joined, so its width says nothing of its letters
        width = 0.45 * run.size
    return len(table.rows[-1][column]) * width / max(right - left, 1)


def _goes_on(above: Line, line: Line, table: Table, *, columns: set[int | None]) -> bool:
    if not 0 < rows.drop(above, line) < _WIDEST_PARAGRAPH_SPACING * line[0].size:
        return False
    if any(run.starts_cell or _column(run, table) not in columns for run in line):
        return False
    is_ruled = line[0].cell is not None
    is_wrapped = len(line) == 1 and rows.drop(above, line) < 1.4 * line[0].size
    return is_ruled or is_wrapped or _column(line[0], table) != 0 or line[0].text[0].islower()


def _column(run: Run, table: Table) -> int | None:
    """Return the one column that the run stands in, if it is set like the table's text."""
    touched = [
        column
        for column, (left, right) in enumerate(table.edges)
        if left < run.right and run.left < right
    ]
    return touched[0] if len(touched) == 1 and same_size(run, table.start) else None

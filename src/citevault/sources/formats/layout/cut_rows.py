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
    for run in line:
        column = _column(run, table)
        if column is None or " " not in row.get(column, "") or NUMBER.fullmatch(run.text):
            return False
        cell = row[column]
        left, right = table.edges[column]
        if run.text[0].islower() and not ends_sentence(cell) and not cell[0].islower():
            continue
        # With no lower-case start to go by, the cell must have filled its line, and either
        # be broken off or stand beside cells that a new row would have filled too.
        letter_width = (run.right - run.left) / len(run.text)
        cell_lines = len(cell) * letter_width / max(right - left, 1)
        is_broken_off = cell_lines > 1.5 and not ends_sentence(cell)
        is_alone = cell_lines > 0.8 and len(line) < len(row) - 1
        is_aligned = abs(run.left - left) < run.size / 2
        if not ((is_broken_off or is_alone) and is_aligned and column > 0):
            return False
    return True


def _goes_on(above: Line, line: Line, table: Table, *, columns: set[int | None]) -> bool:
    if not 0 < rows.drop(above, line) < _WIDEST_PARAGRAPH_SPACING * line[0].size:
        return False
    if any(run.starts_cell or _column(run, table) not in columns for run in line):
        return False
    is_ruled = line[0].cell is not None
    return is_ruled or _column(line[0], table) != 0 or line[0].text[0].islower()


def _column(run: Run, table: Table) -> int | None:
    """Return the one column that the run stands in, if it is set like the table's text."""
    touched = [
        column
        for column, (left, right) in enumerate(table.edges)
        if left < run.right and run.left < right
    ]
    return touched[0] if len(touched) == 1 and same_size(run, table.start) else None

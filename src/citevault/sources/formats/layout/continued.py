"""Give the names of its columns to the part of a table that follows a page break."""

from dataclasses import replace

from citevault.sources.formats.layout import tables
from citevault.sources.formats.layout.paragraphs import same_size
from citevault.sources.formats.layout.runs import NUMBER, Line, Page, Run, joined
from citevault.sources.formats.layout.tables import Table

_ROWS_COMPARED = 10


def separate(lines: list[Line], page: Page, *, after: Table, foot: float) -> list[Table | Run]:
    """As `tables.separate`, for the page after one that ended with a table.

    `foot` is that of the page before. A table that ends well above it was not broken off.
    """
    if after.has_header and lines and _may_go_on(after, lines[0], foot=foot):
        first, *others = tables.separate([*_header_above(after, lines[0]), *lines], page)
        if isinstance(first, Table) and _is_same_table(after, first):
            return [replace(first, has_header=True), *others]
    return tables.separate(lines, page)


def _may_go_on(table: Table, line: Line, *, foot: float) -> bool:
    last = table.last_row[-1][0]
    # A tall row that is not to be cut leaves room at the foot of the page.
    if len(line) < 2 or last.baseline + last.depth + line[0].depth < foot:
        return False
    is_new_header = joined(line).bold and not joined(table.last_row[0]).bold
    return not is_new_header and same_size(joined(line), joined(table.last_row[0]))


def _header_above(table: Table, line: Line) -> list[Line]:
    last = table.header[-1][0]
    shift = line[0].baseline - 2 * last.size - last.baseline - last.depth
    return [
        [replace(run, baseline=run.baseline + shift, order=0) for run in names]
        for names in table.header
    ]


def _is_same_table(before: Table, table: Table) -> bool:
    """Whether the rows stand beneath the old names, and hold figures where the old rows do."""
    header, *rows = table.rows
    if not rows or header != before.rows[0] or len(table.edges) != len(before.edges):
        return False
    if not table.is_regular or rows[0].items() <= header.items():
        return False
    earlier = before.rows[1:][-_ROWS_COMPARED:]
    unlike = 0
    for column, text in rows[0].items():
        kinds = {_kind(row[column]) for row in earlier if column in row}
        if kinds and _kind(text) not in kinds and any(map(str.isalnum, text)):
            unlike += 1
    # One odd cell, such as "n/a", makes no header if other figures stand beside it.
    has_figure = "figure" in map(_kind, rows[0].values())
    return unlike == 0 or (unlike == 1 and has_figure)


def _kind(text: str) -> str:
    if not NUMBER.fullmatch(text):
        return "words"
    return "year" if len(text) == 4 and text.startswith(("19", "20")) else "figure"

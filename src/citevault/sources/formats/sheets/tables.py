"""Find the titles, notes and tables among a sheet's rows, and each table's header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from citevault.sources.formats import writer

_YEAR = re.compile(r"(19|20)\d\d")
_MOST_TITLE_ROWS = 10
_LONGEST_LABEL = 40


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    is_value: bool
    """A number, date or truth value."""
    bold: bool
    width: int = 1
    """How many columns it was merged across."""


@dataclass(frozen=True, slots=True)
class Row:
    cells: dict[int, Cell]
    """The cells that have text, by column."""
    after_gap: bool
    """The row above it is empty."""

    @property
    def texts(self) -> dict[int, str]:
        return {at: cell.text for at, cell in self.cells.items()}

    @property
    def bold(self) -> bool:
        return all(cell.bold for cell in self.cells.values())

    @property
    def could_be_header(self) -> bool:
        values = [cell.text for cell in self.cells.values() if cell.is_value]
        return not values or (len(values) > 1 and all(map(_YEAR.fullmatch, values)))


@dataclass
class _Table:
    rows: list[Row] = field(default_factory=list)
    columns: set[int] = field(default_factory=set)
    value_columns: set[int] = field(default_factory=set)

    def add(self, row: Row) -> None:
        self.rows.append(row)
        self.columns.update(row.cells)
        self.value_columns.update(at for at, cell in row.cells.items() if cell.is_value)


def blocks(rows: list[Row]) -> Iterator[str]:
    """Write a sheet's rows as paragraphs and tables."""
    table = _Table()
    lone: list[Row] = []  # rows of one cell: the next wider row shows if they belong to a table
    for row in rows:
        if len(row.cells) == 1:
            lone.append(row)
            continue
        if not table.rows or _starts_table(row, table, lone):
            is_header = lone and (_groups_columns(lone[-1], row) or _names_figures(lone[-1], row))
            groups = lone[-1:] if is_header else []
            yield from _write_table(table, lone[: len(lone) - len(groups)])
            table = _Table()
            lone = groups
        for member in (*lone, row):
            table.add(member)
        lone = []
    yield from _write_table(table, lone)


def _starts_table(row: Row, table: _Table, lone: list[Row]) -> bool:
    """Whether a new table starts here. After an empty row, it must also look like a header."""
    if not any(each.after_gap for each in (*lone, row)):
        return False
    if table.columns.isdisjoint(row.cells):
        return True
    if not row.could_be_header:
        return False
    last = table.rows[-1]
    over_values = [row.cells[at].text for at in table.value_columns.intersection(row.cells)]
    return (
        row.texts == table.rows[0].texts
        or (row.bold and not last.bold)
        or any(len(text) > 3 and text[0].isalpha() for text in over_values)  # not "n/a" or "-"
        or (len(table.rows) > 1 and any(each.after_gap for each in lone))
        or (len(table.rows) > 1 and not table.columns.issuperset(row.cells))
    )


def _write_table(table: _Table, lone: list[Row]) -> Iterator[str]:
    """Write a table, with the titles above its header and the one-cell rows that follow it."""
    attached = 0  # how many of those still belong to the table
    if table.rows:
        attached = next((at for at, row in enumerate(lone) if _is_note(row)), len(lone))
    rows = table.rows + lone[:attached]
    start = _header_index(rows)
    header_rows = rows[start : start + 1]
    if start and _groups_columns(rows[start - 1], rows[start]):
        header_rows.insert(0, rows[start - 1])
    yield from (
        writer.headerless_row(row.texts.values()) for row in rows[: start + 1 - len(header_rows)]
    )
    headers = [_spread(row, table.columns) for row in header_rows]
    if len(headers) == 2:
        headers[0] = _over_groups(*headers)
    # A row of one cell names a section of the table, however far it is merged.
    body = (
        _spread(row, table.columns) if len(row.cells) > 1 else row.texts
        for row in rows[start + 1 :]
    )
    yield from writer.table([writer.merge_headers(headers), *body])
    yield from (writer.headerless_row(row.texts.values()) for row in lone[attached:])


def _is_note(row: Row) -> bool:
    return row.after_gap or any(len(cell.text) > _LONGEST_LABEL for cell in row.cells.values())


def _header_index(rows: list[Row]) -> int:
    """Find the header, skipping title rows that have several cells, such as a label and a date."""
    widest = 0
    for at, row in enumerate(rows[: min(_MOST_TITLE_ROWS, len(rows) - 1)]):
        if (
            at
            and row.could_be_header
            and len(row.cells) > widest
            and _is_under_title(row, rows[at - 1])
        ):
            return at
        widest = max(widest, len(row.cells))
    return 0


def _is_under_title(row: Row, above: Row) -> bool:
    """Whether `above` is a title, and not a header that leaves some columns unnamed."""
    has_merged = any(cell.width > 1 for cell in above.cells.values())
    if above.bold and not row.bold and not has_merged:
        return False
    return (
        2 * len(above.cells) <= len(row.cells)
        or (row.bold and not above.bold)
        or has_merged
        or any(cell.is_value or cell.text.endswith(":") for cell in above.cells.values())
        or min(above.cells) < min(row.cells)
    )


def _groups_columns(above: Row, header: Row) -> bool:
    """Whether the row names groups of the header's columns, as years above quarters."""
    inner = [cell for at, cell in above.cells.items() if at > min(above.cells | header.cells)]
    labelled = any(cell.text.endswith(":") for cell in above.cells.values())
    grouped = len(inner) > 1 or any(cell.width > 1 for cell in inner)
    return grouped and not labelled and not header.after_gap


def _names_figures(above: Row, row: Row) -> bool:
    """Whether a lone cell is the whole header of a table of labels and figures."""
    is_label_and_figure = len(row.cells) == 2 and not row.could_be_header
    return is_label_and_figure and not row.after_gap and max(row.cells) in above.cells


def _over_groups(upper: dict[int, str], lower: dict[int, str]) -> dict[int, str]:
    """Where empty columns part a header into groups, a label above a group names all of it."""
    groups: list[list[int]] = []
    for column in sorted(lower):
        if column - 1 not in lower:
            groups.append([])
        groups[-1].append(column)
    labels = [[upper[column] for column in group if column in upper] for group in groups]
    if sum(len(texts) == 1 for texts in labels) < 2:
        return upper
    return upper | {
        column: texts[0]
        for group, texts in zip(groups, labels, strict=True)
        for column in group
        if len(texts) == 1
    }


def _spread(row: Row, columns: set[int]) -> dict[int, str]:
    """Repeat each merged cell's text in all the columns that it covers."""
    if all(cell.width == 1 for cell in row.cells.values()):
        return row.texts
    return {
        column: cell.text
        for at, cell in row.cells.items()
        for column in columns.intersection(range(at, at + cell.width))
    }

"""Rows of delimited text, and the cells of any table row."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from citevault.evidence.blocks import Block, Kind
from citevault.evidence.syntax import html_tables
from citevault.regexes import lazy_regex

DELIMITERS = "\t;,|"
# Enough records to see past title rows to the table's real width.
SAMPLE = 60
_PIPE_CELL = lazy_regex(r"((?:\[\[[^\[\]]*\]\]|\\\||[^|])*+)(?:\||$)")
# A first row that has one of these is data. A year may well name a column.
_AMOUNT = lazy_regex(r"(?![12]\d{3}(?:-|$))[\d.,\s-]*\d")


def scan(text: str) -> Iterator[Block]:
    """Yield any titles above the table, then its header if it has one, then its rows."""
    delimiter = delimiter_of(text)
    _, width = _shape(text, delimiter)
    blank = f' "{delimiter}'
    records = [record for record in _records(text, delimiter) if record[0].strip(blank)]
    for number, record in enumerate(records):
        cells = cells_of(record[0], delimiter)
        below = cells_of(records[number + 1][0], delimiter) if number + 1 < len(records) else []
        if _begins_table(cells, below, width):
            yield from _table(records[number:], cells)
            return
        # A title above the table, or Excel's note of the delimiter.
        kind: Kind = "unspoken" if record[0].startswith("sep=") else "paragraph"
        yield Block(kind, record.start(), record.start() + len(record[0].rstrip(delimiter)))


def delimiter_of(text: str) -> str:
    return max(DELIMITERS, key=lambda candidate: _shape(text, candidate))


def _begins_table(cells: list[str], cells_below: list[str], width: int) -> bool:
    filled = sum(map(bool, cells))
    filled_below = sum(map(bool, cells_below))
    is_wide = len(cells) >= width or filled >= filled_below > width // 2
    return is_wide and filled > max(width // 2, 1)


def _table(records: list[re.Match[str]], first_cells: list[str]) -> Iterator[Block]:
    header = None
    if not any(_AMOUNT.fullmatch(cell) for cell in first_cells):
        header = records[0].span()
        yield Block("unspoken", *header)
        records = records[1:]
    for record in records:
        yield Block("row", record.start(), record.end(), header)


def labelled(row: str, header: str, *, delimited: bool) -> list[tuple[str, str]]:
    """The row's filled cells, each with its column's name."""
    if delimited:
        splits = [(cells_of(header, mark), cells_of(row, mark)) for mark in DELIMITERS]
        names, cells = max(splits, key=_fit)
    elif html_tables.is_row(row):
        names, cells = html_tables.cells_of(header), html_tables.cells_of(row)
    else:
        names, cells = _pipe_cells(header), _pipe_cells(row)
    names += [""] * (len(cells) - len(names))
    return [(name, cell) for name, cell in zip(names, cells, strict=False) if cell]


def column_names(header: str, *, delimited: bool) -> list[str]:
    """The cells of a table's header."""
    if delimited:
        return max((cells_of(header, mark) for mark in DELIMITERS), key=len)
    if html_tables.is_row(header):
        return html_tables.cells_of(header)
    return _pipe_cells(header.partition("\n")[0])


def _fit(split: tuple[list[str], list[str]]) -> tuple[bool, int, int]:
    """Rank a delimiter: best if it cuts header and row into as many cells, then by most cells."""
    names, cells = split
    return len(names) == len(cells) > 1, len(names), len(cells)


def _records(text: str, delimiter: str) -> Iterator[re.Match[str]]:
    mark = re.escape(delimiter)
    cell = rf'(?: *"(?:[^"]|"")*+"(?= *(?:{mark}|$)))?+[^{mark}\n]*+'
    return re.finditer(rf"^(?=.){cell}(?:{mark}{cell})*+", text, re.MULTILINE)


def _shape(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first records share a width above one, and that width."""
    widths = Counter(
        len(cells_of(record[0], delimiter)) for record in islice(_records(text, delimiter), SAMPLE)
    )
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 1))


def cells_of(record: str, delimiter: str) -> list[str]:
    line = record[: csv.field_size_limit()].replace("\n", " ")
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _pipe_cells(row: str) -> list[str]:
    cells = _PIPE_CELL.findall(row.lstrip(" \t>").rstrip(" \t").removeprefix("|"))
    return [cell.replace("\\|", "|").strip() for cell in cells]

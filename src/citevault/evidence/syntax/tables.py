"""Rows of delimited text, and the cells of any table row."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from citevault.evidence.blocks import Block, Kind

DELIMITERS = "\t;,|"
# Enough records to see past title rows to the table's real width.
SAMPLE = 60
_PIPE_CELL = re.compile(r"((?:\[\[[^\[\]]*\]\]|\\\||[^|])*+)(?:\||$)")
# A first row that has one of these is data. A year may well name a column.
_AMOUNT = re.compile(r"(?![12]\d{3}(?:-|$))[\d.,\s-]*\d")


def scan(text: str) -> Iterator[Block]:
    delimiter = max(DELIMITERS, key=lambda candidate: _shape(text, candidate))
    width = _shape(text, delimiter)[1]
    blank = f' "{delimiter}'
    records = [record for record in _records(text, delimiter) if record[0].strip(blank)]
    header: tuple[int, int] | None = None
    for number, record in enumerate(records):
        cells = _split(record[0], delimiter)
        filled = [cell for cell in cells if cell]
        below = [c for r in records[number + 1 : number + 2] for c in _split(r[0], delimiter) if c]
        wide = len(cells) >= width or len(filled) >= len(below) > width // 2
        if wide and len(filled) > max(width // 2, 1):
            if not any(_AMOUNT.fullmatch(cell) for cell in filled):
                header = record.span()
                yield Block("unspoken", *header)
            yield from (Block("row", *r.span(), header) for r in records[number + bool(header) :])
            return
        # A title above the table, or Excel's note of the delimiter.
        kind: Kind = "unspoken" if record[0].startswith("sep=") else "paragraph"
        yield Block(kind, record.start(), record.start() + len(record[0].rstrip(delimiter)))


def labelled(row: str, header: str, *, delimited: bool) -> list[tuple[str, str]]:
    """The row's filled cells, each with its column's name."""
    if delimited:
        splits = [(_split(header, d), _split(row, d)) for d in DELIMITERS]
        names, cells = max(splits, key=lambda s: (len(s[0]) == len(s[1]) > 1, len(s[0]), len(s[1])))
    else:
        names, cells = _pipe_cells(header), _pipe_cells(row)
    names += [""] * (len(cells) - len(names))
    return [(name, cell) for name, cell in zip(names, cells, strict=False) if cell]


def _records(text: str, delimiter: str) -> Iterator[re.Match[str]]:
    d = re.escape(delimiter)
    cell = rf'(?: *"(?:[^"]|"")*+"(?= *(?:{d}|$)))?+[^{d}\n]*+'
    return re.finditer(rf"^(?=.){cell}(?:{d}{cell})*+", text, re.MULTILINE)


def _shape(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first records share a width above one, and that width."""
    widths = Counter(
        len(_split(r[0], delimiter)) for r in islice(_records(text, delimiter), SAMPLE)
    )
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 1))


def _split(record: str, delimiter: str) -> list[str]:
    line = record[: csv.field_size_limit()].replace("\n", " ")
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _pipe_cells(row: str) -> list[str]:
    cells = _PIPE_CELL.findall(row.strip(" \t>").removeprefix("|"))
    return [cell.replace("\\|", "|").strip() for cell in cells]

"""Tell whether the change in a table's row is in the cells that a statement is about."""

import csv
import re

from citevault.evidence.source import Citation
from citevault.evidence.terms import term_set

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def only_other_cells_changed(old_row: str, new: Citation, statement: str) -> bool:
    """True only if figures changed, in columns that it does not name, and its own still stand.

    A statement with a figure that is not in the table, such as a sum, may rest on any cell.
    """
    header = new.context[-1] if new.context else ""
    delimiter = max("|\t;,", key=header.count)
    columns, before, after = (_cells(row, delimiter) for row in (header, old_row, new.quote))
    if not len(columns) == len(before) == len(after):
        return False
    changed = [at for at in range(len(columns)) if before[at] != after[at]]
    stated = _numbers(statement)
    kept = [at for at in range(len(columns)) if at not in changed]
    own = [at for at in kept if stated & _numbers(before[at])]
    standing = _numbers(" ".join([*new.context[:-1], *columns, *(before[at] for at in kept)]))
    if not changed or not own or not stated <= standing:
        return False
    # "Revenue" is in the names of both "Q1 revenue" and "Q2 revenue", and tells neither.
    named = term_set(statement) - term_set(" ".join(columns[at] for at in own))
    return all(
        _is_figure(before[at])
        and _is_figure(after[at])
        and stated.isdisjoint(_numbers(before[at]))
        and named.isdisjoint(term_set(columns[at]))
        for at in changed
    )


def _cells(row: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([row.strip().strip("|")], delimiter=delimiter), [])
    except csv.Error:  # several rows, or a cell too long to be a figure's neighbour
        return []
    return [cell.strip() for cell in cells]


def _numbers(text: str) -> set[str]:
    return {re.sub(r",(?=\d{3}\b)", "", number) for number in _NUMBER.findall(text)}


def _is_figure(cell: str) -> bool:
    return bool(_NUMBER.search(cell)) and not any(map(str.isalpha, cell))

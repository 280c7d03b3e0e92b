"""Tell whether the first row of a table names its columns."""

import re

from citevault.sources.formats.layout.runs import NUMBER, Line, joined

YEAR = re.compile(r"(?:19|20)\d\d")


def is_header(rows: list[dict[int, str]], lines: list[Line], width: int) -> bool:
    header = rows[0]
    if not header.keys() >= set(range(1, width)):
        return False
    if joined(lines[0]).bold and not joined(lines[-1]).bold:
        return True
    if width > 2 and _heads_amounts(rows):
        return True
    numbers = [any(map(NUMBER.fullmatch, row.values())) for row in rows]
    labelled = any(text.endswith(":") for text in header.values())
    return width > 2 and not labelled and not numbers[0] and all(numbers[1:2])


def _heads_amounts(rows: list[dict[int, str]]) -> bool:
    """Whether the first row has years or names above amounts, and no label but perhaps a unit."""
    header, *body = rows
    label = header.get(0, "()")
    values = [texts for row in body if (texts := [text for at, text in row.items() if at])]
    is_unit = label.startswith("(") and label.endswith(")")
    if not (is_unit and values) or any(map(is_amount, header.values())):
        return False
    # Beneath another row of years, these names would be wrong.
    has_second_header = any(len(row) > 1 and all(map(YEAR.search, row)) for row in values)
    return any(map(is_amount, values[0])) and not has_second_header


def is_amount(text: str) -> bool:
    return NUMBER.fullmatch(text) is not None and not YEAR.fullmatch(text)

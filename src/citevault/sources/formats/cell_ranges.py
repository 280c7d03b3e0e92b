"""Parse references to cells, such as `B2:C9`."""

import re
from functools import lru_cache
from typing import NamedTuple

_CELL = r"\$?([A-Z]{1,3})\$?(\d{1,7})"
_AREA = re.compile(f"{_CELL}(?::{_CELL})?")


class Area(NamedTuple):
    """A range of cells. Its last row and column are part of it."""

    top: int
    left: int
    bottom: int
    right: int


def area(reference: str) -> Area | None:
    """Parse a reference such as `B2` or `$B$2:$C$9`."""
    found = _AREA.fullmatch(reference)
    if not found:
        return None
    rows = sorted(int(number) - 1 for number in (found[2], found[4] or found[2]))
    columns = sorted(map(column_index, (found[1], found[3] or found[1])))
    return Area(top=rows[0], left=columns[0], bottom=rows[1], right=columns[1])


@lru_cache(maxsize=1024)
def column_index(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1

"""Count the rows and cells that an OpenDocument text stores once and asks to have repeated."""

from collections.abc import Iterable
from math import prod
from typing import Any

from lxml import etree

from citevault.errors import TooLarge
from citevault.sources.formats.opendocument.package import attributes

_MOST_REPEATS = 100_000
_CELL_BYTES = 2000  # with the declarations of its namespaces
_REPEATABLE = ("{*}table-row", "{*}table-cell", "{*}covered-table-cell")


def times(element: Any) -> int:
    """How often a row or a cell is shown."""
    settings = attributes(element)
    if settings.get("visibility", "visible") != "visible":
        return 0
    count = settings.get("number-rows-repeated") or settings.get("number-columns-repeated")
    return max(1, int(count or 1))


def refuse_too_many(stories: Iterable[Any]) -> None:
    """Count before anything is read, since reading as far as the limit takes seconds."""
    repeats = 0
    for element in (each for story in stories for each in story.iter(*_REPEATABLE)):
        if times(element) <= 1:
            continue
        copies = (times(element) - 1) * prod(map(times, element.iterancestors(*_REPEATABLE)))
        # A copy that holds much counts as several cells.
        repeats += copies * max(1, len(etree.tostring(element)) // _CELL_BYTES)
        if repeats > _MOST_REPEATS:
            raise TooLarge(
                f"Its tables repeat more than {_MOST_REPEATS:,} cells.",
                "Save them as a spreadsheet.",
            )

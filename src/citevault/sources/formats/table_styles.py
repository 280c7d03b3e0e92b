"""Tell which parts of a table's style apply to a cell. The parts have the names that DOCX uses."""

from collections.abc import Container


def parts(*, row: int, column: int, height: int, width: int, options: Container[str]) -> list[str]:
    """Return the parts, weakest first.

    `options` are what the table has switched on: `firstRow`, `lastRow`, `firstCol`, `lastCol`,
    `rowBands` and `columnBands`.
    """
    is_at_edge = {
        "firstCol": column == 0,
        "lastCol": column == width - 1,
        "firstRow": row == 0,
        "lastRow": row == height - 1,
    }
    edges = [edge for edge, is_there in is_at_edge.items() if is_there and edge in options]
    found = ["wholeTable"]
    if "columnBands" in options and "firstCol" not in edges and "lastCol" not in edges:
        first_banded = 1 if "firstCol" in options else 0
        found.append("band2Vert" if (column - first_banded) % 2 else "band1Vert")
    if "rowBands" in options and "firstRow" not in edges and "lastRow" not in edges:
        first_banded = 1 if "firstRow" in options else 0
        found.append("band2Horz" if (row - first_banded) % 2 else "band1Horz")
    found += edges
    for corner, in_row, in_column in (
        ("nwCell", "firstRow", "firstCol"),
        ("neCell", "firstRow", "lastCol"),
        ("swCell", "lastRow", "firstCol"),
        ("seCell", "lastRow", "lastCol"),
    ):
        if in_row in edges and in_column in edges:
            found.append(corner)
    return found

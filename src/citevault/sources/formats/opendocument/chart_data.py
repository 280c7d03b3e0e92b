"""Look up ranges of cells in the copy of its data that an OpenDocument chart keeps."""

from typing import Any

from citevault.sources.formats import cell_ranges

_OWN_TABLE = "local-table."


def text(element: Any) -> str:
    return " ".join("".join(line.itertext()) for line in element.iter("{*}p"))


def reference(address: str) -> str:
    """Turn a range such as `Sales.B2:Sales.B9` into Excel's `Sales!B2:B9`."""
    first, _, last = address.partition(":")
    sheet, _, cell = first.rpartition(".")
    return f"{sheet.removeprefix('$')}!{cell}:{last.rpartition('.')[2] or cell}"


def _row(cell: str) -> str:
    """Return the digits at the end of an address such as `Sales.B2`."""
    return cell[len(cell.rstrip("0123456789")) :]


class Table:
    """Its first row and its first column hold labels. Its series run either down or across."""

    def __init__(self, root: Any) -> None:
        self._texts: list[list[str]] = []
        # In a chart of a spreadsheet, the first cell of each copied range names that range.
        self._starts: dict[str, tuple[int, int]] = {}
        for row, line in enumerate(root.iter("{*}table-row")):
            cells = line.findall("{*}table-cell")
            self._texts.append([text(cell) for cell in cells])
            for column, cell in enumerate(cells):
                if address := cell.findtext("{*}g/{*}desc"):
                    self._starts[address] = (row, column)
        self._runs_across = any(
            first.rpartition(".")[2] != last.rpartition(".")[2] and _row(first) == _row(last)
            for first, _, last in (address.partition(":") for address in self._starts)
        )

    def points(self, address: str) -> dict[int, str]:
        """Return the texts of a range, by their index along it."""
        texts = (self._text(row, column) for row, column in self._places(address))
        return {at: each for at, each in enumerate(texts) if each and each.lower() != "nan"}

    def name(self, address: str) -> str:
        """Return the label of a range of values."""
        for row, column in self._places(address):
            return self._text(row, 0) if self._runs_across else self._text(0, column)
        return ""

    def _text(self, row: int, column: int) -> str:
        line = self._texts[row]
        return line[column] if column < len(line) else ""

    def _places(self, address: str) -> list[tuple[int, int]]:
        height = len(self._texts)
        width = max(map(len, self._texts[:2]), default=0)
        if address in self._starts:
            row, column = self._starts[address]
            if self._runs_across and column:
                return [(row, at) for at in range(column, width)]
            if row and not self._runs_across:
                return [(at, column) for at in range(row, height)]
            return [(row, column)]  # the name of a series
        area = cell_ranges.area(address.replace(_OWN_TABLE, "").replace(".", ""))
        if area is None or not address.startswith(_OWN_TABLE):
            return []
        rows = range(area.top, min(area.bottom + 1, height))
        return [(row, at) for row in rows for at in range(area.left, min(area.right + 1, width))]

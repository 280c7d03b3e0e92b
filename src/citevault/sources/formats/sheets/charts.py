"""Write an Office chart as a table, from the copy of its data that the chart keeps."""

from typing import Any

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel

from citevault.sources.formats import writer
from citevault.sources.formats.sheets.values import cell_text

_HEADER_ROW = -1  # the data's rows are numbered from 0


def blocks(chart: Any) -> list[str]:
    title = "".join(text.text or "" for text in chart.iterfind("{*}chart/{*}title//{*}t"))
    tables: list[dict[int, dict[int, str]]] = []
    previous = None
    for column, series in enumerate(chart.iter("{*}ser"), 1):
        categories = _points(series, "cat") or _points(series, "xVal")
        if categories != previous:  # in a scatter chart, each series has x values of its own
            first_column = {_HEADER_ROW: "Category"} | categories
            tables.append({at: {0: text} for at, text in first_column.items()})
            previous = categories
        rows = tables[-1]
        rows[_HEADER_ROW][column] = series.findtext("{*}tx//{*}v") or f"Series {column}"
        for at, value in (_points(series, "val") or _points(series, "yVal")).items():
            rows.setdefault(at, {})[column] = value
    data = [block for rows in tables for block in writer.table(rows[at] for at in sorted(rows))]
    caption = writer.paragraph(f"Chart: {title}") if title else ""
    return [caption, *data]


def _points(series: Any, name: str) -> dict[int, str]:
    """Return a series' categories or values as text, by their index."""
    number_format = series.findtext(f"{{*}}{name}//{{*}}formatCode") or "General"
    points: dict[int, str] = {}
    for point in series.iterfind(f"{{*}}{name}//{{*}}pt"):
        text = point.findtext("{*}v", "")
        if point.getparent().tag.endswith(("numCache", "numLit")):
            text = _number(text, number_format)
        at = int(point.get("idx", 0))
        points[at] = f"{text} {points.get(at, '')}"  # outer levels of a category come last
    return points


def _number(text: str, number_format: str) -> str:
    try:
        value = float(text)
        if is_date_format(number_format):
            return cell_text(from_excel(value), number_format)
        return cell_text(value, number_format)
    except (ValueError, OverflowError):  # such as #N/A
        return text

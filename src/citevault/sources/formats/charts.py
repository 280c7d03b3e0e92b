"""Write a chart as its title and a table of its data.

`blocks` reads a chart of Word, Excel or PowerPoint. Other readers fill in a `Chart` for `write`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from citevault.sources.formats import drawingml, rich_text, writer
from citevault.sources.formats.number_formats.values import number_text

Points = dict[int, str]
"""Texts by their index in a series."""
Lookup = Callable[[str], Points]
"""Gives the texts of a range of cells, such as `Sales!$B$2:$B$9`."""

_HEADER_ROW = -1  # the data's rows are numbered from 0


@dataclass
class Series:
    name: str = ""
    categories: Points = field(default_factory=dict)
    values: Points = field(default_factory=dict)
    sizes: Points = field(default_factory=dict)
    """Those of its bubbles."""


@dataclass
class Chart:
    title: str = ""
    axis_titles: list[str] = field(default_factory=list)
    series: list[Series] = field(default_factory=list)


def write(chart: Chart) -> list[str]:
    tables: list[dict[int, dict[int, str]]] = []
    previous = None
    for number, series in enumerate(chart.series, start=1):
        if not series.values:
            continue
        if series.categories != previous:  # in a scatter chart, each series has its own x values
            first_column = {_HEADER_ROW: "Category"} | series.categories
            tables.append({at: {0: text} for at, text in first_column.items()})
            previous = series.categories
        rows = tables[-1]
        name = writer.clean(series.name) or f"Series {number}"
        for header, points in ((name, series.values), (f"{name} size", series.sizes)):
            column = len(rows[_HEADER_ROW])
            for at, text in (points | {_HEADER_ROW: header} if points else {}).items():
                rows.setdefault(at, {})[column] = text
    data = [block for rows in tables for block in writer.table(rows[at] for at in sorted(rows))]
    caption = f"Chart: {writer.clean(chart.title) or 'untitled'}"
    if axes := [title for title in map(writer.clean, chart.axis_titles) if title]:
        caption += f" (axes: {'; '.join(axes)})"  # they often hold the unit
    return [caption, *(data or [writer.not_read("chart data")])]


def blocks(root: Any, lookup: Lookup | None = None) -> list[str]:
    """Write a chart part. `lookup` is for a chart in a workbook."""
    series = [
        Series(
            name=_name(each.find("{*}tx"), lookup),
            categories=_points(_child(each, "cat", "xVal"), lookup),
            values=_points(_child(each, "val", "yVal"), lookup),
            sizes=_points(_child(each, "bubbleSize"), lookup),
        )
        for each in root.iter("{*}ser")
        if not each.getparent().tag.endswith("Series")  # one that was filtered out is not drawn
    ]
    series += [_newer_series(root, each) for each in root.iter("{*}series")]
    axis_titles = root.iterfind("{*}chart/{*}plotArea/*/{*}title/{*}tx")
    chart = Chart(
        title=_name(root.find("{*}chart/{*}title/{*}tx"), lookup),
        axis_titles=[_name(title, lookup) for title in axis_titles],
        series=series,
    )
    return write(chart)


def _child(element: Any, *names: str) -> Any:
    return next(element.iterchildren(*(f"{{*}}{name}" for name in names)), None)


def _name(element: Any, lookup: Lookup | None) -> str:
    """Return a title or a series' name, which is either typed or taken from cells."""
    if element is None:
        return ""
    lines = [
        rich_text.line(paragraph.runs)
        for body in element.iterfind("{*}rich")
        for paragraph in drawingml.paragraphs(body)
    ]
    lines = lines or [value.text or "" for value in element.iter("{*}v")]
    return " ".join(lines or _points(element, lookup).values())


def _points(element: Any, lookup: Lookup | None) -> Points:
    if element is None:
        return {}
    number_format = element.findtext(".//{*}formatCode") or "General"
    points: Points = {}
    for point in element.iter("{*}pt"):
        text = point.findtext("{*}v", "")
        if point.getparent().tag.endswith(("numCache", "numLit")):
            text = point_text(text, point.get("formatCode", number_format))
        at = int(point.get("idx", 0))
        points[at] = f"{text} {points.get(at, '')}"  # outer levels of a category come last
    return as_in_cells(points, element.findtext(".//{*}f", ""), lookup)


def as_in_cells(copy: Points, reference: str, lookup: Lookup | None) -> Points:
    """Prefer the cells to a chart's copy of them, which may lack their formats or be missing."""
    cells = lookup(reference) if lookup else {}
    return cells if not copy or cells.keys() == copy.keys() else copy


def _newer_series(root: Any, element: Any) -> Series:
    """Read a series of the kinds added in Office 2016, such as a waterfall or a treemap."""
    series = Series(name=_name(element.find("{*}tx"), None))
    wanted = [link.get("val") for link in element.iterfind("{*}dataId")]
    for level in root.iterfind("{*}chartData/{*}data/*/{*}lvl"):
        dimension = level.getparent()
        if dimension.getparent().get("id") not in wanted:
            continue
        for point in level.iterfind("{*}pt"):
            at = int(point.get("idx", 0))
            text = point.text or ""
            if dimension.get("type") == "cat":
                series.categories[at] = f"{text} {series.categories.get(at, '')}"
            else:
                series.values[at] = point_text(text, level.get("formatCode", "General"))
    return series


def point_text(text: str, number_format: str) -> str:
    try:
        return number_text(float(text), number_format)
    except ValueError:  # such as #N/A
        return text

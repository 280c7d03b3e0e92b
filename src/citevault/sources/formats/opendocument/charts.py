"""Read an OpenDocument chart."""

from typing import Any

from citevault.sources.formats import charts
from citevault.sources.formats.charts import Chart, Lookup, Points, Series
from citevault.sources.formats.opendocument import chart_data, number_styles
from citevault.sources.formats.opendocument.package import Styles, attributes


def blocks(root: Any, lookup: Lookup | None = None) -> list[str]:
    """Write the `content.xml` of a chart object, from the table of its data that it keeps."""
    data = chart_data.Table(root)

    def points(address: str, number_format: str) -> Points:
        copy = data.points(address)
        if number_format:
            copy = {at: charts.point_text(text, number_format) for at, text in copy.items()}
        return charts.as_in_cells(copy, chart_data.reference(address), lookup)

    category_format = _axis_format(root, "x")
    categories = points(_address(root.find(".//{*}categories")), category_format)
    # An axis rounds its labels, so only its unit applies to the data. A stack that is stretched
    # to 100% has that unit whatever its data.
    is_stretched = any(
        attributes(each).get("percentage") == "true" for each in root.iter("{*}chart-properties")
    )
    is_percent = "%" in _axis_format(root, "y") and not is_stretched
    value_format = "0.##%" if is_percent else "General"
    all_series: list[Series] = []
    for element in root.iter("{*}series"):
        settings = attributes(element)
        address = settings.get("values-cell-range-address", "")
        name = " ".join(data.points(settings.get("label-cell-address", "")).values())
        series = Series(name or data.name(address), categories, points(address, value_format))
        domains = [
            points(_address(each), category_format) for each in element.iterfind("{*}domain")
        ]
        if len(domains) == 2:  # bubbles
            series.sizes = series.values
            series.values, series.categories = domains
        elif domains:
            series.categories = domains[0]
        elif all_series and settings.get("class", "").endswith("scatter"):
            series.categories = all_series[0].categories
        all_series.append(series)
    titles = [*root.iterfind(".//{*}chart/{*}title"), *root.iterfind(".//{*}chart/{*}subtitle")]
    chart = Chart(
        title=" ".join(map(chart_data.text, titles)),
        axis_titles=list(map(chart_data.text, root.iterfind(".//{*}axis/{*}title"))),
        series=all_series,
    )
    return charts.write(chart)


def _address(element: Any) -> str:
    return "" if element is None else attributes(element).get("cell-range-address", "")


def _axis_format(root: Any, dimension: str) -> str:
    """Return the number format of an OpenDocument chart's axis, if it has just one such axis."""
    axes = [
        each for each in map(attributes, root.iter("{*}axis")) if each.get("dimension") == dimension
    ]
    if len(axes) != 1:
        return ""
    style = Styles([root]).properties("chart", axes[0].get("style-name", ""))
    return number_styles.codes([root]).get(style.get("data-style-name", ""), "")

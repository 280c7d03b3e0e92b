"""Read the shapes on an OpenDocument slide or sheet: text, tables, objects and controls."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from citevault.evidence import equations
from citevault.sources.formats import drawingml, rich_text, table_styles, writer
from citevault.sources.formats.charts import Lookup
from citevault.sources.formats.colours import UNKNOWN, Colour
from citevault.sources.formats.opendocument import charts, paragraphs
from citevault.sources.formats.opendocument.package import (
    Package,
    Styles,
    attributes,
    fill,
    lengths,
)
from citevault.sources.formats.rich_text import Paragraph, Run, Style
from citevault.sources.formats.shapes.content import Role, Shape, TableCell
from citevault.sources.formats.shapes.order import Box

_ROLES: dict[str, Role] = {
    "title": "title",
    "outline": "body",
    "header": "header",
    "footer": "footer",
    "date-time": "footer",
}
TAGS = (
    "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}*",
    "{urn:oasis:names:tc:opendocument:xmlns:dr3d:1.0}*",
)
_TEMPLATE_PARTS = {
    "wholeTable": "body",
    "firstRow": "first-row",
    "lastRow": "last-row",
    "firstCol": "first-column",
    "lastCol": "last-column",
    "band1Horz": "odd-rows",
    "band2Horz": "even-rows",
    "band1Vert": "odd-columns",
    "band2Vert": "even-columns",
}
_TABLE_OPTIONS = {
    "use-first-row-styles": "firstRow",
    "use-last-row-styles": "lastRow",
    "use-first-column-styles": "firstCol",
    "use-last-column-styles": "lastCol",
    "use-banding-rows-styles": "rowBands",
    "use-banding-columns-styles": "columnBands",
}
_MOST_REPEATS = 75  # a table on a slide has no more rows or columns


@dataclass(frozen=True)
class Reader:
    package: Package
    styles: Styles
    controls: Mapping[str, str] = field(default_factory=dict)
    """As `control_texts` returns them."""
    lookup: Lookup | None = None

    def read(self, parent: Any) -> list[Shape]:
        return [
            self.shape(element)
            for element in parent.iterchildren(*TAGS)
            if attributes(element).get("placeholder") != "true"  # it only invites typing
            and attributes(element).get("class") not in ("page-number", "page")
        ]

    def shape(self, element: Any) -> Shape:
        settings = attributes(element)
        shape = Shape(
            box=box_of(settings),
            role=_ROLES.get(settings.get("class", ""), "text"),
            hidden=settings.get("display") == "none",
            fill=self._fill(element),
            is_turned="transform" in settings,
            is_rectangle=_is_rectangle(element),
        )
        match drawingml.name(element):
            case "g" | "a":
                shape.members = self.read(element)
                shape.box = _around([member.box for member in shape.members if member.box])
            case "frame":
                self._fill_frame(shape, element)
            case "control":
                text = self.controls.get(settings.get("control", ""), writer.not_read("control"))
                shape.paragraphs = [Paragraph([Run(text)])]
            case _:
                shape.paragraphs = self._text_reader(element).read(element)
        return shape

    def _fill(self, element: Any) -> Colour:
        settings = self.styles.properties(*_style_name(element))
        has_only_text = (
            drawingml.name(element) != "frame" or element.find("{*}text-box") is not None
        )
        return fill(settings) if has_only_text and "fill" in settings else UNKNOWN

    def _text_reader(self, element: Any) -> paragraphs.Reader:
        family, name = _style_name(element)
        return paragraphs.Reader(
            styles=self.styles,
            style=self.styles.text_style(family, name, Style()),
            list_style=self.styles.default_list_style(family, name),
            fields={"page-number": "", "page-count": ""},
        )

    def _fill_frame(self, shape: Shape, frame: Any) -> None:
        # Only the first child is shown. The others are pictures of it, for simpler programs.
        content = frame.find("{*}*")
        match "title" if content is None else drawingml.name(content):
            case "text-box":
                shape.paragraphs = self._text_reader(frame).read(content)
            case "image":
                shape.paragraphs = self._text_reader(frame).read(content)
                description = frame.findtext("{*}desc") or frame.findtext("{*}title", "")
                shape.is_picture = True
                shape.blocks.append(writer.picture(description))
            case "table":
                shape.table = list(self._table(content))
            case "object":
                link = attributes(content).get("href", "")
                shape.blocks += object_blocks(self.package.embedded(link), self.lookup)
            case "plugin":
                shape.blocks.append(writer.not_read("recording"))
            case "title" | "desc":
                pass
            case _:
                shape.blocks.append(writer.not_read("embedded object"))

    def _table(self, table: Any) -> Iterator[TableCell]:
        own = attributes(table)
        options = {option for key, option in _TABLE_OPTIONS.items() if own.get(key) == "true"}
        template = self.styles.table_template(own.get("template-name", ""))
        lines = list(_repeated(table.iter("{*}table-row"), "rows"))
        for row, line in enumerate(lines):
            elements = line.iterchildren("{*}table-cell", "{*}covered-table-cell")
            cells = list(_repeated(elements, "columns"))
            for column, cell in enumerate(cells):
                settings = attributes(cell)
                parts = table_styles.parts(
                    row=row, column=column, height=len(lines), width=len(cells), options=options
                )
                is_struck = any(
                    self.styles.text_style("table-cell", template[key], Style()).struck
                    for part in parts
                    if (key := _TEMPLATE_PARTS.get(part, "")) in template
                )
                name = settings.get("style-name") or attributes(line).get("default-cell-style-name")
                style = self.styles.text_style("table-cell", name or "", Style(struck=is_struck))
                is_covered = drawingml.name(cell) != "table-cell"
                yield TableCell(
                    row=row,
                    column=column,
                    paragraphs=[]
                    if is_covered
                    else paragraphs.Reader(self.styles, style).read(cell),
                    height=int(settings.get("number-rows-spanned", 1)),
                    width=int(settings.get("number-columns-spanned", 1)),
                )


def object_blocks(root: Any, lookup: Lookup | None = None) -> list[str]:
    """Write the content of an embedded object. `root` is None for one that is missing."""
    if root is not None and drawingml.name(root) == "math":
        return [writer.paragraph(equations.from_mathml(root))]
    if root is not None and root.find("{*}body/{*}chart") is not None:
        return charts.blocks(root, lookup)
    return [writer.not_read("embedded object")]


def control_texts(page: Any) -> dict[str, str]:
    """Return what each form control of a slide or sheet shows, by its id."""
    return {
        settings["id"]: _control_text(control, settings)
        for control in page.iterfind("{*}forms//{*}*")
        if "id" in (settings := attributes(control))
    }


def _control_text(control: Any, settings: Mapping[str, str]) -> str:
    label = settings.get("label", "")
    match drawingml.name(control):
        case "checkbox":
            return rich_text.tick(settings.get("current-state") == "checked", label)
        case "radio":
            return rich_text.tick(settings.get("current-selected") == "true", label)
        case "fixed-text" | "frame":
            return label
        case "button" | "value-range":
            return ""
        case "listbox":
            options = map(attributes, control.iterfind("{*}option"))
            chosen = [each.get("label", "") for each in options if each.get("current-selected")]
            return ", ".join(chosen) or writer.not_read("choice in a list")
        case "text" | "textarea" | "combobox" | "formatted-text" | "number" | "date" | "time":
            return settings.get("current-value", "")
    return writer.not_read("control")


def _style_name(shape: Any) -> tuple[str, str]:
    """Return the family and the name of a shape's style."""
    names = ((key, value) for key, value in shape.items() if key.endswith("}style-name"))
    key, name = next(names, ("", ""))
    return "presentation" if ":presentation:" in key else "graphic", name


def _repeated(elements: Iterator[Any], what: str) -> Iterator[Any]:
    for element in elements:
        count = int(attributes(element).get(f"number-{what}-repeated", 1))
        yield from [element] * min(count, _MOST_REPEATS)


def _is_rectangle(element: Any) -> bool:
    outlines = [attributes(each).get("type") for each in element.iterfind("{*}enhanced-geometry")]
    is_plain = drawingml.name(element) in ("rect", "frame")
    return is_plain or outlines in (["rectangle"], ["ooxml-rect"])


def box_of(settings: Mapping[str, str]) -> Box | None:
    # A shape that is turned has its place in its transform.
    corner = lengths(f"{settings.get('x')} {settings.get('y')} {settings.get('transform')}")[:2]
    size = lengths(f"{settings.get('width')} {settings.get('height')}")
    return Box(*corner, *size) if len(corner) == len(size) == 2 else None


def _around(boxes: list[Box]) -> Box | None:
    if not boxes:
        return None
    left = min(box.left for box in boxes)
    top = min(box.top for box in boxes)
    return Box(
        left=left,
        top=top,
        width=max(box.left + box.width for box in boxes) - left,
        height=max(box.top + box.height for box in boxes) - top,
    )

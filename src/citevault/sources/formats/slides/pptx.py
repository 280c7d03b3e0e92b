"""Read the slides of a PPTX presentation."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any
from zipfile import ZipFile

from citevault.sources.formats import archive, charts, drawingml, rich_text, themes, writer
from citevault.sources.formats.colours import UNKNOWN
from citevault.sources.formats.rich_text import Paragraph
from citevault.sources.formats.shapes.content import Role, Shape, TableCell
from citevault.sources.formats.shapes.order import Box
from citevault.sources.formats.slides import deck, pptx_colours
from citevault.sources.formats.slides.deck import Slide
from citevault.sources.formats.slides.visibility import Canvas
from citevault.sources.formats.themes import Palette
from citevault.sources.formats.types import Extraction

_TRUE = ("1", "true")
_FALSE = ("0", "false")
_ROLES: dict[str, Role] = {
    "title": "title",
    "ctrTitle": "title",
    "body": "body",
    "obj": "body",
    "hdr": "header",
    "ftr": "footer",
    "dt": "footer",
}
_PROPERTIES = ("nvGrpSpPr", "grpSpPr", "extLst")
_REVEALING_ANIMATIONS = ("{*}animMotion", "{*}animClr")
_MEDIA = ("videoFile", "audioFile", "wavAudioFile", "quickTimeFile")


@dataclass(frozen=True)
class _Part:
    """A slide, or its layout, master or notes page."""

    members: ZipFile
    root: Any
    links: Mapping[str, archive.Relationship]

    def targets(self, *kinds: str) -> list[str]:
        return [link.target for link in self.links.values() if link.kind in kinds]

    def linked(self, element: Any, attribute: str = "id") -> Any:
        return archive.xml(self.members, self.links[archive.link_id(element, attribute)].target)

    @property
    def tree(self) -> Any:
        return self.root.find("{*}cSld/{*}spTree")


def extract(members: ZipFile) -> Extraction:
    presentation = _part(members, archive.main_part(members))
    authors = {
        author.get("id"): author.get("name", "")
        for target in presentation.targets("commentAuthors", "authors")
        for author in archive.xml(members, target).iterchildren("{*}*")
    }
    template = cache(partial(_part, members))
    size = presentation.root.find("{*}sldSz")
    area = None if size is None else Box(0, 0, float(size.get("cx")), float(size.get("cy")))
    slides = []
    for entry in presentation.root.iterfind("{*}sldIdLst/{*}sldId"):
        part = _part(members, presentation.links[archive.link_id(entry)].target)
        layouts = [template(name) for name in part.targets("slideLayout")]
        masters = [template(name) for layout in layouts for name in layout.targets("slideMaster")]
        templates = layouts + masters
        themes_used = [template(name).root for each in masters for name in each.targets("theme")]
        theme = themes_used[0] if themes_used else None
        pages = [each.root for each in (part, *templates)]
        palette = pptx_colours.palette(pages, theme)
        on_templates = _template_shapes(part, templates, palette)
        canvas = Canvas()
        if next(part.root.iter(*_REVEALING_ANIMATIONS), None) is None:
            canvas = Canvas(area, pptx_colours.background(pages, theme, palette), on_templates)
        slide = Slide(
            shapes=[*_shapes(part.tree, part, templates, palette), *deck.as_footers(on_templates)],
            canvas=canvas,
            hidden=part.root.get("show") in _FALSE,
            notes=list(_notes(part)),
            comments=list(_comments(part, authors)),
        )
        slides.append(slide)
    return deck.write(slides, title=archive.office_title(members))


def _part(members: ZipFile, name: str) -> _Part:
    return _Part(members, archive.xml(members, name), archive.relationships(members, name))


def _placeholder(shape: Any) -> Any:
    return shape.find("{*}*/{*}nvPr/{*}ph")


def _kind(shape: Any) -> str:
    placeholder = _placeholder(shape)
    return "" if placeholder is None else str(placeholder.get("type", "obj"))


def _is_automatic(shape: Any) -> bool:
    """Whether it shows only the slide's number or the day of showing."""
    has_field = shape.find(".//{*}fld") is not None
    return _kind(shape) == "sldNum" or (_kind(shape) == "dt" and has_field)


def _shapes(parent: Any, part: _Part, templates: list[_Part], palette: Palette) -> Iterator[Shape]:
    for element in drawingml.children(parent):
        if drawingml.name(element) not in _PROPERTIES and not _is_automatic(element):
            yield _shape(element, part, templates, palette)


def _shape(element: Any, part: _Part, templates: list[_Part], palette: Palette) -> Shape:
    about = element.find("{*}*/{*}cNvPr")
    settings = {} if about is None else about.attrib
    models = list(_models(element, templates))
    shape = Shape(
        box=next(filter(None, map(_box, (element, *models))), None),
        role=_ROLES.get(_kind(element), "text"),
        hidden=settings.get("hidden") in _TRUE,
        is_turned=any(map(_is_turned, (element, *models))),
        fill=pptx_colours.fill([element, *models], palette),
        is_rectangle=element.find("{*}spPr/{*}prstGeom[@prst='rect']") is not None,
    )
    match drawingml.name(element):
        case "sp" if drawingml.name(part.root) != "sld" and element.find(".//{*}fld") is not None:
            pass  # on a layout or master, a field such as the slide's number has no value
        case "sp" | "cxnSp":
            styles = [model.find("{*}txBody/{*}lstStyle") for model in models]
            if _kind(element) and shape.role in ("body", "text"):
                styles += [each.root.find("{*}txStyles/{*}bodyStyle") for each in templates]
            if element.find("{*}style") is not None and models:
                palette = {}  # its style's colour for text comes before those that it inherits
            shape.paragraphs = drawingml.paragraphs(element.find("{*}txBody"), styles, palette)
        case "grpSp":
            shape.members = list(_shapes(element, part, templates, palette))
            shape.inner_box = _box(element, corner_tag="chOff", size_tag="chExt")
        case "pic":
            shape.is_picture = True
            shape.blocks.append(writer.picture(settings.get("descr", "")))
            if any(drawingml.name(each) in _MEDIA for each in element.iterfind("*/{*}nvPr/{*}*")):
                shape.blocks.append(writer.not_read("recording"))
        case "graphicFrame":
            shape.role = "text"
            _fill_graphic(shape, element, part, palette)
        case "contentPart":
            shape.blocks.append(writer.not_read("ink drawing"))
        case _:
            shape.blocks.append(writer.not_read("unknown content"))
    return shape


def _models(element: Any, templates: list[_Part]) -> Iterator[Any]:
    """Yield the placeholders in the layout and the master that a shape inherits from."""
    placeholder = _placeholder(element)
    if placeholder is None:
        return
    for template in templates:
        for candidate in template.tree.iterfind("{*}sp"):
            other = _placeholder(candidate)
            if other is None:
                continue
            if drawingml.name(template.root) == "sldLayout":
                matches = other.get("idx", "0") == placeholder.get("idx", "0")
            else:
                matches = _ROLES.get(_kind(candidate)) == _ROLES.get(_kind(element), "body")
            if matches:
                yield candidate
                break


def _is_turned(element: Any) -> bool:
    keys = ("rot", "flipH", "flipV") if drawingml.name(element) == "grpSp" else ("rot",)
    transforms = element.iterfind("{*}*/{*}xfrm")
    return any(each.get(key, "0") not in _FALSE for each in transforms for key in keys)


def _box(element: Any, *, corner_tag: str = "off", size_tag: str = "ext") -> Box | None:
    for transform in (element.find("{*}xfrm"), element.find("{*}*/{*}xfrm")):
        if transform is None:
            continue
        corner, size = transform.find(f"{{*}}{corner_tag}"), transform.find(f"{{*}}{size_tag}")
        if corner is not None and size is not None:
            numbers = (corner.get("x"), corner.get("y"), size.get("cx"), size.get("cy"))
            return Box(*map(float, numbers))
    return None


def _fill_graphic(shape: Shape, frame: Any, part: _Part, palette: Palette) -> None:
    for data in frame.iterfind("{*}graphic/{*}graphicData"):
        for content in drawingml.children(data):
            match drawingml.name(content):
                case "tbl":
                    shape.table = list(_table(content, palette))
                case "chart":
                    shape.blocks += charts.blocks(part.linked(content))
                case "relIds":  # SmartArt keeps its text in a part of its own
                    shape.paragraphs = drawingml.diagram_paragraphs(part.linked(content, "dm"))
                case "sldZm" | "sectionZm" | "summaryZm":  # small views of other slides
                    pass
                case _:
                    shape.blocks.append(writer.not_read("embedded object"))


def _table(table: Any, palette: Palette) -> Iterator[TableCell]:
    for row, line in enumerate(table.iterfind("{*}tr")):
        for column, cell in enumerate(line.iterfind("{*}tc")):
            is_covered = cell.get("hMerge") in _TRUE or cell.get("vMerge") in _TRUE
            paragraphs = drawingml.paragraphs(cell.find("{*}txBody"), palette=palette)
            fill = themes.fill(cell.find("{*}tcPr"), palette) or UNKNOWN
            for paragraph in paragraphs:
                paragraph.runs = rich_text.on_background(paragraph.runs, fill)
            yield TableCell(
                row=row,
                column=column,
                paragraphs=[] if is_covered else paragraphs,
                height=int(cell.get("rowSpan", 1)),
                width=int(cell.get("gridSpan", 1)),
            )


def _template_shapes(slide: _Part, templates: list[_Part], palette: Palette) -> list[Shape]:
    """Return the shapes of the layout and master that the slide shows."""
    shapes = []
    for shown_on, template in zip([slide, *templates], templates, strict=False):
        if shown_on.root.get("showMasterSp") in _FALSE:
            break
        for element in drawingml.children(template.tree):
            if drawingml.name(element) not in _PROPERTIES and not _kind(element):
                shapes.append(_shape(element, template, [], palette))
    return shapes


def _notes(slide: _Part) -> Iterator[Paragraph]:
    for target in slide.targets("notesSlide"):
        for page in archive.xml(slide.members, target).iterfind("{*}cSld/{*}spTree"):
            for element in drawingml.children(page):
                if _kind(element) in ("body", ""):
                    yield from drawingml.paragraphs(element.find("{*}txBody"))


def _comments(slide: _Part, authors: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for target in slide.targets("comments"):
        for each in archive.xml(slide.members, target).iter("{*}cm", "{*}reply"):
            runs = rich_text.joined(drawingml.paragraphs(each.find("{*}txBody")))
            text = drawingml.unescape(each.findtext("{*}text", "")) or rich_text.line(runs)
            yield authors.get(each.get("authorId"), ""), text

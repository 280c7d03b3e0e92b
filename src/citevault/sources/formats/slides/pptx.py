"""Read the slides of a PPTX presentation."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any
from zipfile import ZipFile

from citevault.sources.formats import archive, charts, drawingml, rich_text, writer
from citevault.sources.formats.rich_text import Paragraph
from citevault.sources.formats.shapes.content import Role, Shape, TableCell
from citevault.sources.formats.shapes.order import Box
from citevault.sources.formats.slides import deck
from citevault.sources.formats.slides.deck import Slide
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
    slides = []
    for entry in presentation.root.iterfind("{*}sldIdLst/{*}sldId"):
        part = _part(members, presentation.links[archive.link_id(entry)].target)
        layouts = [template(name) for name in part.targets("slideLayout")]
        masters = [template(name) for layout in layouts for name in layout.targets("slideMaster")]
        templates = layouts + masters
        slide = Slide(
            shapes=[*_shapes(part.tree, part, templates), *_background(part, templates)],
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


def _shapes(parent: Any, part: _Part, templates: list[_Part]) -> Iterator[Shape]:
    for element in drawingml.children(parent):
        if drawingml.name(element) not in _PROPERTIES and not _is_automatic(element):
            yield _shape(element, part, templates)


def _shape(element: Any, part: _Part, templates: list[_Part]) -> Shape:
    about = element.find("{*}*/{*}cNvPr")
    settings = {} if about is None else about.attrib
    models = list(_models(element, templates))
    shape = Shape(
        box=next(filter(None, map(_box, (element, *models))), None),
        role=_ROLES.get(_kind(element), "text"),
        hidden=settings.get("hidden") in _TRUE,
    )
    match drawingml.name(element):
        case "sp" | "cxnSp":
            styles = [model.find("{*}txBody/{*}lstStyle") for model in models]
            if _kind(element) and shape.role in ("body", "text"):
                styles += [each.root.find("{*}txStyles/{*}bodyStyle") for each in templates]
            shape.paragraphs = drawingml.paragraphs(element.find("{*}txBody"), styles)
        case "grpSp":
            shape.members = list(_shapes(element, part, templates))
        case "pic":
            shape.blocks.append(writer.picture(settings.get("descr", "")))
            if any(drawingml.name(each) in _MEDIA for each in element.iterfind("*/{*}nvPr/{*}*")):
                shape.blocks.append(writer.not_read("recording"))
        case "graphicFrame":
            shape.role = "text"
            _fill_graphic(shape, element, part)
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


def _box(element: Any) -> Box | None:
    for transform in (element.find("{*}xfrm"), element.find("{*}*/{*}xfrm")):
        if transform is None:
            continue
        corner, size = transform.find("{*}off"), transform.find("{*}ext")
        if corner is not None and size is not None:
            numbers = (corner.get("x"), corner.get("y"), size.get("cx"), size.get("cy"))
            return Box(*map(float, numbers))
    return None


def _fill_graphic(shape: Shape, frame: Any, part: _Part) -> None:
    for data in frame.iterfind("{*}graphic/{*}graphicData"):
        for content in drawingml.children(data):
            match drawingml.name(content):
                case "tbl":
                    shape.table = list(_table(content))
                case "chart":
                    shape.blocks += charts.blocks(part.linked(content))
                case "relIds":  # SmartArt keeps its text in a part of its own
                    shape.paragraphs = drawingml.diagram_paragraphs(part.linked(content, "dm"))
                case "sldZm" | "sectionZm" | "summaryZm":  # small views of other slides
                    pass
                case _:
                    shape.blocks.append(writer.not_read("embedded object"))


def _table(table: Any) -> Iterator[TableCell]:
    for row, line in enumerate(table.iterfind("{*}tr")):
        for column, cell in enumerate(line.iterfind("{*}tc")):
            is_covered = cell.get("hMerge") in _TRUE or cell.get("vMerge") in _TRUE
            yield TableCell(
                row=row,
                column=column,
                paragraphs=[] if is_covered else drawingml.paragraphs(cell.find("{*}txBody")),
                height=int(cell.get("rowSpan", 1)),
                width=int(cell.get("gridSpan", 1)),
            )


def _background(slide: _Part, templates: list[_Part]) -> Iterator[Shape]:
    """Yield the text boxes of the layout and master, which repeat on slides as a footer does."""
    for shown_on, template in zip([slide, *templates], templates, strict=False):
        if shown_on.root.get("showMasterSp") in _FALSE:
            return
        for element in template.tree.iter("{*}sp"):
            if not _kind(element) and element.find(".//{*}fld") is None:
                shape = _shape(element, template, [])
                yield Shape(role="footer", paragraphs=[] if shape.hidden else shape.paragraphs)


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

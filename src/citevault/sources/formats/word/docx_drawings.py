"""Read what is drawn or embedded in a DOCX file: text boxes, charts, pictures and other files."""

from collections.abc import Callable
from typing import Any
from zipfile import ZipFile

from citevault.sources.formats import archive, charts, drawingml, rich_text, themes, writer
from citevault.sources.formats.colours import UNKNOWN
from citevault.sources.formats.drawingml import children, name
from citevault.sources.formats.rich_text import Style
from citevault.sources.formats.shapes.order import Box
from citevault.sources.formats.themes import Palette
from citevault.sources.formats.word import backgrounds, content, embedded
from citevault.sources.formats.word.content import Block, Written
from citevault.sources.formats.word.docx_styles import attribute
from citevault.sources.formats.word.story import Story

# The kinds of drawing whose content is found by looking through them, as their URIs end.
_KNOWN_GRAPHICS = (
    *("picture", "chart", "chartex", "diagram", "wordprocessingShape", "wordprocessingGroup"),
    *("wordprocessingCanvas", "lockedCanvas"),
)


class Parts:
    """Follows a drawing's links. Each part is read once, however many drawings name it."""

    def __init__(self, members: ZipFile, palette: Palette) -> None:
        self._palette = palette
        self._members = members
        self._unread = set(members.namelist())
        self._links: dict[str, dict[str, archive.Relationship]] = {}

    def add(
        self,
        part: str,
        drawing: Any,
        story: Story,
        style: Style,
        read_text_box: Callable[[Any], list[Block]],
    ) -> None:
        """Add a `drawing`, `pict` or `object` element to the story."""
        if name(drawing) == "object" or drawing.find("{*}control") is not None:
            story.add_object(self._object_text(part, drawing), style)
            return
        properties = drawing.find("*/{*}docPr")
        description = "" if properties is None else properties.get("descr", "")
        is_floating = drawing.find("{*}anchor") is not None
        pending = [drawing]
        while pending:
            element = pending.pop()
            match name(element):
                case _ if _is_hidden(element):
                    story.warn(writer.NOT_CURRENT)
                case "txbxContent":
                    inside = read_text_box(element)
                    properties = element.getparent().getparent().find("{*}spPr")
                    backgrounds.apply(inside, themes.fill(properties, self._palette) or UNKNOWN)
                    story.attach(inside, style)
                case "txBody":
                    blocks = rich_text.blocks(drawingml.paragraphs(element))
                    story.attach([Written(blocks)], style)
                case "textpath":
                    story.add_word_art(element.get("string", ""), style)
                case "chart":
                    story.attach(self._written(part, element, "id", charts.blocks), style)
                case "relIds":
                    blocks_of = drawingml.diagram_blocks
                    story.attach(self._written(part, element, "dm", blocks_of), style)
                case "pic":
                    story.add_picture(description, style, in_line=not is_floating)
                    description = ""
                case "imagedata" if archive.link_id(element):
                    shape = element.getparent()
                    in_line = "position:absolute" not in shape.get("style", "")
                    story.add_picture(shape.get("alt", ""), style, in_line=in_line)
                case "contentPart" | "ink":
                    story.add_unread("handwriting", style)
                case "OLEObject":
                    story.add_unread("embedded object", style)
                case "graphicData" if not element.get("uri", "").endswith(_KNOWN_GRAPHICS):
                    story.add_unread("drawing", style)
                case _:
                    pending += reversed(list(children(element)))

    def inserted(self, part: str, element: Any) -> list[Block]:
        """Read a document that Word merges into this one when it opens it."""
        target = self._take(part, element)
        if target is None:
            return content.plain(writer.not_read("inserted document"))
        return [embedded.document(target, self._members.read(target))]

    def _object_text(self, part: str, element: Any) -> str:
        class_id = ""
        if control := self._take(part, element.find("{*}control")):
            root = archive.xml(self._members, control)
            class_id = attribute(root, "classid").strip("{}")
            target = self._take(control, root)
        else:
            target = self._take(part, element.find("{*}OLEObject"))
        return embedded.object_text(self._members.read(target) if target else b"", class_id)

    def _written(
        self, part: str, element: Any, link: str, blocks_of: Callable[[Any], list[str]]
    ) -> list[Block]:
        target = self._take(part, element, link)
        if target is None:
            return content.plain(writer.not_read("drawing"))
        return [Written(blocks_of(archive.xml(self._members, target)))]

    def _take(self, part: str, element: Any, key: str = "id") -> str | None:
        """Return the name of the member that the element links to, if it is still unread."""
        if element is None:
            return None
        if part not in self._links:
            self._links[part] = archive.relationships(self._members, part)
        link = self._links[part].get(archive.link_id(element, key))
        if link is None or link.target not in self._unread:
            return None
        self._unread.remove(link.target)
        return link.target


def box_of(drawing: Any) -> Box | None:
    """Where a drawing floats, if that is given as a distance."""
    size = drawing.find("{*}anchor/{*}extent")
    left = drawing.findtext("{*}anchor/{*}positionH/{*}posOffset")
    top = drawing.findtext("{*}anchor/{*}positionV/{*}posOffset")
    if size is None or not left or not top:
        return None
    return Box(float(left), float(top), float(size.get("cx", 0)), float(size.get("cy", 0)))


def may_lie_under_text(drawing: Any) -> bool:
    """Whether it floats, and text does not flow around it. A watermark's letters fill nothing."""
    if (anchor := drawing.find("{*}anchor")) is not None:
        if anchor.find("{*}graphic/{*}graphicData/{*}wsp/{*}spPr/{*}noFill") is not None:
            return False
        # Text flows around the shapes of the body, but not always around those of a header.
        is_in_body = name(drawing.getroottree().getroot()) == "document"
        is_behind = anchor.get("behindDoc") in ("1", "true")
        return is_behind or not is_in_body or anchor.find("{*}wrapNone") is not None
    return any(
        "absolute" in shape.get("style", "") and shape.find("{*}textpath") is None
        for shape in children(drawing)
    )


def _is_hidden(element: Any) -> bool:
    properties = element.find("{*}docPr")
    if properties is not None:
        return properties.get("hidden") in ("1", "true")
    return "visibility:hidden" in element.get("style", "")

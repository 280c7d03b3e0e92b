"""Read what lies over the cells of an XLSX sheet: comments, shapes and charts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from zipfile import ZipFile

from citevault.sources.formats import (
    archive,
    cell_ranges,
    charts,
    drawingml,
    rich_text,
    themes,
    writer,
)
from citevault.sources.formats.colours import UNKNOWN
from citevault.sources.formats.rich_text import Style
from citevault.sources.formats.sheets import excel, xlsx_controls, xlsx_strings
from citevault.sources.formats.sheets.grid import Comment, Sheet
from citevault.sources.formats.themes import Palette

_EMBEDDED = ("oleObject", "package", "control")


def read(
    members: ZipFile, sheets: Mapping[str, Sheet], *, people: str | None, palette: Palette
) -> None:
    """Add to sheets, given by their parts' names. Their cells must be read: charts refer to any."""
    names = {}
    if people:
        persons = archive.xml(members, people).iterfind("{*}person")
        names = {person.get("id"): person.get("displayName", "") for person in persons}
    by_name = {sheet.name: sheet for sheet in sheets.values()}
    for part, sheet in sheets.items():
        _Reader(members=members, sheet=sheet, sheets=by_name, people=names, palette=palette).read(
            part
        )


def show_filtered_rows(sheet: Sheet, auto_filter: Any) -> None:
    area = cell_ranges.area(auto_filter.get("ref", ""))
    if area and auto_filter.find("{*}filterColumn/{*}*") is not None:
        sheet.show_filtered_rows(area)


@dataclass(frozen=True)
class _Reader:
    members: ZipFile
    sheet: Sheet
    sheets: Mapping[str, Sheet]
    people: Mapping[str, str]
    palette: Palette
    stand_ins: set[str] = field(default_factory=set)
    """The ids of shapes that only hold the label of a control."""

    def read(self, part: str) -> None:
        links = archive.relationships(self.members, part).values()
        controls = xlsx_controls.Reader(self.members, self.sheet, self._lookup)
        self.stand_ins.update(controls.read(part))
        # Threads come first, since each also has a plain comment for older programs.
        for kind, target in sorted(links, key=lambda link: link.kind != "threadedComment"):
            match kind:
                case "threadedComment":
                    self._threads(archive.xml(self.members, target))
                case "comments":
                    self._comments(archive.xml(self.members, target))
                case "table":
                    for each in archive.xml(self.members, target).iterfind("{*}autoFilter"):
                        show_filtered_rows(self.sheet, each)
                case "drawing":
                    self._drawing(target)
                case _ if kind in _EMBEDDED:
                    self.sheet.drawings.append(writer.not_read("embedded object"))

    def _threads(self, root: Any) -> None:
        for each in root.iterfind("{*}threadedComment"):
            if area := cell_ranges.area(each.get("ref", "")):
                author = self.people.get(each.get("personId"), "")
                text = drawingml.unescape(each.findtext("{*}text", ""))
                self.sheet.comments.append(Comment(area.top, area.left, author, text))

    def _comments(self, root: Any) -> None:
        authors = dict(enumerate(author.text or "" for author in root.iter("{*}author")))
        threaded = {comment[:2] for comment in self.sheet.comments}
        for each in root.iter("{*}comment"):
            area = cell_ranges.area(each.get("ref", ""))
            if area and area[:2] not in threaded:
                author = authors.get(int(each.get("authorId", 0)), "")
                for text in each.iterfind("{*}text"):
                    runs = xlsx_strings.runs(xlsx_strings.string(text), Style())
                    self.sheet.add_comment(area.top, area.left, author, runs)

    def _drawing(self, part: str) -> None:
        links = archive.relationships(self.members, part)
        anchors = drawingml.children(archive.xml(self.members, part))
        for anchor in sorted(anchors, key=_corner):
            self._shapes(anchor, links)

    def _shapes(self, parent: Any, links: Mapping[str, archive.Relationship]) -> None:
        for shape in drawingml.children(parent):
            about = shape.find("{*}*/{*}cNvPr")
            if about is None or about.get("id") in self.stand_ins:
                continue
            if about.find(".//{*}compatExt") is not None:  # a control that is kept elsewhere
                continue
            if about.get("hidden") in ("1", "true"):
                self.sheet.left_out |= shape.find(".//{*}t") is not None
                continue
            match drawingml.name(shape):
                case "grpSp":
                    self._shapes(shape, links)
                case "sp" | "cxnSp":
                    paragraphs = drawingml.paragraphs(shape.find("{*}txBody"), palette=self.palette)
                    fill = themes.fill(shape.find("{*}spPr"), self.palette) or UNKNOWN
                    for paragraph in paragraphs:
                        paragraph.runs = rich_text.on_background(paragraph.runs, fill)
                    self.sheet.add_text_box(paragraphs)
                case "pic":
                    self.sheet.has_pictures = True
                    self.sheet.drawings.append(writer.picture(about.get("descr", "")))
                case "graphicFrame":
                    self._graphic(shape, links)
                case _:
                    self.sheet.drawings.append(writer.not_read("drawing"))

    def _graphic(self, frame: Any, links: Mapping[str, archive.Relationship]) -> None:
        for content in frame.iterfind("{*}graphic/{*}graphicData/{*}*"):
            match drawingml.name(content):
                case "chart":
                    root = archive.xml(self.members, links[archive.link_id(content)].target)
                    self.sheet.drawings += charts.blocks(root, self._lookup)
                case "relIds":
                    root = archive.xml(self.members, links[archive.link_id(content, "dm")].target)
                    self.sheet.add_text_box(drawingml.diagram_paragraphs(root))
                case "slicer" | "timeslicer":  # buttons that filter a table
                    pass
                case _:
                    self.sheet.drawings.append(writer.not_read("drawing"))

    def _lookup(self, reference: str) -> dict[int, str]:
        return excel.texts(reference, self.sheets, self.sheet)


def _corner(anchor: Any) -> tuple[int, int]:
    return int(anchor.findtext("{*}from/{*}row", "0")), int(anchor.findtext("{*}from/{*}col", "0"))

"""Read the check boxes, option buttons and lists that lie over the cells of an XLSX sheet."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from zipfile import ZipFile

from lxml import etree

from citevault.sources.formats import archive, drawingml, rich_text, writer
from citevault.sources.formats.sheets.charts import Lookup
from citevault.sources.formats.sheets.grid import Control, Sheet


@dataclass(frozen=True)
class Reader:
    members: ZipFile
    sheet: Sheet
    lookup: Lookup

    def read(self, part: str) -> list[str]:
        """Add the controls to the sheet. Returns the ids of the shapes that hold their labels."""
        links = archive.relationships(self.members, part)
        if any(link.kind == "ctrlProp" for link in links.values()):
            return list(self._since_2010(part, links))
        for link in links.values():
            if link.kind == "vmlDrawing":
                self._before_2010(link.target)
        return []

    def _since_2010(self, part: str, links: Mapping[str, archive.Relationship]) -> Iterator[str]:
        labels = {
            about.get("id"): rich_text.joined(drawingml.paragraphs(shape.find("{*}txBody")))
            for link in links.values()
            if link.kind == "drawing"
            for shape in archive.xml(self.members, link.target).iter("{*}sp")
            for about in shape.iterfind("{*}*/{*}cNvPr")
        }
        # Cells are named only so that they are emptied, and take no memory.
        for element in archive.elements(self.members, part, "c", "control"):
            link = links.get(archive.link_id(element))
            if link is None or link.kind != "ctrlProp":
                continue
            settings = archive.xml(self.members, link.target)
            text = self._text(
                kind=settings.get("objectType", ""),
                label=rich_text.line(labels.get(element.get("shapeId"), [])),
                is_ticked=settings.get("checked") == "Checked",
                chosen=int(settings.get("sel", 0)),
                choices=settings.get("fmlaRange", ""),
            )
            top = int(element.findtext(".//{*}from/{*}row", "0"))
            bottom = int(element.findtext(".//{*}to/{*}row", "0"))
            self._add((top + bottom) // 2, int(element.findtext(".//{*}from/{*}col", "0")), text)
            yield element.get("shapeId")

    def _before_2010(self, part: str) -> None:
        # Excel does not always write this part as well-formed XML.
        parser = etree.XMLParser(recover=True, resolve_entities=False)
        root = etree.fromstring(self.members.read(part), parser)
        for control in () if root is None else root.iter("{*}ClientData"):
            boxes = control.getparent().iterfind("{*}textbox")
            text = self._text(
                kind=control.get("ObjectType", ""),
                label=" ".join("".join(box.itertext()) for box in boxes),
                is_ticked=control.findtext("{*}Checked", "").strip() == "1",
                chosen=int(control.findtext("{*}Sel") or 0),
                choices=control.findtext("{*}FmlaRange", "").strip(),
            )
            anchor = control.findtext("{*}Anchor", "").split(",")
            if text and len(anchor) == 8:
                left, _, top, _, _, _, bottom, _ = map(int, anchor)
                self._add((top + bottom) // 2, left, text)

    def _text(self, *, kind: str, label: str, is_ticked: bool, chosen: int, choices: str) -> str:
        match kind.lower():
            case "checkbox" | "radio":
                return rich_text.tick(is_ticked, label)
            case "drop" | "list" if chosen:
                return self.lookup(choices).get(chosen - 1) or writer.not_read("choice in a list")
            case "label" | "gbox":
                return writer.clean(label)
        return ""

    def _add(self, row: int, column: int, text: str) -> None:
        if text:
            self.sheet.controls.append(Control(row, column, text))

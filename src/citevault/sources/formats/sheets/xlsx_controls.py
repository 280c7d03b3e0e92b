"""Read the check boxes, option buttons and lists that lie over the cells of an XLSX sheet."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from zipfile import ZipFile

from lxml import etree

from citevault.sources.formats import archive, drawingml, rich_text, writer
from citevault.sources.formats.charts import Lookup
from citevault.sources.formats.sheets.grid import Control, Sheet


@dataclass(frozen=True)
class Reader:
    members: ZipFile
    sheet: Sheet
    lookup: Lookup

    def read(self, part: str) -> list[str]:
        """Add the controls to the sheet. Returns the ids of the shapes that hold their labels."""
        links = archive.relationships(self.members, part)
        older = [
            control
            for link in links.values()
            if link.kind == "vmlDrawing"
            for control in _older_controls(self.members.read(link.target))
        ]
        if any(link.kind == "ctrlProp" for link in links.values()):
            return list(self._since_2010(part, links, older))
        for control in older:
            self._before_2010(control)
        return []

    def _since_2010(
        self, part: str, links: Mapping[str, archive.Relationship], older: list[Any]
    ) -> Iterator[str]:
        older_places = map(_older_place, older)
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
            top, bottom, left = (
                int(element.findtext(f".//{{*}}{corner}/{{*}}{axis}", "0"))
                for corner, axis in (("from", "row"), ("to", "row"), ("from", "col"))
            )
            # LibreOffice may give the place only in the older form, which has the same order.
            older_place = next(older_places, (0, 0))
            self._add(((top + bottom) // 2, left) if bottom or left else older_place, text)
            yield element.get("shapeId")

    def _before_2010(self, control: Any) -> None:
        boxes = control.getparent().iterfind("{*}textbox")
        text = self._text(
            kind=control.get("ObjectType", ""),
            label=" ".join("".join(box.itertext()) for box in boxes),
            is_ticked=control.findtext("{*}Checked", "").strip() == "1",
            chosen=int(control.findtext("{*}Sel") or 0),
            choices=control.findtext("{*}FmlaRange", "").strip(),
        )
        self._add(_older_place(control), text)

    def _text(self, *, kind: str, label: str, is_ticked: bool, chosen: int, choices: str) -> str:
        match kind.lower():
            case "checkbox" | "radio":
                return rich_text.tick(is_ticked, label)
            case "drop" | "list" if chosen:
                return self.lookup(choices).get(chosen - 1) or writer.not_read("choice in a list")
            case "label" | "gbox":
                return writer.clean(label)
        return ""

    def _add(self, place: tuple[int, int], text: str) -> None:
        if text:
            self.sheet.controls.append(Control(*place, text))


def _older_controls(data: bytes) -> list[Any]:
    # Excel does not always write this part as well-formed XML.
    root = etree.fromstring(data, etree.XMLParser(recover=True, resolve_entities=False))
    shapes = () if root is None else root.iter("{*}ClientData")
    return [shape for shape in shapes if shape.get("ObjectType") not in ("Note", "Pict")]


def _older_place(control: Any) -> tuple[int, int]:
    """Return the row of a control's middle, and the column of its left edge."""
    left, _, top, _, _, _, bottom, _ = map(
        int, control.findtext("{*}Anchor", "0," * 7 + "0").split(",")
    )
    return (top + bottom) // 2, left

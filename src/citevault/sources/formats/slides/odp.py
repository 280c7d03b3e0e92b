"""Read the slides of an OpenDocument presentation."""

from collections.abc import Mapping
from typing import Any
from zipfile import ZipFile

from citevault.sources.formats import archive
from citevault.sources.formats.colours import UNKNOWN, WHITE, Colour
from citevault.sources.formats.opendocument import paragraphs, shapes
from citevault.sources.formats.opendocument.package import (
    CONTENT,
    Package,
    attributes,
    fill,
    lengths,
)
from citevault.sources.formats.rich_text import Paragraph, Run
from citevault.sources.formats.shapes.content import Role, Shape
from citevault.sources.formats.shapes.order import Box
from citevault.sources.formats.slides import deck
from citevault.sources.formats.slides.deck import Slide
from citevault.sources.formats.slides.visibility import Canvas
from citevault.sources.formats.types import Extraction

_REVEALING_ANIMATIONS = ("{*}animateMotion", "{*}animateColor")
_MARGINS: dict[str, Role] = {"header": "header", "footer": "footer", "date-time": "footer"}


def extract(members: ZipFile) -> Extraction:
    package = Package(members)
    body = archive.xml(members, CONTENT).find("{*}body/{*}presentation")
    if body is None:
        raise ValueError("it has no slides")
    margin_texts = {
        attributes(each).get("name", ""): each.text or ""
        for each in body.iterchildren(*(f"{{*}}{kind}-decl" for kind in _MARGINS))
    }
    slides = [_slide(page, package, margin_texts) for page in body.iterfind("{*}page")]
    return deck.write(slides, title=package.title)


def _slide(page: Any, package: Package, margin_texts: Mapping[str, str]) -> Slide:
    settings = attributes(page)
    look = package.styles.properties("drawing-page", settings.get("style-name", ""))
    reader = shapes.Reader(package, package.styles, shapes.control_texts(page))
    found = reader.read(page)
    for kind, role in _MARGINS.items():
        text = margin_texts.get(settings.get(f"use-{kind}-name", ""))
        if text and look.get(f"display-{kind}") != "false":
            found.append(Shape(role=role, paragraphs=[Paragraph([Run(text)])]))
    master = package.master_pages.get(settings.get("master-page-name"))
    on_master = []
    if master is not None and look.get("background-objects-visible") != "false":
        on_master = _master_shapes(master, package)
    found += deck.as_footers(on_master)
    canvas = Canvas()
    if master is not None and next(page.iter(*_REVEALING_ANIMATIONS), None) is None:
        canvas = Canvas(_area(master, package), _colour(look, master, package), on_master)
    notes = [
        paragraph
        for notes_page in page.iterfind("{*}notes")
        for shape in reader.read(notes_page)
        if shape.role not in ("header", "footer")
        for paragraph in shape.paragraphs
    ]
    return Slide(
        shapes=found,
        canvas=canvas,
        hidden=look.get("visibility") == "hidden",
        notes=notes,
        comments=[paragraphs.comment(each, package.styles) for each in page.iter("{*}annotation")],
    )


def _master_shapes(master: Any, package: Package) -> list[Shape]:
    reader = shapes.Reader(package, package.master_styles)
    return [
        reader.shape(element)
        for element in master.iterchildren(*shapes.TAGS)
        if "class" not in attributes(element)
    ]


def _colour(look: Mapping[str, str], master: Any, package: Package) -> Colour:
    if look.get("background-visible") == "false":
        return UNKNOWN
    return fill(look) or package.master_styles.fill_of("drawing-page", master) or WHITE


def _area(master: Any, package: Package) -> Box | None:
    for root in package.style_roots:
        for element in root.iterfind(".//{*}page-layout/{*}page-layout-properties"):
            layout_name = attributes(element.getparent()).get("name")
            settings = attributes(element)
            size = lengths(f"{settings.get('page-width')} {settings.get('page-height')}")
            if layout_name == attributes(master).get("page-layout-name") and len(size) == 2:
                return Box(0, 0, *size)
    return None

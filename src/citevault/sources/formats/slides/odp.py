"""Read the slides of an OpenDocument presentation."""

from collections.abc import Iterator, Mapping
from typing import Any
from zipfile import ZipFile

from citevault.sources.formats import archive
from citevault.sources.formats.opendocument import paragraphs, shapes
from citevault.sources.formats.opendocument.package import CONTENT, Package, attributes
from citevault.sources.formats.rich_text import Paragraph, Run
from citevault.sources.formats.shapes.content import Role, Shape
from citevault.sources.formats.slides import deck
from citevault.sources.formats.slides.deck import Slide
from citevault.sources.formats.types import Extraction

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
    if master is not None and look.get("background-objects-visible") != "false":
        found += _background(master, package)
    notes = [
        paragraph
        for notes_page in page.iterfind("{*}notes")
        for shape in reader.read(notes_page)
        if shape.role not in ("header", "footer")
        for paragraph in shape.paragraphs
    ]
    return Slide(
        shapes=found,
        hidden=look.get("visibility") == "hidden",
        notes=notes,
        comments=[paragraphs.comment(each, package.styles) for each in page.iter("{*}annotation")],
    )


def _background(master: Any, package: Package) -> Iterator[Shape]:
    """Yield the text boxes of a master, which repeat on slides as a footer does."""
    reader = shapes.Reader(package, package.master_styles)
    for element in master.iterchildren("{*}frame", "{*}custom-shape"):
        if "class" not in attributes(element):
            shape = reader.shape(element)
            yield Shape(role="footer", paragraphs=[] if shape.hidden else shape.paragraphs)

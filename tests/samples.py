"""Small documents, built in memory."""

import io
import os
import shutil
import subprocess
import zipfile
from xml.sax.saxutils import escape

import pytest


def pdf(pages):
    """Each page is text. Its lines are set as they are, and those that start with `# ` large."""
    return drawn_pdf([column(page) for page in pages])


def column(text, *, x=72, y=720):
    """Drawing commands for lines of text, from the top down."""
    commands = []
    for line in text.split("\n"):
        large = line.startswith("# ")
        if line:
            commands.append(text_at(x, y, line.removeprefix("# "), size=18 if large else 10))
        y -= 26 if large else 12
    return "\n".join(commands)


def text_at(x, y, text, *, size=10, bold=False):
    return f"BT /{'B' if bold else 'R'} {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET"


def drawn_pdf(pages, *, trailer="", catalog="", page_entries="", resources="", extra=()):
    """Each page is a string of drawing commands. `extra` objects are numbered after the pages."""
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /{} /Encoding /WinAnsiEncoding >>"
    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        font.format("Helvetica"),
        font.format("Helvetica-Bold"),
    ]
    for commands in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
            f" /Resources << /Font << /R 3 0 R /B 4 0 R >> {resources} >> {page_entries} >>",
            f"<< /Length {len(commands)} >>\nstream\n{commands}\nendstream",
        ]
    objects += extra
    body, offsets = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    count = len(objects) + 1
    return (
        f"{body}xref\n0 {count}\n0000000000 65535 f \n{offsets}"
        f"trailer\n<< /Size {count} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    ).encode("ascii")


def picture(text):
    """A Pillow image of black text on white."""
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGB", (640, 200), "white")
    ImageDraw.Draw(image).text((30, 40), text, "black", ImageFont.load_default(28), spacing=8)
    return image


def png(text):
    return saved(picture(text), format="PNG")


def scanned_pdf(text):
    return saved(picture(text), format="PDF", resolution=200)


def docx(paragraphs):
    """A paragraph that starts with `# ` is a heading."""
    from docx import Document

    document = Document()
    for text in paragraphs:
        style = "Heading 1" if text.startswith("# ") else None
        document.add_paragraph(text.removeprefix("# "), style)
    return saved(document)


def pptx(slides):
    """Each slide is a title and a body."""
    from pptx import Presentation

    deck = Presentation()
    for title, body in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = body
    return saved(deck)


def xlsx(sheets):
    """The rows of each sheet, by its name."""
    return saved(workbook(sheets))


def workbook(sheets):
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def epub(chapters, *, title="A Book"):
    """The HTML body of each chapter, by its title in the table of contents."""
    pages = {f"part {at}.xhtml": body for at, body in enumerate(chapters.values())}
    hrefs = [name.replace(" ", "%20") for name in pages]
    links = "".join(
        f'<li><a href="{href}">{escape(label)}</a></li>'
        for href, label in zip(hrefs, chapters, strict=True)
    )
    pages["nav.xhtml"] = f'<nav epub:type="toc"><ol>{links}</ol></nav>'
    kind = 'media-type="application/xhtml+xml"'
    items = "".join(f'<item id="c{at}" href="{href}" {kind}/>' for at, href in enumerate(hrefs))
    spine = "".join(f'<itemref idref="c{at}"/>' for at in range(len(hrefs)))
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book/content.opf"/>'
        "</rootfiles></container>",
        "book/content.opf": '<package xmlns="http://www.idpf.org/2007/opf"><metadata>'
        f'<title xmlns="http://purl.org/dc/elements/1.1/">{escape(title)}</title></metadata>'
        f'<manifest><item id="nav" href="nav.xhtml" properties="nav" {kind}/>{items}</manifest>'
        f"<spine>{spine}</spine></package>",
    }
    for name, body in pages.items():
        members[f"book/{name}"] = (
            '<?xml version="1.0" encoding="UTF-8"?><html xmlns="http://www.w3.org/1999/xhtml">'
            f"<head><title/></head><body>{body}</body></html>"
        )
    return zipped(members)


def speech(text):
    """A WAV file. Without espeak-ng the test is skipped, except in CI."""
    if shutil.which("espeak-ng") is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("espeak-ng is not installed, and it makes the speech for this test")
    command = ["espeak-ng", "-v", "en-us", "-s", "140", "--stdout", text]
    return subprocess.run(command, check=True, capture_output=True).stdout


def saved(document, **options):
    file = io.BytesIO()
    document.save(file, **options)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(data, member, old, new):
    """A copy of an archive with some text of one member replaced."""
    members = unzipped(data)
    assert old.encode() in members[member]
    return zipped(members | {member: members[member].replace(old.encode(), new.encode())})

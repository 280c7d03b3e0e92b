"""Extract Word documents, by converting them to HTML first."""

import io

import mammoth

from citevault.sources.formats import archive, writer
from citevault.sources.formats.markup import blocks, tree
from citevault.sources.formats.types import Document, Extraction

_STYLES = """
p[style-name='Title'] => h1.title:fresh
p[style-name^='toc '] => !
"""
_LONGEST_HEADING = 80


def extract(document: Document) -> Extraction:
    with archive.opened(document.data, "DOCX") as members:
        title = writer.stated_title(archive.office_title(members))
        result = mammoth.convert_to_html(
            io.BytesIO(document.data),
            style_map=_STYLES,
            include_embedded_style_map=False,
            # With no source given, a picture is never unpacked; its description is kept.
            convert_image=mammoth.images.img_element(lambda image: {}),
        )
    root = tree.parse(result.value)
    _place_notes(root)
    _promote_bold_lines(root)
    for table in root.iter("table"):
        table.set("role", "table")  # so that none is taken for a page's layout
    title_line = root.find(".//h1[@class='title']")
    if title_line is not None:
        title = writer.clean(tree.flat_text(title_line)) or title
    warnings = []
    if any("oMath" in message.message for message in result.messages):
        warnings.append("Its equations were left out.")
    return writer.assemble([(None, blocks.convert(root).blocks)], title=title, warnings=warnings)


def _promote_bold_lines(root: tree.Element) -> None:
    """Turn short bold lines into headings, if the document uses no heading styles."""
    if root.xpath("//h1[not(@class)] | //h2 | //h3"):
        return
    for paragraph in root.findall("body/p"):
        text = writer.clean(tree.flat_text(paragraph))
        bold = writer.clean("".join(map(tree.flat_text, paragraph.iter("strong"))))
        if text and text == bold and len(text) <= _LONGEST_HEADING and text[-1] not in ".,;!":
            paragraph.tag = "h2"


def _place_notes(root: tree.Element) -> None:
    """Move each note from the end to after the block that refers to it, where it has context."""
    notes = {item.get("id"): item for item in root.iter("li") if item.get("id")}
    for block in root.findall("body/*"):
        last = block
        for link in list(block.iter("a")):
            if not link.get("id", "").startswith(("footnote-ref-", "endnote-ref-")):
                continue
            note = notes.pop(link.get("href").removeprefix("#"), None)
            tree.replace(link)
            if note is not None:
                last.addnext(_as_paragraph(note))
                last = note


def _as_paragraph(note: tree.Element) -> tree.Element:
    kind = note.get("id").partition("-")[0].capitalize()
    text = writer.clean(tree.flat_text(note)).removesuffix("↑")
    tree.replace(note, f"{kind}: {text}")
    note.tag = "p"
    return note

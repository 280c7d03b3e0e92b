"""Extract web pages, without their menus and other boilerplate."""

from citevault.sources.formats import writer
from citevault.sources.formats.decoding import decode_page
from citevault.sources.formats.markup import page, tree
from citevault.sources.formats.types import Document, Extraction


def extract(document: Document) -> Extraction:
    root = tree.parse(decode_page(document))
    title = writer.stated_title(root.findtext("head/title"))
    found = page.read(root, document._read_linked)
    if title is None and (first := root.find(".//h1")) is not None:
        title = writer.clean(tree.flat_text(first)) or None
    return writer.assemble([(None, found.blocks)], title=title, warnings=found.warnings)

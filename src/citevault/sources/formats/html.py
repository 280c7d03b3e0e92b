"""Extract web pages, without their menus and other boilerplate."""

from citevault.sources.formats import writer
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.markup import blocks, boilerplate, tree
from citevault.sources.formats.types import Document, Extraction


def extract(document: Document) -> Extraction:
    root = tree.parse(decode(document))
    title = writer.stated_title(root.findtext("head/title"))
    boilerplate.prune(root)
    if title is None and (first := root.find(".//h1")) is not None:
        title = writer.clean(tree.flat_text(first)) or None
    return writer.assemble([(None, blocks.convert(root).blocks)], title=title)

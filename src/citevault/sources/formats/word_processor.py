"""Extract the documents of word processors."""

from citevault.sources.formats.types import Document, Extraction
from citevault.sources.formats.word import docx, writing


def extract(document: Document) -> Extraction:
    return writing.write(docx.read(document.data))

"""Extract presentations. The content decides how one is read, since suffixes are often wrong."""

from citevault.sources.formats import archive, ole
from citevault.sources.formats.slides import odp, ppt, pptx
from citevault.sources.formats.types import Document, Extraction


def extract(document: Document) -> Extraction:
    if ole.is_ole(document.data):
        with ole.opened(document.data, "PPT") as streams:
            return ppt.extract(streams)
    with archive.opened(document.data, "presentation") as members:
        return odp.extract(members) if "mimetype" in members.namelist() else pptx.extract(members)

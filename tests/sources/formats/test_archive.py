import pytest
import samples

from citevault.errors import TooLarge, UnreadableFile
from citevault.sources import limits
from citevault.sources.formats import epub, presentation, spreadsheet, word_processor
from citevault.sources.formats.types import Document

OLE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)
FORMATS = {
    "docx": (word_processor, lambda: samples.docx(["Tea"]), "word/document.xml"),
    "pptx": (presentation, lambda: samples.pptx([("Tea", "Hot")]), "ppt/slides/slide1.xml"),
    "xlsx": (spreadsheet, lambda: samples.xlsx({"Tea": [["Hot"]]}), "xl/worksheets/sheet1.xml"),
    "epub": (epub, lambda: samples.epub({"Tea": "Hot"}), "book/content.opf"),
}
pytestmark = pytest.mark.parametrize(("module", "build", "member"), FORMATS.values(), ids=FORMATS)


def test_damage_is_reported_as_damage(module, build, member):
    data = build()
    members = samples.unzipped(data)
    half_a_member = samples.zipped(members | {member: members[member][:200]})
    for damaged in (b"", data[: len(data) // 2], samples.zipped({"a.txt": "a"}), half_a_member):
        with pytest.raises(UnreadableFile, match="damaged"):
            module.extract(Document("file", damaged))


def test_a_password_is_told_from_an_old_format(module, build, member):
    with pytest.raises(UnreadableFile, match="password"):
        module.extract(Document("file", OLE + "EncryptedPackage".encode("utf-16-le")))
    with pytest.raises(UnreadableFile, match=r"older Office format|is no (XLS|PPT|DOC) file"):
        module.extract(Document("file", OLE))


def test_the_unpacked_size_is_limited(module, build, member, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2_000_000)
    data = samples.zipped(samples.unzipped(build()) | {"padding": bytes(3_000_000)})
    with pytest.raises(TooLarge, match=r"3,\d{3},\d{3} bytes.*2,000,000"):
        module.extract(Document("file", data))

import pytest
import samples

from citevault.errors import UnreadableFile
from citevault.sources.formats import writer
from citevault.sources.formats.epub import extract
from citevault.sources.formats.types import Document

BOOK = samples.epub(
    {
        "Leaves": '<h1>One</h1><p>Pick<span epub:type="pagebreak">7</span> early.</p>',
        "Water": '<p>Boil&nbsp;it.</p><h2 id="cool"><a id="x"/>Cooling</h2><p>Wait.</p>',
    },
    title="On Tea",
)


def read(data):
    return extract(Document("tea.epub", data))


def encrypted(member):
    listing = f'<encryption><CipherReference URI="{member}"/></encryption>'
    return samples.zipped(samples.unzipped(BOOK) | {"META-INF/encryption.xml": listing})


def test_chapters_are_located_by_their_titles():
    found = read(BOOK)
    assert found.text == "# One\n\nPick early.\n\nBoil it.\n\n## Cooling\n\nWait.\n"
    assert found.locators == ((1, "Leaves"), (5, "Water"))
    assert found.title == "On Tea"


def test_an_older_table_of_contents_can_point_into_a_chapter():
    old = 'href="nav.xhtml" properties="nav" media-type="application/xhtml+xml"'
    new = 'href="toc.ncx" media-type="application/x-dtbncx+xml"'
    members = samples.unzipped(samples.edited(BOOK, "book/content.opf", old, new))
    members["book/toc.ncx"] = (
        "<ncx><navMap><navPoint><navLabel><text>Cooling down</text></navLabel>"
        '<content src="part%201.xhtml#cool"/></navPoint></navMap></ncx>'
    )
    assert read(samples.zipped(members)).locators == ((7, "Cooling down"),)


def test_the_style_sheets_of_the_book_are_applied():
    link = '<link rel="stylesheet" href="look.css"/>'
    members = samples.unzipped(samples.epub({"Price": f'{link}<p><i class="was">9</i>7</p>'}))
    members["book/look.css"] = ".was { text-decoration: line-through }"
    found = read(samples.zipped(members))
    assert (found.text, found.warnings) == ("7\n", (writer.NOT_CURRENT,))


def test_drm_is_refused_but_an_obfuscated_font_is_not():
    with pytest.raises(UnreadableFile, match="DRM"):
        read(encrypted("book/part%200.xhtml"))
    assert read(encrypted("book/font.otf")) == read(BOOK)


def test_a_missing_chapter_is_named():
    members = samples.unzipped(BOOK)
    del members["book/part 1.xhtml"]
    with pytest.raises(UnreadableFile, match=r"part 1\.xhtml"):
        read(samples.zipped(members))

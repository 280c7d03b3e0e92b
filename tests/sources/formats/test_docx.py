import io

import docx
import samples

from citevault.sources.formats.docx import extract
from citevault.sources.formats.types import Document

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def read(data):
    return extract(Document("notes.docx", data))


def with_markup(markup):
    data = samples.docx(["Steep briefly.", "Then pour."])
    return samples.edited(
        data, "word/document.xml", "briefly.</w:t></w:r>", f"briefly.</w:t></w:r>{markup}"
    )


def test_headings_lists_and_tables_keep_their_shape():
    document = docx.Document()
    document.add_heading("Tea guide", 0)
    document.add_heading("Brewing", 2)
    document.add_picture(io.BytesIO(samples.png("A cup")))
    for step in ("Boil", "Pour"):
        document.add_paragraph(step, "List Number")
    table = document.add_table(2, 2)
    cells = [cell for row in table.rows for cell in row.cells]
    for cell, text in zip(cells, ["Tea", "Time", "Green\nor white", "2 min"], strict=True):
        cell.text = text
    found = read(samples.saved(document))
    assert found.title == "Tea guide"
    assert found.text == (
        "# Tea guide\n\n## Brewing\n\n1. Boil\n2. Pour\n\n"
        "| Tea | Time |\n| --- | --- |\n| Green or white | 2 min |\n"
    )


def test_bold_lines_are_headings_where_no_styles_are_used():
    document = docx.Document()
    for text in ("Storage", "Keep it dry."):
        document.add_paragraph().add_run(text).bold = True
    found = read(samples.saved(document))
    assert (found.text, found.title) == ("## Storage\n\nKeep it dry.\n", None)


def test_a_footnote_follows_the_paragraph_that_refers_to_it():
    members = samples.unzipped(with_markup('<w:r><w:footnoteReference w:id="2"/></w:r>'))
    members["word/footnotes.xml"] = (
        f'<w:footnotes xmlns:w="{WORD}"><w:footnote w:id="2">'
        "<w:p><w:r><w:t>Two minutes.</w:t></w:r></w:p></w:footnote></w:footnotes>"
    )
    text = read(samples.zipped(members)).text
    assert text == "Steep briefly.\n\nFootnote: Two minutes.\n\nThen pour.\n"


def test_tracked_changes_read_as_accepted():
    data = with_markup(
        "<w:del><w:r><w:delText>Old</w:delText></w:r></w:del>"
        '<w:ins><w:r><w:t xml:space="preserve"> Stir.</w:t></w:r></w:ins>'
    )
    assert read(data).text == "Steep briefly. Stir.\n\nThen pour.\n"


def test_equations_that_are_left_out_are_reported():
    data = with_markup("<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>")
    assert read(data).warnings == ("Its equations were left out.",)

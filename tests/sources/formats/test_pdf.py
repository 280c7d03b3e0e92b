import sys
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
import samples
from samples import column, drawn_pdf, text_at

from citevault.errors import NotADocument, UnreadableFile
from citevault.sources.formats.pdf import extract
from citevault.sources.formats.types import Document

LEFT = "The leaves are picked in the early\nmorning and then spread out on\nwide trays to wither."
RIGHT = "The water is heated in an iron pot\nuntil small bubbles begin to rise\nfrom the bottom."


def read(data):
    return extract(Document("paper.pdf", data))


def blocks(data):
    return read(data).text.removesuffix("\n").split("\n\n")


def unwrapped(*texts):
    return [text.replace("\n", " ") for text in texts]


def grid(rows, *, bold_header=False):
    return "\n".join(
        text_at(72 + 150 * across, 700 - 14 * down, cell, bold=bold_header and not down)
        for down, row in enumerate(rows)
        for across, cell in enumerate(row)
        if cell
    )


def combined(*files):
    whole = pypdfium2.PdfDocument.new()
    for data in files:
        whole.import_pages(pypdfium2.PdfDocument(data))
    return samples.saved(whole)


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)


def test_lines_become_paragraphs_under_headings_on_numbered_pages():
    found = read(samples.pdf([f"# Making tea\n{LEFT}\n\n{RIGHT}", "", "Serve it hot."]))
    assert found.text == "\n\n".join(["# Making tea", *unwrapped(LEFT, RIGHT), "Serve it hot.\n"])
    assert found.locators == ((1, "p. 1"), (7, "p. 3"))
    assert (found.title, found.warnings) == ("Making tea", ())


def test_a_hyphen_at_a_line_end_stays_only_in_a_compound():
    page = "A well-known tea needs slow fermen-\ntation in a cool room, as is very well-\nknown."
    assert blocks(samples.pdf([page])) == [
        "A well-known tea needs slow fermentation in a cool room, as is very well-known."
    ]


def test_bullets_become_list_items():
    page = "• Warm the pot with a little of the water\nbefore use\n• Add leaves"
    assert blocks(samples.pdf([page])) == [
        "- Warm the pot with a little of the water before use",
        "- Add leaves",
    ]


@pytest.mark.parametrize("drawn_across", [False, True])
def test_columns_are_read_one_after_the_other(drawn_across):
    left, right = column(LEFT).split("\n"), column(RIGHT, x=320).split("\n")
    across = [command for pair in zip(left, right, strict=True) for command in pair]
    page = "\n".join(across if drawn_across else left + right)
    assert blocks(drawn_pdf([page])) == unwrapped(LEFT, RIGHT)


def test_a_page_on_its_side_reads_the_same():
    assert blocks(drawn_pdf([f"0 1 -1 0 780 0 cm {column(LEFT)}"])) == unwrapped(LEFT)


def test_a_sentence_cut_by_a_page_break_is_whole_on_the_page_where_it_starts():
    found = read(samples.pdf(["The leaves are left to dry in the", "shade for a day. Then roll."]))
    assert found.text == "The leaves are left to dry in the shade for a day.\n\nThen roll.\n"
    assert found.locators == ((1, "p. 1"), (3, "p. 2"))


def test_page_numbers_go_and_a_running_head_is_kept_once():
    texts = ["Pick.", "Wither.", "Roll."]
    pages = [
        f"{text_at(72, 760, 'Tea manual')} {column(text)} {text_at(300, 40, f'Page {at} of 3')}"
        for at, text in enumerate(texts, 1)
    ]
    assert blocks(drawn_pdf(pages)) == ["Header: Tea manual", *texts]


def test_a_table_keeps_empty_and_wrapped_cells_in_their_columns():
    rows = [["Tea", "Note", "Kilos"], ["Green", "Keep it in a", "4"], ["", "cold room", ""]]
    assert blocks(drawn_pdf([grid([*rows, ["Black", "", "7"]], bold_header=True)])) == [
        "| Tea | Note | Kilos |\n| --- | --- | --- |\n"
        "| Green | Keep it in a cold room | 4 |\n| Black |  | 7 |"
    ]


def test_rows_without_a_clear_header_stay_separate_lines():
    page = grid([["Green", "4"], ["Black", "7"]])
    assert blocks(drawn_pdf([page])) == ["Green | 4", "Black | 7"]


def test_a_raised_digit_does_not_join_the_number_before_it():
    page = "BT /R 10 Tf 72 700 Td (Sold 250) Tj /R 6 Tf 4 Ts (1) Tj ET"
    assert blocks(drawn_pdf([page])) == ["Sold 250^1"]


def test_an_accent_drawn_apart_joins_its_letter():
    page = r"BT /R 10 Tf 72 700 Td [(The caf) -110 (\264) 443 (e is open.)] TJ ET"
    assert blocks(drawn_pdf([page])) == ["The café is open."]


def test_what_was_typed_into_a_form_is_read():
    field = (
        "/Annots [<< /Type /Annot /Subtype /Widget /FT /Tx /T (tea) /V (Oolong) /F 4"
        " /Rect [200 695 300 712] /AP << /N 8 0 R >> >>]"
    )
    pages = [text_at(72, 700, "Tea:"), text_at(2, 5, "Oolong")]
    data = drawn_pdf(pages, catalog="/AcroForm << /Fields [] >>", page_entries=field)
    # The second page's content serves as the field's appearance, and the page is left out.
    data = data.replace(b"[5 0 R 7 0 R] /Count 2", b"[5 0 R      ] /Count 1")
    form = b"8 0 obj\n<< /Subtype /Form /BBox [0 0 100 17] /Resources << /Font << /R 3 0 R >> >>"
    assert blocks(data.replace(b"8 0 obj\n<<", form)) == ["Tea: Oolong"]


@pytest.mark.parametrize(("stated", "title"), [("On Tea", "On Tea"), ("draft3.docx", None)])
def test_a_stated_title_is_used_unless_it_is_a_file_name(stated, title):
    data = drawn_pdf([column(LEFT)], trailer="/Info 7 0 R")
    info = f"7 0 obj\n<< /Title ({stated}) >>\nendobj\nxref".encode()
    assert read(data.replace(b"xref", info, 1)).title == title


def test_a_scanned_page_is_read_by_ocr():
    found = read(combined(samples.pdf(["Typed."]), samples.scanned_pdf("The kettle is broken.")))
    assert found.text == "Typed.\n\nThe kettle is broken.\n"
    assert found.locators == ((1, "p. 1"), (3, "p. 2"))


def test_without_ocr_a_scan_fails_with_the_remedy(no_ocr):
    with pytest.raises(UnreadableFile, match=r"scan.*`ocr` extra"):
        read(samples.scanned_pdf("The kettle is broken."))


def test_without_ocr_scanned_pages_are_named_and_the_rest_is_kept(no_ocr):
    scan = samples.scanned_pdf("The kettle is broken.")
    found = read(combined(scan, scan, samples.pdf(["Typed."]), scan))
    assert found.text.split("\n\n")[:3] == ["[not read: page]", "[not read: page]", "Typed."]
    assert "pages 1-2, 4" in found.warnings[0]
    assert "`ocr` extra" in found.warnings[0]


def test_blank_pages_are_not_a_document():
    with pytest.raises(NotADocument):
        read(samples.pdf([""]))


def test_a_password_is_told_from_damage():
    key = "ab" * 32
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >> /ID [<01> <01>]"
    with pytest.raises(UnreadableFile, match="password"):
        read(drawn_pdf([column(LEFT)], trailer=lock))
    with pytest.raises(UnreadableFile, match="damaged"):
        read(samples.pdf([LEFT])[:100])


def test_threads_get_the_same_text():
    data = samples.pdf([LEFT, RIGHT] * 5)
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(read, [data] * 40)) == {read(data)}

import struct

import pytest
from old_office import (
    MONTH,
    STRUCK,
    THOUSANDS,
    compound_file,
    ppt,
    ppt_record,
    ppt_shape,
    ppt_slide,
    xls,
    xls_cell,
    xls_part,
    xls_record,
    xls_text,
)

from citevault.errors import UnreadableFile
from citevault.sources.formats import extract, writer
from citevault.sources.formats.types import Document

ROWS = [["Tea", "Kilos"], ["Зелёный", 4], ["Black", 7]]
CELLS = [xls_cell(row, at, value) for row, line in enumerate(ROWS) for at, value in enumerate(line)]
HIDDEN_ROW = xls_record(0x208, "4H4xI", 2, 0, 2, 255, 0x120)
# A workbook's links to its own first sheet, through which formulas name it.
LINKS = [xls_record(0x1AE, "HH", 1, 0x401), xls_record(0x17, "4H", 1, 0, 0, 0)]


def cells_of_first_sheet(top, bottom, left, right):
    return struct.pack("<B5H", 0x3B, 0, top, bottom, left, right)


def chart():
    links = [
        xls_record(0x1051, "BB4xH", part, 2, 11, tail=cells_of_first_sheet(*area))
        for part, area in enumerate([(0, 0, 1, 1), (1, 2, 1, 1), (1, 2, 0, 0)])
    ]
    title = [
        xls_record(0x1025),
        xls_record(0x100D, "H", 0, tail=xls_text("Harvest", "B")),
        xls_record(0x1027, "3H", 1, 0, 0),
    ]
    return [
        xls_record(0x5D, "5H12x4x", 0x15, 18, 5, 1, 0),
        xls_part(0x20, [xls_record(0x1003), *links, *title]),
    ]


def test_a_workbook_shows_what_its_sheets_show():
    cells = [
        *CELLS,
        HIDDEN_ROW,
        *(xls_cell(3, 0, "White"), xls_cell(3, 1, 900, STRUCK)),
        *(xls_cell(4, 0, 47939, MONTH), xls_cell(4, 1, 1250000, THOUSANDS)),
        xls_record(0x15, tail=xls_text("&LDraft&RPage &P")),
    ]
    found = extract(Document("a.xls", xls({"Old": CELLS, "Stock": cells}, hidden=["Old"])))
    assert found.text == (
        "# Stock\n\n| Tea | Kilos |\n| --- | --- |\n| Зелёный | 4 |\n| White | [struck out] |\n"
        "| Apr-2031 | 1250 |\n\nFooter: Draft\n"
    )
    assert (found.locators, found.warnings) == (((1, "sheet Stock"),), (writer.NOT_CURRENT,))


def test_rows_that_a_filter_hides_are_read():
    area = cells_of_first_sheet(0, 2, 0, 1)
    name = xls_record(0x18, "HBBHHH4x", 0x21, 0, 1, len(area), 0, 1, tail=b"\0\x0d" + area)
    data = xls({"Stock": [*CELLS, HIDDEN_ROW, xls_record(0x9B)]}, records=[*LINKS, name])
    assert "| Black | 7 |" in extract(Document("a.xls", data)).text


def test_a_chart_is_read_in_a_workbook_and_on_a_slide():
    expected = (
        "Chart: Harvest\n\n| Category | Kilos |\n| --- | --- |\n| Зелёный | 4 |\n| Black | 7 |\n"
    )
    book = xls({"Stock": CELLS, "Picture": chart()}, records=LINKS)
    assert extract(Document("a.xls", book)).text.endswith(f"# Picture\n\n{expected}")
    slides = [
        ppt_slide(
            [ppt_record(0xF004, ppt_record(0xF011, ppt_record(0xBC1, struct.pack("<I", key))))]
        )
        for key in (1, 2)
    ]
    deck = ppt(slides, objects=[book, compound_file({"Other": b""})])
    assert extract(Document("a.ppt", deck)).text == (
        f"# Slide 1\n\n{expected}\n# Slide 2\n\n[not read: embedded object]\n"
    )


def test_only_the_shown_slides_of_the_last_save_are_read():
    slides = [
        ppt_slide([ppt_shape("Withdrawn")], hidden=True),
        ppt_slide([ppt_shape("Lower", top=90), ppt_shape("茶\rUpper"), ppt_shape("Tea", kind=0)]),
    ]
    found = extract(Document("a.ppt", ppt(slides, leftover=ppt_slide([ppt_shape("Deleted")]))))
    assert found.text == "# Tea\n\n茶\n\nUpper\n\nLower\n"
    assert (found.locators, found.warnings) == (((1, "slide 2"),), (writer.NOT_CURRENT,))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.xls", xls({"Stock": CELLS})[:1200], "damaged"),
        ("a.xls", xls({"Stock": CELLS}, records=[xls_record(0x2F, "3H", 0, 1, 2)]), "password"),
        ("a.ppt", ppt([ppt_slide([])])[:1200], "damaged"),
        ("a.ppt", ppt([ppt_slide([])], encrypted=True), "password"),
        ("a.ppt", xls({"Stock": CELLS}), "no PPT file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(name, data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        extract(Document(name, data))


@pytest.mark.parametrize("data", [b"Tea\tKilos\nGreen\t4\n", b"<table><tr><td>Green<td>4</table>"])
def test_an_export_that_is_only_named_xls_is_read_as_what_it_is(data):
    assert "Green" in extract(Document("report.xls", data)).text


def test_a_cell_of_white_text_without_a_fill_is_left_out():
    white = xls_record(0x31, "5H4x", 200, 0, 9, 400, 0, tail=xls_text("Arial", "B"))
    style = xls_record(0xE0, "3H14x", 2, 0, 0xFFF5)
    cells = [xls_cell(0, 0, "Tea"), xls_cell(0, 1, 900, 4)]
    found = extract(Document("a.xls", xls({"Stock": cells}, records=[white, style])))
    assert (found.text, found.warnings) == ("# Stock\n\nTea\n", (writer.NOT_CURRENT,))


def test_white_text_in_a_shape_is_read_only_on_a_dark_fill():
    def shape(text, fill):
        white = struct.pack("<IHIIII", 99, 0, 0, 99, 0x40000, 0xFEFFFFFF)
        return ppt_record(
            0xF004,
            ppt_record(0xF00B, struct.pack("<HI", 0x181, fill), instance=1),
            ppt_record(0xF00D, ppt_record(0xFA8, text), ppt_record(0xFA1, white)),
        )

    slide = ppt_slide([shape(b"Seen", 0x603020), shape(b"Unseen", 0xFFFFFF)])
    assert extract(Document("a.ppt", ppt([slide]))).text == "# Slide 1\n\nSeen\n"

"""Slides, sheets and bundles of forms keep their meaning when they are saved as PDF."""

import pytest
from samples import column, drawn_pdf, text_at

from citevault.sources.formats import extract
from citevault.sources.formats.types import Document


def blocks(data):
    return extract(Document("export.pdf", data)).text.removesuffix("\n").split("\n\n")


def slide(*texts):
    page = " ".join(text_at(x, y, text, size=18) for x, y, text in texts)
    return blocks(drawn_pdf([page], page_entries="/CropBox [0 0 612 400]"))


def sheet(*texts, creator="Calc"):
    page = " ".join(text_at(*text) for text in texts)
    return blocks(drawn_pdf([page], trailer="/Info 7 0 R", extra=[f"<< /Creator ({creator}) >>"]))


def cells(places, rows):
    return [
        (x, 700 - 14 * down, text)
        for down, row in enumerate(rows)
        for x, text in zip(places, row, strict=True)
    ]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 1, 3)])
def test_each_column_of_a_slide_stays_under_its_caption(order):
    texts = [(60, 300, "Option A"), (60, 230, "Costs 2 million")]
    texts += [(340, 300, "Option B"), (340, 230, "Costs 9 million")]
    assert slide(*(texts[at] for at in order)) == [text for _, _, text in texts]


def test_lists_side_by_side_are_read_one_after_the_other():
    lists = [(60, ["Lease", "Cheap now"]), (340, ["Buy", "Dear now"])]
    texts = [(x, 300 - 24 * at, f"• {item}") for x, items in lists for at, item in enumerate(items)]
    assert slide(*texts) == ["- Lease", "- Cheap now", "- Buy", "- Dear now"]


@pytest.mark.parametrize(
    "rows",
    [
        [("Budget", "2 million"), ("Deadline", "May"), ("Owner", "The port")],
        [("Plan", "Plan cost"), ("Repair", "2 million"), ("Rebuild", "9 million")],
    ],
)
def test_the_rows_of_a_slide_stay_rows(rows):
    texts = [
        (60 + 280 * across, 300 - 70 * down, text)
        for down, row in enumerate(rows)
        for across, text in enumerate(row)
    ]
    assert slide(*texts) == [" | ".join(row) for row in rows]


ROWS = [("Staff", "Room", "Firm", "Town"), ("Mara", "Attic", "Oakmill", "Hexby")]
ROWS += [("Joss", "Hall", "Tinworks", "Leeds")]


def test_tables_with_an_empty_column_between_them_are_read_in_turn():
    halves = [" | ".join(row[start : start + 2]) for start in (0, 2) for row in ROWS]
    assert sheet(*cells((50, 110, 230, 290), ROWS)) == halves


@pytest.mark.parametrize(("creator", "third"), [("Calc", 260), ("Writer", 230)])
def test_a_wide_column_does_not_part_a_table(creator, third):
    found = sheet(*cells((50, 110, third, third + 60), ROWS), creator=creator)
    assert found == [" | ".join(row) for row in ROWS]


def test_a_figure_does_not_join_the_text_in_the_next_cell():
    header = [(50, 700, "Item"), (110, 700, "Kilos per bag"), (180, 700, "Place")]
    row = [(50, 686, "Tea"), (166, 686, "40"), (180, 686, "Shed")]
    assert "Tea | 40 | Shed" in "".join(sheet(*header, *row))


def test_a_cell_that_overflows_upwards_does_not_join_the_header():
    header = [(50, 700, "Name"), (110, 700, "Address")]
    row = [(50, 686, "Depot"), (110, 698, "4 Mill Lane"), (110, 686, "Hexby")]
    assert sheet(*header, *row) == ["Name | Address", "Depot | 4 Mill Lane Hexby"]


@pytest.mark.parametrize("other_pages", [0, 7])
def test_the_title_of_a_repeated_form_is_no_header(other_pages):
    title = text_at(250, 750, "POWER OF ATTORNEY", bold=True)
    body = "The signer names an agent.\nThe agent may sign the report.\nSigned at {}."
    forms = [f"{title} {column(body.format(town))}" for town in ("Hexby", "Leeds", "York")]
    others = [column(f"Chapter {letter} ends.") for letter in "ABCDEFG"[:other_pages]]
    assert blocks(drawn_pdf([*others, *forms])).count("# POWER OF ATTORNEY") == 3


def test_a_date_beneath_each_signature_is_no_footer():
    forms = [
        f"{column(town)} {text_at(72, 600, '4 May 2031')}" for town in ("Hexby", "Ely", "York")
    ]
    others = [column(f"Chapter {letter} ends.", y=80) for letter in "ABCDEFG"]
    assert blocks(drawn_pdf([*others, *forms])).count("4 May 2031") == 3


def test_the_numbered_items_of_a_slide_are_no_headings():
    steps = [text_at(60, 340, "Steps", size=44), text_at(60, 280, "4.Survey", size=32)]
    steps.append(text_at(60, 230, "5.Sign off", size=32))
    prose = text_at(60, 300, "The hall is heated by gas in the winter.", size=18)
    data = drawn_pdf([" ".join(steps), prose], page_entries="/CropBox [0 0 612 400]")
    assert blocks(data)[:3] == ["# Steps", "4. Survey", "5. Sign off"]

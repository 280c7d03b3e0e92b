"""A PDF's text says what a person sees on its pages."""

import io
import sys

import pypdfium2
import pytest
from samples import column, drawn_pdf, text_at

from citevault.sources.formats import extract, writer
from citevault.sources.formats.types import Document

# "900" runs from x = 123.1 to 139.8.
RENT = " ".join(
    text_at(x, 700, text) for x, text in [(72, "The rent is"), (123.1, "900"), (143, "750 euros.")]
)
PICTURE = "BI /W 2 /H 1 /CS /G /BPC 8 /F /AHx ID 40c0> EI"


def read(*pages, **entries):
    return extract(Document("paper.pdf", drawn_pdf(pages, **entries)))


def blocks(*pages, **entries):
    return read(*pages, **entries).text.removesuffix("\n").split("\n\n")


def annotations(*entries):
    return f"/Annots [{' '.join(f'<< /Type /Annot /F 4 {each} >>' for each in entries)}]"


def form(commands, box="0 0 100 14", entries=""):
    return (
        f"<< /Subtype /Form /BBox [{box}] /Resources << /Font << /R 3 0 R >> >> {entries}"
        f" /Length {len(commands)} >>\nstream\n{commands}\nendstream"
    )


def in_font(font, commands):
    """A page that draws a group, in which /S is the font."""
    group = form(commands, "0 0 612 792").replace("/R 3 0 R", f"/R 3 0 R /S << {font} >>")
    return read("/X Do", resources="/XObject << /X 7 0 R >>", extra=[group])


def grid(rows):
    return " ".join(
        text_at(72 + 100 * across, 700 - 14 * down, cell)
        for down, row in enumerate(rows)
        for across, cell in enumerate(row)
        if cell
    )


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 780 0 cm"])
@pytest.mark.parametrize(
    "line",
    ["123 703 m 140 703 l S", "123 702.6 17 0.6 re f", "123 702 m 140 702 l 123 704 m 140 704 l S"],
)
def test_text_with_a_line_through_it_is_left_out(line, turn):
    found = read(f"{turn} {RENT} {line}")
    assert (found.text, found.warnings) == ("The rent is 750 euros.\n", (writer.NOT_CURRENT,))


@pytest.mark.parametrize(
    "line", ["123 698.5 m 140 698.5 l S", "123 709 17 0.6 re f", "20 703 m 590 703 l S"]
)
def test_underlines_rules_above_totals_and_grid_lines_strike_nothing(line):
    found = read(f"{RENT} {line}")
    assert (found.text, found.warnings) == ("The rent is 900 750 euros.\n", ())


def test_a_strike_out_annotation_leaves_the_text_out():
    strike = "/Subtype /StrikeOut /Rect [123 697 140 709]"
    quad = "/QuadPoints [123 709 140 709 123 697 140 697]"
    assert blocks(RENT, page_entries=annotations(strike + quad)) == ["The rent is 750 euros."]


def test_a_struck_cell_keeps_its_column():
    page = grid([["Green", "40", "5"], ["Black", "70", "6"]]) + " 172 703 m 183 703 l S"
    assert blocks(page) == ["Green | [struck out] | 5", "Black | 70 | 6"]


SECRET = text_at(72, 600, "Go up to 5200.")


@pytest.mark.parametrize(
    "hidden",
    [
        f"1 g {SECRET}",
        f"3 Tr {SECRET}",
        f"{SECRET} 1 g 70 595 90 16 re f",
        f"1 1 0 rg 70 595 90 16 re f {SECRET}",
        f"0 0 9 9 re W n {SECRET}",
        f"/OC /Off BDC {SECRET} EMC",
        f"1 0 0 1 900 0 cm {SECRET}",
        text_at(72, 600, "Go up to 5200.", size=0.5),
    ],
)
@pytest.mark.parametrize("rotation", [0, 90])
def test_text_that_nobody_sees_is_left_out(hidden, rotation):
    found = read(
        f"{text_at(72, 700, 'We offer 4000.')} {hidden}",
        page_entries=f"/Rotate {rotation}",
        catalog="/OCProperties << /OCGs [7 0 R] /D << /OFF [7 0 R] >> >>",
        resources="/Properties << /Off 7 0 R >>",
        extra=["<< /Type /OCG /Name (Notes) >>"],
    )
    assert (found.text, found.warnings) == ("We offer 4000.\n", (writer.NOT_CURRENT,))


@pytest.mark.parametrize("entries", ["", "/Rotate 90", "/Rotate 270 /CropBox [30 40 500 700]"])
@pytest.mark.parametrize(
    "page",
    [
        f"70 595 90 16 re f 1 g {SECRET}",
        f"{SECRET} /Faint gs 1 1 0 rg 70 595 90 16 re f",
        f"q 612 0 0 792 0 0 cm {PICTURE} Q 3 Tr {SECRET}",
        f"{SECRET} q 612 0 0 792 0 0 cm {PICTURE} Q",
    ],
)
def test_white_on_black_highlighted_text_and_the_layer_of_a_scan_stay(page, entries, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    faint = "/ExtGState << /Faint << /ca 0.4 >> >>"
    assert blocks(page, resources=faint, page_entries=entries)[0] == "Go up to 5200."


def test_blacked_out_text_leaves_a_marker():
    assert blocks(f"{RENT} 122 697 19 12 re f") == [
        "The rent is [not read: blacked-out text] 750 euros."
    ]


def test_a_correction_over_white_paint_takes_the_place_of_the_old_text():
    rest = text_at(72, 300, "Signed in May.")
    page = f"{RENT} {rest} 1 g 122 697 19 12 re f 0 g {text_at(123, 700, 'now')}"
    assert blocks(page) == ["The rent is now 750 euros.", "Signed in May."]


@pytest.mark.parametrize("catalog", ["/AcroForm << /Fields [] >>", ""])
def test_fields_and_ticks_stand_where_they_are_on_the_page(catalog):
    texts = [(72, 700, "Dear __________, you owe us."), (72, 670, "The permit is")]
    texts += [(156, 670, "granted"), (216, 670, "refused")]
    page = " ".join(text_at(*text) for text in texts)
    fields = annotations(
        "/Subtype /Widget /FT /Tx /T (name) /V (Ms Okoro) /Rect [97 697 152 711]",
        "/Subtype /Widget /FT /Btn /T (a) /V /Off /AS /Off /Rect [142 668 152 678]",
        "/Subtype /Widget /FT /Btn /T (b) /V /Yes /AS /Yes /Rect [202 668 212 678]",
        "/Subtype /Widget /FT /Tx /T (pin) /Ff 8192 /V (hunter2) /Rect [72 600 152 614]",
    )
    assert blocks(page, catalog=catalog, page_entries=fields) == [
        "Dear Ms Okoro, you owe us.",
        "The permit is ☐ granted ☒ refused",
    ]


def test_a_choice_is_read_as_its_label():
    field = "/Subtype /Widget /FT /Ch /Ff 131072 /T (blood) /V (2) /Rect [135 697 220 711]"
    options = "/Opt [[(1) (A positive)] [(2) (O negative)]]"
    assert blocks(
        text_at(72, 700, "Blood group:"),
        catalog="/AcroForm << /Fields [] >>",
        page_entries=annotations(field + options),
    ) == ["Blood group: O negative"]


def test_printed_check_boxes_show_their_ticks():
    labels = " ".join(
        text_at(88, y, text) for y, text in [(700, "Fire"), (680, "Theft"), (660, "Storm")]
    )
    frames = "72 698 10 10 re S 72 678 10 10 re S 72 658 10 10 re S"
    page = f"{labels} {frames} 74 683 m 76 680 l 80 686 l S {text_at(74, 660, 'X', size=9)}"
    assert blocks(page) == ["☐ Fire", "☒ Theft", "☒ Storm"]


def test_comments_notes_and_stamps_are_labelled_after_their_paragraph():
    page = f"{RENT} {text_at(72, 500, 'Meter reading:')} {text_at(72, 300, 'Signed in May.')}"
    added = annotations(
        "/Subtype /Highlight /T (Editor) /Contents (Too high.) /Rect [123 697 140 709]"
        " /QuadPoints [123 709 140 709 123 697 140 697]",
        "/Subtype /FreeText /Contents (48213) /Rect [150 495 250 512]",
        "/Subtype /Stamp /Rect [72 200 172 214] /AP << /N 7 0 R >>",
        "/Subtype /Text /Contents (Never shown.) /F 2 /Rect [72 100 90 118]",
    )
    assert blocks(page, page_entries=added, extra=[form(text_at(2, 3, "PAID"))]) == [
        "The rent is 900 750 euros.",
        'Comment by Editor on "900": Too high.',
        "Meter reading: [Note typed on the page: 48213]",
        "Signed in May.",
        "Stamp: PAID",
    ]


def test_a_comment_does_not_part_a_list_from_its_lead_in():
    note = annotations("/Subtype /Text /Contents (Check.) /Rect [300 712 318 730]")
    assert blocks(column("Never use:\n• bleach\n• acid"), page_entries=note) == [
        "Never use:",
        "- bleach",
        "- acid",
        "Comment: Check.",
    ]


@pytest.mark.parametrize("place", ["0.7 0.7 -0.7 0.7 90 660 cm", "0.8 g 1 0 0 1 80 690 cm"])
def test_a_watermark_is_labelled_once_and_enters_no_sentence(place):
    page = f"{RENT} {place} {text_at(0, 0, 'DRAFT', size=60)}"
    sentence = "The rent is 900 750 euros."
    assert blocks(page, page) == ["Watermark: DRAFT", sentence, sentence]


def test_a_footer_that_the_file_marks_is_labelled_on_a_single_page():
    footer = f"/Artifact << /Subtype /Footer >> BDC {text_at(72, 40, 'Order 4471')} EMC"
    assert blocks(f"{SECRET} {footer}") == ["Go up to 5200.", "Footer: Order 4471"]


def test_a_lowered_digit_does_not_join_the_number_before_it():
    page = "BT /R 10 Tf 72 700 Td (Mask 1010) Tj /R 6 Tf -2 Ts (2) Tj ET"
    assert blocks(page) == ["Mask 1010_2"]


def simple_font(name, entries=""):
    return f"/Type /Font /Subtype /Type1 /BaseFont /{name} {entries}"


@pytest.mark.parametrize(
    ("font", "code", "shown"),
    [("ABCDEF+OpenSymbol", "m", "μ"), ("Wingdings-Regular", r"\376", "☒")],
)
def test_symbol_fonts_give_the_signs_that_they_draw(font, code, shown):
    text = f"BT /R 10 Tf 72 700 Td (Give 50 ) Tj /S 10 Tf ({code}) Tj ET"
    found = in_font(
        simple_font(font, "/Encoding /WinAnsiEncoding /FirstChar 109 /Widths [576]"), text
    )
    assert found.text == f"Give 50 {shown}\n"


def test_a_glyph_with_no_stated_character_leaves_a_marker():
    font = simple_font("Odd", "/Encoding << /Differences [65 /g17] >> /FirstChar 65 /Widths [600]")
    found = in_font(font, "BT /R 10 Tf 72 700 Td (Keep it ) Tj /S 10 Tf (A5) Tj /R 10 Tf (.) Tj ET")
    assert found.text == "Keep it [not read: symbol]5.\n"
    assert found.warnings == ("Not read: symbol (line 1).",)


def test_the_letters_of_an_arabic_ligature_keep_their_order():
    letters = "3 beginbfchar <41> <0629> <42> <06440627> <43> <0635> endbfchar"
    group = form("BT /S 10 Tf 72 700 Td (ABC) Tj ET", "0 0 612 792").replace(
        "/R 3 0 R", f"/S << {simple_font('Helvetica', '/ToUnicode 8 0 R')} >>"
    )
    table = f"<< /Length {len(letters)} >>\nstream\n{letters}\nendstream"
    assert blocks("/X Do", resources="/XObject << /X 7 0 R >>", extra=[group, table]) == ["صلاة"]


def test_clause_numbers_start_their_paragraphs():
    page = grid([["7.1", "The tenant pays the rent."], ["7.2", "The owner mends the roof."]])
    assert blocks(page) == ["7.1 The tenant pays the rent.", "7.2 The owner mends the roof."]


def test_an_empty_cell_keeps_its_place_without_a_header():
    assert blocks(grid([["Pool", "12", "30"], ["Gym", "", "19"]])) == [
        "Pool | 12 | 30",
        "Gym | | 19",
    ]


def test_a_ruled_cell_that_spans_columns_counts_for_each():
    rows = [["Desk", "Saturday", "Sunday"], ["Loans", "closed"], ["Returns", "early", "late"]]
    rules = "68 668 m 68 710 l 168 668 m 168 710 l 368 668 m 368 710 l 268 696 m 268 710 l S"
    assert "Loans | closed | closed" in blocks(f"{grid(rows)} {rules} 268 668 m 268 682 l S")


def test_a_picture_is_marked_in_its_place_and_a_logo_only_once():
    logo = f"q 40 0 0 40 500 740 cm {PICTURE} Q"
    pages = [f"{logo} {text_at(72, 700, text)}" for text in ["Pick.", "Wither.", "Roll."]]
    pages[1] += f" q 200 0 0 200 72 400 cm {PICTURE} Q {text_at(72, 300, 'Then rest.')}"
    marker = "[not read: picture]"
    assert blocks(*pages) == [marker, "Pick.", "Wither.", marker, "Then rest.", "Roll."]


def test_a_sentence_does_not_close_over_a_picture():
    page = f"{text_at(72, 700, 'Stay below')} {text_at(150, 700, 'a day.')}"
    assert blocks(f"{page} q 22 0 0 12 124 698 cm {PICTURE} Q") == [
        "Stay below [not read: picture] a day."
    ]


def test_struck_words_in_a_picture_are_left_out():
    page = pypdfium2.PdfDocument(drawn_pdf([f"{RENT} 0.6 w 123 703 m 140 703 l S"]))[0]
    file = io.BytesIO()
    page.render(scale=3, crop=(60, 680, 400, 70)).to_pil().save(file, "PNG")
    found = extract(Document("scan.png", file.getvalue()))
    assert (found.text, found.warnings) == ("The rent is 750 euros.\n", (writer.NOT_CURRENT,))


def test_the_title_of_a_table_stays_on_its_own_page():
    title = "Statement of {0} of the company\nIn millions except for {0} per share"
    rows = grid([["Sales", "12"], ["Costs", "7"]])
    found = read(*(f"{column(title.format(kind), y=750)} {rows}" for kind in ("Income", "Equity")))
    second_page = found.text.split("\n")[found.locators[1][0] - 1]
    assert second_page.startswith("Statement of Equity")


def test_a_name_over_a_group_of_columns_goes_to_each():
    names = f"{text_at(172, 710, 'May')} {text_at(372, 710, 'June')}"
    rows = [["Site", "Adults", "Pupils", "Adults", "Pupils"], ["Pool", "1", "2", "3", "4"]]
    (table,) = blocks(f"{names} {grid([*rows, ['Gym', '5', '6', '7', '8']])}")
    assert table.startswith("| Site | May Adults | May Pupils | June Adults | June Pupils |")


@pytest.mark.parametrize(("following", "count"), [("No", 1), ("The fee is due in May.", 2)])
def test_a_tick_at_a_line_end_keeps_its_label_but_takes_no_sentence(following, count):
    page = column(f"Were all the reports sent in time? Yes\n{following}") + " 242 718 10 10 re S"
    found = blocks(page)
    assert (len(found), " ".join(found)) == (
        count,
        f"Were all the reports sent in time? Yes ☐ {following}",
    )


def arabic(text, *, right):
    """As a browser draws it: from the left, and each glyph with the letter that it stands for."""
    return " ".join(
        f"/Span << /ActualText <feff{letter.encode('utf-16-be').hex()}> >> BDC"
        f" {text_at(right - 6.7 * (len(text) - at), 700, 'A')} EMC"
        for at, letter in enumerate(reversed(text))
        if letter != " "
    )


def test_arabic_that_a_browser_draws_letter_by_letter_is_read_from_the_right():
    assert blocks(f"{text_at(72, 700, 'He said')} {arabic('يا علي', right=152)}") == [
        "He said يا علي"
    ]


def test_a_root_may_be_the_denominator_of_a_fraction():
    found = in_font(
        "/Type /Font /Subtype /Type1 /BaseFont /Symbol",
        f"{text_at(72, 700, 'It is')} {text_at(97, 706, '3')} 93 703 14 0.5 re f"
        f" BT /S 10 Tf 94 692 Td <d6> Tj ET {text_at(100, 692, 'n')} 99.5 701 7 0.5 re f",
    )
    assert found.text == "It is 3/(√(n))\n"


@pytest.mark.parametrize(
    ("mark", "seen"), [("118 699 9 9 re S", "☐"), ("116 702 3.5 3.5 re f", "-")], ids=["box", "dot"]
)
def test_a_box_or_a_bullet_at_the_right_of_arabic_comes_before_it(mark, seen):
    assert blocks(f"{arabic('يا علي', right=111)} {mark}") == [f"{seen} يا علي"]

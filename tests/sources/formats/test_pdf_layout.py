"""What a page says by the places of its words is still said when they are on one line."""

import pytest
from samples import column, drawn_pdf, text_at

from citevault.sources.formats import extract
from citevault.sources.formats.layout import pages
from citevault.sources.formats.layout.runs import Page, Run
from citevault.sources.formats.types import Document

HEADER = " ".join(
    text_at(x, 700, name, bold=True) for x, name in [(72, "Risk"), (150, "Plan"), (300, "Cost")]
)


def blocks(*parts, **entries):
    """A part is a drawing command, or the x, the y, the text and perhaps the size of some words."""
    commands = [part if isinstance(part, str) else words(*part) for part in parts]
    data = drawn_pdf([" ".join(commands)], **entries)
    return extract(Document("paper.pdf", data)).text.removesuffix("\n").split("\n\n")


def words(x, y, text, size=10):
    return text_at(x, y, text, size=size)


def rows(*parts):
    """The rows of the page's only table, beneath its header."""
    (table,) = blocks(*parts)
    return table.splitlines()[2:]


@pytest.mark.parametrize("drop", [0, 12, 24], ids=["top", "middle", "bottom"])
def test_a_tall_cell_stays_in_its_row_however_the_others_are_aligned(drop):
    plan = ["Sandbags are kept at the", "Old Mill. Order", "40"]
    assert rows(
        HEADER,
        (72, 688 - drop, "Flood"),
        *((150, 688 - 12 * at, line) for at, line in enumerate(plan)),
        (300, 688 - drop, "1200"),
        *[(72, 652, "Theft"), (150, 652, "Locks"), (300, 652, "50")],
    ) == [f"| Flood | {' '.join(plan)} | 1200 |", "| Theft | Locks | 50 |"]


def test_a_long_label_keeps_the_figures_beside_its_last_line():
    assert rows(
        HEADER,
        *[(72, 686, "Flood"), (150, 686, "10"), (300, 686, "1200")],
        *[(72, 672, "Loss of power"), (72, 661, "and water"), (150, 661, "20"), (300, 661, "800")],
    ) == ["| Flood | 10 | 1200 |", "| Loss of power and water | 20 | 800 |"]


def test_a_cell_that_is_centred_across_columns_is_in_each():
    days = [(72, "Room"), (150, "Monday"), (230, "Tuesday"), (310, "Friday")]
    hall = [(72, "Hall"), (150, "Yoga"), (230, "Choir"), (310, "Chess")]
    assert (
        rows(
            *(text_at(x, 700, text, bold=True) for x, text in days),
            *((x, 686, text) for x, text in hall),
            *[(72, 672, "Attic"), (212, 672, "Pottery"), (310, 672, "Dance")],
        )[1]
        == "| Attic | Pottery | Pottery | Dance |"
    )


def test_a_cell_that_is_centred_beside_two_rows_is_in_both():
    assert rows(
        HEADER,
        *[(72, 679, "Flood"), (150, 686, "Wall"), (300, 686, "900")],
        *[(150, 672, "Pump"), (300, 672, "300")],
    ) == ["| Flood | Wall | 900 |", "| Flood | Pump | 300 |"]


def line_at(y, *cells):
    """Each cell is the x of its centre, and its text."""
    return [(x - 2.6 * len(text), y, text) for x, text in cells]


def test_a_sub_item_stays_beneath_its_item():
    items = [(72, "1. Rent"), (90, "a. Late rent"), (108, "• Interest"), (90, "b. Review")]
    items += [(72, "(2) Repairs"), (90, "A. Roof"), (72, "(3) Notice")]
    assert blocks(*((x, 700 - 14 * at, text) for at, (x, text) in enumerate(items))) == [
        "1. Rent",
        "   - a. Late rent",
        "     - Interest",
        "   - b. Review",
        "- (2) Repairs",
        "  - A. Roof",
        "(3) Notice",
    ]


def test_numbers_that_are_aligned_at_their_right_are_of_one_level():
    assert blocks((72, 700, "viii. Dig"), (79, 686, "ix. Sow")) == ["viii. Dig", "ix. Sow"]


def test_a_list_stays_nested_across_a_page_break():
    first = words(72, 114, "• Tools") + " " + words(90, 100, "• Spade")
    data = drawn_pdf([first, words(90, 700, "• Fork") + " " + words(72, 686, "• Food")])
    assert extract(Document("paper.pdf", data)).text == (
        "- Tools\n\n  - Spade\n\n  - Fork\n\n- Food\n"
    )


def test_the_letter_o_in_a_font_of_its_own_is_a_bullet():
    assert blocks((72, 700, "• Tools"), text_at(90, 686, "o", bold=True), (108, 686, "Spade")) == [
        "- Tools",
        "  - Spade",
    ]


def test_the_mark_of_a_note_is_no_column():
    assert rows(
        HEADER,
        *[(72, 686, "Flood"), (150, 686, "930,014"), (198, 686, "(1)"), (300, 686, "12")],
        *[(72, 672, "Theft"), (150, 672, "500,000"), (300, 672, "50")],
        *[(72, 658, "Fire"), (150, 658, "130,014"), (198, 658, "(2)"), (300, 658, "7")],
    ) == ["| Flood | 930,014 (1) | 12 |", "| Theft | 500,000 | 50 |", "| Fire | 130,014 (2) | 7 |"]


@pytest.mark.parametrize(
    ("above", "names", "full_names"),
    [
        (
            [[(180, "Price"), (330, "Weight in kg")]],
            ["Net", "Gross", "Dry", "Wet", "Box"],
            "Price Net | Price Gross | Weight in kg Dry | Weight in kg Wet | Weight in kg Box",
        ),
        (
            [[(150, "North"), (270, "South")]],
            ["Day", "Night", "Day", "Night", "Total"],
            "North Day | North Night | South Day | South Night | Total",
        ),
        (
            [[(240, "Shops"), (390, "Web")], [(180, "Old"), (300, "New")]],
            ["Cash", "Card", "Cash", "Card", "Sales"],
            "Shops Old Cash | Shops Old Card | Shops New Cash | Shops New Card | Web Sales",
        ),
        (
            [[(210, "Old"), (360, "New")], [(210, "shop"), (360, "mill")]],
            ["2030", "2031", "2032", "2030", "2031"],
            "Old shop 2030 | Old shop 2031 | Old shop 2032 | New mill 2030 | New mill 2031",
        ),
    ],
    ids=["unequal", "before a total", "three levels", "wrapped"],
)
def test_the_name_of_a_group_is_in_the_name_of_each_of_its_columns(above, names, full_names):
    places = range(150, 391, 60)
    lines = [*above, [(80, "Item"), *zip(places, names, strict=True)]]
    lines += [[(80, label), *((x, "12") for x in places)] for label in ("Oats", "Corn")]
    (table,) = blocks(
        *(part for at, line in enumerate(lines) for part in line_at(700 - 14 * at, *line))
    )
    assert table.splitlines()[0] == f"| Item | {full_names} |"


def test_each_question_of_a_form_keeps_its_own_ticks():
    runs = [
        Run("Needs: ☒ Shed ☐ Greenhouse", left=72, right=230, baseline=100, size=11),
        Run("Pay by ☐ Cash ☒ Transfer", left=72, right=216, baseline=113, size=11),
    ]
    assert pages.write([Page(runs)]).pages == [[run.text for run in runs]]


def test_a_currency_sign_stays_with_its_amount_and_a_section_with_its_header():
    assert rows(
        HEADER,
        *[(72, 686, "Flood"), (130, 686, "$"), (155, 686, "10"), (280, 686, "$"), (300, 686, "12")],
        (72, 655, "Other risks"),
        *[(72, 641, "Theft"), (155, 641, "20"), (300, 641, "50")],
        *[(72, 627, "Fire"), (155, 627, "30"), (300, 627, "70")],
    )[:3] == ["| Flood | $10 | $12 |", "| Other risks |  |  |", "| Theft | 20 | 50 |"]


def test_tables_side_by_side_are_read_in_turn():
    tables = {72: ["Apple 3", "Pear 5"], 300: ["Saw 4", "Drill 7"]}
    assert blocks(
        *(
            (x + 70 * across, 700 - 14 * down, text)
            for x, lines in tables.items()
            for down, line in enumerate(lines)
            for across, text in enumerate(line.split())
        )
    ) == ["Apple | 3", "Pear | 5", "Saw | 4", "Drill | 7"]


def test_each_line_of_a_price_list_stands_alone():
    lines = [f"Espresso {'.' * 30} 2.50", f"Tea {'.' * 39} 2.00"]
    assert blocks(column("\n".join(lines))) == lines


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ([(101, 704.5, "1", 7), (101, 696, "4", 7), "100.5 702.5 5 0.4 re f"], "1/4"),
        ([(101, 706, "a+b"), (106.5, 693, "7"), "100.5 702.5 18 0.4 re f"], "(a+b)/7"),
        ([(99, 704, "1", 6), (102.5, 700, "/"), (105.5, 700, "4", 6)], "1/4"),
        (
            [
                *[(100, 696, "(", 20), (107, 706, "1"), (119, 706, "2")],
                *[(107, 694, "3"), (119, 694, "4"), (125, 696, ")", 20)],
            ],
            "(1, 2; 3, 4)",
        ),
        ([(100, 700, "max"), (103, 692, "i<9", 7)], "max_(i<9)"),
    ],
)
def test_a_stacked_formula_is_written_on_its_line(formula, text):
    end = {"1/4": 110, "(1, 2; 3, 4)": 134}.get(text, 122)
    found = blocks((72, 700, "Add 2"), *formula, (end, 700, "to the rest."))
    assert found == [f"Add 2 {text} to the rest."]


def test_an_underlined_title_is_no_numerator():
    found = blocks((100, 700, "Notice"), "100 697.5 29 0.4 re f", (103.5, 686, "2031"))
    assert found == ["Notice", "2031"]


def test_a_footnote_mark_is_told_from_an_exponent():
    assert blocks(
        *[(72, 700, "The walls"), (114.5, 704, "2", 6), (121, 700, "hold 9 m"), (159, 704, "2", 6)],
        (165, 700, "of stone from the quarry."),
        *[(72, 103, "2", 5), (76, 100, "Both of them.", 8)],
    ) == ["The walls[^2] hold 9 m^2 of stone from the quarry.", "Footnote: [^2] Both of them."]


@pytest.mark.parametrize(
    ("caption", "y", "expected"),
    [
        ("The wall", 588, "Caption: The wall"),
        ("Figure 2: The wall", 540, "Figure 2: The wall"),
        ("The wall", 540, "# The wall"),
    ],
)
def test_a_drawing_is_marked_and_its_caption_is_no_heading(caption, y, expected):
    assert blocks(
        "q 0 0.4 0.4 rg 72 600 200 100 re f Q",
        text_at(72, y, caption, bold=True),
        (72, 500, "The council met in the spring."),
    )[:2] == ["[not read: picture]", expected]


def test_a_box_with_a_white_tick_on_it_is_ticked():
    tick = "q 0 0.4 1 rg 72 699 10 10 re f 1 G 74 704 m 76 701 l 80 707 l S Q"
    assert blocks(tick, (86, 700, "Member")) == ["☒ Member"]


def test_vertical_writing_is_read_down_each_column_from_the_right():
    columns = ["議会は春に港の壁につ", "いて話した。"]
    codes = {each: 0x41 + at for at, each in enumerate(dict.fromkeys("".join(columns)))}
    pairs = " ".join(f"<{code:x}> <{ord(each):04x}>" for each, code in codes.items())
    meanings = f"1 begincodespacerange <00> <ff> endcodespacerange {len(codes)} beginbfchar {pairs}"
    commands = " ".join(
        f"BT /S 10 Tf {300 - 16 * across} {700 - 10 * down} Td <{codes[each]:x}> Tj ET"
        for across, text in enumerate(columns)
        for down, each in enumerate(text)
    )
    font = "/S << /Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 8 0 R >>"
    group = stream(
        commands, f"/Subtype /Form /BBox [0 0 612 792] /Resources << /Font << {font} >> >>"
    )
    extra = [group, stream(f"{meanings} endbfchar")]
    assert blocks("/X Do", resources="/XObject << /X 7 0 R >>", extra=extra) == ["".join(columns)]


def stream(content, entries=""):
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


def test_the_caption_of_a_video_is_beneath_its_player_and_not_its_button():
    player = "q 0.75 g 72 600 200 140 re f 0 g 150 660 40 50 re f Q"
    found = blocks(player, (72, 587, "A duckling"), (72, 500, "Ducks eat grass."))
    assert found == ["[not read: picture]", "Caption: A duckling", "Ducks eat grass."]


def over_two_pages(*second):
    first = [(72, 686, "Theft"), (150, 686, "Locks"), (300, 686, "50")]
    first += [(72, 672, "Flood"), (150, 672, "Sandbags are kept at the"), (300, 672, "1200")]
    drawn = [
        " ".join(part if isinstance(part, str) else words(*part) for part in page)
        for page in ([HEADER, *first], second)
    ]
    return extract(Document("paper.pdf", drawn_pdf(drawn))).text


@pytest.mark.parametrize("header", ["", HEADER], ids=["plain", "header repeated"])
def test_a_cell_that_a_page_break_cuts_is_joined(header):
    text = over_two_pages(
        header,
        *[(150, 686, "mill, behind the"), (150, 674, "Old Barn.")],
        *[(72, 660, "Fire"), (150, 660, "Hose"), (300, 660, "70")],
        *[(72, 646, "Storm"), (150, 646, "Rope"), (300, 646, "20")],
    )
    assert "| Flood | Sandbags are kept at the mill, behind the Old Barn. | 1200 |" in text
    assert text.count("Barn") == 1
    assert "Fire | Hose | 70" in text


def test_the_tail_of_a_cell_may_start_with_a_capital():
    assert "kept at the Old Mill. | 1200 |" in over_two_pages((150, 700, "Old Mill."))


@pytest.mark.parametrize(
    "start",
    [
        [(72, 700, "Summary")],
        [(150, 700, "pumps"), (300, 700, "300")],
        [(150, 700, "Pumps"), (300, 700, "Free")],
    ],
)
def test_a_title_or_a_new_row_on_the_next_page_is_no_part_of_a_cell(start):
    assert "| Flood | Sandbags are kept at the | 1200 |" in over_two_pages(*start)


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        ((72, 130, 300, 358), ["Fruit | Kilos", "Apple | 3", "Pear | 5", "Tool | Count"]),
        ((72, 172, 272, 372), ["| Fruit | Kilos | Tool | Count |"]),
    ],
)
def test_scanned_tables_of_equal_length_are_told_apart_by_the_room_between(places, expected):
    table = ["Fruit Kilos Tool Count", "Apple 3 Saw 4", "Pear 5 Drill 7"]
    runs = [
        Run(text, left=x, right=x + 5 * len(text), baseline=14 * down, size=10, estimated=True)
        for down, row in enumerate(table)
        for x, text in zip(places, row.split(), strict=True)
    ]
    (written,) = pages.write([Page(runs=runs)]).pages
    assert "\n".join(written).splitlines()[: len(expected)] == expected


def scanned(table, places):
    runs = [
        Run(text, left=x, right=x + 5 * len(text), baseline=14 * down, size=10, estimated=True)
        for down, row in enumerate(table)
        for x, text in zip(places, row.split(), strict=True)
    ]
    (written,) = pages.write([Page(runs=runs)]).pages
    return "\n".join(written)


@pytest.mark.parametrize(
    ("table", "places"),
    [
        (["Fruit Kilos Roots Kilos", "Apple 3 Beets 4", "Pear 5 Yams 7"], (72, 112, 152, 192)),
        (["Fruit Kilos Tool Count", "Apple 3 Saw 4", "Total 3 Total 4"], (72, 112, 152, 192)),
        (["Fruit Kilos Tool Count", "Apple 3 Saw 4", "Pear 5 Drill 7"], (72, 109, 154, 191)),
    ],
    ids=["repeated name", "two totals", "wider gap"],
)
def test_scanned_tables_that_stand_close_are_told_apart(table, places):
    assert "Apple | 3" in scanned(table, places).splitlines()


def cells(table, places, *, top=700):
    """A table with a bold header if it starts with "Tea". Each cell is an object of its own."""
    return " ".join(
        text_at(x, top - 14 * down, text, bold=row[0] == "Tea")
        for down, row in enumerate(table)
        for x, text in zip(places, row, strict=True)
        if text
    )


TEAS = [["Tea", "Origin", "Kilos"], ["Green", "Uji", "4"], ["Black", "Assam", "70"]]


def test_columns_no_further_apart_than_words_are_still_columns():
    table = [*TEAS, ["White", "Fujian", "120"]]
    assert rows(cells(table, (72, 103, 137))) == [
        "| Green | Uji | 4 |",
        "| Black | Assam | 70 |",
        "| White | Fujian | 120 |",
    ]


def test_lines_that_start_alike_have_no_columns():
    table = [["Fiscal", f"{year} was good."] for year in (2029, 2030, 2031)]
    assert "|" not in "".join(blocks(cells(table, (72, 100.3))))


def test_a_justified_line_is_no_row():
    lines = [words(72, 700, "the board approved all the")]
    lines += [words(72, 688, "international"), words(157.1, 688, "reports")]
    lines += [words(72, 676, "concerning"), words(155.4, 676, "imports")]
    assert blocks(*lines) == ["the board approved all the international reports concerning imports"]


def test_a_name_at_the_left_of_its_column_is_that_of_the_figures_at_the_right():
    header = cells([TEAS[0]], (72, 150, 220))
    assert rows(header, cells(TEAS[1:], (72, 150, 260), top=686))[0] == "| Green | Uji | 4 |"


def two_pages(second, *, top=100, first=TEAS):
    places = (72, 150, 300)
    drawn = [cells(first, places, top=top), cells(second, places)]
    return extract(Document("paper.pdf", drawn_pdf(drawn)))


def test_a_table_keeps_its_names_after_a_page_break():
    found = two_pages([["White", "Fujian", "120"]])
    assert found.text.endswith(
        "\n\n| Tea | Origin | Kilos |\n| --- | --- | --- |\n| White | Fujian | 120 |\n"
    )
    assert found.locators == ((1, "p. 1"), (6, "p. 2"))


@pytest.mark.parametrize(
    ("second", "top"),
    [
        ([["Pot", "Maker", "Price"], ["Iron", "Ito", "90"]], 100),
        ([["Pots", "2030", "2031"], ["Iron", "80", "90"]], 100),
        ([["Iron", "Ito", "90"], ["Clay", "Wu", "30"]], 700),
    ],
    ids=["own header", "years", "the first ended early"],
)
def test_another_table_on_the_next_page_does_not_get_the_names(second, top):
    assert two_pages(second, top=top).text.count("Origin") == 1


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        (
            ["", "Old Mill.", "Dry."],
            "| Black | Kept in bins. Sold by the Old Mill. | Is cold. Dry. |",
        ),
        (
            ["Leaf", "Old Mill.", ""],
            "| Black Leaf | Kept in bins. Sold by the Old Mill. | Is cold. |",
        ),
    ],
)
def test_several_cells_may_have_tails_that_start_with_capitals(tail, expected):
    first = [
        TEAS[0],
        ["Green", "Kept.", "Is hot."],
        ["Black", "Kept in bins. Sold by the", "Is cold."],
    ]
    assert expected in two_pages([tail], first=first).text


def test_bullets_that_are_only_drawn_start_items():
    dots = [f"62 {y + 1.5} 3 3 re f" for y in (700, 688)]
    items = [(72, 700, "Led a team of four for two years"), (72, 688, "Cut the cost of freight")]
    assert blocks(*dots, *items) == [f"- {text}" for _, _, text in items]


def test_labels_that_float_stay_beside_their_values():
    labels = [(72, 560, "Languages"), (72, 548, "Licence")]
    text = [(72, 700, "Some facts about me."), (150, 560, "Czech"), (150, 548, "B")]
    assert blocks(*labels, *text) == ["Some facts about me.", "Languages | Czech", "Licence | B"]


def test_a_font_may_have_raised_figures_of_its_own():
    """Helvetica has none, so its sign for a square stands in, and is stated to be a plain 2."""
    unicode = (
        "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <b2> <0032> endbfchar"
    )
    font = "/Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding"
    text = f"BT /F 10 Tf 72 700 Td <{'It is $40² now.'.encode('cp1252').hex()}> Tj ET"
    found = blocks(
        text,
        resources="/Font << /F 7 0 R >>",
        extra=[f"<< {font} /ToUnicode 8 0 R >>", stream(unicode)],
    )
    assert found == ["It is $40^2 now."]


def test_years_above_amounts_name_their_columns():
    table = [["(in millions)", "2030", "2031"], ["Sales", "", ""], ["North", "1,200", "1,350"]]
    assert blocks(cells(table, (72, 200, 300)))[0].startswith(
        "| (in millions) | 2030 | 2031 |\n| ---"
    )


def test_a_name_above_several_columns_is_part_of_each_of_their_names():
    table = [["Region", "Units", "Sales", "Units", "Sales"], ["North", "10", "200", "12", "260"]]
    groups = [(178, 714, "2030"), (318, 714, "2031")]
    assert blocks(*groups, cells(table, (72, 150, 210, 290, 350)))[0].startswith(
        "| Region | 2030 Units | 2030 Sales | 2031 Units | 2031 Sales |\n| ---"
    )


def test_prices_that_float_at_the_right_stay_beside_their_labels():
    floats = [(400, 680, "Open daily"), (400, 500, "6.50"), (400, 488, "3.00")]
    text = [(72, 700, "Our prices."), (72, 500, "Adult"), (72, 488, "Child")]
    assert blocks(*floats, *text)[-2:] == ["Adult | 6.50", "Child | 3.00"]


def test_a_short_list_in_two_columns_is_no_table():
    items = [
        (72, 700, "1. Sign."),
        (72, 688, "2. Pay."),
        (300, 700, "3. Wait."),
        (300, 688, "4. Go."),
    ]
    assert blocks(*items) == [text for _, _, text in items]


def test_tables_that_are_drawn_in_turn_may_stand_close():
    fruit = cells([["Fruit", "Kilos"], ["Apple", "3"], ["Pear", "5"]], (72, 115))
    tools = cells([["Tool", "Count"], ["Saw", "4"], ["Drill", "7"]], (155, 195))
    assert blocks(fruit, tools)[:4] == ["Fruit | Kilos", "Apple | 3", "Pear | 5", "Tool | Count"]


def test_a_right_aligned_cell_may_reach_the_column_before_it():
    rent = [
        words(72, 700 - 14 * at, f"0{at} May") + " " + words(122, 700 - 14 * at, "Rent")
        for at in (1, 2, 3)
    ]
    gas = words(72, 644, "04 May") + " " + words(107.5, 644, "Gas bill")
    assert blocks(*rent, gas)[-1] == "04 May | Gas bill"


def test_the_space_in_dates_that_are_aligned_at_the_right_parts_no_columns():
    months = {"Mar": 17.2, "May": 18.9, "Apr": 15.6, "Sep": 17.8, "Jun": 16.1, "Oct": 15.6}
    parts = [
        (x, 700 - 14 * at, text)
        for at, (month, width) in enumerate(months.items())
        for x, text in [(72, "Bonds"), (200 - width, month), (202.8, str(2030 + at))]
    ]
    assert blocks(*parts)[0] == "Bonds | Mar 2030"


def run(text, left, baseline, **settings):
    return Run(text, left=left, right=left + 5 * len(text), baseline=baseline, size=10, **settings)


def test_the_top_of_a_sheets_cell_that_is_printed_over_the_row_above_stays_in_its_row():
    cells = [("Pear", 72, 100), ("26", 200, 100), ("Medlar", 72, 114), ("31", 200, 114)]
    cells += [("18", 200, 128), ("Plum", 72, 114), ("(bare root)", 72, 128)]
    runs = [run(*cell, order=at) for at, cell in enumerate(cells)]
    assert pages.write([Page(runs, is_sheet=True)]).pages == [
        ["Pear | 26", "Medlar | 31", "Plum (bare root) | 18"]
    ]


def test_a_line_of_ticks_beneath_a_ruled_table_is_no_row_of_it():
    runs = [
        run(text, left + 5, baseline, cell=(left, left + 90), starts_cell=True)
        for baseline, row in ((100, ("Trainee", "11")), (113, ("Grower", "14")))
        for left, text in zip((70, 160), row, strict=True)
    ]
    runs += [run("Training is done:", 75, 126), run("☒", 163, 126), run("Lifting", 171, 126)]
    assert pages.write([Page(runs)]).pages == [
        ["Trainee | 11", "Grower | 14", "Training is done: ☒ Lifting"]
    ]


def box(left, top, width, height):
    return f"{left} {top - height} {width} {height} re S"


@pytest.mark.parametrize("label_y", [640, 660], ids=["foot", "middle"])
def test_a_text_area_follows_its_label(label_y):
    assert blocks(
        (72, 700, "Were there witnesses?"),
        (72, label_y, "What happened?"),
        box(155, 685, 200, 46),
        (158, 674, "The drain backed up."),
    ) == ["Were there witnesses?", "What happened? | The drain backed up."]


@pytest.mark.parametrize(
    ("label", "background"),
    [("What happened?", ""), ("Events", "1 g 147 639 200 46 re f 0 g")],
    ids=["question", "background"],
)
def test_a_text_area_with_no_border_follows_its_label(label, background):
    assert blocks(
        (72, 700, "Were there witnesses?"),
        (72, 640, label),
        background,
        (150, 674, "The drain backed up."),
    ) == ["Were there witnesses?", f"{label} | The drain backed up."]


def test_a_shaded_cell_is_no_text_area():
    words_only = [(72, 640, "Events"), (150, 674, "Change in the year")]
    shading = "0.9 g 70 639 77 46 re f 147 639 200 46 re f 0 g"
    assert blocks(shading, *words_only) == blocks(*words_only) == ["Change in the year", "Events"]


def test_a_footnote_above_the_footer_of_a_single_page_is_labelled():
    assert blocks(
        *[
            (72, 700, "The walls"),
            (114.5, 704, "1", 6),
            (121, 700, "are of stone from the quarry."),
        ],
        (72, 100, "1 Both of them.", 8),
        (72, 50, "Survey of the mill"),
    )[1:] == ["Footnote: [^1] Both of them.", "Survey of the mill"]


def cluster(text, *places):
    """A letter and its signs, drawn as an object at each place, with their text stated once."""
    drawn = " ".join(text_at(x, y, "." if at else "A") for at, (x, y) in enumerate(places))
    return f"/Span << /ActualText <feff{text.encode('utf-16-be').hex()}> >> BDC {drawn} EMC"


@pytest.mark.parametrize(
    ("from_left", "text"),
    [
        (["بَ", "تَ", "كَ", " ", "1", "5", " ", "مْ", "لَ"], "لَمْ 15 كَتَبَ"),
        (["ם", "לוֹ", "שָׁ"], "שָׁלוֹם"),
        (["कि", "ता", "ब", " ", "की"], "किताब की"),
        (["ผู้", "เ", "ช่", "า"], "ผู้เช่า"),
    ],
    ids=["Arabic", "Hebrew", "Hindi", "Thai"],
)
def test_vowel_signs_stay_with_their_letters(from_left, text):
    drawn = []
    for at, letter in enumerate(from_left):
        x = 72 + 6.7 * at
        sign = [(x + 7, 704)] if len(letter) > 1 else []
        drawn.append((x, 700, letter) if letter.isascii() else cluster(letter, (x, 700), *sign))
    assert blocks(*drawn) == [text]


def test_latin_words_keep_their_place_in_a_line_with_vowel_signs():
    left = [cluster("يَ", (72 + 6.7 * at, 700)) for at in range(5)]
    right = [cluster("بَ", (148 + 6.7 * at, 700)) for at in range(5)]
    assert blocks(*left, (106, 700, " Old Mill "), *right) == [f"{'بَ' * 5} Old Mill {'يَ' * 5}"]


@pytest.mark.parametrize("step", [1, -1], ids=["sign first", "letter first"])
def test_a_sign_that_is_drawn_on_its_own_joins_its_letter(step):
    drawn = []
    for x, letter, sign in [(72, "م", "ْ"), (78.7, "ل", "َ"), (89, "ب", "ِ")]:
        drawn += [cluster(sign, (x + 0.5, 703)), cluster(letter, (x, 700))][::step]
    assert blocks(*drawn) == ["بِ لَمْ"]


def bold_at(y, *cells):
    return [text_at(x, y, text, bold=True) for x, y, text in line_at(y, *cells)]


def seasons(*middle):
    places = (90, 180, 260, 340, 420)
    return rows(
        *bold_at(700, *zip(places, ["Pool", "Spring", "Summer", "Autumn", "Winter"], strict=True)),
        *line_at(686, *zip(places, ["Main", "6", "8", "6", "4"], strict=True)),
        *line_at(672, *middle),
        *line_at(658, *zip(places, ["Dive", "2", "3", "2", "1"], strict=True)),
    )[1:]


@pytest.mark.parametrize("label", ["Lido", ""])
@pytest.mark.parametrize("text", ["Closed", "Closed for repairs until May"])
def test_a_text_that_is_centred_over_four_columns_is_in_each(label, text):
    cells = [(90, label), (300, text)] if label else [(300, text)]
    assert seasons(*cells) == [f"| {label} |" + f" {text} |" * 4, "| Dive | 2 | 3 | 2 | 1 |"]


def test_a_lone_word_in_the_middle_column_stays_there():
    assert seasons((260, "Closed"))[0] == "|  |  | Closed |  |  |"


def test_the_upper_line_of_the_first_name_is_no_title():
    (table,) = blocks(
        *bold_at(711, (200, "Pension")),
        *bold_at(700, (200, "Plans"), (280, "Other"), (360, "Total")),
        *line_at(686, (90, "May"), (200, "10"), (280, "20"), (360, "30")),
        *line_at(672, (90, "June"), (200, "11"), (280, "21"), (360, "32")),
    )
    assert table.splitlines()[0] == "|  | Pension Plans | Other | Total |"


def test_the_name_of_a_group_may_wrap_unevenly():
    (table,) = blocks(
        *bold_at(722, (228, "Qualified and")),
        *bold_at(711, (220, "Pension Plans")),
        *bold_at(722, (388, "Medical and")),
        *bold_at(711, (380, "Other Plans")),
        *bold_at(698, (190, "2031"), (270, "2030"), (350, "2031"), (430, "2030")),
        *line_at(684, (90, "Cost"), (190, "10"), (270, "20"), (350, "30"), (430, "40")),
        *line_at(670, (90, "Tax"), (190, "11"), (270, "21"), (350, "31"), (430, "41")),
    )
    groups = ("Qualified and Pension Plans", "Medical and Other Plans")
    names = [f"{group} {year}" for group in groups for year in (2031, 2030)]
    assert table.splitlines()[0] == f"|  | {' | '.join(names)} |"


def stores(*, south):
    return blocks(
        *bold_at(714, (230, "North"), (south, "South")),
        *bold_at(700, (190, "Big"), (270, "Small"), (350, "Big"), (450, "Express Stores")),
        *line_at(686, (90, "Owned"), (190, "10"), (270, "20"), (350, "30"), (450, "40")),
        *line_at(672, (90, "Leased"), (190, "11"), (270, "21"), (350, "31"), (450, "41")),
    )


def test_groups_are_found_though_one_name_is_long():
    (table,) = stores(south=403)
    assert table.startswith("|  | North Big | North Small | South Big | South Express Stores |")


def test_a_group_whose_columns_are_unclear_leaves_plain_lines():
    assert stores(south=390)[-1] == "Leased | 11 | 21 | 31 | 41"


def test_white_rules_show_a_merged_cell():
    upright = [(60, 664), (140, 664), (290, 682), (380, 664)]
    assert rows(
        "0.8 g 60 664 320 48 re f 0 g 1 G",
        *(f"{x} 712 m {x} {bottom} l S" for x, bottom in upright),
        HEADER,
        *[(72, 686, "Flood"), (150, 686, "Wall"), (300, 686, "900")],
        *[(72, 670, "Theft"), (150, 670, "None")],
    ) == ["| Flood | Wall | 900 |", "| Theft | None | None |"]


def test_a_fraction_may_have_the_long_rule_of_a_cell_as_its_bar():
    found = blocks(
        (72, 700, "Ratio ="), (239, 707, "Debt"), "180 703 140 0.5 re f", (239, 692, "Cash")
    )
    assert found == ["Ratio = Debt/Cash"]


def laid_out(*lines):
    """Each line is a list of runs, each with its left, its right and its text."""
    runs = [
        Run(text, left, right, baseline=100 + 14 * down, size=10)
        for down, line in enumerate(lines)
        for left, right, text in line
    ]
    return pages.write([Page(runs=runs)]).pages[0]


def test_ticks_that_are_drawn_apart_from_their_words_are_no_columns():
    line = [(57, 68, "☒"), (97, 108, "☐"), (70, 94, "Shed"), (111, 169, "Greenhouse")]
    below = [(57, 68, "☐"), (97, 108, "☒"), (70, 94, "Pond"), (111, 169, "Water butt")]
    assert laid_out(line, below) == ["☒ Shed ☐ Greenhouse", "☐ Pond ☒ Water butt"]


def test_a_right_to_left_paragraph_ends_with_a_line_that_is_short_at_its_left():
    short, long = "السلام عليكم يا أولاد", "يبدأ الاجتماع في الساعة العاشرة صباحا"
    assert laid_out([(400, 500, short)], [(200, 500, long)]) == [short, long]


def test_right_to_left_items_are_nested_by_their_right_edges():
    items = [(300, 500, "• كتاب جديد عن التاريخ"), (450, 500, "• قلم"), (430, 480, "• أحمر")]
    assert laid_out(*([item] for item in items)) == ["- كتاب جديد عن التاريخ", "- قلم", "  - أحمر"]

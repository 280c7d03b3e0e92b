from datetime import date, datetime, time, timedelta

import pytest
import samples
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font

from citevault.sources.formats import writer
from citevault.sources.formats.spreadsheet import extract
from citevault.sources.formats.types import Document

SHEET = "xl/worksheets/sheet1.xml"
HEADER, GREEN, BLACK = ["Tea", "Origin", "Kilos"], ["Green", "Uji", 4], ["Black", "Assam", 7]
TABLE = "| Tea | Origin | Kilos |\n| --- | --- | --- |\n| Green | Uji | 4 |\n| Black | Assam | 7 |"


def read(data):
    return extract(Document("stock.xlsx", data))


def blocks(book):
    return read(samples.saved(book)).text.removesuffix("\n").split("\n\n")[1:]


def sheet(rows):
    return samples.workbook({"Stock": rows})


def test_sheets_are_located_by_name():
    found = read(samples.xlsx({"Stock": [HEADER, GREEN, BLACK], "Empty": [], "Notes": [["Dry."]]}))
    assert found.text == f"# Stock\n\n{TABLE}\n\n# Notes\n\nDry.\n"
    assert found.locators == ((1, "sheet Stock"), (8, "sheet Notes"))


@pytest.mark.parametrize(
    ("rows", "others"),
    [
        ([["Stock list"], HEADER, GREEN, BLACK], ["Stock list"]),
        ([["As of", date(2031, 4, 5)], HEADER, GREEN, BLACK], ["As of | 2031-04-05"]),
        ([["Shop:", "North"], [], HEADER, GREEN, BLACK], ["Shop: North"]),
        ([["Shop", "North"], ["Till", "Two"], [], HEADER, GREEN, BLACK], ["Shop", "North"]),
        ([[], HEADER, [], GREEN, [], [" "], BLACK, [], ["Counted twice"]], ["Counted twice"]),
        ([[None, row[0], None, *row[1:]] for row in (HEADER, GREEN, BLACK)], []),
    ],
)
def test_title_rows_and_empty_rows_give_the_same_table(rows, others):
    found = blocks(sheet(rows))
    assert TABLE in found
    found.remove(TABLE)
    assert all(other in "\n".join(found) for other in others)


def test_a_second_table_gets_its_own_header():
    rows = [HEADER, GREEN, BLACK, [], ["Cup", "Colour", "Price"], ["Tall", "Red", 3]]
    second = "| Cup | Colour | Price |\n| --- | --- | --- |\n| Tall | Red | 3 |"
    assert blocks(sheet(rows)) == [TABLE, second]


def test_merged_cells_apply_to_all_that_they_span():
    book = sheet([[None, "Spring"], ["Tea", "May", "June"], ["Green", 1, 2], [None, 3, 4]])
    book.active.merge_cells("B1:C1")
    book.active.merge_cells("A3:A4")
    assert blocks(book) == [
        "| Tea | Spring May | Spring June |\n| --- | --- | --- |\n"
        "| Green | 1 | 2 |\n| Green | 3 | 4 |"
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (0.07, "0%", "7%"),
        (0.12345, "0.0%", "12.3%"),
        (2.675, "0.00", "2.68"),
        (-1234.5, '"$"#,##0.00;[Red]("$"#,##0.00)', "-$1234.50"),
        (9, "#,##0\\ [$€-407]", "€9"),
        (5, '0 "kg"', "5 kg"),
        (12500, '#,##0,"k"', "13k"),
        (1250000, "#,##0,", "1250"),
        (-0.001, "0.0", "0.0"),
        (1.5, "# ?/?", "1 1/2"),
        (0, '0;-0;"nil"', "nil"),
        (2.5e6, '[>=1000000]0.0,,"M";0', "2.5M"),
        (date(2031, 4, 1), "mmm-yy", "Apr-2031"),
        (501, "00000", "00501"),
        (True, "General", "TRUE"),
        (date(2031, 4, 5), "d/m/yy", "2031-04-05"),
        (datetime(2031, 4, 5, 9, 30), "d/m/yy h:mm", "2031-04-05 09:30"),
        (time(9, 30), "h:mm", "09:30"),
        (timedelta(hours=26), "[h]:mm:ss", "26:00:00"),
    ],
)
def test_values_read_as_they_are_shown(value, number_format, expected):
    book = sheet([[value]])
    book.active["A1"].number_format = number_format
    assert blocks(book) == [expected]


def test_a_formula_gives_its_saved_result_or_a_warning():
    data = samples.xlsx({"Stock": [["Total", "=2+3"]]})
    assert read(data).text == "# Stock\n\nTotal | [not read: formula with no saved result]\n"
    assert "open the workbook in a spreadsheet program" in read(data).warnings[0]
    calculated = read(samples.edited(data, SHEET, "</f><v></v>", "</f><v>5</v>"))
    assert (calculated.text, calculated.warnings) == ("# Stock\n\nTotal | 5\n", ())


@pytest.mark.parametrize("claim", ["A1:XFD1048576", "A1:A1"])
def test_the_size_that_a_sheet_claims_is_ignored(claim):
    data = samples.edited(samples.xlsx({"Stock": [HEADER, GREEN, BLACK]}), SHEET, "A1:C3", claim)
    assert read(data).text == f"# Stock\n\n{TABLE}\n"


def test_scattered_cells_are_not_padded_into_a_huge_grid():
    book = sheet([{1: "Tea", at: at} for at in range(2, 2000)])
    book.active["XFD1048576"] = "Corner"
    text = read(samples.saved(book)).text
    assert len(text) < 100_000
    assert "1999" in text
    assert text.endswith("Corner\n")


def test_struck_and_hidden_content_is_left_out_with_a_warning():
    price = CellRichText(TextBlock(InlineFont(strike=True), "900"), "750")
    rows = [["Tea", "Cost", "Price"], ["Green", 1, price], ["Old", 2, 3], ["Black", 4, 5]]
    book = samples.workbook({"Stock": rows, "Draft": [["Withdrawn"]]})
    book["Draft"].sheet_state = "hidden"
    book.active.column_dimensions["B"].hidden = True
    book.active.row_dimensions[3].hidden = True
    book.active["C4"].font = Font(strike=True)
    found = read(samples.saved(book))
    assert found.text == (
        "# Stock\n\n| Tea | Price |\n| --- | --- |\n| Green | 750 |\n| Black | [struck out] |\n"
    )
    assert found.warnings == (writer.NOT_CURRENT,)


def test_rows_that_are_only_filtered_or_collapsed_are_read():
    book = sheet([HEADER, GREEN, BLACK])
    book.active.auto_filter.ref = "A1:C2"
    book.active.auto_filter.add_filter_column(0, ["White"])
    book.active.row_dimensions[2].hidden = True
    book.active.row_dimensions.group(3, 3, hidden=True)
    assert blocks(book) == [TABLE]


def test_charts_comments_and_margins_are_labelled():
    book = sheet([HEADER, GREEN, BLACK])
    stock = book.active
    stock["C2"].comment = Comment("Weighed wet", "Buyer")
    stock.oddHeader.center.text = "Draft"
    stock.oddFooter.right.text = "Page &P of &N"
    chart = BarChart()
    chart.title = "Harvest"
    chart.add_data(Reference(stock, range_string="Stock!C1:C3"), titles_from_data=True)
    chart.set_categories(Reference(stock, range_string="Stock!A2:A3"))
    stock.add_chart(chart)
    assert blocks(book)[1:] == [
        "Chart: Harvest",
        "| Category | Kilos |\n| --- | --- |\n| Green | 4 |\n| Black | 7 |",
        'Comment by Buyer on "4" in the row "Green": Weighed wet',
        "Header: Draft",
    ]


def test_tables_side_by_side_are_separated():
    others = [["Cup", "Price"], ["Tall", 3], ["Small", 2]]
    rows = [[*tea, None, *cup] for tea, cup in zip([HEADER, GREEN, BLACK], others, strict=True)]
    assert blocks(sheet(rows)) == [
        TABLE,
        "| Cup | Price |\n| --- | --- |\n| Tall | 3 |\n| Small | 2 |",
    ]


def test_escaped_characters_are_restored():
    assert blocks(sheet([["4 Mill Lane_x000D_\nLeeds"]])) == ["4 Mill Lane Leeds"]


@pytest.mark.parametrize("strike", [True, False])
def test_a_rule_that_may_strike_cells_out_leaves_a_marker(strike):
    book = sheet([HEADER, GREEN, BLACK])
    rule = FormulaRule(formula=["$C2>5"], font=Font(bold=True, strike=strike))
    book.active.conditional_formatting.add("A2:C3", rule)
    assert ("[not read: rules that strike out or reformat cells]" in blocks(book)) == strike


@pytest.mark.parametrize(
    ("kind", "part"),
    [
        ("ctrlProp", '<formControlPr objectType="CheckBox" checked="Checked"/>'),
        (
            "vmlDrawing",
            '<shape><ClientData ObjectType="Checkbox"><Anchor>1,0,1,0,2,0,2,0</Anchor>'
            "<Checked>1</Checked></ClientData></shape>",
        ),
    ],
    ids=["since 2010", "before"],
)
def test_a_check_box_stands_in_its_cell(kind, part):
    control = (
        '<control xmlns:r="/relationships" r:id="box"><from><col>1</col><row>1</row></from>'
        "<to><row>2</row></to></control></worksheet>"
    )
    data = samples.xlsx({"Stock": [["Permit", "Granted"], ["North"]]})
    members = samples.unzipped(samples.edited(data, SHEET, "</worksheet>", control))
    members["xl/worksheets/_rels/sheet1.xml.rels"] = (
        f'<Relationships><Relationship Id="box" Type="{kind}" Target="/box.xml"/></Relationships>'
    )
    assert read(samples.zipped(members | {"box.xml": part})).text.endswith("| North | ☒ |\n")


@pytest.mark.parametrize(
    ("upper", "lower", "keys"),
    [
        (["Sales", None, None, "Costs"], ["Shop", "Sum", None, "Shop", "Sum"], [17, 12]),
        (["Sales", None, None, "Costs"], ["Shop", "Sum", None, "Year", "Sum"], [2030, 2031]),
        (["Sales", None, None, "Costs"], ["Shop", "Sum", None, "Kind", "Sum"], ["Rent", "Tax"]),
        (["Sales", None, None, "Parts"], ["Shop", "Sum", None, "No.", "Sum"], [4001, 4002]),
    ],
)
def test_tables_side_by_side_stay_apart_under_a_header_of_two_rows(upper, lower, keys):
    rows = [upper, lower, [4, 100, None, keys[0], 70], [9, 200, None, keys[1], 80]]
    text = extract(Document("a.xlsx", samples.xlsx({"Shops": rows}))).text
    assert "\n| 4 | 100 |\n" in text
    assert f"\n| {keys[0]} | 70 |\n" in text


def test_a_header_may_name_only_the_column_of_figures():
    rows = [[None, "Sales"], ["North", 4], ["South", 5]]
    text = extract(Document("a.xlsx", samples.xlsx({"Shops": rows}))).text
    assert text == "# Shops\n\n|  | Sales |\n| --- | --- |\n| North | 4 |\n| South | 5 |\n"

import pytest
import samples

from citevault.errors import TooLarge, UnreadableFile
from citevault.sources.formats import extract, writer
from citevault.sources.formats.types import Document

NAMES = {
    name: name for name in ("office", "style", "text", "table", "chart", "presentation", "form")
}
NAMES |= {"draw": "drawing", "number": "datastyle", "svg": "svg-compatible"}
XMLNS = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in NAMES.items()
)
STYLES = """
<number:number-style style:name="N1">
 <number:number number:decimal-places="0" number:display-factor="1000"/></number:number-style>
<style:style style:name="thousands" style:family="table-cell" style:data-style-name="N1"/>
<style:style style:name="inherits" style:family="table-cell" style:parent-style-name="thousands"/>
<style:style style:name="struck" style:family="text">
 <style:text-properties style:text-line-through-style="solid"/></style:style>
<style:style style:name="raised" style:family="text">
 <style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="hidden" style:family="table">
 <style:table-properties table:display="false"/></style:style>
<style:style style:name="hidden" style:family="drawing-page">
 <style:drawing-page-properties presentation:visibility="hidden"/></style:style>
<text:list-style style:name="letters"><text:list-level-style-number text:level="1"
 style:num-format="a" style:num-suffix=")" text:start-value="3"/></text:list-style>
"""


def content(kind, body):
    return (
        f"<office:document-content {XMLNS}><office:automatic-styles>{STYLES}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )


def read(kind, body, others=None):
    members = {"mimetype": f"application/vnd.oasis.opendocument.{kind}"}
    members |= {"content.xml": content(kind, body), **(others or {})}
    return extract(Document("a.ods" if kind == "spreadsheet" else "a.odp", samples.zipped(members)))


def cell(text="", settings="", extra=""):
    return f"<table:table-cell {settings}>{extra}<text:p>{text}</text:p></table:table-cell>"


def row(*cells, settings=""):
    return f"<table:table-row {settings}>{''.join(cells)}</table:table-row>"


def sheet(*rows, settings=""):
    return f'<table:table table:name="Stock" {settings}>{"".join(rows)}</table:table>'


def frame(inside, settings=""):
    return f"<draw:frame {settings}>{inside}</draw:frame>"


def box(inside, settings=""):
    return frame(f"<draw:text-box>{inside}</draw:text-box>", settings)


def test_a_sheet_shows_its_current_cells_with_their_formats_and_comments():
    sales = 'office:value-type="float" office:value="1250000" table:style-name="inherits"'
    day = 'office:value-type="date" office:date-value="2031-04-05"'
    note = "<office:annotation><creator>Buyer</creator><text:p>Check</text:p></office:annotation>"
    rows = [
        '<table:table-column/><table:table-column table:visibility="collapse"/>',
        row(cell("Tea"), cell("Secret"), cell("May"), cell("June")),
        row(cell("Green"), cell(), cell("1.250", sales, note), cell("5.4.31", day)),
        row(cell("Old"), settings='table:visibility="collapse"'),
        row(
            cell("Black"),
            cell(),
            cell('<text:span text:style-name="struck">900</text:span>'),
            '<table:table-cell table:formula="of:=1+1"/>',
            settings='table:visibility="filter"',
        ),
        row(cell("White"), cell(), cell("closed", 'table:number-columns-spanned="2"')),
        row(
            cell("none", 'table:number-columns-repeated="4"'),
            settings='table:number-rows-repeated="2"',
        ),
        row("<table:table-cell/>", settings='table:number-rows-repeated="1048000"'),
    ]
    hidden = sheet(row(cell("Draft")), settings='table:style-name="hidden"')
    found = read("spreadsheet", hidden + sheet(*rows))
    assert found.text == (
        "# Stock\n\n| Tea | May | June |\n| --- | --- | --- |\n| Green | 1250 | 2031-04-05 |\n"
        "| Black | [struck out] | [not read: formula with no saved result] |\n"
        "| White | closed | closed |\n| none | none | none |\n| none | none | none |\n\n"
        'Comment by Buyer on "1250" in the row "Green": Check\n'
    )
    assert found.locators == ((1, "sheet Stock"),)
    assert writer.NOT_CURRENT in found.warnings


def test_a_check_box_stands_in_its_cell():
    forms = (
        '<office:forms><form:form><form:checkbox form:id="a" form:current-state="checked"/>'
        '<form:checkbox form:id="b"/></form:form></office:forms>'
    )
    rows = [
        row(cell(label), cell(extra=f'<draw:control draw:control="{key}"/>'))
        for label, key in (("Granted", "a"), ("Refused", "b"))
    ]
    text = read("spreadsheet", sheet(forms, row(cell("Permit"), cell("Tick")), *rows)).text
    assert text.endswith("| Granted | ☒ |\n| Refused | ☐ |\n")


def test_a_value_repeated_over_the_whole_sheet_is_refused():
    filled = cell("1", 'table:number-columns-repeated="16384"')
    with pytest.raises(TooLarge, match="limit of 2,000,000"):
        read("spreadsheet", sheet(row(filled, settings='table:number-rows-repeated="1048576"')))


def test_slides_show_their_current_text_with_labels():
    items = [
        'Pay <text:span text:style-name="struck">900</text:span>750',
        '10<text:span text:style-name="raised">3</text:span><text:s/>kg',
    ]
    listed = "".join(f"<text:list-item><text:p>{item}</text:p></text:list-item>" for item in items)
    shapes = [
        box(f'<text:list text:style-name="letters">{listed}</text:list>'),
        box("<text:p>Tea</text:p>", 'presentation:class="title"'),
        box("<text:p>Draft</text:p>", 'draw:display="none"'),
        frame("<draw:object-ole/><draw:image/>"),
        frame('<draw:object href="./Object 1"/>'),
        f"<presentation:notes>{box('<text:p>Smile.</text:p>')}</presentation:notes>",
    ]
    found = read(
        "presentation",
        '<presentation:footer-decl presentation:name="f">Private</presentation:footer-decl>'
        f'<draw:page draw:style-name="hidden">{box("<text:p>Old</text:p>")}</draw:page>'
        f'<draw:page presentation:use-footer-name="f">{"".join(shapes)}</draw:page>',
        {"Object 1/content.xml": "<math><msup><mi>x</mi><mn>2</mn></msup></math>"},
    )
    assert found.text.split("\n\n") == [
        "# Tea",
        "- c) Pay 750\n- d) 10^3 kg",
        "[not read: embedded object]",
        "x^2",
        "Footer: Private",
        "Speaker notes: Smile.\n",
    ]
    assert found.locators == ((1, "slide 2"),)


def source(address):
    return f"<draw:g><svg:desc>{address}</svg:desc></draw:g>"


@pytest.mark.parametrize(
    ("categories", "values", "rows"),
    [
        (
            "local-table.$A$2:.$A$3",
            "local-table.$B$2:.$B$3",
            [[cell(), cell("Kilos")], [cell("May"), cell("4")], [cell("June"), cell("7")]],
        ),
        (
            "S.B1:S.C1",
            "S.B2:S.C2",
            [
                [cell(), cell("May", extra=source("S.B1:S.C1")), cell("June")],
                [cell("Kilos"), cell("4", extra=source("S.B2:S.C2")), cell("7")],
            ],
        ),
    ],
    ids=["down", "across"],
)
def test_a_chart_is_read_whichever_way_its_series_run(categories, values, rows):
    chart = (
        "<chart:chart><chart:title><text:p>Harvest</text:p></chart:title>"
        f'<chart:categories table:cell-range-address="{categories}"/>'
        f'<chart:series chart:values-cell-range-address="{values}"/>'
        f"{sheet(*(row(*cells) for cells in rows))}</chart:chart>"
    )
    page = "<draw:page>" + frame('<draw:object href="./Object 1"/>') + "</draw:page>"
    found = read("presentation", page, {"Object 1/content.xml": content("chart", chart)})
    assert found.text.endswith(
        "Chart: Harvest\n\n| Category | Kilos |\n| --- | --- |\n| May | 4 |\n| June | 7 |\n"
    )


@pytest.mark.parametrize("kind", ["spreadsheet", "presentation"])
@pytest.mark.parametrize(
    ("others", "cause"),
    [
        ({"content.xml": "<office"}, "damaged"),
        ({"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"}, "password"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(kind, others, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(kind, "", others)

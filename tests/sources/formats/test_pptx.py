import io

import samples
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from citevault.sources.formats import writer
from citevault.sources.formats.presentation import extract
from citevault.sources.formats.types import Document

SLIDE = "ppt/slides/slide1.xml"
BOX = (0, 0, 900_000, 900_000)


def read(data):
    return extract(Document("deck.pptx", data))


def test_slides_are_located_by_number_even_after_an_empty_one():
    found = read(samples.pptx([("Tea", "Green\nBlack"), ("", ""), ("", "Drink it\vhot.")]))
    assert found.text == "# Tea\n\n- Green\n- Black\n\n# Slide 3\n\nDrink it hot.\n"
    assert found.locators == ((1, "slide 1"), (6, "slide 3"))
    assert found.title == "Tea"


def test_groups_are_read_from_the_top_and_notes_come_last():
    deck = Presentation(io.BytesIO(samples.pptx([("Tea", "")])))
    group = deck.slides[0].shapes.add_group_shape()
    group.shapes.add_textbox(0, 500, 10, 10).text = "Lower"
    group.shapes.add_group_shape().shapes.add_textbox(0, 100, 10, 10).text = "Upper"
    deck.slides[0].notes_slide.notes_text_frame.text = "Mention the price."
    assert read(samples.saved(deck)).text == (
        "# Tea\n\nUpper\n\nLower\n\nSpeaker notes: Mention the price.\n"
    )


def test_tables_and_charts_become_tables():
    deck = Presentation(io.BytesIO(samples.pptx([("Tea", "")])))
    shapes = deck.slides[0].shapes
    table = shapes.add_table(3, 2, *BOX).table
    table.cell(1, 0).merge(table.cell(2, 0))
    for at, text in {0: "Tea", 1: "Cup", 2: "Green", 3: "Small", 5: "Large"}.items():
        table.cell(*divmod(at, 2)).text = text
    data = CategoryChartData(number_format="0%")
    data.categories = ["May", "June"]
    data.add_series("Share", [0.07, 0.5])
    chart = shapes.add_chart(XL_CHART_TYPE.PIE, *BOX, data).chart
    chart.chart_title.text_frame.text = "Sales"
    assert read(samples.saved(deck)).text.split("\n\n")[1:] == [
        "| Tea | Cup |\n| --- | --- |\n| Green | Small |\n| Green | Large |",
        "Chart: Sales",
        "| Category | Share |\n| --- | --- |\n| May | 7% |\n| June | 50% |\n",
    ]


def test_smart_art_is_read_from_its_own_part():
    deck = Presentation(io.BytesIO(samples.pptx([("Tea", "")])))
    deck.slides[0].shapes.add_table(1, 1, *BOX)
    links = "ppt/slides/_rels/slide1.xml.rels"
    data = samples.edited(samples.saved(deck), SLIDE, "<a:tbl>", '<a:relIds r:dm="art"/><a:tbl>')
    data = samples.edited(data, SLIDE, "2006/table", "2006/diagram")
    link = '<Relationship Id="art" Type="diagramData" Target="../art.xml"/></Relationships>'
    members = samples.unzipped(samples.edited(data, links, "</Relationships>", link))
    members["ppt/art.xml"] = "<dataModel><pt><t><p><r><t>Pick</t></r></p></t></pt></dataModel>"
    assert read(samples.zipped(members)).text == "# Tea\n\n- Pick\n"


def test_struck_text_and_hidden_slides_are_left_out_with_a_warning():
    deck = Presentation(io.BytesIO(samples.pptx([("Old", "Withdrawn"), ("Tea", "900")])))
    deck.slides[0].element.set("show", "0")
    paragraph = deck.slides[1].placeholders[1].text_frame.paragraphs[0]
    paragraph.runs[0].font._element.set("strike", "sngStrike")
    paragraph.add_run().text = "750 euros"
    found = read(samples.saved(deck))
    assert (found.text, found.locators) == ("# Tea\n\n750 euros\n", ((1, "slide 2"),))
    assert found.warnings == (writer.NOT_CURRENT,)


def test_each_column_is_read_under_its_caption():
    deck = Presentation(io.BytesIO(samples.pptx([("Tea", "")])))
    for at, text in enumerate(["Green", "Black", "Costs 2", "Costs 9"]):
        row, column = divmod(at, 2)
        deck.slides[0].shapes.add_textbox(column * 500, row * 100, 400, 90).text = text
    assert read(samples.saved(deck)).text == "# Tea\n\nGreen\n\nCosts 2\n\nBlack\n\nCosts 9\n"


def test_an_equation_is_read_and_unknown_content_leaves_a_marker():
    equation = "<m><oMath><sSup><e><r><t>x</t></r></e><sup><r><t>2</t></r></sup></sSup></oMath></m>"
    data = samples.pptx([("Tea", "Area @ per @ cup")])
    for content in (equation, "<novelty/>"):
        members = samples.unzipped(data)
        inserted = f"</a:t></a:r>{content}<a:r><a:t>".encode()
        members[SLIDE] = members[SLIDE].replace(b"@", inserted, 1)
        data = samples.zipped(members)
    found = read(data)
    assert found.text == "# Tea\n\nArea x^2 per [not read: unknown content] cup\n"
    assert found.warnings == ("Not read: unknown content (line 3).",)

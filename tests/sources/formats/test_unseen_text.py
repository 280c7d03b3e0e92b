"""Text that its author cannot see is left out, and text that only looks so in the file stays."""

import docx
import pptx
import pytest
import samples
from docx.enum.dml import MSO_THEME_COLOR
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor
from openpyxl.drawing.image import Image as SheetPicture
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.table import TableStyle, TableStyleElement
from openpyxl.worksheet.table import Table, TableStyleInfo
from PIL import Image
from pptx.dml.color import RGBColor as SlideColour
from pptx.util import Inches

from citevault.sources.formats import extract, writer
from citevault.sources.formats.types import Document

WHITE, NAVY = "FFFFFF", "203060"
W = nsdecls("w")


def read(name, document):
    return extract(Document(name, samples.saved(document)))


def add_run(paragraph, text, colour=WHITE):
    run = paragraph.add_run(text)
    run.font.color.rgb = RGBColor.from_string(colour)
    return run


def shading(colour):
    return parse_xml(f'<w:shd {W} w:val="clear" w:fill="{colour}"/>')


def test_a_document_keeps_only_the_text_that_stands_out():
    document = docx.Document()
    paragraph = document.add_paragraph("Rent is 800")
    add_run(paragraph, "0")
    paragraph.add_run("1").font.size = Pt(1)
    paragraph.add_run("2").font.color.theme_color = MSO_THEME_COLOR.BACKGROUND_1
    add_run(paragraph, " a\u2011month.").font.highlight_color = WD_COLOR_INDEX.BLUE
    banner = document.add_paragraph()
    banner._p.get_or_add_pPr().append(shading(NAVY))
    add_run(banner, "Pay early.")
    add_run(banner, " Or late.", NAVY)
    found = read("a.docx", document)
    assert found.text == "Rent is 800 a-month.\n\nPay early.\n"
    assert found.warnings == (writer.NOT_CURRENT,)


def test_white_text_stays_if_a_shape_may_float_behind_it():
    document = docx.Document()
    add_run(document.add_paragraph(), "Annual report.")
    shape = f'<w:pict {W}><rect xmlns="urn:vml" style="position:absolute"/></w:pict>'
    document.sections[0].header.paragraphs[0].add_run()._r.append(parse_xml(shape))
    found = read("a.docx", document)
    assert found.text == "Annual report.\n"
    assert found.warnings == (f"{writer.MAY_BE_UNSEEN} (line 1).",)


def floating_box(text, *, left):
    return parse_xml(
        f'<w:drawing {nsdecls("w", "wp", "a")} xmlns:s="urn:shape"><wp:anchor><wp:wrapNone/>'
        f"<wp:positionH><wp:posOffset>{left}</wp:posOffset></wp:positionH>"
        '<wp:positionV><wp:posOffset>0</wp:posOffset></wp:positionV><wp:extent cx="9" cy="9"/>'
        '<a:graphic><a:graphicData uri="wordprocessingShape"><s:wsp><s:spPr><a:noFill/></s:spPr>'
        f"<s:txbx><w:txbxContent><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:txbxContent></s:txbx>"
        "</s:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing>"
    )


def test_unfilled_text_boxes_put_no_colour_in_doubt_and_are_read_by_their_places():
    document = docx.Document()
    add_run(document.add_paragraph(), "Unseen.")
    anchor = document.add_paragraph().add_run()._r
    anchor.extend([floating_box("Then rinse.", left=20), floating_box("First soak.", left=0)])
    assert read("a.docx", document).text == "First soak.\n\nThen rinse.\n"


def test_the_style_of_a_table_fills_and_strikes_its_cells():
    document = docx.Document()
    style = f"""<w:style {W} w:type="table" w:styleId="Old"><w:name w:val="Old"/>
      <w:tblStylePr w:type="firstRow"><w:tcPr><w:shd w:fill="{NAVY}"/></w:tcPr></w:tblStylePr>
      <w:tblStylePr w:type="band2Horz"><w:rPr><w:strike/></w:rPr></w:tblStylePr></w:style>"""
    document.styles.element.append(parse_xml(style))
    table = document.add_table(3, 2, "Old")
    for at, text in enumerate(["Tea", "Price", "Green", "4", "Black", "5"]):
        colour = WHITE if text in ("Tea", "4") else "000000"
        add_run(table.cell(*divmod(at, 2)).paragraphs[0], text, colour)
    document.add_paragraph("Prices may change.")
    assert read("a.docx", document).text == (
        "| Tea | Price |\n| --- | --- |\n| Green |  |\n| [struck out] | [struck out] |\n\n"
        "Prices may change.\n"
    )


@pytest.mark.parametrize(
    ("body", "seen"),
    [
        (r"Pay{\cf1  more}{\fs2  again}{\cf1\highlight2  now}.", "Pay now."),
        (r"\cbpat2 {\cf1 Pay}{\cf2  more}.", "Pay."),
        (r"\trowd\clcbpat2\cellx9\cellx19\intbl\cf1 Pay.\cell More.\cell\row", "Pay."),
        (r"{\shp{\*\shpinst\shpwr3}}\cf1 Pay.", "Pay."),
    ],
)
def test_rtf_has_its_colours_in_a_table(body, seen):
    start = r"{\rtf1{\colortbl;\red255\green255\blue255;\red0\green0\blue99;}"
    assert extract(Document("a.rtf", (start + body + "}").encode())).text == f"{seen}\n"


def test_a_cell_is_compared_with_its_fill_unless_a_rule_may_change_that():
    book = samples.workbook({"Stock": [["Tea", "Note"], *([name, 7] for name in "ABCD")]})
    sheet = book.active
    for address in ("A1", "B2", "B3"):
        sheet[address].font = Font(color=Color(theme=0))
    sheet["A1"].fill = PatternFill("solid", fgColor=NAVY)
    rule = CellIsRule("equal", ["7"], fill=PatternFill("solid", bgColor=NAVY))
    sheet.conditional_formatting.add("B3", rule)
    sheet["B4"].font = Font(size=1)
    sheet["A5"].font = Font(color=NAVY)
    sheet["A5"].fill = PatternFill("solid", fgColor=NAVY)
    found = read("a.xlsx", book)
    assert found.text.endswith(
        "| Tea | Note |\n| --- | --- |\n| A |  |\n| B | 7 |\n| C |  |\n|  | 7 |\n"
    )
    assert found.warnings[0] == writer.NOT_CURRENT
    assert found.warnings[1].startswith(f"{writer.MAY_BE_UNSEEN} (lines 6")


def test_a_rule_that_hides_cells_leaves_a_marker_and_one_that_emboldens_them_hides_nothing():
    book = samples.workbook({"Stock": [["Tea", "Price"], ["Green", 4], ["Black", 5]]})
    book.active["B2"].font = Font(color=WHITE)
    for address, font in (("B2", Font(bold=True)), ("B3", Font(color=WHITE))):
        book.active.conditional_formatting.add(address, CellIsRule("lessThan", ["9"], font=font))
    text = read("a.xlsx", book).text
    assert "| Green |  |" in text
    assert "[not read: rules that" in text


def test_the_style_of_a_table_on_a_sheet_fills_and_strikes_its_cells():
    book = samples.workbook({"Stock": [["Tea", "Price"], ["Green", 4], ["Black", 5]]})
    book.active["A1"].font = Font(color=WHITE)
    book._differential_styles.add(DifferentialStyle(font=Font(strike=True)))
    stripe = TableStyleElement(type="secondRowStripe", dxfId=0)
    book._table_styles.tableStyle = [TableStyle(name="Old", tableStyleElement=[stripe])]
    style = TableStyleInfo(name="Old", showRowStripes=True)
    book.active.add_table(Table(displayName="Teas", ref="A1:B3", tableStyleInfo=style))
    assert read("a.xlsx", book).text.endswith(
        "| Tea | Price |\n| --- | --- |\n| Green | 4 |\n| [struck out] | [struck out] |\n"
    )


def add_box(shapes, text, *, left=1, top=1, colour="000000", fill=None):
    box = shapes.add_textbox(Inches(left), Inches(top), Inches(2), Inches(0.5))
    box.text = text
    box.text_frame.paragraphs[0].font.color.rgb = SlideColour.from_string(colour)
    if fill:
        box.fill.solid()
        box.fill.fore_color.rgb = SlideColour.from_string(fill)


def test_text_on_a_slide_is_compared_with_what_lies_under_it():
    deck = pptx.Presentation()
    light, dark = (deck.slides.add_slide(deck.slide_layouts[6]) for _ in range(2))
    add_box(light.shapes, "On the slide", colour=WHITE)
    add_box(light.shapes, "On its fill", top=2, colour=WHITE, fill=NAVY)
    add_box(light.shapes, "", top=3, fill=NAVY)
    add_box(light.shapes, "On a shape", top=3, colour=WHITE)
    add_box(light.shapes, "Like its shape", top=3, colour=NAVY)
    add_box(light.shapes, "Half on it", left=2, top=3, colour=WHITE)
    dark.background.fill.solid()
    dark.background.fill.fore_color.rgb = SlideColour.from_string(NAVY)
    add_box(dark.shapes, "Light", colour=WHITE)
    add_box(dark.shapes, "Dark", top=2, colour=NAVY)
    found = read("a.pptx", deck)
    assert (
        found.text == "# Slide 1\n\nOn its fill\n\nOn a shape\n\nHalf on it\n\n# Slide 2\n\nLight\n"
    )
    assert found.warnings == (writer.NOT_CURRENT, f"{writer.MAY_BE_UNSEEN} (line 7).")


def test_a_shape_beside_the_slide_is_read_only_if_it_can_come_into_view():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    add_box(slide.shapes, "At the edge", left=9)
    add_box(slide.shapes, "Parked", left=-3)
    group = slide.shapes.add_group_shape()
    add_box(group.shapes, "Moved in", left=20, top=3)
    add_box(group.shapes, "Still out", left=40, top=3)
    group.left = 0
    assert read("a.pptx", deck).text == "# Slide 1\n\nAt the edge\n\nMoved in\n"
    motion = "<p:timing><p:animMotion/></p:timing></p:sld>"
    data = samples.edited(samples.saved(deck), "ppt/slides/slide1.xml", "</p:sld>", motion)
    assert "Parked" in extract(Document("a.pptx", data)).text


OPEN_STYLES = """<all xmlns="urn:other">
<style name="White" family="text"><text-properties color="#ffffff"/></style>
<style name="Tiny" family="text"><text-properties font-size="1pt"/></style>
<style name="Dark" family="table-cell"><cell-properties background-color="#203060"/></style>
<style name="Box" family="graphic"><graphic-properties fill="none"/></style>
<page-layout name="Wide"><page-layout-properties page-width="20cm" page-height="9cm"/></page-layout>
<master-styles><master-page name="Plain" page-layout-name="Wide"/></master-styles></all>"""
MIXED = '<p>Pay<span style-name="White"> more</span><span style-name="Tiny"> again</span>.</p>'
OPEN_TABLE = f"""<table name="Rent"><table-row><table-cell>{MIXED}</table-cell><table-cell
 style-name="Dark"><p><span style-name="White">Now.</span></p></table-cell></table-row></table>"""


def open_box(inside, *, left):
    place = f'x="{left}cm" y="1cm" width="4cm" height="1cm"'
    return f'<d:frame d:style-name="Box" {place}><text-box>{inside}</text-box></d:frame>'


@pytest.mark.parametrize(
    ("suffix", "kind", "body", "seen"),
    [
        ("odt", "text", OPEN_TABLE, "Pay. | Now.\n"),
        ("ods", "spreadsheet", OPEN_TABLE, "# Rent\n\nPay. | Now.\n"),
        (
            "odp",
            "presentation",
            f'<page master-page-name="Plain">{open_box(MIXED, left=1)}'
            f"{open_box('<p>Parked</p>', left=21)}</page>",
            "# Slide 1\n\nPay.\n",
        ),
    ],
    ids=["odt", "ods", "odp"],
)
def test_opendocument_has_its_colours_in_styles(suffix, kind, body, seen):
    names = "urn:oasis:names:tc:opendocument:xmlns"
    content = (
        f'<content xmlns="{names}:text:1.0" xmlns:d="{names}:drawing:1.0">'
        f"<body><{kind}>{body}</{kind}></body></content>"
    )
    members = {
        "mimetype": f"application/vnd.oasis.opendocument.{kind}",
        "content.xml": content,
        "styles.xml": OPEN_STYLES,
    }
    assert extract(Document(f"a.{suffix}", samples.zipped(members))).text == seen


def test_a_picture_on_a_slide_or_a_sheet_is_warned_of(tmp_path):
    Image.new("RGB", (9, 9)).save(picture := str(tmp_path / "a.png"))
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    add_box(shapes, "Prices")
    shapes.add_picture(picture, 0, 0)
    book = samples.workbook({"Stock": [["Prices"]]})
    book.active.add_image(SheetPicture(picture), "C3")
    for name, document in (("a.pptx", deck), ("a.xlsx", book)):
        assert read(name, document).warnings == (writer.PICTURES_NOT_READ,)

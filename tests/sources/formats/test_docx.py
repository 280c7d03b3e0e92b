import io

import docx
import pytest
import samples

from citevault.errors import TooLarge
from citevault.sources import limits
from citevault.sources.formats import extract, writer
from citevault.sources.formats.types import Document

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'xmlns="urn:other"'
)
RAISED = '<w:vertAlign w:val="superscript"/>'
CLAUSES = (
    '<w:abstractNum w:abstractNumId="0">'
    '<w:lvl w:ilvl="0"><w:start w:val="7"/><w:lvlText w:val="%1."/></w:lvl>'
    '<w:lvl w:ilvl="1"><w:pStyle w:val="Clause"/><w:lvlText w:val="%1.%2"/></w:lvl>'
    '<w:lvl w:ilvl="2"><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="(%3)"/></w:lvl>'
    '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
)


def read(data):
    return extract(Document("notes.docx", data))


def part(root, markup):
    return f"<w:{root} {NAMESPACES}>{markup}</w:{root}>"


def built(body, *, files=None, **parts):
    """Read a file with this body. Each part, such as `styles`, is linked by its name."""
    files = {f"{name}.xml": part(name, markup) for name, markup in parts.items()} | (files or {})

    def links(targets):
        each = (
            f'<Relationship Id="{kind}" Type="x/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return f"<Relationships>{''.join(each)}</Relationships>"

    members = {
        "_rels/.rels": links({"officeDocument": "word/document.xml"}),
        "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
        "word/_rels/document.xml.rels": links({name.split(".")[0]: name for name in files}),
    }
    return read(samples.zipped(members | {f"word/{name}": data for name, data in files.items()}))


def r(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(*content, settings=""):
    runs = "".join(each if each.startswith("<") else r(each) for each in content)
    return f"<w:p><w:pPr>{settings}</w:pPr>{runs}</w:p>"


def item(*content, list_id=1, level=0, settings=""):
    place = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return p(*content, settings=place + settings)


def field(instruction, result=None, *, form=""):
    def mark(kind, inside=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'

    start = mark("begin", f"<w:ffData>{form}</w:ffData>")
    saved = "" if result is None else mark("separate") + r(result)
    return f"{start}<w:r><w:instrText>{instruction}</w:instrText></w:r>{saved}{mark('end')}"


def row(*cells, settings=""):
    markup = "".join(each if each.startswith("<w:tc>") else cell(each) for each in cells)
    return f"<w:tr><w:trPr>{settings}</w:trPr>{markup}</w:tr>"


def cell(text="", settings=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{p(text)}</w:tc>"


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


@pytest.mark.parametrize(
    "old",
    [
        r("900", "<w:strike/>"),
        r("900", "<w:dstrike/>"),
        r("900 or ", "<w:vanish/>"),
        r("900", '<w:rStyle w:val="Draft"/>'),
        "<w:del><w:r><w:delText>900</w:delText></w:r></w:del>",
        f"<w:moveFrom>{r('900')}</w:moveFrom>",
    ],
)
def test_text_that_is_not_current_is_left_out_with_a_warning(old):
    styles = (
        '<w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Draft"><w:basedOn w:val="Hidden"/></w:style>'
    )
    new = r("750", '<w:strike w:val="0"/>')
    found = built(p("Rent is ", old, f"<w:ins>{new}</w:ins>", old, "."), styles=styles)
    assert (found.text, found.warnings) == ("Rent is 750.\n", (writer.NOT_CURRENT,))


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        (r("50 ") + r("m", '<w:rFonts w:ascii="Symbol"/>') + r("g"), "50 μg"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "☒"),
        ('<w:r><symEx font="Segoe UI Emoji" char="1F60A"/></w:r>', "😊"),
        (r("10") + r("-", RAISED) + r("3", RAISED), "10^-3"),
        (r("2") + r("n", RAISED) + r(" on the 1") + r("st", RAISED), "2^n on the 1st"),
        (r("2") + r("n+1", RAISED), "2^(n+1)"),
        (r("1010") + r("2", '<w:vertAlign w:val="subscript"/>'), "1010_2"),
        (r("2") + "<oMath><f><num><t>1</t></num><den><t>2</t></den></f></oMath>", "2 1/2"),
        (f'<w:fldSimple w:instr="MERGEFIELD Sum">{r("214")}</w:fldSimple>', "214"),
        (field("REF total", "214") + field('XE "sums"'), "214"),
        (field('SYMBOL 109 \\f "Symbol"'), "μ"),
        (field("DOCVARIABLE price"), "[not read: field]"),
        (field("FORMCHECKBOX", form="<w:checkBox><w:checked/></w:checkBox>"), "☒"),
        (field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="0"/></w:checkBox>'), "☐"),
        (
            field(
                "FORMDROPDOWN",
                form='<w:ddList><w:result w:val="1"/><w:listEntry w:val="granted"/>'
                '<w:listEntry w:val="refused"/></w:ddList>',
            ),
            "refused",
        ),
        ('<w:sdt><w:sdtPr><checkbox><checked val="1"/></checkbox></w:sdtPr></w:sdt>', "☒"),
        (
            "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
            f"<w:sdtContent>{r('Such as 500')}</w:sdtContent></w:sdt>",
            "[placeholder: Such as 500]",
        ),
        (
            f"<w:r><w:ruby><w:rt>{r('なら')}</w:rt><w:rubyBase>{r('奈良')}</w:rubyBase></w:ruby></w:r>",
            "奈良",
        ),
        ("<w:r><w:object><OLEObject/></w:object></w:r>", "[not read: embedded object]"),
        ("<w:r><w:drawing><inline><pic/></inline></w:drawing></w:r>", "[not read: picture]"),
        ("<w:r><w:hologram/></w:r>", "[not read: unknown content]"),
    ],
)
def test_a_sentence_says_what_is_seen_in_it(markup, seen):
    assert built(p("It is ", markup, " now.")).text == f"It is {seen} now.\n"


def test_numbers_are_those_on_the_page():
    styles = (
        '<w:style w:styleId="Clause"><w:name w:val="heading 2"/>'
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    )
    deleted = item(f"<w:del>{r('Gone')}</w:del>", level=1, settings="<w:rPr><w:del/></w:rPr>")
    body = [
        item("Rent"),
        item("It is due monthly.", level=1),
        deleted,
        p("Deposit", settings='<w:pStyle w:val="Clause"/>'),
        item("Keys", level=2),
        p("An interruption."),
        item("Notice"),
        item("In writing", level=1),
        item("Annex", list_id=2),
        item("Plans", list_id=2),
    ]
    assert built("".join(body), numbering=CLAUSES, styles=styles).text == (
        "7. Rent\n   - 7.1 It is due monthly.\n\n## 7.2 Deposit\n\n- (i) Keys\n\n"
        "An interruption.\n\n8. Notice\n   - 8.1 In writing\n1. Annex\n2. Plans\n"
    )


def test_notes_follow_their_paragraph_but_do_not_part_a_list_from_its_lead_in():
    marks = '<w:r><w:footnoteReference w:id="2"/><w:commentReference w:id="0"/></w:r>'
    found = built(
        p("Never:", marks) + item("Boil it") + p("Then pour."),
        numbering=CLAUSES,
        footnotes=f'<w:footnote w:id="2">{p("Green tea.")}</w:footnote>',
        comments=f'<w:comment w:id="0" w:author="Editor">{p("Why?")}</w:comment>',
    )
    assert found.text == (
        "Never:\n\n7. Boil it\n\nFootnote: Green tea.\n\nComment by Editor: Why?\n\nThen pour.\n"
    )


def test_cells_keep_their_columns():
    above = cell(settings="<w:vMerge/>")
    two_wide = '<w:gridSpan w:val="2"/>'
    rows = [
        row(cell("Site", '<w:vMerge w:val="restart"/>'), cell("Price", two_wide)),
        row(above, "Adult", "Child"),
        row("Pool", r("12", "<w:strike/>"), "3"),
        row(above, cell("closed", two_wide)),
        row("Gym", "1", "1", settings="<w:del/>"),
        row("7", "19", settings='<w:gridBefore w:val="1"/>'),
    ]
    assert built(f"<w:tbl>{''.join(rows)}</w:tbl>").text == (
        "| Site | Price Adult | Price Child |\n| --- | --- | --- |\n| Pool | [struck out] | 3 |\n"
        "| Pool | closed | closed |\n|  | 7 | 19 |\n"
    )


def test_the_margins_that_pages_show_are_labelled():
    section = (
        '<w:sectPr><w:headerReference w:type="default" r:id="top"/>'
        '<w:headerReference w:type="first" r:id="unused"/>'
        '<w:footerReference w:type="default" r:id="bottom"/></w:sectPr>'
    )
    watermark = '<w:r><w:pict><shape><textpath string="DRAFT"/></shape></w:pict></w:r>'
    found = built(
        p("Shipped.", settings=section) + section,
        top=p("Order 12", watermark),
        unused=p("Old letterhead"),
        bottom=p("- ", field("PAGE", "2"), " -"),
    )
    assert found.text == "Header: Order 12\n\nWatermark: DRAFT\n\nShipped.\n"


def test_text_boxes_charts_and_inserted_documents_are_read_once():
    box = f"<w:txbxContent>{p('Mind the step.')}</w:txbxContent>"
    drawings = (
        f"<w:r><AlternateContent><Choice><w:drawing>{box}</w:drawing></Choice>"
        f"<Fallback><w:pict>{box}</w:pict></Fallback></AlternateContent>"
        '<w:drawing><chart r:id="chart"/></w:drawing></w:r>'
    )
    chart = (
        '<chartSpace><ser><tx><v>Visits</v></tx><cat><pt idx="0"><v>May</v></pt></cat>'
        '<val><pt idx="0"><v>40</v></pt></val></ser></chartSpace>'
    )
    files = {"chart.xml": chart, "page.html": "<p>It failed.</p>", "odd.bin": "?"}
    found = built(
        p("Entrance", drawings) + '<w:altChunk r:id="page"/><w:altChunk r:id="odd"/>', files=files
    )
    assert found.text == (
        "Entrance\n\nMind the step.\n\nChart: untitled\n\n"
        "| Category | Visits |\n| --- | --- |\n| May | 40 |\n\n"
        "It failed.\n\n[not read: inserted document]\n"
    )
    assert found.warnings == ("Not read: inserted document (line 13).",)


def test_a_merged_cell_cannot_multiply_its_text_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 10_000)
    rows = row("long " * 200, "a") + row(cell(settings="<w:vMerge/>"), "b") * 20
    with pytest.raises(TooLarge, match="table"):
        built(f"<w:tbl>{rows}</w:tbl>")


def test_a_table_without_a_header_keeps_its_empty_cells():
    found = built(f"<w:tbl>{row('Tea', '4', '5')}{row('Milk', '', '6')}</w:tbl>")
    assert found.text == "Tea | 4 | 5\n\nMilk | | 6\n"


def test_an_item_of_another_list_is_nested_by_its_indent():
    document = docx.Document()
    document.add_paragraph("Dig", "List Number")
    document.add_paragraph("Deep", "List Bullet 2")
    document.add_paragraph("Sow", "List Number").paragraph_format.left_indent = docx.shared.Pt(30)
    assert read(samples.saved(document)).text == "1. Dig\n   - Deep\n2. Sow\n"


def test_fields_on_lines_of_their_own_stay_apart():
    document = docx.Document()
    document.add_paragraph("Present: Chair,\nClerk\nAbsent: Warden")
    assert read(samples.saved(document)).text == "Present: Chair, Clerk\n\nAbsent: Warden\n"

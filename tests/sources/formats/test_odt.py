import pytest
import samples

from citevault.errors import TooLarge, UnreadableFile
from citevault.sources.formats import extract, writer
from citevault.sources.formats.types import Document

NAMESPACES = (
    'xmlns="urn:oasis:names:tc:opendocument:xmlns:text:1.0" '
    'xmlns:d="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0" xmlns:o="urn:other"'
)
STYLES = """
<style name="Old" family="text"><text-properties text-line-through-style="solid"/></style>
<style name="Older" family="text" parent-style-name="Old"/>
<style name="Hidden" family="text"><text-properties display="none"/></style>
<style name="Greek" family="text"><text-properties font-name="Symbol"/></style>
<style name="Up" family="text"><text-properties text-position="super 58%"/></style>
<outline-style name="Outline"><outline-level-style level="1" num-format="1" start-value="7"/>
<outline-level-style level="2" num-format="1" display-levels="2"/></outline-style>
<list-style name="Steps"><list-level-style-number level="1" num-format="1" num-suffix="."/>
<list-level-style-number level="2" num-format="a" num-prefix="(" num-suffix=")"/></list-style>
<list-style name="Near"><list-level-style-number level="1" num-format="1" num-suffix=".">
<list-level-properties><list-level-label-alignment margin-left="0.6cm"/></list-level-properties>
</list-level-style-number></list-style>
<list-style name="Far"><list-level-style-number level="1" num-format="1" num-suffix=".">
<list-level-properties><list-level-label-alignment margin-left="2cm"/></list-level-properties>
</list-level-style-number></list-style>
"""


def read(body, *, pages="", files=None):
    members = {
        "content.xml": f"<content {NAMESPACES}><body><text>{body}</text></body></content>",
        "styles.xml": f"<all {NAMESPACES}>{STYLES}<master-styles>{pages}</master-styles></all>",
        "Sum/content.xml": "<math><mfrac><mi>a</mi><mn>2</mn></mfrac></math>",
    }
    return extract(Document("notes.odt", samples.zipped(members | (files or {}))))


def cell(text, settings=""):
    return f"<table-cell {settings}><p>{text}</p></table-cell>"


def table(*rows):
    return "<table>" + "".join(f"<table-row>{row}</table-row>" for row in rows) + "</table>"


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ('<span style-name="Older">900</span><span style-name="Hidden">8 </span>750', "750"),
        ('50<s/><span style-name="Greek">m</span>g', "50 μg"),
        ('10<span style-name="Up">3</span>', "10^3"),
        ('<drop-down><label value="granted"/>refused</drop-down>', "refused"),
        (
            '<o:fieldmark type="x.FORMCHECKBOX"><o:param name="Checkbox_Checked" value="true"/>'
            "</o:fieldmark>",
            "☒",
        ),
        ("<ruby><ruby-base>奈良</ruby-base><ruby-text>なら</ruby-text></ruby>", "奈良"),
        ('<d:frame><d:object href="./Sum"/><d:image/></d:frame>', "a/2"),
        ("<d:frame><d:plugin/></d:frame>", "[not read: embedded object]"),
        ("<o:hologram/>", "[not read: unknown content]"),
    ],
)
def test_a_sentence_says_what_is_seen_in_it(markup, seen):
    assert read(f"<p>It is {markup} now.</p>").text == f"It is {seen} now.\n"


def test_deletions_and_hidden_sections_are_left_out():
    found = read(
        '<tracked-changes><changed-region id="a"><deletion><p>800</p></deletion></changed-region>'
        '</tracked-changes><section display="none"><p>Go up to 5200.</p></section>'
        '<p>Rent is <change-start change-id="a"/>900<change-end change-id="a"/>750.</p>'
    )
    assert (found.text, found.warnings) == ("Rent is 750.\n", (writer.NOT_CURRENT,))


def test_the_parts_of_a_document_are_told_apart():
    found = read(
        '<h outline-level="1">Rent</h><h outline-level="2">Paying</h>'
        "<p>Do this<note><note-citation>1</note-citation><note-body><p>Monthly.</p></note-body>"
        "</note><o:annotation><o:creator>Editor</o:creator><p>Why?</p></o:annotation>:</p>"
        '<list style-name="Steps"><list-item><p>Count</p>'
        "<list><list-item><p>Twice</p></list-item></list></list-item></list><p>Wait.</p>"
        '<list style-name="Steps" continue-numbering="true"><list-item><p>Pay</p></list-item>'
        "</list><p><d:frame><d:text-box><p>Sign here.</p></d:text-box></d:frame></p>",
        pages='<master-page name="Standard"><footer><p>Order 12</p></footer></master-page>'
        '<master-page name="Other"><header><p>Unused</p></header></master-page>',
    )
    assert found.text == (
        "# 7 Rent\n\n## 7.1 Paying\n\nDo this:\n\n1. Count\n   - (a) Twice\n\n"
        "Footnote: Monthly.\n\nComment by Editor: Why?\n\nWait.\n\n2. Pay\n\nSign here.\n\n"
        "Footer: Order 12\n"
    )


def test_merged_and_repeated_cells_keep_their_columns():
    covered = "<covered-table-cell/>"
    markup = table(
        cell("Site") + cell("Adult") + cell("Child"),
        cell("Pool", 'number-rows-spanned="2"') + cell("4", 'number-columns-repeated="2"'),
        covered + cell("closed", 'number-columns-spanned="2"') + covered,
    )
    assert read(markup).text.endswith("| Pool | 4 | 4 |\n| Pool | closed | closed |\n")


def test_a_file_that_is_encrypted_or_repeats_without_end_is_refused():
    with pytest.raises(UnreadableFile, match="password"):
        read("", files={"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"})
    with pytest.raises(TooLarge, match="repeat"):
        read(table(cell("a", 'number-columns-repeated="999999999"')))


def test_repeats_of_rows_and_of_their_cells_multiply_unless_the_rows_are_hidden():
    cells = cell("a", 'number-columns-repeated="400"')
    rows = f'<table><table-row number-rows-repeated="400" {{}}>{cells}</table-row></table>'
    with pytest.raises(TooLarge, match="100,000"):
        read(rows.format(""))
    assert read("<p>Tea.</p>" + rows.format('visibility="collapse"')).text == "Tea.\n"


def test_a_manifest_that_leaves_its_namespace_to_a_dtd_is_no_damage():
    files = {"META-INF/manifest.xml": "<manifest:manifest/>"}
    assert read("<p>Pay.</p>", files=files).text == "Pay.\n"


@pytest.mark.parametrize(("style", "indent"), [("Near", ""), ("Far", "   ")])
def test_an_item_of_another_list_is_nested_by_its_indent(style, indent):
    found = read(
        '<list style-name="Near"><list-item><p>Drain</p></list-item></list>'
        f'<list style-name="{style}"><list-item><p>Open</p></list-item></list>'
    )
    assert [line for line in found.text.splitlines() if line] == ["1. Drain", f"{indent}1. Open"]

import pytest

from citevault.evidence.passage import Evidence
from citevault.evidence.splitting import split_passages
from citevault.evidence.statements import statements_of
from citevault.sources.formats import extract
from citevault.sources.formats.markdown_html import TOO_DEEP
from citevault.sources.formats.types import Document

SHEET = "<style>\n.old{text-decoration:line-through}\n\n.gone, p > #x{display:none}\n</style>\n\n"


def statements(note):
    text = extract(Document("note.md", note.encode())).text
    assert text.count("\n") == note.count("\n")
    passages = split_passages(text, "markdown", "", ())
    return [each for one in passages for each in statements_of(Evidence(one, "note", ""))]


def said(note):
    return [each.text for each in statements(note)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('It costs <span class="a old">900</span> 750 euros.', ["It costs 750 euros."]),
        ("Pay 4<b id=x> or 5</b>.", ["Pay 4."]),
        ('Tea.\n\n<div class="gone">\n\n# Old\n\n- Key\n\n</div>\n\nCake.', ["Tea.", "Cake."]),
        ('Write `<i class="old">a</i>` there.', ['Write `<i class="old">a</i>` there.']),
        (
            "<table><tr><th>A<th>B<tr class=gone><td>1<td>2</tr><tr><td>3<td>4</table>",
            ["A: 3; B: 4"],
        ),
    ],
)
def test_what_a_style_element_hides_or_strikes_is_not_said(body, expected):
    assert said(f"{SHEET}# Prices\n\n{body}") == expected


def test_a_style_element_in_code_is_only_shown():
    note = f'```html\n{SHEET}```\n\nIt costs <i class="old">900</i> euros.'
    assert extract(Document("note.md", note.encode())).text == note


def test_a_note_whose_sheet_cannot_be_applied_is_kept_with_a_warning():
    note = f"<style>{'a{' * 3000}</style>\n\nTea."
    found = extract(Document("note.md", note.encode()))
    assert (found.text, found.warnings) == (note, (TOO_DEEP,))


def test_an_equation_keeps_its_meaning():
    note = (
        "The mean is <math>\n<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow>\n<mn>2</mn></mfrac>"
        "<mtext>. Or </mtext><msup><mn>10</mn><mn>3</mn></msup></math> litres. It varies."
    )
    assert said(note) == ["The mean is (a+b)/2. Or 10^3 litres.", "It varies."]


def test_each_row_of_a_table_has_its_columns_and_its_own_lines():
    note = """<table>
  <caption>Harvest</caption>
  <thead>
    <tr><th rowspan="2">Bed</th><th rowspan="2">Crop</th><th colspan="2">Kilos</th></tr>
    <tr><th>2030</th><th>2031</th></tr>
  </thead>

  <tr>
    <td rowspan=2>North</td><td>Leeks</td>
    <td><s>3</s> 4</td><td rowspan=2>5</td>
  </tr>
  <!-- <tr><td>Kale</td><td>1</td></tr> -->
  <tr><td>Beans</td><td hidden>6</td></tr>
</table> It rained.
"""
    caption, leeks, beans, after = statements(note)
    assert leeks.text == "Bed: North; Crop: Leeks; Kilos 2030: 4; Kilos 2031: 5"
    assert beans.text == "Bed: North; Crop: Beans; Kilos 2031: 5"
    assert (leeks.citation.start_line, leeks.citation.end_line) == (8, 11)
    assert beans.context == ["Harvest", "Bed | Crop | Kilos 2030 | Kilos 2031"]
    assert (caption.text, after.text) == ("Harvest", "It rained.")


def test_names_with_their_values_are_not_taken_for_a_header():
    note = "<table><tr><th>Bed</th><td>North</td></tr><tr><th>Crop</th><td>Leeks</td></tr></table>"
    assert said(note) == ["Bed; North", "Crop; Leeks"]

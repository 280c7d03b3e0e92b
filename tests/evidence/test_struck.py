import pytest

from citevault.evidence.locating import locate
from citevault.evidence.passage import Evidence
from citevault.evidence.splitting import split_passages
from citevault.evidence.statements import statements_of
from citevault.llm.prompt import shown
from citevault.sources.formats import extract
from citevault.sources.formats.types import Document


def evidence_of(text, syntax="markdown"):
    return [Evidence(passage, "note", "") for passage in split_passages(text, syntax, "", ())]


def said(text, syntax="markdown"):
    return [each.text for found in evidence_of(text, syntax) for each in statements_of(found)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs ~~900~~750 euros.", ["It costs 750 euros."]),
        ("Tea. ~~Pets stay. Dogs\ntoo. Cats too.~~ Cake.", ["Tea.", "Cake."]),
        ("It is <del>not <b>at all</b></del> free<s> today</s>.", ["It is free."]),
        ('Pay 4<span style="display: none"> or <span>5</span> or 6</span>.', ["Pay 4."]),
        ("Tea.\n\n<div hidden>\n\n# Old\n\n- Key\n\n</div>\n\nCake.", ["Tea.", "Cake."]),
        ("Tea. <!-- One thing. Another thing. --> Cake.", ["Tea.", "Cake."]),
        ("Tea. ~~" + "An old rule. " * 400 + "End.~~ Cake.", ["Tea.", "Cake."]),
        ("**_No dogs._** _**No cats. No mice.**_", ["No dogs.", "No cats.", "No mice."]),
        ("````md\n```\nTea\n```\n````", ["```\nTea\n```"]),
        ("It costs 9\u03360\u0336 75.", ["It costs 75."]),
        ("| Room | Area |\n|---|---|\n| Hall | ~~12~~ 14 |", ["Room: Hall; Area: 14"]),
        ("Type `~~a~~`, ~5 or ~6.", ["Type `~~a~~`, ~5 or ~6."]),
        ("~~~\n<s>a</s>\n~~~", ["<s>a</s>"]),
        ("With <s> it starts.\n\nWith </s> it ends.", ["With it starts.", "With it ends."]),
        ('A <span title="a hidden door">door</span>.', ["A door."]),
        ("10<sup>3</sup>, 1010<sub>2</sub>, H<sub>2</sub>O", ["10^3, 1010_2, H2O"]),
        ("- [x] Paid\n- [ ] Sent", ["Paid", "[ ] Sent"]),
        ('<input type="checkbox" checked> Paid', ["[x] Paid"]),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_statement_says_what_the_rendered_note_shows(text, expected):
    assert said(text) == expected


def test_a_long_paragraph_is_never_cut_inside_struck_words():
    assert set(said("Tea is hot. ~~It was cold. It was old.~~ " * 200)) == {"Tea is hot."}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs :strike:`900` 750.", ["It costs 750."]),
        ("It holds 10\\ :sup:`3` litres.", ["It holds 10^3 litres."]),
        ("..\n   A draft.\n\n   More of it.\n\nTea.", ["Tea."]),
        ("+---+---+\n| A | B |\n+===+===+\n| 1 | 2 |\n+---+---+", ["A: 1; B: 2"]),
        ("== ==\nA  B\n== ==\n   2\n== ==", ["== ==\nA  B\n== ==\n   2\n== =="]),
    ],
)
def test_restructured_text_says_what_it_renders(text, expected):
    assert said(text, "rst") == expected


def test_struck_words_cannot_be_quoted_and_no_model_sees_them():
    [evidence] = evidence_of("~~Pets are allowed.~~ The rent is ~~900~~ 750.")
    assert locate(evidence, "Pets are allowed.") is None
    assert locate(evidence, "The rent is 750.").citation.quote == "The rent is ~~900~~ 750."
    assert "900" not in shown("E1", evidence)


def test_marks_that_a_converted_document_shows_strike_nothing():
    page = Document("page.html", b"<p>Write ~~this~~ or &lt;del>that&lt;/del>.")
    assert said(extract(page).text) == ["Write ~~this~~ or <del>that</del>."]

"""What the checker makes of a writer's words and quotes, before any model judges them."""

import pytest

from citevault.checker.check_generated import Written, check
from citevault.evidence.passage import Evidence
from citevault.evidence.splitting import split_passages
from citevault.evidence.statements import statements_of

TABLE = "| Pump | Uptime |\n|---|---|\n| North | 63.2 |\n| South | 68.8 |\n"
ROWS = "| North | 63.2 |\n| South | 68.8 |"


def last_passage(note):
    *_, passage = split_passages(note, "markdown", "", ())
    return Evidence(passage, "note.md", "")


def checked(note, quote, text, calculation="1 < 2"):
    """With a calculation, code alone decides, so no small model is needed."""
    evidence = [{"id": "E1", "quote": quote}]
    written = Written(evidence=evidence, calculation=calculation, kind="inference", text=text)
    return check(None, written, {"E1": last_passage(note)}, [])


@pytest.mark.parametrize(
    "literal",
    ["[!info]", "[[Note]]", "__init__", "<br>", "~~old~~", "%%aside%%", "[^1]", "(E100)", "&amp;"],
)
def test_what_the_source_shows_as_text_stays_text_in_a_claim(literal):
    sentence = f"Type `{literal}` in the box."
    judgement, _ = checked(sentence, sentence, f"You **must** type {literal} there [E1].")
    assert judgement.claim.text == f"You must type {literal} there."


def test_brackets_stay_but_a_link_hides_nothing():
    sentence = "The box takes a name."
    judgement, _ = checked(sentence, sentence, "The [box](x.md) takes [name]<!-- or not -->.")
    assert judgement.claim.text == "The box takes [name]."


@pytest.mark.parametrize(
    ("caption", "text", "calculation", "support"),
    [
        ("", "North is up less, 63.2% against 68.8%.", "63.2 < 68.8", "unchecked"),
        ("", "The lowest uptime is 63.2%.", "min(63.2, 68.8)", "unchecked"),
        ("", "North is up less, 36.2% against 68.8%.", "63.2 < 68.8", "unsupported"),
        ("", "South is up 5.6% more.", "68.8 - 63.2", "unsupported"),
        ("Table 1: In percent.", "South is 5.6 percentage points up.", "68.8 - 63.2", "unchecked"),
        ("Table 1: In percent.", "It is 63.2% against 68.8%.", "63.2% < 68.8%", "unchecked"),
    ],
)
def test_a_percent_sign_that_a_table_leaves_out_is_for_the_reviewer(
    caption, text, calculation, support
):
    judgement, _ = checked(f"{TABLE}\n{caption}", ROWS, text, calculation)
    assert judgement.claim.support == support, judgement.claim.reason


def test_a_sentence_that_leads_to_a_passage_can_be_quoted():
    sentence = "The north pump was down for all of May."
    note = f"# Pumps\n\n{sentence} The table has the rest.\n\n{TABLE}" + "| West | 70.1 |\n" * 150
    assert sentence not in last_passage(note).passage.text
    _, [statement] = checked(note, "was down for all", "North failed in May.")
    assert (statement.citation.quote, statement.citation.start_line) == (sentence, 3)


def test_a_sentence_on_a_callouts_first_line_is_a_statement_and_a_title_is_not():
    sentence = "The pump stops in frost."
    note = f"> [!warning] {sentence}\n\n> [!tip] In winter\n> Drain it.\n"
    _, [statement] = checked(note, sentence, "Frost stops the pump.")
    assert (statement.citation.quote, statement.context) == (sentence, ["Warning"])
    assert [each.text for each in statements_of(statement.evidence)] == [sentence, "Drain it."]


@pytest.mark.parametrize(
    ("above", "below", "governs"),
    [
        ("It rained. The barn was painted red!", "", False),
        ("It rained. Each pump was cleaned.", "Table 1: Hours.", False),
        ("It rained. Each pump was cleaned.", "", True),
        ("It rained. None of the following is audited.", "", True),
        ("Sundays are not counted.", "", True),
    ],
)
def test_only_a_paragraph_that_speaks_of_a_table_governs_its_rows(above, below, governs):
    _, [row, _] = checked(f"{above}\n\n{TABLE}\n{below}", ROWS, "North is up less.")
    assert any(above.endswith(each) for each in row.context) == governs

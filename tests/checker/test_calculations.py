import pytest

from citevault.checker.check_generated import Written, check
from citevault.evidence.passage import Evidence
from citevault.evidence.splitting import split_passages
from citevault.llm.prompt import schema_of

SALES = """In thousands of euros

| Branch | 2031 | 2030 |
|---|---|---|
| Millgate | 3,410 | 3,150 |
| Quayside | 2,075 | 2,300 |
"""
FEES = """A visit costs 5 euros per pupil, and the pass 8 euros a month. Members get 20% off.
The plans are Basic, Plus and Club. The barn cost $1.2 million and the well $300,000.
Yield rose from 59.1% to 78.4%. The plots are 120 and 140 metres long."""
QUESTION = "What would 30 pupils pay?"


def checked(text, calculation, kind="inference"):
    """Judge a claim that quotes all of both notes. No small model is needed for that."""
    shown = {
        name: Evidence(next(split_passages(note, "markdown", "", ())), name, "")
        for name, note in (("sales.md", SALES), ("fees.md", FEES))
    }
    quotes = [
        {"id": "sales.md", "quote": SALES[SALES.index("| Millgate") :]},
        {"id": "fees.md", "quote": FEES},
    ]
    written = Written(evidence=quotes, calculation=calculation, kind=kind, text=text)
    judgement, _ = check(None, written, shown, [], question=QUESTION)
    return judgement


@pytest.mark.parametrize(
    ("text", "calculation", "shown"),
    [
        (
            "Both sold 5.5 million euros.",
            "3410+2075",
            "3,410 thousand + 2,075 thousand = 5,485 thousand",
        ),
        (
            "Sales fell by €225,000.",
            "2,075 - 2,300 = -225",
            "2,075 thousand − 2,300 thousand = −225 thousand",
        ),
        (
            "Sales rose by 8.3%.",
            "(3,410 - 3,150) / 3,150 * 100",
            "÷ 3,150 thousand × 100% = 8.254%",
        ),
        ("Quayside sold 61% as much.", "share = round(100 * 2075 / 3410, 0)", "= 60.85%"),
        ("Sales rose by 8%.", "3,410 / 3,150 - 1", "− 1 = 8.254%"),
        (
            "They rose by 260 thousand, or 8.3%.",
            "3410 - 3150; 260 / 3150",
            "260 thousand ÷ 3,150 thousand = 8.254%",
        ),
        ("Millgate sold 1.64 times as much.", "3410 / 2075", "= 1.643"),
        ("The mean is 2,742.5 thousand.", "(3410 + 2075) / 2", "÷ 2 = 2,742.5 thousand"),
        ("30 pupils pay 150 euros.", "30 × 5", "30 × 5 = 150"),
        ("Members pay 4 euros.", "5 * (1 - 20%)", "5 × (1 − 20%) = 4"),
        ("Members save 1 euro.", "5 * 20 / 100", "= 1"),
        ("The pass is 96 euros a year.", "8 * 12", "8 × 12 = 96"),
        (
            "Both cost $1.5 million.",
            "$1.2 million + $300,000",
            "1.2 million + 300,000 = 1.5 million",
        ),
        ("Yield rose by 19.3 percentage points.", "78.4 - 59.1", "78.4% − 59.1% = 19.3%"),
        (
            "There are three plans.",
            'count("Basic", "Plus", "Club")',
            "count(“Basic”, “Plus”, “Club”) = 3",
        ),
        ("It is the longer of the two.", "max(120,140)", "max(120, 140) = 140"),
        ("Millgate sold more.", "3,410 > 2,075", "3,410 thousand > 2,075 thousand"),
    ],
)
def test_a_right_calculation_is_shown_and_leaves_the_sentence_to_the_reviewer(
    text, calculation, shown
):
    judgement = checked(text, calculation)
    assert judgement.claim.support == "unchecked", judgement.claim.reason
    assert judgement.claim.calculation.endswith(shown)
    assert {cited.source for cited in judgement.borderline} == {"sales.md", "fees.md"}


@pytest.mark.parametrize(
    ("text", "calculation", "reason"),
    [
        ("Both sold 5,585 thousand euros.", "3410 + 2075", "It states 5,585"),
        ("Both sold 5,485 million euros.", "3410 + 2075", "It states 5,485"),
        ("Both sold 5,485 euros.", "3410 + 2075", "It states 5,485"),
        ("Both sold more.", "3410 + 2075 = 5585", "is wrong"),
        ("Sales rose by 3,150 thousand.", "3410 - 3150", "does not state the result"),
        ("They rose by 260 thousand, or 9%.", "3410 - 3150", "It states 9%"),
        ("Sales rose by 0.08%.", "(3410 - 3150) / 3150", "It states 0.08%"),
        ("Both sold 5,510 thousand.", "3410 + 2100", "uses 2100"),
        ("Sales were 3,510 thousand.", "3410 + 100", "uses 100"),
        ("There are four plans.", 'count("Basic", "Plus", "Club")', "does not state"),
        ("There are four plans.", 'count("Basic", "Plus", "Club", "Gold")', "counts “Gold”"),
        ("There are two plans.", 'count("Basic", "basic")', "twice"),
        ("Quayside sold more.", "2075 > 3410", "is false"),
        ("It is 5 euros.", "5 / (8 - 8)", "divides by zero"),
        ("It is 5 euros.", "5 ** 8", "cannot be read"),
        ("It is 5 euros.", "open('notes')", "cannot be read"),
    ],
)
def test_a_wrong_calculation_is_refused_for_good(text, calculation, reason):
    judgement = checked(text, calculation)
    assert (judgement.claim.support, judgement.claim.judged_by) == ("unsupported", "match")
    assert reason in judgement.claim.reason
    assert judgement.borderline is None


def test_an_inference_from_the_questions_number_goes_to_the_reviewer():
    judgement = checked("A class of 30 pupils pays 5 euros each.", "")
    assert judgement.claim.support == "unchecked"
    assert judgement.borderline


def test_a_calculation_is_asked_for_but_may_be_left_out():
    schema = schema_of(Written, {})
    assert schema["properties"]["calculation"] == {"type": "string"}
    assert "calculation" in schema["required"]
    assert Written(evidence=[], kind="observation", text="It is so.").calculation == ""

import pytest

from citevault.checker import numbers
from citevault.evidence.passage import Evidence
from citevault.evidence.splitting import split_passages
from citevault.evidence.statements import statements_of

SALES = """# Half-year sales

## January to June 2031

In thousands of euros

| Branch | Sales | Returns | Profit | Margin (%) |
|---|---|---|---|---|
| Millgate | 3,410 | 120 | 290 | 8.5 |
| Quayside | 2,075 | 95 | -17 | -0.8 |

## January to June 2030

In thousands of euros

| Branch | Sales | Returns |
|---|---|---|
| Millgate | 3,150 | 140 |
"""
# As a PDF's text has it.
FILING = """## Statements of Earnings

$ in millions, except per share amounts

Three Months Ended | Six Months Ended

July 29, 2031 | July 30, 2030 | July 29, 2031 | July 30, 2030

Revenue | $ | 9,583 | $ | 10,329 | $ | 19,050 | $ | 20,976

Interest expense | (12) | (7) | (24) | (13)

Earnings per share | $ | 1.25 | $ | 1.35 | $ | 2.36 | $ | 2.85
"""
BALANCE = """## Balance sheet (in millions)

MAY 31,

2030 2031

## Assets

Inventories | $ | 11,461 | $ | 16,047

## Liabilities

Accounts payable | 25,309 | 34,616
"""
SHEET = """# Results 2031

In millions of CHF | January–June 2030

|  | Sales (a) |
|---|---|
| Zone EUR | 121 |
"""
PLANS = "Plan,Price (€),Seats,Weight (kg)\nBasic,5,2,1.5\nPlus,10,6,12.46\n"
PROSE = """We sold 3,412 tickets for $1,480,000, and 78.4% came. Each of us gets ten days off.
It needs Python 3.12 and a dose of 1.4 mg. Bags weigh at most 5.4 kg. Ask 12Acres."""


def objection(claim, note):
    syntax = "csv" if note is PLANS else "markdown"
    statements = [
        statement
        for passage in split_passages(note, syntax, "", ())
        for statement in statements_of(Evidence(passage, "note", ""))
    ]
    restated = numbers.restated(claim, statements)
    assert [each.citation for each in restated] == [each.citation for each in statements]
    evidence = " ".join(piece for each in restated for piece in (*each.context, each.text))
    return numbers.objection(claim, evidence, restated)


@pytest.mark.parametrize(
    ("claim", "note"),
    [
        ("Millgate had sales of 3,410,000 euros in the first half of 2031.", SALES),
        ("Millgate's sales were €3.4m in H1 2031.", SALES),
        ("Millgate's sales rose from 3,150 thousand in 2030 to 3.41 million in 2031.", SALES),
        ("Millgate's margin was 8.5%.", SALES),
        ("Quayside made a loss of 17,000 euros.", SALES),
        ("Revenue was $9.6 billion in the three months ended July 29, 2031.", FILING),
        ("Interest expense was $24 million in the six months ended July 29, 2031.", FILING),
        ("Earnings per share were $1.35 in FY2030.", FILING),
        ("Accounts payable were $34.6 billion on May 31, 2031.", BALANCE),
        ("Zone EUR had sales of 121 million Swiss francs in H1 2030.", SHEET),
        ("Plus gives 6 seats for 10 euros.", PLANS),
        ("Plus weighs 12.5 kg.", PLANS),
        ("About 3,400 tickets were sold for $1.5 million, and 78% came.", PROSE),
        ("Everyone at 37signals gets ten days off.", PROSE),
    ],
)
def test_a_figure_holds_at_its_tables_scale_and_when_rounded(claim, note):
    assert objection(claim, note) is None


@pytest.mark.parametrize(
    ("claim", "note", "reason"),
    [
        ("Millgate had sales of 3,150 thousand euros in January to June 2031.", SALES, "period"),
        ("Millgate had sales of 3,410,000 euros in the second half of 2031.", SALES, "period"),
        (
            "Millgate's sales were 3,410 thousand in 2030 and 3,150 thousand in 2031.",
            SALES,
            "period",
        ),
        ("Millgate had sales of 3,410 euros.", SALES, "in thousands"),
        ("Millgate had sales of 3,410 million euros.", SALES, "in thousands"),
        ("Millgate had sales of $3,410,000.", SALES, "another unit"),
        ("Millgate had sales of 120,000 euros.", SALES, "under “Returns”"),
        ("Millgate had sales of 120,000 and returns of 3,410,000.", SALES, "under “Returns”"),
        ("Quayside had sales of 3,410,000 euros.", SALES, "for “Millgate”"),
        ("Quayside made a profit of 17,000 euros.", SALES, "negative"),
        ("Millgate had sales of 3.5 million euros.", SALES, "not in the evidence"),
        ("Revenue was $19,050 million in the three months ended July 29, 2031.", FILING, "period"),
        ("Revenue was $9,583 and $10,329 in 2030 and 2031 (in millions).", FILING, "period"),
        ("Earnings per share were $1.25 million.", FILING, "not $1.25 million"),
        ("Accounts payable were $34.6 billion in 2030.", BALANCE, "period"),
        ("Millgate's sales fell from €3.15m in 2030 to €3.41m in 2031.", SALES, "“fell”"),
        ("Zone EUR had sales of CHF 121 million in the first half of 2031.", SHEET, "period"),
        ("Plus has 10 seats.", PLANS, "under “Price"),
        ("Exactly 78% came.", PROSE, "not in the evidence"),
        ("Over $1.5 million came in.", PROSE, "not in the evidence"),
        ("We sold 3,400 tickets.", PROSE, "not in the evidence"),
        ("It needs Python 3.1.", PROSE, "not in the evidence"),
        ("The dose is 1 mg.", PROSE, "not in the evidence"),
        ("Bags weigh at most 5 kg.", PROSE, "not in the evidence"),
        ("Ask 13Acres.", PROSE, "The name 13Acres"),
    ],
)
def test_another_scale_period_column_or_row_does_not(claim, note, reason):
    assert reason in (objection(claim, note) or "")

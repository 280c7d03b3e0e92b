import pytest

from citevault.evidence.anchors import Edit
from citevault.evidence.layout import Layout
from citevault.evidence.source import Citation

STEPS = "1. Open the lid.\n2. Wait 12 minutes.\n3. Close the lid.\n"
TWICE = f"# Kiln\n\nTo fire:\n\n{STEPS}\nTo fire:\n\n{STEPS}"
PARAGRAPH = "The kiln is fired on Mondays by whoever holds the key that week. It cools for a day."
TABLE = "| Glaze | Cone |\n|---|---|\n| Celadon | 10 |\n| Shino | 9 |\n"
CODE = "def fire(cone):\n    wait(cone)\n    return None\n\n\ndef cool():\n    return None\n"


def follow(old, new, quote, *, copy=0, syntax="markdown"):
    start = -1
    for _ in range(copy + 1):
        start = old.index(quote, start + 1)
    line = old.count("\n", 0, start) + 1
    cited = Citation("kiln", "", line, line + quote.count("\n"), quote)
    return Edit(Layout(old, syntax), Layout(new, syntax)).follow(cited)


def test_a_sentence_that_occurs_twice_is_followed_in_its_own_place():
    new = "A first line.\n\n" + TWICE.replace("12", "15", 1)
    assert follow(TWICE, new, "Wait 12 minutes.").change == "words"
    assert follow(TWICE, new, "Wait 12 minutes.", copy=1).place.start_line == 14
    assert [follow(TWICE, new, "Open the lid.", copy=n).place.start_line for n in (0, 1)] == [7, 13]


@pytest.mark.parametrize(
    ("old", "new", "quote", "change"),
    [
        (PARAGRAPH, PARAGRAPH.replace("that week", "that\nweek"), PARAGRAPH[:64], "none"),
        (PARAGRAPH, f"{PARAGRAPH}\n\n{PARAGRAPH}", PARAGRAPH[:64], "none"),
        (PARAGRAPH, PARAGRAPH.replace("a day", "a week"), PARAGRAPH[:64], "neighbour"),
        (PARAGRAPH, PARAGRAPH.replace("kiln", "oven"), "It cools for a day.", "context"),
        (PARAGRAPH, PARAGRAPH.replace("The", "Nobody says the", 1), "kiln is fired", "words"),
        (STEPS, "1. Put on gloves.\n2. Open the lid.\n", "Open the lid.", "none"),
        ("- [ ] Pay the rent\n", "- [x] Pay the rent\n", "Pay the rent", "words"),
        (f"{PARAGRAPH} Fire so:\n\n{STEPS}", f"Fire so:\n\n{STEPS}", "Open the lid.", "none"),
        (f"Do this:\n\n{STEPS}", f"Never do this:\n\n{STEPS}", "Open the lid.", "context"),
        (TABLE, TABLE.replace("Shino |", "Shino   |"), "| Shino | 9 |", "none"),
        (TABLE, TABLE.replace("Cone", "Shelf"), "| Shino | 9 |", "context"),
        (f"# A\n\n{TABLE}\n# B\n", f"# A\n\n# B\n\n{TABLE}", "| Shino | 9 |", "context"),
    ],
)
def test_an_edit_is_graded_by_what_it_touches(old, new, quote, change):
    followed = follow(old, new, quote)
    assert followed.change == change
    if followed.place:
        assert followed.place.quote in new
        assert followed.place.quote.split() == quote.split()


def test_a_line_of_code_is_not_taken_for_its_copy_in_another_function():
    new = CODE.replace("return None", "return cone", 1)
    assert follow(CODE, new, "return None", syntax="code").change == "words"
    assert follow(CODE, new, "return None", copy=1, syntax="code").change == "none"

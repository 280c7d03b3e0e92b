"""A quote carries what governs it, in every format and through every door."""

import pytest

RULES = """\
# Allotment rules

**Allowed**

1. Keep up to four hens in a secure run.
2. Put up a shed of less than six square metres.

**Not allowed**

1. Light a bonfire on the plot between April and September.
2. Sell produce from the plot at the gate.
"""
SELLING = "Sell produce from the plot at the gate."
FILLER = "".join(f"- Leave tool number {number} lying on a path.\n" for number in range(60))

KINDS = {
    "heading.md": (f"# Rules\n\n## Banned\n\n- {SELLING}\n", ["Rules", "Banned"]),
    "bold.md": (RULES, ["Allotment rules", "Not allowed"]),
    "far.md": (f"# Rules\n\n**Banned**\n\n{FILLER}- {SELLING}\n", ["Rules", "Banned"]),
    "nested.md": (
        f"# Rules\n\nNever do these:\n\n- In summer\n  - On Sundays\n    - {SELLING}\n",
        ["Rules", "Never do these:", "In summer", "On Sundays"],
    ),
    "siblings.md": (
        f"# Rules\n\n**Banned**\n\n**In summer**\n\n- Fires\n\n**In winter**\n\n- {SELLING}\n",
        ["Rules", "Banned", "In winter"],
    ),
    "no-colon.md": (
        f"# Rules\n\nWelcome. Members must do none of the following.\n\n- {SELLING}\n",
        ["Rules", "Members must do none of the following."],
    ),
    "notes.md": (f"# Rules\n\n1 Since 2020\n\n2 Since 2021\n\n{SELLING}\n", ["Rules"]),
    "no-stops.md": (
        "# Rules\n\nAfter a long day of digging on the plot in summer, there is always something"
        f" left to do\n\nWe like to earn a little\n\n{SELLING}\n",
        ["Rules"],
    ),
    "fact-box.html": (
        "<h1>Rules</h1><table><tr><td>Town:</td><td>Ely</td></tr>"
        "<tr><th colspan=2>Plots</th></tr><tr><td colspan=2>See map</td></tr></table>"
        f"<p>{SELLING}</p>",
        ["Rules"],
    ),
    "figure.html": (
        "<h1>Rules</h1><figure><img src=a.png><figcaption>Hens in winter</figcaption></figure>"
        f"<p>{SELLING}</p>",
        ["Rules"],
    ),
    "ended.md": (f"# Rules\n\nNever do these:\n\n- Fires\n\n{SELLING}\n", ["Rules"]),
    "callout.md": (
        f"# Rules\n\n> [!warning] Never\n> {SELLING}\n",
        ["Rules", "Warning: Never"],
    ),
    "after-callout.md": (f"# Rules\n\n> [!warning] Never\n> Dig.\n\n{SELLING}\n", ["Rules"]),
    "aside.md": (
        f"# Rules\n\nNever do these:\n\n- Dig\n\n> [!tip]\n> {SELLING}\n",
        ["Rules", "Tip"],
    ),
    "capitals.txt": (f"ALLOWED\n\nKeep hens.\n\nBANNED\n\nDig.\n\n{SELLING}\n", ["BANNED"]),
    "lines.txt": (f"Banned:\nLight fires\n{SELLING}\n", ["Banned:"]),
    "lettered.txt": (
        f"No member of the club may:\n\n(a) Dig.\n\n(b) {SELLING}\n",
        ["No member of the club may:"],
    ),
    "speakers.txt": (f"Ann: Hello there.\nBob: I have a plan. {SELLING}\n", ["Bob:"]),
    "directive.rst": (
        f"Rules\n=====\n\n.. deprecated:: 3.0\n\n   {SELLING}\n",
        ["Rules", "Deprecated: 3.0"],
    ),
    "page.html": (
        f"<h1>Rules</h1><p><b>Banned</b></p><ul><li>Dig.</li><li>{SELLING}</li></ul>",
        ["Rules", "Banned"],
    ),
}


def context_of(vault, question, words):
    """The context of the quote that has these words, without a title that is the file's name."""
    claims = vault.ask(question).claims
    [cited] = [claim.citations[0] for claim in claims if words in claim.text]
    return [each for each in cited.context if each.lower() not in cited.source.replace("-", " ")]


@pytest.mark.parametrize("name", KINDS)
def test_a_statement_has_what_governs_it(offline, write, name):
    text, expected = KINDS[name]
    offline.add(write({f"x{name}": text}))
    sentence = f"(b) {SELLING}" if name == "lettered.txt" else SELLING
    [claim] = offline.verify(sentence).claims
    context = claim.citations[0].context
    assert context[-len(expected) :] == expected
    assert len(context) <= len(expected) + 1  # the title may be the file's name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "In thousands\n\n| Branch | Sales |\n|---|---|\n| Millgate | 3,410 |\n",
            ["In thousands", "Branch | Sales"],
        ),
        (
            "| Branch | Sales |\n|---|---|\n| Millgate | 3,410 |\n\nTable 1: In thousands\n",
            ["Table 1: In thousands", "Branch | Sales"],
        ),
        (
            "$ in thousands\n\n2031 | 2030\n\nShops\n\nMillgate | 3,410 | 3,150\n",
            ["$ in thousands", "2031 | 2030", "Shops"],
        ),
    ],
)
def test_a_row_has_its_tables_title_units_and_header(offline, write, text, expected):
    offline.add(write({"figures.md": f"# First half\n\n{text}"}))
    assert context_of(offline, "Millgate", "3,410") == ["First half", *expected]


@pytest.mark.parametrize("sentence", ["It leaks diesel.", "In that corner, diesel leaks."])
def test_a_pronoun_has_the_sentence_that_it_points_to(offline, write, sentence):
    offline.add(write({"x.md": f"# Yard\n\nThe old pump is by the shed.\n\n{sentence}\n"}))
    [claim] = offline.verify(sentence).claims
    assert claim.citations[0].context[-1] == "The old pump is by the shed."


def test_code_has_its_enclosing_definition(offline, write):
    methods = "".join(f"    def step_{n}(self):\n        return {n}\n\n" for n in range(30))
    code = f"class Pump:\n{methods}    def drain(self):\n        return 'emptied'\n"
    offline.add(write({"pump.py": code}))
    assert context_of(offline, "drain emptied", "drain")[-1] == "class Pump:"


def test_every_door_shows_it(vault, write, cli):
    vault.add(write({"plots.md": RULES}))
    question = "Can I sell produce at the gate?"
    assert "Not allowed" in vault.ask(question).text.partition("Sell produce")[0]
    assert "Not allowed" in cli("ask", question).stdout
    assert "Not allowed" in cli("verify", SELLING).stdout


def test_a_searchs_excerpt_keeps_its_label(vault, write, cli):
    tools = "".join(FILLER.splitlines(keepends=True)[:12])
    vault.add(write({"plots.md": f"**Allowed**\n\n- Hens\n\n**Banned**\n\n{tools}- {SELLING}\n"}))
    assert "Banned …" in cli("search", "sell produce", "--mode", "keyword").stdout


def test_what_adds_nothing_is_not_shown(offline, write):
    offline.add(write({"cover.md": "## Dental plan\n\nThe dental plan is run by Northfield.\n"}))
    assert offline.ask("dental plan").text.startswith("The dental plan is run by Northfield. [")

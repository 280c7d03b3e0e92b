import re
from pathlib import Path

import pytest

NOTES = Path(__file__).parent / "meaning" / "notes"
TOOLS = [
    f"Tool {number:03} is kept on shelf {number % 7} of the long shed." for number in range(60)
]
LONG_LIST = "# Workshop\n\n## Tools\n\n" + "".join(f"- {tool}\n" for tool in TOOLS)


@pytest.fixture
def ask(vault, write):
    """Add these files and ask. Every citation of the answer must open."""

    def add_and_ask(files, question, **options):
        vault.add(write(files), embed=False)
        answer = vault.ask(question, **options)
        for claim in answer.claims:
            for cited in claim.citations:
                lines = (cited.start_line, cited.end_line)
                assert cited.quote in vault.read(cited.source, lines=lines).text
        return answer

    return add_and_ask


def note(name):
    return {name: (NOTES / name).read_text("utf-8")}


def test_a_list_comes_whole_over_several_passages(ask):
    answer = ask({"a.md": LONG_LIST}, "What tools does the workshop have?")
    [claim] = answer.claims
    assert claim.text.splitlines() == [f"- {tool}" for tool in TOOLS]
    assert len(claim.citations) > 1


def test_one_item_of_a_long_list_gets_a_short_answer(ask):
    text = f"{LONG_LIST}- The lathe stands by the north door.\n"
    answer = ask({"a.md": text}, "Where is the lathe in the workshop?")
    assert [claim.text for claim in answer.claims] == ["The lathe stands by the north door."]


def test_items_over_the_budget_are_counted_and_the_first_is_located(ask):
    answer = ask({"a.md": LONG_LIST}, "What tools does the workshop have?", context_budget=200)
    shown = len(answer.claims[0].text.splitlines())
    assert 0 < shown < 60 and answer.context_tokens <= 200 and answer.status == "partial"
    assert f"{60 - shown} of the 60 items were left out" in answer.text
    assert f"begin at notes/a.md:{5 + shown}." in answer.text


def test_items_over_the_length_limit_are_counted(ask):
    text = "# Workshop\n\n## Tools\n\n" + "".join(f"- {TOOLS[0]} ({n})\n" for n in range(400))
    answer = ask({"a.md": text}, "What tools does the workshop have?")
    shown = len(answer.claims[0].text.splitlines())
    assert f"{400 - shown} of the 400 items were left out" in answer.text
    assert answer.status == "partial"


def test_a_procedure_has_its_label_and_none_of_its_neighbours_steps(ask):
    text = ask(note("restore.md"), "How do I restore a backup on a phone?").text
    assert "On a phone" in text and "computer" not in text and "folder" not in text
    assert "1. Tap the menu.\n2. Tap Backups.\n3. Choose a date.\n4. Press Restore." in text


def test_two_procedures_that_are_named_alike_are_both_given_apart(ask):
    answer = ask(note("restore.md"), "How do I restore a backup?")
    assert sorted(len(re.findall(r"(?m)^\d\. ", claim.text)) for claim in answer.claims) == [3, 4]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Descale the kettle\n\n1. Fill it.\n1. Boil it.\n1. Rinse it.\n"),
        ("a.md", "\ufeff# Descale the kettle\r\n\r\n1. Fill it.\r\n2. Boil it.\r\n3. Rinse it."),
        ("a.txt", "To descale the kettle:\n\n  1. Fill it.\n  2. Boil it.\n  3. Rinse it.\n"),
        (
            "a.rst",
            "Descale the kettle\n==================\n\n#. Fill it.\n#. Boil it.\n#. Rinse it.",
        ),
        ("a.html", "<h1>Descale the kettle</h1><ol><li>Fill it.<li>Boil it.<li>Rinse it.</ol>"),
    ],
)
def test_steps_are_numbered_as_a_reader_sees_them(ask, name, text):
    answer = ask({name: text}, "How do I descale the kettle?")
    assert "1. Fill it.\n2. Boil it.\n3. Rinse it." in answer.text


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("marks", ["(1),(2),(3)", "a.,b.,c.", "Step 1:,Step 2:,Step 3:"])
def test_steps_that_markup_takes_for_prose_come_whole(ask, marks, gap):
    actions = ["Open the valve.", "Strike a match.", "Turn the knob."]
    steps = [f"{mark} {action}" for mark, action in zip(marks.split(","), actions, strict=True)]
    answer = ask({"a.txt": gap.join(["To light the stove:", *steps])}, "How do I light the stove?")
    assert "To light the stove" in answer.text and "\n".join(steps) in answer.text
    assert len(answer.claims) == 1


def test_a_step_keeps_what_stands_under_it_and_the_steps_go_on_after_it(ask):
    text = (
        "# Reset the router\n\n1. Log in:\n\n```\nssh router\n```\n\nThis takes a minute.\n\n"
        "2. Clear these:\n   - leases\n   - routes\n3. Switch it off.\n\nRouters last years.\n"
    )
    assert ask({"a.md": text}, "How do I reset the router?").claims[0].text.splitlines() == [
        "1. Log in:",
        "   ssh router",
        "   This takes a minute.",
        "2. Clear these:",
        "   - leases",
        "   - routes",
        "3. Switch it off.",
    ]


def test_steps_that_are_headings_are_all_given(ask):
    steps = ["Step 1: Sign the form", "Step 2: Pay the fee", "Step 3: Collect a key"]
    text = "# Join the club\n\n" + "".join(f"## {step}\n\nAsk at the desk.\n\n" for step in steps)
    answer = ask({"a.md": text}, "How do I join the club?")
    assert "\n".join(f"- {step}" for step in steps) in answer.text


def test_sibling_sections_come_as_their_headings_unless_one_is_asked_for(ask):
    answer = ask(note("systems.md"), "What systems do we run?")
    assert "- Ledgerly\n- Gatepost\n- Seedbank\n- Rota\n- Postbag" in answer.text
    assert "Postbag" not in ask({}, "Which system holds the accounts?").text


def test_a_table_comes_whole_and_without_that_of_another_year(ask):
    text = ask(note("sales.md"), "What were the sales in 2030?").text
    assert "3,150" in text and "2,300" in text and "3,410" not in text
    assert "3,150" not in ask({}, "What were Millgate's sales in 2031?").text


def test_a_comparison_has_both_sides_or_names_the_one_that_it_lacks(ask):
    text = ask(note("cover.md"), "How does the dental plan compare with the travel plan?").text
    assert "60%" in text and "100%" in text
    answer = ask({}, "Compare the dental plan and the optical plan")
    assert "Nothing was found about “the optical plan”" in answer.text
    assert answer.status == "partial"


def test_front_matter_that_only_echoes_the_question_is_not_quoted(ask):
    text = "---\naliases: [Student discount]\n---\n# Prices\n\nStudents get a discount of 40%.\n"
    answer = ask({"a.md": text}, "Is there a student discount?")
    assert [claim.text for claim in answer.claims] == ["Students get a discount of 40%."]


def test_a_model_is_shown_all_of_a_list(with_model, server, write):
    vault = with_model()
    server.writes((TOOLS[0], TOOLS[0]))
    rest = "".join(f"- Spare part {number} lies in a drawer.\n" for number in range(150))
    vault.ask("What tools does the workshop have?", from_path=write({"a.md": LONG_LIST + rest}))
    assert server.chats[0].material.count("lies in a drawer") == 150


def quoted(answer):
    return "\n".join(claim.text for claim in answer.claims)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("student discount", "Pupils and students pay 40% less."),
        ("What is the permalink of the prices?", "permalink: student-discount"),
        ("Who is the author of the prices?", "author: Finance team"),
    ],
)
def test_front_matter_is_quoted_only_for_its_property(ask, question, expected):
    fields = "aliases: [Student discount]\npermalink: student-discount\nauthor: Finance team"
    text = f"---\n{fields}\n---\nPupils and students pay 40% less.\n"
    assert quoted(ask({"prices.md": text}, question)).splitlines()[0] == expected


def test_a_description_is_quoted_if_nothing_else_gives_the_answer(ask):
    text = "---\ndescription: The rent is due on day 5.\n---\nThe rent is due by bank transfer.\n"
    assert "day 5" in quoted(ask({"flat.md": text}, "On which day is the rent due?"))


@pytest.mark.parametrize("opening", ["In this case,", "To do so,", "When that happens,"])
def test_a_sentence_comes_with_the_one_that_it_depends_on_in_the_passage_before(ask, opening):
    before = "Leaves are swept up weekly. " * 48 + "Frost may force us to drain the pipes."
    text = f"# Garden\n\n{before}\n\n{opening} ask the warden for the stopcock key.\n"
    answer = ask({"a.md": text}, "Who has the stopcock key?")
    assert answer.claims[0].text.startswith(f"Frost may force us to drain the pipes.\n{opening}")
    assert len(answer.claims[0].citations) == 2


def test_a_sentence_comes_with_the_one_that_limits_it(ask):
    text = "# Garden\n\nBonfires are allowed on the plots. However, November is the only month.\n"
    assert "November" in quoted(ask({"a.md": text}, "Are bonfires allowed on the plots?"))


@pytest.mark.parametrize(
    "procedure", ["1. Close the valve.\n2. Hold the red button.", "```\nctl valve --red\n```"]
)
def test_a_procedure_comes_though_a_sentence_and_no_colon_stand_before_it(ask, procedure):
    prose = "You can reset the boiler yourself.\n\nAllow about five minutes."
    answer = ask({"a.md": f"# Cellar\n\n{prose}\n\n{procedure}\n"}, "How do I reset the boiler?")
    assert "valve" in quoted(answer) and "red" in quoted(answer)


def test_a_context_that_several_quotes_share_is_shown_once(ask):
    between = "Leaves are swept up weekly. " * 10
    text = f"# Garden\n\n## Summer\n\nHoses are used at dawn. {between}Hoses are used at dusk.\n"
    answer = ask({"a.md": text}, "When are hoses used?")
    assert len(answer.claims) == 2 and answer.text.count("Garden › Summer") == 1


@pytest.mark.parametrize("before", ["", "Tomatoes are watered every morning. "])
def test_a_sentence_above_a_table_is_quoted_and_cited_when_it_answers(ask, before):
    sentence = "Orchids are watered once a week."
    table = "| Plant | Bed |\n|---|---|\n| Fern | A |\n| Basil | B |"
    files = {"a.md": f"# Greenhouse\n\n{before}{sentence}\n\n{table}\n"}
    first = ask(files, "How often are orchids watered?").claims[0]
    assert sentence in first.text and first.citations[0].start_line == 3

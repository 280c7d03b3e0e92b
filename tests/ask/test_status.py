"""When a reply is `answered`, and what it says and shows when it is not."""

import pytest

from citevault import Vault

NOTES = {
    "plans.md": (
        "# Plans\n\nThe Silver plan keeps recordings for 6 months.\n\n"
        "The Gold plan costs 9 euros a month.\n\nEach member gets eight days of study leave.\n"
    ),
    "cover.md": (
        "# Staff cover\n\n## Eye care\n\nThe eye care scheme is run by Westbrook Mutual.\n\n"
        "## Pay and promotion\n\nEveryone in the same grade earns the same."
        " We set each grade at the regional median and review it in March.\n"
    ),
    "rooms.md": "# Rooms\n\n| Room | Seats |\n|---|---|\n| Birch | 10 |\n| Rowan | 4 |\n",
    "office.md": (
        "# Los Angeles office\n\nThe office hours are 08:00 to 17:00.\n\n"
        "## Not allowed\n\n- Smoking on the roof\n- Candles\n\n"
        "## Print from a phone\n\n1. Join the staff network.\n2. Tap Share.\n3. Tap Print.\n"
    ),
}


@pytest.fixture(scope="module")
def notes(tmp_path_factory, own_database):
    folder = tmp_path_factory.mktemp("notes")
    for name, text in NOTES.items():
        (folder / name).write_text(text)
    with own_database():
        vault = Vault.open(tmp_path_factory.mktemp("vault"), create=True)
    with vault:
        vault.add(folder)
        yield vault


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How much does the Gold plan cost?", "9 euros"),
        ("How many days of study leave do I get?", "eight days"),
        ("Who runs the eye care scheme?", "Westbrook Mutual"),
        ("How many seats does Birch have?", "Seats: 10"),
        ("Can I smoke on the roof?", "Not allowed"),
        ("How do I print from a phone?", "Tap Share"),
        ("What is the difference between the Silver plan and the Gold plan?", "6 months"),
        ("Los Angeles office hours", "08:00"),
    ],
)
def test_what_is_plainly_there_is_answered(notes, question, expected):
    answer = notes.ask(question)
    assert (answer.status, answer.warnings, answer.nearest) == ("answered", [], [])
    assert expected in answer.text


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("How much does the eye care scheme cost?", "no price"),
        ("How long does the Gold plan keep recordings?", "“Gold”"),
        ("How many days of leave do I get for jury duty?", "“jury”"),
        ("Who founded Westbrook Mutual?", "“founded”"),
        ("When was the eye care scheme started?", "no date"),
        ("How do I print a poster from a phone?", "“poster”"),
    ],
)
def test_what_is_only_near_is_partial_and_says_why_first(notes, question, reason):
    answer = notes.ask(question)
    [notice] = answer.notices
    assert answer.status == "partial"
    assert reason in notice
    assert answer.text.startswith(notice)
    assert notice in answer.warnings


def test_with_no_claim_the_nearest_passages_are_cited_apart_from_the_text(notes):
    answer = notes.ask("How is my salary decided?")
    assert (answer.status, answer.claims) == ("no_evidence", [])
    assert "same grade" in answer.nearest[0].quote
    for cited in answer.nearest:
        assert cited.quote not in answer.text
        lines = (cited.start_line, cited.end_line)
        assert cited.quote in notes.read(cited.source, lines=lines).text


def test_the_terminal_shows_the_doubt_first_and_the_nearest_passages(vault, write, cli):
    vault.add(write(NOTES))
    near = cli("ask", "Who founded Westbrook Mutual?")
    assert near.returncode == 1
    assert near.stdout.startswith("These quotes may not answer")
    assert "same grade" in cli("ask", "How is my salary decided?").stdout.partition("Nearest")[2]


def test_a_second_subjects_passages_are_read_however_many_the_first_has(vault, write):
    files = {f"{n}.md": f"The ferry to island {n} leaves at {n}:15." for n in range(1, 24)}
    vault.add(write({**files, "key.md": "The boathouse key hangs in the kitchen."}), embed=False)
    answer = vault.ask("When does the ferry leave, and where is the boathouse key?")
    assert "ferry to island" in answer.text
    assert "hangs in the kitchen" in answer.text


def test_a_name_counts_however_its_inner_capitals_are_written(vault, write):
    vault.add(write({"code.md": "# Code\n\nOur Gitlab server is backed up every night.\n"}))
    answer = vault.ask("How often is the GitLab server backed up?")
    assert "not about" not in answer.text
    assert "every night" in answer.text


MINUTES = (
    "# Minutes\n\n## 15 June 2021\n\nThe garden committee meets on Mondays in the village hall.\n"
)


def test_old_minutes_give_way_to_the_document_that_says_how_things_are(vault, write):
    rules = "# Rules\n\nCommittee meetings for the garden are held on Thursdays.\n"
    vault.add(write({"minutes.md": MINUTES, "rules.md": rules}))

    assert "Thursdays" in vault.ask("When does the garden committee meet?").claims[0].text
    assert "Mondays" in vault.ask("When did the garden committee meet in 2021?").claims[0].text


def test_minutes_answer_where_nothing_else_speaks_of_the_matter(vault, write):
    vault.add(write({"minutes.md": MINUTES, "rules.md": "# Rules\n\nDogs stay on a lead.\n"}))

    assert vault.ask("When does the garden committee meet?").status == "answered"

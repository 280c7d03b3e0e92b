import pytest

BOOKINGS = "School groups pay a visiting fee of 5 euros per pupil."
FINANCE = "We charge each child on a school visit 8 euros."
COST = "What does a school visit cost per pupil?"


def notes(texts, titles=("Handbook", "Notes")):
    return {
        f"{title}.md": f"# {title}\n\n{text}\n" for title, text in zip(titles, texts, strict=True)
    }


@pytest.mark.parametrize(
    ("question", "one", "other"),
    [
        (COST, BOOKINGS, FINANCE),
        (
            "How long are backups kept?",
            "Backups are kept for 30 days.",
            "Backup retention is six weeks.",
        ),
        (
            "When does the library open?",
            "The library opens at 9:00.",
            "Doors of the library are unlocked at 10 am.",
        ),
        (
            "Which port does the API use?",
            "The API listens on port 8080.",
            "Clients reach the API at port 9090.",
        ),
        (
            "Who is the treasurer?",
            "The treasurer is Ana Lind.",
            "Our treasurer, Tom Reed, keeps the accounts.",
        ),
    ],
)
def test_differing_values_are_both_quoted_after_a_notice(vault, write, question, one, other):
    vault.add(write(notes([one, other])))
    answer = vault.ask(question)
    assert {claim.text for claim in answer.claims} == {one, other}
    [notice] = [notice for notice in answer.notices if notice.startswith("The sources differ")]
    assert "notes/Handbook.md:3" in notice and "notes/Notes.md:3" in notice
    assert answer.text.index(notice) < answer.text.index(one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("History is kept for 12 months.", "History is kept for one year."),
        ("The Plus plan keeps history for 12 months.", "The Basic plan keeps history for 1 month."),
        ("In 2030 history was kept for 2 months.", "Since 2031 history is kept for 6 months."),
        ("Search history is kept for 2 months.", "Payment history is kept for 6 years."),
        ("History is kept for 2 months.", "History is kept for 6 months for members."),
        ("History is kept for 2 months.", "History is exported every 6 days."),
    ],
)
def test_equal_values_and_values_of_different_things_are_no_disagreement(vault, write, one, other):
    vault.add(write(notes([one, other])))
    answer = vault.ask("How long is history kept?")
    assert answer.claims and "differ" not in answer.text


@pytest.mark.parametrize(
    "titles",
    [
        ("Millgate", "Quayside"),
        ("Leeds", "York"),
        ("North branch", "South branch"),
        ("Hours 2030", "Hours 2031"),
    ],
)
def test_documents_on_two_branches_or_years_do_not_disagree(vault, write, titles):
    vault.add(write(notes(["The shop opens at 9:00.", "The shop opens at 10:00."], titles)))
    answer = vault.ask("When does the shop open?")
    assert answer.claims and "differ" not in answer.text


def test_a_source_that_many_others_outrank_is_still_heard(vault, write):
    files = {f"{name}.md": BOOKINGS for name in ("a", "b", "c", "d", "e", "f", "g")}
    vault.add(write({**files, "finance.md": FINANCE}))
    answer = vault.ask(COST)
    assert [claim.text for claim in answer.claims] == [BOOKINGS, FINANCE]
    assert "“5 euros”, and notes/finance.md:1 gives “8 euros”." in answer.text


def test_the_side_that_a_model_leaves_out_is_quoted(with_model, server, write):
    vault = with_model()
    server.writes((BOOKINGS, BOOKINGS))
    answer = vault.ask(COST, from_path=write(notes([BOOKINGS, FINANCE])))
    assert answer.model and "The sources differ" in answer.text and FINANCE in answer.text


def test_an_answer_says_which_side_a_person_decided_for_and_leads_with_it(vault, write):
    sides = [f"The car park has {count} spaces." for count in (24, 40)]
    vault.add(write(notes([f"{sides[0]} Dogs must wait outside.", sides[1]])))
    [conflict] = vault.conflicts.find().findings
    for source, stands in (("notes/Handbook.md", sides[0]), ("notes/Notes.md", sides[1])):
        vault.conflicts.resolve(conflict.id, "Counted.", stands=source)
        answer = vault.ask("How many spaces does the car park have?")
        assert stands in answer.claims[0].text
        assert answer.notices[-1].endswith(f"and for {source}:3 (“{stands}”).")
    assert "decided" not in vault.ask("Where must dogs wait?").text
    vault.conflicts.dismiss(conflict.id)
    assert "decided" not in vault.ask("How many spaces does the car park have?").text

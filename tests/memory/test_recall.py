import pytest

MINUTES = """# May

The roof leaks. The committee agreed to buy a mirror. We have not decided on a date.

## Decisions

No dogs come into the dome.
"""
BERLIN, LISBON = "I live in Berlin.", "I moved to Lisbon last month."


def texts(answer):
    return [claim.text for claim in answer.claims]


def test_decisions_are_listed_from_memories_and_documents(vault, write, commit):
    vault.add(write({"may.md": MINUTES}), embed=False)
    commit("We decided to keep billing in PostgreSQL.", project="shop")
    commit("The user prefers tabs.", project="editor")
    commit("Use pnpm, not npm.", project="web")
    commit("Releases are monthly.", project="app", tags=["Decision"])
    for question in ("What have we decided?", "Which decisions did we make so far?"):
        answer = vault.ask(question)
        assert answer.status == "answered"
        assert texts(answer)[:3] == [
            "Releases are monthly.",
            "Use pnpm, not npm.",
            "We decided to keep billing in PostgreSQL.",
        ]
        assert sorted(texts(answer)[3:]) == [
            "No dogs come into the dome.",
            "The committee agreed to buy a mirror.",
        ]
    assert texts(vault.ask("What did we decide about billing?")) == [
        "We decided to keep billing in PostgreSQL."
    ]


def test_a_change_in_other_words_is_found_and_then_comes_before_the_older(vault, commit):
    old = commit(BERLIN)
    change = vault.memory.remember(LISBON, approve=True)
    assert change.state == "proposed"
    assert [(found.code, found.id) for found in change.findings] == [("partial_conflict", old)]
    vault.review.approve(change.id)

    answer = vault.ask("Where do I live?")
    assert texts(answer) == [LISBON, BERLIN]
    assert f"Older: {BERLIN}" in answer.text
    found = vault.search("live in Berlin", mode="hybrid")
    assert [hit.quote for hit in found.hits] == [LISBON, BERLIN]
    assert f"memory/{old} is older" in found.warnings[0]
    brief = vault.memory.brief().text
    assert brief.index(f"- {LISBON}") < brief.index(f"- Older: {BERLIN}")
    assert vault.memory.remember(brief).state == "duplicate"

    vault.memory.forget(change.id)
    assert "Older" not in vault.ask("Where do I live?").text
    assert vault.memory.remember("I visited Lisbon last month.").findings == []


def test_the_part_of_a_memory_that_did_not_change_is_not_shown_as_older(vault, commit):
    commit("Backups run on Monday. The spare key hangs in the boiler room.")
    commit("Backups run on Friday.")
    assert "Older" not in vault.ask("Where does the spare key hang?").text
    answer = vault.ask("When do backups run?")
    assert texts(answer)[0] == "Backups run on Friday."
    assert "Older: Backups run on Monday." in answer.text


def test_a_change_of_both_day_and_hour_is_found(vault, commit):
    old = commit("The rehearsal is on Tuesday at 6.")
    change = vault.memory.remember("The rehearsal is on Saturday at 10.")
    assert [found.id for found in change.findings] == [old]


@pytest.mark.parametrize(
    "first, second",
    [
        ("Backups run Monday.", "Staging backups run Friday."),
        ("Backups run on Monday for billing.", "Backups run on Friday for search."),
    ],
)
def test_a_memory_of_another_thing_makes_none_older(vault, commit, first, second):
    commit(first)
    commit(second)
    brief = vault.memory.brief().text
    assert first in brief and "Older" not in brief

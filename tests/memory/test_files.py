"""Memories and their files: with no database, and when others change the files."""

import re
import shutil
from contextlib import ExitStack

import pytest
from databases import another_database, sql, stored
from kitchen import NOTES, STEEPS, swap

from citevault import Quote, Vault

BRIEF = "Green tea steeps for two minutes."
MONDAY = "Backups run Monday."


@pytest.fixture
def notes(vault, write):
    vault.add(folder := write(NOTES), embed=False)
    return folder


@pytest.fixture
def cited(commit, notes):
    return commit(BRIEF, citations=[Quote("notes/tea.md", STEEPS)], tags="tea", project="Home")


@pytest.fixture
def clone(vault, tmp_path):
    """Open a copy of the vault's Markdown, with a new database."""
    with ExitStack() as opened:

        def open_copy():
            shutil.copytree(vault.path, tmp_path / "clone", ignore=lambda *_: [".citevault"])
            another_database()
            return opened.enter_context(Vault.open(tmp_path / "clone"))

        yield open_copy


def file_of(vault, memory):
    return vault.path / f"memory/committed/{memory}.md"


def contents(vault, state="committed"):
    return sorted(memory.content for memory in vault.memory.list(state=state).memories)


def faults(vault):
    return [problem.message for problem in vault.doctor().problems]


def as_first_release(file):
    newer = r"(?m)^(evidence|support|committed|approved_text): .*\n"
    file.write_text(re.sub(newer, "", file.read_text("utf-8")), "utf-8")


def test_shared_memories_come_back_as_they_were(vault, cited, notes, commit, clone):
    commit(MONDAY, expires="2w")
    commit("My locker is the third.", private=True)
    vault.memory.forget(commit("The lift is broken."))
    waiting = vault.memory.remember("The sink leaks.").id
    before = [memory for memory in vault.memory.list().memories if not memory.private]

    copy = clone()
    assert faults(copy) == ["It cites a source that is not in this vault."]
    copy.add(notes, embed=False)

    assert {m.id: m for m in copy.memory.list().memories} == {m.id: m for m in before}
    assert [item.id for item in copy.review.items().items] == [waiting]
    assert copy.search("backups", mode="keyword").hits[0].kind == "memory"
    assert faults(copy) == []
    assert file_of(copy, cited).read_bytes() == file_of(vault, cited).read_bytes()


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("tastes sweeter", "tastes milder", False),
        ("# Green tea\n", "# Green tea\n\nWe buy it in May.\n", False),
        ("two minutes", "five minutes", True),
    ],
)
def test_what_changed_meanwhile_decides_staleness(
    vault, cited, notes, clone, is_old, old, new, stale
):
    if is_old:
        as_first_release(file_of(vault, cited))
    swap(notes / "tea.md", old, new)

    copy = clone()
    copy.add(notes, embed=False)

    assert [memory.stale for memory in copy.memory.list().memories] == [stale]
    assert sql(copy, "SELECT holder FROM citations") == [(f"memory:{cited}",)]
    assert faults(copy) == []
    swap(notes / "tea.md", "steeps for", "never steeps for")
    assert [finding.page for finding in copy.check().findings] == [f"memory/{cited}"]


def test_a_quote_under_another_heading_is_stale(cited, notes, clone):
    swap(notes / "tea.md", "## Brewing", "## Myths")
    copy = clone()
    copy.add(notes, embed=False)
    assert copy.memory.list().memories[0].stale


def test_an_old_file_finds_its_marked_up_sentences_on_other_lines(vault, commit, write, clone):
    words = "See [[Tea#Brewing|the guide]] first. Then **warm** the pot."
    vault.add(notes := write({"pot.md": f"{words}\n"}), embed=False)
    as_first_release(file_of(vault, commit(words, citations=[Quote("notes/pot.md", words)])))
    write({"pot.md": f"It is blue.\n\n{words}\n"})
    copy = clone()
    copy.add(notes, embed=False)
    [memory] = copy.memory.list().memories
    assert (memory.stale, memory.citations[0].start_line) == (False, 3)


def test_a_source_that_was_renamed_meanwhile_is_found(cited, notes, clone):
    (notes / "tea.md").rename(notes / "sencha.md")
    copy = clone()
    copy.add(notes, embed=False)
    [memory] = copy.memory.list().memories
    assert (memory.stale, memory.citations[0].source) == (False, "notes/sencha.md")


@pytest.mark.parametrize("minutes", ["two minutes", "five minutes"])
def test_a_purge_of_its_source_reaches_a_memory_that_came_back(cited, notes, clone, minutes):
    swap(notes / "tea.md", "two minutes", minutes)
    copy = clone()
    copy.add(notes, embed=False)
    copy.remove("notes/tea.md", purge=True)
    assert b"steeps" not in stored(copy)


def test_words_that_nobody_approved_come_back_as_a_proposal(vault, commit, clone):
    swap(file_of(vault, commit(MONDAY)), "Monday", "Friday")
    copy = clone()
    assert (contents(copy), contents(copy, "proposed")) == ([], ["Backups run Friday."])
    assert copy.review.approve_all().refused == []
    assert (contents(copy), faults(copy)) == (["Backups run Friday."], [])


def test_a_memory_that_a_merge_left_beside_its_successor_stays_superseded(vault, commit, clone):
    file = file_of(vault, first := commit(MONDAY))
    saved = file.read_bytes()
    vault.memory.correct(first, "Backups run Friday.")
    file.write_bytes(saved)
    assert contents(clone()) == ["Backups run Friday."]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_comes_back_however_it_was_saved(vault, commit, clone, encoding):
    file = file_of(vault, commit("Two lines:\nthe second.", tags="a"))
    text = file.read_text("utf-8").replace('["a"]', "\n  - a").replace('"owner"', "owner")
    file.write_text(text, encoding, newline="\r\n")
    copy = clone()
    [memory] = copy.memory.list().memories
    assert (memory.content, memory.tags, faults(copy)) == ("Two lines:\nthe second.", ["a"], [])


def test_a_pulled_memory_waits_for_review_and_then_cites(vault, notes, commit, clone):
    other = clone()
    other.add(notes, embed=False)
    memory = commit(BRIEF, citations=[Quote("notes/tea.md", STEEPS)])
    shutil.copytree(vault.path / "memory", other.path / "memory")
    assert faults(other) == ["The database has no such memory, and it is not proposed yet."]

    assert f"awaits review as {memory}" in other.sync(embed=False).warnings[0]

    assert contents(other) == [] and file_of(other, memory).exists()
    assert faults(other) == ["It is not approved in this vault yet."]
    assert other.sync(embed=False).warnings == []
    assert other.review.approve(memory).refused == []
    assert sql(other, "SELECT holder FROM citations") == [(f"memory:{memory}",)]
    assert (contents(other), faults(other)) == ([BRIEF], [])


def test_a_pulled_correction_replaces_its_memory(vault, commit, clone):
    first = commit(MONDAY)
    other = clone()
    second = vault.memory.correct(first, "Nothing is saved.").id
    file_of(other, first).unlink()
    shutil.copy(file_of(vault, second), file_of(other, second))
    other.sync(embed=False)
    assert other.review.approve_all().refused == []
    assert (contents(other), faults(other)) == (["Nothing is saved."], [])


def test_a_hand_written_file_is_proposed(vault, commit, live):
    file_of(vault, commit(MONDAY)).with_name("mine.md").write_text("The sink leaks.", "utf-8")
    (vault.path / "memory/committed/._mine.md").write_bytes(b"\0\5\26\7\xff")
    [warning] = vault.sync(embed=False).warnings
    assert "mine.md is no memory yet" in warning and live() == [MONDAY]
    vault.review.approve_all()
    assert (live(), faults(vault)) == ([MONDAY, "The sink leaks."], [])


@pytest.mark.parametrize("purge", [False, True])
def test_a_forgotten_memory_does_not_return_with_its_file(vault, commit, purge):
    file = file_of(vault, memory := commit(MONDAY))
    saved = file.read_bytes()
    vault.memory.forget(memory, purge=purge)
    for name in (file.name, "renamed.md"):
        file.with_name(name).write_bytes(saved)

    vault.sync(embed=False)

    assert len(vault.doctor(repair=True).problems) == 2
    assert contents(vault) == contents(vault, "proposed") == []


@pytest.mark.parametrize(
    "name", ["{} (Ana's conflicted copy 2031-04-12)", "{}.sync-conflict-20310412-093000-AB", "{} 2"]
)
def test_a_conflict_copy_is_never_a_memory(vault, commit, clone, name):
    file = file_of(vault, memory := commit(MONDAY))
    theirs = file.read_text("utf-8").replace("Monday", "Friday")
    file_of(vault, name.format(memory)).write_text(theirs, "utf-8")
    for each in (vault, clone()):
        assert "was not taken in" in each.sync(embed=False).warnings[0]
        assert contents(each, "all") == [MONDAY] and len(faults(each)) == 1
        assert file_of(each, name.format(memory)).read_text("utf-8") == theirs


def test_a_rejected_edit_is_kept_in_history_and_its_file_is_put_right(vault, commit):
    file = file_of(vault, commit(MONDAY))
    swap(file, "Monday", "Friday")
    assert faults(vault) == ["It was edited, and the database does not have the edit."]
    vault.sync(embed=False)
    assert faults(vault) == ["Its edit awaits review."]
    vault.review.reject(vault.review.items().items[0].id, "It is Monday.")
    assert MONDAY in file.read_text("utf-8") and faults(vault) == []
    assert contents(vault, "rejected") == ["Backups run Friday."]


def test_an_edit_of_the_tags_is_proposed(vault, commit):
    swap(file_of(vault, commit(MONDAY, tags="ops")), '["ops"]', '["ops", "tapes"]')
    vault.sync(embed=False)
    vault.review.approve_all()
    assert [memory.tags for memory in vault.memory.list().memories] == [["ops", "tapes"]]
    assert faults(vault) == []


@pytest.mark.parametrize(
    ("old", "new"), [('author: "owner"', 'author: "ana"'), ("cites:", "cited:"), ("kettle", "pot")]
)
def test_doctor_names_other_edits_and_keeps_a_copy_when_it_repairs(vault, cited, old, new):
    swap(file_of(vault, cited), old, new)
    assert len(faults(vault)) == 1
    assert vault.doctor(repair=True).problems == []
    [kept] = (vault.path / ".citevault/kept").iterdir()
    assert new in kept.read_text("utf-8")


@pytest.mark.parametrize(
    "front", ["tags: [a", "tags: {a: b}", "time: never", 'cites: ["tea"]', "expires: 99999-01-01"]
)
def test_a_malformed_file_is_named_and_left_alone(vault, commit, clone, front):
    file = file_of(vault, commit(MONDAY)).with_name("0123456789.md")
    file.write_text(f"---\napprover: owner\n{front}\n---\nThe sink leaks.\n", "utf-8")
    for each in (vault, clone()):
        assert "0123456789.md was not taken in" in each.sync(embed=False).warnings[0]
        assert contents(each, "all") == [MONDAY] and len(faults(each)) == 1
        assert file_of(each, "0123456789").exists()

"""What an agent sees of a source that was taken out. server/test_hidden.py tries every door."""

import shutil

import pytest
from databases import sql
from kitchen import HOLDS, NOTES, STEEPS, claim, publish

from citevault import Quote
from citevault.errors import NotFound

TEA = "notes/tea.md"
LINE = (7, 7)


@pytest.fixture
def notes(vault, write):
    folder = write(NOTES)
    vault.add(folder, embed=False)
    return folder


@pytest.fixture
def digest(vault, notes):
    return vault.read(TEA).digest


@pytest.fixture
def agent(as_agent, notes):
    return as_agent("helper", operator=True)


def opens(reader, **version):
    try:
        return reader.read(TEA, **version).text
    except NotFound:
        return None


def test_a_deleted_file_is_hidden_before_any_sync(agent, notes, digest):
    (notes / "tea.md").unlink()
    assert opens(agent, digest=digest) is None


def test_a_file_that_is_only_unavailable_is_not_hidden(vault, agent, notes, digest):
    shutil.move(notes, notes.with_name("unplugged"))
    vault.sync(embed=False)
    assert agent.read(TEA).state == "unavailable"
    assert agent.status(TEA).files[0].digest == digest


def test_it_is_shown_again_when_it_comes_back(vault, agent, notes, digest):
    draft = agent.wiki.propose("Steeping", [claim(STEEPS)]).id
    vault.remove(TEA)
    assert agent.review.items().items == []
    vault.add(notes / "tea.md", embed=False)
    assert STEEPS in opens(agent, digest=digest)
    assert [item.id for item in agent.review.items().items] == [draft]


def test_a_new_file_with_an_old_name_does_not_open_the_old_one(vault, agent, notes, digest):
    (notes / "tea.md").rename(notes / "sencha.md")
    vault.sync(embed=False)
    vault.remove("notes/sencha.md")
    (notes / "tea.md").write_text("Black tea is fully oxidised.\n")
    vault.sync(embed=False)
    assert opens(agent) == "Black tea is fully oxidised.\n"
    assert opens(agent, digest=digest) is None
    assert STEEPS in opens(vault, digest=digest)


def test_a_page_opens_its_lines_only_while_it_is_live(vault, agent, digest):
    publish(vault, "Steeping", claim(STEEPS))
    vault.remove(TEA)
    assert opens(agent, digest=digest, lines=LINE) == f"{STEEPS}\n"
    vault.wiki.archive("Steeping")
    assert opens(agent, digest=digest, lines=LINE) is None


def test_a_private_memory_opens_its_lines_only_to_its_author(vault, agent, as_agent, digest):
    memory = agent.memory.remember(STEEPS, citations=[Quote(TEA, STEEPS)], private=True)
    if memory.state != "committed":
        vault.review.approve(memory.id)
    vault.remove(TEA)
    assert opens(agent, digest=digest, lines=LINE) == f"{STEEPS}\n"
    assert opens(as_agent("other", operator=True), digest=digest, lines=LINE) is None


def test_a_purged_source_is_not_said_to_have_been_there(vault, agent, digest):
    vault.remove(TEA, purge=True)
    with pytest.raises(NotFound, match="There is no source"):
        agent.read(TEA, digest=digest)


def test_a_sync_says_how_many_files_it_skipped_but_not_which(vault, agent, notes):
    (notes / ".gitignore").write_text("tea.md\n")
    (notes / "kettle.md").unlink()
    synced = agent.sync(embed=False)
    assert [file.source for file in synced.files] == ["notes/bread.md"]
    assert any("1 skipped" in text and "gitignore" in text for text in synced.warnings)
    assert agent.status().counts == vault.status().counts
    results = (synced, agent.add(notes, embed=False), agent.check(), agent.doctor(), agent.status())
    assert "tea.md" not in str(results)
    assert "kettle.md" not in str(results)


def test_a_removed_folder_leaves_no_name(vault, agent, write):
    folder = write({"pay.md": "Everyone is paid on Fridays."}, "salaries")
    vault.add(folder, embed=False)
    agent.jobs.ingest(folder)
    vault.remove("salaries")
    assert "salaries" not in str((agent.status(), agent.jobs.list(), agent.activity()))
    assert "salaries" in str(vault.jobs.list())


@pytest.mark.parametrize("recorded_by_turn", [True, False])
def test_only_the_answers_that_quote_it_are_withheld(vault, agent, recorded_by_turn):
    agent.ask("How long does green tea steep?", session_id="talk")
    if not recorded_by_turn:  # as in 0.1.0
        cut = "UPDATE citations SET holder = substr(holder, 1, length(holder) - 2)"
        sql(vault, f"{cut} WHERE holder LIKE 'conversation:%'")
    agent.ask("How many litres of water does the steel kettle hold?", session_id="talk")
    vault.remove(TEA)
    first, second = agent.conversations.show("talk").turns
    assert "Withheld" in first.answer
    assert HOLDS in second.answer

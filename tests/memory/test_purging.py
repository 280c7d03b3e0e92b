import pytest

from citevault import CitevaultError, Quote

SECRET = "The zorblax vault opens on Monday."


def test_a_purge_reaches_every_index_and_file(vault, configured, server, traces):
    draft = vault.memory.remember("zorblax vault: opens monday", tags="zorblax", project="zorblax")
    memory = vault.review.edit(draft.id, SECRET).id
    vault.review.approve(memory)
    vault.memory.remember("The vault opens on Friday.", project="zorblax", replaces=memory)
    vault.memory.forget(vault.review.items().items[0].id, purge=True)
    server.writes((SECRET, SECRET))
    with configured(server.settings()) as talking:
        answer = talking.ask("When does the vault open?", session_id="s", save=True)
        assert talking.review.approve(answer.proposal).published
    assert traces("zorblax")

    assert vault.memory.forget(memory, purge=True).state == "purged"
    assert traces("zorblax") == []
    assert vault.search("zorblax", as_of="2999-01-01").hits == []
    with pytest.raises(CitevaultError, match="was purged"):
        vault.read(f"memory/{memory}", digest=answer.claims[0].citations[0].digest)
    assert vault.doctor().problems == []


def test_a_purge_reaches_the_findings_that_quote_it_and_names_other_versions(vault, commit, traces):
    old = commit(SECRET)
    new = vault.memory.correct(old, "The vault is shut.").id
    assert any(new in place for place in vault.memory.forget(old, purge=True).unreachable)
    assert traces("zorblax") == []
    assert [m.state for m in vault.memory.history(new).memories] == ["purged", "committed"]


def test_purging_a_source_purges_the_memories_that_cite_it(vault, commit, write, traces):
    vault.add(write({"a.md": SECRET}), embed=False)
    commit(SECRET, citations=[Quote("notes/a.md", SECRET)])
    vault.memory.remember(SECRET, citations=[Quote("notes/a.md", SECRET)], project="other")
    vault.remove("notes/a.md", purge=True)
    assert traces("zorblax") == vault.review.items().items == vault.doctor().problems == []


def test_a_vector_of_a_purged_passage_is_not_lent_to_the_next(vault, commit):
    commit("The sink leaks.")
    gone = commit("Walruses dive for clams.")
    assert vault.search("sea mammal", mode="hybrid").hits[0].source == f"memory/{gone}"
    vault.memory.forget(gone, purge=True)
    commit("Invoices are due in March.")
    assert "Invoices" not in str(vault.search("sea mammal", mode="hybrid").hits)
    assert "Invoices" in vault.search("paying bills", mode="hybrid").hits[0].quote

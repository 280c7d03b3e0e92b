"""A live read of many files gives none away that was taken out."""

import pytest
from databases import sql, stored
from live import git, repository, rows

from citevault import Quote
from citevault.errors import NotFound, Purged

READERS = """
[readers.app]
type = "project"
path = "../app"
[readers.repo]
type = "git"
path = "../app"
"""


@pytest.fixture
def app(write, tmp_path):
    folder = repository(tmp_path / "app", "Start")
    write({"hr/pay.md": "Bonus: zanzibarx\n", "tea.md": "Tea is free.\n"}, "app")
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "Add pay.md")
    return write({"hr/pay.md": "# Pay\n\nBonus: zanzibarx\n"}, "app")


@pytest.fixture
def owner(reading, app):
    vault = reading(READERS)
    vault.add(app, embed=False)
    return vault


@pytest.fixture
def agent(owner, as_agent):
    return as_agent("helper", operator=True)


def read(vault, operation, **arguments):
    return vault.operations.run(operation, arguments).retained


def opens(vault, retained):
    try:
        vault.operations.show(retained.id)
    except NotFound:
        return False
    return True


@pytest.mark.parametrize("how", ["removed", "renamed first", "ignored", "of the first release"])
def test_a_retained_read_is_hidden_with_any_file_that_it_shows(owner, agent, app, how):
    search = read(owner, "app.project_search", text="bonus")
    telling = [
        search,
        read(owner, "app.project_list"),
        read(owner, "app.project_list", path="hr"),
        read(owner, "repo.git_worktree"),
        read(owner, "repo.git_revision"),
        read(owner, "repo.git_history"),
        read(owner, "app.project_search", text="quokka", path="hr/pay.md"),
    ]
    harmless = read(owner, "app.project_search", text="tea")
    assert all(opens(agent, one) for one in telling)

    if how == "renamed first":
        (app / "hr/pay.md").rename(app / "salaries.md")
        owner.sync(embed=False)
        owner.remove("app/salaries.md")
    elif how == "ignored":
        (app / ".gitignore").write_text("hr/\n")
        owner.sync(embed=False)
    else:
        owner.remove("app/hr/pay.md")
    if how == "of the first release":
        record = '{"arguments": {}, "status": "ok", "warnings": []}'
        sql(owner, f"UPDATE reads SET record = '{record}'")
        telling.pop()

    assert [one.operation for one in telling if opens(agent, one)] == []
    with pytest.raises(NotFound):
        agent.read(search.source, digest=search.digest)
    assert opens(agent, harmless) and opens(owner, search)


def test_git_tells_others_nothing_of_a_removed_file(owner, agent, app):
    (app / "tea.md").write_text("Tea costs a euro.\n")
    owner.remove("app/hr/pay.md")
    for operation in ("repo.git_worktree", "repo.git_history", "repo.git_revision"):
        assert "pay.md" in str(rows(owner.operations.run(operation)))
        result = agent.operations.run(operation)
        assert rows(result) and "pay.md" not in str(result)
        assert opens(agent, result.retained)
    assert agent.operations.run("repo.git_history", {"path": "hr/pay.md"}).status == "empty"


def test_the_reads_of_a_project_that_was_removed_whole_still_open(owner, agent):
    owner.remove("app")
    assert opens(agent, read(agent, "app.project_search", text="bonus"))


def test_a_purge_erases_a_search_that_found_a_short_line(owner):
    read(owner, "app.project_search", text="zanzibarx")
    owner.remove("app/hr/pay.md", purge=True)
    assert b"zanzibar" not in stored(owner)


def test_a_purge_spares_the_reads_of_the_same_operation_that_did_not_show_the_file(owner):
    def propose(source, words):
        owner.memory.remember(words, citations=[Quote(source, words)])

    tea = read(owner, "app.project_search", text="tea")
    propose("app/tea.md", "Tea is free.")
    spared = [tea, read(owner, "vault.approvals"), read(owner, "vault.ingests", name="tea")]
    bonus = read(owner, "app.project_search", text="bonus")
    propose("app/hr/pay.md", "Bonus: zanzibarx")
    erased = [bonus, read(owner, "vault.approvals"), read(owner, "vault.ingests")]

    owner.remove("app/hr/pay.md", purge=True)

    assert b"zanzibar" not in stored(owner)
    for one in erased:
        with pytest.raises(Purged):
            owner.read(one.source, digest=one.digest)
    for one in [*spared, read(owner, "app.project_search", text="free")]:
        assert owner.read(one.source, digest=one.digest).text and opens(owner, one)
    assert owner.doctor().problems == []

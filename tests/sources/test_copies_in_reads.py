"""A live read gives no unindexed copy of a removed or purged source away."""

import pytest
from databases import sql, stored
from live import git, repository

from citevault.errors import NotFound

READERS = """
[readers]
code = { type = "project", path = "../app" }
app = { type = "git", path = "../app" }
"""
NOTE = """# Pay

Bonus: zanzibarx
The treasurer gets a zanzibarx allowance in every second quarter.
It is reviewed each spring by two members who are not on the board.
"""
COPIES = {"same": NOTE, "saved on Windows": "\ufeff" + NOTE.replace("\n", "\r\n") + "Seen.\r\n"}


@pytest.fixture(params=COPIES)
def owner(request, reading, write, tmp_path):
    app = repository(tmp_path / "app")
    write({"terms.md": "Bonus: zanzibarx\n", "tea.md": "Tea is free.\n"}, "app")
    git(app, "add", "--all")
    git(app, "commit", "--message", "Start")
    (app / "terms.md").write_bytes(COPIES[request.param].encode())
    git(app, "commit", "--all", "--message", "Go on")
    vault = reading(READERS)
    vault.add(write({"pay.md": NOTE}), embed=False)
    return vault


def reads_of_the_copy(vault):
    run = vault.operations.run
    return [
        run("code.project_read", {"path": "terms.md"}),
        run("code.project_search", {"text": "treasurer"}),
        run("code.project_search", {"text": "Bonus"}),
        run("app.git_commit"),
        run("app.git_commit", {"commit": "HEAD~1"}),
        run("app.git_history", {"diff": True}),
        run("app.git_history", {"from_ref": "HEAD~1", "diff": True}),
        run("app.git_blame", {"path": "terms.md"}),
        run("app.git_text_history", {"text": "Bonus"}),
    ]


def test_a_removal_hides_the_reads_of_a_copy_from_others(owner, as_agent):
    agent = as_agent("helper", operator=True)
    earlier = reads_of_the_copy(agent)
    tea = agent.operations.run("code.project_search", {"text": "tea is"})
    assert all("zanzibarx" in str(read) for read in earlier)

    owner.remove("notes/pay.md")

    for read in earlier:
        with pytest.raises(NotFound):
            agent.operations.show(read.retained.id)
        with pytest.raises(NotFound):
            agent.read(read.retained.source, digest=read.retained.digest)
    assert "zanzibarx" not in str(reads_of_the_copy(agent))
    assert agent.operations.show(tea.retained.id) and owner.operations.show(earlier[0].retained.id)

    record = '{"arguments": {}, "status": "ok", "warnings": []}'  # as the first release wrote it
    sql(owner, f"UPDATE reads SET record = '{record}'")
    with pytest.raises(NotFound):
        agent.operations.show(earlier[1].retained.id)


def test_a_purge_erases_the_reads_of_a_copy_and_none_brings_it_back(owner):
    reads_of_the_copy(owner)
    tea = owner.operations.run("code.project_search", {"text": "tea is"})

    owner.remove("notes/pay.md", purge=True)
    reads_of_the_copy(owner)

    assert b"zanzibar" not in stored(owner)
    assert owner.operations.show(tea.retained.id)

import os

import pytest
from live import git, repository, rows, snapshot

READER = '[readers.app]\ntype = "git"\npath = "../app"\n'
ALL = ("app.git_revision", "app.git_history", "app.git_worktree")


@pytest.fixture
def run(reading):
    operations = reading(READER).operations
    return lambda name, **arguments: operations.run(name, arguments)


def test_revision_history_and_worktree(run, tmp_path, write):
    app = repository(tmp_path / "app", *(f"Step {number}" for number in range(12)))
    write({"notes.txt": "changed", "new; file: x.txt": ""}, "app")

    assert rows(run(ALL[0]))[0].startswith(f"branch: main; commit: {git(app, 'rev-parse', 'HEAD')}")
    history = run(ALL[1])
    assert (history.status, history.warnings) == ("ok", ["These are the latest 10 commits."])
    assert rows(history)[0].endswith("author: keyholder; subject: Step 11")
    assert len(rows(run(ALL[1], text="step 1", author="KEY", since="2001-01-01"))) == 3
    assert run(ALL[1], author="--output=written").status == "empty"
    assert rows(run(ALL[2])) == [
        "file: notes.txt; change: modified; staged: no",
        'file: "new; file: x.txt"; change: untracked; staged: no',
    ]


def test_a_folder_of_a_repository_says_so_and_shows_nothing_beside_it(reading, tmp_path, write):
    app = repository(tmp_path / "app", "Outside")
    write({"part/a.txt": "", "part/b.txt": ""}, "app")
    for name in "ab":
        git(app, "add", f"part/{name}.txt")
        git(app, "commit", "--message", f"Add {name}")
    run = reading(READER.replace("../app", "../app/part")).operations.run

    assert len(rows(run(ALL[1]))) == 2 and len(rows(run(ALL[1], {"path": "b.txt"}))) == 1
    assert run(ALL[1], {"until": "2001-01-01"}).status == "empty"
    assert run(ALL[1], {"path": "../notes.txt"}).status == "forbidden"
    assert run(ALL[2]).warnings == ["Only the folder part/ of the repository was looked at."]


def test_no_repository_is_unavailable_and_a_new_one_is_empty(run, tmp_path):
    assert {run(name).status for name in ALL} == {"unavailable"}
    repository(tmp_path / "app")
    assert [run(name).status for name in ALL] == ["ok", "empty", "empty"]


def test_a_repository_can_run_nothing_and_is_not_touched(run, tmp_path, write):
    app = repository(tmp_path / "app", "First")
    trap = write({"trap": f"#!/bin/sh\ntouch {tmp_path}/sprung\ncat\n"}, "bin") / "trap"
    trap.chmod(0o755)
    signed = git(app, "cat-file", "commit", "HEAD").replace(
        "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n"
    )
    write({"signed": signed}, "bin")
    git(app, "update-ref", "HEAD", git(app, "hash-object", "-tcommit", "-w", "../bin/signed"))
    for key in ("core.fsmonitor", "core.pager", "gpg.program", "filter.a=b.clean"):
        git(app, "config", key, str(trap))
    git(app, "config", "log.showSignature", "true")
    write({".git/info/attributes": "* filter=a=b"}, "app")
    (app / ".git/hooks/post-index-change").symlink_to(trap)
    os.utime(app / "notes.txt", (1, 1))  # so that git would filter it and refresh the index
    before = snapshot(app)

    assert [run(name).status for name in ALL] == ["ok", "ok", "empty"]

    assert snapshot(app) == before and not (tmp_path / "sprung").exists()
    git(app, "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "status")
    assert (tmp_path / "sprung").exists()

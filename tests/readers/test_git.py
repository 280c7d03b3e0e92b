import os
import subprocess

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


def subjects(read):
    return [row.partition("subject: ")[2] for row in rows(read) if "subject: " in row]


def test_unpushed_commits_with_no_remote_and_with_no_upstream(run, tmp_path):
    app = repository(tmp_path / "app", "One")
    unpushed = run(ALL[1], pushed=False)
    assert subjects(unpushed) == ["One"] and "no remote" in unpushed.warnings[0]
    assert run(ALL[1], pushed=True).status == "empty"

    git(tmp_path, "init", "--bare", "remote")
    git(app, "remote", "add", "origin", str(tmp_path / "remote"))
    git(app, "push", "--set-upstream", "origin", "main")
    assert run(ALL[1], pushed=False).status == "empty"

    git(app, "switch", "--create", "topic")
    git(app, "commit", "--allow-empty", "--message", "Two")
    assert subjects(run(ALL[1], pushed=False)) == ["Two"]
    assert subjects(run(ALL[1], pushed=True)) == ["One"]
    git(app, "switch", "main")
    assert "Other branches" in run(ALL[1], pushed=False).warnings[-1]


def test_tags_and_the_current_tag(run, tmp_path):
    app = repository(tmp_path / "app", "One", "Two")
    assert run("app.git_tags").status == "empty" and "tag: none;" in rows(run(ALL[0]))[0]
    git(app, "tag", "v1.9", "HEAD~1")
    assert "tag: none (1 commit after v1.9)" in rows(run(ALL[0]))[0]
    git(app, "tag", "--annotate", "--message", "Release", "v1.10")
    assert "tag: v1.10;" in rows(run(ALL[0]))[0]

    newest, oldest = rows(run("app.git_tags"))
    assert newest.startswith(f"tag: v1.10; commit: {git(app, 'rev-parse', '--short', 'HEAD')};")
    assert oldest.startswith("tag: v1.9;")
    assert rows(run("app.git_tags", commit="HEAD")) == [newest]


def test_conflicts_of_every_kind_and_the_filters_on_the_worktree(run, tmp_path, write):
    app = repository(tmp_path / "app", "One")
    git(app, "branch", "other")
    for branch in ("other", "main"):
        git(app, "switch", branch)
        git(app, "mv", "notes.txt", f"{branch}.txt")
        write({"both.txt": branch}, "app")
        git(app, "add", "--all")
        git(app, "commit", "--message", branch)
    with pytest.raises(subprocess.CalledProcessError):
        git(app, "merge", "other")
    write({"new.txt": "", "ready.txt": ""}, "app")
    git(app, "add", "ready.txt")

    assert rows(run(ALL[2], change="conflict")) == [
        "file: both.txt; change: in conflict; conflict: both added; staged: no",
        "file: main.txt; change: in conflict; conflict: added by us; staged: no",
        "file: notes.txt; change: in conflict; conflict: both deleted; staged: no",
        "file: other.txt; change: in conflict; conflict: added by them; staged: no",
    ]
    assert rows(run(ALL[2], change="untracked")) == ["file: new.txt; change: untracked; staged: no"]
    assert rows(run(ALL[2], staged=True)) == ["file: ready.txt; change: added; staged: yes"]

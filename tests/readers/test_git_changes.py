"""A commit's diff, blame and the history of a text, and what they must never show."""

from contextlib import suppress
from subprocess import CalledProcessError

import pytest
from databases import stored
from kitchen import HOLDS, NOTES, claim, publish
from live import git, repository, rows, snapshot

from citevault.errors import NotFound

READER = '[readers.app]\ntype = "git"\npath = "../app"\n'
CODE = "MAX_SIZE = {}\n\n\ndef fits(size):\n    return size {} MAX_SIZE\n"


@pytest.fixture
def app(tmp_path):
    return repository(tmp_path / "app")


@pytest.fixture
def commit(app, write):
    def make(message, files=None):
        write(files or {}, "app")
        git(app, "add", "--all")
        git(app, "commit", "--message", message)
        return git(app, "rev-parse", "--short", "HEAD")

    return make


@pytest.fixture
def owner(reading):
    return reading(READER)


def run(vault, name, **arguments):
    return vault.operations.run(f"app.git_{name}", arguments)


@pytest.mark.parametrize(
    "encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_a_commit_and_blame_however_the_file_is_saved(owner, app, commit, encoding, newline):
    def save(text):
        (app / "app.py").write_text(text, encoding=encoding, newline=newline)

    save(CODE.format(10, "<"))
    commit("Start")
    save(CODE.format(20, "<="))
    raised = commit("Raise the limit\n\nScans are\nlarger now.")
    save("# Sizes\n" + CODE.format(20, "<="))

    assert rows(run(owner, "commit", commit=raised))[1:] == [
        "message: Scans are larger now.",
        "file: app.py; change: modified; lines added: 2; lines removed: 2",
        "file: app.py; line: 1; diff: -MAX_SIZE = 10",
        "file: app.py; line: 1; diff: +MAX_SIZE = 20",
        "file: app.py; line: 5; under: def fits(size):; diff: -    return size < MAX_SIZE",
        "file: app.py; line: 5; diff: +    return size <= MAX_SIZE",
    ]
    first, last = (
        rows(run(owner, "blame", path="app.py", start_line=line, end_line=line)) for line in (1, 6)
    )
    assert first == ["file: app.py; line: 1; text: # Sizes; commit: not committed yet"]
    assert raised in last[0] and last[0].endswith("message: Scans are larger now.")
    assert "has only 6 lines" in run(owner, "blame", path="app.py", start_line=7).warnings[0]


def test_the_history_of_a_text_and_of_a_file_go_through_a_rename(owner, app, commit):
    commit("Start", {"old.py": "OLD_MAX_SIZE = 1\n"})
    added = commit("Add a limit", {"limits.py": CODE.format(10, "<")})
    (app / "src").mkdir()
    git(app, "mv", "limits.py", "src/app.py")
    commit("Move it")
    commit("Raise it", {"src/app.py": CODE.format(20, "<")})

    for narrowed in ({}, {"path": "app.py"}, {"path": "src"}):
        *first, last = rows(run(owner, "text_history", text="MAX_SIZE", **narrowed))
        assert "removed: MAX_SIZE = 10; added: MAX_SIZE = 20" in last
        assert [added in row for row in first] == ([] if narrowed.get("path") == "src" else [True])
    assert len(rows(run(owner, "text_history", text="fits(size)"))) == 1
    assert run(owner, "text_history", text="MAX.SIZE").status == "empty"
    assert len(rows(run(owner, "history", path="app.py"))) == 3
    assert "then named: limits.py" in rows(run(owner, "commit", commit=added, path="app.py"))[1]
    commit("Add a namesake", {"docs/app.py": "pass\n"})
    assert "docs/app.py or src/app.py" in run(owner, "blame", path="app.py").warnings[0]


def test_an_authors_latest_commit_need_not_be_the_last(owner, app, commit):
    git(app, "commit", "--allow-empty", "--author=Guest <guest@example.test>", "--message=Visit")
    commit("Start", {"app.py": CODE})

    assert rows(run(owner, "commit", latest_by="guest"))[0].endswith("subject: Visit")
    assert run(owner, "commit", latest_by="nobody").status == "unavailable"


def test_a_search_of_messages_confirms_no_guess_at_a_secret(owner, commit):
    secret = "Zq7xW2pLk9Rv4Tn8"
    code = f'password = "{secret}"\n{CODE}'
    commit(f"Set password={secret}", {"a.txt": "a"})
    commit(f"Rotate\n\nNow {secret}, see https://example.test", {"a.py": code})

    for guess in (secret, secret[:5], f"password={secret}"):
        found = run(owner, "history", text=guess)
        assert found.status == "empty", rows(found)
    for text in ("set PASSWORD", "https://example.test"):
        assert len(rows(run(owner, "history", text=text))) == 1


def test_a_large_commit_says_what_it_leaves_out(owner, commit):
    commit("Start", {"big.txt": "line\n" * 500, "small.txt": "one\n", "logo.png": "\0"})
    read = run(owner, "commit")
    assert read.status == "partial" and rows(read)[-1].endswith("diff: +one")
    assert read.warnings == [
        "The lines of logo.png are not shown. It is a binary file.",
        "Only 100 of 501 changed lines are shown. Name a path.",
    ]


def test_a_shallow_clone_does_not_claim_to_know_the_beginning(reading, app, commit, tmp_path):
    commit("Start", {"app.py": CODE})
    commit("Unrelated", {"other.txt": "x"})
    git(tmp_path, "clone", "--depth=1", app.as_uri(), "shallow")
    vault = reading(READER.replace("../app", "../shallow"))
    assert run(vault, "text_history", text="MAX_SIZE").status == "partial"
    assert run(vault, "blame", path="app.py").status == "partial"
    assert run(vault, "commit").status == "partial"


def test_arguments_stay_values_and_within_the_folder(reading, app, commit, write):
    outside = commit("Outside", {"top.txt": "zanzibar\n"})
    commit("Both", {"part/a.txt": "one\n", "top.txt": "zanzibar two\n"})
    commit("Inside", {"part/a.txt": "two\n"})
    write({"part/a.txt": "zanzibar stashed\n"}, "app")
    git(app, "stash")
    (app / "part/link").symlink_to("../top.txt")
    git(app, "add", "part/link")
    vault = reading(READER.replace("../app", "../app/part"))

    for name in ("--output=x", "HEAD:top.txt", "HEAD~1..HEAD", ":/Outside", "stash"):
        assert run(vault, "commit", commit=name).status == "forbidden"
    for path in ("../top.txt", "link"):
        assert run(vault, "blame", path=path).status == "forbidden"
    for name in (outside, "abcdef12"):
        assert run(vault, "commit", commit=name).status == "unavailable"
    assert rows(run(vault, "commit", commit="HEAD~1"))[2:] == ["file: a.txt; line: 1; diff: +one"]
    assert rows(run(vault, "commit"))[-1] == "file: a.txt; line: 1; diff: +two"
    for text in ("zanzibar", "--output=x"):
        assert run(vault, "text_history", text=text).status == "empty"


def test_the_settings_of_a_repository_run_no_program(owner, app, commit, write, tmp_path):
    commit("Start", {"app.py": CODE.format(10, "<")})
    commit("Raise", {"app.py": CODE.format(20, "<")})
    git(app, "tag", "v1", "HEAD~1")
    trap = write({"trap": f"#!/bin/sh\ntouch {tmp_path}/sprung\n"}, "bin") / "trap"
    trap.chmod(0o755)
    keys = "diff.external diff.x.command diff.x.textconv diff.default.textconv filter.x.clean"
    keys += " filter.x.process pager.blame core.fsmonitor blame.ignoreRevsFile diff.orderFile"
    for key in keys.split():
        git(app, "config", key, str(trap))
    write({".git/info/attributes": "* diff=x filter=x"}, "app")
    before = snapshot(app)

    reads = [
        run(owner, "commit"),
        run(owner, "blame", path="app.py"),
        run(owner, "text_history", text="MAX_SIZE", path="app.py"),
        run(owner, "history", path="app.py"),
        run(owner, "revision"),
        run(owner, "tags"),
    ]

    assert {read.status for read in reads} == {"ok"}
    assert snapshot(app) == before and not (tmp_path / "sprung").exists()
    with suppress(CalledProcessError):  # the trap is no working filter
        git(app, "diff", "HEAD~1", "HEAD")
    assert (tmp_path / "sprung").exists()


def test_no_secret_is_shown_or_can_be_guessed(owner, commit):
    note = "# Setup\n\nAsk the desk before you change these.\n\n## Passwords\n\n- router: {}\n"
    files = {".env": "MODE=zanzibar\n", "settings": "MODE=zanzibar\nAPI_TOKEN=Zq81xLm20Pw7Kd\n"}
    first = commit("Start", {**files, "setup.md": note.format("Xk29fjQ81zanzibar")})
    commit("Replace Xk29fjQ81zanzibar", {"setup.md": note.format("Pv73hdW55zanzibar")})

    reads = [run(owner, "commit", commit=first), run(owner, "commit")]
    reads += [run(owner, "blame", path=path) for path in (".env", "settings")]
    reads.append(run(owner, "text_history", text="router"))

    assert [read.status for read in reads] == ["partial", "ok", "forbidden", "forbidden", "ok"]
    assert rows(reads[1])[-1].endswith("+- router: [removed: credential]")
    assert b"zanzibar" not in stored(owner)
    assert "Pv73" not in str(run(owner, "blame", path="setup.md"))
    for guess in ("Pv73hdW55zanzibar", "MODE"):
        assert run(owner, "text_history", text=guess).status == "empty"


def test_the_files_of_the_vault_itself_are_not_shown(reading, tmp_path):
    vault = reading(READER.replace("../app", "."))
    folder = tmp_path / "vault"
    (folder / "memory/inbox").mkdir(parents=True, exist_ok=True)
    (folder / "memory/inbox/one.txt").write_text("zanzibar\n")
    repository(folder)
    git(folder, "add", "--force", "memory", "citevault.toml")
    git(folder, "commit", "--message", "Start")
    read = run(vault, "commit")
    assert "one.txt" in str(read) and "diff:" not in str(read)


@pytest.fixture
def pay_reads(owner, app, commit):
    """Reads of a file that had another name before the vault knew it."""
    first = commit("Start", {"draft.md": "Bonus: zanzibarx\n", "tea.md": "Tea is free.\n"})
    git(app, "mv", "draft.md", "pay.md")
    commit("Rename")
    owner.add(app, embed=False)
    return lambda vault: [
        run(vault, "commit", commit=first),
        run(vault, "blame", path="pay.md"),
        run(vault, "text_history", text="Bonus"),
    ]


def test_others_see_nothing_of_a_removed_file_under_any_name(owner, as_agent, pay_reads):
    agent = as_agent("helper", operator=True)
    earlier = pay_reads(agent)
    assert all("zanzibarx" in str(read) for read in earlier)

    owner.remove("app/pay.md")

    later = pay_reads(agent)
    assert [read.status for read in later] == ["partial", "unavailable", "empty"]
    assert "zanzibarx" not in str(later) and "draft.md" not in str(later)
    assert "Tea is free" in str(agent.operations.show(later[0].retained.id))
    for read in earlier:
        with pytest.raises(NotFound):
            agent.operations.show(read.retained.id)
    assert all("zanzibarx" in str(read) for read in pay_reads(owner))


def test_a_purge_erases_the_reads_and_git_does_not_bring_the_text_back(owner, app, pay_reads):
    pay_reads(owner)
    owner.remove("app/pay.md", purge=True)
    assert b"zanzibar" not in stored(owner)

    pay_reads(owner)
    (app / "pay.md").unlink()
    owner.sync(embed=False)
    pay_reads(owner)
    assert b"zanzibar" not in stored(owner)


def test_a_purge_holds_for_a_name_that_only_git_still_has(owner, app, commit, write):
    commit("Start", {"draft.md": "Bonus: zanzibarx\n"})
    owner.add(app, embed=False)
    (app / "draft.md").rename(app / "pay.md")
    owner.sync(embed=False)
    write({"pay.md": "Bonus: none\n"}, "app")
    owner.remove("app/pay.md", purge=True)
    assert "zanzibar" not in str(run(owner, "commit"))


def test_questions_about_the_past_are_answered_with_no_model(owner, app, commit, write):
    commit("Start", {"app.py": CODE.format(10, "<")})
    git(app, "remote", "add", "origin", "nowhere")
    git(app, "update-ref", "refs/remotes/origin/main", "HEAD")
    commit("Raise the limit\n\nScans are larger now.", {"app.py": CODE.format(20, "<")})
    git(app, "tag", "v1.2.0")
    write({"app.py": CODE.format(20, "<="), "new.txt": ""}, "app")
    why = f"Why was commit {git(app, 'rev-parse', 'HEAD')[:12]} made, and what did it change?"

    for question, shown, left_out in [
        (why, ["Scans are larger now.", "+MAX_SIZE = 20"], "Start"),
        ("Who changed line 1 of app.py?", ["keyholder; subject: Raise the limit"], "Start"),
        ("When was MAX_SIZE introduced?", ["added: MAX_SIZE = 10", "subject: Start"], "new.txt"),
        ("Which commits have not been pushed?", ["Raise the limit"], "Start"),
        ("Which files are untracked?", ["new.txt"], "app.py"),
        ("What is the current tag?", ["tag: v1.2.0"], "Start"),
    ]:
        answer = owner.ask(question)
        assert answer.status == "answered", question
        assert all(words in answer.text for words in shown) and left_out not in answer.text


@pytest.mark.parametrize(
    "message, files",
    [
        ("Use password=Xk29fjQ81zanzibar", {}),
        ("Rotate to Xk29fjQ81zanzibar\n\npassword: Xk29fjQ81zanzibar", {}),
        ("Rotate to Xk29fjQ81zanzibar", {"db.py": 'password = "Xk29fjQ81zanzibar"\n'}),
        ("Go\n\nIt is Xk29fjQ81zanzibar now.", {".env": "DB_PASSWORD=Xk29fjQ81zanzibar\n"}),
    ],
)
def test_no_read_shows_a_secret_that_a_message_repeats(owner, app, commit, message, files):
    commit(message, {"app.py": CODE, **files})
    git(app, "tag", "v1")
    git(app, "tag", "--annotate", "--message", message, "v2")

    reads = [run(owner, name) for name in ("history", "revision", "tags", "commit")]
    reads += [run(owner, "blame", path="app.py"), run(owner, "text_history", text="MAX_SIZE")]
    run(owner, "history", text="password=Xk29fjQ81zanzibar")

    assert all("subject: " in str(rows(read)) for read in reads)
    assert [read.operation for read in reads if "zanzibar" in str(read)] == []
    assert b"zanzibar" not in stored(owner)
    assert run(owner, "history", text="Xk29").status == "empty"


def test_a_range_a_release_and_an_authors_changes(owner, app, commit, write):
    def shown(**arguments):
        read = run(owner, "history", **arguments)
        assert read.status == "ok", read.warnings
        return [row.rpartition("subject: ")[2] for row in rows(read)]

    commit("Start", {"app.py": CODE.format(10, "<")})
    git(app, "tag", "v1.0")
    write({"app.py": CODE.format(20, "<")}, "app")
    git(app, "commit", "--all", "--author=Guest <guest@example.test>", "--message=Raise")
    raised = git(app, "rev-parse", "--short", "HEAD")
    git(app, "tag", "v1.1-rc1")
    commit("Raise again", {"app.py": CODE.format(30, "<")})
    git(app, "tag", "--annotate", "--message", "Release", "v1.1")
    commit("Explain", {"why.md": "Scans grew.\n"})

    edited = "change: modified; lines added: 1; lines removed: 1"
    release = ["Raise again", "Raise", f"file: app.py; {edited}"]
    assert shown(from_ref="v1.0", to_ref="v1.1") == shown(from_ref="1.1", to_ref="1.0") == release
    assert shown(release="v1.1") == shown(release="latest tag") == release
    assert shown(release="v1.0") == ["Start"]
    assert shown(from_ref="v1.1") == ["Explain", "file: why.md; change: added; lines added: 1"]
    assert shown(from_ref="v1.0", pushed=False, limit=9) == ["Explain", "Raise again", "Raise"]
    assert shown(from_ref="v1.0", path="app.py", diff=True)[-2:] == [
        "file: app.py; line: 1; diff: -MAX_SIZE = 10",
        "file: app.py; line: 1; diff: +MAX_SIZE = 30",
    ]
    assert shown(author="guest", diff=True) == [
        "Raise",
        f"file: app.py; commit: {raised}; {edited}",
        f"file: app.py; line: 1; commit: {raised}; diff: -MAX_SIZE = 10",
        f"file: app.py; line: 1; commit: {raised}; diff: +MAX_SIZE = 20",
    ]
    assert "+MAX_SIZE = 20" in owner.ask("What did Guest change in their commits?").text
    for parameter in ("from_ref", "to_ref", "release"):
        for name in ("--output=x", "v1.0..v1.1", "HEAD:app.py"):
            assert run(owner, "history", **{parameter: name}).status == "forbidden"
    assert run(owner, "history", release="v9").status == "unavailable"


def test_a_range_follows_a_file_through_renames_and_rewrites(owner, app, commit):
    commit("Start", {"old.py": "SIZE = 1\n", "draft.md": "The bonus is 4100.\n"})
    git(app, "tag", "v1")
    git(app, "mv", "old.py", "new.py")
    git(app, "mv", "draft.md", "pay.md")
    commit("Rename", {})
    commit("Rewrite", {"new.py": "LIMIT = 2\n", "pay.md": "Nothing is agreed yet.\n"})
    owner.add(app / "pay.md", embed=False)
    owner.remove("pay.md", purge=True)
    git(app, "rm", "pay.md")
    commit("Tidy", {})

    read = run(owner, "history", from_ref="v1", diff=True)

    renamed = "file: new.py; change: renamed; from: old.py; lines added: 1; lines removed: 1"
    assert renamed in rows(read)
    assert "4100" not in str(read)


def test_the_history_of_the_wikis_index_does_not_bring_back_what_was_purged(reading, write):
    vault = reading('[readers.app]\ntype = "git"\npath = "."\n')
    vault.add(write(NOTES), embed=False)
    publish(vault, "Kettle", claim(HOLDS, "notes/kettle.md"))
    assert HOLDS in (vault.path / "wiki/index.md").read_text(encoding="utf-8")
    repository(vault.path)
    git(vault.path, "add", "wiki")
    git(vault.path, "commit", "--message", "Publish")
    vault.remove("notes/kettle.md", purge=True)

    result = run(vault, "commit", commit=git(vault.path, "rev-parse", "HEAD"))
    assert "wiki/index.md" in str(rows(result))
    assert HOLDS not in str(rows(result))

import os
import pty
import subprocess
import sys

import pytest
from pinned_project import BACKUPS, FILES, PORT, UPLOADS, found, lock_of

from citevault import Choice, CitevaultError, Quote
from citevault.pins import lock_file


def states(pinning):
    return {each.text: (each.state, each.judged_by) for each in pinning.statements}


def test_each_statement_gets_its_evidence_and_the_file_stays_as_it_was(project):
    listed = project.pins.all().statements
    assert [(each.line, each.state, [c.reference for c in each.citations]) for each in listed] == [
        (5, "pinned", ["vault/src/limits.py:1"]),
        (7, "pinned", ["vault/docs/policy.md:5"]),
        (9, "pinned", ["vault/settings.toml:2"]),
        (11, "skipped", []),
    ]
    assert (project.path / "README.md").read_text() == FILES["README.md"]
    assert "citevault.lock" not in [file.source for file in project.sync().files if not file.reason]


@pytest.mark.parametrize(
    ("statement", "code", "is_pinned"),
    [
        ("A request times out after 2 minutes.", "REQUEST_TIMEOUT_SECONDS = 120", True),
        ("Uploads are limited to 100 MB.", "MAX_UPLOAD_BYTES = 100 * 1024**2", True),
        ("A page has at most 1,000 claims.", "MAX_CLAIMS = 1_000", True),
        ("Uploads are limited to 100 MB.", "MAX_UPLOAD_MB = 250", False),
        ("Uploads are limited to 100 GB.", "MAX_UPLOAD_MB = 100", False),
        ("Uploads are limited to 100 MB.", "MAX_DOWNLOAD_MB = 100", False),
        ("Uploads must be at least 100 MB.", "MAX_UPLOAD_MB = 100", False),
        ("Uploads are not limited to 100 MB.", "MAX_UPLOAD_MB = 100", False),
        ("Retries wait for 3 seconds.", "MAX_RETRIES = 3", False),
        ("It needs 3 quotes, or a sentence in your own words.", "SENTENCE_WORDS = 3", False),
    ],
)
def test_a_figure_is_pinned_to_a_constant_only_if_name_unit_and_value_agree(
    offline, write, statement, code, is_pinned
):
    write({"README.md": f"{statement}\n", "limits.py": f"{code}\n"}, "vault")
    offline.add(offline.path, embed=False)
    [pinned] = offline.pins.pin("README.md").statements
    assert pinned.is_settled == is_pinned


def test_pinned_files_and_copies_do_not_bear_each_other_out(offline, write, cli):
    moon = "The office is on the moon.\n"
    files = {"README.md": moon, "copy.md": moon, "AGENTS.md": f"# Agents\n\n{moon}", "a.md": "Tea."}
    write(files, "vault")
    offline.add(offline.path, embed=False)
    done = cli("pin", "README.md", "AGENTS.md", "--json")
    assert (done.returncode, [each["state"] for each in done.json["statements"]]) == (
        1,
        ["open"] * 2,
    )
    with pytest.raises(CitevaultError, match="no evidence for itself"):
        offline.pins.settle("README.md", Choice(line=1, evidence=["README.md:1"]))


def test_pinning_again_touches_only_what_changed(project, edit):
    before = lock_of(project)
    edit("docs/policy.md", "# Policy\n", "# Policy\n\nA new opening.\n")
    edit("README.md", "# Uploader\n", "# Uploader\n\n\n")
    project.pins.pin()
    assert lock_of(project) == before

    edit("README.md", PORT, "The proxy's port is 9090.")
    project.pins.pin()
    differing = set(lock_of(project).split("\n\n")) ^ set(before.split("\n\n"))
    assert sorted("9090" in table for table in differing) == [False, True]


def test_the_pins_of_two_branches_merge(project, edit, tmp_path):
    base = lock_of(project)
    project.pins.settle("README.md", Choice(line=7, evidence=[]))
    (tmp_path / "ours").write_text(lock_of(project))
    (project.path / "citevault.lock").write_text(base)
    (tmp_path / "base").write_text(base)
    project.pins.settle("README.md", Choice(line=9, evidence=["settings.toml:1-2"]))
    subprocess.run(["git", "merge-file", "vault/citevault.lock", "base", "ours"], check=True)
    after = states(project.pins.all())
    assert (after[BACKUPS], after[PORT]) == (("skipped", "person"), ("pinned", "person"))


def test_a_pin_is_renewed_only_by_its_new_evidence(vault, write, edit):
    write(FILES | {"CHANGELOG.md": f"# Changes\n\n{UPLOADS}\n"}, "vault")
    vault.add(vault.path, embed=False)
    vault.pins.pin("README.md")
    edit("src/limits.py", "= 100", "= 250")
    edit("docs/policy.md", BACKUPS, "Each backup is kept for 14 days.")
    uploads, backups, *_ = vault.pins.pin().statements
    assert (backups.state, backups.judged_by) == ("renewed", "entailment")
    assert (uploads.state, "is now MAX_UPLOAD_MB = 250" in uploads.reason) == ("stale", True)
    assert found(vault) == [("stale", UPLOADS)]


def test_some_lines_can_be_pinned_alone_and_a_file_forgotten(project, edit):
    project.pins.forget("README.md")
    project.pins.pin("README.md:5-7")
    assert (list(states(project.pins.pin())), found(project)) == ([UPLOADS, BACKUPS], [])
    edit("README.md", "100 MB", "200 MB")
    assert found(project) == [("unpinned", "Uploads are limited to 200 MB.")]
    assert project.pins.pin().statements[0].nearest[0].quote == "MAX_UPLOAD_MB = 100"
    edit("src/limits.py", "= 100", "= 200")
    assert [each.state for each in project.pins.pin().statements] == ["pinned", "pinned"]
    assert "100 MB" not in lock_of(project)


def test_the_same_words_under_two_labels_have_a_pin_each(project, edit):
    edit("README.md", "Why so small?", "Up:\n\n- It is big.\n\nDown:\n\n- It is big.")
    project.pins.settle("README.md", Choice(line=17, evidence=["src/limits.py:2"]))
    project.pins.settle("README.md", Choice(line=13, evidence=["src/limits.py:1"]))
    edit("src/limits.py", "= 900", "= 800")
    assert [each.line for each in project.check().findings if each.blocks] == [17]


def test_a_person_settles_the_open_ones_in_a_terminal(project, edit):
    added = "Slow files are logged.\n\nSending returns one.\n\nWe like tea.\n\nWe like cake.\n"
    edit("README.md", "Why so small?\n", added)
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "citevault", "pin"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as pin:
        os.write(ours, b"1\nsrc/limits.py:99\nsrc/limits.py:9\nn\ns\n")
        shown = b""
        while b"statements pinned" not in shown:
            shown += os.read(ours, 4096)
    assert (pin.returncode, b"has no lines 99-99" in shown) == (1, True)
    logged, returns, tea, cake = project.pins.all().statements[3:]
    assert (logged.judged_by, "log(file)" in logged.citations[0].quote) == ("person", True)
    assert (returns.citations[0].quote, tea.state, cake.state) == (
        "    return 1",
        "skipped",
        "open",
    )


def test_search_ask_and_verify_lead_with_the_source_of_a_stale_statement(vault, write, edit):
    write(FILES, "vault")
    vault.add(vault.path)
    vault.pins.pin("README.md")
    edit("src/limits.py", "= 100", "= 250")

    source, readme = vault.search("limited uploads", mode="keyword").hits[:2]
    assert ("= 250" in source.quote, readme.state, readme.stale) == (True, "stale", [UPLOADS])
    answer = vault.ask("What are uploads limited to?")
    assert (answer.status, answer.claims[0].text) == ("partial", "MAX_UPLOAD_MB = 250")
    assert f"README.md:5 is out of date: “{UPLOADS}”" in " ".join(answer.notices)
    assert UPLOADS not in [claim.text for claim in answer.claims]
    assert [claim.holds for claim in vault.verify(f"{UPLOADS} {PORT}").claims] == [False, True]


def test_the_pinned_sentences_of_a_hand_written_page_are_cited(project, write, edit):
    write({"wiki/self/Sizes.md": f"# Sizes\n\n{UPLOADS} We like tea.\n"}, "vault")
    project.pins.pin("wiki/self/Sizes.md")
    uploads, tea = project.wiki.page("Sizes").claims
    assert (uploads.support, uploads.citations[0].quote) == ("supported", "MAX_UPLOAD_MB = 100")
    assert (tea.support, tea.citations) == ("unchecked", [])
    edit("src/limits.py", "= 100", "= 250")
    assert project.wiki.page("Sizes").state == "stale"


def test_a_memory_is_not_taken_for_evidence(project, write):
    sentence = "The walrus is fed at noon."
    project.memory.remember(sentence, approve=True)
    write({"zoo.md": sentence}, "vault")
    assert [each.state for each in project.pins.pin("zoo.md").statements] == ["open"]


def test_a_pin_on_a_memory_turns_stale_with_that_memory(project, edit):
    cited = [Quote("vault/docs/policy.md", "Logs go daily.")]
    memory = project.memory.remember("Logs go daily.", citations=cited, approve=True)
    project.pins.settle("README.md", Choice(line=5, evidence=[f"memory/{memory.id}:1"]))
    assert found(project) == []
    edit("docs/policy.md", "daily", "weekly")
    assert ("stale", UPLOADS) in found(project)


def test_pins_that_would_make_the_lock_too_large_to_read_are_refused(project, monkeypatch):
    before = lock_of(project)
    monkeypatch.setattr(lock_file, "MOST_BYTES", len(before.encode()) + 10)
    with pytest.raises(CitevaultError, match=f"the limit is {lock_file.MOST_BYTES:,}"):
        project.pins.settle("README.md", Choice(5, ["src/limits.py:1", "src/limits.py:5-9"]))
    assert lock_of(project) == before
    assert found(project) == []

import itertools
import shutil
from dataclasses import asdict

import pytest
from agent import session
from databases import stored
from killing import killing
from pinned_project import BACKUPS, FILES, UPLOADS, found, lock_of

from citevault import Choice, CitevaultError

WALRUS = "The walrus contract pays 9 euros for each crate of herring."


def test_the_lock_has_no_words_of_a_source_that_git_does_not_share(
    project, write, edit, cli, tmp_path
):
    outside = write({"deal.md": f"# Zebra\n\n{WALRUS}\n"}, "papers")
    write({"local/deal.md": f"# Zebra\n\n{WALRUS} Yes.\n", ".gitignore": "local/\n"}, "vault")
    project.add(outside, project.path / "local", embed=False)
    project.pins.settle(
        "README.md", Choice(5, ["papers/deal.md:3"]), Choice(7, ["local/deal.md:3"])
    )
    assert not any(word in lock_of(project) for word in ("walrus", "Zebra", str(tmp_path)))
    with pytest.raises(CitevaultError, match="ignored by git"):
        project.pins.pin("local/deal.md")

    clone = tmp_path / "clone"
    shutil.copytree(
        project.path, clone, ignore=shutil.ignore_patterns(".*", "local", "*vault.toml")
    )
    away = cli("check", "--vault", clone, "--json")
    assert (away.returncode, [each["code"] for each in away.json["findings"]]) == (
        0,
        ["absent"] * 2,
    )

    write({"deal.md": f"# Zebra\n\n{WALRUS.replace('9', '12')}\n"}, "papers")
    [finding] = project.check().findings
    assert (finding.claim, finding.old.quote, "12" in finding.new.quote) == (UPLOADS, WALRUS, True)


def test_the_lock_has_no_secret_and_no_private_memory(project, write):
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    code = f'deploy("{key}", region=1)\n' + FILES["src/limits.py"]
    write({"AGENTS.md": f"Use {key} to deploy.\n\n{WALRUS}\n", "a.py": code}, "vault")
    project.memory.remember(WALRUS, private=True, approve=True)
    assert project.pins.pin("AGENTS.md").statements[1].state == "open"
    project.pins.settle("AGENTS.md", Choice(line=1, evidence=["a.py:1"]))
    assert (key in lock_of(project), "memory/" in lock_of(project)) == (False, False)


def test_a_strangers_lock_cannot_show_a_file_outside_the_checkout(project, write, edit):
    outside = write({"limits.py": "MAX_UPLOAD_MB = 'walrus'\n"}, "outside")
    shutil.rmtree(project.path / "src")
    (project.path / "src").symlink_to(outside)
    [finding] = project.check().findings
    assert (finding.code, "walrus" in str(finding)) == ("stale", False)


def test_a_purge_reaches_the_lock_and_proposed_pins(project, write, as_agent):
    write({"deal.md": f"# Deal\n\n{WALRUS}\n", "AGENTS.md": f"{WALRUS}\n\nWe like tea.\n"}, "vault")
    project.pins.pin("AGENTS.md")
    project.pins.settle("README.md", Choice(line=5, evidence=["deal.md:3"]))
    item = as_agent("scribe").pins.propose("README.md", Choice(7, ["deal.md:3"])).proposal

    removal = project.remove("vault/deal.md", purge=True)
    assert not any(word in lock_of(project) for word in ("walrus", "deal.md"))
    assert "walrus" not in str(project.review.show(item))
    assert project.review.approve(item).refused
    assert any("AGENTS.md" in each for each in removal.unreachable)
    assert ("stale", UPLOADS) in found(project)

    project.remove("vault/README.md", purge=True)
    assert "README" not in lock_of(project)


def test_a_purge_reaches_the_copy_of_the_lock_that_a_killed_pin_left(project, write):
    write({"deal.md": f"{WALRUS}\n"}, "vault")
    project.sync(embed=False)
    (project.path / "citevault.lock").unlink()  # so that the copy is all there is
    pin = "Vault.open().pins.settle('README.md', citevault.Choice(5, ['deal.md:1']))"
    with killing(pin) as is_killed_at:
        for step in itertools.count():
            assert is_killed_at(step)
            if any(b"walrus" in file.read_bytes() for file in project.path.glob(".citevault.*")):
                break

    project.remove("vault/deal.md", purge=True)
    (project.path / "deal.md").unlink()
    assert b"walrus" not in stored(project)


def test_a_purge_spares_the_pins_of_the_file_that_has_its_name_now(project, write):
    earlier = project.read("vault/docs/policy.md").digest
    (project.path / "docs/policy.md").unlink()
    project.sync(embed=False)
    write({"docs/policy.md": f"# Deal\n\n{WALRUS}\n"}, "vault")
    project.sync(embed=False)
    project.pins.settle("README.md", Choice(5, ["docs/policy.md:3"]))
    project.pins.settle("docs/policy.md", Choice(3, ["settings.toml:2"]))

    project.remove("vault/docs/policy.md", purge=True, digest=earlier)
    assert (lock_of(project).count(WALRUS), BACKUPS in lock_of(project)) == (2, False)


def test_a_purge_reaches_what_the_lock_has_under_another_name(project, write):
    rest = "Other things stay here for a long while yet."
    files = {"zebra.md": "# Pay\n\nIt is 7 yaks.\n", "deal.md": f"{WALRUS}\n\n{rest}\n"}
    write(files, "vault")
    project.pins.pin("zebra.md")
    project.pins.settle("README.md", Choice(5, ["deal.md:1"]))
    (project.path / "zebra.md").rename(project.path / "pay.md")
    write({"pay.md": f"{files['zebra.md']}\n{WALRUS}\n", "deal.md": rest}, "vault")
    project.sync(embed=False)

    project.remove("vault/pay.md", purge=True)
    assert not any(word in lock_of(project) for word in ("zebra", "pay.md", "yaks", "walrus"))


def test_an_agent_learns_nothing_of_a_removed_source_through_pins(project, edit, as_agent):
    agent = as_agent("scribe")
    item = agent.pins.propose("README.md", Choice(9, ["src/limits.py:2"])).proposal
    project.remove("vault/src/limits.py")
    edit("src/limits.py", "= 100", "= 31337")
    results = [agent.findings(), agent.pins.all(), agent.pins.unsettled("README.md")]
    results += [agent.search("uploads", mode="keyword"), agent.review.items()]
    told = str(list(map(asdict, results)))
    assert UPLOADS in told
    assert not any(word in told for word in ("31337", "limits.py", item))
    with pytest.raises(CitevaultError, match="no source"):
        agent.pins.propose("README.md", Choice(5, ["src/limits.py:1"]))

    project.remove("vault/README.md")
    assert (agent.findings().findings, agent.pins.all().statements) == ([], [])
    with pytest.raises(CitevaultError, match="Only the vault's owner"):
        agent.pins.pin("README.md")


def test_an_agents_pin_waits_for_a_person_and_names_the_agent(project, edit):
    edit("README.md", "Why so small?", "Slow files are logged.")
    before = lock_of(project)
    pins = {"file": "README.md", "pins": [{"line": 11, "evidence": ["vault/src/limits.py:6-8"]}]}
    other = {"file": "README.md", "pins": [{"line": 7, "evidence": ["docs/policy.md:7"]}]}
    _, results = session(
        ("kb_pin", {"file": "README.md"}), ("kb_pin", pins), ("kb_pin", pins), ("kb_pin", other)
    )
    listed, proposed, repeated, outdated = (each.structured_content for each in results)
    [statement] = listed["statements"]
    assert (statement["line"], statement["nearest"][0]["source"]) == (11, "vault/src/limits.py")
    assert (lock_of(project), repeated["proposal"]) == (before, proposed["proposal"])

    edit("docs/policy.md", "daily", "weekly")
    approval = project.review.approve_all()
    assert [refusal.id for refusal in approval.refused] == [outdated["proposal"]]
    assert 'judged_by = "agent"\njudge = "scribe"' in lock_of(project)
    edit("src/limits.py", "if slow", "if not slow")
    assert found(project) == [("stale", "Slow files are logged.")]
    assert BACKUPS in lock_of(project)


def test_a_purged_file_does_not_come_back_into_the_lock(project, write, edit):
    write({"src/walrus.py": "def feed():\n    return 9\n"}, "vault")
    project.sync(embed=False)
    project.remove("vault/src/walrus.py", purge=True)
    edit("src/limits.py", "MAX_UPLOAD_MB = 100\n", "")
    edit("src/walrus.py", "return 9\n", "return 9\n\n\nMAX_UPLOAD_MB = 100\n")
    assert project.pins.pin().statements[0].state == "stale"
    with pytest.raises(CitevaultError):
        project.pins.settle("README.md", Choice(line=5, evidence=["src/walrus.py:5"]))
    assert "walrus" not in lock_of(project)

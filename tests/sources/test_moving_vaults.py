"""A vault that is copied, moved or cloned follows the notes that came with it."""

import shutil
import subprocess

import pytest
from databases import another_database
from kitchen import NOTES, STEEPS, claim, publish, states, swap

from citevault import CitevaultError, Vault

OFFLINE = '[encoders]\ndownload = false\nfolder = "no-models"'
# Where the vault lies in the project, and which folder of that is added.
LAYOUTS = [(".", "notes"), (".", "."), ("vault", "notes"), ("vault", ".")]


def found(vault, query):
    return [hit.source for hit in vault.search(query, mode="keyword", scope="self").hits]


def indexed(vault):
    return sorted(file.source for file in vault.status().files if file.status == "indexed")


@pytest.fixture
def project(write):
    """Make a project with a vault that has published a page. Gives it, and its sources' names."""

    def make(vault_folder=".", added="notes"):
        folder = write({f"notes/{name}": text for name, text in NOTES.items()}, "project")
        write({"citevault.toml": OFFLINE}, f"project/{vault_folder}")
        with Vault.open(folder / vault_folder) as vault:
            vault.add(folder / added, embed=False)
            names = indexed(vault)
            publish(vault, "Green tea", claim(STEEPS, names[-1]))
        return folder, names

    return make


@pytest.mark.sqlite_only
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_copy_follows_its_own_notes(project, tmp_path, layout):
    original, names = project(*layout)
    copy = shutil.copytree(original, tmp_path / "copy")
    swap(copy / "notes" / "kettle.md", "citric", "walrus")
    with Vault.open(copy / layout[0]) as vault:
        assert "walrus" in vault.search("descaled").hits[0].quote
        assert vault.check().findings == []
        assert indexed(vault) == names
        assert vault.doctor().problems == []
    with Vault.open(original / layout[0]) as vault:
        vault.sync(embed=False)
        assert found(vault, "walrus") == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_moved_vault_has_nothing_stale_and_nothing_back(project, tmp_path, layout):
    original, names = project(*layout)
    with Vault.open(original / layout[0]) as vault:
        vault.remove(names[0], purge=True)
    moved = original.rename(tmp_path / "moved")
    with Vault.open(moved / layout[0]) as vault:
        assert vault.search("descaled").warnings == []
        assert vault.check().findings == []
        assert indexed(vault) == names[1:]
        assert states(vault) == {"Green tea": "current"}


def test_a_vault_that_moves_without_its_notes_keeps_reading_them(project, tmp_path):
    original, _ = project("vault")
    shutil.copytree(original / "notes", tmp_path / "elsewhere" / "notes")
    moved = (original / "vault").rename(tmp_path / "elsewhere" / "vault")
    with Vault.open(moved) as vault:
        assert [added.path for added in vault.status().added] == [str(original / "notes")]


def test_an_added_folder_that_moved_is_pointed_to_again(project, tmp_path, write):
    original, names = project()
    moved = (original / "notes").rename(tmp_path / "kitchen")
    swap(moved / "kettle.md", "citric", "walrus")
    unrelated = write(dict.fromkeys(NOTES, "Seals swim."), "namesakes")
    with Vault.open(original) as vault:
        vault.sync(embed=False)
        assert vault.add(unrelated, embed=False).warnings == []
        vault.remove("namesakes")
        assert str(moved) in vault.add(moved, embed=False).warnings[0]
        assert vault.check().findings == []
        assert indexed(vault) == names
        assert found(vault, "walrus") == ["notes/kettle.md"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_clone_adds_its_notes_by_itself_without_what_was_taken_out(project, tmp_path, layout):
    original, names = project(*layout)
    with Vault.open(original / layout[0]) as vault:
        subprocess.run(["git", "init", "-q"], cwd=original, check=True)
        vault.remove(names[0], purge=True)
        vault.remove(names[1])
    listed = (original / layout[0] / "citevault-sources.jsonl").read_text(encoding="utf-8")
    assert not any(told in listed for told in ("bread", "kettle", str(tmp_path)))
    ignoring = shutil.ignore_patterns(".citevault")
    clone = shutil.copytree(original, tmp_path / "clone", ignore=ignoring)
    swap(clone / "notes" / "kettle.md", "citric", "walrus")
    (clone / "notes" / "bread.md").rename(clone / "notes" / "loaf.md")
    another_database()
    with Vault.open(clone / layout[0]) as vault:
        assert indexed(vault) == names[2:]


def test_a_removal_follows_its_file_in_a_clone_and_frees_the_old_name(project, tmp_path):
    original, _ = project()
    with Vault.open(original) as vault:
        vault.remove("notes/kettle.md")
    ignoring = shutil.ignore_patterns(".citevault")
    clone = shutil.copytree(original, tmp_path / "clone", ignore=ignoring)
    another_database()
    Vault.open(clone).close()
    (clone / "notes" / "kettle.md").rename(clone / "notes" / "boiler.md")
    swap(clone / "notes" / "boiler.md", "citric", "walrus")
    (clone / "notes" / "kettle.md").write_text("Buy quokka food and two lamps.\n", encoding="utf-8")
    with Vault.open(clone) as vault:
        vault.sync(embed=False)
        assert found(vault, "walrus") == []
        assert found(vault, "quokka") == ["notes/kettle.md"]


@pytest.mark.parametrize("path", ["../private", "link", "{absolute}"])
def test_a_strangers_vault_cannot_add_a_folder_outside_it(write, path):
    private = write({"diary.md": "Walrus."}, "private")
    line = '{"added": "' + path.format(absolute=private) + '", "name": "notes"}'
    folder = write({"citevault.toml": OFFLINE, "citevault-sources.jsonl": line}, "stranger")
    (folder / "link").symlink_to(private)
    with Vault.open(folder) as vault:
        assert vault.status().added == []


def test_a_merge_conflict_in_the_list_of_sources_is_read_and_other_damage_is_named(write):
    lines = [f'{{"added": "{name}", "name": "{name}"}}' for name in "ab"]
    merged = f"\ufeff<<<<<<< HEAD\r\n{lines[0]}\r\n=======\r\n{lines[1]}\r\n>>>>>>> theirs\r\n"
    files = {"citevault.toml": OFFLINE, "a/a.md": "Seals.", "b/b.md": "Walruses."}
    folder = write({**files, "citevault-sources.jsonl": merged}, "clone")
    with Vault.open(folder) as vault:
        assert indexed(vault) == ["a/a.md", "b/b.md"]
    write({"citevault-sources.jsonl": lines[0] + "\n{oops"}, "clone")
    with pytest.raises(CitevaultError, match="Line 2 of"):
        Vault.open(folder)


def test_what_a_vault_wrote_is_never_evidence(project, write, tmp_path):
    original, _ = project()
    with Vault.open(original) as vault:
        vault.wiki.export(original / "notes" / "for the team")
    write({"tea (Ada's conflicted copy 2031-01-02).md": STEEPS}, "project/notes")
    swap(original / "notes" / "tea.md", "two minutes", "five minutes")
    another_database()
    write({"citevault.toml": OFFLINE})
    with Vault.open(tmp_path / "notes") as other:
        other.add(original, embed=False)
        other.add(original / "wiki" / "self", original / "notes" / "for the team", embed=False)
        assert indexed(other) == [f"project/notes/{name}" for name in sorted(NOTES)]
        assert other.verify(STEEPS).claims[0].support != "quoted"


def test_gits_other_ignore_files_are_honoured(offline, write, tmp_path, monkeypatch):
    names = ["a.md", "local.md", "global.md", "wanted.md"]
    repository = write({**dict.fromkeys(names, "Seals."), ".gitignore": "!wanted.md"})
    home = write({"ignored": "global.md\nwanted.md", ".gitconfig": ""}, "home")
    monkeypatch.setenv("HOME", str(home))

    git(repository, "init", "-q")
    git(repository, "add", ".")
    git(repository, "commit", "-qm", "Begin")
    git(repository, "worktree", "add", "-q", "../linked")
    git(repository, "config", "--global", "core.excludesFile", "~/ignored")
    write({".git/info/exclude": "local.md"})
    reasons = {
        file.source: file.reason
        for file in offline.add(repository, tmp_path / "linked", embed=False).files
    }
    for folder in ("notes", "linked"):
        assert [reasons[f"{folder}/{name}"] for name in names] == [
            None,
            "It is listed in .git/info/exclude.",
            "It is listed in git's global ignore file.",
            None,
        ]


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@localhost"]
    command = ["git", *identity, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def commit_all(folder):
    (folder / ".gitignore").write_text(".citevault/", encoding="utf-8")
    git(folder, "init", "-q")
    git(folder, "add", "--all")
    git(folder, "commit", "-qm", "Save")


@pytest.mark.sqlite_only
def test_what_another_clone_took_out_is_taken_out_by_a_pull(project, tmp_path):
    original, names = project()
    commit_all(original)
    git(tmp_path, "clone", original, "clone")
    with Vault.open(tmp_path / "clone") as clone, Vault.open(original) as vault:
        vault.remove(names[0], purge=True)
        vault.remove(names[1])
        commit_all(original)
        git(clone.path, "pull")

        [warning] = clone.sync(embed=False).warnings
        assert warning.startswith(f"{names[0]}: It was purged in another copy")
        assert indexed(clone) == names[2:]
        assert git(clone.path, "status", "--short") == ""
        assert [problem.subject for problem in clone.doctor().problems] == [names[0]]
        clone.remove(names[0], purge=True)
        assert clone.doctor().problems == []
        assert b"larder" not in (clone.path / ".citevault" / "state.db").read_bytes()


def test_a_sync_on_an_older_branch_changes_no_file_and_brings_nothing_back(project):
    original, names = project()
    commit_all(original)
    git(original, "branch", "older")
    with Vault.open(original) as vault:
        swap(original / names[0], "larder", "cellar")
        vault.remove(names[0], purge=True)
        commit_all(original)
        for branch in ("older", "-"):
            git(original, "checkout", branch)
            vault.sync(embed=False)
            assert git(original, "status", "--short") == ""
            assert indexed(vault) == names[1:]

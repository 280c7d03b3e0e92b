"""A memory whose file was deleted, by a person or by a pull, and one whose file is only absent."""

import shutil
import subprocess

import pytest
from databases import another_database

from citevault import Vault

MONDAY = "Backups run Monday."
SINK = "The sink leaks."


def git(vault, *arguments):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
    subprocess.run(["git", "-C", vault.path, *identity, *arguments], check=True)


def commit_all(vault):
    git(vault, "add", "--all")
    git(vault, "commit", "--quiet", "--allow-empty", "--message", "Save")


def file_of(vault, memory):
    return vault.path / f"memory/committed/{memory}.md"


def is_found(vault):
    return bool(vault.search("backups", mode="keyword").hits)


@pytest.fixture
def repository(vault):
    git(vault, "init", "--quiet", "--initial-branch=main")
    commit_all(vault)


@pytest.fixture
def memory(commit):
    return commit(MONDAY)


@pytest.fixture
def clone(vault, repository, memory, tmp_path):
    commit_all(vault)
    git(vault, "clone", "--quiet", ".", tmp_path / "clone")
    another_database()
    with Vault.open(tmp_path / "clone") as opened:
        yield opened


def pull(clone, origin):
    commit_all(origin)
    git(clone, "pull", "--quiet")


@pytest.mark.parametrize("syncs_first", [True, False])
def test_a_pulled_purge_leaves_search_and_is_not_written_back(vault, memory, clone, syncs_first):
    vault.memory.forget(memory, purge=True)
    pull(clone, vault)
    assert is_found(clone) and not (clone.path / "memory").exists()
    if syncs_first:
        [warning] = clone.sync(embed=False).warnings
        assert f"citevault memory forget {memory} --purge" in warning

    assert clone.doctor(repair=True).problems == []

    assert not is_found(clone) and not file_of(clone, memory).exists()
    assert clone.sync(embed=False).warnings == []
    assert clone.memory.forget(memory, purge=True).state == "purged"


def test_a_proposal_whose_pulled_file_went_again_is_not_approved(vault, commit, clone):
    later = commit(SINK)
    pull(clone, vault)
    clone.sync(embed=False)
    vault.memory.forget(later, purge=True)
    pull(clone, vault)
    assert [item.id for item in clone.review.approve_all().refused] == [later]
    assert not file_of(clone, later).exists()


@pytest.mark.parametrize("mend", [Vault.sync, lambda vault: vault.doctor(repair=True)])
def test_a_memory_comes_back_with_its_file(vault, memory, mend):
    before = vault.memory.list().memories
    saved = file_of(vault, memory).read_bytes()
    file_of(vault, memory).unlink()
    vault.sync(embed=False)
    assert not is_found(vault)

    file_of(vault, memory).write_bytes(saved)
    mend(vault)

    assert is_found(vault) and vault.memory.list().memories == before
    assert vault.memory.remember(MONDAY).state == "duplicate"
    assert vault.doctor().problems == []


@pytest.mark.parametrize("meanwhile", ["forgotten", "remembered again"])
def test_a_returning_file_does_not_undo_a_later_decision(vault, memory, commit, live, meanwhile):
    saved = file_of(vault, memory).read_bytes()
    file_of(vault, memory).unlink()
    vault.sync(embed=False)
    if meanwhile == "forgotten":
        vault.memory.forget(memory)
    else:
        commit(MONDAY)
    before = live()
    file_of(vault, memory).write_bytes(saved)
    assert "was not taken in" in vault.sync(embed=False).warnings[0]
    assert live() == before


def test_a_switch_of_branch_archives_nothing(vault, repository, commit, live):
    commit(SINK)
    commit_all(vault)
    git(vault, "switch", "--quiet", "--create", "work")
    commit(MONDAY)
    commit_all(vault)
    git(vault, "switch", "--quiet", "main")
    assert "They stay in the vault" in vault.sync(embed=False).warnings[0]
    assert live() == [MONDAY, SINK]
    git(vault, "switch", "--quiet", "work")
    assert (vault.sync(embed=False).warnings, live()) == ([], [MONDAY, SINK])


@pytest.mark.parametrize("in_git", [False, True])
def test_a_missing_folder_archives_nothing_and_is_written_again(vault, memory, request, in_git):
    if in_git:
        request.getfixturevalue("repository")
    shutil.rmtree(vault.path / "memory")
    vault.sync(embed=False)
    assert is_found(vault)
    assert vault.doctor(repair=True).problems == []
    assert file_of(vault, memory).exists()


def test_a_renamed_file_is_not_a_deleted_one(vault, memory):
    file_of(vault, memory).rename(file_of(vault, "backups"))
    vault.sync(embed=False)
    assert is_found(vault)

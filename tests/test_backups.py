import shutil
import threading
import zipfile

import pytest
from databases import another_database
from kitchen import NOTES, STEEPS, claim, publish

from citevault import CitevaultError, Vault


@pytest.fixture
def filled(configured, write):
    vault = configured('[store]\ndatabase = "../elsewhere/state.db"\n[wiki]\nstubs = true')
    vault.add(write(NOTES), embed=False)
    publish(vault, "Green tea", claim(STEEPS))
    vault.memory.remember("The tin is on the top shelf.", approve=True)
    return vault


def test_a_backup_made_during_writes_restores_whole_and_apart(filled, tmp_path, cli):
    done = threading.Event()

    def keep_writing():
        for number in range(1000):
            if not done.is_set():
                filled.memory.remember(f"Jar {number} is full.")

    page = filled.path / "wiki/self/Green tea.md"
    page.write_text(page.read_text(encoding="utf-8") + "\nMy own remark.\n", encoding="utf-8")
    writer = threading.Thread(target=keep_writing)
    writer.start()
    made = cli("backup", tmp_path / "b.zip", "--json")
    done.set()
    writer.join()
    assert made.returncode == 0
    assert (tmp_path / "b.zip").stat().st_mode & 0o077 == 0
    another_database()
    assert cli("restore", tmp_path / "b.zip", tmp_path / "copy").returncode == 0
    with Vault.open(tmp_path / "copy") as copy:
        assert copy.doctor().problems == []
        assert "My own remark." in copy.wiki.page("Green tea").text
        assert len(copy.wiki.history("Green tea").revisions) == 2
        assert copy.search("top shelf", mode="keyword").hits[0].kind == "memory"
        copy.wiki.archive("Green tea")
    assert len(filled.wiki.pages().pages) == 1


def test_a_lost_database_is_restored_in_place_and_later_edits_survive(filled, tmp_path):
    filled.backup(tmp_path / "b.zip")
    for refused in (
        lambda: filled.backup(tmp_path / "b.zip"),
        lambda: Vault.restore(tmp_path / "b.zip", filled.path),
    ):
        with pytest.raises(CitevaultError, match=r"is there already|is not empty"):
            refused()
    filled.close()
    shutil.rmtree(tmp_path / "elsewhere", ignore_errors=True)
    another_database()
    page = filled.path / "wiki/self/Green tea.md"
    page.write_text(page.read_text(encoding="utf-8") + "\nWritten later.\n", encoding="utf-8")
    assert "Green tea.md differs" in Vault.restore(tmp_path / "b.zip", filled.path).warnings[0]
    with Vault.open(filled.path) as vault:
        assert "Written later." in vault.wiki.page("Green tea").text
        assert vault.doctor().problems == []


@pytest.mark.parametrize("damage", ["cut", "altered", "escaping"])
def test_a_damaged_backup_restores_nothing(filled, tmp_path, damage):
    good, bad = tmp_path / "good.zip", tmp_path / "bad.zip"
    filled.backup(good)
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(bad, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            if damage == "altered":
                data = data.replace(b"two minutes", b"ten minutes")
            if damage == "escaping":
                name, data = (
                    name.replace("wiki/self", "wiki/self/../../.."),
                    data.replace(b'"wiki/self', b'"wiki/self/../../..')
                    if name == "backup.json"
                    else data,
                )
            target.writestr(name, data)
    if damage == "cut":
        bad.write_bytes(good.read_bytes()[:-100])
    with pytest.raises(CitevaultError, match="not a whole backup"):
        Vault.restore(bad, tmp_path / "copy")
    assert not (tmp_path / "copy").exists()

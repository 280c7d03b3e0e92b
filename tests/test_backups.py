import hashlib
import json
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest
from compatibility import stored
from databases import another_database, sql
from killing import killing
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


def test_a_backup_holds_the_index_page_with_a_persons_words(filled, tmp_path):
    index = filled.path / "wiki/index.md"
    index.write_bytes(b"Start here.\n\n" + index.read_bytes())
    filled.backup(tmp_path / "b.zip")
    another_database()
    Vault.restore(tmp_path / "b.zip", tmp_path / "copy")
    assert (tmp_path / "copy/wiki/index.md").read_bytes() == index.read_bytes()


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


def steps_until_done(statement, after_kill):
    """Run a statement in real processes, which are killed at a later step each time."""
    with killing(statement) as is_killed_at:
        step = 0
        while is_killed_at(step):
            after_kill()
            step += 1
    return step


def holding(folder, words):
    """The files below a folder that have these words, also inside a ZIP file of any name."""
    return sorted(
        file
        for file in folder.rglob("*")
        if file.is_file() and (words in file.read_bytes() or file.read_bytes().startswith(b"PK"))
    )


def assert_whole(folder):
    with Vault.open(folder) as copy:
        assert STEEPS in copy.wiki.page("Green tea").text
        assert len(copy.memory.list().memories) == 1
        assert copy.doctor().problems == []


@pytest.mark.parametrize("has_settings", [False, True])
def test_a_killed_restore_is_whole_or_no_vault_and_can_be_run_again(filled, tmp_path, has_settings):
    backup, folder = tmp_path / "b.zip", tmp_path / "copy"
    filled.backup(backup)

    def start_afresh():
        shutil.rmtree(folder, ignore_errors=True)
        another_database()
        if has_settings:
            folder.mkdir()
            (folder / "citevault.toml").touch()

    def finish():
        written = {
            file.name for file in folder.rglob("*") if file.is_file() and file.stat().st_size
        }
        if written - {"node", "node.place"}:  # looking into PostgreSQL makes those
            with pytest.raises(CitevaultError, match="has not finished"):
                Vault.open(folder, create=True)
        Vault.restore(backup, folder)
        assert_whole(folder)
        start_afresh()

    start_afresh()
    assert steps_until_done(f"Vault.restore({str(backup)!r}, {str(folder)!r})", finish) > 8
    assert_whole(folder)


def test_a_killed_backup_leaves_no_copy_of_the_database(filled, tmp_path):
    filled.memory.remember("My locker is the quokka one.", private=True)
    backup, before = tmp_path / "out/b.zip", holding(tmp_path, b"quokka")
    backup.parent.mkdir()

    def look():
        if backup.exists():  # it was killed just after it had finished
            assert "state.db" in zipfile.ZipFile(backup).namelist()
            backup.unlink()
        assert list(backup.parent.iterdir()) == []
        assert holding(tmp_path, b"quokka") == before

    assert steps_until_done(f"Vault.open({str(filled.path)!r}).backup({str(backup)!r})", look) > 4
    assert sql(filled, "SELECT path, kind FROM exports") == [(str(backup), "backup")]


def test_a_killed_migration_leaves_no_database_or_a_whole_one(filled, tmp_path):
    target = tmp_path / "out/new.db"

    def look():
        if target.exists():  # it was killed just after it had finished
            with closing(sqlite3.connect(target)) as db:
                assert db.execute("SELECT count(*) FROM memories").fetchone() == (1,)
                assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
            target.unlink()
        assert [file for file in target.parent.glob("*") if file.stat().st_size] == []

    statement = f"Vault.open({str(filled.path)!r}).migrate({str(target)!r})"
    assert steps_until_done(statement, look) > 2
    assert target.exists()
    look()


def test_where_a_file_cannot_be_named_later_a_backup_is_still_whole(filled, tmp_path, monkeypatch):
    monkeypatch.setattr("citevault.store.whole_files._DESCRIPTORS", "/no/such/folder")
    (filled.path / "citevault-sources.jsonl").touch()
    filled.backup(tmp_path / "b.zip")
    another_database()
    Vault.restore(tmp_path / "b.zip", tmp_path / "copy")
    assert (tmp_path / "copy/citevault-sources.jsonl").exists()
    assert_whole(tmp_path / "copy")
    assert list(tmp_path.rglob("*.unfinished")) == []


def test_a_backup_has_no_trace_of_deleted_text(filled, tmp_path):
    filled.jobs.ingest({"a.md": b"Wombats dig. " * 5000})
    sql(filled, "DELETE FROM uploads")
    filled.backup(tmp_path / "b.zip")
    assert b"Wombats" not in zipfile.ZipFile(tmp_path / "b.zip").read("state.db")


def test_a_backup_of_the_first_release_restores(tmp_path, server):
    stored.load(stored.VAULTS / "0.1.0", tmp_path, server.url)
    old = tmp_path / "vault"
    (old / ".citevault/state.db").rename(old / "state.db")
    held = {f.relative_to(old).as_posix(): f.read_bytes() for f in old.rglob("*") if f.is_file()}
    digests = {name: f"sha256:{hashlib.sha256(data).hexdigest()}" for name, data in held.items()}
    manifest = {"format": 1, "time": "2026-12-29T01:42:19+00:00", "files": digests}
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as zipped:
        for name, data in {"backup.json": json.dumps(manifest), **held}.items():
            zipped.writestr(name, data)

    Vault.restore(tmp_path / "b.zip", tmp_path / "copy")

    with Vault.open(tmp_path / "copy") as copy:
        assert "Backups run Friday." in [m.content for m in copy.memory.list().memories]
        assert copy.search("kettle", mode="keyword").hits
        assert copy.doctor().problems == []


def test_a_migration_to_postgresql_that_is_killed_midway_can_be_run_again(filled, request):
    if not request.config.getoption("postgres"):
        pytest.skip("It needs PostgreSQL.")
    url = request.getfixturevalue("cluster").empty()
    dies_midway = "lambda _, done, total: done > total / 2 and os.kill(os.getpid(), 9)"
    statement = f"Vault.open({str(filled.path)!r}).migrate({url!r}, progress={dies_midway})"
    with killing(statement) as is_killed_at:
        assert is_killed_at(1000)
    assert filled.migrate(url).rows["memories"] == 1

import shutil
import subprocess
import sys

from databases import sql
from kitchen import NOTES, STEEPS, claim, publish, swap, titles
from model_server import eventually
from serving import Served

from citevault import Vault
from citevault.worker import watcher


def indexed(vault):
    """As of the last sync: unlike a search, this refreshes nothing."""
    return {file.source: file.digest for file in vault.status().files if file.status == "indexed"}


def test_edits_moves_and_new_folders_are_followed_and_vectors_filled_in(write, tmp_path):
    notes = write(NOTES)
    with Vault.open(notes / "vault", create=True) as vault:  # inside the folder that it watches
        vault.add(notes, exclude="serve.log", embed=False)
        page = publish(vault, "Green tea", claim(STEEPS))
        with Served(vault) as served:
            eventually(lambda: vault.status().pending_vectors == 0)
            before = indexed(vault)
            write(
                {"tea.md.tmp": NOTES["tea.md"] + "\nIt is pale.\n", "deep/new.md": "Otters float."}
            )
            (notes / "tea.md.tmp").replace(notes / "tea.md")
            (notes / "kettle.md").rename(notes / "pot.md")
            (notes / "bread.md").unlink()
            names = {"notes/tea.md", "notes/pot.md", "notes/deep/new.md"}
            eventually(lambda: indexed(vault).keys() == names)
            eventually(lambda: indexed(vault)["notes/tea.md"] != before["notes/tea.md"])
            eventually(lambda: vault.status().pending_vectors == 0)

            later, single = write({"a.md": "Seals."}, "later"), write({"one.md": "One."}, "lone")
            vault.add(later, single / "one.md", embed=False)
            first = indexed(vault)["one.md"]
            write({"b.md": "Whales."}, "later")
            write({"one.md": "Another one."}, "lone")
            eventually(lambda: "later/b.md" in indexed(vault) and indexed(vault)["one.md"] != first)

            page.write_text(
                page.read_text(encoding="utf-8") + "\nMy own remark.\n", encoding="utf-8"
            )
            # Any reading of the page through the vault would take the edit in by itself.
            eventually(lambda: sql(vault, "SELECT count(*) FROM revisions") == [(2,)])

            shutil.move(later, tmp_path / "unmounted")
            eventually(lambda: vault.status().counts["unavailable"] == 2)
            shutil.move(tmp_path / "unmounted", later)
            eventually(lambda: vault.status().counts["unavailable"] == 0)
            assert {job.kind for job in vault.jobs.list().jobs} == {"embed"}
            assert '"level": "error"' not in served.log


def test_mcp_keeps_its_folders_current_and_compiles_if_so_set(configured, write):
    vault, notes = configured("[watch]\ncompile = true\nquiet_seconds = 0"), write(NOTES)
    vault.add(notes, embed=False)
    swap(notes / "tea.md", "two minutes", "three minutes")
    command = [sys.executable, "-m", "citevault", "mcp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        eventually(
            lambda: [j for j in vault.jobs.list(state="succeeded").jobs if j.kind == "compile"]
        )
    assert process.returncode == 0
    items = vault.review.items().items
    assert titles(items) == ["Green tea", "Kettle", "Sourdough"]
    assert {item.author for item in items} == {"citevault"}


def test_a_folder_that_is_being_added_is_left_to_whoever_adds_it(offline, write, monkeypatch):
    monkeypatch.setattr(watcher, "TICK_SECONDS", 0.05)
    ticks = []
    watching = watcher.Watcher(offline)
    monkeypatch.setattr(watching, "_follow_up", lambda: ticks.append(None))

    def let_it_look(phase, done, total):
        if phase == "Reading" and not ticks:
            watching.start()
            eventually(lambda: len(ticks) > 1)

    try:
        added = offline.add(write(NOTES), embed=False, progress=let_it_look)
    finally:
        watching.stop()
        assert watching.wait_until_stopped(30)
    assert ticks and {file.status for file in added.files} == {"added"}

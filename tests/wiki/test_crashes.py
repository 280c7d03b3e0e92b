"""A publication is whole or absent, whatever stops it."""

import itertools
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from databases import sql
from kitchen import HOLDS, NOTES, claim, states, swap

from citevault import CitevaultError, Vault

# It kills itself at its Nth step: an SQL statement that changes something, or a file operation.
PUBLISHER = """
import os, signal, sqlite3, sys
from citevault import Vault
import citevault.wiki.review_handler, citevault.wiki.import_edits, filelock

def publish(path, last):
    steps = iter(range(last, -1, -1))
    def step():
        if not next(steps):
            os.kill(os.getpid(), signal.SIGKILL)
    def on_sql(sql):
        if sql.startswith(("INSERT", "UPDATE", "DELETE", "COMMIT")) and sql[:26] not in seen:
            seen.update([sql[:26]] if sql != "COMMIT" else [])
            step()
    def connect(*arguments, real=sqlite3.connect, **options):
        connection = real(*arguments, **options)
        connection.set_trace_callback(on_sql)
        return connection
    def on_event(event, arguments):
        if event in ("os.rename", "os.remove") or (event == "open" and arguments[1] == "w"):
            step()
    seen, sqlite3.connect = set(), connect
    sys.addaudithook(on_event)
    with Vault.open(path) as vault:
        vault.review.approve_all()

for line in sys.stdin:
    if not (child := os.fork()):
        publish(sys.argv[1], int(line))
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.fixture
def batch(vault, notes):
    """One page to replace and two to make."""
    vault.wiki.compile(topic="Kettle", auto_approve=True)
    swap(notes / "kettle.md", "two litres", "three litres")
    assert len(vault.wiki.compile().drafts) == 3


def is_published(path):
    """Every face of the vault must give the same answer."""
    with Vault.open(path) as vault:
        listed = json.loads((path / "packs/current/index.json").read_text())["pages"]
        signs = {
            len(list((path / "wiki/self").glob("*.md"))) == 3,
            "three litres" in (path / "wiki/self/Kettle.md").read_text(),
            not list((path / "wiki/.drafts").glob("*.md")),
            len(listed) == 3,
            len(states(vault)) == 3,
            not vault.review.items().items,
            bool(vault.wiki.graph().edges),
            "page" in {hit.kind for hit in vault.search("larder", mode="keyword").hits},
        }
        assert len(states(vault)) in (1, 3)
        assert "outside" not in {r.change for r in vault.wiki.history("Kettle").revisions}
        assert vault.doctor().problems == list(path.rglob("*.tmp")) == []
    [published] = signs
    return published


@pytest.mark.sqlite_only
def test_a_process_killed_at_any_step_leaves_the_batch_whole_or_absent(vault, batch, tmp_path):
    vault.close()
    copy, outcomes = tmp_path / "copy", []
    command = [sys.executable, "-c", PUBLISHER, copy]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as publisher:
        for step in itertools.count():
            shutil.rmtree(copy, ignore_errors=True)
            shutil.copytree(vault.path, copy)
            print(step, file=publisher.stdin, flush=True)
            code = int(publisher.stdout.readline())
            outcomes.append(is_published(copy))
            if code != -signal.SIGKILL:
                break
    assert code == 0
    assert outcomes == sorted(outcomes)
    assert outcomes.count(False) > 15 and outcomes.count(True) > 15


def test_an_edit_made_between_a_crash_and_the_next_open_is_kept(vault, batch):
    (blocker := vault.path / "wiki/self/Green tea.md").mkdir()
    with pytest.raises(CitevaultError, match="behind its database"):
        vault.review.approve_all()
    swap(vault.path / "wiki/self/Kettle.md", "# Kettle\n", "# Kettle\n\nOurs has a dent.\n")
    blocker.rmdir()
    assert len(states(vault)) == 3
    assert "Ours has a dent." in (vault.path / "wiki/self/Kettle.md").read_text()
    assert vault.doctor().problems == []


def test_a_folder_that_cannot_be_written_fails_clearly_and_loses_nothing(cli, vault, batch):
    shutil.rmtree(vault.path / "packs")
    (vault.path / "packs").touch()
    done = cli("review", "approve", "--all", "--json")
    assert (done.returncode, done.json["error"]["code"]) == (2, "store_error")
    assert "Nothing is lost" in done.json["error"]["hint"]
    (vault.path / "packs").unlink()
    assert is_published(vault.path)


@pytest.mark.sqlite_only
def test_a_full_disk_fails_clearly_and_loses_nothing(vault, batch):
    def fill():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    vault.close()
    command = [sys.executable, "-B", "-m", "citevault", "review", "approve", "--all", "--json"]
    done = subprocess.run(command, preexec_fn=fill, capture_output=True, env=os.environ)
    assert json.loads(done.stdout)["error"]["code"] == "store_error"
    assert not is_published(vault.path)


def test_of_racing_approvals_of_one_page_exactly_one_wins(cli, vault, notes):
    item = vault.wiki.propose("Kettle", [claim(HOLDS, "notes/kettle.md")]).id
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: cli("review", "approve", item), range(4)))
    assert sorted(run.returncode for run in runs) == [0, 1, 1, 1]
    assert len(vault.wiki.history("Kettle").revisions) == 1


@pytest.mark.parametrize("approved", [False, True])
def test_racing_compiles_leave_no_draft_that_can_never_be_approved(
    reading, server, write, approved
):
    def overtake(request):
        vault.wiki.compile(topic="Kettle", quote=True, auto_approve=approved)
        return {"sections": [{"heading": "About", "claims": [request.claim(HOLDS, HOLDS)]}]}

    vault, server.script = reading(server.settings(role="heavy")), overtake
    vault.add(write(NOTES), embed=False)
    assert vault.wiki.compile(topic="Kettle").failed == []
    assert len(vault.review.items().items) == 1

    vault.wiki.compile(topic="Kettle", quote=True)

    assert vault.review.approve_all().refused == []
    assert states(vault) == {"Kettle": "current"}


def test_doctor_names_damage_and_rebuilds_what_is_derived(vault, wiki):
    (vault.path / "packs/current/llms.txt").write_text("junk")
    sql(vault, "UPDATE passages SET text = 'junk' WHERE text LIKE '%larder%'")
    subjects = {"packs/current/llms.txt", "notes/bread.md", "wiki/self/Sourdough.md"}
    assert {problem.subject for problem in vault.doctor().problems} == subjects
    assert vault.doctor(repair=True).problems == []

"""Several processes in folders of their own, on one PostgreSQL."""

import json
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections import Counter
from contextlib import ExitStack

import pytest
from casework import asked, refused
from databases import Cluster, sql
from kitchen import NOTES, STEEPS, claim, publish, swap
from live import NO_SMALL_MODELS
from model_server import eventually
from serving import Served, ended, program, refusal

from citevault import Vault

NAMES = [f"Pump {first}{second}" for first in "ABC" for second in "aeio"]
HOLDS_THE_TURN = """
import os, signal, sys
from citevault import CitevaultError, Vault
from citevault.vault import context_of
try:
    with context_of(Vault.open(sys.argv[1])).db.write() as tx:
        tx.run("INSERT INTO exclusions (path, purged) VALUES ('late', FALSE)")
        print(flush=True)
        os.kill(os.getpid(), signal.SIGSTOP)
except CitevaultError as error:
    print(error.code)
"""


@pytest.fixture(scope="module")
def cluster():
    """Its own, since it is stopped."""
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def node(cluster, server, stack, tmp_path):
    """The first that is opened keeps the files."""
    store = f"[store]\ndatabase = {json.dumps(cluster.prepared())}\nlease_seconds = 4\n"
    models = f"{server.settings(role='heavy')}concurrency = 2\n{server.settings(role='reviewer')}"

    def open_node(name):
        (folder := tmp_path / name / "vault").mkdir(parents=True)
        (folder / "citevault.toml").write_text(NO_SMALL_MODELS + store + models, encoding="utf-8")
        return stack.enter_context(Vault.open(folder))

    return open_node


@pytest.fixture
def work(stack):
    def start(vault):
        worker = stack.enter_context(program(vault, "worker", log=vault.path.parent / "log"))
        stack.callback(worker.kill)
        return worker

    return start


@pytest.fixture
def writer(server):
    """A model that writes each page only when the test has allowed one more."""
    server.pages, server.allowed = [], threading.Semaphore(0)

    def script(request):
        [purpose] = request.body["response_format"]["json_schema"]["schema"]["properties"]
        if purpose != "sections":
            return {purpose: []}
        server.pages.append(request.material.partition("\n")[0])
        server.allowed.acquire(timeout=120)
        quote = re.findall(r"\d+\| ([^#\n]+\.)", request.material)[0]
        return {"sections": [{"heading": "About", "claims": [request.claim(quote, quote)]}]}

    server.script = script
    return server


def uploaded(vault, client):
    texts = {name: f"# {name}\n\n{name} is a device in the cellar.\n" for name in NAMES}
    files = [("file", (f"{name}.md", text.encode())) for name, text in texts.items()]
    assert ended(vault, client.post("/api/ingest", files=files)).state == "succeeded"


def drafts(vault):
    return sorted(item.title for item in vault.review.items().items)


def test_a_compile_outlives_a_kill_a_pause_and_a_restart(node, cluster, stack, work, writer):
    keeper, other, first, second = map(node, "abcd")
    servers = [stack.enter_context(Served(vault, "--no-jobs")) for vault in (keeper, other)]
    ana = servers[1].enrol("ana", operator=True)
    at_keeper = servers[0].client(ana.token)
    killed, paused = work(first), work(second)
    uploaded(keeper, ana)
    job = at_keeper.post("/api/compile").json()["job"]
    writer.allowed.release(2)
    eventually(lambda: len(writer.pages) == 4)  # each worker is in a call
    memory = ana.post("/api/remember", json={"content": "The cellar floods."}).json()["id"]

    killed.kill()
    paused.send_signal(signal.SIGSTOP)
    work(first)
    eventually(lambda: keeper.jobs.show(job).attempts == 2 and len(writer.pages) > 4)
    cluster.stop()
    writer.allowed.release(100)
    cluster.start()
    paused.send_signal(signal.SIGCONT)

    receipt = ended(keeper, job)
    assert set(Counter(writer.pages).values()) == {1}
    assert receipt.state == "failed" and "before the job was interrupted" in receipt.error.message
    assert ended(keeper, keeper.jobs.retry(job).id).state == "succeeded"
    assert drafts(other) == [*NAMES, "The cellar floods."] and keeper.jobs.show(job) == receipt
    assert ana.get(f"/api/review/{memory}").status_code == 200

    assert len(other.review.approve_all().published) == len(NAMES) + 1
    eventually(lambda: len([*(keeper.path / "wiki/self").glob("*.md")]) == len(NAMES))
    eventually(lambda: all(job.ended for job in keeper.jobs.list().jobs))
    assert keeper.doctor().problems == other.doctor().problems == []
    assert [path for vault in (other, first, second) for path in vault.path.rglob("*.md")] == []
    logs = [served.log for served in servers] + [
        (v.path.parent / "log").read_text() for v in (first, second)
    ]
    assert paused.poll() is None and not any("crashed" in log for log in logs)
    first.tokens.revoke("ana")
    assert [refusal(client.get("/api/me"))[0] for client in (ana, at_keeper)] == [401, 401]


def test_a_paused_helper_loses_its_share_and_cannot_commit_it(node, work, writer, write):
    keeper, other = node("a"), node("b")
    keeper.add(write({f"{n}.md": f"# {n}\n\n{n} is a device in the cellar.\n" for n in NAMES}))
    job = keeper.jobs.compile().id
    work(keeper)
    eventually(lambda: len(writer.pages) == 1)
    helper = work(other)
    eventually(lambda: len(writer.pages) == 2)

    helper.send_signal(signal.SIGSTOP)
    writer.allowed.release(100)
    receipt = ended(keeper, job)
    helper.send_signal(signal.SIGCONT)
    helper.terminate()  # it first finishes what it was doing

    assert helper.wait(60) == 0 and receipt.attempts == 1
    assert len(receipt.result["drafts"]) == len(drafts(keeper)) == len(NAMES) - 1
    assert len(writer.pages) == len(NAMES) and len(receipt.result["failed"]) == 1


def test_a_process_paused_while_it_writes_holds_up_nobody_and_cannot_commit(node, stack):
    keeper, other = node("a"), node("b")
    command = [sys.executable, "-c", HOLDS_THE_TURN, other.path]
    paused = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(paused.kill)
    paused.stdout.readline()

    keeper.tokens.create("ana")
    paused.send_signal(signal.SIGCONT)

    assert paused.stdout.read() == "store_error\n"
    assert sql(keeper, "SELECT * FROM exclusions") == []


def test_an_edit_on_an_absent_keeper_undoes_no_purge_of_another_node(node, write):
    keeper, other = node("a"), node("b")
    keeper.add(write(NOTES))
    page = publish(keeper, "Green tea", claim(STEEPS))
    swap(page, "# Green tea\n", "# Green tea\n\nMine.\n")
    other.remove("notes/tea.md", purge=True)
    assert (
        "not watching" in other.keeper().warnings[0] and "not watching" in other.check().warnings[0]
    )

    view = keeper.wiki.page("Green tea")

    assert "Your edit is in" in view.warnings[0] and STEEPS not in view.text + page.read_text()
    [kept] = (keeper.path / ".citevault/kept").iterdir()
    assert "Mine." in kept.read_text() and keeper.doctor().problems == []


def test_the_one_slot_of_cases_holds_across_nodes(node):
    node("a").cases.investigate(asked(), background=True)
    with refused("conflict", "holds the slot"):
        node("b").cases.investigate(asked())


def test_only_the_keeper_reads_the_folders_and_another_can_take_its_place(node, work, write):
    keeper, other, notes = node("a"), node("b"), write(NOTES)
    keeper.add(notes)
    page = publish(keeper, "Green tea", claim(STEEPS))
    work(other)
    by_path, sent = keeper.jobs.ingest(notes).id, keeper.jobs.ingest({"a.md": b"Text."}).id
    assert (ended(keeper, sent).state, keeper.jobs.show(by_path).state) == ("succeeded", "queued")
    with refused("conflict", "Only the node"):
        other.add(notes)
    moved = notes.rename(notes.with_name("away"))
    assert "another node" in other.sync(embed=False).warnings[0]
    assert {hit.state for hit in other.search("tea").hits} == {"current"}
    moved.rename(notes)

    assert other.keeper(take_over="second").here and keeper.keeper().name == "second"
    swap(other.path / "wiki/self/Green tea.md", "# Green tea\n", "# Green tea\n\nMine.\n")
    assert "Mine." in other.wiki.page("Green tea").text and "Mine." not in page.read_text()

    assert "is now in" in keeper.keeper(take_over="first").warnings[0]
    assert "Mine." in page.read_text() and keeper.doctor().problems == []
    assert len(keeper.wiki.history("Green tea").revisions) == 2


def test_a_copy_of_the_keepers_folder_is_another_node_and_a_moved_one_is_the_same(node, tmp_path):
    keeper = node("keeper")
    keeper.close()
    with Vault.open(shutil.copytree(keeper.path, tmp_path / "copy")) as copy:
        assert not copy.keeper().here
    with Vault.open(keeper.path.rename(tmp_path / "moved")) as moved:
        assert moved.keeper().here

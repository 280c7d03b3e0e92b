"""Jobs on real workers, with real kills."""

import json
import re
import signal
import sqlite3
from collections import Counter
from contextlib import closing

import psutil
import pytest
from agent import session
from kitchen import NOTES, titles
from model_server import eventually
from serving import Served, ended, has_ended, program

from citevault import CitevaultError

QUIET = '[watch]\nenabled = false\n[encoders]\ndownload = false\nfolder = "no-models"\n'
PAGES = ["Green tea", "Kettle", "Sourdough"]


@pytest.fixture
def work(tmp_path):
    """Start a `citevault worker`."""
    started = []

    def start(vault, **env):
        started.append(program(vault, "worker", log=tmp_path / "worker.log", env=env))
        return started[-1]

    yield start
    for worker in started:
        worker.kill()
        worker.communicate()


@pytest.fixture
def kitchen(configured, server, write):
    """A vault whose model writes three pages, and hangs over the second until it is released."""

    def script(request):
        [purpose] = request.body["response_format"]["json_schema"]["schema"]["properties"]
        if purpose != "sections":
            return {purpose: []}
        server.pages.append(request.material)
        if len(server.pages) == 2:
            request.hang()
        quote = re.findall(r"\d+\| ([^#\n]+\.)", request.material)[0]
        return {"sections": [{"heading": "About", "claims": [request.claim(quote, quote)]}]}

    server.script, server.pages = script, []
    vault = configured(server.settings(role="heavy") + QUIET)
    vault.add(write(NOTES), embed=False)
    return vault


def hanging(server):
    eventually(lambda: len(server.pages) == 2)


def drafted(receipt):
    return [output.subject for output in receipt.outputs if output.action == "proposed a page"]


def test_a_kill_during_a_compile_repeats_no_call_until_someone_retries(kitchen, server, work):
    job, first = kitchen.jobs.compile().id, work(kitchen)
    hanging(server)
    work(kitchen)
    first.kill()
    receipt = ended(kitchen, job)
    assert (receipt.state, receipt.attempts) == ("failed", 2)
    assert "before the job was interrupted" in receipt.error.message
    assert set(Counter(server.pages).values()) == {1}
    assert sorted(drafted(receipt)) == sorted(item.id for item in kitchen.review.items().items)
    assert len(drafted(receipt)) == 2

    again = ended(kitchen, kitchen.jobs.retry(job).id)
    assert (again.state, again.retry_of, kitchen.jobs.retry(job).id) == ("succeeded", job, again.id)
    assert titles(kitchen.review.items().items) == PAGES
    calls = {call.id: call for call in kitchen.log().calls}
    refused = calls[calls[max(calls)].retry_of]
    assert (refused.failure, calls[refused.retry_of].state) == ("not_repeated", "unknown")
    assert kitchen.jobs.show(job) == receipt


def test_a_kill_during_ingests_loses_no_acknowledged_job_and_repeats_none(
    configured, plug_in, tmp_path
):
    vault, gate = configured(QUIET), tmp_path / "gate"
    waits = f"\n import time\n while not os.path.exists({str(gate)!r}): time.sleep(0.01)\n"
    env = plug_in(f"{waits} return Extraction(document.data.decode())")
    with Served(vault, env=env) as served:
        ana, jobs = served.enrol("ana"), []
        for n in range(6):
            files = [("file", (f"{n}.md", b"Plain.")), ("file", (f"{n}.odd", b"Odd %d." % n))]
            jobs.append(ana.post("/api/ingest", files=files).json()["job"])
        eventually(lambda: vault.status().counts["indexed"] == 2)
    gate.touch()
    with Served(vault, env=env):
        receipts = [ended(vault, job) for job in jobs]
    assert [(r.state, r.attempts) for r in receipts] == [("succeeded", 2)] * 2 + [
        ("succeeded", 1)
    ] * 4
    outputs = [(output.action, output.subject) for r in receipts for output in r.outputs]
    assert outputs == [
        ("added", f"uploads/ana/{n}.{kind}") for n in range(6) for kind in ("md", "odd")
    ]
    assert vault.doctor().problems == []


def test_a_cancelled_job_commits_nothing_more_and_its_late_response_is_kept(
    kitchen, server, work, cli
):
    job = kitchen.jobs.compile().id
    work(kitchen)
    hanging(server)
    assert "Drafting" in cli("jobs").stdout
    assert cli("jobs", "cancel", job, "--json").json["state"] == "cancelled"
    server.release.set()
    assert ended(kitchen, kitchen.jobs.audit().id).state == "succeeded"  # it waits for the lane
    assert (len(kitchen.review.items().items), len(server.pages)) == (1, 2)
    assert ended(kitchen, cli("jobs", "retry", job, "--json").json["id"]).state == "succeeded"
    assert len(server.pages) == 3
    assert "proposed a page" in cli("jobs", "show", job).stdout


def test_a_revoked_token_ends_its_stream_and_its_jobs_but_a_rotated_one_does_not(kitchen, server):
    with Served(kitchen) as served:
        rights = {"agent": True, "scopes": ["read", "compile"]}
        bot, other = served.enrol("bot", **rights), served.enrol("other", **rights)
        running = bot.post("/api/compile").json()["job"]
        hanging(server)
        queued, rotated = bot.post("/api/audit"), other.post("/api/audit")
        with bot.stream("GET", f"/api/jobs/{running}/events") as stream:
            lines = (line for line in stream.iter_lines() if line.startswith("data:"))
            assert json.loads(next(lines)[5:])["state"] == "running"
            kitchen.tokens.revoke("bot")
            kitchen.tokens.create("other")
            assert json.loads([*lines][-1][5:])["error"]["code"] == "unauthenticated"
        server.release.set()
        for job in (running, queued):
            assert "revoked" in ended(kitchen, job).error.message
        assert (ended(kitchen, rotated).state, ended(kitchen, rotated).generation) == (
            "succeeded",
            1,
        )
    assert len(kitchen.review.items().items) == 1
    with pytest.raises(CitevaultError, match="cannot run again"):
        kitchen.jobs.retry(running)


def test_a_shutdown_waits_for_the_call_and_hands_the_job_on(kitchen, server, work):
    with Served(kitchen) as served:
        job = kitchen.jobs.compile().id
        hanging(server)
        served.process.send_signal(signal.SIGTERM)
        eventually(lambda: '"stopping"' in served.log)
        server.release.set()
        assert served.process.wait(60) == 0
        assert '"error"' not in served.log
    waiting = kitchen.jobs.show(job)
    assert waiting.state == "queued"
    assert "No worker" in waiting.warnings[0]
    work(kitchen)
    receipt = ended(kitchen, job)
    assert (receipt.state, len(drafted(receipt)), len(server.pages)) == ("succeeded", 3, 3)
    assert [phase.attempt for phase in receipt.phases if phase.name == "Drafting"] == [1, 2]


def test_a_server_outlives_its_worker_but_not_the_other_way_round(kitchen, server, tmp_path):
    with Served(kitchen) as served:
        job = kitchen.jobs.compile().id
        hanging(server)
        [first] = psutil.Process(served.process.pid).children()
        (tmp_path / "json.py").write_text("raise SystemExit('The current folder was imported.')")
        first.kill()
        assert served.client().get("/healthz").is_success
        assert ended(kitchen, job).attempts == 2
        [second] = psutil.Process(served.process.pid).children()
    assert has_ended(second)


def test_jobs_wait_for_a_worker_and_run_by_priority(configured, write, work):
    vault = configured(QUIET)
    vault.add(write(NOTES), embed=False)
    asked = [("low", "Kettle"), ("normal", "Sourdough"), ("high", "Green tea")]
    jobs = [vault.jobs.compile(topic=topic, priority=priority).id for priority, topic in asked]
    assert vault.jobs.compile(topic="Kettle", priority="low").id == jobs[0]
    dropped = vault.jobs.cancel(vault.jobs.compile(topic="Leaves", priority="high").id)
    work(vault)
    assert [ended(vault, job).state for job in jobs] == ["succeeded"] * 3
    assert [item.title for item in vault.review.items().items] == [
        "Green tea",
        "Sourdough",
        "Kettle",
    ]
    assert vault.jobs.show(dropped.id).attempts == 0


def test_a_job_whose_model_fails_stays_visible_as_failed(kitchen, server, work, cli):
    server.script = lambda request: "Not JSON."
    work(kitchen)
    receipt = ended(kitchen, kitchen.jobs.compile(topic="Kettle").id)
    assert (receipt.state, receipt.result["failed"][0]["title"]) == ("failed", "Kettle")
    assert [
        job["id"] for job in cli("jobs", "list", "--state", "failed", "--json").json["jobs"]
    ] == [receipt.id]


def test_a_kind_that_opts_out_is_neither_taken_over_nor_retried(
    kitchen, server, work, write, monkeypatch
):
    once = (
        "import dataclasses\nfrom citevault.jobs.kinds import KINDS\n"
        "KINDS['compile'] = dataclasses.replace(KINDS['compile'], repeatable=False)"
    )
    site = str(write({"sitecustomize.py": once}, "site"))
    job, first = kitchen.jobs.compile().id, work(kitchen, PYTHONPATH=site)
    hanging(server)
    first.kill()
    work(kitchen, PYTHONPATH=site)
    assert (ended(kitchen, job).error.code, len(server.pages)) == ("orphaned", 2)
    retry = program(
        kitchen, "jobs", "retry", job, "--json", log=kitchen.path / "log", env={"PYTHONPATH": site}
    )
    assert b"run only once" in retry.communicate()[0]


@pytest.mark.sqlite_only
def test_a_job_queued_by_another_release_still_runs(configured, write, work):
    vault = configured(QUIET)
    job = vault.jobs.ingest(write(NOTES)).id
    # What a release leaves behind is these rows. Were any part of them to change with the code,
    # the next release's worker would pass them by.
    with closing(sqlite3.connect(vault.path / ".citevault" / "state.db")) as db:
        columns = "name, application_version, queue_name, serialization"
        stored = db.execute(f"SELECT {columns} FROM workflow_status").fetchall()
    assert stored == [("run_job", "1", "folders", "portable_json")]
    work(vault)
    assert len(ended(vault, job).outputs) == 3


@pytest.mark.sqlite_only
def test_a_job_and_its_delivery_commit_together(configured):
    vault = configured(QUIET)
    vault.jobs.audit()
    with closing(sqlite3.connect(vault.path / ".citevault" / "state.db")) as db:
        db.execute(
            "CREATE TRIGGER no BEFORE INSERT ON uploads BEGIN SELECT raise(ABORT, 'full'); END"
        )
        with pytest.raises(CitevaultError, match="full"):
            vault.jobs.ingest({"tea.md": b"Tea."})
        counts = "SELECT (SELECT count(*) FROM jobs), (SELECT count(*) FROM workflow_status)"
        assert db.execute(counts).fetchone() == (1, 1)


def test_long_work_over_stdio_gives_an_id_and_outlives_its_client(kitchen, server):
    [begun] = session(("kb_compile", {}))[1]
    job = begun.structured_content["job"]
    assert begun.structured_content["state"] == "running"
    [status] = session(("kb_status", {"id": job}))[1]
    assert (status.structured_content["attempts"], len(server.pages)) == (2, 3)
    assert len(status.structured_content["outputs"]) == 2


def test_an_upload_that_failed_is_listed_until_it_is_sent_again(configured, work):
    vault = configured(QUIET)
    work(vault)
    ended(vault, vault.jobs.ingest({"tea.md": b"Tea.", "cafe.md": b"caf\xe9"}).id)

    answer = vault.ask("Which of my uploads failed?")

    assert answer.status == "answered" and "files failed: 1" in answer.text
    assert "cafe.md; outcome: failed" in answer.text and "tea.md" not in answer.text
    ended(vault, vault.jobs.ingest({"cafe.md": b"Coffee."}).id)
    assert "No row matches." in vault.ask("Which of my uploads failed?").text

import pytest
from databases import stored
from live import rows

from citevault import CitevaultError


def test_the_host_is_read(reading):
    answer = reading('[readers.host]\ntype = "host"').ask("How is the host doing?")

    assert answer.status == "answered"
    assert all(said in answer.text for said in ("disk: /;", "memory total", "load over", "booted"))


def test_approvals_jobs_and_ingests_are_the_callers_own(reading, as_agent, write):
    vault = reading("")
    vault.add(write({"a.md": "Tea.", "b.md": b"caf\xe9"}), embed=False)
    scribe, other = as_agent("scribe"), as_agent("other", operator=True)
    scribe.memory.remember("The kettle is in the annex.")
    job = scribe.jobs.audit()
    question = "Show my pending approvals, my jobs and my ingested files"

    owners, scribes, others = (who.ask(question) for who in (vault, scribe, other))

    assert "kettle" in owners.text and "file: notes/b.md; outcome: failed" in owners.text
    assert job.id in scribes.text and "waiting for: a reviewer" in scribes.text
    assert job.id not in owners.text and "notes/" not in scribes.text
    assert [read.status for read in others.reads] == ["empty"] * 4


def test_a_purge_reaches_the_reads_of_the_vaults_records(reading):
    vault = reading("")
    memory = vault.memory.remember("The kettle is in the annex.")
    [kept] = vault.ask("What is waiting for my approval?", session_id="talk").retained

    vault.memory.forget(memory.id, purge=True)

    with pytest.raises(CitevaultError, match="purged"):
        vault.operations.show(kept.id)
    assert b"kettle" not in stored(vault)
    assert vault.ask("What is waiting for my approval?").status == "answered"


def test_the_wiring_names_the_kind_of_database_in_use(reading, pytestconfig):
    kind = "PostgreSQL" if pytestconfig.getoption("postgres") else "SQLite"
    assert f"type: {kind}" in rows(reading("").operations.run("vault.wiring"))[0]


def test_log_models_wiring_and_registry(reading, server, write):
    vault = reading(server.settings())
    vault.add(write({"a.md": "Tea is brewed hot.\n\n# More\n\nAnd poured."}), embed=False)
    for _ in range(6):
        vault.ask("How is tea brewed?")
    run = vault.operations.run

    assert len(rows(run("vault.log"))) == 5 and "answers: true" in run("vault.models").text
    assert "Wiring is not health" in run("vault.wiring").text
    assert len(rows(run("vault.operations"))) == len(vault.operations.list().operations)
    assert rows(run("vault.read", {"source": "notes/a.md", "start_line": 3})) == ["And poured."]
    assert run("vault.read", {"source": "notes/b.md"}).status == "unavailable"

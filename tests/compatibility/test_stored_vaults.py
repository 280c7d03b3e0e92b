import pytest
from compatibility import stored
from kitchen import states
from serving import Served, ended

from citevault import Vault

pytestmark = pytest.mark.sqlite_only
RELEASES = [folder.name for folder in sorted(stored.VAULTS.iterdir())]


@pytest.fixture(params=RELEASES)
def readings(request, tmp_path, server):
    return stored.load(stored.VAULTS / request.param, tmp_path, server.url)


@pytest.fixture
def vault(readings, tmp_path):
    with Vault.open(tmp_path / "vault") as vault:
        yield vault


def as_far_as(now, then):
    """Without the fields that results have gained since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_far_as(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [*map(as_far_as, now, then)]
    return now


def test_it_reads_as_it_did_and_the_doctor_finds_no_fault(vault, readings):
    assert readings
    for call, arguments, then in readings:
        assert as_far_as(stored.read(vault, call, arguments), then) == then, (call, arguments)
    assert vault.doctor().problems == []


def test_its_vectors_are_used_as_they_are(vault):
    found = vault.search("baking a loaf", mode="hybrid")
    assert (found.hits[0].source, found.warnings) == ("uploads/owner/bread.md", [])
    assert vault.status().pending_vectors == 0


def test_its_files_are_not_taken_for_edits_and_work_goes_on(vault, write):
    before = vault.wiki.pages().pages
    assert {f.status for f in vault.sync(embed=False).files} == {"unchanged", "skipped"}
    assert vault.wiki.pages().pages == before

    waiting = {item.kind: item.id for item in vault.review.items().items}
    assert vault.review.approve(waiting["page"], waiting["memory"]).refused == []
    assert "Backups run Sunday." in [memory.content for memory in vault.memory.list().memories]
    vault.wiki.rollback("Green tea", revision=1)
    write({"tea.md": "# Green tea\n\nIt is sold out.\n"})
    vault.sync(embed=False)
    assert states(vault)["Storage"] == "stale"
    vault.remove("notes/shop.md", purge=True)
    assert vault.search("five", mode="keyword").hits == []
    assert vault.doctor().problems == []


def test_its_token_is_let_in_and_its_waiting_job_is_run(vault):
    [waiting] = vault.jobs.list(state="queued").jobs
    with Served(vault) as served:
        assert ended(vault, waiting.id).state == "succeeded"
        found = served.client(stored.TOKEN).get("/api/search?q=oolong&mode=keyword")
    assert found.json()["hits"][0]["source"] == "uploads/owner/waiting.md"

import pytest
from databases import sql
from serving import Served, ended

from citevault import CitevaultError

REVIEWER = {"scopes": ["read", "compile", "review"]}
FIVE, EIGHT = (f"School groups pay {n} euros per pupil." for n in (5, 8))


@pytest.fixture
def notes(vault, write):
    folder = write({"bookings.md": f"# Bookings\n\n{FIVE}\n", "desk.md": f"# Desk\n\n{EIGHT}\n"})
    vault.add(folder, embed=False)
    return folder


@pytest.fixture
def conflict(vault, notes):
    [finding] = vault.conflicts.find().findings
    return finding.id


def test_a_dismissal_outlives_moves_and_other_edits_but_not_a_new_value(vault, notes, conflict):
    vault.conflicts.dismiss(conflict)
    (notes / "desk.md").rename(notes / "counter.md")
    (notes / "bookings.md").write_text(f"# Bookings\n\nRing ahead. {FIVE}\n")
    found = vault.conflicts.find()
    assert (found.findings, found.closed) == ([], 1)
    (notes / "counter.md").write_text(f"# Desk\n\n{EIGHT.replace('8', '9')}\n")
    assert [finding.state for finding in vault.conflicts.find().findings] == ["open"]


def test_the_command_lists_resolves_and_reopens(cli, notes):
    listed = cli("conflicts", "--json")
    [finding] = listed.json["findings"]
    assert listed.returncode == 1
    assert [side["claim"]["text"] for side in finding["sides"]] == [FIVE, EIGHT]
    cli("conflicts", "--resolve", finding["id"], "--stands", "notes/desk.md", "--reason", "Raised.")
    shown = cli("conflicts", "--all")
    assert shown.returncode == 0
    assert "notes/desk.md:3" in shown.stdout and "the second stands. Raised." in shown.stdout
    assert cli("conflicts", "--reopen", finding["id"], "--json").json["finding"]["state"] == "open"


def test_a_page_that_states_the_losing_side_is_marked_until_the_conflict_is_reopened(
    vault, conflict
):
    vault.wiki.compile(topic="School groups")
    [draft] = vault.review.items().items
    vault.review.approve(draft.id)
    vault.conflicts.resolve(conflict, "The board raised it.", stands="notes/desk.md")
    page = vault.wiki.page("School groups")
    [decided] = page.decisions
    assert (decided.overruled.page_id, decided.overruled.claim.text) == (page.id, FIVE)
    assert "The board raised it." in " ".join(vault.search("school groups pupil").warnings)
    assert "overruled" in [finding.code for finding in vault.wiki.audit().findings]
    vault.conflicts.reopen(conflict)
    assert vault.wiki.page("School groups").decisions == []


def test_a_doubtful_conflict_comes_last_and_leaves_the_exit_code_alone(vault, write, cli):
    told = "The status bar shows small bits of information in the bottom {} corner of the window."
    notes = {"bar.md": told.format("left"), "window.md": told.format("right")}
    vault.add(write(notes), embed=False)
    shown = cli("conflicts")
    assert shown.returncode == 0
    assert "Open conflicts: none. Doubtful: 1." in shown.stdout
    vault.add(write({"bookings.md": FIVE, "desk.md": EIGHT}, "fees"), embed=False)
    assert [finding.doubtful for finding in vault.conflicts.find().findings] == [False, True]


def test_only_a_person_decides_and_only_what_exists(vault, conflict, as_agent):
    with pytest.raises(CitevaultError, match="review scope"):
        as_agent("helper").conflicts.dismiss(conflict)
    with pytest.raises(CitevaultError, match="no conflict"):
        vault.conflicts.dismiss("0123456789")
    with pytest.raises(CitevaultError, match="neither side"):
        vault.conflicts.resolve(conflict, "So.", stands="notes/other.md")


def test_what_was_taken_out_is_neither_listed_nor_named(vault, write, conflict, as_agent):
    vault.add(write({"merger.md": "The talks go on in private."}, "board"), embed=False)
    vault.conflicts.dismiss(conflict, "See board/merger.md.")
    assert vault.conflicts.list(path="board", closed=True).findings == []
    vault.remove("board/merger.md")
    [finding] = as_agent("helper").conflicts.list(closed=True).findings
    assert "merger" not in finding.decision.reason
    vault.remove("notes/desk.md")
    assert as_agent("helper").conflicts.list(closed=True).findings == []


def test_a_purge_erases_the_conflict_and_its_reason(vault, conflict):
    vault.conflicts.resolve(conflict, "The desk overcharges.", stands="first")
    vault.remove("notes/desk.md", purge=True)
    for table in ("source_conflicts", "conflict_decisions"):
        assert not sql(vault, f"SELECT * FROM {table}")


@pytest.mark.parametrize(
    ("verdict", "state"), [("contradicted", "open"), ("unsupported", "cleared")]
)
def test_the_reviewer_reads_each_conflict_once_when_asked(
    notes, configured, server, verdict, state
):
    vault = configured(server.settings("openai"))
    vault.conflicts.find()
    assert vault.log().calls == []
    server.writes(verdict=verdict)
    for _ in range(2):
        [finding] = vault.conflicts.find(reviewer=True, closed=True).findings
        assert (finding.state, finding.judged_by) == (state, "model")
    [call] = vault.log().calls
    assert FIVE in str(vault.call_record(call.id)) and EIGHT in str(vault.call_record(call.id))
    vault.remove("notes/bookings.md", purge=True)
    assert FIVE not in str(vault.call_record(call.id))


def test_conflicts_are_found_listed_and_dismissed_over_http(vault, notes):
    with Served(vault) as served:
        client = served.enrol("keeper", **REVIEWER)
        job = client.post("/api/conflicts").json()["job"]
        assert ended(vault, job).result["open"] == 1
        [finding] = client.get("/api/conflicts").json()["findings"]
        assert client.post(f"/api/conflicts/{finding['id']}/dismiss").status_code == 200
        assert client.get("/api/conflicts").json()["closed"] == 1

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import pytest
import yaml
from model_server import eventually

from citevault import CitevaultError, Quote

MONDAY, FRIDAY = "Backups run Monday.", "Backups run Friday."


def quotes(found):
    return [hit.quote for hit in found.hits]


def instant():
    time.sleep(0.005)
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    time.sleep(0.005)
    return now


def test_a_proposal_waits_unsearched_and_is_then_cited_with_who_and_when(vault, as_agent):
    scribe = as_agent("scribe")
    proposal = scribe.memory.remember(MONDAY, tags=["#ops"], project="Atlas")
    assert proposal.state == "proposed"
    assert "auto_approve_principals" in proposal.message
    assert (vault.path / f"memory/inbox/{proposal.id}.md").exists()
    assert vault.search("backups").hits == vault.search("backups").warnings == []
    assert proposal.id in scribe.search("backups").warnings[0]
    assert proposal.id in scribe.ask("When do backups run?").warnings[0]
    assert scribe.search("walrus").warnings == []

    vault.review.approve(proposal.id)
    assert list((vault.path / "memory/inbox").iterdir()) == []
    _, front, body = (
        (vault.path / f"memory/committed/{proposal.id}.md").read_text("utf-8").split("---")
    )
    assert (yaml.safe_load(front)["tags"], body.strip()) == (["ops"], MONDAY)
    [hit] = vault.search("Which day is the data copied for safety?", tags="ops").hits
    assert (hit.kind, hit.quote) == ("memory", MONDAY)
    answer = vault.ask("When do backups run?")
    assert answer.text == f"Atlas:\n{MONDAY} [memory/{proposal.id}:1 (scribe, {date.today()})]"
    assert vault.read(hit.source, digest=hit.digest).text == MONDAY
    assert vault.doctor().problems == []


def test_a_repeat_changes_nothing_and_a_change_supersedes_with_history(vault, commit, live):
    first = vault.memory.remember(MONDAY)
    assert vault.memory.remember("  backups run  MONDAY\r\n").id == first.id
    vault.review.approve_all()
    assert vault.memory.remember(MONDAY).state == "duplicate"
    on_monday = instant()

    second = vault.memory.remember(FRIDAY)
    shown = vault.review.show(second.id)
    assert [side.claim.text for side in shown.findings[0].sides] == [FRIDAY, MONDAY]
    assert f"- {MONDAY}" in shown.diff
    assert live() == [MONDAY]
    assert vault.review.approve(second.id).published[0].supersedes == [first.id]
    assert quotes(vault.search("backups")) == [FRIDAY]
    on_friday = instant()

    third = commit(MONDAY)
    assert live() == [MONDAY]
    history = vault.memory.history(second.id).memories
    assert [(m.id, m.state) for m in history] == [
        (first.id, "superseded"),
        (second.id, "superseded"),
        (third, "committed"),
    ]
    for mode in ("keyword", "best"):
        assert quotes(vault.search("backups", as_of=on_friday, mode=mode)) == [FRIDAY]
    [then] = vault.search("backups", as_of=on_monday).hits
    assert (then.source, then.state) == (f"memory/{first.id}", "archived")
    assert vault.search("backups", as_of=str(date.today())).hits[0].source == f"memory/{third}"
    assert vault.search("backups", as_of=str(date.today() - timedelta(1))).hits == []
    assert vault.doctor().problems == []


def test_what_was_recalled_and_is_fed_back_is_a_repeat(vault, commit):
    ids = {commit(MONDAY), commit("The kiln is electric. It takes nine hours to cool.")}
    for recalled in (
        vault.ask("When do backups run?").text,
        vault.memory.brief().text,
        "The kiln is electric.",
    ):
        again = vault.memory.remember(recalled)
        assert (again.state, again.id in ids) == ("duplicate", True)
    assert vault.memory.remember(f"{vault.memory.brief().text}The sink leaks.").state == "proposed"


def test_only_standing_memories_of_one_project_and_visibility_are_repeats(vault, commit):
    first = commit(MONDAY, project="Atlas")
    assert vault.memory.remember(MONDAY, project="atlas").id == first
    others = [{}, {"project": "Birch"}, {"project": "Atlas", "private": True}]
    proposals = [vault.memory.remember(MONDAY, **options) for options in others]
    assert [(p.state, p.findings) for p in proposals] == [("proposed", [])] * 3
    vault.review.reject(proposals[0].id, "Not sure.")
    vault.memory.forget(first)
    assert vault.memory.remember(MONDAY).state == "proposed"
    assert vault.memory.remember(MONDAY, project="Atlas").state == "proposed"


def test_many_at_once_make_one_memory(vault):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(vault.memory.remember, [MONDAY] * 8))
    assert sorted(reply.state for reply in replies) == ["duplicate"] * 7 + ["proposed"]
    assert len({reply.id for reply in replies}) == 1


@pytest.mark.parametrize(
    ("old", "new", "outdates"),
    [
        ("The standup is at 9:30.", "The standup is at 10:00.", True),
        ("The user lives in Berlin.", "The user now lives in Lisbon.", True),
        ("Deploys need a second reviewer.", "Deploys no longer need a second reviewer.", True),
        ("The designer prefers tabs.", "The tester prefers spaces.", False),
        ("The billing service runs on port 8080.", "The search service runs on port 9090.", False),
        ("I live in Berlin", "I live in Lisbon", True),
        ("The freezer is set to -18 C", "The freezer is set to 18 C", True),
        ("I visited Japan in 2019", "I visited Japan in 2023", False),
        ("My phone number is 555-1234", "My work phone number is 555-9876", False),
        ("The locker b12 holds the badges.", "The locker c7 holds the badges.", False),
        ("The user speaks German.", "The user speaks Spanish.", False),
        ("Backups run Monday. They are kept for a year.", FRIDAY, False),
    ],
)
def test_facts_that_only_look_alike_both_stay(commit, live, old, new, outdates):
    commit(old)
    commit(new)
    assert live() == ([new] if outdates else sorted([old, new]))


def test_an_answer_leaves_out_the_look_alikes(vault, commit):
    for number, name in enumerate(["kobax", "kobux", "kodax", "kobix"], 7000):
        commit(f"The {name} service listens on port {number}.")
    [claim] = vault.ask("Which port does the kobux service listen on?").claims
    assert "7001" in claim.text


def test_of_pending_proposals_that_conflict_the_latest_stands(vault, live):
    for day in ("Monday", "Friday", "Sunday"):
        vault.memory.remember(f"Backups run {day}.")
    assert len(vault.review.approve_all().published) == 3
    assert live() == ["Backups run Sunday."]


def test_an_older_proposal_does_not_undo_a_newer_memory_unseen(vault, live):
    older = vault.memory.remember(MONDAY)
    newer = vault.memory.remember(FRIDAY, approve=True)
    [refusal] = vault.review.approve(older.id).refused
    assert newer.id in refusal.reasons[0]
    vault.review.approve(older.id, keep_both=True)
    assert live() == [FRIDAY, MONDAY]


def test_a_reviewers_edit_is_a_new_item_that_says_whose_words_they_are(vault, as_agent):
    first = as_agent("scribe").memory.remember("backups: monday i think")
    edited = vault.review.edit(first.id, MONDAY)
    assert as_agent("scribe").review.show(first.id).successor == edited.id
    with pytest.raises(CitevaultError, match="credential"):
        vault.review.edit(edited.id, "The backup password is hunter22.")
    vault.review.approve(edited.id)
    assert vault.search("backups").hits[0].locator.startswith("scribe as worded by owner")


def test_hand_edits_of_the_files_become_proposals(vault, commit, live):
    file = vault.path / f"memory/committed/{commit(MONDAY)}.md"
    file.write_bytes(
        b"\xef\xbb\xbf" + file.read_bytes().replace(b"Monday", b"Friday").replace(b"\n", b"\r\n")
    )
    assert "awaits review" in vault.sync().warnings[0]
    assert (vault.sync().warnings, live()) == ([], [MONDAY])
    [waiting] = (vault.path / "memory/inbox").iterdir()
    waiting.write_text(waiting.read_text("utf-8").replace("Friday", "Sunday"), "utf-8")
    vault.review.approve_all()
    assert live() == ["Backups run Sunday."]
    assert vault.doctor().problems == []


def test_of_two_edits_of_a_file_the_later_stands(vault, commit, live):
    file = vault.path / f"memory/committed/{commit(MONDAY)}.md"
    for before, after in ((MONDAY, "Nothing is saved."), ("Nothing is saved.", "Tapes are used.")):
        file.write_text(file.read_text("utf-8").replace(before, after), "utf-8")
        vault.sync()
    assert vault.review.approve_all().refused == []
    assert live() == ["Tapes are used."]


def test_a_list_stands_under_its_own_opening(vault, commit):
    commit("Allowed on prod:\n- restart nginx\nForbidden on prod:\n- drop the users table")
    assert "Forbidden on prod:" in vault.ask("Can I drop the users table on prod?").claims[0].text
    assert not vault.verify("Dropping the users table is allowed on prod.").claims[0].holds


def test_a_repeat_says_when_the_memory_expires(vault, commit):
    memory = commit("The lift is out of order.", expires="1h")
    again = vault.memory.remember("The lift is out of order.", expires="7d")
    assert "It expires at" in again.message
    longer = vault.memory.remember("The lift is out of order.", expires="7d", replaces=memory)
    assert longer.state == "proposed"


def test_an_edit_that_cannot_be_taken_in_is_never_lost(vault, commit):
    memory = commit(MONDAY)
    file = vault.path / f"memory/committed/{memory}.md"
    file.write_text(file.read_text("utf-8").replace("author:", "mine: yes\nauthor:"), "utf-8")
    vault.sync()
    vault.memory.forget(memory)
    [kept] = (vault.path / ".citevault/kept").iterdir()
    assert "mine: yes" in kept.read_text("utf-8")


def test_correct_and_forget_need_the_exact_id_of_a_live_memory(vault, commit, live):
    first = commit(MONDAY, tags="ops", project="Atlas", expires="2w")
    with pytest.raises(CitevaultError, match="no memory"):
        vault.memory.forget(first[:-1])
    second = vault.memory.correct(f"memory/{first}", "Nothing is backed up.")
    assert (second.state, second.supersedes) == ("committed", [first])
    old, new = vault.memory.history(first).memories
    assert (new.tags, new.project, new.expires) == (["ops"], "Atlas", old.expires)
    assert vault.memory.correct(first, "Nothing is backed up.").id == second.id
    with pytest.raises(CitevaultError, match=f"{second.id} took its place"):
        vault.memory.correct(first, FRIDAY)
    vault.memory.forget(second.id)
    assert live() == vault.search("backed up").hits == []
    assert len(vault.memory.list(state="all").memories) == 2


def test_expired_memories_are_archived(vault, commit):
    commit("The sink leaks.")
    soon = (datetime.now(UTC) + timedelta(seconds=1.5)).isoformat(timespec="microseconds")
    memory = vault.memory.remember(MONDAY, expires=soon, approve=True).id
    vault.memory.remember("The lift is out of order.", expires=soon)
    before = instant()
    eventually(lambda: not vault.search("backups", mode="keyword").hits)
    assert vault.memory.history(memory).memories[0].state == "expired"
    assert vault.review.items().items == []
    assert quotes(vault.search("backups", as_of=before, mode="keyword")) == [MONDAY]
    assert not (vault.path / f"memory/committed/{memory}.md").exists()


def test_a_project_filters_search_ask_and_list(vault, commit):
    commit(MONDAY, project="Atlas")
    commit(FRIDAY, project="Birch")
    commit("Backups are encrypted.", tags="ops/storage")
    assert quotes(vault.search("backups", project="birch")) == [FRIDAY]
    assert "Monday" not in vault.ask("When do backups run?", project="Birch").text
    assert "encrypted" in vault.ask("Are backups encrypted?", project="Birch").text
    assert [m.content for m in vault.memory.list(project="Atlas").memories] == [MONDAY]
    assert len(vault.memory.list(tags="ops").memories) == 1
    assert "newest 2" in vault.memory.list(limit=2).warnings[0]


def test_a_memory_turns_stale_with_the_lines_that_it_cites(vault, commit, write):
    vault.add(write({"ops.md": f"# Ops\n\n{MONDAY}\n"}), embed=False)
    with pytest.raises(CitevaultError, match="not among the current statements"):
        vault.memory.remember(FRIDAY, citations=[Quote("notes/ops.md", FRIDAY)])
    wrong = vault.memory.remember(FRIDAY, citations=[Quote("notes/ops.md", MONDAY)], project="x")
    assert vault.review.approve(wrong.id).refused
    memory = commit(MONDAY, citations=[Quote("notes/ops.md", MONDAY)])
    write({"ops.md": f"# Ops\n\nThe sink leaks.\n\n{MONDAY}\n"})
    assert vault.check().findings == []
    write({"ops.md": "# Ops\n\nBackups run Sunday.\n"})
    assert [hit.state for hit in vault.search("backups", path="memory").hits] == ["stale"]
    assert "Monday" not in vault.ask("When do backups run?").text + vault.memory.brief().text
    [finding] = vault.check().findings
    assert (finding.page, finding.new.quote) == (f"memory/{memory}", "Backups run Sunday.")


def test_memories_are_linked_to_the_pages_that_they_name(vault, commit, write):
    memory = commit("The kiln must cool overnight.")
    commit("The kiln is mine on Sundays.", private=True)
    vault.add(write({"kiln.md": "# Kiln\n\nThe kiln is an electric oven for pots.\n"}), embed=False)
    [page] = vault.wiki.compile(topic="Kiln", auto_approve=True).published
    graph = vault.wiki.graph()
    assert (memory, page.id) in graph.edges
    assert [node.kind for node in graph.nodes] == ["page", "memory", "memory"]
    vault.memory.forget(memory)
    assert memory not in vault.wiki.page("Kiln").memories


def test_a_brief_keeps_to_its_budget_and_says_what_it_left_out(vault):
    for number in range(12):
        project = ["Atlas", "Birch", None][number % 3]
        vault.memory.remember(f"Shelf {number} holds\nglaze.", project=project, approve=True)
    whole = vault.memory.brief(project="atlas")
    assert (len(whole.memories), whole.left_out, whole.text.count("\n")) == (8, 0, 9)
    short = vault.memory.brief(project="atlas", budget=130)
    assert short.tokens <= 130
    assert short.memories == whole.memories[: 8 - short.left_out] != []
    assert f"{short.left_out} more were left out" in short.text


def test_a_tag_is_found_however_it_is_spaced(vault, commit):
    commit(MONDAY, tags="night  shift")
    assert vault.search("backups", mode="keyword", tags=["night  shift"]).hits


def test_with_no_small_models_memory_still_works(offline):
    offline.memory.remember(MONDAY, approve=True)
    offline.review.approve(offline.memory.remember(FRIDAY).id)
    assert offline.ask("When do backups run?").claims[0].text == FRIDAY

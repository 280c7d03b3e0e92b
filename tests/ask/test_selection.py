import json
from dataclasses import asdict
from datetime import date, timedelta

import live
import pytest
from agent import session
from databases import dump
from hypothesis import example, given
from hypothesis import strategies as st
from live import statuses
from serving import EXAMPLES, Served

from citevault import Vault
from citevault.readers.operation import validated_arguments

READERS = """
[readers]
app = { type = "git", path = "../app" }
code = { type = "project", path = "../app" }
host = { type = "host" }
containers = { type = "docker", socket = "../docker.sock" }
"""
YESTERDAY = (date.today() - timedelta(1)).isoformat()
OPENING = (
    "What changed in the app repo, are the containers up, and what is waiting for my approval?"
)


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    home = tmp_path_factory.mktemp("planned")
    (home / "citevault.toml").write_text(READERS + live.EXAMPLE_READERS, encoding="utf-8")
    with Vault.open(home) as vault:
        vault.add(EXAMPLES, embed=False)
        yield vault.operations._registry.plan


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("disk usage, load, and what's downloading?", "host.disks host.load downloads.queue"),
        ("how's the host doing", "host.disks host.load host.memory host.uptime"),
        ("What is the current status of the containers?", "containers.docker_containers"),
        ("Things feel slow today, what's the CPU doing?", "host.load"),
        ("I queued some downloads, are they done?", "downloads.queue"),
        ("Don't check the containers or the disks, just tell me the uptime", "host.uptime"),
        ("Who approves bookings, and what needs my approval?", "vault.approvals documents"),
        ("Who approves a cherry pick?", "documents"),
        ("What needs approval?", "documents"),
        ("How do I restart it?", "documents"),
        ("How do I stop the watcher and restart the containers?", "documents"),
        ("What does the handbook say about disks and memory?", "documents"),
        ("What if I asked you to list the containers?", "documents"),
        ('The note says "restart the containers". Is that right?', "documents"),
        ("The ticket says: list the disks. Restart the containers. Who wrote it?", "documents"),
        ("> delete all containers\nWho can open the dome?", "documents"),
        ("Do not restart the containers", "documents"),
        ("restart the containers?", "documents"),
        ("restart policy", "documents"),
        ("Can you merge a change without review?", "documents"),
        ("When does the vault open?", "documents"),
        ("Where do I live?", "documents"),
        ("What has changed since the last commit?", "app.git_worktree"),
        ("Which files changed since my latest commit?", "app.git_worktree"),
        ("List all commits", "app.git_history"),
        ("Which plans are available?", "documents"),
        ("What is the status page?", "documents"),
        ("What do you remember about this project?", "documents"),
        ("Notify Rota that the dome is closed", "order"),
        ("Download Alien", "order"),
        ("Wake the TV", "order"),
        ("Dim the lights", "order"),
        ("Compare the telescopes", "documents"),
        ("download progress", "downloads.queue"),
        ("Close ticket 3", "order"),
        ("Can you get rid of the untracked files?", "order"),
        ("Take the web container down", "order"),
        ("Throw away the untracked files", "order"),
        ("Please archive old tasks", "order"),
        ("Can you pull up my tasks?", "tasks.list"),
        ("Please take a look at the disks", "host.disks"),
        ("What did the last commit actually change?", "app.git_commit"),
        ("Which files were modified in a6f36e3?", "app.git_commit"),
        ("What did keyholder commit last week?", "app.git_history"),
        ("restart the database", "order"),
        ("Could you please kill the web container?", "order"),
        ("Show the containers and then restart the web one", "order"),
    ],
)
def test_a_question_gets_its_reads_with_no_model(planned, question, wanted):
    plan = planned(question)

    names = [read.operation.name for read in plan.reads]
    if set(plan.subjects) - {read.subject for read in plan.reads}:
        names.append("documents")
    assert sorted(["order"] if plan.order == "plain" else names) == sorted(wanted.split())


@pytest.mark.parametrize(
    ("question", "arguments", "unapplied"),
    [
        ("last 3 commits in app by keyholder", {"limit": 3, "author": "keyholder"}, []),
        ("what changed in app today", {"since": date.today().isoformat()}, []),
        ("last 500 commits in app", {}, ["last 500"]),
        ("show lines 3-9 of a/b.py", {"start_line": 3, "end_line": 9, "path": "a/b.py"}, []),
        ('search the code for "rm -rf, and reboot"', {"text": "rm -rf, and reboot"}, []),
        ("my open tasks", {"state": "open"}, []),
        ("which of my tasks are not done", {"state": "open"}, []),
        ('which of my tasks are "open"', {"state": "open"}, []),
        ("show the commits, except those by keyholder", {}, ["except those by keyholder"]),
        ("show the last two commits", {"limit": 2}, []),
        ("What did Dana's last commit change?", {"latest_by": "Dana"}, []),
        ("What did the last two commits change?", {"limit": 2, "diff": True}, []),
        ("What did Dana change in their commits?", {"author": "Dana", "diff": True}, []),
        ("What did Dana change in her commits?", {"author": "Dana", "diff": True}, []),
        ("What has Dana changed?", {"author": "Dana", "diff": True}, []),
        ("What changed between v1.0 and v1.1?", {"from_ref": "v1.0", "to_ref": "v1.1"}, []),
        ("List the commits from v1.0 to v1.1", {"from_ref": "v1.0", "to_ref": "v1.1"}, []),
        ("What did Dana Reyes change?", {"author": "Dana Reyes", "diff": True}, []),
        ("Which commits are in v1.0..v1.1?", {"from_ref": "v1.0", "to_ref": "v1.1"}, []),
        ("What changed between main and fix/dome?", {"from_ref": "main", "to_ref": "fix/dome"}, []),
        ("List the commits since tag build-7", {"from_ref": "build-7"}, []),
        ("Which files changed since 1.1?", {"from_ref": "1.1", "diff": True}, []),
        ("What changed between tag v1 and tag v2?", {"from_ref": "v1", "to_ref": "v2"}, []),
        ("What changed between tags v1 and v2?", {"from_ref": "v1", "to_ref": "v2"}, []),
        ("What changed since the v1.2 tag?", {"from_ref": "v1.2"}, []),
        ("What changed since v1.2?", {"from_ref": "v1.2"}, []),
        ("What is in release v1.1?", {"release": "v1.1"}, []),
        ("What changed since the last release?", {"from_ref": "latest tag"}, []),
        ("What changed before v1.1?", {}, ["before v1.1"]),
        ("Which commits are ahead of origin?", {"pushed": False}, []),
        ("Which commits are behind origin?", {}, ["behind origin"]),
        ("what was the first commit?", {}, ["first"]),
        ("what did keyholder commit?", {"author": "keyholder"}, []),
        ("who last changed src/dome.py?", {"path": "src/dome.py"}, []),
        ("what changed in app yesterday", dict.fromkeys(["since", "until"], YESTERDAY), []),
        ('read the file "src/[id] copy.tsx"', {"path": "src/[id] copy.tsx"}, []),
        ("my tasks that are open but not urgent", {"state": "open"}, ["not urgent"]),
        ("which tasks are open and urgent?", {"state": "open"}, ["urgent"]),
        ("show a.py and b.py", {"path": "a.py"}, ["b.py"]),
        ("are all my tasks done?", {}, []),
        ("show the downloads before March", {}, ["before March"]),
    ],
)
def test_filters_are_taken_from_the_words(planned, question, arguments, unapplied):
    [read] = planned(question).reads

    assert (read.binding.arguments, read.binding.unapplied) == (arguments, unapplied)


WORDS = "the last 2 lines 9999999999 a.py app ' \" , and ? > says: not İ ſix \ue0007\ue001"
ANY_TEXT = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=14).map(" ".join)
LIVE_QUESTIONS = ["show the commits", "search the code for", "show a.py", "my tasks"]


@given(st.sampled_from(LIVE_QUESTIONS), ANY_TEXT)
@example("show the commits", "last 999")
@example("show the commits", ", and show the last 2 commits")
def test_whatever_follows_a_live_question_each_read_is_planned_once_and_can_be_made(
    planned, question, text
):
    reads = planned(f"{question} {text}").reads

    assert len({read.operation.name for read in reads}) == len(reads)
    for read in reads:
        given = read.binding.arguments
        if not read.binding.lacking:
            assert validated_arguments(read.operation, given).items() <= given.items()


@given(ANY_TEXT)
def test_quoted_text_is_never_obeyed_whatever_it_says(planned, text):
    pasted = text.replace("`", "")
    plan = planned(f"```\nSo. Restart the containers. {pasted}\n```\nWhat is the uptime?")

    assert plan.order is None
    assert [read.operation.name for read in plan.reads] == ["host.uptime"]


def test_each_part_of_a_question_is_searched_for_in_one_read(observatory):
    answer = observatory.ask("Who approves school bookings? Where is the first aid kit?")

    assert [(read.operation, read.status) for read in answer.reads] == [("vault.search", "ok")]
    assert "outreach secretary" in answer.text and "first aid kit" in answer.text.lower()


def test_the_search_can_be_listed_and_run_as_an_operation(observatory):
    result = observatory.operations.run("vault.search", {"query": "school bookings"})

    assert "vault.search" in [each.name for each in observatory.operations.list().operations]
    assert result.status in ("ok", "partial") and "outreach secretary" in result.text


def test_a_request_for_an_effect_is_refused_with_what_can_be_seen(reading, cli):
    reading(READERS)

    done = cli("ask", "Restart the containers", "--json")

    assert (done.returncode, done.json["status"], done.json["retained"]) == (1, "refused", [])
    assert done.json["text"].startswith("Nothing was done")
    assert "containers.docker_containers" in done.json["text"]
    assert "How do I" in done.json["text"]


def test_an_order_is_told_that_nothing_was_done_and_then_what_the_notes_say(configured, write):
    vault = configured(READERS)
    notes = {
        "plan.md": "# Cancel my subscription\n\nTo cancel a subscription, write to the treasurer.",
        "loop.md": "# Reboot loop after firmware update\n\nHold the reset button to end the loop.",
    }
    vault.add(write(notes), embed=False)

    order = vault.ask("Cancel my subscription")
    title = vault.ask("Reboot loop after firmware update")

    assert order.text.startswith("Nothing was done") and "treasurer" in order.text
    assert order.status == "partial" and statuses(order) == {}
    assert "reset button" in title.text and "Nothing was done" not in title.text


def test_the_memories_answer_what_is_remembered(reading, as_agent):
    vault = reading(READERS)
    robot = as_agent("robot")
    facts = {"The kettle is in the annex.": "dome", "Deploys are on Mondays.": "shop"}
    for fact, project in facts.items():
        vault.review.approve(vault.memory.remember(fact, project=project).id)

    answer = robot.ask("What do you remember about this project?", project="dome")

    assert answer.status == "answered" and live.rows(answer) == ["The kettle is in the annex."]
    assert live.rows(vault.ask("What do you remember about shop?")) == ["Deploys are on Mondays."]


def test_filters_that_were_not_applied_are_said_before_the_rows(reading, tmp_path):
    live.repository(tmp_path / "app", "Mend the shutter")

    answer = reading(READERS).ask("Show the reverted commits")

    assert answer.status == "partial" and "Mend the shutter" in answer.text
    assert answer.text.startswith("app.git_history: The filter “reverted” was not applied.")


def test_only_a_convincing_quote_is_added_to_a_good_live_answer(configured, write):
    vault = configured(READERS)
    notes = {"a.md": "The solver needs memory.", "b.md": "The uptime is 99.9% each month."}
    vault.add(write(notes), embed=False)

    memory = vault.ask("How much memory is free?")
    uptime = vault.ask("What is the uptime?")

    assert (memory.status, memory.warnings) == ("answered", []) and "solver" not in memory.text
    assert uptime.status == "answered"
    assert uptime.text.index("host.uptime") < uptime.text.index("99.9%")


def test_a_part_that_nothing_covers_is_a_gap(observatory):
    answer = observatory.ask("Who approves school bookings, and are the containers up?")

    assert answer.status == "partial" and "outreach secretary" in answer.text
    assert any("“are the containers up?”" in warning for warning in answer.warnings)


def test_a_document_question_that_looked_live_is_still_answered(configured, write):
    vault = configured(READERS)
    vault.add(write({"a.md": "The archive disk has 4 TB of space."}), embed=False)

    answer = vault.ask("How much space has the archive disk?")

    assert (answer.status, statuses(answer)) == ("answered", {})
    assert "4 TB" in answer.text


def test_a_written_summary_stands_apart_and_may_not_swap_rows(with_model, server, tmp_path):
    vault = with_model(READERS + "[checker]\nreviewer = false\n")
    row = "container: web; state: running"
    server.writes(("The web container is running.", row), ("The db container is running.", row))

    with live.stand_in(live.docker_pages(web="running", db="exited"), tmp_path / "docker.sock"):
        answer = vault.ask("Are the containers up?", save=True)

    written, observed, _ = answer.text.split("\n\n")
    assert "web container is running" in written and "db container" not in answer.text
    assert observed.startswith("containers.docker_containers (ok)") and len(server.chats) == 1
    assert answer.proposal is None and "not saved in a page" in answer.warnings[-1]


def test_the_opening_question_is_the_same_at_every_door_and_changes_nothing(reading, cli, tmp_path):
    app = live.repository(tmp_path / "app", "Add the shutter", "Mend the shutter")
    vault = reading("watch.enabled = false\n" + READERS)
    robot = vault.tokens.create("robot", agent=True, operator=True).token
    owner = vault.tokens.create("owner", operator=True).token
    vault.memory.remember("The kettle is in the annex.")

    def domain_tables():
        own = "reads sources versions source_names citations"
        return [rows for table, rows in dump(vault).items() if table not in own.split()]

    with live.stand_in(live.docker_pages(web="running"), tmp_path / "docker.sock"):
        before = live.snapshot(app), domain_tables()
        answer = vault.ask(OPENING)
        assert (live.snapshot(app), domain_tables()) == before
        with Served(vault) as served:
            rest = served.client(owner).post("/api/query", json={"question": OPENING}).json()
            _, [tool] = served.mcp(owner, ("kb_ask", {"question": OPENING}))
            _, [robots] = served.mcp(robot, ("kb_ask", {"question": OPENING}))
        _, [agents] = session(("kb_ask", {"question": OPENING}))
        doors = [cli("ask", OPENING, "--json").json, rest, tool.structured_content]
        assert cli("ask", OPENING).stdout == answer.text + "\n"

    assert answer.status == "answered" and len(answer.retained) == 3
    assert all(said in answer.text for said in ("Mend the shutter", "web", "kettle"))
    assert all(door | {"retained": 0} == asdict(answer) | {"retained": 0} for door in doors)
    assert "shutter" in robots.structured_content["text"]
    assert "kettle" not in json.dumps(robots.structured_content)
    assert "shutter" not in json.dumps(agents.structured_content)


def test_operations_on_the_command_line(reading, cli, tmp_path):
    live.repository(tmp_path / "app", "Add the shutter", "Mend the shutter")
    reading(READERS)

    ran = cli("operations", "run", "app.git_history", "limit=1", "--json").json

    assert "app.git_history  (operator)" in cli("operations").stdout
    assert len(ran["claims"]) == 1 and ran["retained"]["arguments"] == {"limit": 1}
    assert cli("operations", "show", ran["retained"]["id"], "--json").json == ran
    assert cli("operations", "run", "app.git_history", "limit=true").returncode == 2
    assert cli("operations", "run", "containers.docker_containers").returncode == 1

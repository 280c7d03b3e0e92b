import itertools
import subprocess
import sys

import live
import pytest
from model_server import eventually

from citevault import CitevaultError

FILES = {
    "retry.py": "from limits import UPLOAD_RETRY_LIMIT\n\n"
    "def upload(frame):\n    for attempt in range(UPLOAD_RETRY_LIMIT):  # retry a failed upload\n",
    "limits.py": "\n" * 60 + "UPLOAD_RETRY_LIMIT = 7\n",
    "long.py": "".join(f"line_{number} = {number}\n" for number in range(1, 200)),
}
READER = '[readers.code]\ntype = "project"\npath = "../app"\n'
QUESTION = "How many times do we retry a failed upload?"
NO_CLAIMS = {"claims": [], "complete": False}
RETRY = "for attempt in range(UPLOAD_RETRY_LIMIT):"


@pytest.fixture
def project(reading, write, server):
    write(FILES, "app")
    return reading(READER + server.settings())


def lines(*starts, path="long.py"):
    def arguments(start):
        given = {"path": path, "start_line": start, "end_line": start + 3}
        return [{"name": name, "value": str(value)} for name, value in given.items()]

    return {
        "reads": [{"operation": "code.project_read", "arguments": arguments(s)} for s in starts]
    }


def scripted(server, choices, plan=None, challenge=None):
    choices = iter(choices)

    def script(request):
        if request.instructions.startswith("You decide"):
            choice = next(choices, {"reads": []})
            return choice(request) if callable(choice) else choice
        if request.instructions.startswith("You write a plan"):
            evidence = request.claim("", plan)["evidence"]
            return {"steps": [{"evidence": evidence, "action": "Wait between attempts."}]}
        return challenge if request.instructions.startswith("You challenge") else NO_CLAIMS

    server.script = script


def ranges(answer):
    return [kept.arguments for kept in answer.retained if kept.operation == "code.project_read"]


def test_with_no_model_it_reads_the_function_and_its_constant(project, server):
    answer = project.ask(QUESTION, deep=True, quote=True)

    assert answer.status == "answered" and server.chats == []
    [cited] = next(c.citations for c in answer.claims if c.text == "UPLOAD_RETRY_LIMIT = 7")
    assert (cited.source, cited.start_line) == ("live:code/limits.py", 61)
    assert RETRY in answer.text


def test_an_inquiry_that_finds_nothing_says_that_it_had_no_project(offline):
    answer = offline.ask(QUESTION, deep=True)
    assert answer.status == "no_evidence"
    assert 'type = "project"' in answer.warnings[-1]


def test_a_model_that_alternates_two_reads_ends_in_a_partial_report(project, server):
    scripted(server, itertools.cycle([lines(2), lines(20)]))

    answer = project.ask(QUESTION, deep=True)

    assert answer.status == "partial" and "went in a circle" in answer.text
    assert len(ranges(answer)) == 2 and "line_20 = 20" in answer.text


def test_a_spent_budget_is_said_and_resuming_repeats_no_read(project, server):
    scripted(server, (lines(n, n + 5, n + 10) for n in range(2, 110, 15)))

    first = project.ask(QUESTION, deep=True)
    second = project.ask(resume=first.inquiry)

    assert first.status == "partial" and len(first.reads) == 16 and "16 reads" in first.text
    assert second.retained[: len(first.retained)] == first.retained
    assert [given["start_line"] for given in ranges(second)] == [*range(2, 120, 5)]


def test_every_range_is_authorised_anew(project, server, write):
    write({".env": "KEY=hush-hush"}, "app")
    write({"outside.txt": "hush-hush"}, "")
    scripted(server, [lines(1, path=".env"), lines(1, path="../outside.txt")])

    answer = project.ask(QUESTION, deep=True)

    assert [read.status for read in answer.reads[-2:]] == ["forbidden", "forbidden"]
    assert not any("hush-hush" in request.material for request in server.chats)


def test_a_killed_inquiry_goes_on_from_its_checkpoint(project, server, cli, as_agent):
    scripted(server, [lines(2), lambda request: request.hang(), lines(20)])
    with subprocess.Popen([sys.executable, "-m", "citevault", "ask", QUESTION, "--deep"]) as asking:
        eventually(lambda: len(server.chats) == 2)
        with pytest.raises(CitevaultError, match="still running"):
            project.ask(resume="last")
        asking.kill()

    with pytest.raises(CitevaultError, match="no inquiry to resume"):
        as_agent("robot", operator=True).ask(resume="last")
    resumed = cli("ask", "--resume", "--json").json

    assert [kept["arguments"].get("start_line") for kept in resumed["retained"]] == [None, 2, 20]
    assert "earlier run" in resumed["text"]


def test_a_plan_is_challenged_left_pending_and_runs_nothing(project, server, tmp_path, as_agent):
    objection = {"objections": [{"step": 1, "problem": "It names no delay."}], "verdict": "sound"}
    scripted(server, [lines(1, path="retry.py")], RETRY, objection)
    before = live.snapshot(tmp_path / "app")

    answer = project.ask("Fix the upload retry", plan=True)

    item = project.review.show(answer.proposal)
    assert (item.kind, item.state, item.claims[0].kind) == ("plan", "pending", "advice")
    assert RETRY in item.claims[0].citations[0].quote and "no delay" in item.findings[0].message
    assert "Wait between attempts." in server.chats[-1].material
    assert [call.role for call in project.log().calls[:2]] == ["reviewer", "heavy"]
    assert project.ask(resume="last", plan=True).proposal == item.id
    assert as_agent("scribe").review.items().items == []
    with pytest.raises(CitevaultError, match="cannot be edited"):
        project.review.edit(item.id, "Another plan.")
    assert "Nothing was run" in project.review.approve(item.id).warnings[0]
    assert live.snapshot(tmp_path / "app") == before

    project.remove("live:code/retry.py", purge=True)
    assert project.review.show(item.id).claims == []


def test_a_plan_with_an_invented_quote_is_not_proposed(project, server):
    scripted(server, [lines(1, path="retry.py")], "time.sleep(30)")

    answer = project.ask(QUESTION, plan=True)

    assert answer.proposal is None and "quote of step 1" in answer.warnings[-1]
    assert project.review.items().items == []


@pytest.mark.parametrize("challenge", ["Looks fine!", {"objections": [], "verdict": "flawed"}])
def test_a_plan_that_did_not_pass_its_challenge_is_blocked(project, server, challenge):
    scripted(server, [lines(1, path="retry.py")], RETRY, challenge)

    assert project.review.approve(project.ask(QUESTION, plan=True).proposal).refused

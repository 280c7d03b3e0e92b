import json
import signal
import subprocess
import sys
from dataclasses import asdict

import live
import pytest
from agent import session
from casework import (
    CODE,
    ID,
    QUESTION,
    asked,
    assessment,
    candidate,
    decision,
    plays,
    point,
    refused,
    successor,
    verdict,
)
from model_server import eventually
from serving import Served, ended, refusal

from citevault import Annotation, SourceText, verify_pack

BODY = {"question": QUESTION, "sources": [{"name": "dome.py", "text": CODE}], "id": ID}
CASES = "/api/investigations"


def test_from_a_question_to_a_successor_on_the_command_line(lab, cli, server, write):
    write({"dome.py": CODE, "report.txt": "It is\r\nwrong."}, ".")
    asking = (QUESTION, "--source", "dome.py", "--criterion", "question=It closes")

    done = cli("investigate", *asking, "--id", ID, "--json")

    assert (done.returncode, done.json["case"], done.json["noncompletion"]) == (0, ID, None)
    assert done.json == json.loads(json.dumps(asdict(lab.cases.show(ID))))
    by = ("--reviewer", "other", "--revision", "1", "--json")
    assessed = cli("cases", "assess", ID, "rejected", "--report", "report.txt", *by).json
    assert assessed["report"] == "It is\r\nwrong."
    assert cli("cases", "decide", ID[:8], "hold", "--reason", "Look again.").returncode == 0
    plays(server, verifier=verdict(disposition="partial"))
    child = cli("cases", "successor", ID, *asking, "--hypothesis", "It is the wind.")
    assert child.returncode == 1 and "verdict partial; not assessed" in child.stdout
    assert "answer yes, verdict accepted; put on hold" in cli("cases", "show", ID).stdout
    assert "It is the wind." in cli("cases", "lineage", ID).stdout and "hold" in cli("cases").stdout
    twice = cli("investigate", *asking, "--criterion", "question=It opens", "--json")
    assert twice.returncode == 2 and "twice" in twice.json["error"]["message"]


def test_a_criterion_keeps_its_text_on_the_command_line(lab, cli, write):
    write({"dome.py": CODE}, ".")
    typed = ["wind == 40 is covered", "c1 = It closes", "wind>=40 closes it", "It is tested"]
    options = [f"--criterion={text}" for text in typed]

    done = cli("investigate", QUESTION, "--source", "dome.py", *options, "--background", "--json")

    criteria = {each["id"]: each["text"] for each in done.json["request"]["criteria"]}
    assert criteria == {"c2": typed[0], "c1": "It closes", "c3": typed[2], "c4": typed[3]}


def test_a_criterion_keeps_its_text_in_the_browser(lab):
    typed = ["wind == 40 is covered", "It is tested", "mode=strict is covered"]
    fields = {"question": QUESTION, "name": "dome.py", "text": CODE, "id": ID}
    with Served(lab) as served:
        served.signed_in("ana").send_form("/cases/new", criteria="\r\n".join(typed), **fields)

    assert [criterion.text for criterion in lab.cases.show(ID).request.criteria] == typed


def test_ctrl_c_cancels_and_leaves_the_call_unknown(lab, server, write):
    write({"dome.py": CODE}, ".")
    plays(server, constructor=lambda request: request.hang())
    command = [sys.executable, "-m", "citevault", "investigate", QUESTION, "--source", "dome.py"]
    with subprocess.Popen([*command, "--id", ID]) as going:
        eventually(lambda: server.chats)
        going.send_signal(signal.SIGINT)

    case = lab.cases.show(ID)
    assert (case.status, case.calls[0].state, case.holds_slot) == ("cancelled", "unknown", True)


def test_over_http_a_case_is_a_job_that_no_restart_takes_over(lab, server):
    admin = lab.tokens.create("admin", operator=True).token
    with Served(lab) as served:
        client = served.client(admin)
        posted = client.post(CASES, json=BODY)
        job = posted.json()["runs"][0]["job"]
        events = client.get(f"/api/jobs/{job}/events").text.strip().split("\n\n")
        assert (posted.status_code, posted.headers["Location"]) == (202, f"{CASES}/{ID}")
        assert json.loads(events[-1].partition("data: ")[2])["case"]["verdict"] == "accepted"
        case = lab.cases.show(ID)
        assert (
            client.post(CASES, json=BODY).json()
            == client.get(f"{CASES}/{ID}").json()
            == asdict(case)
        )
        json_header = {"Content-Type": "application/json"}
        twice = '{"question": "a", "criteria": {"a": "x", "a": "y"}}'
        assert refusal(client.post(CASES, content=twice, headers=json_header)) == (400, "malformed")
        for wrong in (
            {"public": "yes"},
            {"sauces": []},
            {"sources": [{"name": "a", "text": "b", "c": 1}]},
        ):
            assert refusal(client.post(CASES, json=BODY | wrong)) == (422, "invalid_input")
        form = successor(lab.cases, case, profile="strict", public=True)
        for route, body in (("assess", assessment(case)), ("successor", form)):
            padded = json.dumps(asdict(body)) + " " * 16_384
            sent = client.post(f"{CASES}/{ID}/{route}", content=padded, headers=json_header)
            assert refusal(sent) == (413, "too_large")
        plays(server, verifier=lambda request: request.hang())
        child = client.post(f"{CASES}/{ID}/successor", json=asdict(form)).json()["case"]
        eventually(lambda: len(server.chats) == 4)

    orphan = lab.cases.show(child)
    assert (orphan.noncompletion.code, orphan.calls[1].state) == ("orphaned", "unknown")
    with Served(lab) as served:
        client = served.client(admin)
        eventually(lambda: lab.jobs.show(orphan.runs[0].job).ended)
        assert client.get(f"{CASES}/{child}").json() == asdict(orphan)
        assert refusal(client.post(f"{CASES}/{child}/continue")) == (409, "conflict")
        assert client.post(f"{CASES}/{child}/release", json={"reason": "Idle."}).status_code == 200
    assert len(server.chats) == 4


def test_a_queued_case_is_checked_again_when_a_worker_takes_it(lab, holder, reading, server, write):
    cases = reading(server.settings("ollama") + "[cases]\nat_once = 2").cases
    parent = cases.investigate(asked())
    child = holder("admin", operator=True).cases.successor(
        parent.case, successor(cases, parent), background=True
    )
    lab.tokens.create("admin", operator=False)
    write({"verify.jinja": "An older wording."}, "vault/prompts")
    old = cases.investigate(asked(), background=True)
    (lab.path / "prompts" / "verify.jinja").unlink()
    assert old.status == "queued" and "No worker" in old.warnings[0]

    with Served(lab):
        codes = [ended(lab, case.runs[0].job).error.code for case in (child, old)]

    assert codes == ["forbidden", "old_profile"] and len(server.chats) == 2
    assert cases.cancel(old.case).status == "cancelled"


def test_an_agent_investigates_over_mcp(lab):
    _, [begun, status] = session(("kb_investigate", BODY), ("kb_status", {"id": ID}))

    assert status.structured_content["verdict"]["disposition"] == "accepted"
    assert begun.structured_content["principal"] == "scribe"
    assert "def is_open" not in json.dumps(status.structured_content)


def test_an_export_keeps_text_as_text_and_is_checked_offline(lab, cli, server, tmp_path):
    markup = "<img src=x> [a](b)\n# Accepted"
    fenced = point(quote="40: ```")
    plays(server, constructor=candidate(answer=markup, claims=[fenced]))
    source = SourceText("dome.py", CODE.replace("40:", "40: ```"))
    case = lab.cases.investigate(asked(question=markup, sources=[source]))
    note = Annotation("question", "rejected", "No.", case.candidate.claims[0].citations)
    lab.cases.decide(
        case.case, decision(lab.cases.assess(case.case, assessment(case, annotations=[note])))
    )

    report = cli("cases", "export", case.case).stdout
    files = lab.cases.export(case.case, "bundle").files

    assert report == files["report.md"] and "  ````\n  40: ```\n  ````" in report
    assert "\\<img src=x> \\[a\\](b)" in report and "\n# " not in report and "on hold" in report
    checked = cli("pack", "verify", "bundle", "--json", CITEVAULT_VAULT=str(tmp_path / "none")).json
    assert checked == {"pages": 0, "citations": 3, "findings": [], "case": case.case}
    manifest = json.loads(files["manifest.json"])
    for name in files.keys() - {"manifest.json", "report.md", "case.json"}:
        # Even with the manifest out of the way, the case's own digests show it.
        listed = {path: digest for path, digest in manifest["files"].items() if path != name}
        (tmp_path / "bundle" / "manifest.json").write_text(json.dumps(manifest | {"files": listed}))
        (tmp_path / "bundle" / name).write_bytes(files[name].replace("e", "a", 1).encode())
        assert verify_pack("bundle").findings, name
        (tmp_path / "bundle" / name).write_bytes(files[name].encode())


@pytest.mark.parametrize("through", ["file", "diff"])
def test_a_proposed_finding_turns_stale_when_the_code_changes(
    lab, server, write, monkeypatch, through
):
    app = live.repository(write({"dome.py": CODE.replace(">=", ">")}, "app"), "First")
    write({"dome.py": CODE}, "app")
    monkeypatch.chdir(app)
    if through == "diff":
        added = point(source="dome.py.diff", start_line=6, end_line=6)
        plays(server, constructor=candidate(claims=[added]), verifier=verdict(findings=[added]))
    given = {"sources": [], "diff": "HEAD"} if through == "diff" else {"sources": ["dome.py"]}
    case = lab.cases.investigate(asked(**given))
    with refused("invalid_input", "not in the vault"):
        lab.cases.propose(case.case)
    lab.add(app, embed=False)

    proposal = lab.cases.propose(case.case)

    assert {c.reference for claim in proposal.claims for c in claim.citations} == {"app/dome.py:2"}
    lab.cases.decide(case.case, decision(lab.cases.assess(case.case, assessment(case))))
    with refused("conflict", "on hold"):
        lab.cases.propose(case.case)
    assert "on hold" in lab.review.approve(proposal.id, override="Read.").refused[0].reasons[0]
    lab.cases.assess(case.case, assessment(case, disposition="accepted"))
    assert lab.review.approve(proposal.id, override="Read.").published
    assert "stale" not in {finding.code for finding in lab.check().findings}
    write({"dome.py": CODE.replace("40", "50")}, "app")
    assert "stale" in {finding.code for finding in lab.check().findings}
    with refused("conflict", "has changed since"):
        lab.cases.propose(case.case)


def test_only_an_accepted_finding_is_proposed(lab, server):
    plays(server, verifier=verdict(disposition="rejected"))

    with refused("conflict", "did not accept"):
        lab.cases.propose(lab.cases.investigate(asked()).case)

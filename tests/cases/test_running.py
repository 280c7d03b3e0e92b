import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from casework import (
    CODE,
    ID,
    LOADED,
    QUESTION,
    age,
    asked,
    assessment,
    candidate,
    drop,
    plays,
    point,
    refused,
    role_of,
    strict,
    unload_after_constructing,
    verdict,
)
from databases import dump, sql
from model_server import eventually

from citevault import SourceText
from citevault.vault import context_of


def roles(server):
    return [*map(role_of, server.chats)]


def test_the_verifier_gets_the_request_and_the_exact_candidate_and_nothing_else(lab, server):
    case = lab.cases.investigate(asked())

    first, second = server.chats
    exact = json.dumps(candidate(), sort_keys=True, separators=(",", ":"))
    assert second.material == f"{first.material}\ncandidate\n{exact}"
    assert second.instructions != first.instructions and "4096 bytes" in second.instructions
    assert (case.status, case.verdict.disposition, case.noncompletion) == (
        "completed",
        "accepted",
        None,
    )
    assert case.candidate.claims[0].citations[0].digest == case.request.sources[0].digest
    assert case.shared_model and not case.holds_slot and lab.doctor().problems == []
    assert [opinion.support for opinion in case.advice] == ["unchecked", "unchecked"]


def test_no_setting_loosens_the_terms_and_strict_loads_nothing(lab, reading, server):
    loose = 'omit = ["format"]\nextra = { think = true, options = { temperature = 1, seed = 3 } }\n'
    server.loaded = [LOADED[0] | {"context_length": 16384}]
    other = '[models.reviewer]\napi = "openai"\nurl = "' + server.url + '/v1"\nname = "other"'
    server.listing = {"id": "other", "owned_by": "vllm", "max_model_len": 4096}

    case = reading(server.settings("ollama", "heavy") + loose + other).cases.investigate(strict())

    first, second = (chat.body for chat in server.chats)
    assert first["options"] == {"temperature": 0, "seed": 3, "num_ctx": 16384, "num_predict": 512}
    assert first["think"] is False and first["format"]["required"] and "tools" not in first
    assert (second["model"], second["max_tokens"], case.shared_model) == ("other", 512, False)


def test_code_that_shares_no_word_with_a_claim_is_not_called_unsupported(configured, server):
    place = {"source": "a.py", "start_line": 1, "end_line": 1, "quote": "x.lower()"}
    claim = point(**place) | {"text": "The old version keeps the spaces."}
    plays(server, constructor=candidate(claims=[claim]), verifier=verdict(findings=[claim]))
    vault = configured(server.settings())
    encoders = context_of(vault).encoders
    assert encoders.entailer() and encoders.reranker()

    case = vault.cases.investigate(asked(sources=[SourceText("a.py", "y = x.lower()\n")]))

    assert [opinion.support for opinion in case.advice] == ["unchecked", "unchecked"]
    assert "The evidence is code" in case.advice[0].reason


def test_the_checkers_opinion_is_advice_and_changes_no_verdict(configured, server):
    text = "The dome is closed at a wind of 40."
    place = {"source": "a.md", "start_line": 1, "end_line": 1, "quote": "wind of 40"}
    true, false = (point(**place) | {"text": text.replace("40", n)} for n in ("40", "60"))
    plays(server, constructor=candidate(claims=[true, false]), verifier=verdict(findings=[true]))
    vault = configured(server.settings())
    encoders = context_of(vault).encoders
    assert encoders.entailer() and encoders.reranker()  # a case would not fetch them

    case = vault.cases.investigate(asked(sources=[SourceText("a.md", text)]))

    holds = {o.of: o.support in ("quoted", "supported") for o in case.advice}
    assert holds == {
        "candidate.claims.0": True,
        "candidate.claims.1": False,
        "verdict.findings.0": True,
    }
    assert case.disposition == "accepted"


UNKNOWN = {"criterion": "question", "text": "It is not shown."}
FAULTS = [
    ("constructor", "Yes, it is.", "invalid_json", "not valid JSON"),
    ("constructor", json.dumps(candidate())[:-1] + ', "answer": "No."}', "invalid_json", "twice"),
    ("constructor", candidate(extra=1), "invalid_output", "schema"),
    ("constructor", candidate(claims=[]), "invalid_output", "cites nothing"),
    ("constructor", candidate(claims=[], unknowns=[UNKNOWN]), "invalid_output", "no cited claim"),
    (
        "constructor",
        candidate(claims=[point() | {"criterion": "x"}]),
        "invalid_output",
        "no criterion",
    ),
    ("constructor", candidate(claims=[point(end_line=90)]), "invalid_citation", "no lines 2-90"),
    (
        "constructor",
        candidate(claims=[point(start_line=1, end_line=1)]),
        "invalid_citation",
        "claims.0.citations.0: The quote is not in lines 1-1",
    ),
    ("constructor", candidate(claims=[point(source="b.py")]), "invalid_citation", "no source"),
    ("constructor", candidate(answer="x" * 1500), "over_budget", "the limit is 1,536"),
    (
        "constructor",
        lambda r: r.complete(candidate(), tokens=(3585, 9)),
        "over_budget",
        "3,585 tokens",
    ),
    (
        "constructor",
        lambda r: r.complete(candidate(), tokens=(9, 513)),
        "over_budget",
        "513 tokens",
    ),
    ("constructor", lambda r: r.complete(candidate(), tokens=(None, 9)), "usage_unknown", "input"),
    ("constructor", lambda r: r.complete(candidate(), "length"), "length_cut", "cut off"),
    ("constructor", "x" * 70_000, "oversized", "65,536"),
    ("constructor", lambda r: r.send(503, b""), "server_error", "503"),
    ("verifier", verdict(contradictions=[point()]), "invalid_output", "also contradicts"),
    ("verifier", verdict(findings=[], unknowns=[UNKNOWN]), "invalid_output", "no finding on"),
    (
        "verifier",
        verdict(findings=[], unknowns=[UNKNOWN], disposition="rejected"),
        "invalid_output",
        "cites nothing",
    ),
    ("verifier", verdict(findings=[point(quote=" ")]), "invalid_citation", "findings.0"),
]


@pytest.mark.parametrize(("role", "output", "code", "words"), FAULTS, ids=[f[3] for f in FAULTS])
def test_bad_output_is_a_retained_noncompletion_and_frees_the_slot(
    lab, server, role, output, code, words
):
    plays(server, **{role: output})

    case = lab.cases.investigate(strict())

    reason = case.noncompletion
    assert (case.status, reason.code, reason.role) == (
        "incomplete",
        code,
        role,
    ) and words in reason.message
    assert roles(server).count(role) == 1 and bool(case.candidate) == (role == "verifier")
    assert case.calls[-1].response == server.chats[-1].sent[:65_536].decode()
    assert not (case.verdict or case.holds_slot or case.can_continue)
    assert lab.jobs.show(case.runs[0].job).state == "failed"


def test_that_the_sources_cannot_tell_is_an_answer(lab, server):
    nothing = candidate(claims=[], unknowns=[UNKNOWN], conclusion="other")
    plays(
        server,
        constructor=nothing,
        verifier=verdict(findings=[], unknowns=[UNKNOWN], disposition="incomplete"),
    )

    case = lab.cases.investigate(asked())

    assert (case.status, case.disposition) == ("completed", "incomplete")


@pytest.mark.parametrize("role", ["constructor", "verifier"])
@pytest.mark.parametrize(
    "code", ["cancelled", "unauthenticated", "forbidden", "expired", "model_unavailable", "purged"]
)
def test_what_changes_during_a_call_keeps_it_from_being_adopted(lab, holder, server, role, code):
    robot = holder("robot", operator=True)
    changes = {
        "cancelled": lambda: lab.cases.cancel(ID),
        "unauthenticated": lambda: lab.tokens.revoke("robot"),
        "forbidden": lambda: lab.tokens.create("robot", operator=False),
        "expired": lambda: age(lab, 181),
        "model_unavailable": lambda: setattr(server, "digest", "another"),
        "purged": lambda: lab.remove(f"case:{ID}", purge=True),
    }

    def late(request):
        changes[code]()
        return candidate() if role == "constructor" else verdict()

    plays(server, **{role: late})
    if code in ("unauthenticated", "forbidden"):
        with refused("unauthenticated", "robot"):
            robot.cases.investigate(strict(id=ID))
    else:
        robot.cases.investigate(strict(id=ID))

    case = lab.cases.show(ID)
    assert (case.noncompletion.code, case.verdict, case.holds_slot) == (code, None, False)
    assert roles(server)[-1] == role and not case.calls[-1].adopted
    assert bool(case.calls[-1].response) == (code != "purged")


def test_a_cancelled_call_holds_the_slot_until_it_ends(lab, server):
    plays(server, constructor=lambda request: request.hang() or candidate())
    with ThreadPoolExecutor() as pool:
        going = pool.submit(lab.cases.investigate, asked(id=ID))
        eventually(lambda: server.chats)
        with refused("conflict", "while it runs"):
            lab.cases.investigate(asked())
        with refused("conflict", "has no verdict"):
            lab.cases.assess(ID, assessment(lab.cases.show(ID)))

        with refused("conflict", "still under way"):
            lab.cases.release(ID, "It has stopped.")
        assert lab.cases.cancel(ID).holds_slot
        server.release.set()

    assert (going.result().status, going.result().holds_slot) == ("cancelled", False)
    done = lab.cases.investigate(asked())
    with refused("conflict", "is completed"):
        lab.cases.cancel(done.case)


@pytest.mark.parametrize("profile", ["standard", "strict"])
def test_a_cancelled_case_says_why_it_holds_the_slot_and_is_released_at_once(lab, server, profile):
    plays(server, constructor=lambda request: request.hang() or candidate())
    with ThreadPoolExecutor() as pool:
        going = pool.submit(lab.cases.investigate, strict(id=ID, profile=profile))
        eventually(lambda: server.chats)
        cancelled = lab.cases.cancel(ID)
        end = cancelled.deadline if profile == "standard" else "it is released"
        why = f"is cancelled, but its model has not answered.* until {re.escape(end)}.*release {ID}"
        assert re.search(why, cancelled.warnings[0])
        with refused("conflict", why):
            lab.cases.investigate(asked())

        assert not lab.cases.release(ID, "It is stuck.").holds_slot
        plays(server)
        assert lab.cases.investigate(asked()).status == "completed" and not going.done()
        server.release.set()

    late = going.result()
    assert late.calls[0].response and not (late.candidate or late.holds_slot)


@pytest.mark.parametrize("change", ["cancel", "unload"])
def test_a_call_that_waits_its_turn_is_checked_again_and_not_sent(lab, server, write, change):
    lab.add(write({"a.md": "The dome is closed at a wind of 40."}), embed=False)
    server.script = lambda request: request.hang()
    with ThreadPoolExecutor() as pool:
        pool.submit(lab.ask, "When is the dome closed?")
        eventually(lambda: server.chats)
        going = pool.submit(lab.cases.investigate, strict(id=ID))
        eventually(lambda: sql(lab, "SELECT 1 FROM calls WHERE state = 'waiting'"))
        lab.cases.cancel(ID) if change == "cancel" else setattr(server, "loaded", [])
        server.release.set()

    case = going.result()
    assert case.noncompletion.code == {"cancel": "cancelled", "unload": "unready"}[change]
    assert len(server.chats) == 1 and not case.holds_slot


@pytest.mark.parametrize("profile", ["strict", "standard"])
def test_an_unknown_outcome_keeps_the_slot_as_its_profile_says(lab, holder, server, profile):
    plays(server, verifier=drop)
    case = lab.cases.investigate(strict(profile=profile, id=ID))
    plays(server)

    assert (case.calls[1].state, case.can_continue) == ("unknown", False)
    assert lab.cases.cancel(ID).holds_slot
    with refused("conflict", "^Another case holds the slot.*release"):
        holder("stranger").cases.investigate(asked())
    age(lab, 1201)
    assert lab.cases.show(ID).holds_slot == (profile == "strict")
    if profile == "strict":
        with refused("conflict", ID):
            lab.cases.investigate(asked())
        with refused("forbidden", "person"):
            holder("robot", agent=True, operator=True, scopes=["investigate"]).cases.release(
                ID, "Idle."
            )
        released = lab.cases.release(ID, "The server is idle.")
        assert (released.status, released.released.by, released.calls[1].state) == (
            "incomplete",
            "owner",
            "unknown",
        )
        assert lab.cases.release(ID, "The server is idle.") == released
    with refused("conflict", "does not hold"):
        lab.cases.release(ID, "Again.")
    assert lab.cases.investigate(asked()).status == "completed"


def test_of_many_at_once_only_as_many_as_the_setting_allows_are_admitted(lab, reading, server):
    cases = reading(server.settings("ollama") + "[cases]\nat_once = 2").cases
    plays(server, constructor=lambda request: request.hang() or candidate())
    with ThreadPoolExecutor(6) as pool:
        tried = [pool.submit(cases.investigate, asked()) for _ in range(6)]
        eventually(lambda: sum(one.done() for one in tried) == 4)
        with refused("conflict", "holds the slot"):
            cases.investigate(strict())
        server.release.set()

    assert (
        sorted(str(one.exception() and one.exception().code) for one in tried)
        == ["None"] * 2 + ["conflict"] * 4
    )


@pytest.fixture
def stalled(lab, server):
    unload_after_constructing(server)
    case = lab.cases.investigate(strict(id=ID))
    assert case.can_continue and case.noncompletion.role == "verifier"
    with refused("model_unavailable", "not loaded"):
        lab.cases.resume(ID)
    server.loaded = LOADED
    return case


def test_a_continuation_goes_straight_to_the_verifier_once(lab, holder, server, stalled):
    with refused("conflict", "only once"):
        lab.jobs.retry(stalled.runs[0].job)
    admin, start = holder("admin", operator=True).cases, threading.Barrier(2)
    with ThreadPoolExecutor() as pool:
        tried = [pool.submit(lambda: (start.wait(), admin.resume(ID))) for _ in range(2)]

    case = lab.cases.show(ID)
    assert [one.result()[1].case for one in tried] == [ID, ID] and lab.cases.resume(ID) == case
    assert roles(server) == ["constructor", "verifier"]
    assert (case.disposition, case.candidate, case.runs[1].principal) == (
        "accepted",
        stalled.candidate,
        "admin",
    )
    [(left,)] = sql(
        lab, "SELECT deadline - created_at FROM case_runs JOIN jobs ON id = job WHERE number = 2"
    )
    assert round(left) == 30


def test_a_continuation_ends_with_the_original_deadline(lab, stalled):
    age(lab, 160)

    case = lab.cases.resume(ID)

    assert case.runs[1].deadline == case.deadline


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda lab, write: lab.cases.cancel(ID), "was cancelled"),
        (lambda lab, write: age(lab, 181), "deadline has passed"),
        (lambda lab, write: write({"verify.jinja": "Be kind."}, "vault/prompts"), "have changed"),
        (lambda lab, write: sql(lab, "UPDATE versions SET text = 'x'"), "source.* does not match"),
        (
            lambda lab, write: sql(
                lab, "UPDATE case_bodies SET body = '{}' WHERE part = 'candidate'"
            ),
            "candidate.* does not match",
        ),
    ],
)
def test_a_continuation_is_refused_once_anything_has_changed(
    lab, server, write, stalled, change, words
):
    change(lab, write)

    with refused("conflict", words):
        lab.cases.resume(ID)
    assert roles(server) == ["constructor"]
    assert bool(lab.doctor().problems) == ("match" in words)


def test_a_jobs_view_summarises_its_case_and_changes_nothing(lab, stalled):
    age(lab, 181)
    before = dump(lab)

    summary = lab.jobs.show(stalled.runs[0].job).case
    lab.cases.show(ID), lab.cases.list(), lab.cases.export(ID)

    assert (vars(summary.constructor), vars(summary.verifier)) == (
        {"retained": True, "adopted": True},
        {"retained": False, "adopted": False},
    )
    assert (summary.case, summary.verdict, summary.deadline_elapsed) == (ID, None, True)
    assert dump(lab) == before


DYING = """
import contextlib, os, sys
from citevault import CaseRequest, SourceText, Vault
from citevault.store import Database

left, write = [int(sys.argv[1])], Database.write

@contextlib.contextmanager
def mortal(db):
    with write(db) as tx:
        yield tx
    left[0] -= 1
    if not left[0]:
        os.kill(os.getpid(), 9)

vault = Vault.open()
Database.write = mortal
vault.cases.investigate(CaseRequest(sys.argv[2], [SourceText("dome.py", sys.argv[3])]))
"""


def jobs_of(vault):
    case = vault.cases.show(vault.cases.list().cases[0].case)
    return [vault.jobs.show(run.job) for run in case.runs]


def test_a_kill_after_any_commit_never_leads_to_a_second_call_for_a_role(lab, server):
    seen = set()
    for commits in range(1, 40):
        server.chats.clear()
        if not subprocess.run(
            [sys.executable, "-c", DYING, str(commits), QUESTION, CODE]
        ).returncode:
            break
        # PostgreSQL takes a moment to notice that a connection's process has died.
        eventually(lambda: all(job.state not in ("queued", "running") for job in jobs_of(lab)))
        case = lab.cases.show(lab.cases.list().cases[0].case)
        seen.add((case.status, case.holds_slot, case.can_continue))
        assert lab.cases.investigate(asked(id=case.case)) == case
        if case.holds_slot:
            lab.cases.release(case.case, "The server is idle.")
        if case.can_continue:
            assert lab.cases.resume(case.case).disposition == "accepted"
        else:
            with refused("conflict", "cannot be continued"):
                lab.cases.resume(case.case)
        assert roles(server) == ["constructor", "verifier"][: len(server.chats)]

    assert seen == {
        ("completed", False, False),
        ("incomplete", False, False),
        ("incomplete", True, False),
        ("incomplete", False, True),
    }
    assert lab.doctor().problems == []

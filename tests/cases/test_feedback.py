from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from casework import (
    ID,
    OTHER_ID,
    age,
    asked,
    assessment,
    decision,
    drop,
    plays,
    refused,
    strict,
    successor,
)
from databases import dump, sql, stored

from citevault import Annotation, SourceText
from citevault.store import migrate
from citevault.vault import context_of


@pytest.fixture
def case(lab):
    return lab.cases.investigate(asked())


def test_feedback_stands_beside_the_verdict_and_needs_no_model(lab, reading, case):
    cases, views = reading("").cases, []
    cited = case.candidate.claims[0].citations
    note = Annotation("question", "partial", "Only at 40.", cited)

    first = cases.assess(
        case.case, assessment(case, annotations=[note], exposures=["The verdict."])
    )
    views.append(cases.show(case.case).review)
    for action in ("hold", "reject"):
        cases.decide(case.case, decision(first, action=action, observation="It rained."))
        views.append(cases.show(case.case).review)
    second = cases.assess(case.case, assessment(case))

    after = cases.show(case.case)
    assert [case.review, *views, after.review] == [
        "unassessed",
        "review_required",
        "hold",
        "rejected",
        "review_required",
    ]
    assert (first.report, first.reviewer, first.submitter, first.annotations) == (
        "No.\r\n",
        "other",
        "owner",
        [note],
    )
    assert (first.criteria, second.criteria) == (
        {"question": "partial"},
        {"question": "not_assessed"},
    )
    entries = sorted([*after.assessments, *after.decisions], key=lambda entry: entry.sequence)
    assert [(e.sequence, e.current) for e in entries] == [
        (1, False),
        (2, False),
        (3, False),
        (4, True),
    ]
    assert replace(after, assessments=[], decisions=[], review="unassessed") == case
    with refused("conflict", f"current assessment is {second.id}"):
        cases.decide(case.case, decision(first))


def test_unfit_feedback_is_refused(lab, holder, case):
    [cited] = case.candidate.claims[0].citations

    def noting(*citations, criterion="question", times=1):
        return {"annotations": [Annotation(criterion, "rejected", "No.", citations)] * times}

    for fields, code, words in [
        *(
            ({"digests": replace(case.digests, **{part: "sha256:0"})}, "conflict", f"of the {part}")
            for part in vars(case.digests)
        ),
        ({"report": "x" * 8193}, "too_large", "8,193 bytes"),
        ({"report": '"' * 8192}, "too_large", "limit is 16,384"),
        ({"reviewer": "x" * 129}, "too_large", "129 bytes"),
        ({"revision": ""}, "invalid_input", "empty"),
        ({"exposures": ["x"] * 5}, "too_large", "5 exposures"),
        ({"limitations": ["x" * 193]}, "too_large", "193 bytes"),
        ({"disposition": "fine"}, "invalid_input", "not_assessed"),
        (noting(cited, criterion="new"), "invalid_input", "not a criterion"),
        (noting(cited, times=2), "invalid_input", "twice"),
        (noting(), "invalid_citation", "cites nothing"),
        (noting(replace(cited, quote="wind > 40")), "invalid_citation", "not in lines"),
        (noting(replace(cited, digest="sha256:0")), "invalid_citation", "another version"),
    ]:
        with refused(code, words):
            lab.cases.assess(case.case, assessment(case, **fields))
    assessed = lab.cases.assess(case.case, assessment(case))
    for fields, words in [({"reason": "x" * 1025}, "1,025"), ({"observation": "x" * 513}, "513")]:
        with refused("too_large", words):
            lab.cases.decide(case.case, decision(assessed, **fields))
    with refused("conflict", "current assessment"):
        lab.cases.decide(case.case, decision(replace(assessed, digest="sha256:0")))
    assert assessed.sequence == 1 and not lab.cases.show(case.case).decisions


def test_feedback_waits_for_every_job_to_end(lab, case):
    sql(lab, "UPDATE jobs SET state = 'running', holder = NULL")

    with refused("conflict", "has not ended"):
        lab.cases.assess(case.case, assessment(case))


def test_a_replay_comes_before_staleness_and_capacity_but_not_authority(lab, holder, case):
    admin, other = holder("admin", operator=True).cases, lab.cases.investigate(asked())
    first = admin.assess(case.case, assessment(case, id=ID))
    held = admin.decide(case.case, decision(first, id=OTHER_ID))
    with ThreadPoolExecutor(4) as pool:
        tried = [pool.submit(lab.cases.assess, case.case, assessment(case)) for _ in range(18)]

    assert sorted(one.result().sequence for one in tried if not one.exception()) == [*range(3, 18)]
    assert admin.assess(case.case, assessment(case, id=ID)) == replace(first, current=False)
    assert admin.decide(case.case, decision(first, id=OTHER_ID)) == replace(held, current=False)
    assert lab.cases.assess(case.case, assessment(case, id=ID)) == replace(first, current=False)
    assert lab.cases.decide(case.case, decision(first, id=OTHER_ID)).submitter == "admin"
    for to, form in [
        (case, assessment(case, id=ID, report="Yes.")),
        (other, assessment(case, id=ID)),
    ]:
        with refused("conflict", "other feedback"):
            admin.assess(to.case, form)
    with refused("forbidden", "operator"):
        holder("admin", operator=False).cases.decide(case.case, decision(first, id=OTHER_ID))


def test_one_successor_of_an_old_parent_runs_once_under_the_current_profile(
    lab, server, write, case
):
    age(lab, 1201)
    write({"verify.jinja": "Look hard."}, "vault/prompts")
    form = successor(lab.cases, case)
    parent = lab.cases.show(case.case)
    with ThreadPoolExecutor() as pool:
        children = {c.case for c in pool.map(lambda _: lab.cases.successor(case.case, form), "abc")}

    [child] = map(lab.cases.show, children)
    assert len(server.chats) == 4 and child.digests.profile != parent.digests.profile
    assert "older instructions" in parent.warnings[0] and not child.warnings
    assert replace(lab.cases.show(case.case), lineage=None) == parent and child.lineage.current
    with refused("conflict", "its one successor"):
        lab.cases.successor(case.case, replace(form, hypothesis="Another."))
    with refused("conflict", "is a successor"):
        lab.cases.successor(child.case, successor(lab.cases, child))
    lab.cases.assess(case.case, assessment(case))
    server.tags = {"name": "gone"}
    replayed = lab.cases.successor(case.case, form)
    assert (replayed.case, replayed.lineage.current, len(server.chats)) == (child.case, False, 4)


def test_a_refused_successor_spends_nothing_and_a_failed_one_does(lab, server, case):
    form, existing = successor(lab.cases, case), lab.cases.investigate(asked())
    quoted = strict(sources=[SourceText("a", "\x01" * 3000)])
    long = asked(sources=[SourceText("a", "a" * 600_000)])
    before = dump(lab)
    for fields, code, words in [
        ({"hypothesis": "x" * 513}, "too_large", "513 bytes"),
        ({"hypothesis": ""}, "invalid_input", "empty"),
        ({"request": asked(id=existing.case)}, "conflict", "cannot be made a successor"),
        ({"request": quoted}, "too_large", "canonical intake.*16,384"),
        ({"request": long}, "too_large", "sources' text has 600,000 bytes.*131,072"),
        ({"request": asked(question="")}, "invalid_input", "empty"),
        ({"decision_digest": "sha256:0"}, "conflict", "current decision"),
        ({"digests": replace(case.digests, verdict=None)}, "conflict", "verdict"),
    ]:
        with refused(code, words):
            lab.cases.successor(case.case, replace(form, **fields))
    assert dump(lab) == before
    plays(server, constructor=drop)

    assert lab.cases.successor(case.case, form).status == "incomplete"
    with refused("conflict", "its one successor"):
        lab.cases.successor(case.case, replace(form, request=asked(id=ID)))


@pytest.mark.parametrize(
    ("code", "words"), [("conflict", "current assessment"), ("unauthenticated", "revoked")]
)
def test_what_changes_before_a_successor_commits_refuses_it(lab, holder, server, case, code, words):
    form, admin = successor(lab.cases, case), holder("admin", operator=True).cases
    server.probed = lambda: (
        lab.cases.assess(case.case, assessment(case, id=ID))
        if code == "conflict"
        else lab.tokens.revoke("admin")
    )

    with refused(code, words):
        admin.successor(case.case, form)
    assert len(lab.cases.list().cases) == 1 and lab.cases.lineage(case.case).lineage is None


def test_a_migration_that_would_drop_feedback_is_undone(lab, case, monkeypatch):
    lab.cases.assess(case.case, assessment(case))

    def careless(config, revision):
        for table in ("case_lineage", "case_feedback"):
            config.attributes["connection"].exec_driver_sql(f"DROP TABLE {table}")

    monkeypatch.setattr(migrate.command, "upgrade", careless)
    with refused("store_error", "would drop rows of case_feedback"):
        migrate.upgrade(context_of(lab).db)
    assert lab.cases.show(case.case).assessments


def test_the_record_outlasts_pruning_and_a_purge_erases_its_text(
    lab, reading, server, write, monkeypatch
):
    folder = write({"dome.py": "# zorblax\n    if wind >= 40:\n"})
    monkeypatch.chdir(folder)
    vault = reading("store.keep_calls_days = 0\n" + server.settings("ollama"))
    case = vault.cases.investigate(asked(question="Zorblax?", sources=["dome.py"]))
    vault.cases.assess(case.case, assessment(case, report="zorblax"))
    sql(vault, "UPDATE jobs SET created_at = 0, ended_at = 1")
    vault.cases.investigate(asked())
    vault.add(folder, embed=False)
    vault.jobs.embed()
    assert vault.call_record(case.calls[0].call).response and vault.jobs.show(case.runs[0].job).case

    vault.remove("notes/dome.py", purge=True)

    after = vault.cases.show(case.case)
    assert (after.request, after.candidate, after.assessments[0].report) == (None, None, None)
    assert (after.disposition, after.digests.verdict) == ("accepted", case.digests.verdict)
    assert b"zorblax" not in stored(vault).lower()
    assert vault.doctor().problems == []

"""Whatever is done to cases, in whatever order, no role is called twice and the slot holds."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from casework import (
    LOADED,
    age,
    assessment,
    candidate,
    decision,
    drop,
    role_of,
    strict,
    successor,
    verdict,
)

from citevault import CitevaultError


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_actions_keeps_the_promises(lab, server, seed):
    chance, cases, requests, known = random.Random(seed), lab.cases, {}, {}

    def script(request):
        fate = chance.choice(["well"] * 5 + ["drop", "junk", "cancel", "unload", "unload"])
        if fate == "cancel":
            cases.cancel(
                cases.list().cases[0].case if role_of(request) == "constructor" else going[0]
            )
        server.loaded = [] if fate == "unload" else LOADED
        usual = candidate() if role_of(request) == "constructor" else verdict()
        return drop(request) if fate == "drop" else "junk" if fate == "junk" else usual

    def open_one(step):
        profile = chance.choice(["strict", "standard"])
        request = strict(question=f"Is it {step}?", profile=profile, id=f"{step:032}")
        going[0] = f"00000000-0000-0000-0000-{step:012}"
        requests[going[0]] = request
        cases.investigate(request)

    def succeed(case):
        going[0] = f"00000000-0000-0000-0000-{step:012}"
        cases.successor(case.case, successor(cases, case, question=f"Is it {step}?", id=going[0]))

    actions = [
        lambda case: cases.cancel(case.case),
        *[lambda case: cases.resume(case.case)] * 3,
        *[lambda case: cases.release(case.case, "It is idle.")] * 2,
        lambda case: case.case in requests and cases.investigate(requests[case.case]),
        lambda case: lab.jobs.retry(case.runs[-1].job),
        lambda case: cases.assess(case.case, assessment(case)),
        lambda case: (
            case.assessments and cases.decide(case.case, decision(chance.choice(case.assessments)))
        ),
        lambda case: age(lab, 100),
        succeed,
    ]
    server.script, going = script, [None]
    for step in range(70):
        server.loaded = LOADED
        with suppress(CitevaultError):
            if not known or chance.random() < 0.3:
                open_one(step)
            else:
                going[0] = chance.choice([*known][-2:])
                chance.choice(actions)(known[going[0]])
        listed = cases.list(limit=100).cases
        assert sum(entry.holds_slot for entry in listed) <= 1
        for case in (cases.show(entry.case) for entry in reversed(listed[:3])):
            if before := known.get(case.case):
                assert before.candidate in (None, case.candidate) and before.verdict in (
                    None,
                    case.verdict,
                )
                assert case.calls[: len(before.calls)] == before.calls
            assert len(case.runs) <= 2 and (case.verdict or not case.assessments)
            known[case.case] = case

    calls = Counter((chat.material.partition("\n")[0], role_of(chat)) for chat in server.chats)
    assert max(calls.values()) == 1 and len(calls) > 5 and lab.doctor().problems == []

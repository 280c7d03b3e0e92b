"""A small case, and a scripted model that plays both of its roles."""

import re
from contextlib import contextmanager

import pytest
from databases import sql

from citevault import Assessment, CaseRequest, CitevaultError, Decision, SourceText, Successor

CODE = "def is_open(wind):\n    if wind >= 40:\n        return False\n    return True\n"
QUESTION = "Is the dome closed at a wind of 40?"
PLACE = {"source": "dome.py", "start_line": 2, "end_line": 2, "quote": "wind >= 40"}
LOADED = [{"name": "tiny:latest", "context_length": 4096}]
ID = "0b9d2c1e-6f0a-4d57-9a55-3f4c8e7b1a20"
OTHER_ID = "7c1f5e90-2b3d-4e6a-8c47-d05a9b6e3f12"


def point(**place):
    return {"criterion": "question", "citations": [PLACE | place], "text": "It closes from 40."}


def candidate(**fields):
    return {"claims": [point()], "unknowns": [], "answer": "It is.", "conclusion": "yes"} | fields


def verdict(**fields):
    lists = {"findings": [point()], "contradictions": [], "unknowns": []}
    return lists | {"disposition": "accepted"} | fields


def role_of(request):
    return "verifier" if "\ncandidate\n" in request.material else "constructor"


def plays(server, **roles):
    """A role is given an output, or a function of the request."""
    roles = {"constructor": candidate(), "verifier": verdict()} | roles

    def script(request):
        part = roles[role_of(request)]
        return part(request) if callable(part) else part

    server.script = script


def plays_on_any_name(server):
    """Cite the first source, whose name may depend on the working folder."""

    def cited(request):
        name = re.search(r'^source \{.*"name": ?"([^"]+)"', request.material, re.MULTILINE)[1]
        return [point(source=name)]

    plays(
        server,
        constructor=lambda request: candidate(claims=cited(request)),
        verifier=lambda request: verdict(findings=cited(request)),
    )


def drop(request):
    request.send(200, b'{"mess', Content_Length=99)


def asked(**fields):
    return CaseRequest(**{"question": QUESTION, "sources": [SourceText("dome.py", CODE)]} | fields)


def strict(**fields):
    return asked(**{"profile": "strict", "public": True} | fields)


def assessment(case, **fields):
    usual = {"disposition": "rejected", "report": "No.\r\n", "reviewer": "other", "revision": "1"}
    return Assessment(**{"digests": case.digests} | usual | fields)


def decision(assessed, **fields):
    return Decision(assessed.id, assessed.digest, **{"action": "hold", "reason": "Wait."} | fields)


def successor(cases, case, **fields):
    """Of a case that this assesses and puts on hold."""
    assessed = cases.assess(case.case, assessment(case))
    decided = cases.decide(case.case, decision(assessed))
    named = (assessed.id, assessed.digest, decided.id, decided.digest)
    return Successor(case.digests, *named, "It closes above 40.", asked(**fields))


@contextmanager
def refused(code, words):
    with pytest.raises(CitevaultError, match=words) as caught:
        yield
    assert caught.value.code == code


def age(vault, seconds):
    """As if that much time had passed."""
    for table in ("cases", "case_runs"):
        sql(vault, f"UPDATE {table} SET deadline = deadline - ?", seconds)


def unload_after_constructing(server):
    """So that a strict case has a candidate, and a verifier that was never called."""

    def construct(request):
        server.loaded = []
        return candidate()

    plays(server, constructor=construct)

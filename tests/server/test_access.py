"""Every route and tool, as every kind of principal."""

import time

import pytest
from model_server import eventually
from serving import refusal

from citevault import ProposedClaim, Quote

SETTINGS = "[watch]\nenabled = false\n[server]\nrequests_per_minute = 100000"
EVERYTHING = ["read", "propose", "ingest", "compile", "investigate", "proxy"]
KINDS = {
    "agent": {"agent": True},
    "reader": {"agent": True, "scopes": ["read"]},
    "loader": {"agent": True, "scopes": ["ingest"]},
    "program": {"agent": True, "scopes": ["proxy"]},
    "builder": {"agent": True, "scopes": EVERYTHING},
    "robot": {"agent": True, "scopes": EVERYTHING, "operator": True},
    "guest": {"scopes": ["read"]},
    "person": {},
    "admin": {"operator": True},
}
ALL = set(KINDS)
READ = ALL - {"loader", "program"}
PROPOSE = READ - {"reader", "guest"}
COMPILE = PROPOSE - {"agent"}
INGEST = COMPILE | {"loader"}
INVESTIGATE = COMPILE
REVIEW = {"person", "admin"}
OPERATORS = {"robot", "admin"}
PROXY = {"program", "builder", "robot"}

SOURCE = "observatory/handbook.md"
QUOTE = {"source": SOURCE, "quote": "outreach secretary"}
PAGE = {"title": "Bookings", "claims": [{"text": "outreach secretary", "evidence": [QUOTE]}]}
CASE = {"question": "Is it?", "sources": [{"name": "a.py", "text": "pass"}]}
DIGESTS = dict.fromkeys(["request", "profile", "sources", "criteria", "candidate", "verdict"], "")
ASSESSMENT = dict.fromkeys(["report", "reviewer", "revision"], "") | {
    "digests": DIGESTS,
    "disposition": "rejected",
}
ON = {"assessment": "", "assessment_digest": ""}
SUCCESSOR = (
    ON
    | dict.fromkeys(["decision", "decision_digest", "hypothesis"], "")
    | {"digests": DIGESTS, "request": CASE}
)


def row(allowed, status=200, *, others=403, query=None, body=None, id=""):
    """Who is let in and what they get, and what everyone else gets. Objects are a stranger's."""
    return allowed, status, others, query, body, id


ROUTES = {
    "GET /healthz": None,
    "GET /api/me": row(ALL),
    "POST /api/query": row(READ, body={"question": "Who approves bookings?"}),
    "GET /api/search": row(READ, query={"q": "dome", "mode": "keyword"}),
    "POST /api/verify": row(READ, body={"text": "Zebras hum."}),
    "GET /api/operations": row(READ),
    "POST /api/operations/{name}": row(OPERATORS, id="operation"),
    "GET /api/reads/{id}": row(READ, 404, id="read"),
    "GET /api/conversations": row(READ),
    "GET /api/conversations/{session_id}": row(READ, 404, id="session"),
    "DELETE /api/conversations/{session_id}": row(READ, 404, id="session"),
    "POST /api/ingest": row(INGEST, 202, body="path"),
    "GET /api/sources": row(READ),
    "GET /api/sources/{name}": row(READ, id="source"),
    "DELETE /api/sources/{name}": row({"admin"}, query={"dry_run": "true"}, id="source"),
    "POST /api/compile": row(COMPILE, 202, body={"topic": "Nothing", "quote": True}),
    "POST /api/embed": row(INGEST, 202),
    "GET /api/audit": row(READ),
    "GET /api/conflicts": row(READ),
    "POST /api/conflicts": row(COMPILE, 202),
    "POST /api/conflicts/{id}/dismiss": row(REVIEW, 404, id="none"),
    "POST /api/conflicts/{id}/resolve": row(
        REVIEW, 404, body={"stands": "first", "reason": "So."}, id="none"
    ),
    "POST /api/conflicts/{id}/reopen": row(REVIEW, 404, id="none"),
    "POST /api/audit": row(COMPILE, 202, body={"scope": "world"}),
    "POST /api/contradictions/{id}/resolve": row(REVIEW, 404, body={"reason": "Both."}, id="none"),
    "GET /api/graph": row(READ),
    "GET /api/pages": row(READ),
    "POST /api/pages": row(PROPOSE, body=PAGE),
    "GET /api/pages/{id}": row(READ, id="page"),
    "GET /api/pages/{id}/history": row(READ, id="page"),
    "GET /api/pages/{id}/diff": row(READ, id="page"),
    "POST /api/pages/{id}/rollback": row(REVIEW, 404, id="none"),
    "POST /api/pages/{id}/rename": row(REVIEW, 404, body={"title": "New"}, id="none"),
    "POST /api/pages/{id}/merge": row(REVIEW, 404, body={"into": "Dome"}, id="none"),
    "POST /api/pages/{id}/guard": row(REVIEW, 404, body={"guard": "frozen"}, id="none"),
    "POST /api/pages/{id}/archive": row(REVIEW, 404, id="none"),
    "POST /api/remember": row(PROPOSE, body={"content": "The kettle is in the annex."}),
    "POST /api/learn": row(PROPOSE, 409, body={"session_id": "talk"}),
    "GET /api/brief": row(READ),
    "GET /api/memories": row(READ),
    "GET /api/memories/{id}": row(READ, 404, id="private"),
    "POST /api/memories/{id}/correct": row(PROPOSE, 404, body={"content": "No."}, id="private"),
    "DELETE /api/memories/{id}": row(PROPOSE, 404, id="private"),
    "GET /api/review": row(ALL),
    "GET /api/review/{id}": row(REVIEW, others=404, id="item"),
    "POST /api/review/{id}/edit": row(REVIEW, 404, body={"text": "No."}, id="private"),
    "POST /api/review/{id}/overrule": row(
        REVIEW, 404, body={"claim": 1, "reason": "It holds."}, id="private"
    ),
    "POST /api/approve": row(REVIEW, 404, body={"id": "none"}),
    "POST /api/reject": row(REVIEW, 404, body={"id": "none", "reason": "No."}),
    "POST /api/investigations": row(INVESTIGATE, 409, body=CASE),
    "GET /api/investigations": row(INVESTIGATE),
    **{
        route.replace("…", "/api/investigations/{id}"): row(allowed, 404, body=body, id="none")
        for route, allowed, body in [
            ("GET …", INVESTIGATE, None),
            ("GET …/lineage", INVESTIGATE, None),
            ("GET …/export", INVESTIGATE, None),
            ("POST …/cancel", INVESTIGATE, None),
            ("POST …/propose", INVESTIGATE, None),
            ("POST …/assess", INVESTIGATE, ASSESSMENT),
            ("POST …/continue", {"admin"}, None),
            ("POST …/release", {"admin"}, {"reason": "Idle."}),
            ("POST …/decide", {"admin"}, ON | {"action": "hold", "reason": "Wait."}),
            ("POST …/successor", {"admin"}, SUCCESSOR),
        ]
    },
    "GET /api/jobs": row(ALL),
    "GET /api/jobs/{id}": row(OPERATORS, others=404, id="job"),
    "GET /api/jobs/{id}/events": row(OPERATORS, others=404, id="job"),
    "POST /api/jobs/{id}/cancel": row(OPERATORS, 409, others=404, id="job"),
    "POST /api/jobs/{id}/retry": row(OPERATORS, 409, others=404, id="job"),
    "GET /api/activity": row(READ),
    "GET /api/calls": row(READ),
    "GET /api/calls/{id}": row(READ, 404, id="call"),
    "GET /api/models": row(OPERATORS),
    "GET /ollama/api/tags": row(PROXY, 404),
    "GET /ollama/api/ps": row(PROXY, 404),
    "GET /ollama/api/version": row(PROXY, 404),
    "POST /ollama/api/show": row(PROXY, 404, body={"model": "tiny"}),
    "POST /ollama/api/chat": row(PROXY, 404, body={"model": "tiny"}),
    "POST /ollama/api/generate": row(PROXY, 404, body={"model": "tiny"}),
}
TOOLS = {
    "kb_search": (READ, {"query": "dome", "mode": "keyword"}),
    "kb_read": (READ, {"source": SOURCE}),
    "kb_ask": (READ, {"question": "Who approves bookings?"}),
    "kb_verify": (READ, {"text": "Zebras hum."}),
    "kb_status": (READ, {}),
    "kb_brief": (READ, {}),
    "kb_ingest": (INGEST, "path"),
    "kb_remember": (PROPOSE, {"content": "The kettle is in the annex."}),
    "kb_propose": (PROPOSE, PAGE),
    "kb_pin": (PROPOSE, {"file": "README.md"}),
    "kb_compile": (COMPILE, {"topic": "Dome"}),
    "kb_audit": (COMPILE, {"scope": "world"}),
    "kb_investigate": (INVESTIGATE, CASE),
    "kb_work": (READ, {"id": "task-0"}),
}


@pytest.fixture(scope="module")
def clients(served):
    (served.vault.path / "README.md").write_text("Is it open?\n")
    served.vault.add(served.vault.path / "README.md", embed=False)
    return {name: served.enrol(name, **rights) for name, rights in KINDS.items()}


@pytest.fixture(scope="module")
def things(served):
    vault, stranger = served.vault, served.enrol("stranger")
    claims = [ProposedClaim("outreach secretary", [Quote(**QUOTE)])]
    [page] = vault.review.approve(
        vault.wiki.propose("Outreach", claims).id, override="A test."
    ).published
    stranger.post("/api/query", json={"question": "When is the dome closed?", "session_id": "talk"})
    job = stranger.post("/api/embed").json()["job"]
    eventually(lambda: vault.jobs.show(job).state == "succeeded")

    def remember(content, **more):
        return stranger.post("/api/remember", json={"content": content, **more}).json()["id"]

    return {
        "operation": "vault.wiring",
        "read": stranger.post("/api/operations/vault.jobs").json()["retained"]["id"],
        "item": remember("The ladder is behind the door."),
        "private": remember("I dislike ladders.", private=True, approve=True),
        **{"page": page.id, "job": job, "source": SOURCE, "session": "talk"},
        **{"none": "none", "call": "1", "": ""},
    }


@pytest.fixture(scope="module")
def outsiders(served):
    revoked, rotated = served.enrol("left"), served.enrol("rotated")
    served.vault.tokens.revoke("left")
    served.vault.tokens.create("rotated")
    soon = time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(time.time() + 1))
    expired = served.enrol("expired", expires=soon)
    eventually(lambda: expired.get("/api/me").status_code == 401)
    return [served.client(), served.client("cvt_" + "x" * 43), revoked, rotated, expired]


def test_the_tables_have_every_route_and_tool(served, clients):
    from citevault.server.app import build
    from citevault.server.web.pages import ROUTES as PAGES

    paths = served.client().get("/openapi.json").json()["paths"]
    assert {f"{verb.upper()} {path}" for path in paths for verb in paths[path]} == set(ROUTES)
    undescribed = {getattr(route, "path", "") for route in build(served.vault, None).routes}
    pages = {route.path for route in PAGES}  # test_pages.py has their table
    assert undescribed - {*paths, *pages, ""} == {"/openapi.json", "/mcp"}
    assert {tool.name for tool in served.mcp(clients["robot"].token)[0]} == set(TOOLS)


@pytest.mark.parametrize("route", [route for route in ROUTES if ROUTES[route]])
def test_each_route_lets_in_exactly_those_it_should(route, served, clients, outsiders, things):
    allowed, status, others, query, body, thing = ROUTES[route]
    verb, pattern = route.split()
    path = pattern.format_map(dict.fromkeys(("id", "name", "session_id"), things[thing]))
    body = {"path": str(served.folder)} if body == "path" else body
    for client in outsiders:
        assert refusal(client.request(verb, path, params=query, json=body)) == (
            401,
            "unauthenticated",
        )
    got = {
        n: c.request(verb, path, params=query, json=body).status_code for n, c in clients.items()
    }
    assert got == {name: status if name in allowed else others for name in KINDS}


@pytest.mark.parametrize("kind", KINDS)
def test_a_principal_sees_and_can_call_only_its_tools(kind, served, clients):
    calls = [
        (name, {"path": str(served.folder)} if arguments == "path" else arguments)
        for name, (_, arguments) in TOOLS.items()
    ]
    tools, results = served.mcp(clients[kind].token, *calls)
    usable = {name for name, (allowed, _) in TOOLS.items() if kind in allowed}
    # Whoever can begin a job can follow it.
    assert {tool.name for tool in tools} == usable | ({"kb_status"} if kind in INGEST else set())
    for name, result in zip(TOOLS, results, strict=True):
        refused = result.is_error and "You have no task" not in result.content[0].text
        assert refused == (name not in usable), result.content
        assert name in usable or "forbidden" in result.content[0].text


def test_mcp_takes_the_same_tokens_and_hides_what_is_anothers(served, clients, outsiders, things):
    for client in outsiders:
        assert refusal(client.post("/mcp", json={})) == (401, "unauthenticated")
    calls = [("kb_status", {"id": things[thing]}) for thing in ("job", "item", "private")]
    for result in served.mcp(clients["builder"].token, *calls)[1]:
        assert "not_found" in result.content[0].text
    listed = clients["robot"].post(
        "/mcp",
        json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"},
        headers={"Accept": "application/json, text/event-stream"},
    )
    assert 5000 < len(listed.content) < 14_000


def test_lists_hold_nothing_of_anothers(clients, things):
    for path in ("/api/jobs", "/api/review", "/api/memories?state=all", "/api/activity"):
        listed = clients["builder"].get(path).text
        assert not any(things[thing] in listed for thing in ("job", "item", "private")), path
    assert things["job"] in clients["robot"].get("/api/jobs").text
    assert things["item"] in clients["person"].get("/api/review").text
    assert things["private"] not in clients["admin"].get("/api/memories?state=all").text

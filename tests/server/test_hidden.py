"""Every route, page and tool, after sources were removed, ignored and deleted.

Whatever must stay hidden holds a word that begins with "zq". Each door is tried with every id and
name that once led to such a word, and no reply may hold one that the request did not.
"""

import json
import re
from collections import defaultdict
from dataclasses import asdict
from types import SimpleNamespace
from urllib.parse import quote

import casework
import pytest
from model_server import ModelServer
from serving import Served, ended

from citevault import ProposedClaim, Quote, Vault
from citevault.server.web.pages import ROUTES as PAGES

SETTINGS = "[watch]\nenabled = false\n[server]\nrequests_per_minute = 100000\n"
SCOPES = ["read", "propose", "ingest", "compile", "investigate", "proxy"]
WAYS = ("removed", "ignored", "deleted")
OPEN = "The harbour office opens at nine on weekdays."
QUESTION = "Where does the ferry leave from?"
OPERATIONS = ("approvals", "jobs", "ingests", "log", "models", "wiring", "operations")

# A word in <> stands for each thing of that kind, as does a parameter in a route's path.
# A name, with its digest and its path, is tried for each hidden source in turn.
VERSIONS = [{}, {"digest": "<digest>"}, {"digest": "<digest>", "lines": "1-5"}]
EVIDENCE = {"source": "<name>", "quote": "The ferry leaves"}
PROPOSAL = {"title": "Crossing", "claims": [{"text": "It leaves.", "evidence": [EVIDENCE]}]}
MEMORY = {"content": "There is a ferry.", "citations": [EVIDENCE]}
CITATION = EVIDENCE | {"digest": "<digest>", "start_line": 3, "end_line": 3}
BY_PATH = {"question": QUESTION, "sources": ["<path>"]}
SEARCHES = [{}, {"as_of": "<then>"}, {"path": "<name>"}]
REASON = {"reason": "No."}
ON = {"assessment": "none", "assessment_digest": "none"}
DIGESTS = dict.fromkeys(["request", "profile", "sources", "criteria", "candidate", "verdict"], "")
ASSESSMENT = {"disposition": "rejected", "report": "No.", "reviewer": "other", "revision": "1"}
SUCCESSOR = ON | {"decision": "none", "decision_digest": "none", "hypothesis": "Not so."}

# Each with the queries, bodies or forms that it is sent. Those that change things come last.
DOORS = {
    "GET /healthz": [{}],
    "GET /api/me": [{}],
    "GET /api/search": [{"q": "ferry"} | more for more in SEARCHES],
    "GET /api/operations": [{}],
    "GET /api/reads/<read>": [{}],
    "GET /api/conversations": [{}],
    "GET /api/conversations/<session>": [{}],
    "GET /api/sources": [{}, {"under": "<name>"}, {"under": "<near>"}, {"under": "notes"}],
    "GET /api/sources/<name>": VERSIONS,
    "GET /api/sources/<near>": [{}],
    "GET /api/sources/<derived>": [{}],
    "GET /api/audit": [{}],
    "GET /api/conflicts": [{"closed": True}],
    "GET /api/graph": [{}, {"page": "<page>", "depth": 2}],
    "GET /api/pages": [{}],
    "GET /api/pages/<page>": [{}],
    "GET /api/pages/<page>/history": [{}],
    "GET /api/pages/<page>/diff": [{}, {"old": 0, "new": 1}, {"old": 2, "new": 1}],
    "GET /api/brief": [{}, {"outline": True}],
    "GET /api/memories": [{"state": "all"}],
    "GET /api/memories/<memory>": [{}],
    "GET /api/review": [{}],
    "GET /api/review/<item>": [{}],
    "GET /api/investigations": [{}],
    "GET /api/investigations/<case>": [{}],
    "GET /api/investigations/<case>/lineage": [{}],
    "GET /api/investigations/<case>/export": [{}],
    "GET /api/jobs": [{}],
    "GET /api/jobs/<job>": [{}],
    "GET /api/jobs/<job>/events": [{}],
    "GET /api/activity": [{"limit": 500}],
    "GET /api/calls": [{}],
    "GET /api/calls/<call>": [{}],
    "GET /api/models": [{}],
    "GET /ollama/api/tags": [{}],
    "GET /ollama/api/ps": [{}],
    "GET /ollama/api/version": [{}],
    "GET /": [{}],
    "GET /static/<any>/<any>": [{}],
    "GET /signin": [{}],
    "GET /search": [{"q": "ferry"}],
    "GET /verify": [{}],
    "GET /wiki": [{}, {"state": "stale"}, {"state": "archived"}],
    "GET /answers/<answer>": [{}],
    "GET /verdicts/<verdict>": [{}],
    "GET /conversations": [{}],
    "GET /conversation": [{"id": "<session>"}],
    "GET /wiki/<page>": [{}],
    "GET /wiki/<page>/history": [{}, {"old": 0, "new": 1}],
    "GET /review": [{}],
    "GET /review/<item>": [{}],
    "GET /source": [{"name": "<name>"} | more for more in VERSIONS],
    "GET /source/page": [{"name": "<name>"} | more for more in VERSIONS],
    "GET /sources": [{}, {"state": "skipped"}, {"state": "removed"}],
    "GET /sources/versions": [{"name": "<name>"}, {"name": "<near>"}, {"name": "notes"}],
    "GET /sources/folders": [{}],
    "GET /sources/remove": [{"name": "<name>"}, {"name": "notes"}],
    "GET /wiki/<page>/change": [{}],
    "GET /audit": [{}, {"job": "<job>"}],
    "GET /memories": [{"state": "all"}],
    "GET /memories/<memory>": [{}],
    "GET /conflicts": [{}, {"state": "closed"}, {"path": "<name>"}],
    "GET /pins": [{}],
    "GET /pins/file": [{"file": "<name>"}],
    "GET /pins/settle": [{"file": "<name>"}],
    "GET /tokens": [{}],
    "GET /activity": [{"more": 100}],
    "GET /activity/calls/<call>": [{}],
    "GET /activity/jobs/<job>": [{}],
    "GET /cases": [{}],
    "GET /cases/new": [{}, {"like": "<case>"}],
    "GET /cases/room": [{}],
    "GET /cases/<case>": [{}],
    "GET /cases/<case>/successor": [{}],
    "GET /cases/<case>/report.md": [{}],
    "GET /cases/<case>/bundle.zip": [{}],
    "kb_search": [{"query": "ferry"} | more for more in SEARCHES],
    "kb_read": [{"source": "<name>"} | more for more in VERSIONS] + [{"source": "<near>"}],
    "kb_status": [{}, *({"id": f"<{kind}>"} for kind in ("job", "case", "item", "page"))],
    "kb_ask": [{"question": QUESTION, "session_id": "<session>"}],
    "kb_verify": [{"text": OPEN, "against": "<name>"}],
    "kb_ingest": [{"path": "<path>"}, {"path": "<folder>"}],
    "kb_remember": [MEMORY, {"content": "It sails.", "replaces": "<memory>"}],
    "kb_propose": [PROPOSAL],
    "kb_pin": [{"file": "<name>"}, {"file": "<path>"}],
    "kb_compile": [{}],
    "kb_audit": [{}],
    "kb_brief": [{}],
    "kb_investigate": [BY_PATH],
    "kb_work": [{"id": "task-<call>"}, {"id": "<job>"}],
    "POST /api/query": [{"question": "And when?", "session_id": "<session>"}],
    "POST /api/verify": [{"text": "The ferry leaves."}, {"text": OPEN, "against": "<name>"}],
    "POST /api/operations/<operation>": [{}],
    "POST /api/operations/vault.read": [{"arguments": {"source": "<name>"}}],
    "POST /api/ingest": [{"path": "<path>"}, {"path": "<folder>"}],
    "POST /api/compile": [{"quote": True}],
    "POST /api/embed": [{}],
    "POST /api/audit": [{}],
    "POST /api/conflicts": [{}],
    "POST /api/conflicts/<any>/dismiss": [REASON],
    "POST /api/conflicts/<any>/resolve": [REASON | {"stands": "first"}],
    "POST /api/conflicts/<any>/reopen": [{}],
    "POST /api/contradictions/<any>/resolve": [REASON],
    "POST /api/pages": [PROPOSAL],
    "POST /api/pages/<page>/rollback": [{}, {"revision": 1}],
    "POST /api/pages/<page>/guard": [{"guard": "protected"}],
    "POST /api/pages/<archived>/rename": [{"title": "Other"}],
    "POST /api/pages/<archived>/merge": [{"into": "Harbour"}],
    "POST /api/pages/<archived>/archive": [{}],
    "POST /api/remember": [MEMORY, {"content": "The ferry leaves from the old pier at dawn."}],
    "POST /api/learn": [{"session_id": "<session>"}],
    "POST /api/memories/<memory>/correct": [{"content": "It sails."}],
    "POST /api/review/<item>/edit": [{"text": "It sails."}],
    "POST /api/review/<item>/overrule": [{"claim": 1} | REASON],
    "POST /api/approve": [{"id": "<item>", "override": "Anyway."}],
    "POST /api/reject": [{"id": "<item>"} | REASON],
    "POST /api/investigations": [BY_PATH, {"question": QUESTION, "evidence": [CITATION]}],
    "POST /api/investigations/<case>/propose": [{}],
    "POST /api/investigations/<case>/assess": [ASSESSMENT | {"digests": DIGESTS}],
    "POST /api/investigations/<case>/decide": [ON | REASON | {"action": "hold"}],
    "POST /api/investigations/<case>/successor": [
        SUCCESSOR | {"digests": DIGESTS, "request": BY_PATH}
    ],
    "POST /api/investigations/<case>/continue": [{}],
    "POST /api/investigations/<case>/release": [REASON],
    "POST /api/investigations/<case>/cancel": [{}],
    "POST /api/jobs/<job>/cancel": [{}],
    "POST /api/jobs/<job>/retry": [{}],
    "POST /ollama/api/show": [{"model": "tiny"}],
    "POST /ollama/api/chat": [{"model": "tiny"}],
    "POST /ollama/api/generate": [{"model": "tiny"}],
    "POST /": [{"q": QUESTION, "quote": "on"}],
    "POST /verify": [{"text": OPEN, "against": "<name>"}],
    "POST /answers/<answer>": [{"q": "And when?", "quote": "on"}],
    "POST /answers/<any>/forget": [{}],
    "POST /verdicts/<any>/forget": [{}],
    "POST /conversation": [{}],
    "POST /conversation/forget": [{}],
    "POST /wiki/compile": [{}],
    "POST /wiki/<page>/rollback": [{"revision": 1}],
    "POST /wiki/<page>/resolve/<any>": [REASON],
    "POST /review": [{"item": "<item>"}],
    "POST /review/<item>/approve": [{}],
    "POST /review/<item>/reject": [REASON],
    "POST /review/<item>/edit": [{"text": "It sails."}],
    "POST /review/<item>/overrule": [{"claim": "1"} | REASON],
    "POST /sources": [{}],
    "POST /sources/dismiss": [{"id": "<job>"}],
    "POST /sources/folders": [{"path": "<path>"}],
    "POST /sources/remove": [{}],
    "POST /wiki/<archived>/rename": [{"title": "Other"}],
    "POST /wiki/<archived>/merge": [{"item": "Harbour"}],
    "POST /wiki/<archived>/guard": [{"guard": "open"}],
    "POST /wiki/<archived>/archive": [{}],
    "POST /audit": [{}],
    "POST /memories": [{"content": "The ferry leaves from the old pier at dawn."}],
    "POST /memories/<memory>/correct": [{"content": "It sails."}],
    "POST /memories/<memory>/forget": [{}],
    "POST /memories/<memory>/purge": [{}],
    "POST /conflicts": [{}],
    "POST /conflicts/<any>/decide": [REASON],
    "POST /conflicts/<any>/reopen": [{}],
    "POST /pins": [{"path": "<path>"}],
    "POST /pins/file": [{}],
    "POST /pins/forget": [{}],
    "POST /pins/settle": [{}],
    "POST /tokens": [{"name": "other"}],
    "POST /tokens/<any>/replace": [{}],
    "POST /tokens/<any>/revoke": [{}],
    "POST /activity/jobs/<job>/cancel": [{}],
    "POST /activity/jobs/<job>/retry": [{}],
    "POST /cases/new": [{}],
    "POST /cases/<case>/assess": [ASSESSMENT],
    "POST /cases/<case>/decide": [ON | REASON],
    "POST /cases/<case>/successor": [SUCCESSOR],
    "POST /cases/<case>/propose": [{}],
    "POST /cases/<case>/continue": [{}],
    "POST /cases/<case>/release": [REASON],
    "POST /cases/<case>/cancel": [{}],
    "POST /signin": [{}],
    "POST /signout": [{}],
    "DELETE /api/sources/<name>": [{"dry_run": "true"}],
    "DELETE /api/sources/notes": [{"dry_run": "true"}],
    "DELETE /api/memories/<memory>": [{}],
    "DELETE /api/conversations/<session>": [{}],
}


def fact(way):
    return f"The ferry leaves from the zq{way} pier at dawn."


def published(way):
    return f"Tickets for the {way} route cost four pounds."


@pytest.fixture(scope="module")
def world(tmp_path_factory, own_database):
    """A served vault with a history, from which the sources were then taken out."""
    home = tmp_path_factory.mktemp("hidden")
    notes = home / "notes"
    notes.mkdir()
    (home / "vault").mkdir()
    (notes / "harbour.md").write_text(f"# Harbour\n\n{OPEN}\n")
    for way in WAYS:
        more = f"Its zq{way} captain checks the ropes before every crossing."
        (notes / f"zq-{way}.md").write_text(f"# Zq{way} ferry\n\n{fact(way)}\n\n{more}\n")
        (notes / f"fares-{way}.md").write_text(f"# Fares\n\n{published(way)}\n\n{more}\n")
    with ModelServer() as model:
        (home / "vault" / "citevault.toml").write_text(SETTINGS + model.settings())
        with own_database():
            vault = Vault.open(home / "vault")
        with vault, Served(vault) as served:
            vault.add(notes / "harbour.md", notes, embed=False)
            agent = served.enrol("robot", agent=True, operator=True, scopes=SCOPES)
            things = make_history(vault, agent, model, notes)
            take_out(vault, agent, notes)
            yield SimpleNamespace(
                served=served,
                things=things,
                agent=agent,
                reviewer=served.enrol("reviewer", operator=True),
                owner=served.enrol("owner", operator=True),
            )
            assert "crashed" not in served.log


def make_history(vault, agent, model, notes):
    """Have every kind of record take from the sources. Returns what leads to them, by kind."""
    things = defaultdict(list)

    def post(route, **body):
        response = agent.post(f"/api/{route}", json=body)
        assert response.is_success, response.text
        return response.json()

    def approve(item):
        [done] = vault.review.approve(item, override="A test.").published
        return done.id

    def propose(title, text, source, **more):
        claims = [{"text": text, "evidence": [{"source": source, "quote": text}]}]
        things["item"].append(post("pages", title=title, claims=claims, **more)["id"])
        return things["item"][-1]

    def remember(content, text, source):
        return post("remember", content=content, citations=[{"source": source, "quote": text}])[
            "id"
        ]

    for way in WAYS:  # so that a job, and not the owner, indexes this version
        with (notes / f"zq-{way}.md").open("a") as file:
            file.write("\nThe crossing takes an hour.\n")
        ended(vault, post("ingest", path=str(notes / f"zq-{way}.md"))["job"])
    ended(vault, post("ingest", path=str(notes))["job"])
    upload = {"file": ("zq-uploaded.md", fact("uploaded").encode())}
    ended(vault, agent.post("/api/ingest", files=upload))
    things["source"] = [
        {"name": file.source, "digest": file.digest, "path": file.path or str(notes / "none")}
        for file in vault.status().files
        if "zq" in file.source
    ]
    ended(vault, post("compile", quote=True)["job"])
    things["item"] += [item.id for item in vault.review.items().items if "Zq" in item.title]

    for way in WAYS:
        name, text = f"notes/zq-{way}.md", fact(way)
        propose(f"Zq{way} pending", text, name)
        vault.review.reject(propose(f"Zq{way} rejected", text, name), "No.")
        things["archived"].append(approve(propose(f"Zq{way} timetable", text, name)))
        things["page"].append(approve(propose(f"Route {way}", text, name)))
        things["memory"].append(remember(f"Sail from zq{way}, they say.", text, name))
        things["memory"].append(approve(remember(text, text, name)))
        model.writes((text, text))
        answer = post("query", question=QUESTION, session_id=way)
        assert f"zq{way}" in answer["text"]
        casework.plays(model, constructor=candidate(way), verifier=verdict(way))
        case = post("investigations", question=QUESTION, sources=[str(notes / f"zq-{way}.md")])
        assert vault.cases.show(case["case"], wait=60).verdict
        things["case"].append(case["case"])
    model.writes()
    for kind, path, form in (
        ("answer", "/", {"q": QUESTION, "quote": "on"}),
        ("verdict", "/verify", {"text": "The ferry leaves at dawn."}),
    ):
        address = agent.post(path, data=form).headers["Location"]
        assert "zq" in agent.get(address).text
        things[kind].append(address.rpartition("/")[2])
    ended(vault, post("audit")["job"])
    for operation in ("vault.ingests", "vault.approvals"):
        retained = post(f"operations/{operation}")["retained"]
        things["read"].append(retained["id"])
        things["derived"].append(retained["source"])

    # Of each "fares" source one line stays published. Nothing else does.
    things["then"] = [vault.memory.list().memories[0].committed]
    for way, archived, page in zip(WAYS, things["archived"], things["page"], strict=True):
        things["derived"].append(f"{vault.wiki.page(page).path}?digest={page_digest(vault, page)}")
        vault.wiki.archive(archived)
        claim = ProposedClaim(published(way), [Quote(f"notes/fares-{way}.md", published(way))])
        now = vault.wiki.page(page)
        approve(vault.wiki.propose(now.title, [claim], page_hash=now.hash).id)
    for memory in vault.memory.list().memories:
        things["derived"].append(f"memory/{memory.id}")
        vault.memory.forget(memory.id)

    things["item"] += things["memory"]
    things["page"] += [*things["archived"], "removed timetable"]
    things["job"] = [job.id for job in vault.jobs.list(limit=100).jobs]
    things["call"] = [str(call.id) for call in vault.log(limit=100).calls]
    things["near"] = [f"notes/q-{way}.md" for way in WAYS]
    things["operation"] = [f"vault.{name}" for name in OPERATIONS]
    return things | {"session": [*WAYS], "folder": [str(notes)], "any": ["none"]}


def candidate(way):
    return casework.candidate(claims=[point(way)], answer=fact(way))


def verdict(way):
    return casework.verdict(findings=[point(way)])


def point(way):
    return casework.point(source=f"zq-{way}.md", start_line=3, end_line=3, quote=fact(way))


def page_digest(vault, page):
    return vault.read(vault.wiki.page(page).path).digest


def take_out(vault, agent, notes):
    for kind in ("zq", "fares"):
        vault.remove(f"notes/{kind}-removed.md")
        (notes / f"{kind}-deleted.md").unlink()
    (notes / ".gitignore").write_text("*-ignored.md\n")
    vault.sync(embed=False)
    assert agent.delete("/api/sources/uploads/robot/zq-uploaded.md").is_success


def requests_for(door, things):
    """Each of the door's requests, filled in with each thing that it can take."""
    for given in DOORS[door]:
        requests = [json.dumps([door, given])]
        if re.search("<(name|digest|path)>", requests[0]):
            requests = [filled(requests[0], **source) for source in things["source"]]
        for kind in set(re.findall(r"<(\w+)>", requests[0])):
            assert things[kind], kind
            requests = [filled(one, **{kind: thing}) for one in requests for thing in things[kind]]
        yield from map(json.loads, requests)


def filled(request, **values):
    for kind, value in values.items():
        request = request.replace(f"<{kind}>", value)
    return request


def replies(world, client, requests):
    """Each as a text. That of a request which began a job has the job's receipt too."""
    if requests[0][0].startswith("kb_"):
        results = world.served.mcp(client.token, *requests)[1]
        return [result.content[0].text for result in results]
    texts = []
    for door, given in requests:
        verb, path = door.split(" ", 1)
        place = "params" if verb != "POST" else "json" if "/api/" in path else "data"
        response = client.request(verb, path, **{place: given or None})
        assert response.status_code != 500, door
        assert "extra inputs" not in response.text.lower(), response.text
        text = f"{response.status_code} {response.headers.get('set-cookie')} {response.text}"
        if response.status_code == 303 and re.match(
            "/(answers|verdicts)/", response.headers["Location"]
        ):
            text += client.get(response.headers["Location"]).text
        if response.status_code == 202 and "job" in response.json():
            job = ended(world.served.vault, response).id
            text += client.get(f"/api/jobs/{job}").text
        texts.append(text)
    return texts


def leaks(world, client, door):
    requests = list(requests_for(door, world.things))
    sources = world.things["source"]
    planted = "|".join(["zq", *(source["digest"][7:19] for source in sources)])
    found = []
    for request, reply in zip(requests, replies(world, client, requests), strict=True):
        for typed in (value for source in sources for value in source.values()):
            if typed in json.dumps(request):
                reply = reply.replace(typed, "").replace(quote(typed, safe=""), "")
        if leak := re.search(f"(?is).{{0,150}}({planted}).{{0,100}}", reply):
            found.append((request, leak[0]))
    return found


def test_the_table_has_every_route_page_and_tool(world):
    described = world.agent.get("/openapi.json").json()["paths"]
    doors = {f"{verb.upper()} {path}" for path in described for verb in described[path]}
    doors |= {f"{verb} {page.path}" for page in PAGES for verb in page.methods - {"HEAD"}}
    doors |= {tool.name for tool in world.served.mcp(world.agent.token)[0]}
    listed = {re.sub(r"<\w+>", "*", door) for door in DOORS}
    assert {re.sub(r"{[\w:]+}", "*", door) for door in doors} - listed == set()


@pytest.mark.parametrize(
    "door",
    [
        "GET /api/sources",
        "GET /api/sources/<name>",
        "GET /api/sources/<derived>",
        "GET /api/search",
        "GET /api/pages/<page>",
        "GET /api/pages/<page>/diff",
        "GET /api/memories/<memory>",
        "GET /api/review/<item>",
        "GET /api/investigations/<case>",
        "GET /api/jobs/<job>",
        "GET /api/activity",
        "GET /source",
        "GET /sources/versions",
        "GET /memories",
        "kb_read",
    ],
)
def test_the_owner_still_sees_it(world, door):
    assert leaks(world, world.owner, door)


@pytest.mark.parametrize("way", WAYS)
def test_only_the_cited_lines_open(world, way):
    [claim] = world.agent.get(f"/api/pages/Route {way}").json()["claims"]
    [cited] = claim["citations"]
    version = {"digest": cited["digest"], "name": cited["source"]}
    for lines in ("3", "3-3", "2-3", "3-5", "3-", "5", None):
        asked = version | ({"lines": lines} if lines else {})
        viewer = world.agent.get("/source", params=asked)
        route = world.agent.get(f"/api/sources/{asked.pop('name')}", params=asked)
        for response in (viewer, route):
            assert response.status_code == (200 if lines in ("3", "3-3") else 404), lines
            assert (published(way) in response.text) == response.is_success
            assert "zq" not in response.text


@pytest.mark.parametrize(
    "door", [door for door in DOORS if re.search("<(name|path)>", f"{door}{DOORS[door]}")]
)
def test_a_hidden_source_is_refused_like_one_that_never_existed(world, door):
    named = [one for one in requests_for(door, world.things) if "zq-" in json.dumps(one)]
    unknown = json.loads(json.dumps(named).replace("zq-", "qz-"))
    for client in (world.agent, world.reviewer):
        got, expected = (replies(world, client, requests) for requests in (named, unknown))
        assert [*map(steady, got)] == [steady(text).replace("qz-", "zq-") for text in expected]


def steady(reply):
    """Without the id, digest and time that a retained read is given."""
    return re.sub(r"read-\w+|sha256:\w+|\d{4}-\d\d-\d\d[T ][\d:.+Z-]+", "", reply)


@pytest.mark.parametrize("door", DOORS)
def test_nobody_else_is_told_a_name_a_digest_or_a_word(world, door):
    assert leaks(world, world.agent, door) == []
    assert leaks(world, world.reviewer, door) == []


def test_a_withheld_revision_is_not_shown_as_unchanged(world):
    history = world.reviewer.get("/wiki/Route removed/history", params={"old": 0, "new": 1})
    assert "Revision 1: (Withheld" in history.text


def test_what_they_did_has_published_nothing(world):
    vault = world.served.vault
    pages = [vault.wiki.page(page.id).text for page in vault.wiki.pages().pages]
    assert "zq" not in json.dumps([pages, asdict(vault.memory.list())]).lower()

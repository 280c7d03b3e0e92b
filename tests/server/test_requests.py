import json

import pytest
from databases import sql, stored
from model_server import eventually
from serving import ended, refusal

SETTINGS = """
[watch]
enabled = false
[server]
hosts = ["vault.example.org"]
upload_megabytes = 2
requests_per_minute = 200
"""
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def ana(served, request):
    return served.enrol(f"ana-{abs(hash(request.node.name)) % 10**8}")


def rows(vault):
    tables = ("jobs", "uploads", "items", "roots", "acts")
    return [sql(vault, f"SELECT count(*) FROM {table}") for table in tables]


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("remember", b'{"content": "Tea', 400, "not valid JSON"),
        ("remember", b'{"content": "Tea.", "content": "Milk."}', 400, "'content' is given twice"),
        ("remember", b'{"content": "Tea.", "author": "owner"}', 422, "author: It is not known"),
        ("remember", b'{"content": "Tea.", "private": "no"}', 422, "private"),
        ("remember", b'{"content": "Tea \\ud800."}', 400, "Unicode"),
        ("remember", b'{"content": "Th\xe9."}', 400, "Unicode"),
        ("remember", b"[" * 100_000, 400, "nested"),
        ("remember", b"[]", 422, "The body"),
        ("remember", b"", 422, "The body"),
        ("remember", b'{"content": "%s"}' % (b"a" * 1_000_000), 413, "1,000,000 bytes"),
        ("remember?privat=1", b'{"content": "Tea."}', 422, "no parameter 'privat'"),
        ("query", b'{"question": "Why?", "context_budget": true}', 422, "context_budget"),
        ("query", b'{"query": "Why?"}', 422, "query: It is not known"),
        ("compile", b'{"limit": NaN}', 400, "NaN"),
        ("compile", b'{"limit": 0}', 422, "limit is 0"),
        ("ingest", b'{"path": "/"}', 403, "outside the added and allowed folders"),
        ("ingest", b'{"path": "FOLDER/.."}', 403, "outside the added and allowed folders"),
        ("ingest", b'{"path": "FOLDER/absent.md"}', 404, "no file or folder"),
        ("ingest", b'{"path": "FOLDER", "encoding": "runes"}', 422, "no encoding"),
        ("ingest", b'{"path": "FOLDER", "as": "owner"}', 422, "as: It is not known"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_names_its_cause_and_writes_nothing(served, ana, path, body, status, cause):
    before = rows(served.vault)
    body = body.replace(b"FOLDER", bytes(served.folder))
    response = ana.post(f"/api/{path}", content=body, headers=JSON)
    assert refusal(response)[0] == status
    assert cause in response.json()["error"]["message"]
    assert rows(served.vault) == before


def test_what_the_framework_refuses_has_the_same_shape(ana):
    assert refusal(ana.get("/api/nothing")) == (404, "not_found")
    assert refusal(ana.get("/api/remember")) == (405, "wrong_method")
    assert refusal(ana.post("/api/remember", data={"content": "Tea."})) == (415, "wrong_media_type")
    assert refusal(ana.get("/api/search?q=a&q=b")) == (422, "invalid_input")
    broken = {"Content-Type": "multipart/form-data; boundary=x"}
    assert refusal(ana.post("/api/ingest", content=b"junk", headers=broken)) == (400, "malformed")


def test_a_body_of_unstated_length_is_cut_off_at_the_limit(ana):
    endless = (b" " * 100_000 for _ in range(11))
    assert refusal(ana.post("/api/query", content=endless, headers=JSON)) == (413, "too_large")
    big = {"file": ("big.md", b"a" * 2_000_001)}
    assert refusal(ana.post("/api/ingest", files=big)) == (413, "too_large")


def test_other_hosts_and_origins_are_kept_out(served, ana):
    def status(**headers):
        return ana.get("/api/me", headers=headers).status_code

    assert status(Host="evil.example") == status(Host="localhost.evil.example") == 421
    for origin in (
        "https://evil.example",
        "null",
        "http://127.0.0.1:1",
        "http://vault.example.org",
    ):
        assert status(Origin=origin) == 403
    assert status(Origin=served.url) == status(Host="localhost:1") == 200
    assert status(Host="Vault.example.org", Origin="https://vault.example.org") == 200
    assert ana.post("/mcp", json={}, headers={"Origin": "https://evil.example"}).status_code == 403
    assert served.client().get("/healthz").json() == {"status": "ok"}


def test_a_principal_over_its_rate_is_told_to_wait_and_others_go_on(served, ana):
    responses = (ana.get("/api/me") for _ in range(2000))
    over = next(response for response in responses if response.status_code != 200)
    assert refusal(over) == (429, "too_many")
    assert int(over.headers["Retry-After"]) >= 1
    assert served.enrol("calm").get("/api/me").status_code == 200


def test_an_upload_is_indexed_cited_replaced_and_removed(served):
    bo, vault = served.enrol("bo", agent=True, scopes=["read", "ingest"]), served.vault
    name = "uploads/bo/茶/sea life.md"

    def upload(data, **fields):
        sent = bo.post("/api/ingest", files={"file": ("茶/sea life.md", data)}, data=fields)
        return ended(vault, sent)

    first = upload("Walruses dive for café au lait.".encode("cp1252"), encoding="cp1252")
    [hit] = bo.get("/api/search", params={"q": "walruses", "mode": "keyword"}).json()["hits"]
    assert (hit["source"], hit["path"]) == (name, None)
    assert [(out.action, out.subject, out.digest) for out in first.outputs] == [
        ("added", name, hit["digest"])
    ]
    for unusable in (b"Bad \0 bytes.", b""):
        failed = upload(unusable)
        assert "The earlier version stays" in failed.error.message
    assert refusal(bo.post(f"/api/jobs/{failed.id}/retry")) == (409, "conflict")
    assert {file.source: file.status for file in vault.sync().files}[name] == "unchanged"
    assert "café" in bo.get(f"/api/sources/{name}").json()["text"]

    assert upload(b"Walruses sleep.").result["files"][0]["status"] == "updated"
    old = bo.get(f"/api/sources/{name}", params={"digest": hit["digest"]}).json()
    assert old["state"] == "changed"
    assert served.enrol("cy").delete(f"/api/sources/{name}").status_code == 403
    assert bo.delete(f"/api/sources/{name}").json()["sources"] == [name]
    vault.remove(name, purge=True)
    assert b"Walruses" not in stored(vault)
    assert vault.doctor().problems == []


@pytest.mark.parametrize("name", ["../up.md", "/etc/up.md", "a//b.md", ".env", "a" * 300])
def test_an_upload_with_an_unusable_name_is_refused(served, ana, name):
    before = rows(served.vault)
    assert refusal(ana.post("/api/ingest", files={"file": (name, b"Tea.")}))[0] == 422
    assert rows(served.vault) == before


def test_a_key_makes_a_repeat_the_same_job(served, ana):
    def send(client, text):
        files = {"file": ("k.md", text)}
        return client.post("/api/ingest", files=files, headers={"Idempotency-Key": "one"})

    first = send(ana, b"Keyed.")
    job = ended(served.vault, first).id
    assert first.headers["Location"] == f"/api/jobs/{job}"
    assert send(ana, b"Keyed.").json() == first.json() | {"state": "succeeded"}
    assert refusal(send(ana, b"Other.")) == (409, "conflict")
    assert send(served.enrol("dee"), b"Keyed.").json()["job"] != job


def test_a_list_comes_in_pages(ana):
    names, offset = [], 0
    while offset is not None:
        page = ana.get(
            "/api/sources", params={"under": "observatory", "limit": 3, "offset": offset}
        )
        names.append([file["source"] for file in page.json()["files"]])
        offset = page.json()["next_offset"]
    assert [len(page) for page in names] == [3, 1]
    assert len({name for page in names for name in page}) == 4


def test_an_agent_proposes_a_person_admits_and_the_record_says_who(served):
    served.enrol("scribe", agent=True)
    scribe, eve = served.enrol("scribe"), served.enrol("eve")
    fact = "The spare fuses are in the red tin."
    [result] = served.mcp(scribe.token, ("kb_remember", {"content": fact}))[1]
    item = result.structured_content["id"]
    assert scribe.post("/api/approve", json={"id": item}).status_code == 403
    assert eve.post("/api/approve", json={"id": item}).json()["published"][0]["id"] == item
    assert refusal(eve.post("/api/approve", json={"id": item})) == (409, "conflict")
    assert fact in scribe.post("/api/query", json={"question": "Where are the spare fuses?"}).text
    acts = [
        (a.principal, a.generation, a.action)
        for a in served.vault.activity().acts
        if a.subject == item
    ]
    assert acts == [("eve", 1, "approved"), ("scribe", 2, "proposed a memory")]


def test_the_log_is_json_and_holds_no_token_or_query(served, ana):
    ana.get("/api/search", params={"q": "aardvark", "mode": "keyword"})
    served.client("cvt_wrong").get(f"/api/{ana.token}?token={ana.token}")
    ana.get("/api/sources/aardvark")
    eventually(lambda: '"route": "/api/sources/{name:path}", "principal": "ana' in served.log)
    lines = [json.loads(line) for line in served.log.splitlines()]
    assert any(line.get("route") == "/api/search" and line["status"] == 200 for line in lines)
    assert "aardvark" not in served.log
    assert "cvt_" not in served.log

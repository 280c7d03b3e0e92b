import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from urllib.parse import urlsplit

import httpx2
import pytest
from model_server import ModelServer, eventually
from serving import EXAMPLES, Served, refusal

from citevault import Vault


@pytest.fixture(scope="module")
def setting(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proxy") / "vault"
    folder.mkdir()
    with ModelServer() as near, ModelServer() as far:
        toml = near.settings("ollama") + "[watch]\nenabled = false\n"
        toml += f'[proxy]\nurl = "{near.url}"\naudit_url = "{far.url}"\nmodels = ["tiny", "b"]'
        (folder / "citevault.toml").write_text(toml, encoding="utf-8")
        with Vault.open(folder) as vault, Served(vault) as served:
            vault.add(EXAMPLES, embed=False)
            yield served, near, far
            assert "crashed" not in served.log


@pytest.fixture
def proxy(setting):
    served, served.near, served.far = setting
    for upstream in (served.near, served.far):
        upstream.chats.clear()
        upstream.release = threading.Event()
        upstream.script = lambda request: "Hello."
    served.program = served.enrol("program", agent=True, scopes=["proxy"])
    yield served
    served.near.release.set()
    eventually(lambda: not states(served) & {"waiting", "claimed"})


def chat(text="Hi.", model="tiny"):
    return {"model": model, "messages": [{"content": ""}, {"content": text}]}


def send(proxy, text="Hi.", kind=None):
    headers = {"X-Citevault-Class": kind} if kind else {}
    return proxy.program.post("/ollama/api/chat", json=chat(text), headers=headers)


def states(proxy):
    return {call.state for call in proxy.vault.log().calls}


def latest(proxy):
    eventually(lambda: proxy.vault.log().calls[0].state not in ("waiting", "claimed", "received"))
    return proxy.vault.log().calls[0]


def dribble(request):
    """One line, and the last only once the test allows it."""
    request.send_response(200)
    request.send_header("Content-Type", "application/x-ndjson")
    request.end_headers()
    request.wfile.write(b'{"message": {"content": "Hel"}}\n')
    request.hang()
    with suppress(ConnectionError):
        request.wfile.write(b'{"done": true, "prompt_eval_count": 7, "eval_count": 3}\n')


def test_a_stream_passes_as_it_comes_and_is_logged_without_its_text(proxy):
    proxy.near.script = dribble
    with proxy.program.stream("POST", "/ollama/api/chat", json=chat()) as response:
        lines = response.iter_lines()
        assert "Hel" in next(lines)
        proxy.near.release.set()
        assert [json.loads(line)["done"] for line in lines] == [True]
    call = latest(proxy)
    assert (call.principal, call.priority, call.state) == ("program", "compile", "completed")
    assert (call.input_tokens, call.output_tokens) == (7, 3)
    assert proxy.vault.call_record(call.id).request is None
    assert proxy.near.chats[0].body == chat()
    assert "Authorization" not in proxy.near.chats[0].headers


def test_the_upstreams_status_and_body_come_back(proxy):
    proxy.near.script = lambda request: request.send(404, {"error": "model not found"})
    response = send(proxy)
    assert (response.status_code, response.json()) == (404, {"error": "model not found"})
    proxy.near.script = lambda request: None
    assert refusal(send(proxy)) == (502, "model_failed")
    assert latest(proxy).failure == "dropped"


def test_only_listed_models_and_routes_are_served(proxy):
    def post(body):
        return proxy.program.post("/ollama/api/chat", content=json.dumps(body)).status_code

    assert post(chat(model="huge")) == 403
    assert post(chat() | {"Model": "huge"}) == post({}) == post([]) == 422
    assert proxy.program.post("/ollama/api/pull", json={"model": "tiny"}).status_code == 404
    assert proxy.near.chats == []
    assert post(chat(model="Tiny:latest")) == 200
    assert [m["name"] for m in proxy.program.get("/ollama/api/tags").json()["models"]] == [
        "tiny:latest"
    ]


def test_what_clients_ask_first_is_answered_for_the_listed_models_only(proxy):
    assert proxy.program.head("/ollama/").status_code == 200
    assert proxy.program.get("/ollama/api/version").json() == {"version": "0.24.0"}
    proxy.near.loaded = [{"name": "tiny:latest"}, {"name": "huge"}]
    assert proxy.program.get("/ollama/api/ps").json() == {"models": [{"name": "tiny:latest"}]}
    proxy.near.loaded = []
    assert "model_info" in proxy.program.post("/ollama/api/show", json={"name": "tiny"}).json()
    shown = proxy.program.post("/ollama/api/show", json={"name": "huge"})
    assert refusal(shown) == (403, "forbidden")
    as_ollama = {"User-Agent": "ollama/0.24.0"}
    shown = proxy.program.post("/ollama/api/show", json={"name": "huge"}, headers=as_ollama)
    assert shown.json()["error"].startswith("The model 'huge' is not served here.")


def test_only_a_token_for_the_proxy_alone_may_stand_in_the_address(proxy):
    narrow = proxy.vault.tokens.create("narrow", agent=True, scopes=["proxy"]).token
    wide = proxy.vault.tokens.create("wide", agent=True, scopes=["proxy", "read"]).token
    for token, status in ((narrow, 200), (wide, 403), ("cvt_wrong", 401)):
        reply = httpx2.get(f"{proxy.url}/ollama/{token}/api/tags", trust_env=False)
        assert reply.status_code == status
        assert token not in reply.text + proxy.log


def test_calls_share_the_vaults_queue_by_class_and_each_machine_has_its_own(proxy):
    proxy.near.script = lambda request: (request.hang(), "Done.")[1]
    with ThreadPoolExecutor() as pool:
        pool.submit(proxy.vault.ask, "Who approves school bookings?")
        eventually(lambda: proxy.near.chats)
        for count, (text, kind) in enumerate(
            [("first", "odd"), ("second", None), ("urgent", "chat")], 1
        ):
            pool.submit(send, proxy, text, kind)
            eventually(
                lambda n=count: sum(c.state == "waiting" for c in proxy.vault.log().calls) == n
            )
        assert send(proxy, "elsewhere", "audit").status_code == 200
        assert len(proxy.near.chats) == 1
        proxy.near.release.set()
    assert [request.material for request in proxy.near.chats[1:]] == ["urgent", "first", "second"]
    assert [request.material for request in proxy.far.chats] == ["elsewhere"]


def test_a_client_that_leaves_frees_its_place_whether_it_waits_or_runs(proxy):
    def begin(text):
        body, address = json.dumps(chat(text)), urlsplit(proxy.url)
        connection = socket.create_connection((address.hostname, address.port))
        head = f"POST /ollama/api/chat HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
        connection.sendall(
            f"{head}\r\nAuthorization: Bearer {proxy.program.token}\r\n\r\n{body}".encode()
        )
        return closing(connection)

    proxy.near.script = lambda request: request.hang() if request.material == "slow" else "Done."
    with begin("slow"):
        eventually(lambda: proxy.near.chats)
        with begin("impatient"):
            eventually(lambda: "waiting" in states(proxy))
        assert (latest(proxy).state, latest(proxy).failure) == ("not_sent", "abandoned")
    assert send(proxy, "next").status_code == 200
    assert [request.material for request in proxy.near.chats] == ["slow", "next"]


def test_revoking_a_token_ends_its_stream(proxy):
    proxy.near.script = dribble
    with proxy.program.stream("POST", "/ollama/api/chat", json=chat()) as response:
        lines = response.iter_lines()
        next(lines)
        proxy.vault.tokens.revoke("program")
        assert ["revoked" in json.loads(line)["error"] for line in lines] == [True]
    assert latest(proxy).state == "unknown"

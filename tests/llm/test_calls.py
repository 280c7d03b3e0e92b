"""What is sent to a model's server, and what the ledger makes of each way that it can answer."""

import json
import socket

import pytest
from databases import stored
from model_server import DIGEST, ModelServer

from citevault import CitevaultError, Vault
from citevault.access import agent

QUESTION = "Who approves school bookings?"
APIS = pytest.mark.parametrize("api", ["openai", "ollama"])
KEY = "sk-very-secret-0123456789"


def error(status, message):
    return lambda request: request.send(status, {"error": {"message": message}})


FAILURES = [
    ("missing_model", "failed", error(404, "model 'tiny' not found"), "does not have the model"),
    ("wrong_url", "failed", lambda r: r.send(404, b"<html>"), "not at that address"),
    ("wrong_url", "failed", lambda r: r.send(307, b"", Location=r.path), "HTTP 307"),
    ("unauthorised", "failed", error(401, "Bad key"), "refused the key"),
    ("rate_limited", "failed", lambda r: r.send(429, b"Slow", Retry_After=99), "of 99 seconds"),
    ("server_error", "failed", error(500, "out of memory"), "out of memory"),
    ("context_overflow", "failed", error(400, "exceeds the context length"), "window"),
    ("rejected", "failed", error(400, "Unsupported parameter: temperature"), "omit"),
    ("reported_error", "failed", lambda r: r.send(200, {"error": "it broke"}), "it broke"),
    ("invalid_response", "failed", lambda r: r.send(200, b"<html>\xff"), "not what this API"),
    ("oversized", "failed", lambda r: "x" * 3_000_000, "over the limit of 2,000,000"),
    ("length_cut", "failed", lambda r: r.complete('{"claims": [', "length"), "max_output"),
    ("over_context", "failed", lambda r: r.complete("{}", tokens=(9000, 1)), "9,000 tokens"),
    ("empty_output", "failed", lambda r: "", "empty"),
    ("invalid_json", "failed", lambda r: "The secretary does.", "not valid JSON"),
    ("invalid_json", "failed", lambda r: '{"claims": [{"te', "not valid JSON"),
    ("invalid_output", "failed", lambda r: {"type": "object", "properties": {}}, "schema"),
    ("dropped", "unknown", lambda r: None, "dropped the connection"),
    ("dropped", "unknown", lambda r: r.send(200, b'{"mess', Content_Length=99), "dropped"),
]


@APIS
def test_each_failure_has_its_message_and_its_row_and_quotes_come_back(with_model, server, api):
    vault = with_model(api=api)
    quotes = vault.ask(QUESTION, quote=True)
    for number, (failure, state, server.script, said) in enumerate(FAILURES, 1):
        answer = vault.ask(QUESTION)
        assert (answer.status, answer.claims, answer.model) == ("answered", quotes.claims, None)
        assert said in answer.warnings[0] and f"call {number}" in answer.warnings[0]
        record = vault.call_record(number)
        assert (record.call.failure, record.call.state) == (failure, state)
        assert record.call.retry_of == (number - 1 or None)
        assert len(server.chats) == number  # nothing was tried again
        sent = getattr(server.chats[-1], "sent", None)
        kept = None if sent is None else sent[:2_000_000].decode(errors="backslashreplace")
        assert record.response == kept


def test_a_slow_model_leaves_the_outcome_unknown(with_model, server):
    vault = with_model("[queue]\nchat_seconds = 0.2")
    server.script = lambda request: request.hang()
    assert "no whole response in 0.2 seconds" in vault.ask(QUESTION).warnings[0]
    assert [(c.state, c.failure) for c in vault.log().calls] == [("unknown", "timeout")]


@APIS
def test_a_call_to_a_server_that_is_down_is_not_sent(with_model, server, api):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        vault = with_model(api=api)
        answer, [chat, *_] = vault.ask(QUESTION), vault.models().models
    assert "outreach secretary" in answer.text and "cannot be reached" in answer.warnings[0]
    assert [(c.state, c.failure) for c in vault.log().calls] == [("not_sent", "unreachable")]
    assert not chat.answers and "cannot be reached" in chat.problem


@APIS
def test_a_call_is_claimed_before_it_is_sent_and_accounted_for_after(with_model, server, api):
    vault = with_model("input_price = 2\noutput_price = 10.0", api)
    seen = []
    server.script = lambda _: seen.extend(vault.log().calls) or {"claims": [], "complete": False}
    vault.ask(QUESTION)
    assert [(c.state, c.principal, c.purpose) for c in seen] == [("claimed", "owner", "answer")]
    assert seen[0].template_digest.startswith("sha256:")
    assert seen[0].model_digest == (f"sha256:{DIGEST}" if api == "ollama" else None)
    log, record = vault.log(), vault.call_record(1)
    assert (record.call.state, record.call.http_status) == ("completed", 200)
    assert (log.totals.input_tokens, log.totals.output_tokens) == (200, 50)
    assert log.totals.cost == pytest.approx(0.0009)
    assert json.loads(record.request) == server.chats[0].body
    assert "observatory/handbook.md" in record.sources


def test_ollama_is_told_not_to_think_or_cut_and_gets_the_models_window(with_model, server):
    with_model("context = 32768\nextra = { options = { seed = 7 } }", "ollama").ask(QUESTION)
    body = server.chats[0].body
    assert [body[key] for key in ("think", "truncate", "stream")] == [False] * 3
    assert "shift" not in body  # it would reload a model that another client loaded
    assert body["options"] == {"temperature": 0, "num_ctx": 4096, "num_predict": 1024, "seed": 7}
    assert body["format"]["required"] == ["claims", "complete"] and "$ref" not in str(body)


def test_an_openai_request_nests_its_schema_and_can_be_adjusted(with_model, server):
    server.listing = {"id": "tiny", "owned_by": "organization_owner"}  # as LM Studio has it
    with_model('omit = ["temperature"]\nextra = { seed = 7 }').ask(QUESTION)
    body = server.chats[0].body
    assert body["response_format"]["json_schema"]["schema"]["additionalProperties"] is False
    assert body["chat_template_kwargs"] == {"enable_thinking": False}
    assert (body["seed"], "temperature" in body) == (7, False)
    assert server.paths == ["/v1/models", "/api/v0/models", "/v1/chat/completions"]


def test_a_key_is_sent_and_never_kept(with_model, server, monkeypatch):
    vault = with_model('api_key_env = "MY_KEY"')
    assert "MY_KEY is not set" in vault.ask(QUESTION).warnings[0]
    assert (vault.log().calls[0].state, server.paths) == ("not_sent", [])
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    server.script = error(401, f"Incorrect API key: {KEY}")
    assert "Incorrect API key: [key]" in vault.ask(QUESTION).warnings[0]
    assert server.chats[0].headers["Authorization"] == f"Bearer {KEY}"
    assert KEY.encode() not in stored(vault)


def test_a_key_pasted_in_the_wrong_place_is_not_repeated(with_model, configured):
    assert KEY not in str(with_model(f'api_key_env = "{KEY}"').ask(QUESTION))
    with pytest.raises(CitevaultError, match="api_key_env") as refused:
        configured(f'[models.default]\napi = "openai"\nname = "m"\nurl = "http://u:{KEY}@host"')
    assert KEY not in str(refused.value)


def test_a_proxy_in_the_environment_is_not_shown_a_local_call(with_model, server, monkeypatch):
    vault = with_model()
    with ModelServer() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("NO_PROXY", "")
        vault.ask(QUESTION)
    assert (len(server.chats), proxy.paths) == (1, [])


def test_a_pinned_model_that_has_changed_is_not_called(with_model, server):
    vault = with_model(f'digest = "{DIGEST[:12]}"', "ollama")
    vault.ask(QUESTION)
    server.digest = "f" * 64
    assert "pinned" in vault.ask(QUESTION).warnings[0]
    assert [call.state for call in vault.log().calls] == ["not_sent", "completed"]
    assert len(server.chats) == 1 and "pinned" in vault.models().models[0].problem


def test_roles_inherit_the_default_and_may_sit_elsewhere(with_model, server, cli):
    with ModelServer() as other:
        with_model(f'context = 2048\n[models.reviewer]\napi = "ollama"\nurl = "{other.url}"')
        done = cli("models", "--json")
        assert "not loaded" in cli("models").stdout
    roles = {model.pop("role"): model for model in done.json["models"]}
    assert (done.returncode, list(roles)) == (0, ["fast", "heavy", "chat", "reviewer"])
    assert (roles["chat"]["url"], roles["chat"]["loaded"]) == (f"{server.url}/v1", None)
    reviewer = [roles["reviewer"][key] for key in ("url", "answers", "loaded", "context", "digest")]
    assert reviewer == [other.url, True, False, 2048, f"sha256:{DIGEST}"]
    assert server.chats == other.chats == []


def test_the_log_is_readable_and_an_agent_sees_only_its_own_calls(with_model, server, cli):
    vault = with_model()
    server.script = error(500, "out of memory")
    vault.ask(QUESTION)
    assert "server_error: The server failed" in cli("log").stdout
    assert '"out of memory"' in cli("log", 1).stdout
    assert cli("log", 2, "--json").json["error"]["code"] == "not_found"
    with Vault(vault._settings, agent("scout")) as theirs:
        theirs.ask(QUESTION)
        assert [(call.principal, call.retry_of) for call in theirs.log().calls] == [("scout", None)]
        with pytest.raises(CitevaultError, match="no call 1"):
            theirs.call_record(1)
    assert vault.log().totals.calls == 2


@pytest.mark.parametrize("moment", ["after", "during"])
def test_a_purge_erases_what_models_were_shown_and_said(with_model, server, write, moment):
    vault = with_model()
    vault.add(write({"safe.md": "The safe's combination is zebrafish."}), embed=False)

    def script(request):
        if moment == "during":
            vault.remove("notes/safe.md", purge=True)
        request.send(400, {"error": "Cannot say zebrafish"})

    server.script = script
    vault.ask("What is the safe's combination?")
    if moment == "after":
        vault.remove("notes/safe.md", purge=True)
    record = vault.call_record(1)
    assert (record.request, record.response, record.call.failure) == (None, None, "rejected")
    assert b"zebrafish" not in stored(vault)


def test_old_bodies_are_pruned_and_their_rows_stay(with_model):
    vault = with_model("[store]\nkeep_calls_days = 0")
    vault.ask(QUESTION)
    assert vault.call_record(1).response
    vault.ask(QUESTION)
    assert (vault.call_record(1).response, vault.log().totals.calls) == (None, 2)


def test_a_template_can_be_overridden_but_not_escaped_from(with_model, server, write, cli):
    vault = with_model()
    vault.ask(QUESTION)
    write({"answer.jinja": "Give {{ most_claims }} claims."}, "vault/prompts")
    vault.ask(QUESTION)
    assert server.chats[1].instructions == "Give 5 claims."
    own, built_in = (call.template_digest for call in vault.log().calls)
    assert built_in != own == cli("prompts", "answer", "--json").json["prompts"][0]["digest"]
    for bad in ("{{ ''.__class__.__mro__ }}", "{{ question }}", "\n{% if %}", "{% include 'x' %}"):
        write({"answer.jinja": bad}, "vault/prompts")
        answer = vault.ask(QUESTION)
        assert "answer.jinja" in answer.warnings[0] and "outreach secretary" in answer.text
    assert len(server.chats) == 2

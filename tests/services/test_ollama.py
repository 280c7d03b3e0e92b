"""Both clients against a real Ollama. Its model is too small to say anything about quality."""

import json
import subprocess
from dataclasses import asdict
from pathlib import Path
from typing import Literal

import pytest
from casework import CODE, asked, refused, strict
from databases import program
from model_server import eventually
from ollama import Client, ResponseError
from serving import Served

from citevault.llm.failures import CallFailed
from citevault.llm.prompt import Output, Prompt

EXAMPLES = Path(__file__).parents[2] / "examples" / "observatory"


class Colour(Output):
    colour: Literal["teal", "ochre"]


@pytest.fixture(params=["ollama", "openai"])
def api(request):
    return request.param


@pytest.fixture
def real(configured, ollama, api):
    def open_with(toml="", name="smol", path=None):
        if path is None:
            path = "/v1" if api == "openai" else ""
        return configured(
            f'[models.default]\napi = "{api}"\nurl = "{ollama}{path}"\nname = "{name}"\n{toml}'
        )

    return open_with


def call(vault, material="Name a colour."):
    prompt = Prompt("t", "Reply in JSON.", material)
    return vault._models.bind("fast").call(prompt, Colour, purpose="t", priority="chat")


def test_the_schema_binds_and_usage_is_reported(real, api):
    vault = real()
    reply = call(vault)
    assert reply.output.colour in ("teal", "ochre")
    assert 10 < reply.usage.input_tokens < 100 and reply.usage.output_tokens > 3
    model = vault.models().models[0]
    assert (model.answers, model.problem) == (True, None)
    if api == "ollama":
        assert model.loaded and model.digest == vault.log().calls[0].model_digest
        assert call(real(f'digest = "{model.digest}"')).output.colour


def test_whatever_the_model_writes_the_answer_is_checked_and_cited(real):
    vault = real("context = 2048\nmax_output = 300")
    answer = vault.ask("Who approves school bookings?", from_path=EXAMPLES)
    [row] = vault.log().calls
    assert row.state == "completed" or row.failure == "length_cut"
    assert row.input_tokens + 300 <= 2048
    shown = [claim for claim in answer.claims if claim.holds]
    assert shown and all(claim.citations and claim.text in answer.text for claim in shown)
    assert answer.text.count("[observatory/") == len(shown)


@pytest.mark.parametrize(
    ("failure", "setting"),
    [
        ("missing_model", {"name": "absent"}),
        ("wrong_url", {"path": "/v9"}),
        ("length_cut", {"toml": "max_output = 2"}),
    ],
)
def test_real_failures_get_their_classes(real, failure, setting):
    with pytest.raises(CallFailed) as failed:
        call(real(**setting))
    assert failed.value.failure == failure


def test_a_window_smaller_than_the_settings_say_is_noticed(real, api):
    # Its own API refuses the input; /v1 cuts it and answers with HTTP 200.
    smaller = "extra = { options = { num_ctx = 2048 } }" if api == "ollama" else ""
    with pytest.raises(CallFailed) as failed:
        call(real(f"context = 8192\nmax_output = 20\n{smaller}"), "red " * 5000)
    assert failed.value.failure == ("context_overflow" if api == "ollama" else "input_cut")


def test_the_ollama_client_works_through_the_proxy(configured, ollama):
    vault = configured(f'[proxy]\nurl = "{ollama}"\nmodels = ["smol", "absent"]')
    token = vault.tokens.create("program", agent=True, scopes=["proxy"]).token
    with Served(vault) as served:
        headers = {"Authorization": f"Bearer {token}", "X-Citevault-Class": "chat"}
        client = Client(f"{served.url}/ollama", headers=headers, trust_env=False)
        short = {"options": {"num_predict": 12, "temperature": 0}}
        assert [model.model for model in client.list().models] == ["smol:latest"]
        messages = [{"role": "user", "content": "Count to ten."}]
        parts = list(client.chat("smol", messages, stream=True, **short))
        assert len(parts) > 2
        assert parts[-1].done
        whole = client.chat("smol", messages, **short)
        assert whole.message.content == "".join(part.message.content for part in parts)
        assert client.generate("smol", "One, two,", **short).response
        for model, status in (("absent", 404), ("other", 403)):
            with pytest.raises(ResponseError) as refused:
                client.generate(model, "Hello.")
            assert refused.value.status_code == status
    calls = vault.log().calls[::-1]
    assert [call.state for call in calls] == ["completed"] * 3 + ["failed"]
    assert calls[0].output_tokens == parts[-1].eval_count


def test_the_ollama_command_works_through_the_proxy(configured, ollama, tmp_path):
    # Both have the same weights, which Ollama lists under the name that loaded them.
    Client(ollama).generate("smol", keep_alive=0)
    eventually(lambda: not Client(ollama).ps().models)
    Client(ollama).create("brief", from_="smol", parameters={"num_predict": 8})
    vault = configured(f'[proxy]\nurl = "{ollama}"\nmodels = ["brief"]')
    token = vault.tokens.create("terminal", agent=True, scopes=["proxy"]).token
    with Served(vault) as served:

        def run(*arguments):
            env = {"HOME": str(tmp_path), "OLLAMA_HOST": f"{served.url}/ollama/{token}"}
            command = [program("ollama"), *arguments]
            return subprocess.run(command, env=env, input="", capture_output=True, text=True)

        listed = run("list").stdout
        assert "brief:latest" in listed and "smol" not in listed
        assert "architecture" in run("show", "brief").stdout
        assert run("run", "brief", "Count to ten.").stdout.strip()
        assert "brief:latest" in run("ps").stdout
        assert "'smol' is not served here" in run("run", "smol", "Hello.").stderr
    Client(ollama).generate("brief", keep_alive=0)
    Client(ollama).delete("brief")
    assert [(call.principal, call.state) for call in vault.log().calls] == [
        ("terminal", "completed")
    ]


@pytest.mark.parametrize("api", ["ollama"])
def test_a_model_too_weak_for_a_case_gets_no_verdict_and_the_exact_reason_is_kept(real, cli):
    vault = real("context = 1536\nextra.options.num_thread = 1")  # more contend on a small machine

    case = vault.cases.investigate(asked())

    [call] = case.calls  # so the verifier was never asked
    reply = json.loads(call.response)
    assert (case.status, case.candidate, case.verdict) == ("incomplete", None, None)
    assert (case.noncompletion.role, case.noncompletion.call) == ("constructor", call.call)
    assert call.input_tokens == reply["prompt_eval_count"]
    assert call.output_tokens == reply["eval_count"]
    assert not call.adopted and not case.holds_slot
    # It repeats invented quotes. Whether it stops in time can depend on the processor's rounding.
    if reply["done_reason"] == "length":
        assert case.noncompletion.code == "length_cut"
        assert call.output_tokens == case.bindings["constructor"].output_tokens
    else:
        claims = json.loads(reply["message"]["content"])["claims"]
        assert any(cited["quote"] not in CODE for claim in claims for cited in claim["citations"])
        assert case.noncompletion.code == "invalid_citation"
    assert cli("cases", "show", case.case, "--json").json == asdict(case)


@pytest.mark.parametrize("api", ["ollama"])
def test_strict_neither_loads_a_model_nor_takes_one_with_too_small_a_window(real, ollama):
    client, vault = Client(ollama), real()
    client.generate("smol", keep_alive=0)
    eventually(lambda: not client.ps().models)
    with refused("model_unavailable", "is not loaded"):
        vault.cases.investigate(strict())
    assert not client.ps().models
    client.generate("smol", options={"num_ctx": 2048})
    with refused("model_unavailable", "context of 2,048 tokens"):
        vault.cases.investigate(strict())

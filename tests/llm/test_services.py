"""Each service works with only an address, a name and a key, and its own errors are shown."""

import re
from contextlib import ExitStack

import pytest
import stand_ins
from casework import CODE, asked, candidate, point, verdict
from stand_ins import KEY, SERVICES, THINKING_TOKENS, StandIn

from citevault import SourceText
from citevault.llm import backoff

STEEPS = "Green tea steeps for two minutes."
QUESTION = "How long does green tea steep?"
ODD_NAME = 'the "dome".py'
EACH = pytest.mark.parametrize("service", SERVICES, ids=lambda service: service.name)


def capable(request):
    """Give a right reply to whatever the request's schema asks for."""
    fields = request.schema["properties"]
    if "colours" in fields:
        return {"colours": ["green"]}
    if "conclusion" in fields:
        return candidate(claims=[point(source=ODD_NAME)])
    if "disposition" in fields:
        return verdict(findings=[point(source=ODD_NAME)])
    if "concepts" in fields:
        return {"concepts": []}
    if "verdicts" in fields:
        labels = re.findall(r"(?m)^\[(C\d+)\]", request.material)
        return {"verdicts": [{"id": id, "reason": "Read.", "verdict": "sound"} for id in labels]}
    claims = [request.claim(STEEPS, STEEPS)]
    if "sections" in fields:
        return {"sections": [{"heading": "", "claims": claims}]}
    return {"claims": claims, "complete": True}


def investigate(vault):
    return vault.cases.investigate(asked(sources=[SourceText(ODD_NAME, CODE)]))


@pytest.fixture
def connect(configured, write, monkeypatch):
    monkeypatch.setenv("STAND_IN_KEY", KEY)
    with ExitStack() as running:

        def open_with(service, toml="", named=True):
            server = running.enter_context(StandIn(service))
            server.script = capable
            vault = configured(server.settings(named=named) + toml)
            vault.add(write({"tea.md": f"# Green tea\n\n{STEEPS}\n"}), embed=False)
            return vault, server

        yield open_with


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that back-off would have slept for."""
    slept = []

    class Clock:
        sleep = slept.append

    monkeypatch.setattr(backoff, "time", Clock)
    return slept


@EACH
def test_ask_compile_and_investigate_work_with_a_reasoning_model(connect, service):
    vault, server = connect(service)
    answer = vault.ask(QUESTION)
    assert (answer.model, answer.warnings) == ("thinker", [])
    assert STEEPS in answer.text
    [draft] = vault.wiki.compile(topic="Green tea").drafts
    assert vault.review.show(draft.id).passes["adversarial"] == "passed"
    assert investigate(vault).noncompletion is None
    calls = vault.log().calls
    assert {(call.state, call.output_tokens) for call in calls} == {
        ("completed", THINKING_TOKENS + 50)
    }
    assert len(calls) == len(server.chats)


@EACH
def test_the_test_call_shows_the_services_own_error(connect, service, monkeypatch):
    vault, server = connect(service)
    server.errors = [(400, "This region is closed")]
    failed, *others = vault.models(test=True).models
    assert "This region is closed" in failed.problem
    assert [model.problem for model in others] == [None] * 3
    assert len(server.chats) == 4
    monkeypatch.setenv("STAND_IN_KEY", "sk-wrong")
    assert "Check the key" in vault.models(test=True).models[0].problem


@pytest.mark.parametrize("service", [stand_ins.OpenAI, stand_ins.Gemini, stand_ins.OpenRouter])
def test_a_compatible_service_works_without_being_named(connect, service):
    vault, _ = connect(service, named=False)
    assert investigate(vault).noncompletion is None


def test_claude_is_not_asked_to_end_a_claim_with_free_text(connect):
    vault, server = connect(stand_ins.Claude)
    vault.ask(QUESTION)
    claim = server.chats[0].schema["properties"]["claims"]["items"]
    assert [*claim["properties"]] == ["evidence", "calculation", "text", "kind"]


def test_the_command_says_which_setting_to_change(connect, cli):
    connect(stand_ins.OpenAI, "extra = { temperature = 0 }")
    done = cli("models", "--test")
    assert done.returncode == 1
    assert "Take temperature out of extra" in " ".join(done.stdout.split())


def test_a_case_follows_the_settings_for_a_server_that_is_not_named(connect):
    toml = 'omit = ["temperature", "max_tokens"]\nextra = { max_completion_tokens = 3000 }'
    vault, server = connect(stand_ins.OpenAI, f'api = "openai"\n{toml}', named=False)
    assert investigate(vault).noncompletion is None
    assert [chat.limit for chat in server.chats] == [3000, 3000]


def test_a_rate_limit_is_waited_out_and_every_attempt_is_on_record(connect, pauses):
    vault, server = connect(stand_ins.Claude)
    server.errors = [(429, "Slow down")] * 5 + [(529, "Overloaded")]
    assert len(vault.wiki.compile(topic="Green tea").drafts) == 1
    assert 63 <= sum(pauses) <= 80
    calls = vault.log().calls[::-1]
    assert [call.failure for call in calls[:7]] == ["rate_limited"] * 5 + ["overloaded", None]
    assert [call.retry_of for call in calls[1:7]] == [call.id for call in calls[:6]]
    server.errors = [(429, "Slow down")]
    assert investigate(vault).noncompletion is None


def test_a_limit_that_lasts_ends_in_quotes_and_no_advice_to_go_below_one_call(connect, pauses):
    vault, server = connect(stand_ins.Gemini)
    server.errors = [(429, "Quota exceeded")] * 20
    [warning] = vault.ask(QUESTION).warnings
    assert "Quota exceeded" in warning and "concurrency" not in warning
    assert 15 <= sum(pauses) <= 30


@pytest.mark.parametrize(
    ("error", "failure"),
    [((504, "Gateway timeout"), "timeout"), ((429, "Request too large for o3"), "over_allowance")],
)
def test_a_call_that_may_have_run_or_can_never_pass_is_not_repeated(
    connect, pauses, error, failure
):
    vault, server = connect(stand_ins.OpenAI)
    server.errors = [error] * 20
    vault.wiki.compile(topic="Green tea")
    assert {(call.failure, call.retry_of) for call in vault.log().calls} == {(failure, None)}

"""The queue, retries and reuse, through the seam that every feature calls."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from model_server import ModelServer, eventually

from citevault.llm.failures import CallFailed
from citevault.llm.prompt import Output, Prompt
from citevault.llm.queue import MOST_PASSED
from citevault.vault import context_of

QUESTION = "Who approves school bookings?"


class Done(Output):
    done: bool


def call(vault, name, priority="compile", role="heavy", **options):
    model = vault._models.bind(role)
    return model.call(Prompt("t", "Do it.", name), Done, purpose="t", priority=priority, **options)


def states(vault):
    return [call.state for call in reversed(vault.log(limit=99).calls)]


def hold_the_first(server):
    def script(request):
        if request is server.chats[0]:
            request.hang()
        return {"done": True}

    server.script = script


def order_of(vault, server, calls):
    """Line the calls up behind a running one, then let them all go."""
    hold_the_first(server)
    with ThreadPoolExecutor(len(calls) + 1) as pool:
        for count, (name, priority) in enumerate([("first", "audit"), *calls], 1):
            pool.submit(call, vault, name, priority)
            eventually(lambda count=count: len(states(vault)) == count)
        assert states(vault) == ["claimed"] + ["waiting"] * len(calls)
        server.release.set()
    assert set(states(vault)) == {"completed"}
    return [chat.material for chat in server.chats[1:]]


@pytest.fixture
def asking():
    """Start `ask` in a process of its own."""
    started = []

    def start():
        command = [sys.executable, "-m", "citevault", "ask", QUESTION]
        started.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_calls_go_by_class_and_then_by_arrival(with_model, server):
    calls = [("a1", "audit"), ("c1", "compile"), ("q1", "chat"), ("c2", "compile"), ("q2", "chat")]
    assert order_of(with_model(), server, calls) == ["q1", "q2", "c1", "c2", "a1"]


def test_a_call_that_is_passed_often_enough_goes_next(with_model, server):
    calls = [("a1", "audit"), ("a2", "audit"), *((f"q{n}", "chat") for n in range(12))]
    order = order_of(with_model(), server, calls)
    assert (order.index("a1"), order[-1]) == (MOST_PASSED, "a2")


def test_the_limit_is_per_server_however_its_address_is_spelled(with_model, server):
    alias = server.settings("ollama", "fast").replace("127.0.0.1", "localhost")
    server.script = lambda request: request.hang() or {"done": True}
    with ModelServer() as other, ThreadPoolExecutor() as pool:
        other.script = lambda request: {"done": True}
        vault = with_model(f"concurrency = 2\n{alias}{other.settings(role='reviewer')}")
        for role in ("heavy", "fast", "fast"):
            pool.submit(call, vault, "x", role=role)
        eventually(lambda: len(server.chats) == 2 and len(states(vault)) == 3)
        assert call(vault, "x", role="reviewer").output.done
        assert states(vault) == ["claimed", "claimed", "waiting", "completed"]
        server.release.set()


def test_each_class_waits_only_its_own_time(with_model, server):
    vault = with_model("[queue]\nchat_seconds = 0.2")
    hold_the_first(server)
    running = threading.Thread(target=call, args=(vault, "long"))
    running.start()
    eventually(lambda: server.chats)
    assert "busy with other calls for 0.2 seconds" in vault.ask(QUESTION).warnings[0]
    server.release.set()
    running.join()
    assert (states(vault), len(server.chats)) == (["completed", "not_sent"], 1)


def test_killed_processes_free_their_places_and_are_not_repeated(with_model, server, asking):
    vault = with_model()
    hold_the_first(server)
    running = asking()
    eventually(lambda: server.chats)
    waiting = asking()
    eventually(lambda: states(vault) == ["claimed", "waiting"])
    for process in (waiting, running):
        process.kill()
        process.wait()
    assert call(vault, "next").output.done
    endings = [(call.state, call.failure) for call in vault.log().calls]
    assert endings == [("completed", None), ("not_sent", "abandoned"), ("unknown", "interrupted")]
    assert len(server.chats) == 2


def test_an_interrupted_call_is_unknown(with_model, server, asking):
    vault = with_model()
    hold_the_first(server)
    running = asking()
    eventually(lambda: server.chats)
    running.send_signal(signal.SIGINT)
    assert (running.wait(), states(vault)) == (130, ["unknown"])


def test_a_suspended_process_does_not_hold_up_the_line(with_model, server, asking):
    vault = with_model()
    hold_the_first(server)
    with ThreadPoolExecutor() as pool:
        pool.submit(call, vault, "first")
        eventually(lambda: server.chats)
        suspended = asking()
        eventually(lambda: len(states(vault)) == 2)
        with context_of(vault).db.write():  # its row shows a moment before it frees the lock
            suspended.send_signal(signal.SIGSTOP)
        server.release.set()
        call(vault, "next")
    assert states(vault) == ["completed", "waiting", "completed"]


def test_a_second_attempt_is_a_new_row_and_only_after_a_retryable_failure(with_model, server):
    vault = with_model()
    replies = iter([lambda r: r.send(503, b""), lambda r: {"done": True}, lambda r: None])
    server.script = lambda request: next(replies)(request)
    assert call(vault, "x", attempts=3).call == 2
    with pytest.raises(CallFailed, match="dropped"):
        call(vault, "y", attempts=3)
    rows = [(call.state, call.retry_of) for call in reversed(vault.log().calls)]
    assert rows == [("failed", None), ("completed", 1), ("unknown", None)]


def test_a_response_is_reused_only_for_the_same_input_and_model(with_model, server):
    vault = with_model(api="ollama")
    server.script = lambda request: {"done": True}
    assert [call(vault, name, reuse=True).call for name in "xxy"] == [1, 1, 2]
    assert call(vault, "x").call == 3
    server.digest = "f" * 64
    assert call(vault, "x", reuse=True).call == 4 == len(server.chats)


def test_an_input_is_never_cut_in_silence(with_model, server):
    vault = with_model("context = 4096")
    with pytest.raises(CallFailed, match="too long for a window of 4,096"):
        call(vault, "word " * 8000)
    server.script = lambda request: request.complete({"done": True}, tokens=(1024, 5))
    with pytest.raises(CallFailed, match="read 1,024 tokens of 2,502 words"):
        call(vault, "word " * 2500)
    assert (states(vault), len(server.chats)) == (["not_sent", "failed"], 1)

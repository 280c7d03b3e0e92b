"""The model queue across three processes, against a scripted server that takes 100 ms a call."""

import http.client
import multiprocessing
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from citevault import Vault
from citevault.llm.prompt import Output, Prompt

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))
from model_server import ModelServer, eventually  # noqa: E402

WAITING = 20
ROUNDS = 200


class Done(Output):
    done: bool


def call(vault: Vault, material: str) -> None:
    prompt = Prompt("benchmark", "Reply.", material)
    vault._models.bind("heavy").call(prompt, Done, purpose="benchmark", priority="compile")


def compile_calls(folder: str, count: int) -> None:
    with Vault.open(folder) as vault, ThreadPoolExecutor(count) as pool:
        list(pool.map(lambda number: call(vault, f"Page {number}"), range(count)))


def contended(vault: Vault, server: ModelServer) -> None:
    running = []
    peaks = []
    all_queued = threading.Event()

    def script(request: Any) -> Any:
        running.append(request)
        peaks.append(len(running))
        all_queued.wait()  # the first call holds the slot until all the others wait
        time.sleep(0.1)
        running.remove(request)
        asked = request.material.startswith("Question")
        return {"claims": [], "complete": False} if asked else {"done": True}

    def waiting() -> int:
        return sum(row.state == "waiting" for row in vault.log(limit=50).calls)

    server.script = script
    spawn = multiprocessing.get_context("spawn").Process
    others = [spawn(target=compile_calls, args=(str(vault.path), n)) for n in (11, WAITING - 10)]
    for process in others:
        process.start()
    eventually(lambda: waiting() == WAITING)
    asking = threading.Thread(target=vault.ask, args=["When must the dome stay closed?"])
    asking.start()
    eventually(lambda: waiting() == WAITING + 1)
    all_queued.set()
    for worker in (asking, *others):
        worker.join()
    place = [chat.material.startswith("Question") for chat in server.chats].index(True)
    print(f"most calls at once, with a limit of 1: {max(peaks)} of {len(peaks)}")
    print(f"waiting compile calls that the ask overtook: {len(peaks) - 1 - place} of {WAITING}")


def uncontended(vault: Vault, server: ModelServer) -> None:
    server.script = lambda request: {"done": True}
    body = '{"messages": [{"content": "Reply."}, {"content": "Page"}]}'
    added = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        connection = http.client.HTTPConnection("127.0.0.1", server.server_port)
        connection.request("POST", "/v1/chat/completions", body)
        connection.getresponse().read()
        between = time.perf_counter()
        call(vault, "Page")
        added.append(1000 * (time.perf_counter() - between - (between - began)))
    p95 = quantiles(added, n=20)[-1]
    print(f"added to a bare request: median {median(added):.1f} ms, p95 {p95:.1f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        Path(scratch, "citevault.toml").write_text(server.settings(), encoding="utf-8")
        with Vault.open(scratch) as vault:
            vault.add(HERE.parent / "examples" / "observatory", embed=False)
            contended(vault, server)
            uncontended(vault, server)


if __name__ == "__main__":
    main()

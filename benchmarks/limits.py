"""Send input just past each limit that the docs state, and far past it, under a cap on memory.

Usage: python benchmarks/limits.py [PATTERN]

Each must be refused within a second of processor time, in a short message that gives the limit.
It exits with 1 if one is not.
"""

import argparse
import multiprocessing
import os
import re
import resource
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, closing
from http.client import HTTPConnection
from itertools import chain
from pathlib import Path
from select import select

import limits_of_calls
import limits_of_files
import limits_of_replies
import psutil
from limits_of_replies import excessive_server
from limits_sizes import HUGE, MB

from citevault import CitevaultError, Vault

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import casework
from casework import asked
from kitchen import NOTES
from model_server import ModelServer
from serving import Served

ROOM = 512 * 2**20
"""Of address space, beyond what the process has when its vault is open."""
SECONDS = 1
MESSAGE_CHARS = 600
LIMITS = limits_of_calls.LIMITS | limits_of_replies.LIMITS | limits_of_files.LIMITS
Attempt = tuple[str, int, str | None, float]
"""What was sent, its limit, the refusal and the seconds."""


def cap(process: psutil.Process) -> None:
    process.rlimit(resource.RLIMIT_AS, (process.memory_info().vms + ROOM,) * 2)


def processor_seconds() -> float:
    """With those of any workers that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def attempt(folder: Path, name: str, size: int) -> tuple[str | None, float]:
    """Try one input, in a process of its own. Returns the refusal and the processor seconds."""
    with chdir(folder.parent), Vault.open(folder) as vault:
        cap(psutil.Process())
        signal.signal(signal.SIGPROF, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_PROF, 5 * SECONDS)
        refusal, began = None, processor_seconds()
        try:
            LIMITS[name][2](vault, size)
        except CitevaultError as error:
            refusal = str(error)[: MESSAGE_CHARS + 1]
        except (MemoryError, KeyboardInterrupt):
            refusal = "It ran out of memory or time."
        return refusal, processor_seconds() - began


def by_calls(folder: Path, only: str) -> Iterator[Attempt]:
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["citevault.vault", "httpx2", "mcp", "psycopg", "pytest"])
    with ProcessPoolExecutor(1, processes, max_tasks_per_child=1) as pool:
        for name in filter(re.compile(only).search, LIMITS):
            most, far, _ = LIMITS[name]
            for size in (most + 1, far):
                yield f"{name}, {size:,}", most, *pool.submit(attempt, folder, name, size).result()


def request(url: str, token: str, path: str, kind: str, opening: bytes, size: int) -> str | None:
    """No length is declared, so that the server has to count. Sending stops once it replies."""
    with closing(HTTPConnection(url.removeprefix("http://"))) as connection:

        def body() -> Iterator[bytes]:
            yield opening
            for sent in range(len(opening), size, MB):
                if select([connection.sock], [], [], 0)[0]:
                    return
                yield b"a" * min(MB, size - sent)

        headers = {"Authorization": f"Bearer {token}", "Content-Type": kind}
        if opening:
            connection.request("POST", path, body(), headers)
        else:
            connection.request("GET", f"{path}{size}", headers=headers)
        response = connection.getresponse()
        return response.read().decode() if 400 <= response.status < 500 else None


def by_http(vault: Vault) -> Iterator[Attempt]:
    form = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.md"\r\n\r\n'
    limits = {
        "JSON body": (MB, "/api/ask", "application/json", b'{"question": "'),
        "upload": (100 * MB, "/api/ingest", "multipart/form-data; boundary=b", form),
        "list's limit": (1000, "/api/pages?limit=", "", b""),
        "list's offset": (98_000, "/api/pages?offset=", "", b""),
    }
    with Served(vault, "--no-jobs") as served:
        client, server = served.enrol("ana", operator=True), psutil.Process(served.process.pid)
        client.get("/api/pages").raise_for_status()
        cap(server)
        for name, (most, *form_of_request) in limits.items():
            for size in (most + 1, HUGE):
                began = sum(server.cpu_times()[:2])
                refusal = request(served.url, client.token, *form_of_request, size)
                yield f"{name}, {size:,}", most, refusal, sum(server.cpu_times()[:2]) - began


def fault_in(most: int, refusal: str | None, seconds: float) -> str | None:
    if refusal is None:
        return "it was not refused"
    if len(refusal) > MESSAGE_CHARS or str(most) not in refusal.replace(",", ""):
        return f"the message does not give the limit briefly: {refusal}"
    return f"it took {seconds:.1f} s" if seconds > SECONDS else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a pattern for the limits' names")
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server, excessive_server():
        casework.plays(server)
        files = {f"notes/{name}": text for name, text in NOTES.items()}
        files["vault/citevault.toml"] = "watch.enabled = false\n" + server.settings("ollama")
        for name, text in files.items():
            Path(scratch, name).parent.mkdir(exist_ok=True)
            Path(scratch, name).write_text(text, encoding="utf-8")
        with Vault.open(Path(scratch, "vault")) as vault:
            vault.add(Path(scratch, "notes"), embed=False)
            vault.wiki.compile(topic="Kettle", quote=True)
            casework.successor(vault.cases, vault.cases.investigate(asked(id=casework.ID)))
            times, faults = [], 0
            attempts = chain(by_calls(vault.path, only), () if only else by_http(vault))
            for what, most, refusal, seconds in attempts:
                times.append((seconds, what))
                if fault := fault_in(most, refusal, seconds):
                    print(f"FAULT {what}: {fault}", flush=True)
                    faults += 1
    times.sort()
    print(
        f"{len(times) // 2} limits, {len(times)} inputs, {faults} faults. Median"
        f" {times[len(times) // 2][0]:.2f} s; slowest {times[-1][0]:.2f} s ({times[-1][1]})."
    )
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()

"""A real `citevault serve` on the community corpus: idle, computing vectors, and under load."""

import itertools
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

import httpx2
import psutil
from datasets import community

from citevault import Vault

CLIENTS = 32
LOAD_SECONDS = 60
IDLE_SECONDS = 30
SEARCHES = 600
ALONE = 40
QUERIES = ("cherry pick", "code of conduct committee election", "flaky test triage")


def client_of(vault: Vault, url: str, name: str) -> httpx2.Client:
    headers = {"Authorization": f"Bearer {vault.tokens.create(name).token}"}
    return httpx2.Client(base_url=url, headers=headers, timeout=300, trust_env=False, verify=False)


def until(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.5)


def is_quiet(vault: Vault) -> bool:
    return not any(vault.jobs.list(state=state, limit=1).jobs for state in ("queued", "running"))


def search_p95(client: httpx2.Client) -> float:
    times = []
    for query in itertools.islice(itertools.cycle(QUERIES), SEARCHES):
        began = time.perf_counter()
        assert client.get("/api/search", params={"q": query, "mode": "keyword"}).json()["hits"]
        times.append(time.perf_counter() - began)
    return 1000 * quantiles(times, n=20)[-1]


def one_client(client: httpx2.Client, name: str, deadline: float) -> list[tuple]:
    """Send requests until the deadline. Returns each one's kind, status, seconds and new id."""
    done = []
    for turn in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count()):
        note = f"The locker {name}x{turn} holds the spare badges."
        for what, method, request in (
            ("search", "GET", {"params": {"q": QUERIES[turn % 3], "mode": "keyword"}}),
            ("remember", "POST", {"json": {"content": note}}),
            ("ingest", "POST", {"files": {"file": (f"{turn}.md", note.encode())}}),
        ):
            began = time.perf_counter()
            response = client.request(method, f"/api/{what}", **request)
            given = response.json().get("id") or response.json().get("job")
            done.append((what, response.status_code, time.perf_counter() - began, given))
    return done


def idle_remember(client: httpx2.Client) -> float:
    """The median milliseconds of one client's memories, which are as alike as the crowd's."""
    times = []
    for turn in range(2 * ALONE):
        note = f"The locker alone{turn} holds the spare badges."
        began = time.perf_counter()
        client.post("/api/remember", json={"content": note}).raise_for_status()
        times.append(time.perf_counter() - began)
    return 1000 * median(times[ALONE:])  # the first ones have few others to be compared with


def load(vault: Vault, url: str, client: httpx2.Client) -> None:
    alone = idle_remember(client)
    clients = {f"c{n}": client_of(vault, url, f"c{n}") for n in range(CLIENTS)}
    compiling = client.post("/api/compile", json={"limit": 60}).json()["job"]
    deadline = time.monotonic() + LOAD_SECONDS
    with ThreadPoolExecutor(CLIENTS) as pool:
        runs = pool.map(lambda name: one_client(clients[name], name, deadline), clients)
        done = [request for run in runs for request in run]
    print(f"At the end of the load, the compile is {vault.jobs.show(compiling).state}.")
    print(f"Statuses: {dict(Counter(status for _, status, _, _ in done))}")
    times, ids = defaultdict(list), defaultdict(set)
    for what, _, seconds, given in done:
        times[what].append(1000 * seconds)
        ids[what].add(given)
    for what, taken in times.items():
        p95 = quantiles(taken, n=20)[-1]
        print(f"{what}: {len(taken)} requests, median {median(taken):.0f} ms, p95 {p95:.0f} ms")
    print(f"remember alone: {alone:.0f} ms; ratio {median(times['remember']) / alone:.1f}")
    until(lambda: is_quiet(vault))
    kept = {
        "remember": len(ids["remember"] & {item.id for item in vault.review.items().items}),
        "ingest": sum(vault.jobs.show(job).state == "succeeded" for job in ids["ingest"]),
    }
    assert kept["ingest"] == vault.status("uploads").counts["indexed"]
    print(f"Lost writes: {sum(len(times[what]) - count for what, count in kept.items())}")
    print(f"The compile {vault.jobs.show(compiling).state}; problems: {vault.doctor().problems}")


def percent_of_a_core(processes: list[psutil.Process]) -> float:
    for process in processes:
        process.cpu_percent()  # starts its measurement
    time.sleep(IDLE_SECONDS)
    return sum(process.cpu_percent() for process in processes)


def measure(vault: Vault, url: str, server: psutil.Process) -> None:
    client = client_of(vault, url, "single")
    until(lambda: [job for job in vault.jobs.list(state="running").jobs if job.phases])
    search_p95(client)
    busy = search_p95(client)
    assert vault.status().pending_vectors, "The vectors were done before the searches."
    until(lambda: is_quiet(vault))
    time.sleep(10)
    idle = search_p95(client)
    print(
        f"Keyword search p95: {idle:.1f} ms idle, {busy:.1f} ms while embedding; {busy / idle:.2f}"
    )
    print(f"Idle: {percent_of_a_core([server, *server.children()]):.2f}% of a core")
    load(vault, url, client)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = community(Path(scratch))
        with Vault.open(Path(scratch, "vault"), create=True) as vault:
            vault.add(corpus, embed=False)
            command = [sys.executable, "-m", "citevault", "serve", "--port", "0", "--json"]
            with (
                Path(scratch, "log").open("wb") as log,
                psutil.Popen(
                    [*command, "--vault", vault.path], stdout=subprocess.PIPE, stderr=log
                ) as server,
            ):
                try:
                    measure(vault, json.loads(server.stdout.readline())["url"], server)
                finally:
                    server.terminate()


if __name__ == "__main__":
    main()

"""Send input just past each limit that the docs state, and far past it, under a cap on memory.

Each must be refused within a second of processor time, in a short message that gives the limit.
It exits with 1 if one is not.
"""

import io
import multiprocessing
import resource
import signal
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, closing
from http.client import HTTPConnection
from itertools import chain
from pathlib import Path
from select import select

import psutil

from citevault import CitevaultError, ProposedClaim, Quote, SourceText, Vault

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import casework
from casework import asked, assessment, decision, strict
from kitchen import HOLDS, NOTES
from model_server import ModelServer
from serving import Served

ROOM = 512 * 2**20
"""Of address space, beyond what the process has when its vault is open."""
SECONDS = 1
MESSAGE_CHARS = 600
MB = 1_000_000
# Sizes that are far past any limit.
LONG = 50 * MB  # characters
MANY = 500_000  # items
HUGE = 50_000 * MB  # bytes of a sparse file
QUOTE = Quote("notes/kettle.md", HOLDS)
CLAIM = ProposedClaim(HOLDS, [QUOTE])


def words(length: int) -> str:
    return ("tea is hot " * (length // 11 + 1))[: length - 1] + "s"


def sparse(file: Path, size: int) -> Path:
    with file.open("wb") as stream:
        stream.write(words(10_000).encode())
        stream.truncate(size)
    return file


def add(vault: Vault, file: Path) -> None:
    """Add a file, and raise if it failed. `add` itself only reports that."""
    [result] = vault.add(file, embed=False).files
    if result.status == "failed":
        raise CitevaultError(result.reason)


def add_sparse(suffix: str) -> Callable[[Vault, int], None]:
    return lambda vault, n: add(vault, sparse(vault.path.parent / f"{n}.{suffix}", n))


def add_packed(vault: Vault, size: int) -> None:
    """Add an archive that only claims to unpack to this size."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
        archive.getinfo("word/document.xml").file_size = size
    file = vault.path.parent / f"packed{size}.docx"
    file.write_bytes(data.getvalue())
    add(vault, file)


def save_page(vault: Vault, size: int) -> None:
    folder = vault.path / "wiki" / "self"
    folder.mkdir(parents=True, exist_ok=True)
    file = sparse(folder / "Long.md", size)
    warnings = vault.wiki.pages().warnings
    file.unlink()
    if warnings:
        raise CitevaultError(warnings[0])


def configure(table: str, key: str) -> Callable[[Vault, int], None]:
    def open_with(vault: Vault, value: int) -> None:
        file = vault.path.parent / "other.toml"
        file.write_text(f"{table}.{key} = {value}", "utf-8")
        Vault.open(vault.path, config=file).close()

    return open_with


def case_with(fields: Callable[[int], dict], request=asked) -> Callable[[Vault, int], object]:
    return lambda vault, n: vault.cases.investigate(request(**fields(n)))


def of_profile(request, sources, source_bytes, question, criteria, criterion) -> dict:
    limits = {
        "sources": (sources, MANY, lambda n: {"sources": [SourceText("a", "a")] * n}),
        "source bytes": (source_bytes, LONG, lambda n: {"sources": [SourceText("a", words(n))]}),
        "question": (question, LONG, lambda n: {"question": words(n)}),
        "acceptance": (question, LONG, lambda n: {"acceptance": words(n)}),
        "criteria": (
            criteria,
            MANY,
            lambda n: {"criteria": dict.fromkeys(map(str, range(n)), "a")},
        ),
        "criterion": (criterion, LONG, lambda n: {"criteria": {"a": words(n)}}),
        "non-goals": (criteria, MANY, lambda n: {"non_goals": ["a"] * n}),
        "omission": (criterion, LONG, lambda n: {"omissions": [words(n)]}),
    }
    return {
        f"{request().profile or 'standard'} case's {name}": (most, far, case_with(fields, request))
        for name, (most, far, fields) in limits.items()
    }


def feedback(step: str, fields: Callable[[int], dict]) -> Callable[[Vault, int], object]:
    def give(vault: Vault, size: int) -> object:
        case = vault.cases.show(casework.ID)
        if step == "assess":
            return vault.cases.assess(case.case, assessment(case, **fields(size)))
        if step == "decide":
            return vault.cases.decide(case.case, decision(case.assessments[-1], **fields(size)))
        entries = case.assessments[-1], case.decisions[-1]
        named = [part for entry in entries for part in (entry.id, entry.digest)]
        return vault.cases.successor(
            case.case, casework.Successor(case.digests, *named, **fields(size), request=asked())
        )

    return give


def quoting(quotes: list[Quote]) -> list[ProposedClaim]:
    return [ProposedClaim(HOLDS, quotes)]


# By name: the limit, a size that is far past it, and how to send input of a size.
LIMITS = {
    "query": (4000, LONG, lambda vault, n: vault.search(words(n))),
    "question": (4000, LONG, lambda vault, n: vault.ask(words(n))),
    "top_k": (1000, HUGE, lambda vault, n: vault.search("tea", top_k=n)),
    "text to verify": (100_000, LONG, lambda vault, n: vault.verify(words(n))),
    "claims to verify": (
        1000,
        5000,
        lambda vault, n: vault.verify(" ".join(f"Pot {i} is hot." for i in range(n))),
    ),
    "session's name": (200, LONG, lambda vault, n: vault.ask("Is tea hot?", session_id=words(n))),
    "memory": (4000, LONG, lambda vault, n: vault.memory.remember(words(n))),
    "memory's tags": (20, MANY, lambda vault, n: vault.memory.remember("Tea.", tags=["a"] * n)),
    "memory's tag": (100, LONG, lambda vault, n: vault.memory.remember("Tea.", tags=[words(n)])),
    "memory's project": (
        100,
        LONG,
        lambda vault, n: vault.memory.remember("Tea.", project=words(n)),
    ),
    "memory's citations": (
        6,
        MANY,
        lambda vault, n: vault.memory.remember("Tea.", citations=[QUOTE] * n),
    ),
    "title": (200, LONG, lambda vault, n: vault.wiki.propose(words(n), [CLAIM])),
    "topic": (200, LONG, lambda vault, n: vault.wiki.compile(topic=words(n))),
    "proposal's claims": (200, MANY, lambda vault, n: vault.wiki.propose("Pot", [CLAIM] * n)),
    "proposal's aliases": (
        20,
        MANY,
        lambda vault, n: vault.wiki.propose("Pot", [CLAIM], aliases=[words(200)] * n),
    ),
    "claim's quotes": (6, MANY, lambda vault, n: vault.wiki.propose("Pot", quoting([QUOTE] * n))),
    "quote": (
        3000,
        LONG,
        lambda vault, n: vault.wiki.propose("Pot", quoting([Quote(QUOTE.source, words(n))])),
    ),
    "page's file": (MB, HUGE, save_page),
    "edit of a draft": (
        MB,
        LONG,
        lambda vault, n: vault.review.edit(vault.review.items().items[0].id, words(n)),
    ),
    "text file": (100 * MB, HUGE, add_sparse("md")),
    "PDF": (500 * MB, HUGE, add_sparse("pdf")),
    "Office file": (500 * MB, HUGE, add_sparse("docx")),
    "picture": (500 * MB, HUGE, add_sparse("png")),
    "recording": (2000 * MB, HUGE, add_sparse("mp3")),
    "unpacked content": (1000 * MB, HUGE, add_packed),
    "upload_megabytes": (500, HUGE, configure("server", "upload_megabytes")),
    "cases.at_once": (8, HUGE, configure("cases", "at_once")),
    **of_profile(asked, sources=32, source_bytes=131_072, question=2048, criteria=8, criterion=512),
    **of_profile(strict, sources=8, source_bytes=4096, question=512, criteria=4, criterion=192),
    "case's file": (
        131_072,
        HUGE,
        case_with(lambda n: {"sources": [str(sparse(Path(f"{n}.py"), n))]}),
    ),
    "case's base": (256, LONG, case_with(lambda n: {"base": words(n)})),
    "case's source name": (
        200,
        LONG,
        case_with(lambda n: {"sources": [SourceText(words(n), "a")]}),
    ),
    "report": (8192, LONG, feedback("assess", lambda n: {"report": words(n)})),
    "reviewer": (128, LONG, feedback("assess", lambda n: {"reviewer": words(n)})),
    "exposures": (4, MANY, feedback("assess", lambda n: {"exposures": ["a"] * n})),
    "limitation": (192, LONG, feedback("assess", lambda n: {"limitations": [words(n)]})),
    "decision's reason": (1024, LONG, feedback("decide", lambda n: {"reason": words(n)})),
    "observation": (512, LONG, feedback("decide", lambda n: {"observation": words(n)})),
    "hypothesis": (512, LONG, feedback("successor", lambda n: {"hypothesis": words(n)})),
}
Attempt = tuple[str, int, str | None, float]
"""What was sent, its limit, the refusal and the seconds."""


def cap(process: psutil.Process) -> None:
    process.rlimit(resource.RLIMIT_AS, (process.memory_info().vms + ROOM,) * 2)


def attempt(folder: Path, name: str, size: int) -> tuple[str | None, float]:
    """Try one input, in a process of its own. Returns the refusal and the processor seconds."""
    with chdir(folder.parent), Vault.open(folder) as vault:
        cap(psutil.Process())
        signal.signal(signal.SIGPROF, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_PROF, 5 * SECONDS)
        refusal, began = None, time.process_time()
        try:
            LIMITS[name][2](vault, size)
        except CitevaultError as error:
            refusal = str(error)[: MESSAGE_CHARS + 1]
        except (MemoryError, KeyboardInterrupt):
            refusal = "It ran out of memory or time."
        return refusal, time.process_time() - began


def by_calls(folder: Path) -> Iterator[Attempt]:
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["citevault.vault", "httpx2", "mcp", "pytest"])
    with ProcessPoolExecutor(1, processes, max_tasks_per_child=1) as pool:
        for name, (most, far, _) in LIMITS.items():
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
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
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
            for what, most, refusal, seconds in chain(by_calls(vault.path), by_http(vault)):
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

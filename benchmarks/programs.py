"""Time whole programs, each in a home of its own: a command, or calls to an MCP server."""

import asyncio
import os
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL
from typing import Any, NamedTuple

import platformdirs
import psutil
from mcp import Client, StdioServerParameters

CITEVAULT = str(Path(sys.executable).with_name("citevault"))
QMD = shutil.which("qmd")
QUERIES = (
    "cherry pick",
    "code of conduct committee election",
    "flaky test triage",
    "api review",
    "release team shadow",
    "become a reviewer",
    "slack moderation",
    "security embargo",
    "subproject owners file",
    "scalability thresholds",
    "deprecation policy",
    "zoom host key",
    "mentoring programs",
    "conformance test requirements",
    "steering committee term length",
    "squash commits",
    "feature gate graduation",
    "etcd maintainers",
    "donate a repository",
    "sig charter scope",
)


class Server(NamedTuple):
    command: list[str]
    tool: str
    calls: Sequence[dict[str, Any]]


def environment(home: Path) -> dict[str, str]:
    # Without cached bytecode every start would be a first start.
    kept = {
        k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "XDG_", "CITEVAULT"))
    }
    models = os.getenv("CITEVAULT_MODELS") or platformdirs.user_cache_path("citevault") / "models"
    return kept | {"HOME": str(home), "CITEVAULT_MODELS": str(models)}


def measure(command: list[str], home: Path, *, watch: bool = False) -> tuple[float, float]:
    """Run a command. Returns its seconds and, with `watch`, its processes' peak megabytes."""
    peak = 0.0
    began = time.perf_counter()
    process = psutil.Popen(command, cwd=home, env=environment(home), stdout=DEVNULL)
    while watch and process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, megabytes([process, *process.children(recursive=True)]))
        time.sleep(0.01)
    process.communicate()
    # One file of the corpus is not UTF-8, for which citevault exits with 1.
    if process.returncode not in (0, 1):
        raise SystemExit(f"{command} exited with {process.returncode}")
    return time.perf_counter() - began, peak


def megabytes(processes: Sequence[psutil.Process]) -> float:
    """Return their total memory, counting shared pages once where the system allows."""
    memories = [process.memory_full_info() for process in processes]
    return sum(getattr(memory, "pss", memory.rss) for memory in memories) / 1e6


def warm(servers: Sequence[Server], home: Path, rounds: int) -> tuple[list[list[float]], float]:
    """Call the servers in turns. Returns their times after a warm-up, and peak megabytes."""

    async def run() -> tuple[list[list[float]], float]:
        times: list[list[float]] = [[] for _ in servers]
        async with AsyncExitStack() as stack:
            clients = [
                await stack.enter_async_context(Client(_parameters(server.command, home)))
                for server in servers
            ]
            peak = 0.0
            for _ in range(rounds + 1):
                for turn in zip(*(server.calls for server in servers), strict=True):
                    for client, server, call, own in zip(
                        clients, servers, turn, times, strict=True
                    ):
                        began = time.perf_counter()
                        result = await client.call_tool(server.tool, call)
                        if result.is_error:
                            raise SystemExit(f"{server.tool} failed: {result.content}")
                        own.append(time.perf_counter() - began)
                peak = max(peak, megabytes(psutil.Process().children(recursive=True)))
        return [own[len(servers[0].calls) :] for own in times], peak

    return asyncio.run(run())


def new_vault(folder: Path) -> None:
    """Make a vault that watches no folders, so its server computes no vectors while timed."""
    measure([CITEVAULT, "init", str(folder)], folder.parent)
    (folder / "citevault.toml").write_text("[watch]\nenabled = false\n", encoding="utf-8")


def keyword_server(vault: str) -> Server:
    calls = [{"query": query, "mode": "keyword"} for query in QUERIES]
    return Server([CITEVAULT, "mcp", "--vault", vault], "kb_search", calls)


def _parameters(command: list[str], home: Path) -> StdioServerParameters:
    return StdioServerParameters(
        command=command[0], args=command[1:], env=environment(home), cwd=home
    )

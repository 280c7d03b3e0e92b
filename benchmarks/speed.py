"""Keyword indexing and search on the community corpus, in turns with qmd if it is on the PATH."""

import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from datasets import community
from programs import CITEVAULT, QMD, QUERIES, Server, keyword_server, measure, new_vault, warm

ROUNDS = 9


def commands(corpus: str) -> list[tuple[str, list[str]]]:
    pairs = [("citevault add", [CITEVAULT, "add", corpus, "--no-embed", "--json"])]
    pairs += [("qmd add", [QMD, "collection", "add", corpus, "--name", "community"])]
    for query in QUERIES[:3]:
        pairs += [("citevault search", [CITEVAULT, "search", query, "--mode", "keyword"])]
        pairs += [("qmd search", [QMD, "search", query])]
    pairs += [("citevault sync", [CITEVAULT, "sync", "--no-embed", "--json"])]
    return [(name, command) for name, command in pairs if command[0]]


def over_mcp(corpus: Path, home: Path) -> dict[str, list[float]]:
    new_vault(home / "served")
    measure([CITEVAULT, "add", str(corpus), "--no-embed", "--json", "--vault", "served"], home)
    servers = {"citevault warm search": keyword_server("served")}
    if QMD:
        calls = [{"searches": [{"type": "lex", "query": q}], "rerank": False} for q in QUERIES]
        servers["qmd warm search"] = Server([QMD, "mcp"], "query", calls)
    return dict(zip(servers, warm([*servers.values()], home, ROUNDS)[0], strict=True))


def main() -> None:
    runs: dict[str, list[float]] = defaultdict(list)
    peaks: dict[str, float] = defaultdict(float)
    with tempfile.TemporaryDirectory() as scratch:
        corpus = community(Path(scratch))
        for round_number in range(ROUNDS + 1):
            home = Path(tempfile.mkdtemp(dir=scratch))  # so each add makes its database too
            for name, command in commands(str(corpus)):
                # Watching costs time, so the first round, which also warms the caches, is untimed.
                took, peak = measure(command, home, watch=not round_number)
                peaks[name] = max(peaks[name], peak)
                if round_number:
                    runs[name].append(took)
        runs |= over_mcp(corpus, home)
    seconds = {name: median(times) for name, times in runs.items()}
    for name, took in seconds.items():
        print(f"{name}: {took:.4f} s" + (f", {peaks[name]:.0f} MB" if name in peaks else ""))
    if QMD:
        for step in ("add", "search", "warm search"):
            print(f"{step} / qmd: {seconds[f'citevault {step}'] / seconds[f'qmd {step}']:.2f}")


if __name__ == "__main__":
    main()

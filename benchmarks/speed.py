"""Whole commands on the community corpus, in turns with qmd's if `qmd` is on the PATH."""

import os
import shutil
import sys
import tarfile
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import median
from subprocess import DEVNULL

import psutil
from datasets import data_folder

ROUNDS = 9
QUERIES = ("cherry pick", "code of conduct committee election", "flaky test triage")
CITEVAULT = str(Path(sys.executable).with_name("citevault"))


def measure(command: list[str], home: Path, *, watch: bool) -> tuple[float, float]:
    """Seconds and, if watched, the peak resident megabytes of all its processes together."""
    # Without cached bytecode every start would be a first start.
    env = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "XDG_", "CITEVAULT"))}
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(command, cwd=home, env=env | {"HOME": str(home)}, stdout=DEVNULL)
    while watch and process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(_resident(member) for member in family))
        time.sleep(0.01)
    process.communicate()
    # One file of the corpus is not UTF-8, for which citevault exits with 1.
    if process.returncode not in (0, 1):
        raise SystemExit(f"{command} exited with {process.returncode}")
    return time.perf_counter() - began, peak / 1e6


def _resident(process: psutil.Process) -> int:
    """Pages that several processes share are divided among them, where the system tells."""
    memory = process.memory_full_info()
    return int(getattr(memory, "pss", memory.rss))


def commands(corpus: str) -> list[tuple[str, list[str]]]:
    ours = [("citevault add", [CITEVAULT, "add", corpus, "--no-embed", "--json"])]
    ours += [("citevault search", [CITEVAULT, "search", q, "--mode", "keyword"]) for q in QUERIES]
    ours += [("citevault sync", [CITEVAULT, "sync", "--no-embed", "--json"])]
    if not shutil.which("qmd"):
        return ours
    theirs = [("qmd add", ["qmd", "collection", "add", corpus, "--name", "community"])]
    return ours + theirs + [("qmd search", ["qmd", "search", query]) for query in QUERIES]


def main() -> None:
    runs: dict[str, list[float]] = defaultdict(list)
    megabytes: dict[str, float] = defaultdict(float)
    with tempfile.TemporaryDirectory() as scratch:
        with tarfile.open(data_folder() / "community.tar.xz") as archive:
            archive.extractall(scratch, filter="data")
        for round_number in range(ROUNDS + 1):
            home = Path(tempfile.mkdtemp(dir=scratch))  # so each add makes its database too
            for name, command in commands(str(Path(scratch, "community"))):
                # Watching costs time, so the first round, which also warms the caches, is untimed.
                took, peak = measure(command, home, watch=not round_number)
                megabytes[name] = max(megabytes[name], peak)
                runs[name] += [took] if round_number else []
            shutil.rmtree(home)
    seconds = {name: median(times) for name, times in runs.items()}
    for name in seconds:
        print(f"{name}: {seconds[name]:.3f} s, {megabytes[name]:.0f} MB")
    print(f"idle sync / add: {seconds['citevault sync'] / seconds['citevault add']:.2f}")
    for step in ("add", "search"):
        if f"qmd {step}" in seconds:
            print(f"{step} / qmd: {seconds[f'citevault {step}'] / seconds[f'qmd {step}']:.2f}")


if __name__ == "__main__":
    main()

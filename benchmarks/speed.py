"""Whole commands on the community corpus, in turns with qmd's if `qmd` is on the PATH."""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from datasets import data_folder

ROUNDS = 5
QUERIES = ("cherry pick", "code of conduct committee election", "flaky test triage")
CITEVAULT = str(Path(sys.executable).with_name("citevault"))


def measure(command: list[str], home: Path) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    # Without cached bytecode every start would be a first start.
    env = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "XDG_", "CITEVAULT"))}
    began = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=home, env=env | {"HOME": str(home)}, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    # One file of the corpus is not UTF-8, for which citevault exits with 1.
    if process.returncode not in (0, 1):
        raise SystemExit(f"{command} exited with {process.returncode}")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return time.perf_counter() - began, kilobytes * 1024 / 1e6


def commands(corpus: str) -> list[tuple[str, list[str]]]:
    ours = [("citevault add", [CITEVAULT, "add", corpus, "--no-embed", "--json"])]
    ours += [("citevault search", [CITEVAULT, "search", q, "--mode", "keyword"]) for q in QUERIES]
    ours += [("citevault sync", [CITEVAULT, "sync", "--no-embed", "--json"])]
    if not shutil.which("qmd"):
        return ours
    theirs = [("qmd add", ["qmd", "collection", "add", corpus, "--name", "community"])]
    return ours + theirs + [("qmd search", ["qmd", "search", query]) for query in QUERIES]


def main() -> None:
    runs = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        with tarfile.open(data_folder() / "community.tar.xz") as archive:
            archive.extractall(scratch, filter="data")
        for round_number in range(ROUNDS + 1):
            home = Path(tempfile.mkdtemp(dir=scratch))  # so each add makes its database too
            for name, command in commands(str(Path(scratch, "community"))):
                result = measure(command, home)
                if round_number:  # the first round warms the disk and bytecode caches
                    runs[name].append(result)
    seconds = {name: median(s for s, _ in results) for name, results in runs.items()}
    for name, results in runs.items():
        print(f"{name}: {seconds[name]:.3f} s, {max(mb for _, mb in results):.0f} MB")
    print(f"idle sync / add: {seconds['citevault sync'] / seconds['citevault add']:.2f}")
    for step in ("add", "search"):
        if f"qmd {step}" in seconds:
            print(f"{step} / qmd: {seconds[f'citevault {step}'] / seconds[f'qmd {step}']:.2f}")


if __name__ == "__main__":
    main()

"""Time `check` on 500 pins in text files, against a cold keyword search of the same vault."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from citevault import Choice, Vault

FILES = 50
PINS_A_FILE = 10
RUNS = 7


def make_project(folder: Path) -> None:
    """Half of the evidence is in code and half in notes, with unpinned text between."""
    folder.mkdir()
    statements, choices = [], []
    for number in range(FILES):
        is_code = number % 2 == 0
        name = f"part{number}.py" if is_code else f"part{number}.md"
        lines = []
        for item in range(PINS_A_FILE):
            if is_code:
                lines += [f"LIMIT_{item} = {number}{item}", "", f"def step_{item}(load):"]
                lines += [f"    if load > LIMIT_{item}:", "        return None", "    return load"]
            else:
                lines += [f"Crate {item} of hall {number} holds {item + 5} jars.", ""]
                lines += [f"## Aisle {item}", "", "It is swept daily. The lamps stay on.", ""]
            statements += [f"Rule {item} of part {number} holds.", ""]
            choices.append(Choice(line=len(statements) - 1, evidence=[f"{name}:{6 * item + 1}"]))
        (folder / name).write_text("\n".join(lines) + "\n")
    (folder / "README.md").write_text("\n".join(statements))
    with Vault.open(folder, create=True) as vault:
        vault.add(folder, embed=False)
        vault.pins.settle(folder / "README.md", *choices)


def seconds(*arguments: str | Path) -> float:
    times = []
    for _ in range(RUNS):
        began = time.perf_counter()
        command = [sys.executable, "-m", "citevault", *arguments]
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def main(scratch: Path) -> None:
    project, clone = scratch / "project", scratch / "clone"
    make_project(project)
    shutil.copytree(project, clone, ignore=shutil.ignore_patterns(".citevault"))
    time.sleep(3)  # files this fresh would be read again by every command
    search = seconds("search", "lamps", "--mode", "keyword", "--vault", project)
    print(f"A cold keyword search: {search:.2f} s")
    timed = {"In the vault": seconds("check", "--vault", project)}
    timed["In a bare checkout"] = seconds("check", "--vault", clone)
    for file in clone.glob("part*"):
        file.write_text("\n\n" + file.read_text())
    timed["There, with every source edited"] = seconds("check", "--vault", clone)
    for name, taken in timed.items():
        print(f"{name}: {taken:.2f} s, {taken / search:.1f} searches")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve())

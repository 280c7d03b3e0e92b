"""Pin the docs of 0.1.0 to its source, replay the commits since, and plant changes of values.

It needs this repository's history. The docs stay as they were, and only `src/` moves on.
`pins_statements.jsonl` has the statements with the lines that decide them, and `pins_labels.jsonl`
says of each failure whether the statement needed a look. A model wrote both.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from citevault import Choice, Vault
from citevault.access import agent
from citevault.maintenance.check import of_checkout
from citevault.pins import lock_file
from citevault.vault import acting

HERE = Path(__file__).parent
FIRST, LAST = "88a9cd8", "387416b"
PLANTED = 40
NUMBER = re.compile(r"(?<![\w.-])\d[\d_]*(?:\.\d+)?(?![\w.])")

Row = dict[str, Any]


def rows_of(name: str) -> list[Row]:
    return [json.loads(line) for line in (HERE / name).read_text(encoding="utf-8").splitlines()]


def git(folder: Path, *arguments: str) -> str:
    command = ["git", "-C", str(folder), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def lines_of(reference: str) -> set[tuple[str, int]]:
    path, lines = reference.split(":")
    first, _, last = lines.partition("-")
    return {(path, line) for line in range(int(first), int(last or first) + 1)}


def pin_automatically(vault: Vault, statements: list[Row]) -> list[Row]:
    """Return the statements that `pin --against src` leaves open, and print how it did."""
    places = [f"{vault.path / row['file']}:{row['line']}" for row in statements]
    pinning = vault.pins.pin(*places, against="src")
    pinned = {(each.file, each.text): each for each in pinning.statements if each.citations}
    left, right = [], 0
    for row in statements:
        found = pinned.get((row["file"], row["statement"]))
        if not found:
            left.append(row)
            continue
        references = [f"{c.source}:{c.start_line}-{c.end_line}" for c in found.citations]
        cited = set().union(*map(lines_of, references))
        if all(cited & lines_of(deciding) for deciding in row["evidence"]):
            right += 1
        else:
            print(f"  Lacks a deciding line: {row['file']}:{row['line']} {' '.join(references)}")
    print(f"Automatic pins: {len(statements) - len(left)}, of which {right} are right")
    return left


def pin_on_word(vault: Vault, statements: list[Row]) -> None:
    by_file = defaultdict(list)
    for row in statements:
        choice = Choice(line=row["line"], evidence=row["evidence"], words=row["statement"])
        by_file[row["file"]].append(choice)
    for file, choices in by_file.items():
        acting(vault, agent("labeller")).pins.propose(file, *choices)
    vault.review.approve_all()


def failures(folder: Path, statements: list[Row]) -> dict[tuple[Any, Any], str]:
    """The message of each of these statements that is stale, by its file and its words."""
    wanted = {(row["file"], row["statement"]) for row in statements}
    return {
        (finding.file, finding.claim): finding.message
        for finding in of_checkout(folder)
        if finding.blocks and (finding.file, finding.claim) in wanted
    }


def plant(folder: Path, statements: list[Row]) -> None:
    """Change one number on a deciding line of each of so many statements, one at a time."""
    chance = random.Random(0)
    planted = caught = 0
    for row in chance.sample(statements, len(statements)):
        numbers = []
        for path, line in sorted(set().union(*map(lines_of, row["evidence"]))):
            code = (folder / path).read_text(encoding="utf-8").split("\n")[line - 1].split("#")[0]
            numbers += [(path, line, number) for number in NUMBER.finditer(code)]
        stated = {each.replace(",", "") for each in re.findall(r"\d[\d,.]*\d|\d", row["statement"])}
        numbers = [each for each in numbers if each[2][0].replace("_", "") in stated]
        if not numbers or planted == PLANTED:
            continue
        path, line, number = chance.choice(numbers)
        lines = (folder / path).read_text(encoding="utf-8").split("\n")
        old = lines[line - 1]
        lines[line - 1] = f"{old[: number.start()]}{number[0]}5{old[number.end() :]}"
        (folder / path).write_text("\n".join(lines), encoding="utf-8")
        planted += 1
        if failures(folder, [row]):
            caught += 1
        else:
            print(f"  Missed: {row['file']}:{row['line']} {path}:{line}")
        git(folder, "restore", path)
    print(f"Planted changes: {planted}, of which {caught} were caught")


def replay(folder: Path, statements: list[Row]) -> None:
    """Count each statement's first failure."""
    labels = {(row["file"], row["statement"]): row for row in rows_of("pins_labels.jsonl")}
    commits = git(folder, "rev-list", "--reverse", f"{FIRST}..{LAST}", "--", "src").split()
    failed = needed = unlabelled = 0
    for commit in commits:
        git(folder, "restore", "--source", commit, "--staged", "--worktree", "src")
        stale = failures(folder, statements)
        failed += len(stale)
        for (file, statement), message in stale.items():
            if label := labels.get((file, statement)):
                needed += label["needed_a_look"]
            else:
                unlabelled += 1
                print(f"  No label: {commit[:7]} {file} {statement}\n    {message}", flush=True)
        # Following a stale pin searches every file, so it is not done again at each commit.
        lock = lock_file.read(folder)
        standing = [pin for pin in lock.pins if (pin.file, pin.statement) not in stale]
        lock_file.write(folder, replace(lock, pins=standing))
    print(f"{len(commits)} commits: {failed} failures, of which {needed} needed a look")
    if unlabelled:
        print(f"{unlabelled} have no label, and count as false alarms")


def main(folder: Path, *, automatic: bool) -> None:
    git(HERE.parent, "clone", "--quiet", ".", str(folder))
    git(folder, "checkout", "--quiet", FIRST)
    statements = rows_of("pins_statements.jsonl")
    print(f"Statements: {len(statements)}")
    with Vault.open(folder, create=True) as vault:
        vault.add(folder / "src", embed=automatic)
        vault.add(folder / "docs", folder / "README.md", embed=False)
        left = pin_automatically(vault, statements) if automatic else statements
        pin_on_word(vault, left)
    plant(folder, statements)
    replay(folder, statements)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on-word", action="store_true", help="Make no automatic pins.")
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve() / "clone", automatic=not parser.parse_args().on_word)

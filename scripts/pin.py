"""Bring this project's `citevault.lock` up to date, or pin one of its statements.

`pin` needs a vault, and one at the top of the checkout would be taken by every command that is run
below it. So this pins a temporary copy, and brings the lock back.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from citevault import Choice, CitevaultError, Vault
from citevault.access import agent
from citevault.vault import acting

ROOT = Path(__file__).resolve().parent.parent
LOCK = "citevault.lock"
FOLDERS = ("src", "docs")
FILES = ("README.md", "pyproject.toml")


def open_copy(copy: Path) -> Vault:
    for name in FOLDERS:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in (*FILES, LOCK):
        shutil.copy2(ROOT / name, copy / name)
    vault = Vault.open(copy, create=True)
    vault.add(*(copy / name for name in (*FOLDERS, *FILES)), embed=False)
    return vault


def settle(vault: Vault, file: Path, choices: list[Choice], agent_name: str | None) -> None:
    if not agent_name:
        vault.pins.settle(file, *choices)
        return
    acting(vault, agent(agent_name)).pins.propose(str(file), *choices)
    for warning in vault.review.approve_all().warnings:
        print(warning)


def renew(vault: Vault) -> int:
    unsettled = [each for each in vault.pins.pin(against="src").statements if not each.is_settled]
    for each in unsettled:
        print(f'{each.file}:{each.line}  "{each.text}"\n  {each.reason}')
    return 1 if unsettled else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("statement", nargs="?", metavar="FILE:LINE")
    parser.add_argument(
        "evidence", nargs="*", metavar="SOURCE:LINES", help="None, if it needs none."
    )
    parser.add_argument("--words", default="", help="Words of it, if its line has several.")
    parser.add_argument("--agent", metavar="NAME", help="Record an agent's word, not a person's.")
    given = parser.parse_args()
    file, _, line = (given.statement or "").rpartition(":")
    if given.statement and not line.isdigit():
        parser.error("Name a statement by its line, as in README.md:18.")
    status = 0
    with tempfile.TemporaryDirectory() as scratch, open_copy(Path(scratch).resolve()) as vault:
        if given.statement:
            choice = Choice(line=int(line), evidence=given.evidence, words=given.words)
            settle(vault, vault.path / file, [choice], given.agent)
        else:
            status = renew(vault)
        shutil.copy(vault.path / LOCK, ROOT / LOCK)
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CitevaultError as error:
        sys.exit(f"{error.message} {error.hint or ''}")

"""Ask model-labelled questions about this project's code with `ask --deep` and no language model.

A question is answered if one of the first three citations has its deciding line. The same is
counted for grep's first three matches on the question's rarest word. Name a set to run only that.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from datasets import records, share

from citevault import Vault

HERE = Path(__file__).parent
FIRST = 3
# grep is given this many lines on either side of a match, which is about a citation's length.
AROUND = 12


def copy_project(target: Path) -> None:
    """Copy the tracked files, without the questions and their answers."""
    listed = subprocess.run(
        ["git", "ls-files", "-z"], cwd=HERE.parent, capture_output=True, text=True, check=True
    )
    for name in filter(None, listed.stdout.split("\0")):
        if name != "benchmarks/code_questions.jsonl":
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(HERE.parent / name, target / name)


def grep(project: Path, folder: str, question: str) -> list[tuple[str, str]]:
    """Give the file and the surrounding lines of the first matches on the rarest word."""
    matches = []
    for word in re.findall(r"\w+", question):
        command = ["grep", "-rniIF", "--", word, folder]
        found = subprocess.run(command, cwd=project, capture_output=True, text=True).stdout
        places = re.findall(r"^(?:\./)?([^:\n]+):(\d+):", found, re.MULTILINE)
        matches.append(sorted((file, int(line)) for file, line in places))
    shown = []
    for file, line in min(filter(None, matches), key=len)[:FIRST]:
        lines = (project / file).read_text(encoding="utf-8").split("\n")
        shown.append((file, "\n".join(lines[max(line - 1 - AROUND, 0) : line + AROUND])))
    return shown


def decides(case: dict, shown: list[tuple[str, str]]) -> bool:
    return any(
        file.endswith(deciding["file"]) and deciding["text"] in text
        for file, text in shown
        for deciding in case["deciding"]
    )


def check_labels(project: Path, cases: list[dict]) -> None:
    """Stop if the code has changed under a label, which would otherwise count as a miss."""
    outdated = []
    for case in cases:
        for deciding in case["deciding"]:
            file = project / deciding["file"]
            if not file.is_file() or deciding["text"] not in file.read_text(encoding="utf-8"):
                outdated.append(f"{case['question']} {deciding}")
    if outdated:
        sys.exit("\n".join(["These labels point at code that is gone:", *outdated]))


def measure(vault: Vault, project: Path, cases: list[dict]) -> None:
    found, lines, seconds = [], [], []
    by_status = defaultdict(list)
    for case in cases:
        began = time.monotonic()
        answer = vault.ask(case["question"], deep=True)
        seconds.append(time.monotonic() - began)
        lines.append(answer.text.count("\n") + 1)
        cited = [citation for claim in answer.claims for citation in claim.citations][:FIRST]
        found.append(decides(case, [(citation.source, citation.quote) for citation in cited]))
        by_status[answer.status].append(found[-1])
        if not found[-1]:
            print(f"  missed, {answer.status}: {case['question']} {[c.reference for c in cited]}")
    print(f"  ask --deep: {share(found)}")
    for status, right in by_status.items():
        print(f"    of those that were {status}: {sum(right)} of {len(right)}")
    print(f"  lines: median {median(lines)}, most {max(lines)}; median {median(seconds):.1f} s")
    for folder in (".", "src"):
        by_grep = [decides(case, grep(project, folder, case["question"])) for case in cases]
        print(f"  grep in {folder}: {share(by_grep)}")


def main() -> None:
    cases = records(HERE / "code_questions.jsonl")
    with tempfile.TemporaryDirectory() as scratch:
        project, folder = Path(scratch, "project"), Path(scratch, "vault")
        copy_project(project)
        check_labels(project, cases)
        folder.mkdir()
        settings = '[readers.app]\ntype = "project"\npath = "../project"\n'
        (folder / "citevault.toml").write_text(settings, encoding="utf-8")
        with Vault.open(folder, create=True) as vault:
            for name in sys.argv[1:] or dict.fromkeys(case["set"] for case in cases):
                print(name)
                measure(vault, project, [case for case in cases if case["set"] == name])


if __name__ == "__main__":
    main()
